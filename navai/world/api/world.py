"""The world."""

import inspect
import math
import reprlib
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import (
    MAX_COORDINATE,
    FilePath,
    Floats,
    Integers,
    as_choice,
    as_flag,
    as_instance,
    as_name,
    as_number,
    as_point,
    as_points,
    as_seed,
    as_threads,
    read_only,
    suggest,
)
from navai._errors import ArgumentError, BehaviourError, NavaiWarning, needing_memory
from navai._interrupts import Uninterrupted
from navai.level import Level, Route, Volume
from navai.navmesh import NavMesh, bake
from navai.navmesh._contents import Shape, checked_traits
from navai.navmesh._filter import DEFAULT_SIZE
from navai.world.api.adaptations import Adaptation, Adaptations
from navai.world.api.agents import Agent, Agents
from navai.world.api.checks import as_amount, level_directions
from navai.world.api.clues import Clue
from navai.world.api.events import Events
from navai.world.api.hazards import Hazard
from navai.world.api.movement_explanation import MovementExplainer, MovementExplanation
from navai.world.api.observer import Observer
from navai.world.api.observer_states import load_states, save_states
from navai.world.api.occluders import Occluder
from navai.world.api.rays import Hit, Hits, Scenery, cast_rays
from navai.world.api.sight_explanation import SightExplanation, explain_sight
from navai.world.api.stations import Station, add_station
from navai.world.recording.recorder import Recorder
from navai.world.settings.groups import CrowdSettings
from navai.world.snapshots import snapshot as snapshots
from navai.world.snapshots.notes import Notes
from navai.world.snapshots.recorded import recorded
from navai.world.snapshots.renames import Renames
from navai.world.snapshots.replacing import replace
from navai.world.snapshots.sharing import SIMULATIONS
from navai.world.snapshots.snapshot import Snapshot
from navai.world.state.behaviour import Behaviour, as_behaviour, as_behaviours
from navai.world.state.clock import LONGEST_SUBSTEP, ROUNDING
from navai.world.state.events import NO_EVENTS
from navai.world.state.teams import RELATIONS
from navai.world.state.traces import Noises, Shots
from navai.world.step import PHASES, Simulation
from navai.world.systems.combat.blasts import BLAST, NOISE_IN_RADII
from navai.world.systems.combat.health import MOST_HEALTH
from navai.world.systems.perception.clues import as_visibility
from navai.world.systems.tasks.patrol import Patrol
from navai.world.systems.visibility.host import LineOfSight

LONGEST_STEP = 86_400.0
System = Callable[["World", float], object]


class World:
    """Agents on a navmesh. The same seed and the same calls give the same run, on any number of threads.

    Use a world from one thread at a time. Several worlds may share a navmesh, and then share its doors and obstacles.

    Args:
        mesh: Where the agents walk.
        seed: The start of all the world's randomness.
        threads: How many a step may use. By default, all cores.
        settings: How agents plan and get past each other.
    """

    def __init__(
        self, mesh: NavMesh, *, seed: int = 0, threads: int | None = None, settings: CrowdSettings | None = None
    ) -> None:
        crowd = CrowdSettings() if settings is None else as_instance("settings", settings, CrowdSettings)
        self._simulation = Simulation(
            self,
            Agents,
            as_instance("mesh", mesh, NavMesh).of_size(DEFAULT_SIZE),
            crowd,
            seed=as_seed(seed),
            threads=as_threads(threads),
        )
        SIMULATIONS[id(self._simulation)] = self._simulation
        self._clock, self._interrupts = self._simulation.clock, Uninterrupted()
        self._observers: tuple[Observer, ...] = ()
        self._everyone: tuple[tuple[object, int], Agents] | None = None

    @property
    def mesh(self) -> NavMesh:
        """The navmesh."""
        return self._simulation.mesh

    @property
    def settings(self) -> CrowdSettings:
        """How agents plan and get past each other. They can be changed at any time."""
        return self._simulation.settings

    @property
    def time(self) -> float:
        """Simulated seconds so far."""
        return self._clock.time

    @property
    def random(self) -> np.random.Generator:
        """Random numbers that are saved with the world. Behaviours should use no others."""
        return self._clock.random

    @property
    def agents(self) -> Agents:
        """Every agent that there is now, living or dead."""
        table = self._simulation.table
        version = table.epoch, table.last_id  # Despawning and restoring change the first, and spawning the second.
        if self._everyone is None or self._everyone[0] != version:
            self._everyone = version, Agents(self._simulation, table.taken())
        return self._everyone[1]

    @property
    def behaviours(self) -> tuple[Any, ...]:
        """Every `AgentBehaviour` that has agents here. One whose agents have all gone may linger for a time."""
        return tuple(self._simulation.profiles.behaviours)

    @property
    def projectiles(self) -> Floats:
        """Where the projectiles in flight are, shape (n, 3)."""
        return read_only(self._simulation.projectiles.rows["position"].copy())

    @property
    def projectile_ids(self) -> Integers:
        """Each one's id, which its events have as `projectile`; shape (n,)."""
        return read_only(self._simulation.projectiles.rows["id"].astype(np.int32))

    @property
    def projectile_velocities(self) -> Floats:
        """In metres a second, shape (n, 3)."""
        rows = self._simulation.projectiles.rows
        velocities: Floats = rows["direction"] * rows["speed"][:, None]
        return read_only(velocities)

    @property
    def blackboard(self) -> dict[str, Any]:
        """The game's own values, which are saved, hashed, recorded and rewound. It takes only what JSON can hold."""
        return self._simulation.blackboard.values

    @blackboard.setter
    def blackboard(self, values: Mapping[str, Any]) -> None:
        if not isinstance(values, Mapping):
            raise ArgumentError(f"the blackboard must be a dictionary, not {reprlib.repr(values)}")
        self._simulation.blackboard.replace(values)

    @property
    def systems(self) -> tuple[System, ...]:
        """What `add_system` has added, in the order that they run."""
        return tuple(self._simulation.systems)

    @property
    def events(self) -> Events:
        """Within a system, all that has happened since the systems last began to run. At other times it is empty."""
        return Events(self._simulation, self._simulation.shown_events)

    @property
    def relations(self) -> dict[tuple[str, str], str]:
        """By a team and another, each relation that is not "hostile"."""
        return self._simulation.teams.related()

    @property
    def hazards(self) -> tuple[Hazard, ...]:
        """Every hazard that there is now, oldest first."""
        hazards = self._simulation.hazards
        return tuple(Hazard(hazards, self.mesh._live, number) for number in hazards.shapes)

    @property
    def stations(self) -> tuple[Station, ...]:
        """Every station that there is now, oldest first."""
        return tuple(Station(self._simulation, number) for number in self._simulation.stations.records)

    @property
    def recent_noises(self) -> Noises:
        """The noises and alerts of the last two seconds, up to 256, for drawing. A restore empties it."""
        points, radii, ages = self._simulation.traces.noises.recent()
        return Noises(points, radii[:, 0], ages)

    @property
    def recent_shots(self) -> Shots:
        """Where shots have flown in the last two seconds, up to 256 rows, for drawing. A restore empties it."""
        return Shots(*self._simulation.traces.shots.recent())

    @property
    def patrols(self) -> tuple[Route, ...]:
        """Each loop that a living agent walks or can resume, once. It is the same tuple until they change."""
        return self._simulation.tasks[Patrol].routes()

    @property
    def clues(self) -> tuple[Clue, ...]:
        """Every clue that there is now, oldest first."""
        clues = self._simulation.clues
        return tuple(Clue(clues, number) for number in clues.rows["id"].tolist())

    @property
    def occluders(self) -> tuple[Occluder, ...]:
        """Every occluder that there is now, oldest first."""
        occluders = self._simulation.visibility.occluders
        return tuple(Occluder(occluders, number) for number in occluders.placed)

    @property
    def timings(self) -> dict[str, float]:
        """Wall-clock seconds that each phase of the last step took."""
        return dict(self._simulation.timings)

    @property
    def line_of_sight(self) -> LineOfSight | None:
        """The host's function for what navai's own geometry lacks, or None. Snapshots do not hold it.

        It is called as `function(starts, ends, scenery)`, with points of shape (n, 3) and "opaque" for sight or "solid"
        for shots, and returns n flags: True where the line is clear. It is asked only about lines that navai finds
        clear. It must pass through agents' own bodies, and must not change this world.
        """
        return self._simulation.visibility.host.function

    @line_of_sight.setter
    def line_of_sight(self, function: LineOfSight | None) -> None:
        if function is not None and not callable(function):
            raise ArgumentError(
                f"line_of_sight must be a function of (starts, ends, scenery) or None, not {reprlib.repr(function)}"
            )
        if self._clock.stepping:
            raise BehaviourError("world.line_of_sight cannot be set during a step")
        self._simulation.visibility.host.function = function

    @recorded
    def spawn(
        self,
        at: ArrayLike,
        behaviour: Behaviour | None = None,
        *,
        team: str = "npc",
        facing: ArrayLike = (0, 0, 1),
        external: bool = False,
        name: str | None = None,
        size: str | None = None,
    ) -> Agent:
        """Add an agent, on the navmesh near `at`.

        Args:
            behaviour: An `AgentBehaviour`. Without one, the agent does only as it is told.
            team: It senses the teams that this one is hostile to, which at first is all the others.
            facing: The way that it looks at first.
            external: Whether the host moves it, by setting its position. It may then be anywhere.
            name: One that no other agent has, for `agent` to find it by.
            size: One of the navmesh's `sizes`, which gives it its ground, radius and height.

        Raises:
            ArgumentError: `at` is too far from the navmesh.
        """
        called = None if name is None else as_name("name", name)
        return self._spawn(as_point("at", at), behaviour, team, facing, external, size, called)[0]

    @recorded
    def spawn_many(
        self,
        points: ArrayLike,
        behaviour: Behaviour | None = None,
        *,
        team: str = "npc",
        facing: ArrayLike = (0, 0, 1),
        external: bool = False,
        size: str | None = None,
    ) -> Agents:
        """`spawn` for an array of shape (n, 3). If any point is refused, or a hook raises, no agent is added."""
        return self._spawn(points, behaviour, team, facing, external, size, None)

    def _spawn(
        self,
        points: ArrayLike,
        behaviour: object,
        team: str,
        facing: ArrayLike,
        external: bool,
        size: str | None,
        name: str | None,
    ) -> Agents:
        places = as_points("points", points)
        facings = Agents(self._simulation, np.zeros(len(places), np.int32))._points("facing", facing)
        options = as_name("team", team), level_directions("facing", facings), as_flag("external", external)
        with needing_memory(f"spawn {len(places):,} agents", "spawn fewer"), Uninterrupted():
            agents: Agents = self._simulation.spawn(places, behaviour, *options, self.mesh._live.sized(size).size, name)
        return agents

    def agent(self, key: str | int) -> Agent:
        """The agent with a name or an id.

        Raises:
            ArgumentError: There is none. `key in world` tells beforehand.
        """
        if (slot := self._slot_of(key)) is not None:
            return Agent(self._simulation, slot)
        if isinstance(key, str):
            raise ArgumentError(f"no agent is named {key!r}; {suggest(key, self._simulation.names.slots)}")
        raise ArgumentError(f"no agent has the id {key}; it may have been despawned, which `id in world` tells")

    def __contains__(self, key: str | int | Agent) -> bool:
        """Whether it has that agent, or one with that name or id."""
        if isinstance(key, Agent):
            return key.world is self and key.exists
        return self._slot_of(key) is not None

    def _slot_of(self, key: object) -> int | None:
        names = self._simulation.names
        if isinstance(key, str):
            return names.slots.get(key)
        if isinstance(key, bool) or not isinstance(key, int | np.integer):
            raise ArgumentError(f"key must be an agent's name or its id, not {reprlib.repr(key)}")
        return names.slot_of(int(key))

    @recorded
    def set_relation(self, team: str, other: str, relation: str, *, mutual: bool = True) -> None:
        """Set how a team regards another, and by default the reverse too. It acts on each agent's next turn.

        Args:
            relation: "hostile": sensed and fought. "neutral": ignored, though a stray shot hits them. "friendly": shots
                pass through them too, and their shouts are heeded.
        """
        names, both = [as_name("team", team), as_name("other", other)], as_flag("mutual", mutual)
        kind, simulation = RELATIONS.index(as_choice("relation", relation, RELATIONS)), self._simulation
        if names[0] == names[1]:
            raise ArgumentError(f"a team is always friendly to itself; give some of {team!r} another team")
        first, second = simulation.teams.numbers(names)
        for pair in ((first, second), (second, first))[: 1 + both]:
            if simulation.teams.relations.between(*pair) != kind:
                simulation.teams.relate(*pair, kind)
                simulation.memories.pardon(*pair)

    def relation(self, team: str, other: str) -> str:
        """How a team regards another: "hostile", "neutral" or "friendly"."""
        teams, names = self._simulation.teams, (as_name("team", team), as_name("other", other))
        if min(numbers := [teams.find(name) for name in names]) < 0:
            return "friendly" if team == other else "hostile"
        return RELATIONS[teams.relations.between(*numbers)]

    def add_system(self, system: System) -> System:
        """Have `system(world, dt)` called at the end of every short step, for the game's own rules. Returns it.

        It should keep its state in `blackboard` or in columns, and finds what has just happened in `events`. It is
        code, so a restore leaves it in place; a recording stores what it did.
        """
        try:
            inspect.signature(system).bind(self, 0.0)
        except ValueError:  # It does not say what it takes.
            pass
        except TypeError:
            raise ArgumentError(f"system must be a function of (world, dt), not {reprlib.repr(system)}") from None
        if system not in self._simulation.systems:
            self._simulation.systems.append(system)
        return system

    def remove_system(self, system: System) -> None:
        """Stop calling it. One that is not being called is ignored."""
        self._simulation.systems = [each for each in self._simulation.systems if each != system]

    def step(self, dt: float) -> Events:
        """Advance by `dt` seconds, and return all that has happened since the last step.

        A long step, of up to a day, is cut into equal ones of at most 1/30 s. Zero does nothing. Ctrl-C stops it
        between two of them, and the next step returns the events.

        Raises:
            BehaviourError: A hook raised, and no observer dealt with it. Either way the world is still usable, and the
                next step returns this one's events.
        """
        started = self.time
        try:
            events = self._whole_step(dt)
        except BehaviourError as error:
            if self._clock.stepping or True not in [observer.failed(error) for observer in self._observers]:
                raise
            events = Events(self._simulation, NO_EVENTS)
        if self.time != started:
            for observer in self._observers:
                observer.stepped(events)
        return events

    def _whole_step(self, dt: float) -> Events:
        """A hook that has raised since the last step is no part of this one, and so does not cut it short."""
        seconds, simulation = as_number("dt", dt, least=0, most=LONGEST_STEP), self._simulation
        self._refuse_inside_step("step")
        earlier, self._clock.failure, events = self._clock.failure, None, None
        try:
            with self._interrupts:
                events = self._step(seconds)
            if earlier:
                raise earlier
        except BaseException:
            if events:
                simulation.log.put_back(events._rows)
            raise
        return events

    @recorded
    def _step(self, seconds: float) -> Events:
        """Observers come outside this, so that a recorder sees an error which one of them then deals with."""
        simulation = self._simulation
        if seconds < ROUNDING:
            return Events(simulation, NO_EVENTS)
        simulation.timings = dict.fromkeys(PHASES, 0.0)
        count = max(math.ceil(seconds / LONGEST_SUBSTEP - 1e-6), 1)
        self._clock.stepping = True
        try:
            for _ in range(count):
                if self._interrupts.pressed:
                    raise KeyboardInterrupt
                simulation.advance(seconds / count)
        finally:
            self._clock.stepping = False
        return Events(simulation, simulation.log.take())

    def raycast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_distance: float = math.inf,
        *,
        scenery: Scenery = "solid",
        agents: bool = True,
        ignore: Agent | None = None,
        ignore_team: str | None = None,
    ) -> Hit:
        """The nearest thing on a ray: the level, a shut door, an obstacle, an occluder or a living agent.

        Args:
            scenery: Which of it stops the ray: "solid", as for shots; "opaque", as for sight; or "none".
            agents: Whether agents stop it. Each is an upright cylinder, as tall as its stance makes it.
            ignore: An agent that it passes through, such as the shooter.
            ignore_team: A team that it passes through.
        """
        ray = as_point("origin", origin), as_point("direction", direction)
        return self.raycasts(
            *ray, max_distance=max_distance, scenery=scenery, agents=agents, ignore=ignore, ignore_team=ignore_team
        )[0]

    def raycasts(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = math.inf,
        *,
        scenery: Scenery = "solid",
        agents: bool = True,
        ignore: Agent | Agents | None = None,
        ignore_team: str | None = None,
        all_hits: bool = False,
    ) -> Hits:
        """`raycast` for arrays of shape (n, 3). `max_distance` and `ignore` are one for all, or one for each ray.

        Args:
            all_hits: Give a row for everything on each ray, nearest first, instead of one row for each ray.
        """
        return cast_rays(
            self._simulation,
            origins,
            directions,
            max_distance=max_distance,
            scenery=scenery,
            agents=agents,
            ignore=ignore,
            ignore_team=ignore_team,
            all_hits=all_hits,
        )

    @recorded
    def make_noise(
        self, point: ArrayLike, radius: float = 15.0, *, source: Agent | None = None, reason: str = "a noise"
    ) -> Agents:
        """Raise the suspicion of all within `radius` metres' walk of a point, at once. Returns those who heard it.

        Args:
            source: Who made it. Those who take that one for an enemy add it to their meters, and the rest ignore it.
            reason: For their `stimuli`.
        """
        slots = self._simulation.hearing.make_noise(
            as_point("point", point),
            as_number("radius", radius, least=0, most=MAX_COORDINATE),
            None if source is None else self._own("source", source)._checked(),
            as_name("reason", reason),
        )
        return Agents(self._simulation, slots)

    @recorded
    def explode(
        self,
        point: ArrayLike,
        radius: float = 5.0,
        damage: float = 80.0,
        *,
        source: Agent | None = None,
        friendly_fire: bool = True,
        push: float = 0.0,
        noise: float | None = None,
    ) -> Agents:
        """Hurt all within `radius` metres of a point, less with distance, unless walls shield them. Returns those hit.

        Args:
            source: Who is blamed, and has the `EXPLODED` event.
            friendly_fire: Whether it hurts the source and its friends too.
            push: How fast it knocks back one who is right beside it, in m/s.
            noise: How far it is heard, in metres; by default, five times its radius.
        """
        simulation, blast = self._simulation, np.zeros(1, BLAST)
        blast["point"], blast["radius"] = as_point("point", point), as_number("radius", radius, above=0, most=1e6)
        blast["damage"], blast["push"] = as_amount("damage", damage, MOST_HEALTH), as_amount("push", push, 1000)
        blast["noise"] = (
            NOISE_IN_RADII * blast["radius"] if noise is None else as_amount("noise", noise, MAX_COORDINATE)
        )
        blast["spared"], spares = -1, not as_flag("friendly_fire", friendly_fire)
        if source is not None:
            slot = blast["source"] = self._own("source", source)._checked()
            blast["source_id"], blast["spared"] = source.id, simulation.table.body.team[slot] if spares else -1
        aftermath = simulation.blasts.explode(blast)
        hit = Agents(simulation, aftermath.wounds[0].slots)
        simulation.settle(aftermath)
        return hit

    def add_hazard(
        self, volume: Volume, seconds: float | None = None, *, damage: float = 0.0, name: str = "hazard"
    ) -> Hazard:
        """Mark ground as dangerous. Every route goes round it if it can, and the stock behaviours get out and stay out.

        Args:
            seconds: How long it lasts; by default, until it is removed.
            damage: The health that it takes in a second from each who is in it.
        """
        traits = checked_traits(
            {"lasts": None if seconds is None else as_amount("seconds", seconds, 1e6), "damage": damage}
        )
        shape, hazards = (
            Shape("hazard", as_name("name", name), self.mesh._placeable(volume), **traits),
            self._simulation.hazards,
        )
        return Hazard(hazards, self.mesh._live, hazards.add(shape))

    def add_station(
        self,
        name: str,
        places: ArrayLike,
        duration: ArrayLike = 5.0,
        *,
        facing: ArrayLike | None = None,
        queue: ArrayLike | None = None,
        activity: str | None = None,
    ) -> Station:
        """Add something that agents `use` in turns, one to a place.

        Args:
            name: What `use` asks for. Several stations may share one.
            places: Where its users stand: a point, or shape (n, 3).
            duration: Seconds in a turn, or the shortest and longest.
            facing: The way that they face, for all the places or for each.
            queue: Where those who wait stand, first to last. By default, in a line where there is most room.
            activity: Its users' `activity`; by default, its name.
        """
        return add_station(
            self._simulation, name, places, duration=duration, facing=facing, queue=queue, activity=activity
        )

    @recorded
    def add_clue(self, point: ArrayLike, *, noticed_by: str = "npc", visibility: float = 1.0) -> Clue:
        """Leave something, such as a body or a bag, that makes the team `noticed_by` suspicious when they see it."""
        clues, team = self._simulation.clues, as_name("noticed_by", noticed_by)
        return Clue(clues, clues.add(as_point("point", point), team, as_visibility(visibility)))

    def add_occluder(self, volume: Volume, *, name: str = "occluder", solid: bool = False) -> Occluder:
        """Block sight, and shots too if it is `solid`. Agents walk through it, and moving it rebakes nothing."""
        occluders = self._simulation.visibility.occluders
        return Occluder(occluders, occluders.add(volume, name, solid))

    def explain_sight(self, observer: Agent, target: Agent) -> SightExplanation:
        """Why one agent does or does not see another right now. Print it, or read its fields."""
        return explain_sight(self._simulation, self._own("observer", observer), self._own("target", target))

    def explain_movement(self, agent: Agent) -> MovementExplanation:
        """Why an agent is held up, or where it is going. For a goal out of reach, it may make trial bakes."""
        return MovementExplainer(self._simulation, self._own("agent", agent)).explain()

    def snapshot(self) -> Snapshot:
        """A copy of everything: agents, routes, behaviours' columns and settings, doors, obstacles and random state."""
        self._refuse_inside_step("snapshot")
        return snapshots.take(self._simulation, save_states(self._observers))

    @recorded
    def restore(
        self,
        snapshot: Snapshot,
        *,
        behaviours: Iterable[Behaviour] = (),
        adapt: bool = False,
        renamed: Mapping[str, str] | None = None,
        keep_settings: bool = False,
    ) -> Adaptations:
        """Go to a snapshot's moment. If nothing had to be adapted, the world steps on exactly as the original did.

        Handles to the agents that existed then work again. Others are stale, even if their id is given again.

        Args:
            snapshot: One taken on the same navmesh, or on one loaded from its file; with `adapt`, on any.
            behaviours: Instances for the snapshot's behaviours, matched by class, then by settings, then in order. Any
                not given here are taken from this world, or else made from the class of that name, if it is imported.
            adapt: Fit it to a level or to code that has changed, instead of refusing it. The result says how.
            renamed: Old names of states, columns, settings and behaviours' classes, each with its new one.
            keep_settings: Keep the present settings of the behaviours and of the world, instead of the snapshot's.

        Raises:
            ArgumentError: It was taken on another navmesh, a behaviour cannot be made, or `renamed` is wrong.
            FileError: It is damaged, or holds what an edited behaviour cannot. Nothing has then changed.
        """
        self._refuse_inside_hook("restore")
        saved, notes = as_instance("snapshot", snapshot, Snapshot), Notes()
        flags = {"adapt": as_flag("adapt", adapt), "keep_settings": as_flag("keep_settings", keep_settings)}
        with Uninterrupted():
            given, renames = as_behaviours(behaviours), Renames(renamed)
            ids, losses, states = snapshots.restore(self._simulation, saved, given, renames, notes, **flags)
            report = self._report(notes, ids)
            load_states(self._observers, states)
            for observer in self._observers:
                observer.restored()
        if losses:
            warnings.warn("; ".join(losses), NavaiWarning, stacklevel=3)
        return report

    @recorded
    def replace_behaviour(
        self, old: Behaviour | type[Behaviour], new: Behaviour, *, renamed: Mapping[str, str] | None = None
    ) -> Adaptations:
        """Have `new` serve all of `old`'s agents, as after reloading its source. Returns what had to be adapted.

        They keep their state, their time in it and the columns of the same name. Running tree actions exit. Restoring
        an earlier snapshot of this world keeps `new`, with its own settings.

        Args:
            old: An instance, or a class for all the instances of exactly that class.
            renamed: Old names of states and columns, each with its new one.

        Raises:
            ArgumentError: `old` has never served here, or `renamed` is wrong. Nothing has then changed.
            BehaviourError: A hook raised, and the replacement is complete even so; or, with nothing changed, `new`
                gives a column another type than a behaviour that stays has for it.
        """
        self._refuse_inside_hook("replace_behaviour")
        notes = Notes()
        with Uninterrupted():
            return self._report(notes, replace(self._simulation, old, as_behaviour(new), Renames(renamed), notes))

    def state_hash(self) -> str:
        """A hash of all that `snapshot` holds. Two worlds with one hash will step alike."""
        return snapshots.digest(self.snapshot())

    def record(self, path: FilePath, *, hash_every: int = 1, keyframe_every: int = 600) -> Recorder:
        """Write the run from now on to a file for `navai.Replay`, until the recorder is closed.

        Args:
            path: Replaced only once the recording has started. Each step is added to it as it ends.
            hash_every: Steps between the hashes by which a replay is checked.
            keyframe_every: Steps between snapshots. Fewer make seeking quicker and the file larger.

        Raises:
            FileError: The file cannot be written, is one of the navmesh's `files`, or is being recorded to.
        """
        self._refuse_inside_step("record")
        return Recorder(self._simulation, path, hash_every, keyframe_every)

    def add_observer(self, observer: Observer) -> None:
        """Tell an `Observer` of every step, restore and failed hook from now on, whoever makes the call."""
        if as_instance("observer", observer, Observer) not in self._observers:
            self._observers += (observer,)

    def remove_observer(self, observer: Observer) -> None:
        """Stop telling it. One that is not being told is ignored."""
        self._observers = tuple(each for each in self._observers if each is not observer)

    def _own(self, name: str, agent: Agent) -> Agent:
        if as_instance(name, agent, Agent).world is not self:
            raise ArgumentError(f"{name} is an agent of another world")
        return agent

    def _report(self, notes: Notes, ids: Integers) -> Adaptations:
        items = []
        for note in notes.all():
            text = note.text.capitalize()[0] + note.text[1:] + "."
            items.append(Adaptation(note.kind, text, Agents(self._simulation, note.slots, ids[note.slots])))
        return Adaptations(tuple(items))

    def _refuse_inside_hook(self, name: str) -> None:
        self._refuse_inside_step(name)
        if self._simulation.in_hook:
            raise BehaviourError(f"world.{name}() cannot be called from a hook; call it once the hook has returned")

    def _refuse_inside_step(self, name: str) -> None:
        if self._clock.stepping:
            raise BehaviourError(f"world.{name}() cannot be called during a step, from a hook or from another thread")

    def __repr__(self) -> str:
        return f"<World: {self._simulation.table.count:,} agents at {self.time:.2f} s>"


@cache
def nowhere() -> World:
    """An empty world, for a group that was made from no agents to be of."""
    return World(bake(Level([(0, 0, 0), (0, 0, 5), (5, 0, 0)], [(0, 1, 2)]), threads=1), threads=1)
