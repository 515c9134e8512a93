"""Health, and losing it."""

from typing import Any

import numpy as np

from navai._arguments import Floats, Integers
from navai._native import core
from navai.world.state.columns import Columns, any_of, field
from navai.world.state.events import EventKind, EventLog
from navai.world.state.saved import Part, require
from navai.world.state.table import Table
from navai.world.systems.combat.aftermath import QUIET, Aftermath, Wounds

MOST_HEALTH = 1e12


class _Health(Columns, store="health"):
    health = field("f8", 0, MOST_HEALTH)


def wounds_to(table: Table, cause: str, slots: Integers, amounts: Floats, sources: Integers | None) -> Wounds:
    """Wounds to the chest, from agents that exist or from nobody."""
    nobody = np.zeros(len(slots), np.int32)
    sources, ids = (nobody, nobody) if sources is None else (sources, table.body.id[sources])
    return Wounds(cause, slots, amounts, sources, ids, table.body_point(slots, "chest"))


class Health(Part):
    """It says who has died or revived, and leaves `alive` to the step."""

    def __init__(self, table: Table, log: EventLog) -> None:
        self._table, self._log = table, log
        self._own, self.columns = table.declare(_Health)

    @property
    def memory(self) -> memoryview:
        """The column, for the core to read."""
        return self._own.memory

    def set(self, slots: Integers, health: Any) -> Aftermath:
        """Set health."""
        self._own.health[slots] = np.maximum(health, 0)
        was_alive, alive = self._table.body.alive[slots], self._own.health[slots] > 0
        if not any_of(alive != was_alive):
            return QUIET
        return Aftermath(died=np.unique(slots[was_alive & ~alive]), revived=np.unique(slots[alive & ~was_alive]))

    def take(self, wounds: Wounds) -> Aftermath:
        """Take health from the living."""
        if any_of(dead := ~self._table.body.alive[wounds.slots]):
            wounds = wounds[~dead]
        blame = {"other": wounds.sources, "other_id": wounds.source_ids}
        self._log.add(EventKind.DAMAGED, wounds.slots, value=wounds.amounts, point=wounds.points, **blame)
        fatal = core.take_health(self._own.memory, wounds.slots, wounds.amounts)
        felt = np.count_nonzero(wounds.amounts)
        pain = None if not felt else wounds if felt == len(wounds.slots) else wounds[wounds.amounts > 0]
        if fatal is None:
            return Aftermath(pain=pain) if pain else QUIET
        return Aftermath(pain=pain, died=wounds.slots[fatal], blame={name: each[fatal] for name, each in blame.items()})

    def validate(self) -> None:
        taken = self._table.taken()
        require(self._table.body.alive[taken] == (self._own.health[taken] > 0), "health")
