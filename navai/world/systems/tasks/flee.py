"""Keeping away from a threat."""

from typing import Any

import numpy as np

from navai._arguments import Floats, Integers
from navai.world.state.clock import Clock
from navai.world.state.columns import Where
from navai.world.state.kinds import STUCK, UNREACHABLE, Order
from navai.world.state.table import Table
from navai.world.systems.movement import Movement
from navai.world.systems.tasks.runner import MOST, Task, Tasks

_RETHINK = 0.5  # Seconds.
_SEARCH_RATE = 250  # Edges a second, for one who is cornered or held up, and keeps looking for a way out.


def _gaps(points: Floats, others: Floats) -> Floats:
    gaps: Floats = np.linalg.norm(points - others, axis=1)
    return gaps


class Flee(Task):
    """It never ends. Its point is where the threat is or last was.

    Its sizes are the distance to keep; how far its goal was from the threat when chosen, or 0 if it has none; and the
    seconds from `advanced_at`, its last search, until it may repeat that search.
    """

    number, name = 3, "flee"

    def __init__(self, tasks: Tasks, table: Table, clock: Clock, movement: Movement) -> None:
        self._tasks, self._shared, self._body = tasks, tasks.shared, table.body
        self._table = table
        self._clock, self._movement = clock, movement

    def begin(self, slots: Integers, distance: float, *, points: Any = None, threats: Where = None) -> None:
        """Start agents running from points, or from other agents."""
        shared = self._shared
        # One that is told again keeps its goal for as long as that serves.
        again = self._tasks.has(self, slots) & (shared.task_sizes[slots, 0] == distance)
        self._tasks.begin(self, slots[~again])
        shared.task_sizes[slots[~again]] = distance, 0, 0
        shared.task_target[slots] = 0 if threats is None else threats
        shared.task_target_id[slots] = 0 if threats is None else self._body.id[threats]
        shared.task_point[slots] = points if threats is None else self._table.ground_points(threats)
        self.advance(slots)

    def advance(self, slots: Integers) -> None:
        shared, body = self._shared, self._body
        threats = shared.task_target[slots]
        present = (shared.task_target_id[slots] != 0) & (body.id[threats] == shared.task_target_id[slots])
        shared.task_point[slots[present]] = self._table.ground_points(threats[present])
        self._tasks.due.task_due[slots] = self._clock.time + _RETHINK

        threat, (distance, planned, wait) = shared.task_point[slots], shared.task_sizes[slots].T
        gap, goal_gap = _gaps(self._table.ground_points(slots), threat), _gaps(body.goal[slots], threat)
        margin = np.minimum(0.5 + distance / 10, 2)  # It runs this much further, so as not to start again at once.
        running, halted = (planned > 0) & (body.order[slots] == Order.MOVE), self._movement.gets_no_nearer(slots)
        safe = gap >= distance + margin / 2 * (running & ~halted)
        if len(stopping := slots[safe & (body.order[slots] != Order.NONE)]):
            self._movement.order(stopping, Order.NONE)
            shared.task_sizes[stopping, 1:] = 0

        cornered, status = planned < distance, body.status[slots]
        changed = np.abs(goal_gap - planned) > np.maximum(planned / 10, 0.5)
        spoiled = ~cornered & ((goal_gap < distance) | (status == UNREACHABLE))
        retries = (cornered | halted) & (self._clock.time - shared.advanced_at[slots] >= wait)
        rows = np.flatnonzero(~safe & (body.link[slots] == 0) & (~running | changed | spoiled | retries))
        if not len(rows):
            return

        # It allows for a threat that is closing, and goes beyond others who have stopped in its way.
        lead = np.clip(planned - goal_gap, 0, body.max_speed[slots] * _RETHINK)
        beyond = np.clip(planned - distance, 0, distance) * halted
        enough = distance + body.stopping_distance[slots] + margin / 8
        sizes = np.column_stack([enough, enough + margin + np.maximum(lead, beyond) * running])
        can_stay = running & (status != UNREACHABLE) & ((status != STUCK) | cornered)
        self._choose_goals(slots[rows], sizes[rows], np.where(can_stay, goal_gap, -np.inf)[rows])

    def _choose_goals(self, slots: Integers, sizes: Floats, old_gaps: Floats) -> None:
        """Search for somewhere to go. Where nowhere is far enough, only a clear gain is worth a change of goal."""
        shared = self._shared
        threat = shared.task_point[slots]
        goals, work = self._movement.ground.refuges(slots, threat, sizes)
        gaps = _gaps(goals, threat)
        goes = (gaps >= shared.task_sizes[slots, 0]) | (gaps > old_gaps + np.clip(gaps / 10, 0.5, 2))
        self._movement.order(slots[goes], Order.MOVE, goals[goes])
        shared.task_sizes[slots, 1] = np.clip(np.where(goes, gaps, old_gaps), 1e-6, MOST)
        shared.task_sizes[slots, 2], shared.advanced_at[slots] = work / _SEARCH_RATE, self._clock.time
