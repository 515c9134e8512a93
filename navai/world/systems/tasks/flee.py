"""Keeping away from a threat."""

from typing import Any

import numpy as np

from navai._arguments import Integers
from navai.world.state.clock import Clock
from navai.world.state.columns import Where
from navai.world.state.kinds import Order
from navai.world.state.table import Table
from navai.world.systems.movement import Movement
from navai.world.systems.tasks.runner import Task, Tasks

_RETHINK = 0.5  # Seconds.
_ESCAPE_ANGLES = np.radians([0, 30, -30, 60, -60, 90, -90, 125, -125, 160, -160])


class Flee(Task):
    """It never ends. Its point is where the threat is or last was, and its first size is the distance to keep."""

    number, name = 3, "flee"

    def __init__(self, tasks: Tasks, table: Table, clock: Clock, movement: Movement) -> None:
        self._tasks, self._shared, self._body = tasks, tasks.shared, table.body
        self._clock, self._movement = clock, movement

    def begin(self, slots: Integers, distance: float, *, points: Any = None, threats: Where = None) -> None:
        """Start agents running from points, or from other agents."""
        shared = self._shared
        self._tasks.begin(self, slots)
        shared.task_target[slots] = 0 if threats is None else threats
        shared.task_target_id[slots] = 0 if threats is None else self._body.id[threats]
        shared.task_point[slots] = points if threats is None else self._body.position[threats]
        shared.task_sizes[slots] = distance, 0, 0
        self.advance(slots)

    def advance(self, slots: Integers) -> None:
        shared, body = self._shared, self._body
        threats = shared.task_target[slots]
        present = (shared.task_target_id[slots] != 0) & (body.id[threats] == shared.task_target_id[slots])
        shared.task_point[slots[present]] = body.position[threats[present]]
        self._tasks.due.task_due[slots] = self._clock.time + _RETHINK
        away = body.position[slots] - shared.task_point[slots]
        near = np.linalg.norm(away, axis=1) < shared.task_sizes[slots, 0]
        slots, away = slots[near], away[near]

        # Try a fan of dashes, and take the one that ends furthest from the threat without passing close to it.
        angles = np.arctan2(away[:, 2], away[:, 0])[:, None] + _ESCAPE_ANGLES
        lengths = np.maximum(shared.task_sizes[slots, 0] / 2, 2 * body.max_speed[slots])
        dashes = np.stack([np.cos(angles), np.zeros_like(angles), np.sin(angles)], axis=2) * lengths[:, None, None]
        starts, threat = body.position[slots], shared.task_point[slots, None]
        ends = self._movement.slide(slots, starts, dashes)
        halfway = (starts[:, None] + ends) / 2
        scores = np.linalg.norm(ends - threat, axis=2) + np.linalg.norm(halfway - threat, axis=2) / 2
        self._movement.order(slots, Order.MOVE, ends[np.arange(len(slots)), scores.argmax(axis=1)])
