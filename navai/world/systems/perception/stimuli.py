"""The log of what each agent has seen, heard, felt and been told."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Integers
from navai.world.state.clock import Clock
from navai.world.state.columns import LARGEST
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import Table
from navai.world.state.texts import Texts

SEEN, HEARD, HURT, TOLD = range(4)
KEPT = 8  # For each agent.
_FEW = 1024
_ROW = np.dtype(
    [("time", "f8"), ("position", "3f8"), *((name, "i4") for name in ("id", "source", "source_id", "kind", "reason"))]
)


class Stimuli(Part):
    """One list for everybody, oldest first, so that it costs nothing for those to whom nothing happens."""

    _rows: Any
    _room: Any

    def __init__(self, table: Table, clock: Clock, texts: Texts) -> None:
        self._table, self._clock, self._texts = table, clock, texts
        self._hold(np.zeros(0, _ROW))

    def add(
        self, kind: int, slots: Integers, sources: ArrayLike, source_ids: ArrayLike, places: Any, reasons: Any
    ) -> None:
        """Note a stimulus for each. `reasons` is one text for all, or the number of a text for each."""
        start, end = len(self._rows), len(self._rows) + len(slots)
        if start == end:
            return
        if end > len(self._room):
            self._room = np.concatenate([self._rows, np.zeros(end, _ROW)])
        self._rows, new = self._room[:end], self._room[start:end]
        new["time"], new["position"], new["id"] = self._clock.time, places, self._table.body.id[slots]
        new["source"], new["source_id"], new["kind"] = sources, source_ids, kind
        new["reason"] = self._texts.number(reasons) if isinstance(reasons, str) else reasons

    def of(self, slot: int) -> Any:
        """An agent's latest."""
        return self._rows[np.flatnonzero(self._rows["id"] == self._table.body.id[slot])[-KEPT:]]

    def sweep(self) -> None:
        """Drop those that nobody can read, each time that their number has doubled."""
        if len(self._rows) >= 2 * self._kept + _FEW:
            order = np.argsort(self._rows["id"], kind="stable")
            ids = self._rows["id"][order]
            latest = np.append(ids[KEPT:] != ids[:-KEPT], np.ones(KEPT, np.bool_))
            self._hold(self._rows[np.sort(order[latest & np.isin(ids, self._table.body.id[: self._table.used])])])

    def texts_in_use(self) -> list[Any]:
        return [self._rows["reason"]]

    def renumber_texts(self, numbers: Integers) -> None:
        self._rows["reason"] = numbers[self._rows["reason"]]

    def save(self, saved: Saved) -> None:
        saved.fields["stimuli_kept"] = self._kept
        saved.put_rows("stimuli", self._rows, _ROW)

    def load(self, saved: Saved) -> None:
        self._hold(saved.rows("stimuli", _ROW) if "stimuli" in saved.arrays else np.zeros(0, _ROW))
        self._kept = int(saved.fields.get("stimuli_kept", 0))

    def validate(self) -> None:
        rows = self._rows
        require(0 <= self._kept <= len(rows), "number of stimuli")
        require_within(rows["kind"], SEEN, TOLD, "stimulus's kind")
        require_within(rows["source"], 0, self._table.last_slot, "stimulus's source")
        for name in ("time", "position"):
            require_within(rows[name], -LARGEST, LARGEST, f"stimulus's {name}")
        self._texts.require_known(self, "stimulus's reason")

    def _hold(self, rows: Any) -> None:
        self._rows = self._room = rows
        self._kept = len(rows)
