"""Turning on the spot, to see all round."""

import math

import numpy as np

from navai import portable
from navai._arguments import Floats, Integers
from navai.world.state.clock import ROUNDING, Clock
from navai.world.state.kinds import Order
from navai.world.state.table import Table
from navai.world.systems.movement import Movement
from navai.world.systems.tasks.runner import Task, Tasks

_WIDEST_TURN = 1.5  # Radians at a time. Past half a circle, it would turn the other way.


class LookRound(Task):
    """It succeeds when its time, the first of its sizes, is up."""

    number, name = 5, "look round"

    def __init__(self, tasks: Tasks, table: Table, clock: Clock, movement: Movement) -> None:
        self._tasks, self._shared, self._body = tasks, tasks.shared, table.body
        self._clock, self._movement = clock, movement

    def begin(self, slots: Integers, seconds: float) -> None:
        """Stop agents and start them turning. Those who are at it already carry on."""
        self._shared.task_sizes[slots] = seconds, 0, 0
        slots = slots[~self._tasks.has(self, slots) & self._body.alive[slots]]
        self._tasks.begin(self, slots)
        self._movement.order(slots, Order.NONE)
        self._shared.looking_since[slots] = self._clock.time
        self.advance(slots)

    def advance(self, slots: Integers) -> None:
        self.turn(slots, self._tasks.wait_a_turn(slots))
        self._tasks.finish(slots[self.has_looked(slots)], True)

    def turn(self, slots: Integers, elapsed: Floats) -> None:
        """Turn agents on by the share of a circle that `elapsed` is of their time."""
        angles = np.minimum(math.tau * elapsed / np.maximum(self._shared.task_sizes[slots, 0], ROUNDING), _WIDEST_TURN)
        (x, y, z), cosines, sines = self._body.facing[slots].T, portable.cos(angles), portable.sin(angles)
        self._movement.look_along(slots, np.stack([x * cosines + z * sines, y, z * cosines - x * sines], axis=1))
        self._shared.task_looks[slots] = True

    def has_looked(self, slots: Integers) -> np.ndarray:
        """Whose time is up."""
        shared = self._shared
        return self._clock.time + ROUNDING >= shared.looking_since[slots] + shared.task_sizes[slots, 0]  # type: ignore[no-any-return]
