"""Searches: places where someone could have got to, which searchers share out and clear by looking."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats, Integers
from navai._native import core
from navai.world._attributes import body_point
from navai.world._errands import Errand
from navai.world._places import clear_lines, spread_places
from navai.world._table import SIGHT_POINTS, STANCE_HEIGHTS, Look, MoveStatus, Order, Stance

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

# A search's rows lie together, and the first is its centre. `due` is when the quarry could have got there.
PLACE = np.dtype([("point", "3f8"), ("due", "f8"), ("radius", "f8"), ("search", "i8"), ("cleared", "i8")])
_SPACING = 1.5  # Metres between places, unless a search is so wide that there would be too many.
_MOST_ACROSS = 25
_SAME_PLACE = 2.0  # Metres.
_UNDERFOOT = 1.0  # A place this near is cleared whichever way the searcher faces.
_ELBOW_ROOM = 6.0  # Searchers prefer places at least this far from each other's.
_LOOK_INTERVAL, _LONGEST_STEP = 0.2, 1 / 30  # Seconds.
_AT_ONCE = 2
_SHORTLIST = 16
_HIDING_HEIGHT = STANCE_HEIGHTS[Stance.CROUCH] * SIGHT_POINTS["chest"]


class Searches:
    """The column `search` holds the number of an agent's search, and `errand_point` the place that it is making for."""

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation, self._table = simulation, simulation.table
        self.places = np.zeros(0, PLACE)

    def begin(self, slots: Integers, centres: Floats, radius: float, speed: float) -> None:
        """Put each living agent on its team's search of that place, starting one if there is none."""
        columns = self._table.columns
        self._drop_abandoned()
        living = columns["alive"][slots]
        parties: dict[tuple[float, ...], list[int]] = {}
        for slot, centre in zip(slots[living].tolist(), centres[living].tolist(), strict=True):
            parties.setdefault((columns["team"][slot], *centre), []).append(slot)
        for (_, *centre), party in parties.items():
            ground = self._simulation.mesh.nearest(centre)
            middle, joining = ground.point if ground else np.array(centre), np.array(party, np.int32)
            number = self._under_way(party[0], middle, radius) or self._start(party[0], middle, radius, speed)
            joining = joining[(columns["errand"][joining] != Errand.SEARCH) | (columns["search"][joining] != number)]
            self._simulation.bodies.order(joining, Order.NONE)
            columns["errand"][joining], columns["search"][joining] = Errand.SEARCH, number
            columns["errand_due"][joining], columns["look"][joining] = self._simulation.time, Look.AHEAD

    def advance(self, slots: Integers) -> None:
        """Clear what these searchers see, and send on those whose places are done. Some may wait for the next step."""
        columns, searchers = self._table.columns, self._searchers()
        # Taking the longest overdue, a few at a time, spreads a party's turns over the steps between them.
        share = max(_AT_ONCE, math.ceil(len(searchers) * _LONGEST_STEP / _LOOK_INTERVAL))
        slots = slots[np.argsort(columns["errand_due"][slots], kind="stable")[:share]]
        columns["errand_due"][slots] = self._simulation.time + _LOOK_INTERVAL
        numbers = columns["search"][slots]
        for number in sorted(set(numbers.tolist())):
            places, looking = self.places_of(number), slots[numbers == number]
            for slot in looking.tolist():
                self._look(slot, places)
            members = searchers[columns["search"][searchers] == number]
            if places["cleared"].all():
                self._simulation.bodies.order(members, Order.NONE)
                self._drop_abandoned()
            else:
                self._share_out(looking, members, places)

    def places_of(self, number: int) -> NDArray[Any]:
        """A search's rows, not copied."""
        first, last = np.searchsorted(self.places["search"], (number, number + 1))
        return self.places[first:last]

    def reached(self) -> NDArray[Any]:
        """A copy of the rows that are due, in the searches that are still under way."""
        places = self._in_use() if len(self.places) else self.places
        return places[places["due"] <= self._simulation.time]

    def _searchers(self) -> Integers:
        return np.flatnonzero(self._table.columns["errand"][: self._table.used] == Errand.SEARCH.value).astype(np.int32)

    def _drop_abandoned(self) -> None:
        self.places = self._in_use()

    def _in_use(self) -> NDArray[Any]:
        return self.places[np.isin(self.places["search"], self._table.columns["search"][self._searchers()])]

    def _under_way(self, slot: int, centre: Floats, radius: float) -> int:
        columns, searchers = self._table.columns, self._searchers()
        numbers = np.unique(columns["search"][searchers[columns["team"][searchers] == columns["team"][slot]]])
        firsts = self.places[np.searchsorted(self.places["search"], numbers)]
        near = (np.linalg.norm(firsts["point"] - centre, axis=1) <= _SAME_PLACE) & (firsts["radius"] == radius)
        for first in firsts[near]:
            if self._simulation.mesh.walk_line(first["point"], centre):  # Not the other side of a wall.
                return int(first["search"])
        return 0

    def _start(self, slot: int, centre: Floats, radius: float, speed: float) -> int:
        simulation, mesh = self._simulation, self._simulation.mesh
        areas = simulation.bodies.filters[self._table.columns["filter"][slot]]
        points = spread_places(mesh, centre, radius, max(min(_SPACING, radius / 3), radius / _MOST_ACROSS), areas)
        walks = mesh.distances(centre, points, max_distance=radius, areas=areas, threads=simulation.threads)
        within = (walks <= radius) & (walks > radius / 1000)  # The centre has a row already.
        rows = np.zeros(1 + within.sum(), PLACE)
        rows["point"], rows["due"] = [centre, *points[within]], simulation.time + np.append(0, walks[within]) / speed
        rows["search"] = number = int(self.places["search"].max(initial=0)) + 1
        rows["radius"] = radius
        self.places = np.concatenate([self.places, rows])
        return number

    def _look(self, slot: int, places: NDArray[Any]) -> None:
        """Clear the places where the searcher would see someone crouching. One not yet due could still be run to."""
        simulation, columns = self._simulation, self._table.columns
        cone = simulation.minds.settings_of(slot)[0].crouch
        rows = np.flatnonzero((places["cleared"] == 0) & (places["due"] <= simulation.time))
        eye, (x, _, z) = body_point(simulation, slot, "head"), columns["facing"][slot]
        chests = places["point"][rows] + (0, columns["height"][slot] * _HIDING_HEIGHT, 0)
        offsets = chests - eye
        ahead = offsets @ (x, 0, z)
        distances = np.linalg.norm(places["point"][rows] - columns["position"][slot], axis=1)
        framed = (distances <= max(cone.radius, _UNDERFOOT)) | (
            (distances <= cone.range)
            & (np.abs(offsets @ (z, 0, -x)) <= ahead * math.tan(math.radians(cone.horizontal_angle) / 2))
            & (np.abs(offsets[:, 1]) <= ahead * math.tan(math.radians(cone.vertical_angle) / 2))
        )
        rows, chests = rows[framed], chests[framed]
        places["cleared"][rows[clear_lines(simulation, np.full(chests.shape, eye), chests, core.BLOCKS_SIGHT)]] = 1
        if columns["order"][slot] != Order.NONE and (
            columns["settled"][slot] or columns["status"][slot] == MoveStatus.STUCK
        ):
            # It can get no nearer. If its place is out of reach, so are those that lie with it.
            hopeless = (places["point"] == columns["errand_point"][slot]).all(axis=1)
            if columns["status"][slot] == MoveStatus.UNREACHABLE:
                areas = simulation.bodies.filters[columns["filter"][slot]]
                hopeless |= ~simulation.mesh.are_reachable(columns["position"][slot], places["point"], areas=areas)
            places["cleared"][hopeless] = 1

    def _share_out(self, looking: Integers, members: Integers, places: NDArray[Any]) -> None:
        simulation, columns = self._simulation, self._table.columns
        waiting = places[(places["cleared"] == 0) & (places["due"] <= simulation.time)]
        points = waiting["point"]
        for slot in looking.tolist():
            if columns["order"][slot] != Order.NONE and (points == columns["errand_point"][slot]).all(axis=1).any():
                continue
            busy = members[(members != slot) & (columns["order"][members] != Order.NONE.value)]
            gaps = np.linalg.norm(points[:, None] - columns["errand_point"][busy], axis=2).min(axis=1, initial=np.inf)
            free, one = gaps > _UNDERFOOT, np.array([slot], np.int32)
            if not free.any():
                simulation.bodies.send(one, Order.NONE)
                continue
            # Near places first, then those near the centre and those ahead, and away from the other searchers.
            costs = (
                np.linalg.norm(points - places["point"][0], axis=1) / 2
                + np.where((points - columns["position"][slot]) @ columns["facing"][slot] < 0, _SPACING, 0)
                + 2 * np.maximum(_ELBOW_ROOM - gaps, 0)
            )
            columns["errand_point"][slot] = self._cheapest(slot, points[free], costs[free])
            simulation.bodies.send(one, Order.MOVE, columns["errand_point"][one])

    def _cheapest(self, slot: int, points: Floats, costs: Floats) -> Floats:
        """The point whose cost and walk come to least. Straight lines rule out most, so few walks are measured."""
        simulation, here = self._simulation, self._table.columns["position"][slot]
        areas = simulation.bodies.filters[self._table.columns["filter"][slot]]

        def totals(rows: NDArray[np.intp]) -> Floats:
            walks = simulation.mesh.distances(here, points[rows], areas=areas, threads=simulation.threads)
            return np.minimum(walks, 1e6) + costs[rows]

        least = costs + np.linalg.norm(points - here, axis=1)
        order = np.argsort(least, kind="stable")
        measured = totals(order[:_SHORTLIST])
        if len(rivals := order[_SHORTLIST : np.count_nonzero(least < measured.min())]):
            measured = np.append(measured, totals(rivals))
        best: Floats = points[order[measured.argmin()]]
        return best
