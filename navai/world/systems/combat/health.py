"""Health, and losing it."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats, Integers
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

    def set(self, slots: Integers, health: Any, **blame: NDArray[Any]) -> Aftermath:
        """Set health. `blame` holds fields of an event, with a row for each."""
        self._own.health[slots] = np.maximum(health, 0)
        was_alive, alive = self._table.body.alive[slots], self._own.health[slots] > 0
        if not any_of(alive != was_alive):
            return QUIET
        dying = was_alive & ~alive
        died, rows = np.unique(slots[dying], return_index=True)
        blame = {name: values[dying][rows] for name, values in blame.items()}
        return Aftermath(died=died, revived=np.unique(slots[alive & ~was_alive]), blame=blame)

    def take(self, wounds: Wounds) -> Aftermath:
        """Take health from the living."""
        if not (living := self._table.body.alive[wounds.slots]).all():
            wounds = wounds[living]
        blame = {"other": wounds.sources, "other_id": wounds.source_ids}
        self._log.add(EventKind.DAMAGED, wounds.slots, value=wounds.amounts, point=wounds.points, **blame)
        hurt, rows = np.unique(wounds.slots, return_inverse=True)
        last = np.zeros(len(hurt), np.intp)
        np.maximum.at(last, rows, np.arange(len(rows)))
        health = self._own.health[hurt] - np.bincount(rows, wounds.amounts, len(hurt))
        aftermath = self.set(hurt, health, **{name: values[last] for name, values in blame.items()})
        felt = wounds.amounts > 0
        return replace(aftermath, pain=wounds if felt.all() else wounds[felt]) if any_of(felt) else aftermath

    def validate(self) -> None:
        taken = self._table.taken()
        require(self._table.body.alive[taken] == (self._own.health[taken] > 0), "health")
