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
from navai.world.state.texts import Texts

# The core's `Event` too.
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
        ("normal", "3f8"),
        ("name", "i4"),  # A text's number.
        ("projectile", "i4"),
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
    """`transition` has the two states, and the reason."""
    FIRED = 9
    """`point` is where a hitscan shot ended, or where a projectile began."""
    DAMAGED = 10
    """It lost `value` health, to `other` if that is known. `point` is where it was hit."""
    DIED = 11
    """`other` did the last damage, if that is known. `point` is where its feet were."""
    SWUNG = 12
    """It began a blow at `other`, which lands in `value` seconds."""
    CLUE_FOUND = 13
    """It has found the clue whose id is `value`."""
    CUE = 14
    """The cue `name` began, and lasts `value` seconds."""
    MISSED = 15
    """Its blow at `other` did not land; or its `projectile` ended at `point`, and hit nobody."""
    IMPACT = 16
    """Its `projectile` met `other`, or else the scenery, at `point`, where the surface has the `normal`."""
    REVIVED = 17
    EXPLODED = 18
    """Its blast went off at `point`, with a radius of `value`."""
    DOOR_OPENED = 19
    """It has opened the door `name`, whose middle is at `point`."""
    DOOR_SHUT = 20
    """The door `name`, which it had opened, has shut."""
    DISPLACED = 21
    """Geometry came or went at `point`, where it stood, so it has been put on sound ground `value` metres away."""


TRANSITION_JOINER = "\n"  # Between the two states and the reason, which are one text. The time is the `value`.


class EventLog(Part):
    """Events that no step has returned yet, and those that the game's systems have yet to be shown."""

    def __init__(self, table: Table, texts: Texts) -> None:
        self._table, self._texts = table, texts
        self._batches: list[NDArray[Any]] = []
        self._count = self._shown = 0  # Rows in all of those, and how many of the first have been shown.
        self._carried = NO_EVENTS  # Returned, and not shown.

    def add(self, kinds: ArrayLike, slots: Integers, **fields: ArrayLike) -> None:
        """Note an event for each slot."""
        if len(slots):
            rows = np.zeros(len(slots), EVENT)
            for name, values in {"kind": kinds, "slot": slots, "id": self._table.body.id[slots], **fields}.items():
                rows[name] = values
            self.extend(rows)

    def extend(self, rows: NDArray[Any]) -> None:
        """Note whole rows of `EVENT`, which it keeps."""
        self._batches.append(rows)
        self._count += len(rows)

    def drop(self, ids: Integers) -> None:
        """Forget what has happened to some agents."""
        rows = self.rows()
        self._batches = [rows[~np.isin(rows["id"], ids)]]
        self._count = len(self._batches[0])

    def rows(self) -> NDArray[Any]:
        """All of them."""
        if len(self._batches) < 2:
            return self._batches[0] if self._batches else NO_EVENTS
        return np.concatenate([batch.view(np.uint8) for batch in self._batches]).view(EVENT)

    def take(self) -> NDArray[Any]:
        """All of them, which leaves none."""
        rows, self._batches = self.rows(), []
        if self._shown < self._count:
            self._carried = np.concatenate([self._carried, rows[self._shown :]])
        self._count = self._shown = 0
        return rows

    def show(self, *, wanted: bool) -> NDArray[Any]:
        """Those that have come since this was last called, or none if they are not `wanted`."""
        rows = NO_EVENTS
        if wanted:
            self._batches = [self.rows()]
            rows = self._batches[0][self._shown :]
            rows = np.concatenate([self._carried, rows]) if len(self._carried) else rows
        self._shown, self._carried = self._count, NO_EVENTS
        return rows

    def put_back(self, rows: NDArray[Any]) -> None:
        """Undo `take`, so that the next step returns them."""
        self._batches.insert(0, rows)
        self._count, self._shown = self._count + len(rows), self._shown + len(rows)

    def texts_in_use(self) -> list[Any]:
        return [rows["name"] for rows in (self._carried, *self._batches)]

    def renumber_texts(self, numbers: Integers) -> None:
        self._carried, rows = self._carried.copy(), self.rows().copy()  # Users may hold these very arrays.
        self._batches, self._carried["name"], rows["name"] = (
            [rows],
            numbers[self._carried["name"]],
            numbers[rows["name"]],
        )

    def save(self, saved: Saved) -> None:
        saved.put_rows("events", self.rows(), EVENT)
        saved.put_rows("carried_events", self._carried, EVENT)
        saved.fields["events_shown"] = self._shown

    def load(self, saved: Saved) -> None:
        self._batches = [saved.rows("events", EVENT)]
        self._carried = saved.rows("carried_events", EVENT) if "carried_events" in saved.arrays else NO_EVENTS
        self._count = len(self._batches[0])
        self._shown = min(max(int(saved.fields.get("events_shown", 0)), 0), self._count)

    def renumber(self, ids: Mapping[int, int]) -> None:
        for rows in self._batches:
            linked = np.flatnonzero(rows["link"])
            rows["link"][linked] = [ids.get(number, 0) for number in rows["link"][linked].tolist()]

    def validate(self) -> None:
        rows = np.concatenate([self._carried, self.rows()])
        self._texts.require_known(self, "event's name")
        require_within(rows["normal"], -1.01, 1.01, "event's normal")
        require_within(rows["point"], -LARGEST, LARGEST, "event's point")
        require_within(rows["value"], -LARGEST, LARGEST, "event's value")
        require_within(rows["kind"], 0, len(EventKind) - 1, "event's kind")
        require_within(np.stack([rows["slot"], rows["other"]]), 0, self._table.last_slot, "event's agent")
        require_within(np.stack([rows["id"] - 1, rows["other_id"]]), 0, 2**31 - 1, "event's id")
