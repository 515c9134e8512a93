"""The log of what has happened since the last step."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai._arguments import Integers
from navai.world.state.columns import LARGEST
from navai.world.state.saved import Part, Saved, require_within
from navai.world.state.table import Table

EVENT = np.dtype(
    [
        ("value", "f8"),
        ("kind", "i4"),
        ("slot", "i4"),
        ("id", "i4"),
        ("other", "i4"),
        ("other_id", "i4"),
        ("link", "i4"),
        ("point", "3f8"),
    ]
)
NO_EVENTS = np.zeros(0, EVENT)


class EventKind(IntEnum):
    """The kinds of event."""

    SPAWNED = 0
    DESPAWNED = 1
    ARRIVED = 2
    UNREACHABLE = 3
    STUCK = 4
    LINK_ENTERED = 5
    LINK_EXITED = 6
    DETECTED = 7
    """Its meter for `other` has filled."""
    STATE_CHANGED = 8
    FIRED = 9
    """`point` is where a hitscan shot ended, or where a projectile began."""
    DAMAGED = 10
    """It lost `value` health, to `other` if that is known."""
    DIED = 11
    """`other` did the last damage, if that is known."""
    SWUNG = 12
    """It began a blow at `other`."""
    CLUE_FOUND = 13
    """It has found the clue whose id is `value`."""


class EventLog(Part):
    """Events that no step has returned yet."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._batches: list[NDArray[Any]] = []

    def add(self, kinds: ArrayLike, slots: Integers, **fields: ArrayLike) -> None:
        """Note an event for each slot."""
        if len(slots):
            rows = np.zeros(len(slots), EVENT)
            for name, values in {"kind": kinds, "slot": slots, "id": self._table.body.id[slots], **fields}.items():
                rows[name] = values
            self._batches.append(rows)

    def drop(self, ids: Integers) -> None:
        """Forget what has happened to some agents."""
        rows = self.rows()
        self._batches = [rows[~np.isin(rows["id"], ids)]]

    def rows(self) -> NDArray[Any]:
        """All of them."""
        if len(self._batches) < 2:
            return self._batches[0] if self._batches else NO_EVENTS
        return np.concatenate([batch.view(np.uint8) for batch in self._batches]).view(EVENT)

    def take(self) -> NDArray[Any]:
        """All of them, which leaves none."""
        rows, self._batches = self.rows(), []
        return rows

    def put_back(self, rows: NDArray[Any]) -> None:
        """Undo `take`, so that the next step returns them."""
        self._batches.insert(0, rows)

    def save(self, saved: Saved) -> None:
        saved.put_rows("events", self.rows(), EVENT)

    def load(self, saved: Saved) -> None:
        self._batches = [saved.rows("events", EVENT)]

    def renumber(self, ids: Mapping[int, int]) -> None:
        for rows in self._batches:
            linked = np.flatnonzero(rows["link"])
            rows["link"][linked] = [ids.get(number, 0) for number in rows["link"][linked].tolist()]

    def validate(self) -> None:
        rows = self.rows()
        require_within(rows["point"], -LARGEST, LARGEST, "event's point")
        require_within(rows["value"], -LARGEST, LARGEST, "event's value")
        require_within(rows["kind"], 0, len(EventKind) - 1, "event's kind")
        require_within(np.stack([rows["slot"], rows["other"]]), 0, self._table.last_slot, "event's agent")
        require_within(np.stack([rows["id"] - 1, rows["other_id"]]), 0, 2**31 - 1, "event's id")
