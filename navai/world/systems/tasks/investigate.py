"""Going to a place, and looking round there."""

import math
from typing import Any

import numpy as np

from navai._arguments import Integers
from navai._native import core
from navai.world.state.clock import Clock
from navai.world.state.columns import Columns, Where, any_of, as_index, as_slots, field, values_at
from navai.world.state.kinds import STUCK, UNREACHABLE, Order
from navai.world.state.profiles import Profiles
from navai.world.state.table import Table
from navai.world.systems.movement import Movement
from navai.world.systems.perception.memory import Memories
from navai.world.systems.tasks.look_round import LookRound
from navai.world.systems.tasks.runner import Task, Tasks

_STARING_DISTANCE = 2.0  # Metres. Any nearer, and someone crouching would drop out of the bottom of its view.


class _Investigator(Columns, store="investigate"):
    follows_senses = field("?")  # It was given no place.
    keeps_watch = field("?")  # An ally is nearer, and goes in its stead.


class Investigate(Task):
    """It ends once it has looked round, and has failed if it could not get there. Its first size is that time."""

    number, name = 6, "investigate"

    def __init__(
        self, tasks: Tasks, table: Table, clock: Clock, profiles: Profiles, movement: Movement, memories: Memories
    ) -> None:
        self._tasks, self._shared, self._table, self._clock = tasks, tasks.shared, table, clock
        self._profiles, self._movement, self._memories = profiles, movement, memories
        self._own, _ = table.declare(_Investigator)

    def begin(self, where: Where, places: Any, seconds: float) -> None:
        """Send agents to places or, given None, to whatever they sense. Those who have that order already carry on."""
        shared, own = self._shared, self._own
        task, follows_senses, alive = values_at(
            where, self._tasks.kinds.task, own.follows_senses, self._table.body.alive
        )
        fresh = (task != self.number) | (follows_senses != (places is None))
        if places is not None:
            fresh |= (shared.task_point[where] != places).any(axis=-1)
            shared.task_point[where] = places
        shared.task_sizes[where, 0] = seconds
        if any_of(fresh := fresh & alive):
            slots = as_slots(where)[np.atleast_1d(fresh)]
            self._tasks.begin(self, slots)
            self._tasks.wait_a_turn(slots)
            own.follows_senses[slots], own.keeps_watch[slots] = places is None, False
            self._follow_up(slots) if places is None else self._set_off(slots)

    def advance(self, slots: Integers) -> None:
        shared, looking = self._shared, self._tasks[LookRound]
        elapsed, fresh = self._tasks.wait_a_turn(slots), self._own.follows_senses[slots] & self._has_lead(slots)
        if any_of(fresh):
            self._follow_up(slots[fresh])
            slots, elapsed = slots[~fresh], elapsed[~fresh]
        there = self._movement.gets_no_nearer(slots)
        self._movement.look_ahead(slots[~there])
        if any_of(there):
            shared.looking_since[slots[there & (shared.looking_since[slots] == math.inf)]] = self._clock.time
            turning = there & ~self._own.keeps_watch[slots]
            looking.turn(slots[turning], elapsed[turning])
            done = slots[there & looking.has_looked(slots)]
            status = self._table.body.status[done]
            self._tasks.finish(done, (status != UNREACHABLE) & (status != STUCK))

    def _has_lead(self, slots: Integers) -> Any:
        """Whether each has just sensed something, or is still tracking what it has seen."""
        fresh, unseen_for = self._memories.just_sensed(slots), self._memories.columns.focus_unseen_for[slots]
        for profile, rows in self._profiles.split(slots):
            fresh[rows] |= unseen_for[rows] <= profile.settings.agent.tracking_time
        return fresh

    def _follow_up(self, slots: Integers) -> None:
        places, self._own.keeps_watch[slots], standing, going = core.take_up_leads(
            *self._tasks.stores(), self._table.memories, slots, _STARING_DISTANCE, self._clock.time
        )
        self._movement.order(standing, Order.NONE)
        self._set_off(as_index(going))
        self._movement.look_at_points(slots, places)

    def _set_off(self, slots: Integers) -> None:
        self._movement.order(slots, Order.MOVE, self._movement.ground.beneath(slots, self._shared.task_point[slots]))
