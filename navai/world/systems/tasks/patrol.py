"""Walking round a loop."""

from itertools import pairwise

import numpy as np

from navai import portable
from navai._arguments import Booleans, Floats, Integers, read_only
from navai.level import Route
from navai.world.state.clock import Clock
from navai.world.state.columns import LARGEST, Column, Columns, any_of, as_index, field
from navai.world.state.kinds import Order
from navai.world.state.saved import Saved, require, require_within
from navai.world.state.table import Table
from navai.world.state.teams import sweep_is_due
from navai.world.systems.movement import Movement
from navai.world.systems.tasks.pauses import after_pause
from navai.world.systems.tasks.runner import MOST, WHEN_IT_ARRIVES, Task, Tasks


class _Patroller(Columns, store="patrol"):
    """They outlast the task, so that it can be resumed."""

    patrol = field("i8")  # The point that it is making for, or 0 if it has had no patrol.
    patrol_pause = field("2f8", 0, MOST)


class Patrol(Task):
    """It never ends."""

    number, name = 1, "patrol"
    _points: Floats
    _stops: Booleans
    _following: Integers
    _room: list[Column]  # Those three, with spare rows once they have grown.

    def __init__(self, tasks: Tasks, table: Table, clock: Clock, movement: Movement) -> None:
        self._tasks, self._table, self._clock, self._movement = tasks, table, clock, movement
        self._own, _ = table.declare(_Patroller)
        # Every patrol's points, one patrol after another, with each one's stop flag and the index of the next.
        self._hold(np.zeros((1, 3)), np.zeros(1, np.bool_), np.zeros(1, np.int32))
        self._listed: tuple[Floats, list[int], tuple[Route, ...]] = self._points, [], ()

    def begin(self, slots: Integers, points: Floats, stops: Booleans, pause: tuple[float, float]) -> None:
        """Start agents on a loop, at its nearest point."""
        first = self._store(points, stops)
        offsets = self._table.ground_points(slots)[:, None] - points
        self._own.patrol[slots] = first + portable.dot(offsets, offsets).argmin(axis=1)
        self._own.patrol_pause[slots] = pause
        self.resume(slots)

    def resume(self, slots: Integers) -> None:
        """Send agents on to the point that they were making for."""
        slots = slots[(self._own.patrol[slots] != 0) & self._table.body.alive[slots]]
        self._tasks.begin(self, slots)
        self._walk(slots)

    def forget(self, slots: Integers) -> None:
        """Leave agents with no loop. Those who were walking theirs stop."""
        if len(walking := slots[self._tasks.has(self, slots)]):
            self._tasks.stop(walking)
        self._own.patrol[slots], self._own.patrol_pause[slots] = 0, 0

    def advance(self, slots: Integers) -> None:
        legs = self._own.patrol
        stops = self._stops[legs[slots]] | ~self._table.body.complete[slots]
        going = after_pause(self._tasks, self._clock, slots, stops, self._own.patrol_pause[slots])
        legs[going] = self._following[legs[going]]
        self._walk(going)

    def route_of(self, slot: int) -> Route | None:
        """The loop that an agent was last told to patrol."""
        leg = int(self._own.patrol[slot])
        return self._route_through(leg) if leg else None

    def routes(self) -> tuple[Route, ...]:
        """The loops of the living."""
        used, loops = self._table.used, self._loops()
        legs = self._own.patrol[:used] * self._table.body.alive[:used] if len(loops) > 1 else np.zeros(0, np.intp)
        numbers = sorted(set(loops[np.bincount(legs)[1:].nonzero()[0] + 1].tolist()))
        if self._listed[0] is not self._points or self._listed[1] != numbers:
            firsts = np.searchsorted(loops, numbers).tolist()
            self._listed = self._points, numbers, tuple(map(self._route_through, firsts))
        return self._listed[2]

    def save(self, saved: Saved) -> None:
        saved.arrays.update(patrol_points=self._points, patrol_stops=self._stops, patrol_following=self._following)

    def load(self, saved: Saved) -> None:
        self._hold(
            saved.arrays["patrol_points"].astype(np.float64).reshape(-1, 3),
            saved.arrays["patrol_stops"].astype(np.bool_),
            saved.arrays["patrol_following"].astype(np.int32),
        )

    def validate(self) -> None:
        count, following, pauses = len(self._points), self._following, self._own.patrol_pause
        require_within(self._points, -LARGEST, LARGEST, "patrol point")
        require(self._stops.shape == following.shape == (count,), "number of patrol points")
        require_within(following, 0, count - 1, "next patrol point")
        ends = np.flatnonzero(following != np.arange(1, count + 1))
        require(count and np.array_equal(following[ends], np.append(0, ends[:-1] + 1)), "next patrol point")
        require(following[0] == 0, "next patrol point")
        require_within(self._own.patrol, 0, count - 1, "patrol")
        require(pauses[:, 0] <= pauses[:, 1], "pause")

    def _walk(self, slots: Integers) -> None:
        legs = as_index(self._own.patrol[slots])
        self._tasks.due.task_due[slots] = WHEN_IT_ARRIVES
        for brakes in (False, True):
            if any_of(chosen := self._stops[legs] == brakes):
                self._movement.order(slots[chosen], Order.MOVE, self._points.take(legs[chosen], 0), brakes=brakes)

    def _route_through(self, leg: int) -> Route:
        while self._following[leg] > leg:
            leg += 1
        rows = slice(self._following[leg], leg + 1)
        return Route(read_only(self._points[rows].copy()), read_only(self._stops[rows].copy()))

    def _store(self, points: Floats, stops: Booleans) -> int:
        # A loop of one point is a post: its agent has to stop there.
        stops = stops | (len(points) == 1)
        count, key = len(points), _key(points, stops)
        if first := self._firsts_by_key().get(key):
            return first
        if sweep_is_due(len(self._points), count):
            self._drop_unused()
        firsts, first = self._firsts_by_key(), len(self._points)
        end = first + count
        if end > len(self._room[0]):
            self._room = [np.resize(each, (2 * end, *each.shape[1:])) for each in self._room]
        for room, values in zip(self._room, (points, stops, first + (np.arange(count) + 1) % count), strict=True):
            room[first:end] = values
        self._points, self._stops, self._following = (room[:end] for room in self._room)
        firsts[key] = first
        return first

    def _hold(self, points: Floats, stops: Booleans, following: Integers) -> None:
        self._points, self._stops, self._following = points, stops, following
        self._room = [points, stops, following]
        self._firsts: dict[bytes, int] | None = None

    def _firsts_by_key(self) -> dict[bytes, int]:
        """Where each loop starts."""
        if self._firsts is None:
            ends = (np.flatnonzero(self._following <= np.arange(len(self._following))) + 1).tolist()
            self._firsts = {
                _key(self._points[first:end], self._stops[first:end]): first for first, end in pairwise(ends)
            }
        return self._firsts

    def _loops(self) -> Integers:
        """The number of the loop that each point is on."""
        return np.concatenate([[0], np.cumsum(self._following <= np.arange(len(self._following)))[:-1]])

    def _drop_unused(self) -> None:
        legs, loops = self._own.patrol[: self._table.used], self._loops()
        wanted = np.zeros(loops[-1] + 1, np.bool_)
        wanted[0] = wanted[loops[legs]] = True
        keep = wanted[loops]
        if 2 * np.count_nonzero(keep) > len(keep):
            return
        renumbered = (np.cumsum(keep) - 1).astype(np.int32)
        legs[:] = renumbered[legs]
        self._hold(self._points[keep], self._stops[keep], renumbered[self._following[keep]])


def _key(points: Floats, stops: Booleans) -> bytes:
    return np.add(points, 0.0, dtype=np.float64).tobytes() + stops.tobytes()  # Adding makes -0 into 0.
