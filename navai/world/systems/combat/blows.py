"""Blows: wound up, and then landed or dodged."""

from typing import Any

import numpy as np

from navai import portable
from navai._arguments import Booleans, Floats, Integers
from navai._native import core
from navai.world.state.clock import ROUNDING, Clock
from navai.world.state.columns import Columns, Where, any_of, as_pairs, field, values_at
from navai.world.state.events import EventKind, EventLog
from navai.world.state.saved import Part, Saved
from navai.world.state.table import Table
from navai.world.state.teams import Teams
from navai.world.systems.combat.aftermath import QUIET, Aftermath
from navai.world.systems.combat.health import MOST_HEALTH, wounds_to
from navai.world.systems.visibility.lines import Visibility


class _Striker(Columns, store="blows"):
    next_blow_at = field("f8")
    blow_due = field("f8")
    blow_damage = field("f8", 0, MOST_HEALTH)
    blow_reach = field("f8", 0, 1e6)
    blow_arc = field("f8", 0, 360)
    blow_bearing = field("2f8")  # Towards where the target stood as it began.
    blow_target = field("i4", holds_slot=True)
    blow_target_id = field("i4")  # Zero unless it is winding up.


class Blows(Part):
    """A blow with no arc follows its target round. One with an arc sweeps the place where the target stood."""

    def __init__(self, table: Table, clock: Clock, teams: Teams, log: EventLog, visibility: Visibility) -> None:
        self._table, self._clock, self._teams, self._log, self._visibility = table, clock, teams, log, visibility
        self._own, self.columns = table.declare(_Striker)
        self._any_winding_up = False  # It may be true when none is, until `land` has looked.

    def strike(
        self, where: Where, targets: Where, damage: float, reach: float, wind_up: float, cooldown: float, arc: float
    ) -> Any:
        """Start a blow from each that is ready and in reach. Returns which did."""
        own, body, now = self._own, self._table.body, self._clock.time
        winding_up, ready_at, alive = values_at(where, own.blow_target_id, own.next_blow_at, body.alive)
        ready = (winding_up == 0) & (ready_at <= now + ROUNDING) & alive & (where != targets)
        ready = ready & values_at(targets, body.alive)[0]
        begun = self._visibility.in_contact(where, targets, reach, ready)
        if any_of(begun):
            pairs = as_pairs(where, targets)
            strikers, victims = (each[np.atleast_1d(begun)] for each in pairs)
            own.blow_target[strikers], own.blow_target_id[strikers] = victims, body.id[victims]
            own.blow_damage[strikers], own.blow_reach[strikers], own.blow_arc[strikers] = damage, reach, arc
            own.blow_due[strikers], own.next_blow_at[strikers] = now + wind_up, now + wind_up + cooldown
            self._any_winding_up = True
            if arc:
                own.blow_bearing[strikers] = self._offsets(strikers, victims)
            self._log.add(EventKind.SWUNG, strikers, other=victims, other_id=body.id[victims], value=wind_up)
        return begun

    def cancel(self, where: Where) -> None:
        """Drop blows that have yet to land. Their cooldown stands."""
        self._own.blow_target_id[where] = 0

    def land(self) -> Aftermath:
        """Land the blows that are due."""
        own, body = self._own, self._table.body
        if not self._any_winding_up:
            return QUIET
        slots = own.blow_target_id[: self._table.used].nonzero()[0].astype(np.int32)
        self._any_winding_up = len(slots) > 0
        if not len(slots := slots[own.blow_due[slots] <= self._clock.time + ROUNDING]):
            return QUIET
        targets, ids = own.blow_target[slots], own.blow_target_id[slots]
        landed = (body.id[targets] == ids) & body.alive[targets] & self._reaches(slots, targets)
        self._log.add(EventKind.MISSED, slots[~landed], other=targets[~landed], other_id=ids[~landed])
        strikers, victims = slots[landed], targets[landed]
        if len(sweeping := slots[own.blow_arc[slots] > 0]):
            more, others = self._also_swept(sweeping)
            strikers, victims = np.concatenate([strikers, more]), np.concatenate([victims, others])
        own.blow_target_id[slots] = 0
        return Aftermath(wounds=(wounds_to(self._table, "a blow", victims, own.blow_damage[strikers], strikers),))

    def load(self, saved: Saved) -> None:
        self._any_winding_up = True

    def _offsets(self, slots: Integers, others: Integers) -> Floats:
        offsets: Floats = (self._table.body.position[others] - self._table.body.position[slots])[:, ::2]
        return offsets

    def _reaches(self, slots: Integers, others: Integers) -> Booleans:
        own = self._own
        touching: Booleans = self._visibility.in_contact(slots, others, own.blow_reach[slots])
        if any_of(arcs := own.blow_arc[slots]):
            (x, z), (ahead_x, ahead_z) = self._offsets(slots, others).T, own.blow_bearing[slots].T
            angles = np.degrees(np.abs(portable.arctan2(x * ahead_z - z * ahead_x, x * ahead_x + z * ahead_z)))
            touching &= (arcs == 0) | (angles <= arcs / 2)
        return touching

    def _also_swept(self, slots: Integers) -> tuple[Integers, Integers]:
        """Each striker, with each enemy in its arc besides its target."""
        body, own = self._table.body, self._own
        feet, sizes = body.position[slots], own.blow_reach[slots] + body.radius[slots]
        room = np.column_stack([sizes, body.height[slots] + sizes, sizes])
        rows, others = core.bodies_in_boxes(self._table.bodies, None, feet - room, feet + room).T
        strikers = slots[rows]
        wanted = (body.id[others] != own.blow_target_id[strikers]) & self._teams.takes_for_enemy(strikers, others)
        strikers, others = strikers[wanted], others[wanted]
        hit = self._reaches(strikers, others)
        return strikers[hit], others[hit]
