"""Movement: the link between the table and the core's crowd."""

from collections.abc import Iterator
from functools import cache
from itertools import compress, cycle
from typing import Any, NoReturn

import numpy as np

from navai import portable
from navai._arguments import Booleans, Floats, Integers, as_instance, format_point
from navai._errors import ArgumentError, FileError
from navai._native import core
from navai.navmesh import AreaFilter, NavMesh
from navai.navmesh._contents import Contents, link_row, shape_row
from navai.navmesh._filter import DEFAULT_SIZE, Permit, doors_of, own_filter, permit, size_of
from navai.navmesh._pieces import GeometryEdits
from navai.world.settings.groups import CrowdSettings
from navai.world.state.columns import Body, Columns, Where, any_of, field, rows_by_number, values_at
from navai.world.state.events import EventKind, EventLog
from navai.world.state.kept import KeptDict, Listing
from navai.world.state.kinds import HEIGHT_SHARE, Look
from navai.world.state.saved import Part, Saved, require
from navai.world.state.table import Table
from navai.world.state.teams import MOST_NAMES, Numbering, sweep_is_due
from navai.world.systems.ground import Ground

_NOWHERE = (0.0, 0.0, 0.0)
GOLDEN_RATIO = 0.6180339887  # Its multiples spread ids evenly over a period.
_SAME_STOREY = 64  # Agent radii within which one whose ground has gone is found more at its own height.
_ON_LEAD = 4  # In the column `planning`, this and all above it.
# Past so many agents, each adds this share of its usual work to the budget, so that planning cannot swamp a step.
_LARGE_CROWD, _SHARE_BEYOND = 10_000, 1 / 8
_FASTEST = 1000  # Metres a second, of a push.

# By the core's bit for each event.
_EVENT_KINDS = np.zeros(17, np.int32)
_EVENT_KINDS[[1, 2, 4, 8, 16]] = (
    EventKind.ARRIVED,
    EventKind.UNREACHABLE,
    EventKind.STUCK,
    EventKind.LINK_ENTERED,
    EventKind.LINK_EXITED,
)


def _filter_row(areas: AreaFilter) -> list[Any]:
    return [
        areas.costs,
        areas.forbid,
        *([sorted(areas.doors), areas.own is not None, areas.size] if isinstance(areas, Permit) else []),
    ]


def _filter_from(
    costs: Any, forbid: Any, doors: Any = (), own: bool = True, size: str = DEFAULT_SIZE
) -> AreaFilter | None:
    return permit(AreaFilter(dict(costs), forbid) if own else None, frozenset(map(int, doors)), str(size))


def _with_own(own: AreaFilter | None, held: AreaFilter | None) -> AreaFilter | None:
    return permit(own, doors_of(held), size_of(held))


class _Origin(Columns, store="origin"):
    home = field("3f8", settable=True)
    home_facing = field("3f8", settable=True)


class Movement(Part):
    """Places agents, passes on their orders, and keeps the crowd in step with edits to the navmesh.

    Attributes:
        contents_seen: What was on the navmesh when the crowd last took it in.
    """

    _seen_record: KeptDict | None  # Its stored form, once that has been asked for.

    def __init__(self, table: Table, log: EventLog, mesh: NavMesh, settings: CrowdSettings, threads: int) -> None:
        self._table, self._log, self._settings, self._threads = table, log, settings, threads
        self._mesh, self._live = mesh, mesh._live
        (self._body, _), (self._origin, self.columns) = table.declare(Body), table.declare(_Origin)
        self._filters: Numbering[AreaFilter | None] = Numbering([None], "area filters")
        self.ground = Ground(table, self.graph, threads)
        self._shapes, self._links = Listing(shape_row), Listing(link_row)
        self._restart()

    @property
    def filters(self) -> list[AreaFilter | None]:
        """What the column `filter` indexes. Some may no longer be in use."""
        return self._filters.values

    @property
    def edits_pending(self) -> bool:
        """Whether the navmesh has been edited since the crowd last took it in."""
        return self._revision != self._live.revision

    def starting_sizes(self, size: str = DEFAULT_SIZE) -> dict[str, float]:
        """The navmesh's, which need not be within what an agent can be given afterwards."""
        sizes = self._live.sizes[size].grid.settings
        return {"radius": sizes.agent_radius, "height": sizes.agent_height * HEIGHT_SHARE}

    def catch_up(self) -> None:
        """Carry agents and routes over any edits to the navmesh. That changes routes, so only commands may call it."""
        if self._revision != self._live.revision:
            with self._live._lock:
                graphs = [self._live.graph(areas) for areas in self.filters]
                improved = self._live.contents.may_offer_more_than(self.contents_seen)
                geometry = self.contents_seen.geometry
                reshaped = geometry is not self._live.contents.geometry and geometry != self._live.contents.geometry
                body, used = self._body, self._table.used
                before = (body.position[:used].copy(), body.altitude[:used].copy()) if reshaped else None
                self._note_mesh()
                self._crowd.change_mesh(self._table.bodies_to_move(), graphs, improved, self._threads)
                if before is not None:
                    self._settle_displaced(*before)
                    self._look_for_shortcuts(geometry)

    def graph(self, number: int) -> core.FilteredGraph:
        """The navmesh as the filter with some number leaves it now."""
        return self._live.graph(self.filters[number])

    def filter_of(self, slot: int) -> AreaFilter | None:
        """An agent's area filter, with its size and the doors that it can open."""
        return self.filters[self._body.filter[slot]]  # type: ignore[no-any-return]

    # Placing.

    def prepare_to_spawn(self, points: Floats, external: bool, size: str) -> int:
        """Take in any edit and any new size, unless the spawn will be refused. Returns the number of their filter."""
        areas = permit(None, frozenset(), size)
        if (self.edits_pending or areas) and not external:
            self._check_ground(points, np.arange(len(points)), areas, "spawn")
        self.catch_up()
        return int(self._number_filters([areas])[0]) if areas else 0

    def spawn(
        self, slots: Integers, points: Floats, facings: Floats, external: bool, number: int, limits: dict[str, float]
    ) -> None:
        """Give new agents bodies, and stand them on the navmesh or raise."""
        body = self._body
        values = (limits | self.starting_sizes(size_of(self.filters[number]))) | {
            "filter": number,
            "position": points,
            "facing": facings,
            "last_position": points - self._live.grid.origin,
            "external": external,
            "until_decision": body.id[slots] * GOLDEN_RATIO % 1 * self._settings.decision_interval,
        }
        for name, value in values.items():
            getattr(body, name)[slots] = value
        if not external:
            self._place(slots, points, "spawn")
        self._origin.home[slots], self._origin.home_facing[slots] = body.position[slots], facings

    def tune(self, slots: Integers, column: str, value: Any) -> None:
        """Set one of the columns that the core only reads."""
        getattr(self._body, column)[slots] = value

    def set_filters(self, slots: Integers, filters: list[AreaFilter | None]) -> None:
        """Give agents one area filter, or one each. Any that stand on ground which theirs forbids step off."""
        filters = [None if each is None else as_instance("area_filter", each, AreaFilter) for each in filters]
        if len(slots) and (self._live.worked_doors() or len(self._live.sizes) > 1):
            held = (self.filters[number] for number in self._body.filter[slots].tolist())
            filters = list(map(cache(_with_own), cycle(filters), held))
        for areas in filter(own_filter, dict.fromkeys(filters)):
            if self._live.graph(areas).nearest(np.zeros((1, 3)), np.inf, None, 1)[1][0] < 0:
                raise ArgumentError(f"area_filter={own_filter(areas)} forbids all the ground")
        self._give_filters(slots, filters)

    def permit(self, slots: Integers, doors: frozenset[int]) -> None:
        """Say which doors some agents can open, by id."""
        held = [(self.filters[number], slots[rows]) for number, rows in rows_by_number(self._body.filter[slots])]
        for areas, alike in held:
            if doors_of(areas) != doors:
                self._give_filters(alike, [permit(own_filter(areas), doors, size_of(areas))])

    def _number_filters(self, filters: list[AreaFilter | None]) -> Any:
        with self._live._lock:  # New graphs must be of the navmesh as the crowd knows it.
            self.catch_up()
            if new := len(self._filters.lacking(filters)):
                self._drop_unused_filters(new, filters)
            known, numbers = len(self.filters), self._filters.give(filters)
            if new:
                self._pass_on_filters(known)
        return numbers

    def _give_filters(self, slots: Integers, filters: list[AreaFilter | None]) -> None:
        body, numbers = self._body, self._number_filters(filters)
        changing = slots[body.filter[slots] != numbers]
        body.filter[slots] = numbers
        walking = changing[~body.external[changing]]
        self._crowd.place(
            self._table.bodies_to_move(), walking, self._table.ground_points(walking), True, self._threads
        )

    def teleport(self, slots: Integers, points: Floats) -> None:
        """Move agents at once, and leave them standing."""
        body = self._body
        external = body.external[slots]
        self._place(slots[~external], points[~external], "teleport")
        body.position[slots[external]] = points[external]
        body.last_position[slots] = points - self._live.grid.origin
        body.velocity[slots] = 0

    def move_by_hand(self, where: Where, points: Any) -> None:
        """Set positions: freely for agents that the host moves, and by teleporting for the rest."""
        if any_of(~self._body.external[where]):
            slots = np.array(where, np.int32, ndmin=1)
            points, free = np.broadcast_to(points, (len(slots), 3)), self._host_moves(slots)
            if not free.all():
                self.teleport(slots[~free], points[~free].astype(np.float64))
            where, points = slots[free], points[free]
        self._table.proximity.forget()
        self._body.position[where] = points

    def correct(self, slots: Integers, points: Floats) -> None:
        """Take in where the host's physics has left agents, keeping their routes."""
        self.catch_up()
        free = self._host_moves(slots)
        self._body.position[slots[free]] = points[free]
        walking = ~free & (self._body.link[slots] == 0)
        self._crowd.correct(self._table.bodies_to_move(), slots[walking], points[walking])

    def replan_all(self) -> None:
        """Stand everyone on the navmesh afresh, to find a new route from there."""
        self.catch_up()
        body, taken = self._body, self._table.taken()
        walking = taken[~body.external[taken] & (body.link[taken] == 0)]
        self._crowd.place(
            self._table.bodies_to_move(), walking, self._table.ground_points(walking), True, self._threads
        )

    def finish_links(self, slots: Integers) -> None:
        """Note that the host has moved agents over their links."""
        self.catch_up()
        self._crowd.finish_links(self._table.bodies_to_move(), slots)

    # Orders.

    def order(self, where: Where, kind: int, goals: Any = _NOWHERE, targets: Where = 0, brakes: bool = True) -> None:
        """Give an `Order`, with one goal or target for all or one for each."""
        if self._revision != self._live.revision:
            self.catch_up()
        self._crowd.give_orders(self._table.bodies, where, kind, goals, targets, brakes)

    def keep_stations(self, slots: Integers, leaders: Integers, offsets: Floats) -> None:
        """Have agents follow a place beside a leader each."""
        self.catch_up()
        self._crowd.keep_stations(self._table.bodies, slots, leaders, offsets)

    def set_pace(self, slots: Integers, speeds: Floats) -> None:
        """Hold agents to a speed until their next order. Zero is no limit."""
        self._body.pace[slots] = speeds

    def anchor(self, slots: Integers) -> None:
        """Have agents hold their position until their next order."""
        self._body.anchored[slots] = True

    def swoop(self, slots: Integers) -> None:
        """Have those who hover close on the height of whoever they follow, until their next order."""
        self._body.swoops[slots] = self._body.hover_height[slots] > 0

    def push(self, slots: Integers, velocities: Any) -> None:
        """Knock back those who stand on the ground. Pushes that come together add up."""
        body = self._body
        able = body.alive[slots] & ~body.external[slots] & (body.polygon[slots] >= 0)
        slots, level = slots[able], (np.broadcast_to(velocities, (len(able), 3)) * (1, 0, 1))[able]
        slots, level = slots[level.any(axis=1)], level[level.any(axis=1)]
        body.velocity[slots[~body.reeling[slots]]] = 0
        np.add.at(body.velocity, slots, level.clip(-_FASTEST, _FASTEST).astype(np.float32))
        body.velocity[slots] = body.velocity[slots].clip(-_FASTEST, _FASTEST)
        body.reeling[slots], body.until_decision[slots] = True, 0

    def has_route(self, where: Where) -> Any:
        """Whether each knows its whole way. A lead is only the start of one."""
        routed, planning = values_at(where, self._body.has_route, self._body.planning)
        return routed & (planning < _ON_LEAD)

    def has_finished(self, where: Where) -> Any:
        """Whether each has no order, or has got as near to its goal as it can."""
        return core.have_finished(self._table.bodies, where, False, self._threads)

    def gets_no_nearer(self, where: Where) -> Any:
        """Whether each has finished, or is stuck."""
        return core.have_finished(self._table.bodies, where, True, self._threads)

    def look_at_agents(self, where: Where, targets: Where) -> None:
        """Keep agents turning to face others."""
        core.look_at_agents(self._table.bodies, where, targets)

    def look_at_points(self, where: Where, points: Any) -> None:
        """Keep agents turning to face points."""
        self._body.look_at[where], self._body.look[where] = np.subtract(points, self._live.grid.origin), Look.POINT

    def look_along(self, where: Where, directions: Floats) -> None:
        """Keep agents turning to face level unit vectors."""
        self._body.look_at[where], self._body.look[where] = directions, Look.DIRECTION

    def turn_once(self, where: Where, directions: Floats) -> None:
        """The same, until their next order."""
        self._body.look_at[where], self._body.look[where] = directions, Look.DIRECTION_UNTIL_ORDERED

    def look_ahead(self, where: Where) -> None:
        """Have agents face the way that they walk."""
        core.look_ahead(self._table.bodies, where, self._threads)

    # Questions.

    def route_segments(self, slots: Integers) -> tuple[Floats, Integers]:
        """The legs that are left of some agents' routes, and the row that each belongs to."""
        return self._crowd.route_segments(self._table.bodies, slots)

    def areas_underfoot(self) -> Any:
        """By slot, the number of the area that each stands on, or -1."""
        return self._crowd.areas_underfoot(self._table.bodies)

    def doors_waited_for(self) -> Iterator[tuple[int, list[int]]]:
        """One agent for each place at which any have come to a door or a hazard, and the numbers of those there."""
        if self.edits_pending or not len(slots := np.flatnonzero(self._body.waits_for[: self._table.used])):
            return
        places = self._body.waits_for[slots] + (self._body.filter[slots].astype(np.int64) << 32)
        for slot in np.sort(slots[np.unique(places, return_index=True)[1]]).tolist():
            yield slot, self.gates_before(slot)

    def gates_before(self, slot: int) -> list[int]:
        """The numbers of the doors and hazards that an agent has come to."""
        polygon = self._body.waits_for.item(slot) - 1
        if polygon < 0 or self.edits_pending:
            return []
        surface = self._live.sizes[size_of(self.filter_of(slot))].surface
        return surface.doors_over(surface.listed(polygon))

    # Phases.

    def plan(self, dt: float) -> None:
        """Find routes, within this step's share of the budget."""
        self.catch_up()
        count = min(self._table.count, _LARGE_CROWD) + max(self._table.count - _LARGE_CROWD, 0) * _SHARE_BEYOND
        work = (self._settings.planning_rate + self._settings.planning_rate_per_agent * count) * dt
        self._crowd.plan(self._table.bodies, int(work) + 1, self._settings.squeeze_after, self._threads)

    def move(self, dt: float) -> None:
        """Move everyone. It follows `plan`, on the same navmesh even if another thread has edited it between."""
        settings = self._settings
        times = settings.decision_interval, settings.replan_after, settings.stuck_after
        rows = self._crowd.move(self._table.bodies_to_move(), times, dt, self._threads)
        if rows is not None:
            self._log.add(_EVENT_KINDS[rows[:, 1]], rows[:, 0], link=rows[:, 2])

    # Saving.

    def save(self, saved: Saved) -> None:
        lengths, portals, searches, next_slot = self._crowd.save(self._table.used)
        self._seen_record = self._seen_record or self._record_of(self.contents_seen)
        saved.arrays.update(route_lengths=lengths, portals=portals, searches=searches)
        saved.fields.update(
            mesh=self._live.fingerprint,
            contents=self._seen_record,
            edited_contents=self._record_of(self._live.contents) if self.edits_pending else None,
            settings=self._settings._stored(),
            next_slot=next_slot,
            filters=[_filter_row(areas) for areas in self.filters if areas],
        )

    def load(self, saved: Saved) -> None:
        """All but the routes, which wait for `load_routes`."""
        self._settings._load(saved.fields["settings"])
        filters = (_filter_from(*row) for row in saved.fields["filters"])
        self._filters = Numbering([None, *filters], "area filters")
        if lacking := sorted(set(map(size_of, self.filters)) - self._live.sizes.keys()):
            raise FileError(
                f"it has agents of the size {lacking[0]!r}, which this navmesh lacks; bake it with that size"
            )

    def load_routes(self, saved: Saved, contents: Contents) -> None:
        """Put the navmesh back as the crowd knew it, and the routes onto that. The core validates them."""
        if contents.record() != self._live.contents.record():
            self._live.replace_contents(contents)
        self._restart()
        self.catch_up()
        lengths, portals, searches = (saved.arrays[name] for name in ("route_lengths", "portals", "searches"))
        self._crowd.restore(self._table.bodies_to_move(), lengths, portals, searches.copy(), saved.fields["next_slot"])

    def validate(self) -> None:
        body, taken = self._body, self._table.taken()
        require(len(self.filters) <= MOST_NAMES, "number of area filters")
        require(body.polygon[taken][body.external[taken]] == -1, "external agent's polygon")
        require(portable.hypot(*self._origin.home_facing[taken][:, ::2].T) > 0, "home_facing")

    def validate_ground(self) -> None:
        """For a file that has no hash of its level: raise `FileError` if the ground has moved from under its agents."""
        standing = np.flatnonzero((self._body.id != 0) & (self._body.polygon >= 0))
        for point in self._table.ground_points(standing[:: len(standing) // 16 + 1].astype(np.int32)):
            near = self._mesh.nearest(point)
            if near and near.distance > self._mesh.settings.agent_height:
                raise FileError("its agents are off this navmesh, so its level has moved; pass adapt=True")

    def _restart(self) -> None:
        """Begin again with a crowd that has no routes, on the navmesh as it is now."""
        with self._live._lock:
            self._crowd = core.Crowd([self._live.graph(areas) for areas in self.filters])
            self._note_mesh()
            for each in self._live.sizes.values():
                each.network.prepare(self._threads)

    def _settle_displaced(self, positions: Floats, altitudes: Any) -> None:
        """Tell of those whose ground has gone. They keep to their storey if they can, rather than land on a roof."""
        body, used = self._body, len(positions)
        shifts = body.position[:used] - positions
        shifts[:, 1] -= body.altitude[:used] - altitudes  # Now they are of the ground.
        moved = portable.length(shifts) > self._live.grid.settings.cell_size
        if not len(slots := np.flatnonzero(moved).astype(np.int32)):
            return
        for number, rows in rows_by_number(body.filter[slots]):
            own, sizes = slots[rows], self._live.sizes[size_of(self.filters[number])].grid.settings
            if not len(own := own[np.abs(shifts[own, 1]) > sizes.max_climb]):
                continue
            grounds = positions[own] - altitudes[own, None] * np.array([0.0, 1.0, 0.0])
            points = core.level_ground(self.graph(number), grounds, _SAME_STOREY * sizes.agent_radius)
            own, points = own[found := ~np.isnan(points[:, 0])], points[found]
            body.position[own], body.altitude[own] = positions[own], altitudes[own]
            self._crowd.place(self._table.bodies_to_move(), own, points, True, self._threads)
        body.last_position[slots], body.velocity[slots] = body.position[slots] - self._live.grid.origin, 0
        gaps = np.linalg.norm(body.position[slots] - positions[slots], axis=1)
        self._log.add(EventKind.DISPLACED, slots, point=positions[slots], value=gaps)

    def _look_for_shortcuts(self, earlier: GeometryEdits) -> None:
        boxes = self.contents_seen.geometry.boxes_changed_since(earlier, self._live.first_terrain.level)
        margin = 2 * max(each.grid.settings.agent_radius for each in self._live.sizes.values())
        self._crowd.look_for_shortcuts(self._table.bodies, boxes[:, 0] - margin, boxes[:, 1] + margin)

    def _note_mesh(self) -> None:
        self._revision, self.contents_seen = self._live.revision, self._live.contents.copy()
        self._seen_record = None

    def _record_of(self, contents: Contents) -> KeptDict:
        return KeptDict(contents.record_with(self._shapes.rows(contents.shapes), self._links.rows(contents.links)))

    def _drop_unused_filters(self, more: int, wanted: list[AreaFilter | None]) -> None:
        known = len(self.filters)
        full = known + more > MOST_NAMES
        if not (full or sweep_is_due(known, more)):
            return
        numbers = self._body.filter[: self._table.used]
        keep = np.bincount(numbers, minlength=known) > 0
        keep[[0, *(self._filters.numbers.get(each, 0) for each in wanted)]] = True
        kept = np.count_nonzero(keep)
        if kept + more <= MOST_NAMES and (full or 2 * kept <= known):
            numbers[:] = (np.cumsum(keep) - 1)[numbers]
            self._filters = Numbering(compress(self.filters, keep.tolist()), "area filters")
            self._pass_on_filters(1)

    def _pass_on_filters(self, first: int) -> None:
        """Give the crowd the graphs from one number on."""
        try:
            self._crowd.set_graphs(first, [])
            self._crowd.set_graphs(first, [self._live.graph(areas) for areas in self.filters[first:]])
        except BaseException:
            self._revision = -1  # `catch_up` then makes them all.
            raise

    def _host_moves(self, slots: Integers) -> Booleans:
        body = self._body
        free: Booleans = body.external[slots] | (body.animates_links[slots] & (body.link[slots] != 0))
        return free

    def _check_places(self, slots: Integers, points: Floats, verb: str) -> None:
        """Raise unless agents can stand near these points, or hover over them. It changes nothing."""
        every, grounds = np.arange(len(slots)), np.array(points)
        for number, rows in rows_by_number(self._body.filter[slots]):
            grounds[rows] = core.points_to_place(self.graph(number), self._table.bodies, slots[rows], grounds[rows])
            self._check_ground(grounds, every[rows], self.filters[number], verb)

    def _check_ground(self, points: Floats, rows: Any, areas: AreaFilter | None, verb: str) -> None:
        polygons, _ = self._live.graph(areas).locate(points[rows], -1, self._threads)
        if len(lost := rows[polygons < 0]):
            self._refuse_place(points, int(lost[0]), areas, verb)

    def _place(self, slots: Integers, points: Floats, verb: str) -> None:
        """Stand agents on the navmesh, or raise and change nothing."""
        filters = self._body.filter[slots]
        if self.edits_pending:  # Taking them in may move others, which a refused call must not.
            self._check_places(slots, points, verb)
        self.catch_up()
        row = self._crowd.place(self._table.bodies_to_move(), slots, points, False, self._threads)
        if row >= 0:
            self._refuse_place(points, row, self.filters[filters[row]], verb)

    def _refuse_place(self, points: Floats, row: int, areas: AreaFilter | None, verb: str) -> NoReturn:
        near = self._mesh.nearest(points[row], areas=areas)
        which = f" (row {row})" if len(points) > 1 else ""
        advice = (
            f"the nearest place is {near.distance:.2f} m away, at {format_point(near.point)}"
            if near
            else "it has no open ground"
        )
        whose = "" if size_of(areas) == DEFAULT_SIZE else f" for the size {size_of(areas)!r}"
        raise ArgumentError(
            f"cannot {verb} at {format_point(points[row])}{which}, which is off the navmesh{whose}; {advice}"
        )
