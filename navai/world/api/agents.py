"""`Agent` and `Agents`: handles that check their arguments, and hand the work to the systems."""

import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai._arguments import (
    MAX_COORDINATE,
    Booleans,
    Floats,
    Integers,
    as_instance,
    as_integer,
    as_name,
    as_number,
    as_point,
    as_points,
    format_point,
    read_only,
    suggest,
)
from navai._errors import ArgumentError, BadAttributeError, BadIndexError
from navai._interrupts import Uninterrupted
from navai._native import core
from navai.level import Route
from navai.navmesh import AreaFilter, Door, Link, Segments
from navai.world.api import columns
from navai.world.api.activity import activity
from navai.world.api.attribute import (
    NO_COUNTS,
    NO_FLAGS,
    NO_NUMBERS,
    Attribute,
    Many,
    One,
    read,
    set_directly,
    shown,
    storable,
)
from navai.world.api.checks import Checked, as_amount, as_formation, as_span
from navai.world.api.neighbours import Neighbours, find_neighbours
from navai.world.api.recollection import Recollection
from navai.world.api.references import read_reference, write_reference
from navai.world.api.stations import Station, station_rows
from navai.world.api.stimuli import Stimulus, stimuli_of
from navai.world.api.views import VisibleGround, visible_ground
from navai.world.settings.groups import MeleeSettings, WeaponSettings
from navai.world.snapshots.recorded import recorded
from navai.world.state.behaviour import (
    AGENT_COLUMN,
    OBJECT_COLUMN,
    Transition,
    declared_type,
    public_name,
    reference_kind,
)
from navai.world.state.columns import NOBODY, Where, any_of, as_index, as_slots
from navai.world.state.kinds import MoveStatus, Order, Stance, Status
from navai.world.state.lineage import Epoch
from navai.world.state.profiles import Profile
from navai.world.state.selection import Selection
from navai.world.step import Simulation
from navai.world.systems.combat.aftermath import Aftermath
from navai.world.systems.combat.health import MOST_HEALTH, wounds_to
from navai.world.systems.perception.sight import IN_FRUSTUM, IN_RADIUS, LINE_OF_SIGHT, VISIBLE
from navai.world.systems.tasks.accompany import Accompany
from navai.world.systems.tasks.engage import Engage
from navai.world.systems.tasks.flee import Flee
from navai.world.systems.tasks.formation import Formation
from navai.world.systems.tasks.investigate import Investigate
from navai.world.systems.tasks.look_round import LookRound
from navai.world.systems.tasks.patrol import Patrol
from navai.world.systems.tasks.runner import MOST
from navai.world.systems.tasks.use import Use
from navai.world.systems.tasks.wander import Wander

if TYPE_CHECKING:
    from navai.world.api.world import World

_Number = Attribute[float, Floats]
_Point = Attribute[Floats, Floats]
_Flag = Attribute[bool, Booleans]
_Name = Attribute[str, NDArray[np.str_]]
_Objects = NDArray[np.object_]
_RUNNING = Status.RUNNING.value
_GUN_DISTANCE = 2 / 3  # The share of a gun's range that `engage` closes to, unless it is told.
_NO_SEGMENTS = Segments(read_only(np.zeros((0, 2, 3))), NOBODY)
_NOTHING_RECALLED = Recollection(NO_FLAGS, NO_FLAGS, NO_NUMBERS, shown(np.zeros((0, 3))), NO_NUMBERS, NO_NUMBERS)


class Handle(Checked):
    """All that `Agent` and `Agents` share.

    On `Agents`, an attribute is a read-only array with a row for each agent, and a value, a point or an agent that is
    given may be one for all or one for each. An empty group has its arguments checked, and then does nothing.
    """

    __slots__ = ("_simulation",)
    _simulation: Simulation

    def __init__(self, simulation: Simulation, where: Where, ids: Any = None, epoch: Epoch | None = None) -> None:
        """With no ids given, the slots are known to be in use now."""
        table = simulation.table
        if ids is None:
            ids, epoch = table.body.id.item(where) if type(where) is int else table.body.id[where], table.epoch
        if type(where) is not int and not len(where):
            where, epoch = NOBODY, table.epoch
        _set_simulation(self, simulation)
        _set_table(self, table)
        _set_where(self, where)
        _set_ids(self, ids)
        _set_epoch(self, epoch or table.unchecked)

    @property
    def world(self) -> "World":
        """The world that it is in."""
        world: World = self._simulation.world
        return world

    # Who it is.

    name = Attribute[str | None, _Objects](
        "What `world.agent` finds it by, or None. No two agents have one name.", columns.name, columns.set_name
    )
    behaviour = Attribute[Any, _Objects](
        "Its `AgentBehaviour`, or None. Setting it exits the old one's state, stops it, and starts the new one.",
        columns.behaviour,
        columns.set_behaviour,
    )
    overrides = Attribute[dict[str, Any], _Objects]("A copy of what `override` has set for it.", columns.overrides)

    @recorded
    def override(self, settings: Mapping[str, Any] | None) -> None:
        """Have some of its behaviour's settings differ for it alone: `{"vision.walk.range": 6}`.

        They add to any that it has already, and None drops them all. Its hooks then read them in `self.settings`.
        """
        slots = self._slots
        if not isinstance(settings, Mapping | None):
            raise ArgumentError(
                f'settings must be a dictionary such as {{"agent.speed": 3}}, or None, not {settings!r:.60}'
            )
        if slots is not NOBODY:
            self._simulation.override(slots, settings)

    # What it shows.

    activity = _Name(
        'A word to pick a clip by: "dead", its cue, its station\'s activity, "stagger", "link", "open", "strike", '
        '"shoot", "fly", "hover", "run", "sneak", "walk", "crouch" or "idle"; the first that holds.',
        activity,
    )

    @recorded
    def emit(self, name: str, duration: ArrayLike = 0.0) -> None:
        """Raise a `CUE` event, for the host to play a sound or a clip. It is its `activity` for `duration` seconds."""
        slots, word, seconds = self._slots, as_name("name", name), self._numbers("duration", duration, 0, MOST)
        if slots is not NOBODY:
            self._simulation.cues.emit(slots, word, seconds)

    # Its body.

    position = _Point(
        "Where its feet are. Setting it teleports an agent that is not external.", "position", columns.set_position
    )
    ground_position = _Point(
        "Its place on the navmesh: its `position`, or what is beneath that if it hovers.",
        lambda world, where: world.table.ground_points(where),
    )
    eye_position = _Point(
        "Where it sees from, in its present stance.", lambda world, where: world.table.body_point(where, "head")
    )
    velocity = _Point("In metres a second.", "velocity")
    facing = _Point(
        "A level unit vector. Setting it turns the agent at once; `face` turns it at its own rate.",
        "facing",
        columns.set_facing,
    )
    stance = Attribute[Stance, NDArray[np.uint8]]("A `Stance`.", "stance", set_directly, tuple(Stance).__getitem__)
    team = _Name(
        "Its team's name. It senses the teams that this is hostile to.",
        lambda world, where: world.teams.of(where),
        columns.set_team,
    )
    apparent_team = _Name(
        "The team that all but its friends take it for. Set it to disguise the agent, and to None for its own.",
        lambda world, where: world.teams.apparent_name(where),
        columns.set_apparent_team,
    )
    size_name = _Name("The `size` that it was spawned with: one of the navmesh's `sizes`.", columns.size_name)
    external = _Flag("Whether the host moves it.", "external")
    health = _Number("At zero it dies. Setting it above zero again revives it.", "health", columns.set_health)
    alive = _Flag(
        "A dead agent stays until it is despawned, but does nothing, blocks nobody and is not sensed.", "alive"
    )
    origin = _Point("Where it was spawned. Set it to give the agent another post.", "home", columns.set_origin)
    origin_facing = _Point("Which way it faced then. It can be set.", "home_facing", columns.set_origin_facing)
    radius = _Number(
        "In metres, for keeping from other agents. The navmesh's own radius keeps it from walls.",
        "radius",
        set_directly,
    )
    height = _Number("In metres, standing.", "height", set_directly)
    hover_height = _Number(
        "Metres that it keeps its feet above the navmesh, where ceilings allow. At 0 it walks.",
        "hover_height",
        set_directly,
    )
    altitude = _Number("Metres that its feet are above the navmesh now.", "altitude")

    def distance_to(self, target: "Agent | Agents | ArrayLike") -> Any:
        """Metres in a straight line from its feet to a point, or to another agent's."""
        where = self._checked()
        measure: Callable[..., Any]
        if isinstance(target, Handle):
            measure, other = core.distances_to_agents, self._others("target", target)
        else:
            measure, other = core.distances_to_points, self._points("target", target)
        if type(where) is int:
            return measure(self._table.bodies, where, other)
        return NO_NUMBERS if where is NOBODY else shown(measure(self._table.bodies, where, other))

    def neighbours(self, radius: float, *, among: "Agent | Agents | None" = None, most: int = 8) -> Neighbours:
        """The nearest other living agents within `radius` metres in a straight line, whatever lies between.

        Args:
            among: Those who count; by default, everyone in the world.
            most: How many to find for each at most, up to 256.
        """
        self._checked()
        if among is not None and not (isinstance(among, Handle) and among._table is self._table):
            raise ArgumentError(f"among must be agents of the same world, or None for all, not {among!r:.60}")
        reach = as_amount("radius", radius, MAX_COORDINATE)
        count = as_integer("most", most, 1, core.NEIGHBOUR_LIMIT)
        return find_neighbours(self, reach, None if among is None else among._checked(), count)

    @recorded
    def despawn(self) -> None:
        """Remove it from the world. Every handle to it goes stale."""
        if (slots := self._slots) is not NOBODY:
            with Uninterrupted():
                self._simulation.despawn(np.unique(slots))

    # Moving. A new order, or a new task, replaces the last.

    max_speed = _Number("In metres a second.", "max_speed", set_directly)
    acceleration = _Number(
        "In metres a second each second. It brakes harder only to avoid a collision.", "acceleration", set_directly
    )
    turn_rate = _Number("How quickly its facing turns, in degrees a second.", "turn_rate", set_directly)
    stopping_distance = _Number("How far short of its goal it stops, in metres.", "stopping_distance", set_directly)
    time_gap = _Number("Seconds that it keeps behind whoever is ahead. At 0 it presses on.", "time_gap", set_directly)
    priority = Attribute[int, NDArray[np.int8]]("From -100 to 100. The lower gives way.", "priority", set_directly)
    squeezes = _Flag("Whether it overlaps others, as a last resort, to get past.", "squeezes", set_directly)
    holds_position = _Flag(
        "Whether it gives way to nobody while it stands, and fights from where it is.", "holds_position", set_directly
    )
    leaves_hazards = _Flag(
        "Whether it runs out of a hazard and waits outside, whatever its order.", "leaves_hazards", set_directly
    )
    in_hazard = _Flag("Whether it is alive and in a hazard.", columns.in_hazard)
    keys = Attribute[frozenset[str], _Objects]("The names of the keys that it holds.", columns.keys, columns.set_keys)
    animates_links = _Flag(
        "Whether the host moves it over links, and then calls `finish_link`.", "animates_links", set_directly
    )
    area_filter = Attribute[AreaFilter | None, NDArray[np.object_]](
        "The `AreaFilter` for its routes, or None.", columns.area_filter, columns.set_area_filter
    )
    move_status = Attribute[MoveStatus, NDArray[np.uint8]](
        "A `MoveStatus`.", "status", one=tuple(MoveStatus).__getitem__
    )
    goal = _Point("Where it is going; NaN if nowhere.", columns.goal)
    has_route = _Flag(
        "Whether a route to its goal has been planned.", lambda world, where: world.movement.has_route(where)
    )
    finished_moving = _Flag(
        "Whether it has no order, or has got as near to its goal as it can.",
        lambda world, where: world.movement.has_finished(where),
    )
    on_link = _Flag("Whether it is crossing a link.", lambda world, where: world.table.body.link[where] != 0)

    @recorded
    def move_to(self, goal: ArrayLike) -> None:
        """Go to a point. It is cheap to call on every frame."""
        where, goals = self._movers(), self._points("goal", goal)
        if where is not NOBODY:
            self._simulation.tasks.order(where, Order.MOVE, goals)

    @recorded
    def follow(self, target: "Agent | Agents", *, distance: ArrayLike | None = None) -> None:
        """Go to another agent and stay with it, until told otherwise or it is despawned.

        Args:
            distance: The nearest and furthest that it keeps, in metres, as a companion does; or the furthest. It then
                keeps out of that one's way and aim too.
        """
        where, others = self._movers(), self._others("target", target)
        if distance is None:
            if where is not NOBODY:
                self._simulation.tasks.order(where, Order.FOLLOW, targets=others)
            return
        nearest, furthest = as_span("distance", distance, "metres, or the nearest and furthest")
        if any_of(where == others):
            raise ArgumentError("an agent cannot keep a distance from itself; leave the target out of the group")
        if where is not NOBODY:
            nearest = nearest if np.ndim(distance) else furthest / 2
            self._simulation.tasks[Accompany].begin(as_slots(where), self._rows(others), nearest, furthest)

    @recorded
    def push(self, velocity: ArrayLike) -> None:
        """Knock it back at a level velocity in m/s. It slides until its `acceleration` stops it, and then carries on.

        The dead, external agents and those on a link stay as they are.
        """
        slots, velocities = self._slots, self._points("velocity", velocity)
        if slots is not NOBODY:
            self._simulation.movement.push(slots, velocities)

    def can_open(self, door: Door) -> Any:
        """Whether its team and its keys open a door."""
        slots, shape = self._slots, as_instance("door", door, Door)._shape
        return self._per_agent(
            np.array([self._simulation.doors.admits(shape, slot) for slot in slots.tolist()], np.bool_)
        )

    @recorded
    def steer(self, velocity: ArrayLike) -> None:
        """Move at a velocity in m/s, up to `max_speed`, until the next order. It slides along walls and agents."""
        where, velocities = self._movers(), self._points("velocity", velocity)
        if where is not NOBODY:
            self._simulation.tasks.order(where, Order.STEER, velocities)

    @recorded
    def stop(self) -> None:
        """Brake, and stand. An order or a task that this cuts short has failed."""
        if (where := self._checked()) is not NOBODY:
            self._simulation.tasks.stop(where)

    @recorded
    def return_to_origin(self) -> None:
        """Go back to where it was spawned."""
        if (where := self._movers()) is not NOBODY:
            self._simulation.tasks.order(where, Order.MOVE, self._simulation.movement.columns.home[where])

    @recorded
    def teleport(self, point: ArrayLike) -> None:
        """Stand at once on the navmesh near a point. Its order carries on from there."""
        slots, points = self._slots, self._points("point", point)
        if slots is not NOBODY:
            self._simulation.movement.teleport(slots, self._rows(points, 3))
            self._simulation.memories.stand(slots)

    @recorded
    def correct_position(self, point: ArrayLike) -> None:
        """Say where the host's physics has really left its feet. It goes as near as the navmesh allows.

        Unlike `teleport`, this keeps its velocity and its route, and takes any point. An agent that is crossing a
        link ignores it, unless it `animates_links`.
        """
        slots, points = self._slots, self._points("point", point)
        if slots is not NOBODY:
            self._simulation.movement.correct(slots, self._rows(points, 3))

    @recorded
    def finish_link(self) -> None:
        """Say that the host has finished moving it over its link."""
        if (slots := self._slots) is not NOBODY:
            self._simulation.movement.finish_links(slots)

    @recorded
    def look_at(self, target: "Agent | Agents | ArrayLike") -> None:
        """Keep turning to face an agent or a point, whichever way it walks."""
        where, simulation = self._checked(), self._simulation
        look: Callable[[Where, Any], None]
        if isinstance(target, Handle):
            look, other = simulation.movement.look_at_agents, self._others("target", target)
        else:
            look, other = simulation.movement.look_at_points, self._points("target", target)
        if where is not NOBODY:
            look(where, other)
            simulation.tasks.release_gaze(where)

    @recorded
    def face(self, direction: ArrayLike) -> None:
        """Keep turning to face a direction, whichever way it walks."""
        where, directions = self._checked(), self._directions("direction", direction)
        if where is not NOBODY:
            self._simulation.movement.look_along(where, directions)
            self._simulation.tasks.release_gaze(where)

    @recorded
    def look_ahead(self) -> None:
        """Go back to facing the way that it walks."""
        if (where := self._checked()) is not NOBODY:
            self._simulation.movement.look_ahead(where)

    def path_segments(self) -> Segments:
        """The straight legs that are left of its route, starting where it stands."""
        if (slots := self._slots) is NOBODY:
            return _NO_SEGMENTS
        legs, owners = self._simulation.movement.route_segments(slots)
        return Segments(read_only(legs), read_only(owners))

    # Tasks: orders that last, and advance by themselves.

    task_status = Attribute[Status, NDArray[np.uint8]](
        "How its task or its plain order is going, as a `tree.Status`, which a tree's action can return as it is.",
        lambda world, where: world.tasks.status(where),
        one=(None, *Status).__getitem__,
    )
    task_done = _Flag(
        "Whether its task or its plain order is over, well or badly, or it has none.",
        lambda world, where: world.tasks.status(where) != _RUNNING,
    )
    task_name = _Name(
        'Its task, such as "patrol" or "look round". It is empty if it has none, or only a plain order.',
        lambda world, where: world.tasks.name_of(where),
    )
    time_looking = _Number(
        "Seconds for which its task has been looking round, or searching.",
        lambda world, where: world.tasks.time_looking(where),
    )
    has_patrol = _Flag(
        "Whether it has a patrol to resume.", lambda world, where: world.table.columns["patrol"][where] != 0
    )
    patrol_pause = _Point("The shortest and longest pause at its patrol's stops, in seconds.", "patrol_pause")

    @recorded
    def patrol(
        self, route: Route | ArrayLike | None, *, stops: ArrayLike | None = None, pause: ArrayLike = (4.0, 8.0)
    ) -> None:
        """Walk round a loop, starting with its nearest point.

        Args:
            route: One of `level.routes`, or points of shape (n, 3). None ends its patrol, and forgets that.
            stops: Where to pause: indices into the points, or a flag for each. By default, where the level says.
            pause: Seconds at a stop, or the shortest and longest.
        """
        where, pauses = self._movers(), as_span("pause", pause)
        if where is NOBODY:  # Reading a route costs more than anything else that an empty group might do.
            return
        if route is None:
            self._simulation.tasks[Patrol].forget(as_slots(where))
        else:
            self._simulation.tasks[Patrol].begin(as_slots(where), *_as_route(route, stops), pauses)

    @recorded
    def resume_patrol(self) -> None:
        """Carry on with its last patrol from where it left off. An agent that has had none is left as it is."""
        if (slots := self._slots) is not NOBODY:
            self._simulation.tasks[Patrol].resume(slots)

    @recorded
    def wander(self, radius: float = 10.0, *, centre: ArrayLike | None = None, pause: ArrayLike = (0.5, 2.0)) -> None:
        """Stroll between random points within `radius` metres of `centre`, which by default is where it stands."""
        where, centres = self._movers(), None if centre is None else self._points("centre", centre)
        reach, pauses = as_number("radius", radius, above=0, most=MOST), as_span("pause", pause)
        if where is not NOBODY:
            centres = self.ground_position if centres is None else centres
            self._simulation.tasks[Wander].begin(as_slots(where), centres, reach, pauses)

    @recorded
    def flee(self, threat: "Agent | Agents | ArrayLike", distance: float = 15.0) -> None:
        """Keep at least `distance` metres from an agent or a point, running whenever it is nearer."""
        where, safe = self._movers(), as_number("distance", distance, above=0, most=MOST)
        threats = self._others("threat", threat) if isinstance(threat, Handle) else None
        points = self._points("threat", threat) if threats is None else None
        if where is not NOBODY:
            self._simulation.tasks[Flee].begin(as_slots(where), safe, points=points, threats=threats)

    station = Attribute[Station | None, _Objects](
        "The `Station` that it is using, walking to or waiting for; or None.", columns.station
    )

    @recorded
    def use(self, station: str | Station, *, duration: ArrayLike | None = None) -> None:
        """Take a turn at a station, after queuing if it is full. Ordering it again while it lasts changes nothing.

        Args:
            station: A name, for whichever station of that name it would soonest have a place at; or one `Station`.
            duration: Seconds, or the shortest and longest, in place of the station's own.
        """
        where, span = self._movers(), None if duration is None else as_span("duration", duration)
        if where is not NOBODY:
            rows = station_rows(self._simulation, station)
            self._simulation.doors.catch_up()  # The choice is made now, with any key that it has just been given.
            self._simulation.tasks[Use].begin(as_slots(where), rows, span)

    @recorded
    def move_in_formation(
        self, goal: "Agent | ArrayLike", shape: str | ArrayLike = "wedge", *, spacing: float = 1.5
    ) -> None:
        """Move together to a point, which the formation ends centred on, or behind a leader. It narrows for a gap.

        Ordering the same again while it lasts changes nothing.

        Args:
            shape: "line", "column", "wedge" or "block"; or each one's offset from the goal or the leader, as (x, z) or
                (x, y, z) in metres, for a formation that faces +Z.
            spacing: Metres between neighbours in a named shape, and in single file; or more, if their bodies need it.
        """
        where, gap = self._movers(), as_number("spacing", spacing, least=0.01, most=1000)
        seats = as_formation(shape, np.size(where))
        aim = self._others("goal", goal) if isinstance(goal, Agent) else as_point("goal", goal)
        if where is not NOBODY:
            self._simulation.doors.catch_up()
            self._simulation.tasks[Formation].begin(as_slots(where), aim, seats, gap)

    @recorded
    def look_round(self, seconds: float = 3.0) -> None:
        """Stand, and turn one whole circle in that time. Ordering it again while it lasts does not start it afresh."""
        where, time = self._movers(), as_amount("seconds", seconds, MOST)
        if where is not NOBODY:
            self._simulation.tasks[LookRound].begin(as_slots(where), time)

    @recorded
    def investigate(self, place: ArrayLike | None = None, *, seconds: float = 3.0) -> None:
        """Go to a place, or as near as it can, and look round there for `seconds`. It fails if it could not get there.

        With no place, it goes to its `last_known_position`, and starts over whenever it senses more. It then stops 2 m
        short of a target that it can see, and only watches a noise that an ally is nearer to. Ordering it again while
        it lasts does not start it afresh.
        """
        where, places = self._movers(), None if place is None else self._points("place", place)
        time = as_amount("seconds", seconds, MOST)
        if where is not NOBODY:
            self._simulation.tasks[Investigate].begin(where, places, time)

    @recorded
    def engage(
        self,
        target: "Agent | Agents | None",
        weapon: WeaponSettings | MeleeSettings | None,
        damage: float | None = None,
        *,
        distance: ArrayLike | None = None,
    ) -> None:
        """Close on an agent and fight it, knowing where it is. It succeeds when that one dies.

        It fails, and stands, if there is no target. It is cheap to call on every turn, with `agents.enemy`.

        Args:
            weapon: A gun, which it fires while it sees the target; a blow; or None, only to keep its distance.
            damage: The health that one hit takes. A weapon needs it.
            distance: How close it comes, in metres, for all; or the nearest and furthest, to have it back off too. With
                a weapon it always comes within reach of a hit. By default, two thirds of a gun's range, or else 0.
        """
        where = self._movers()
        harm = 0.0 if weapon is None and damage is None else as_amount("damage", damage, MOST_HEALTH)
        others = 0 if target is None else self._others("target", target, may_be_missing=True)
        kinds = type(weapon).__mro__  # `isinstance` takes several times as long over a class of pydantic's.
        if weapon is not None and WeaponSettings not in kinds and MeleeSettings not in kinds:
            raise ArgumentError(f"weapon must be navai.WeaponSettings, MeleeSettings or None, not {weapon!r:.60}")
        span = None if distance is None else as_span("distance", distance, "metres, or the nearest and furthest")
        if where is NOBODY:
            return
        if span is None:
            span = 0.0, _GUN_DISTANCE * getattr(weapon, "range", 0.0) if WeaponSettings in kinds else 0.0
        elif not hasattr(distance, "__len__"):
            span = 0.0, span[1]
        if weapon is not None:
            reach = getattr(weapon, "range", 0.0) if WeaponSettings in kinds else 0.0
            span = min(span[0], reach), min(span[1], reach)
        simulation = self._simulation
        if any_of(lost := target is None or (target.exists == 0) | (where == others)):
            slots, targets, lost = np.broadcast_arrays(as_slots(where), others, lost)
            simulation.tasks.finish(slots[lost], False)
            where, others = slots[~lost], targets[~lost]
        simulation.settle_each(simulation.tasks[Engage].begin(where, others, weapon, harm, *span))

    # Its senses. The methods look at the world as it is now; the rest is what it knew after its last turn or noise.

    has_senses = _Flag("Whether it has a behaviour that runs detection meters.", columns.has_senses)
    sight_points = _Point(
        "Its head, chest and waist, where others' sight rays go; shape (3, 3).",
        lambda world, where: world.table.sight_points(where),
    )
    visibility = _Number(
        "How many times as fast as usual it fills others' meters, for light or disguise. At 0 it is not seen.",
        columns.visibility,
        columns.set_visibility,
    )
    pitch = _Number("Degrees that its frustum is tilted up; down if negative.", "pitch", set_directly)
    has_target = _Flag("Whether it has a target in mind.", lambda world, where: world.memories.has_target(where))
    sees_target = _Flag(
        "Whether it saw its target when it last looked.", lambda world, where: world.memories.sees_target(where)
    )
    just_sensed = _Flag(
        "Whether it has seen, heard or been told of what its fullest meter is for, since its turn before this one.",
        lambda world, where: world.memories.just_sensed(where),
    )
    awareness = _Number("Its fullest detection meter, from 0 to 1.", "focus_awareness")
    last_known_position = _Point("Where it last knew a target to be; NaN until it has sensed one.", "focus_last_known")
    time_unseen = _Number("Seconds since it last saw that target; infinite until it has.", "focus_unseen_for")
    time_unsensed = _Number(
        "Seconds since it last saw, heard or was told of what its fullest meter is for; infinite until it has.",
        columns.time_unsensed,
    )
    ally_is_nearer = _Flag(
        "Whether what it has in mind is a noise that another of its team and behaviour class heard from nearer.",
        lambda world, where: world.table.memory.focus_ally_is_nearer[where] != 0,
    )

    def in_frustum(self, target: "Agent | Agents | ArrayLike") -> Any:
        """Whether another agent is within its range and angles for that one's stance, whatever lies between."""
        return self._sight_check(target, IN_FRUSTUM)

    def in_radius(self, target: "Agent | Agents | ArrayLike") -> Any:
        """Whether another agent is near enough to be noticed from any side, whatever lies between."""
        return self._sight_check(target, IN_RADIUS)

    def has_line_of_sight(self, target: "Agent | Agents | ArrayLike") -> Any:
        """Whether enough rays from its eye reach another agent, at any distance and whichever way it faces."""
        return self._sight_check(target, LINE_OF_SIGHT)

    def can_see(self, target: "Agent | Agents | ArrayLike") -> Any:
        """Whether another agent is in its frustum or radius, in line of sight, and has a visibility above zero.

        This and the three checks before it also take places, and answer for somebody who would stand there. One agent
        may be asked about any number of them.
        """
        return self._sight_check(target, VISIBLE)

    def _sight_check(self, target: "Agent | Agents | ArrayLike", wanted: int) -> Any:
        if not isinstance(target, Handle):
            return self._sight_of_places(target, wanted)
        where, others = self._checked(), self._others("target", target)
        return NO_FLAGS if where is NOBODY else shown(self._simulation.sight.check(where, others, wanted) != 0)

    def _sight_of_places(self, given: ArrayLike, wanted: int) -> Any:
        simulation, one = self._simulation, type(self._checked()) is int
        places = as_points("target", given) if one else self._rows(self._points("target", given), 3)
        slots = np.full(len(places), self._where, np.int32)
        seen = simulation.sight.check_places(slots, places, simulation.movement.starting_sizes()["height"], wanted) != 0
        return shown(seen[0] if one and np.ndim(given) == 1 and len(seen) else seen)

    def visible_ground(self, stance: Stance = Stance.WALK) -> VisibleGround:
        """Where a target of the usual height would be in its frustum and in line of sight, for drawing.

        It covers the ground that carries on from its feet, up slopes and stairs and down over edges, and no storey
        above that. Something narrower than 3 degrees may cast no shadow.
        """
        return visible_ground(self._simulation, self._slots, as_instance("stance", stance, Stance))

    def recall(self, target: "Agent | Agents") -> Recollection:
        """Its meter for one target, and where and when it last sensed that one."""
        slots, others, memories = self._slots, self._others("target", target), self._simulation.memories
        if slots is NOBODY:
            return _NOTHING_RECALLED
        known, tracks = memories.tracks_of(slots, as_slots(others))
        unsensed = memories.time_unsensed(tracks["unseen_for"], tracks["heard"], tracks["heard_at"])
        fields = tracks["visible"] != 0, tracks["awareness"], tracks["last_known"], tracks["unseen_for"], unsensed
        return Recollection(*map(self._per_agent, (known, *fields)))

    @recorded
    def forget(self) -> None:
        """Empty all its meters, as if it had never sensed anything."""
        if (where := self._checked()) is not NOBODY:
            self._simulation.memories.forget(where)

    @recorded
    def notice(
        self,
        target: "Agent | Agents | None" = None,
        *,
        at: ArrayLike | None = None,
        awareness: ArrayLike = 0.9,
        reason: str = "told",
    ) -> None:
        """Tell it of an agent or a place, from any distance. It then knows that one for an enemy, in any disguise.

        Args:
            target: Whom it is told of. A friend, or None, makes it suspicious of the place alone.
            at: Where that one is said to be; by default, where it is.
            awareness: What its meter rises to at least. At 1 it has detected the target.
            reason: For its `stimuli`.
        """
        slots, others = self._slots, None if target is None else self._others("target", target)
        levels, why = self._numbers("awareness", awareness, 0, 1), as_name("reason", reason)
        if at is None and others is None:
            raise ArgumentError("notice needs a target, or a place as `at`")
        places = self._table.body.position[others] if at is None else self._points("at", at)
        if slots is not NOBODY:
            rows = None if others is None else self._rows(others), self._rows(places, 3), self._rows(levels)
            self._simulation.hearing.notice(slots, *rows, why)

    @recorded
    def alert_allies(self, radius: float = 15.0) -> None:
        """Tell its friends, as far as a noise of `radius` metres carries, of its fullest meter and that one's place."""
        slots, reach = self._slots, as_amount("radius", radius, MAX_COORDINATE)
        if slots is not NOBODY:
            self._simulation.hearing.alert(slots, reach)

    # Fighting.

    time_unhurt = _Number(
        "Seconds since a shot, a blow or `take_damage` last hurt it; infinite until one has.",
        lambda world, where: world.enemies.time_unhurt(where),
    )
    winding_up = _Flag(
        "Whether it has started a blow that has yet to land.",
        lambda world, where: world.blows.columns.blow_target_id[where] != 0,
    )

    def can_shoot(self, target: "Agent | Agents") -> Any:
        """Whether nothing solid, not even glass, lies between its eye and another agent's chest or head."""
        where, others = self._checked(), self._others("target", target)
        return NO_FLAGS if where is NOBODY else shown(self._simulation.visibility.open_to_fire(where, others) != 0)

    def can_touch(self, target: "Agent | Agents", reach: float = 0.0) -> Any:
        """Whether another agent's body is within `reach` metres of its own, with no wall or floor between."""
        where, others, gap = self._checked(), self._others("target", target), as_number("reach", reach, least=0)
        return NO_FLAGS if where is NOBODY else shown(self._simulation.visibility.in_contact(where, others, gap))

    @recorded
    def take_damage(self, amount: ArrayLike, *, source: "Agent | Agents | None" = None, reason: str = "damage") -> None:
        """Lose health. An agent that is in a group twice is hurt twice. `reason` is for its `stimuli`."""
        slots, amounts = self._slots, self._numbers("amount", amount, 0, MOST_HEALTH)
        others, simulation = None if source is None else self._others("source", source), self._simulation
        cause = as_name("reason", reason)
        if slots is not NOBODY:
            sources = None if others is None else self._rows(others).astype(np.int32)
            wounds = wounds_to(self._table, cause, slots, self._rows(amounts).astype(np.float64), sources)
            simulation.settle(Aftermath(wounds=(wounds,)))

    @recorded
    def shoot(self, target: "Agent | Agents | ArrayLike", weapon: WeaponSettings, damage: float) -> None:
        """Fire one shot now, whatever the weapon's rate: from the eye, at a point or at what shows of an agent."""
        slots, simulation = self._slots, self._simulation
        others = self._others("target", target) if isinstance(target, Handle) else None
        points = self._points("target", target) if others is None else None
        gun = as_instance("weapon", weapon, WeaponSettings)
        harm = as_amount("damage", damage, MOST_HEALTH)
        if slots is not NOBODY:
            aims = self._rows(points, 3) if others is None else simulation.guns.aim(slots, self._rows(others), gun)
            simulation.settle(simulation.guns.shoot(slots, aims, gun, harm))

    @recorded
    def fire_at(self, target: "Agent | Agents | ArrayLike", weapon: WeaponSettings, damage: float) -> Any:
        """Shoot at the weapon's rate, if a living target is in range with a clear shot. Call it on every turn.

        At a point it fires whatever lies between, which suppresses the place. A weapon with `gravity` needs a clear arc
        instead of a clear line. Returns how many shots each fired.
        """
        where, simulation, at_agent = self._checked(), self._simulation, isinstance(target, Handle)
        others = self._others("target", target) if at_agent else self._points("target", target)
        gun = as_instance("weapon", weapon, WeaponSettings)
        harm = as_amount("damage", damage, MOST_HEALTH)
        if where is NOBODY:
            return NO_COUNTS
        if at_agent:
            counts, aftermath = simulation.guns.fire_at(where, others, gun, harm)
        else:
            counts, aftermath = simulation.guns.fire_at_points(where, self._rows(others, 3), gun, harm)
        simulation.settle(aftermath)
        return counts if type(where) is int else shown(counts)

    @recorded
    def strike(
        self,
        target: "Agent | Agents",
        damage: float,
        *,
        reach: float = 0.4,
        wind_up: float = 0.0,
        cooldown: float = 0.0,
        arc: float = 0.0,
    ) -> Any:
        """Start a blow, if it is ready and can touch the target. Returns whether each did.

        Args:
            reach: Metres between the two bodies. The blow misses if the target is out of reach when it lands.
            wind_up: Seconds until it lands, in a step.
            cooldown: Seconds from then until it can start another.
            arc: Degrees. Above zero, the blow sweeps that angle round where the target stood as it began. It misses a
                target that has stepped out of that, and hits any other enemy in it.
        """
        where, others = self._checked(), self._others("target", target)
        blow = (
            as_amount("damage", damage, MOST_HEALTH),
            as_amount("reach", reach, MOST),
            as_amount("wind_up", wind_up, MOST),
            as_amount("cooldown", cooldown, MOST),
            as_amount("arc", arc, 360),
        )
        return NO_FLAGS if where is NOBODY else shown(self._simulation.blows.strike(where, others, *blow))

    @recorded
    def cancel_strike(self) -> None:
        """Drop a blow that has yet to land, as when it is parried. Its cooldown stands."""
        if (where := self._checked()) is not NOBODY:
            self._simulation.blows.cancel(where)

    # Claims on spots.

    has_claim = _Flag("Whether it has claimed a spot.", "has_claim")
    claimed_point = _Point(
        "The spot that it has claimed; NaN if none.", lambda world, where: world.reservations.claimed_points(where)
    )

    @recorded
    def claim(self, point: ArrayLike) -> Any:
        """Reserve a spot in place of its last, unless another agent has one there. Returns whether each got it.

        The claim lasts until it is released or replaced, or the agent dies or is despawned.
        """
        slots, points = self._slots, self._points("point", point)
        if slots is NOBODY:
            return NO_FLAGS
        return self._per_agent(self._simulation.reservations.claim(slots, self._rows(points, 3)))

    @recorded
    def release_claim(self) -> None:
        """Give up its spot, if it has one."""
        if (where := self._checked()) is not NOBODY:
            self._simulation.reservations.release(where)

    # Its behaviour's states and columns.

    state = _Name(
        "Its state's name; empty if its behaviour has no states.", lambda world, where: world.scheduler.state_of(where)
    )
    time_in_state = _Number(
        "Seconds since it entered that state.",
        lambda world, where: world.clock.time - world.scheduler.columns.entered_at[where],
    )

    @recorded
    def force_state(self, name: str) -> None:
        """Go to a state now, with the usual exits and entries. The dead, and those already in it, are left alone."""
        if not isinstance(name, str):
            raise ArgumentError(f"name must be a state's name, as a string, not {name!r:.60}; a State has a `name`")
        if (slots := self._slots) is not NOBODY:
            self._simulation.force_state(np.unique(slots), name)

    def __getattr__(self, name: str) -> Any:
        column = None if name[:1] == "_" else self._table.own.get(name)
        if column is None:  # It reads as it will once that behaviour has agents: zero, for those of any other.
            if reference := self._reference_kind(name):
                return read_reference(self, name, reference, Agent)
            kind = self._unused_column(name)
            return shown(np.zeros(np.shape(self._checked()), kind)[()])
        where = self._checked()
        return shown(column[:0]) if where is NOBODY else read(column, where, self._simulation.threads)

    @recorded
    def __setattr__(self, name: str, value: Any) -> None:
        column = None if name[:1] == "_" else self._table.own.get(name)
        if column is None:
            if (attribute := _ATTRIBUTES.get(name)) is not None:
                attribute.__set__(self, value)
            elif hasattr(type(self), name):
                object.__setattr__(self, name, value)
            elif (reference := self._reference_kind(name)) and reference + name in self._table.own:
                write_reference(self, name, reference, value)
            elif (reference or self._unused_column(name) is not None) and self._where is not NOBODY:
                raise BadAttributeError(f"{name!r} is a column of a behaviour that no agent in this world has")
            return
        where, kind = self._checked(), type(value)
        # The usual cases need no conversion, which costs more than the write.
        if not (
            (kind is float and column.dtype.char == "d")
            or kind is bool
            or (kind is int and 0 <= value < 128 and column.dtype.kind != "b")
            or (isinstance(value, np.ndarray) and value.dtype == column.dtype)
        ):
            value = storable(name, column, value)
        if isinstance(value, np.ndarray) and value.ndim:
            value = self._fitted(name, value, column.shape[1:])
        if where is not NOBODY:
            column[where] = value

    def _reference_kind(self, name: str) -> str | None:
        """Whether a column holds agents or objects, if either. Those of this world's behaviours come first."""
        if name[:1] == "_":
            return None
        own = self._table.own
        kind = AGENT_COLUMN if AGENT_COLUMN + name in own else OBJECT_COLUMN if OBJECT_COLUMN + name in own else None
        return kind or reference_kind(name)

    def _unused_column(self, name: str) -> np.dtype[Any]:
        """The type of a column that no behaviour in this world has, but an imported one does."""
        kind = None if name.startswith("_") else declared_type(name)
        if kind is None:
            known = [*dir(type(self)), *(() if name.startswith("_") else map(public_name, self._table.own))]
            advice = suggest(name, [key for key in known if not key.startswith("_")]).partition(" The choices")[0]
            raise BadAttributeError(f"agents have no {name!r}; {advice}")
        return kind

    def _per_agent(self, rows: Any) -> Any:
        """An answer, from an array with a row for each agent."""
        return shown(rows[0] if type(self._where) is int else rows)


_ATTRIBUTES = {name: each for name, each in vars(Handle).items() if isinstance(each, Attribute)}
# Filling slots by their own setters takes a third of the time that `object.__setattr__` does.
_set_simulation = vars(Handle)["_simulation"].__set__
_set_table, _set_where, _set_ids, _set_epoch = (
    vars(Selection)[name].__set__ for name in ("_table", "_where", "_ids", "_epoch")
)


def _as_route(route: Route | ArrayLike, stops: ArrayLike | None) -> tuple[Floats, Booleans]:
    points = as_points("route", route.points if isinstance(route, Route) else route)
    if not len(points):
        raise ArgumentError("route is empty; give at least one point")
    flags = np.zeros(len(points), np.bool_)
    if (stops := route.stops if isinstance(route, Route) and stops is None else stops) is not None:
        try:
            flags[np.asarray(stops) if np.size(stops) else []] = True
        except (IndexError, OverflowError, TypeError, ValueError):
            raise ArgumentError(
                f"stops must be indices into the route's {len(points)} points, or a flag for each, not {stops!r}"
            ) from None
    return points, flags


class Agent(Handle, One):
    """One agent. What is read from it is a copy, which never changes. Once it is despawned, using it raises."""

    __slots__ = ()

    @property
    def id(self) -> int:
        """A number that no other agent of this world has had. It can be read after the agent has been despawned."""
        return int(self._ids)

    @property
    def exists(self) -> bool:
        """False once it has been despawned."""
        return self._epoch is self._table.epoch or bool(self._present())

    @property
    def stimuli(self) -> tuple[Stimulus, ...]:
        """The last eight things that it has seen, heard, felt or been told, oldest first, each with its reason."""
        return stimuli_of(self._simulation, self._checked(), Agent)

    @property
    def transitions(self) -> tuple[Transition, ...]:
        """Its last eight changes of state, oldest first, each with its reason."""
        behaviour = self.behaviour
        return behaviour._transitions(self) if behaviour else ()

    @property
    def target(self) -> "Agent | None":
        """The agent that its fullest meter is for, or None."""
        slot, simulation = self._checked(), self._simulation
        known = simulation.memories.has_target(slot)
        return Agent(simulation, simulation.table.memory.focus_target.item(slot)) if known else None

    @property
    def nearest_enemy(self) -> "Agent | None":
        """The nearest living agent that it takes for an enemy, in a straight line and sensed or not; or None."""
        slot = self._simulation.sight.nearest_enemies(self._checked())
        return Agent(self._simulation, slot) if slot >= 0 else None

    @property
    def enemy(self) -> "Agent | None":
        """Whom to fight: the enemy nearest by foot, among those it has most in mind if any. It keeps to its choice."""
        slot = self._simulation.enemies.choose(self._checked())
        return Agent(self._simulation, slot) if slot >= 0 else None

    @property
    def link(self) -> Link | None:
        """The link that it is crossing, or None."""
        number = self._table.body.link.item(self._checked())
        return Link(self._simulation.mesh._live, number) if number else None

    @property
    def path(self) -> Floats:
        """Where it stands and the corners still to come, shape (n, 3)."""
        return read_only(np.vstack([self.ground_position, self.path_segments().ends[:, 1]]))

    @property
    def patrol_route(self) -> Route | None:
        """The loop that it was last told to patrol, or None."""
        return self._simulation.tasks[Patrol].route_of(self._checked())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Agent) and bool(self._ids == other._ids and self._shares_lineage(other))

    def __hash__(self) -> int:
        return int(self._ids)

    def __repr__(self) -> str:
        if not self.exists:
            return f"<Agent {self._ids} (despawned)>"
        doing = self.state or self.move_status.name.lower() if self.alive else "dead"
        name = f" {self.name!r}" if self.name else ""
        return f"<Agent {self._ids}{name} of {self.team!r} at {format_point(self.position)}: {doing}>"


class Agents(Handle, Many):
    """Many agents, with `Agent`'s names on arrays. Index it with a number, a slice, a mask or an array of indices."""

    __slots__ = ()

    @classmethod
    def of(cls, members: "Iterable[Agent | Agents]") -> "Agents":
        """A group of some agents, or of several groups, of one world, in that order."""
        parts: list[Any] = list(members) if np.iterable(members) and not isinstance(members, Handle) else [members]
        if not parts:
            from navai.world.api.world import nowhere

            return nowhere().agents
        for each in parts:
            if not isinstance(each, Handle) or each._table is not parts[0]._table:
                raise ArgumentError(f"members must all be agents of one world, and {reprlib.repr(each)} is not")
        return cls(parts[0]._simulation, np.concatenate([each._slots for each in parts]))

    @property
    def id(self) -> Integers:
        """Each one's `Agent.id`, despawned or not; -1 for a row that has no agent, as in `target`."""
        ids: Integers = shown(self._ids.astype(np.int32))
        return ids

    @property
    def exists(self) -> Booleans:
        """Which have not been despawned. `agents[agents.exists]` is safe to use."""
        if self._where is NOBODY:
            return NO_FLAGS  # type: ignore[no-any-return]
        present: Booleans = shown(self._ids != 0 if self._epoch is self._table.epoch else self._present())
        return present

    @property
    def target(self) -> "Agents":
        """The agent that each one's fullest meter is for. Where there is none, `exists` is false."""
        if (where := self._checked()) is NOBODY:
            return self
        return self._found(np.where(self.has_target, self._table.memory.focus_target[where], -1))

    @property
    def nearest_enemy(self) -> "Agents":
        """Each one's nearest living enemy, as it takes them, sensed or not. Where there is none, `exists` is false."""
        where = self._checked()
        return self if where is NOBODY else self._found(self._simulation.sight.nearest_enemies(where))

    @property
    def enemy(self) -> "Agents":
        """Whom each is to fight, as `Agent.enemy` has it. Where there is nobody, `exists` is false."""
        where = self._checked()
        return self if where is NOBODY else self._found(as_index(self._simulation.enemies.choose(where)))

    def _found(self, slots: Integers) -> "Agents":
        """Agents from slots that are in use, with -1 for a row that has none."""
        if (found := slots >= 0).all():
            return Agents(self._simulation, slots)
        return Agents(self._simulation, np.maximum(slots, 0), np.where(found, self._table.body.id[slots], -1))

    def has_behaviour(self, behaviour: object) -> Booleans:
        """Which are served by one instance or, given a class, by any instance of it or of a subclass."""
        if (where := self._checked()) is NOBODY:
            return NO_FLAGS  # type: ignore[no-any-return]

        def serves(profile: Profile) -> bool:
            if isinstance(behaviour, type):
                return profile.number > 0 and isinstance(profile.behaviour, behaviour)
            return profile.behaviour is behaviour

        served: Booleans = shown(self._simulation.profiles.flags(where, serves))
        return served

    def __len__(self) -> int:
        return len(self._where)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Agent: ...
    @overload
    def __getitem__(self, index: slice | ArrayLike) -> "Agents": ...
    def __getitem__(self, index: Any) -> "Agent | Agents":
        try:
            where = self._where[index]
        except (IndexError, OverflowError, TypeError, ValueError):
            where = None
        if where is None or where.ndim > 1:
            raise BadIndexError(
                f"these {len(self):,} agents take a number under that, a slice, a flag for each or a flat array of "
                f"numbers as an index, not {reprlib.repr(index)}"
            )
        if not where.ndim:
            return Agent(self._simulation, int(where), int(self._ids[index]), self._epoch)
        if not len(where):
            return self if self._where is NOBODY else Agents(self._simulation, NOBODY, NOBODY)
        return Agents(self._simulation, np.ascontiguousarray(where), self._ids[index], self._epoch)

    def __iter__(self) -> Iterator[Agent]:
        """Each that still exists when its turn comes."""
        simulation, table, new = self._simulation, self._table, object.__new__
        for slot, number in zip(self._where.tolist(), self._ids.tolist(), strict=True):
            agent = new(Agent)
            _set_simulation(agent, simulation)
            _set_table(agent, table)
            _set_where(agent, slot)
            _set_ids(agent, number)
            if self._epoch is not table.epoch:
                _set_epoch(agent, self._epoch)
                if not agent._present():
                    continue
            _set_epoch(agent, table.epoch)
            yield agent

    def __contains__(self, agent: object) -> bool:
        return isinstance(agent, Agent) and self._shares_lineage(agent) and agent._ids in self._ids

    def __repr__(self) -> str:
        return f"<Agents: {len(self):,}>"
