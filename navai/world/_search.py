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
_LOOK_INTERVAL = 0.2  # Seconds.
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
        for slot, centre in zip(slots[living].tolist(), centres[living], strict=True):
            ground = self._simulation.mesh.nearest(centre)
            middle = ground.point if ground else centre
            number = self._under_way(slot, middle, radius) or self._start(slot, middle, radius, speed)
            if columns["errand"][slot] != Errand.SEARCH or columns["search"][slot] != number:
                self._simulation.bodies.order(np.array([slot], np.int32), Order.NONE)
                columns["errand"][slot], columns["search"][slot] = Errand.SEARCH, number
                columns["errand_due"][slot], columns["look"][slot] = self._simulation.time, Look.AHEAD

    def advance(self, slots: Integers) -> None:
        """Clear what these searchers see, and send on those whose places are done."""
        columns = self._table.columns
        columns["errand_due"][slots] = self._simulation.time + _LOOK_INTERVAL
        for number in np.unique(columns["search"][slots]).tolist():
            places, looking = self.places_of(number), slots[columns["search"][slots] == number]
            for slot in looking.tolist():
                self._look(slot, places)
            members = self._searchers()
            members = members[columns["search"][members] == number]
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
        within = walks <= radius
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
        places["cleared"][rows[framed][clear_lines(simulation, eye, chests[framed], core.BLOCKS_SIGHT)]] = 1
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
            here, areas = columns["position"][slot], simulation.bodies.filters[columns["filter"][slot]]
            walks = simulation.mesh.distances(here, points, areas=areas, threads=simulation.threads)
            # Near places first, then those near the centre and those ahead, and away from the other searchers.
            costs = (
                np.minimum(walks, 1e6)
                + np.linalg.norm(points - places["point"][0], axis=1) / 2
                + np.where((points - here) @ columns["facing"][slot] < 0, _SPACING, 0)
                + 2 * np.maximum(_ELBOW_ROOM - gaps, 0)
            )
            columns["errand_point"][slot] = points[free][costs[free].argmin()]
            simulation.bodies.send(one, Order.MOVE, columns["errand_point"][one])
