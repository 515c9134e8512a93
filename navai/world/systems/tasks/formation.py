"""Moving in formation, behind a leader or to a goal.

Each member drags a point behind the leader, along the ground, on a rope as long as its seat is deep. Its seat lies to
one side of that point, so a formation bends round corners. A seat that a wall pushes in also drops back, towards the
place that it would have in single file. To a goal, the member with the front seat is the leader.
"""

import zlib
from typing import Any

import numpy as np

from navai import portable
from navai._arguments import Floats, Integers
from navai.world.state.clock import ROUNDING, Clock
from navai.world.state.columns import Columns, field, rows_by_number
from navai.world.state.kinds import STUCK, UNREACHABLE, Order
from navai.world.state.table import Table
from navai.world.systems.movement import GOLDEN_RATIO, Movement
from navai.world.systems.tasks.runner import Task, Tasks
from navai.world.systems.tasks.seats import assigned, seats_of

_TICK = 0.35  # Seconds.
_PACE = 0.8  # Of its slowest member's speed, so that the others can catch up.
_LEAST_SPACING = 2.4  # In radii of the widest.
_REOPENING = 0.25  # How much of its squeeze a seat loses in a tick.
_LED, _GOING, _CLOSING = range(3)


class _Member(Columns, store="formation"):
    """Its point is its rope's end, and its sizes are the spacing, its depth in single file and its squeeze."""

    seat = field("2f8")  # From the leader.
    seat_bearing = field("2f8", -1.01, 1.01)  # The way that its part of the formation faces.
    last_bearing = field("2f8", -1.01, 1.01)  # The way that it will face at the goal.
    seat_goal = field("3f8")  # Where its seat will be then.
    formation_key = field("u4")  # The same for the same order.
    formation_stage = field("u2", _LED, _CLOSING)
    seat_mirrors = field("u2", 0, 1)  # Whether it keeps to its side when the formation turns about.


def _across(bearings: Floats) -> Floats:
    return bearings[..., ::-1] * (1, -1)


def _placed(seats: Floats, bearings: Floats) -> Floats:
    """Offsets in the world, shape (n, 3)."""
    level = _across(bearings) * seats[..., :1] + bearings * seats[..., 1:]
    return np.stack([level[..., 0], np.zeros(level.shape[:-1]), level[..., 1]], axis=-1)


class Formation(Task):
    """To a goal, it succeeds when all have their seats there. Behind a leader it lasts until that one dies or goes."""

    number, name = 9, "formation"

    def __init__(self, tasks: Tasks, table: Table, clock: Clock, movement: Movement) -> None:
        self._tasks, self._shared, self._table = tasks, tasks.shared, table
        self._clock, self._movement = clock, movement
        self._own, self.columns = table.declare(_Member)

    def begin(self, slots: Integers, goal: Floats | int, shape: str | Floats, spacing: float) -> None:
        """Form agents up for a point, or on a leader's slot. The same order again changes nothing."""
        body, own, shared, led = self._table.body, self._own, self._shared, isinstance(goal, int)
        taking = body.alive[slots] & (slots != goal if led else True)
        aim = body.id.item(goal) if isinstance(goal, int) else goal.tolist()
        key = zlib.crc32(repr((aim, np.asarray(shape).tolist(), spacing)).encode())
        slots, given = slots[taking], None if isinstance(shape, str) else shape[taking]
        if (self._tasks.has(self, slots) & (own.formation_key[slots] == key)).all():
            return
        places = self._table.ground_points(slots)
        widest = body.radius[np.append(slots, [goal]) if led else slots].max()
        spacing = max(spacing, _LEAST_SPACING * float(widest))
        if isinstance(goal, int):
            bearing = last = body.facing[goal, ::2].astype(np.float64)
        else:
            middle = np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()
            bearing, last = self._movement.ground.bearings(int(slots[middle]), goal, 2 * spacing)
        if given is None:
            frame = np.column_stack([portable.dot(places[:, ::2], axis) for axis in (_across(bearing), bearing)])
            seats = assigned(seats_of(str(shape), len(slots), spacing, led=led), frame - frame.mean(axis=0))
            seats -= 0 if led else seats.mean(axis=0)
        else:
            seats = given.copy()
        self._tasks.begin(self, slots)
        order = np.lexsort((np.abs(seats[:, 0]), -seats[:, 1]))
        own.seat[slots], own.seat_bearing[slots], own.last_bearing[slots] = seats, bearing, last
        own.formation_key[slots], own.formation_stage[slots] = key, _LED if led else _GOING
        own.seat_mirrors[slots], shared.task_sizes[slots] = given is None, (spacing, 0, 0)
        shared.task_sizes[slots[order], 1] = np.minimum((np.arange(len(slots)) + led) * spacing, 1e6)
        if isinstance(goal, int):
            self._form_on(slots, goal)
        else:
            goals = np.tile(goal, (len(slots), 1))
            slid = self._movement.ground.slide(slots, goals, _placed(seats, last)[:, None])[:, 0]
            # A goal that is off the ground is left as it is, for its route to fail.
            own.seat_goal[slots] = slid if self._movement.ground.holds(int(slots[0]), goal) else goals
            self._appoint(slots)
        self._keep_seats(slots)
        phase = shared.task_target_id[slots] * GOLDEN_RATIO % 1
        self._tasks.due.task_due[slots] = self._clock.time + _TICK * phase

    def advance(self, slots: Integers) -> None:
        body, own, shared = self._table.body, self._own, self._shared
        leaders, led = shared.task_target[slots], own.formation_stage[slots] == _LED
        there = (body.id[leaders] == shared.task_target_id[slots]) & body.alive[leaders]
        there &= led | (self._tasks.has(self, leaders) & (own.formation_key[leaders] == own.formation_key[slots]))
        self._tasks.finish(slots[led & ~there], False)
        orphans = slots[~led & ~there]
        for _, rows in rows_by_number(shared.task_target_id[orphans]):
            self._appoint(orphans[rows])
        slots = slots[there | ~led]
        self._tasks.due.task_due[slots] = self._clock.time + _TICK - ROUNDING
        slots = slots[~self._close(slots)]
        self._keep_seats(slots[own.formation_stage[slots] != _CLOSING])

    def _form_on(self, slots: Integers, leader: int) -> None:
        body, own, shared = self._table.body, self._own, self._shared
        shared.task_target[slots], shared.task_target_id[slots] = leader, body.id[leader]
        behind = np.column_stack([np.zeros(len(slots)), -self._ropes(slots)[0]])
        starts = np.tile(self._table.ground_points(leader), (len(slots), 1))
        shared.task_point[slots] = self._movement.ground.slide(
            slots, starts, _placed(behind, own.seat_bearing[slots])[:, None]
        )[:, 0]

    def _appoint(self, slots: Integers) -> None:
        """Have the one with the front seat lead the rest to the goal."""
        own, files = self._own, self._shared.task_sizes[slots, 1]
        head = int(slots[files.argmin()])
        own.seat[slots], self._shared.task_sizes[slots, 1] = own.seat[slots] - own.seat[head], files - files.min()
        own.formation_stage[slots] = _GOING
        self._form_on(slots, head)
        self._movement.order(head, Order.MOVE, own.seat_goal[head].tolist())

    def _ropes(self, slots: Integers) -> tuple[Floats, Floats]:
        """Each one's length, and its seat's depth. A short rope would swing at every step aside."""
        spacing, file, squeeze = self._shared.task_sizes[slots].T
        depths = -self._own.seat[slots, 1]
        depths += squeeze * np.maximum(file - depths, 0)
        return np.maximum(depths, 2 * spacing), depths

    def _keep_seats(self, slots: Integers) -> None:
        own, shared = self._own, self._shared
        heading = shared.task_target[slots] == slots
        heads, slots = slots[heading], slots[~heading]
        leaders = shared.task_target[slots]
        fronts, (ropes, depths) = self._table.ground_points(leaders), self._ropes(slots)
        ends, ways = self._movement.ground.drag(slots, shared.task_point[slots], fronts, ropes)
        pulled = ways.any(axis=1)
        turned = pulled & ((ways * own.seat_bearing[slots]).sum(axis=1) < 0) & (own.seat_mirrors[slots] != 0)
        own.seat[slots[turned], 0] *= -1
        shared.task_point[slots], own.seat_bearing[slots[pulled]] = ends, ways[pulled]

        bearings, short = own.seat_bearing[slots], depths < ropes
        wanted = _placed(np.column_stack([own.seat[slots, 0], np.where(short, -depths, 0)]), bearings)
        origins = np.where(short[:, None], fronts, ends)
        seats = self._movement.ground.slide(slots, origins, wanted[:, None])[:, 0]
        widths = np.abs(own.seat[slots, 0])
        room = np.abs(((seats - origins)[:, ::2] * _across(bearings)).sum(axis=1))
        squeezes = (1.5 * (widths - room - 0.1) / np.maximum(widths, 1e-6)).clip(0, 1)
        shared.task_sizes[slots, 2] = np.maximum(squeezes, shared.task_sizes[slots, 2] - _REOPENING)
        self._movement.keep_stations(slots, leaders, seats - fronts)
        if len(heads):
            self._set_pace(heads, slots, np.linalg.norm(seats - self._table.ground_points(slots), axis=1))

    def _set_pace(self, heads: Integers, slots: Integers, lags: Floats) -> None:
        """Have leaders wait for stragglers, but not for any that cannot come."""
        body, shared = self._table.body, self._shared
        coming = (body.status[slots] != STUCK) & (body.status[slots] != UNREACHABLE) & (body.max_speed[slots] > 0)
        coming &= self._own.formation_stage[slots] != _LED
        heads = np.sort(heads)
        rows = np.searchsorted(heads, shared.task_target[slots[coming]]).clip(0, len(heads) - 1)
        slowest, worst = np.full(len(heads), np.inf), np.zeros(len(heads))
        np.minimum.at(slowest, rows, body.max_speed[slots[coming]])
        np.maximum.at(worst, rows, lags[coming] / shared.task_sizes[slots[coming], 0])
        paces = _PACE * slowest * (1.3 - 0.3 * worst).clip(0.35, 1)
        self._movement.set_pace(heads, np.where(np.isinf(paces), 0, paces))

    def _close(self, slots: Integers) -> Any:
        """Send those whose leader has arrived to their last seats. Returns which have finished."""
        body, own, leaders = self._table.body, self._own, self._shared.task_target[slots]
        stages, still = own.formation_stage[slots], self._movement.gets_no_nearer(slots)
        failed = (stages == _GOING) & body.settled[leaders] & (body.status[leaders] == UNREACHABLE)
        closing = slots[(stages == _GOING) & body.settled[leaders] & ~failed]
        own.formation_stage[closing] = _CLOSING
        self._movement.order(closing, Order.MOVE, own.seat_goal[closing])
        done = (stages == _CLOSING) & ~np.isin(leaders, leaders[~still])
        self._tasks.finish(slots[failed], False)
        self._tasks.finish(slots[done], True)
        self._movement.turn_once(slots[done], _placed(np.array([0.0, 1.0]), own.last_bearing[slots[done]]))
        return failed | done
