"""Agents' bodies: the link between the table and the core's crowd."""

from typing import TYPE_CHECKING, NoReturn, TypeVar

import numpy as np

from navai._arguments import Booleans, Floats, Integers, as_instance, format_point
from navai._errors import ArgumentError
from navai._native import core
from navai.navmesh import AreaFilter
from navai.world._events import EventKind
from navai.world._table import Order

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

_T = TypeVar("_T")
_MOST_NAMES = 30_000
_NO_GOAL, _NO_TARGET = np.zeros((1, 3)), np.zeros(1, np.int32)

# By the core's bit for each happening.
_EVENT_KINDS = np.zeros(17, np.int32)
_EVENT_KINDS[[1, 2, 4, 8, 16]] = (
    EventKind.ARRIVED,
    EventKind.UNREACHABLE,
    EventKind.STUCK,
    EventKind.LINK_ENTERED,
    EventKind.LINK_EXITED,
)


def _numbered(known: list[_T], wanted: list[_T], what: str) -> tuple[list[_T], list[int]]:
    """`known` with any of `wanted` that it lacks, and the index of each of `wanted` in that."""
    if len(wanted) == 1 and wanted[0] in known:
        return known, [known.index(wanted[0])]
    numbers = {each: number for number, each in enumerate(dict.fromkeys([*known, *wanted]))}
    if len(numbers) > _MOST_NAMES:
        raise ArgumentError(f"a world holds {_MOST_NAMES:,} {what}")
    return list(numbers), [numbers[each] for each in wanted]


class Bodies:
    """Places agents, passes on their orders, and keeps the crowd in step with edits to the navmesh."""

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation, self._table, self._live = simulation, simulation.table, simulation.mesh._live
        self.teams = ["npc"]
        self.filters: list[AreaFilter | None] = [None]
        self.restart()

    def restart(self) -> None:
        """Begin again with a crowd that has no routes, on the navmesh as it is now."""
        with self._live._lock:
            self.crowd_as_it_was = core.Crowd([self._live.graph(areas) for areas in self.filters])
            self._note_mesh()
            self._live.network.prepare(self._simulation.threads)

    @property
    def crowd(self) -> core.Crowd:
        """The crowd, on the navmesh as it is now. Taking in edits changes routes, so only commands may use this."""
        self.catch_up()
        return self.crowd_as_it_was

    @property
    def edits_pending(self) -> bool:
        """Whether the navmesh has been edited since the crowd last took it in."""
        return self._revision != self._live.revision

    def catch_up(self) -> None:
        """Carry agents and routes over any edits to the navmesh."""
        if self.edits_pending:
            with self._live._lock:
                accesses = [self._live.graph(areas) for areas in self.filters]
                improved = self._live.contents.may_offer_more_than(self.contents_seen)
                self._note_mesh()
                self.crowd_as_it_was.change_mesh(self._table.bodies, accesses, improved, self._simulation.threads)

    def _note_mesh(self) -> None:
        self._revision, self.contents_seen = self._live.revision, self._live.contents.copy()

    def team_numbers(self, names: list[str]) -> list[int]:
        """Each team's number, given out on first use."""
        self.teams, numbers = _numbered(self.teams, names, "teams")
        return numbers

    def set_filters(self, slots: Integers, filters: list[AreaFilter | None]) -> None:
        """Give agents one area filter, or one each. Any that stand on ground which theirs forbids step off."""
        for areas in dict.fromkeys(
            None if each is None else as_instance("area_filter", each, AreaFilter) for each in filters
        ):
            if areas and self._live.graph(areas).nearest(_NO_GOAL, np.inf, None, 1)[1][0] < 0:
                raise ArgumentError(f"area_filter={areas} forbids all the ground")
        known, (self.filters, numbers) = self.filters, _numbered(self.filters, filters, "area filters")
        if len(self.filters) > len(known):
            self._revision = -1
        crowd, columns = self.crowd, self._table.columns
        changing = slots[columns["filter"][slots] != numbers]
        columns["filter"][slots] = numbers
        walking = changing[~columns["external"][changing]]
        crowd.place(self._table.bodies, walking, columns["position"][walking], True, self._simulation.threads)

    def check_places(self, points: Floats, filters: Integers, verb: str) -> None:
        """Raise unless agents with these filters can stand near these points. It changes nothing."""
        for number in sorted(set(filters.tolist())):
            rows, areas = np.flatnonzero(filters == number), self.filters[number]
            polygons, _ = self._live.graph(areas).locate(points[rows], -1, self._simulation.threads)
            if len(lost := rows[polygons < 0]):
                self._refuse_place(points, int(lost[0]), areas, verb)

    def place(self, slots: Integers, points: Floats, verb: str) -> None:
        """Stand agents on the navmesh, or raise and change nothing."""
        filters = self._table.columns["filter"][slots]
        if self.edits_pending:  # Taking them in may move others, which a refused call must not.
            self.check_places(points, filters, verb)
        row = self.crowd.place(self._table.bodies, slots, points, False, self._simulation.threads)
        if row >= 0:
            self._refuse_place(points, row, self.filters[filters[row]], verb)

    def _refuse_place(self, points: Floats, row: int, areas: AreaFilter | None, verb: str) -> NoReturn:
        near = self._simulation.mesh.nearest(points[row], areas=areas)
        which = f" (row {row})" if len(points) > 1 else ""
        advice = (
            f"the nearest place is {near.distance:.2f} m away, at {format_point(near.point)}"
            if near
            else "it has no open ground"
        )
        raise ArgumentError(f"cannot {verb} at {format_point(points[row])}{which}, which is off the navmesh; {advice}")

    def teleport(self, slots: Integers, points: Floats) -> None:
        """Move agents at once, and leave them standing."""
        columns = self._table.columns
        external = columns["external"][slots]
        self.place(slots[~external], points[~external], "teleport")
        columns["position"][slots[external]] = points[external]
        columns["last_position"][slots] = points - self._live.grid.origin
        columns["velocity"][slots] = 0

    def move_by_hand(self, slots: Integers, points: Floats) -> None:
        """Set positions: freely for agents that the host moves, and by teleporting for the rest."""
        if not (free := self._host_moves(slots)).all():
            self.teleport(slots[~free], points[~free])
            slots, points = slots[free], points[free]
        self._table.columns["position"][slots] = points

    def correct(self, slots: Integers, points: Floats) -> None:
        """Take in where the host's physics has left agents, keeping their routes."""
        crowd, columns, free = self.crowd, self._table.columns, self._host_moves(slots)
        columns["position"][slots[free]] = points[free]
        walking = ~free & (columns["link"][slots] == 0)
        crowd.correct(self._table.bodies, slots[walking], points[walking])

    def _host_moves(self, slots: Integers) -> Booleans:
        columns = self._table.columns
        free: Booleans = columns["external"][slots]
        return free if free.all() else free | (columns["animates_links"][slots] & (columns["link"][slots] != 0))

    def order(self, slots: Integers, kind: Order, *, goals: Floats = _NO_GOAL, targets: Integers = _NO_TARGET) -> None:
        """Give an order from outside, which ends any errand."""
        self._table.columns["errand"][slots] = 0
        self.send(slots, kind, goals, targets)

    def send(
        self,
        slots: Integers,
        kind: Order,
        goals: Floats = _NO_GOAL,
        targets: Integers = _NO_TARGET,
        brakes: bool = True,
    ) -> None:
        """Give an order as part of an errand."""
        self.crowd.give_orders(self._table.bodies, slots, kind, goals, targets, brakes)

    def plan(self, dt: float) -> None:
        """Find routes, within this step's share of the budget."""
        settings = self._simulation.settings
        work = (settings.planning_rate + settings.planning_rate_per_agent * self._table.count) * dt
        self.crowd.plan(self._table.bodies, int(work) + 1, self._simulation.threads)

    def move(self, dt: float) -> None:
        """Move everyone. It follows `plan`, on the same navmesh even if another thread has edited it between."""
        settings = self._simulation.settings
        times = settings.decision_interval, settings.replan_after, settings.squeeze_after, settings.stuck_after
        rows = self.crowd_as_it_was.move(self._table.bodies, times, dt, self._simulation.threads)
        if rows is not None:
            self._simulation.note(_EVENT_KINDS[rows[:, 1]], rows[:, 0], link=rows[:, 2])
