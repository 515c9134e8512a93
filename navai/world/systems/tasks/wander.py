"""Strolling between random points."""

import math
from typing import Any

import numpy as np

from navai import portable
from navai._arguments import Integers
from navai.world.state.clock import Clock
from navai.world.state.columns import points_of
from navai.world.state.kinds import Order
from navai.world.state.saved import require
from navai.world.systems.movement import Movement
from navai.world.systems.tasks.pauses import after_pause
from navai.world.systems.tasks.runner import WHEN_IT_ARRIVES, Task, Tasks


class Wander(Task):
    """It never ends. Its point is the centre, and its sizes are the radius and the shortest and longest pause."""

    number, name = 2, "wander"

    def __init__(self, tasks: Tasks, clock: Clock, movement: Movement) -> None:
        self._tasks, self._shared, self._clock, self._movement = tasks, tasks.shared, clock, movement

    def begin(self, slots: Integers, centres: Any, radius: float, pause: tuple[float, float]) -> None:
        """Start agents strolling."""
        self._tasks.begin(self, slots)
        self._shared.task_point[slots], self._shared.task_sizes[slots] = centres, (radius, *pause)
        self._stroll(slots)

    def advance(self, slots: Integers) -> None:
        self._stroll(after_pause(self._tasks, self._clock, slots, np.True_, self._shared.task_sizes[slots, 1:]))

    def validate(self) -> None:
        _, shortest, longest = self._shared.task_sizes[self._tasks.all_on(self)].T
        require(shortest <= longest, "pause")

    def _stroll(self, slots: Integers) -> None:
        if not len(slots):
            return
        random = self._clock.random
        angles = math.tau * random.random(len(slots))
        ranges = self._shared.task_sizes[slots, 0] * np.sqrt(random.random(len(slots)))
        offsets = np.zeros((len(slots), 3))
        offsets[:, 0], offsets[:, 2] = portable.cos(angles) * ranges, portable.sin(angles) * ranges
        goals = self._movement.ground.slide(slots, points_of(self._shared.task_point, slots), offsets[:, None])[:, 0]
        self._movement.order(slots, Order.MOVE, goals)
        self._tasks.due.task_due[slots] = WHEN_IT_ARRIVES
