"""Orders that last: patrolling, wandering and fleeing. Each is a series of moves, chosen here as the last one ends."""

import math
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np

from navai._arguments import Booleans, Floats, Integers, read_only
from navai.level import Route
from navai.world._table import MoveStatus, Order

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

_RETHINK_FLIGHT = 0.5  # Seconds.
_ESCAPE_ANGLES = np.radians([0, 30, -30, 60, -60, 90, -90, 125, -125, 160, -160])


class Errand(IntEnum):
    """What the column `errand` holds."""

    NONE = 0
    PATROL = 1
    WANDER = 2
    FLEE = 3
    SEARCH = 4


class Errands:
    """`errand_due` is when a pause ends or a flight is rethought; it is infinite while a move is under way."""

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation, self._table = simulation, simulation.table
        # Every patrol's points, one patrol after another, with each one's stop flag and the index of the next.
        # Row 0 is unused, so that 0 in the column `patrol` can mean none.
        self.points, self.stops, self.following = np.zeros((1, 3)), np.zeros(1, np.bool_), np.zeros(1, np.int32)
        self._listed: tuple[Floats, list[int], tuple[Route, ...]] = self.points, [], ()

    def patrol(self, slots: Integers, points: Floats, stops: Booleans, pause: tuple[float, float]) -> None:
        """Start agents on a loop."""
        columns = self._table.columns
        first = self._store_patrol(points, stops)
        offsets = columns["position"][slots, None] - points
        columns["patrol"][slots] = first + np.einsum("ijk,ijk->ij", offsets, offsets).argmin(axis=1)
        columns["patrol_pause"][slots] = pause
        self.resume_patrol(slots)

    def resume_patrol(self, slots: Integers) -> None:
        """Send agents on to the point that they were making for."""
        columns = self._table.columns
        slots = slots[(columns["patrol"][slots] != 0) & columns["alive"][slots]]
        columns["errand"][slots] = Errand.PATROL
        self._walk_patrol(slots)

    def route_of(self, leg: int) -> Route:
        """The whole loop that a patrol point belongs to."""
        while self.following[leg] > leg:
            leg += 1
        rows = slice(self.following[leg], leg + 1)
        return Route(read_only(self.points[rows].copy()), read_only(self.stops[rows].copy()))

    def routes(self) -> tuple[Route, ...]:
        """The loops of the living."""
        columns, used, loops = self._table.columns, self._table.used, self._loops()
        legs = columns["patrol"][:used] * columns["alive"][:used] if len(loops) > 1 else np.zeros(0, np.intp)
        numbers = sorted(set(loops[np.bincount(legs)[1:].nonzero()[0] + 1].tolist()))
        if self._listed[0] is not self.points or self._listed[1] != numbers:
            self._listed = self.points, numbers, tuple(map(self.route_of, np.searchsorted(loops, numbers).tolist()))
        return self._listed[2]

    def wander(self, slots: Integers, centres: Floats, radius: float, pause: tuple[float, float]) -> None:
        """Start agents strolling."""
        self._begin(slots, Errand.WANDER, centres, (radius, *pause))
        self._stroll(slots)

    def flee(
        self, slots: Integers, distance: float, *, points: Floats | None = None, threats: Integers | None = None
    ) -> None:
        """Start agents running from points, or from other agents."""
        columns = self._table.columns
        columns["threat"][slots] = 0 if threats is None else threats
        columns["threat_id"][slots] = 0 if threats is None else columns["id"][threats]
        self._begin(slots, Errand.FLEE, columns["position"][threats] if points is None else points, (distance, 0, 0))
        self._run(slots)

    def advance(self) -> None:
        """Give the next move to each agent that has finished its last, or its pause."""
        columns, used, now = self._table.columns, self._table.used, self._simulation.time
        errands = columns["errand"][:used]
        if not np.count_nonzero(errands):
            return
        due = columns["errand_due"][:used]
        ended = columns["settled"][:used] | (columns["status"][:used] == MoveStatus.STUCK.value)
        slots = np.flatnonzero((errands != 0) & ((due <= now) | (ended & (due == math.inf)))).astype(np.int32)
        if not len(slots):
            return
        kinds = errands[slots]
        if len(patrolling := slots[kinds == Errand.PATROL.value]):
            stops = self.stops[columns["patrol"][patrolling]] | ~columns["complete"][patrolling]
            going = self._after_pause(patrolling, stops, columns["patrol_pause"][patrolling])
            columns["patrol"][going] = self.following[columns["patrol"][going]]
            self._walk_patrol(going)
        if len(wandering := slots[kinds == Errand.WANDER.value]):
            self._stroll(self._after_pause(wandering, np.True_, columns["errand_sizes"][wandering, 1:]))
        if len(fleeing := slots[kinds == Errand.FLEE.value]):
            self._run(fleeing)
        if len(searching := slots[kinds == Errand.SEARCH.value]):
            self._simulation.searches.advance(searching)

    def _begin(self, slots: Integers, errand: Errand, points: Floats, sizes: tuple[float, float, float]) -> None:
        columns = self._table.columns
        columns["errand"][slots] = np.where(columns["alive"][slots], errand, Errand.NONE)
        columns["errand_point"][slots], columns["errand_sizes"][slots] = points, sizes

    def _after_pause(self, slots: Integers, stops: Booleans | np.bool_, pauses: Floats) -> Integers:
        """Start a pause for those that have just reached a stop, and return the rest."""
        due = self._table.columns["errand_due"]
        pausing = stops & (due[slots] == math.inf)
        due[slots[pausing]] = self._simulation.time + self._simulation.random.uniform(*pauses[pausing].T)
        rest: Integers = slots[~pausing]
        return rest

    def _store_patrol(self, points: Floats, stops: Booleans) -> int:
        # A loop of one point is a post: its agent has to stop there.
        stops = stops | (len(points) == 1)
        count = len(points)
        for first in np.flatnonzero((self.points == points[0]).all(axis=1)).tolist():
            rows = slice(first, first + count)
            loop = first + (np.arange(count) + 1) % count
            if (
                first
                and np.array_equal(self.following[rows], loop)
                and (self.points[rows] == points).all()
                and (self.stops[rows] == stops).all()
            ):
                return int(first)
        self._drop_unused_patrols()
        first = len(self.points)
        self.points, self.stops = np.concatenate([self.points, points]), np.concatenate([self.stops, stops])
        self.following = np.concatenate([self.following, first + (np.arange(count, dtype=np.int32) + 1) % count])
        return first

    def _loops(self) -> Integers:
        """The number of the loop that each point is on."""
        return np.concatenate([[0], np.cumsum(self.following <= np.arange(len(self.following)))[:-1]])

    def _drop_unused_patrols(self) -> None:
        legs = self._table.columns["patrol"][: self._table.used]
        loops = self._loops()
        wanted = np.zeros(loops[-1] + 1, np.bool_)
        wanted[0] = wanted[loops[legs]] = True
        keep = wanted[loops]
        renumbered = (np.cumsum(keep) - 1).astype(np.int32)
        legs[:] = renumbered[legs]
        self.points, self.stops, self.following = self.points[keep], self.stops[keep], renumbered[self.following[keep]]

    def _walk_patrol(self, slots: Integers) -> None:
        columns = self._table.columns
        legs = columns["patrol"][slots]
        columns["errand_due"][slots] = math.inf
        for brakes in (False, True):
            chosen = self.stops[legs] == brakes
            self._simulation.bodies.send(slots[chosen], Order.MOVE, self.points[legs[chosen]], brakes=brakes)

    def _stroll(self, slots: Integers) -> None:
        columns, random = self._table.columns, self._simulation.random
        angles = random.uniform(0, math.tau, len(slots))
        ranges = columns["errand_sizes"][slots, 0] * np.sqrt(random.random(len(slots)))
        offsets = np.stack([np.cos(angles), np.zeros(len(slots)), np.sin(angles)], axis=1) * ranges[:, None]
        self._go(slots, self._slide(slots, columns["errand_point"][slots], offsets[:, None])[:, 0])
        columns["errand_due"][slots] = math.inf

    def _run(self, slots: Integers) -> None:
        columns = self._table.columns
        threats = columns["threat"][slots]
        present = (columns["threat_id"][slots] != 0) & (columns["id"][threats] == columns["threat_id"][slots])
        columns["errand_point"][slots[present]] = columns["position"][threats[present]]
        columns["errand_due"][slots] = self._simulation.time + _RETHINK_FLIGHT
        away = columns["position"][slots] - columns["errand_point"][slots]
        near = np.linalg.norm(away, axis=1) < columns["errand_sizes"][slots, 0]
        slots, away = slots[near], away[near]

        # Try a fan of dashes, and take the one that ends furthest from the threat without passing close to it.
        angles = np.arctan2(away[:, 2], away[:, 0])[:, None] + _ESCAPE_ANGLES
        lengths = np.maximum(columns["errand_sizes"][slots, 0] / 2, 2 * columns["max_speed"][slots])
        dashes = np.stack([np.cos(angles), np.zeros_like(angles), np.sin(angles)], axis=2) * lengths[:, None, None]
        starts, threat = columns["position"][slots], columns["errand_point"][slots, None]
        ends = self._slide(slots, starts, dashes)
        halfway = (starts[:, None] + ends) / 2
        scores = np.linalg.norm(ends - threat, axis=2) + np.linalg.norm(halfway - threat, axis=2) / 2
        self._go(slots, ends[np.arange(len(slots)), scores.argmax(axis=1)])

    def _slide(self, slots: Integers, starts: Floats, offsets: Floats) -> Floats:
        """Where moves of shape (agents, tries, 3) end, on the ground that each agent may use."""
        simulation, columns = self._simulation, self._table.columns
        ends = np.empty_like(offsets)
        filters = columns["filter"][slots]
        for number in np.unique(filters).tolist():
            rows = filters == number
            origins = np.repeat(starts[rows], offsets.shape[1], axis=0)
            access = simulation.mesh._live.graph(simulation.bodies.filters[number])
            ends[rows] = access.slide(origins, origins + offsets[rows].reshape(-1, 3), 1e9, simulation.threads).reshape(
                -1, *offsets.shape[1:]
            )
        return np.where(np.isnan(ends), columns["position"][slots, None], ends)

    def _go(self, slots: Integers, goals: Floats) -> None:
        self._simulation.bodies.send(slots, Order.MOVE, np.ascontiguousarray(goals))
