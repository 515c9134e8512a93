"""Searches: places where someone could have got to, which searchers share out and clear by looking."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai import portable
from navai._arguments import MAX_COORDINATE, Floats, Integers
from navai._native import core
from navai.navmesh import NavMesh
from navai.world.state.clock import LONGEST_SUBSTEP, ROUNDING, Clock
from navai.world.state.columns import Columns, field
from navai.world.state.kinds import SIGHT_POINTS, STANCE_HEIGHTS, STUCK, UNREACHABLE, Order, Stance
from navai.world.state.profiles import Profiles
from navai.world.state.saved import Saved, require, require_within
from navai.world.state.table import Table
from navai.world.systems.movement import Movement
from navai.world.systems.tasks.runner import Task, Tasks
from navai.world.systems.visibility.lines import Visibility

# A search's rows lie together, and the first is its centre. `due` is when the quarry could have got there.
PLACE = np.dtype([("point", "3f8"), ("due", "f8"), ("radius", "f8"), ("search", "i8"), ("cleared", "i8")])
_SPACING = 1.5  # Metres between places, unless a search is so wide that there would be too many.
_MOST_ACROSS = 25
_SAME_PLACE = 2.0  # Metres.
_UNDERFOOT = 1.0  # A place this near is cleared whichever way the searcher faces.
_ELBOW_ROOM = 6.0  # Searchers prefer places at least this far from each other's.
_LOOK_INTERVAL = 0.2  # Seconds.
_AT_ONCE = 2
_SHORTLIST = 16
_HIDING_HEIGHT = STANCE_HEIGHTS[Stance.CROUCH] * SIGHT_POINTS["chest"]


class _Searcher(Columns, store="search"):
    search = field("i8")  # Its number.
    search_until = field("f8", most=math.inf, start=math.inf)


class Search(Task):
    """It succeeds when every place is cleared, and fails if its time runs out. Its point is the place it makes for."""

    number, name = 4, "search"

    def __init__(
        self,
        tasks: Tasks,
        table: Table,
        clock: Clock,
        profiles: Profiles,
        movement: Movement,
        visibility: Visibility,
        mesh: NavMesh,
        threads: int,
    ) -> None:
        self._tasks, self._shared, self._table, self._clock = tasks, tasks.shared, table, clock
        self._profiles, self._movement, self._visibility = profiles, movement, visibility
        self._mesh, self._threads = mesh, threads
        self._own, _ = table.declare(_Searcher)
        self.places = np.zeros(0, PLACE)

    def begin(self, slots: Integers, centres: Floats, radius: float, speed: float, seconds: float) -> None:
        """Put each living agent on its team's search of that place, starting one if there is none."""
        body, own, now = self._table.body, self._own, self._clock.time
        self._drop_abandoned()
        living, centres = body.alive[slots], self._movement.ground.beneath(slots, centres)
        parties: dict[tuple[float, ...], list[int]] = {}
        for slot, centre in zip(slots[living].tolist(), centres[living].tolist(), strict=True):
            parties.setdefault((body.team[slot], *centre), []).append(slot)
        for (_, *centre), party in parties.items():
            ground = self._mesh.nearest(centre)
            middle, joining = ground.point if ground else np.array(centre), np.array(party, np.int32)
            number = self._under_way(party[0], middle, radius) or self._start(party[0], middle, radius, speed)
            joining = joining[~self._tasks.has(self, joining) | (own.search[joining] != number)]
            self._tasks.begin(self, joining)
            self._movement.order(joining, Order.NONE)
            self._movement.look_ahead(joining)
            own.search[joining], own.search_until[joining] = number, now + seconds
            self._tasks.due.task_due[joining] = self._shared.looking_since[joining] = now

    def advance(self, slots: Integers) -> None:
        """Clear what these searchers see, and send on those whose places are done. Some may wait for the next step."""
        own, due = self._own, self._tasks.due.task_due
        if (late := own.search_until[slots] <= self._clock.time + ROUNDING).any():
            self._tasks.finish(slots[late], False)
            self._drop_abandoned()
            slots = slots[~late]
        searchers = self._searchers()
        # Taking the longest overdue, a few at a time, spreads a party's turns over the steps between them.
        share = max(_AT_ONCE, math.ceil(len(searchers) * LONGEST_SUBSTEP / _LOOK_INTERVAL))
        slots = slots[np.argsort(due[slots], kind="stable")[:share]]
        due[slots] = np.minimum(self._clock.time + _LOOK_INTERVAL, own.search_until[slots] - ROUNDING)
        numbers = own.search[slots]
        for number in sorted(set(numbers.tolist())):
            places, looking = self._places_of(number), slots[numbers == number]
            for slot in looking.tolist():
                self._look(slot, places)
            members = searchers[own.search[searchers] == number]
            if places["cleared"].all():
                self._tasks.finish(members, True)
                self._drop_abandoned()
            else:
                self._share_out(looking, members, places)

    def left_for(self, slot: int) -> Floats:
        """The places that an agent's search has spread to and not yet cleared."""
        places = self._places_of(int(self._own.search[slot]) if self._tasks.has(self, slot) else 0)
        points: Floats = places["point"][(places["cleared"] == 0) & (places["due"] <= self._clock.time)]
        return points

    def save(self, saved: Saved) -> None:
        saved.put_rows("places", self.places, PLACE)

    def load(self, saved: Saved) -> None:
        self.places = saved.rows("places", PLACE)

    def validate(self) -> None:
        places = self.places
        require_within(places["point"], -MAX_COORDINATE, MAX_COORDINATE, "search's place")
        require(np.isfinite(places["due"]) & (places["radius"] > 0) & np.isin(places["cleared"], (0, 1)), "search")
        require((np.diff(places["search"], prepend=1) >= 0) & (places["search"] < 2**53), "search's number")
        require(np.isin(self._own.search[self._searchers()], places["search"]), "searcher")

    def _places_of(self, number: int) -> NDArray[Any]:
        """A search's rows, not copied."""
        first, last = np.searchsorted(self.places["search"], (number, number + 1))
        return self.places[first:last]

    def reached(self) -> NDArray[Any]:
        """A copy of the rows that are due, in the searches that are still under way."""
        places = self._in_use() if len(self.places) else self.places
        return places[places["due"] <= self._clock.time]

    def _searchers(self) -> Integers:
        return self._tasks.all_on(self)

    def _drop_abandoned(self) -> None:
        self.places = self._in_use()

    def _in_use(self) -> NDArray[Any]:
        return self.places[np.isin(self.places["search"], self._own.search[self._searchers()])]

    def _under_way(self, slot: int, centre: Floats, radius: float) -> int:
        body, searchers = self._table.body, self._searchers()
        numbers = np.unique(self._own.search[searchers[body.team[searchers] == body.team[slot]]])
        firsts = self.places[np.searchsorted(self.places["search"], numbers)]
        near = (np.linalg.norm(firsts["point"] - centre, axis=1) <= _SAME_PLACE) & (firsts["radius"] == radius)
        for first in firsts[near]:
            if self._mesh.walk_line(first["point"], centre):  # Not the other side of a wall.
                return int(first["search"])
        return 0

    def _start(self, slot: int, centre: Floats, radius: float, speed: float) -> int:
        mesh = self._mesh
        areas = self._movement.filter_of(slot)
        spacing = max(min(_SPACING, radius / 3), radius / _MOST_ACROSS)
        points = mesh._live.graph(areas).spread(centre.tolist(), radius, spacing)
        walks = mesh.distances(centre, points, max_distance=radius, areas=areas, threads=self._threads)
        within = (walks <= radius) & (walks > radius / 1000)  # The centre has a row already.
        rows = np.zeros(1 + within.sum(), PLACE)
        rows["point"] = [centre, *points[within]]
        rows["due"] = self._clock.time + np.append([0], walks[within]) / speed
        rows["search"] = number = int(self.places["search"].max(initial=0)) + 1
        rows["radius"] = radius
        self.places = np.concatenate([self.places, rows])
        return number

    def _look(self, slot: int, places: NDArray[Any]) -> None:
        """Clear the places where the searcher would see someone crouching. One not yet due could still be run to."""
        body = self._table.body
        cone = self._profiles.of(slot).settings.vision.crouch
        rows = np.flatnonzero((places["cleared"] == 0) & (places["due"] <= self._clock.time))
        eye, (x, _, z) = self._table.body_point(slot, "head"), body.facing[slot]
        chests = places["point"][rows] + (0, body.height[slot] * _HIDING_HEIGHT, 0)
        offsets, here = chests - eye, self._table.ground_points(slot)
        ahead = portable.dot(offsets, (x, 0, z))
        distances = np.linalg.norm(places["point"][rows] - here, axis=1)
        framed = (distances <= max(cone.radius, _UNDERFOOT)) | (
            (distances <= cone.range)
            & (
                np.abs(portable.dot(offsets, (z, 0, -x)))
                <= ahead * portable.tan(math.radians(cone.horizontal_angle) / 2)
            )
            & (
                np.abs(offsets[:, 1]) - body.altitude[slot]
                <= ahead * portable.tan(math.radians(cone.vertical_angle) / 2)
            )
        )
        rows, chests = rows[framed], chests[framed]
        seen = self._visibility.clear_lines(np.full(chests.shape, eye), chests, core.BLOCKS_SIGHT)
        places["cleared"][rows[seen]] = 1
        if body.order[slot] != Order.NONE and (body.settled[slot] or body.status[slot] == STUCK):
            # It can get no nearer. If its place is out of reach, so are those that lie with it.
            hopeless = (places["point"] == self._shared.task_point[slot]).all(axis=1)
            if body.status[slot] == UNREACHABLE:
                areas = self._movement.filter_of(slot)
                hopeless |= ~self._mesh.are_reachable(here, places["point"], areas=areas)
            places["cleared"][hopeless] = 1

    def _share_out(self, looking: Integers, members: Integers, places: NDArray[Any]) -> None:
        body = self._table.body
        waiting = places[(places["cleared"] == 0) & (places["due"] <= self._clock.time)]
        points = waiting["point"]
        for slot in looking.tolist():
            if body.order[slot] != Order.NONE and (points == self._shared.task_point[slot]).all(axis=1).any():
                continue
            busy = members[(members != slot) & (body.order[members] != Order.NONE)]
            gaps = np.linalg.norm(points[:, None] - self._shared.task_point[busy], axis=2).min(axis=1, initial=np.inf)
            free, one = gaps > _UNDERFOOT, np.array([slot], np.int32)
            if not free.any():
                self._movement.order(one, Order.NONE)
                continue
            # Near places first, then those near the centre and those ahead, and away from the other searchers.
            costs = (
                np.linalg.norm(points - places["point"][0], axis=1) / 2
                + np.where(portable.dot(points - body.position[slot], body.facing[slot]) < 0, _SPACING, 0)
                + 2 * np.maximum(_ELBOW_ROOM - gaps, 0)
            )
            self._shared.task_point[slot] = self._cheapest(slot, points[free], costs[free])
            self._movement.order(one, Order.MOVE, self._shared.task_point[one])

    def _cheapest(self, slot: int, points: Floats, costs: Floats) -> Floats:
        """The point whose cost and walk come to least. Straight lines rule out most, so few walks are measured."""
        here = self._table.ground_points(slot)
        areas = self._movement.filter_of(slot)

        def totals(rows: NDArray[np.intp]) -> Floats:
            walks = self._mesh.distances(here, points[rows], areas=areas, threads=self._threads)
            return np.minimum(walks, 1e6) + costs[rows]

        least = costs + np.linalg.norm(points - here, axis=1)
        order = np.argsort(least, kind="stable")
        measured = totals(order[:_SHORTLIST])
        if len(rivals := order[_SHORTLIST : np.count_nonzero(least < measured.min())]):
            measured = np.append(measured, totals(rivals))
        best: Floats = points[order[measured.argmin()]]
        return best
