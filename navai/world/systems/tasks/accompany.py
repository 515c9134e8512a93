"""Keeping a leader company: near it, and out of its way and its aim."""

import math
from typing import Any

import numpy as np

from navai import portable
from navai._arguments import Booleans, Floats, Integers
from navai.world.state.clock import ROUNDING, Clock
from navai.world.state.columns import points_of
from navai.world.state.kinds import Order
from navai.world.state.table import Table
from navai.world.systems.movement import GOLDEN_RATIO, Movement
from navai.world.systems.tasks.runner import Task, Tasks

_TICK = 0.3  # Seconds.
_WALKING = 0.3  # Metres a second.
_CONE = 0.25  # How much wider the ground to keep out of is for each metre ahead.
_ANGLES = np.linspace(0, math.tau, 12, endpoint=False)
_COMPASS = np.column_stack([portable.cos(_ANGLES), np.zeros(len(_ANGLES)), portable.sin(_ANGLES)])


class Accompany(Task):
    """It ends only if the leader is despawned. Its point is where that one last was; its sizes are the range."""

    number, name = 10, "follow"

    def __init__(self, tasks: Tasks, table: Table, clock: Clock, movement: Movement) -> None:
        self._tasks, self._shared, self._table = tasks, tasks.shared, table
        self._clock, self._movement = clock, movement

    def begin(self, slots: Integers, leaders: Integers, nearest: float, furthest: float) -> None:
        """Those who have that leader already only take the new range."""
        body, shared = self._table.body, self._shared
        new = ~self._tasks.has(self, slots) | (shared.task_target_id[slots] != body.id[leaders])
        fresh, theirs = slots[new], leaders[new]
        self._tasks.begin(self, fresh)
        self._movement.order(fresh, Order.NONE)
        shared.task_sizes[slots, :2] = nearest, furthest
        shared.task_target[fresh], shared.task_target_id[fresh] = theirs, body.id[theirs]
        shared.task_point[fresh] = self._table.ground_points(theirs)
        self._tasks.due.task_due[fresh] = self._clock.time + _TICK * (body.id[fresh] * GOLDEN_RATIO % 1)

    def advance(self, slots: Integers) -> None:
        body, shared, now = self._table.body, self._shared, self._clock.time
        gone = body.id[shared.task_target[slots]] != shared.task_target_id[slots]
        self._tasks.finish(slots[gone], False)
        slots = slots[~gone]
        leaders = shared.task_target[slots]
        centres = self._table.ground_points(leaders)
        # From positions, since the host need not move a leader on every step.
        velocities = (centres - shared.task_point[slots]) / np.maximum(now - shared.advanced_at[slots], 1e-3)[:, None]
        shared.task_point[slots], shared.advanced_at[slots] = centres, now
        self._tasks.due.task_due[slots] = now + _TICK - ROUNDING
        view = _View(body, slots, leaders, velocities[:, ::2], shared.task_sizes[slots])

        here, going = self._table.ground_points(slots) - centres, body.order[slots] == Order.FOLLOW
        # One on its way stops only well inside its range, or it would set off again at once.
        slack = np.where(going, (view.furthest - view.nearest) / 8, 0)
        ranges = np.linalg.norm(here, axis=1)
        content = (ranges >= view.nearest + slack) & (ranges <= view.furthest - slack) & ~(going & view.walking)
        content &= ~view.in_the_way(here[:, None], 0.2 * going[:, None])[:, 0]
        # The ground is the costly part, and is looked at on every other tick.
        looking = (body.id[slots] + int(now / _TICK)) % 2 == 0
        asked = content & (looking | going)
        content[asked] = self._movement.ground.in_line(slots[asked], centres[asked], centres[asked] + here[asked])
        self._movement.order(slots[content & going], Order.NONE)

        kept = points_of(body.offset, slots)
        holds = going & ~content & ~view.in_the_way(kept[:, None], 0.3)[:, 0]
        holds &= np.linalg.norm(kept, axis=1) >= view.nearest
        asked = holds & looking
        holds[asked] = self._movement.ground.in_line(slots[asked], centres[asked], centres[asked] + kept[asked])
        if len(rows := np.flatnonzero(~content & ~holds)):
            view = _View(body, slots[rows], leaders[rows], velocities[rows, ::2], shared.task_sizes[slots[rows]])
            self._movement.keep_stations(slots[rows], leaders[rows], self._best(slots[rows], centres[rows], view))

    def _best(self, slots: Integers, centres: Floats, view: "_View") -> Floats:
        """For each, the offset of a place that is near it, behind the leader for choice, and not across its front."""
        body, middles = self._table.body, (view.nearest + view.furthest) / 2
        places = self._movement.ground.slide(slots, centres, _COMPASS * middles[:, None, None]) - centres[:, None]
        here = (self._table.ground_points(slots) - centres)[:, None]
        costs = np.linalg.norm(places - here, axis=2) + 0.3 * (places[..., ::2] * view.aims[:, None]).sum(axis=2)
        costs += 8 * np.maximum(view.nearest[:, None] + 0.1 - np.linalg.norm(places, axis=2), 0)
        costs += 30 * view.in_the_way(places, 0.5) + 5 * view.in_the_way((places + here) / 2, 0)
        # Several with one leader favour different sides.
        costs += 0.5 * portable.cos(_ANGLES - math.tau * (body.id[slots, None] * GOLDEN_RATIO % 1))
        best: Floats = places[np.arange(len(slots)), costs.argmin(axis=1)]
        return best


class _View:
    """Some leaders, as their companions must reckon with them."""

    def __init__(self, body: Any, slots: Integers, leaders: Integers, velocities: Floats, sizes: Floats) -> None:
        speeds = portable.hypot(*velocities.T)
        self.walking, self.aims = speeds > _WALKING, points_of(body.facing, leaders)[:, ::2]
        self._ways = velocities * (self.walking / np.maximum(speeds, _WALKING))[:, None]
        self._widths = body.radius[slots] + body.radius[leaders]
        self.nearest = np.maximum(sizes[:, 0], 1.2 * self._widths)
        self.furthest = np.maximum(sizes[:, 1], self.nearest + 0.5)

    def in_the_way(self, offsets: Floats, margin: Any) -> Booleans:
        """For offsets of shape (leaders, k, 3): whether they are before its face, or before its feet as it walks."""
        x, z, found = offsets[..., 0], offsets[..., 2], np.zeros(offsets.shape[:2], np.bool_)
        for directions in (self.aims, self._ways):
            ahead_x, ahead_z = directions[:, :1], directions[:, 1:]
            ahead = x * ahead_x + z * ahead_z
            found |= (ahead > 0) & (np.abs(x * ahead_z - z * ahead_x) < self._widths[:, None] + margin + _CONE * ahead)
        return found
