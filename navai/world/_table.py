"""The agents' state: a row for each slot, in named numpy columns."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Integers
from navai._errors import ArgumentError
from navai._native import core
from navai.world._lineage import Epoch, Ids

MOST_AGENTS = 2_000_000
MOST_VISIBILITY = 10
_MOST_IDS = 2**31 - 1


class Stance(IntEnum):
    """How an agent is moving, which sets how easily it is seen."""

    CROUCH = 0
    WALK = 1
    RUN = 2


class MoveStatus(IntEnum):
    """How an agent's order is going."""

    IDLE = 0
    """It has no order."""
    MOVING = 1
    ARRIVED = 2
    """It is at its goal, or as near as the others there allow."""
    UNREACHABLE = 3
    """No route leads to its goal. It goes as near as it can, and carries on if a way opens."""
    STUCK = 4
    """It has made no progress for some time, even after planning again. It keeps trying."""


class Order(IntEnum):
    """What the core is doing with an agent."""

    NONE = 0
    MOVE = 1
    FOLLOW = 2
    STEER = 3


class Look(IntEnum):
    """What an agent turns to face."""

    AHEAD = 0
    DIRECTION = 1
    POINT = 2
    AGENT = 3


def _structure(fields: list[tuple[str, str, int]], size: int) -> np.dtype[Any]:
    names, formats, offsets = (list(part) for part in zip(*fields, strict=True))
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})


BODY = _structure(core.BODY_FIELDS, core.BODY_SIZE)
TRACK = _structure(core.TRACK_FIELDS, core.TRACK_SIZE)
MEMORY = np.dtype(
    [
        ("focus", TRACK),
        ("tracks", TRACK, core.TRACK_LIMIT),
        ("sensed_at", "f8"),
        ("stood_at", "3f8"),
        ("moved_at", "f8"),
        ("dimness", "f4"),
        ("pitch", "f4"),
    ]
)

HEIGHT_SHARE = 1.75 / 1.8  # An agent stands a little under the headroom that its navmesh was baked for.
# Heights as shares of a standing agent's: of each stance, and then of the eye, chest and waist within a stance.
STANCE_HEIGHTS = np.array([0.6, 1.0, 1.0])
SIGHT_POINTS = {"head": 1.65 / 1.75, "chest": 0.74, "waist": 0.55}
ANATOMY = np.array([*STANCE_HEIGHTS, *SIGHT_POINTS.values()], np.float32)

# What Python alone needs to know of an agent.
_RECORD = np.dtype(
    [
        ("health", "f8"),
        ("home", "3f8"),
        ("home_facing", "3f8"),
        ("entered_at", "f8"),  # When it entered its state.
        ("errand_due", "f8"),
        ("errand_point", "3f8"),
        ("errand_sizes", "3f8"),  # A distance, and the shortest and longest pause.
        ("cohort", "i4"),
        ("state", "i4"),
        ("threat", "i4"),
        ("threat_id", "i4"),
        ("patrol", "i8"),  # The patrol point that it is making for.
        ("patrol_pause", "2f8"),
        ("search", "i8"),
        ("claim", "3f8"),  # The spot that it has claimed, if `has_claim`.
        ("has_claim", "i8"),
        ("next_shot_at", "f8"),
        ("trigger_held_until", "f8"),
        ("next_blow_at", "f8"),
        ("blow_due", "f8"),
        ("blow_damage", "f8"),
        ("blow_reach", "f8"),
        ("blow_target", "i4"),
        ("blow_target_id", "i4"),  # Zero unless it is winding up.
    ]
)


class Table:
    """Columns that grow together. Each store is raw bytes, so that a snapshot is a plain copy.

    An agent is a slot and an id. Only a restore lets an id be given again, and `ids` tells the two apart.
    """

    def __init__(self) -> None:
        self.ids = Ids()
        self.columns: dict[str, NDArray[Any]] = {}
        self.clear()

    def clear(self) -> None:
        """Go back to having no agents, and none of the behaviours' columns."""
        self.used = 0  # No slot from here on has ever been taken.
        self.count = 0
        self.last_id = 0
        self.new_epoch()
        self._capacity = 64
        self.types: dict[str, np.dtype[Any]] = {}
        self._stores: dict[str, NDArray[np.uint8]] = {}
        self.columns.clear()
        for name, kind in (("body", BODY), ("memory", MEMORY), ("record", _RECORD), ("errand", np.dtype("u1"))):
            self.add_store(name, kind)

    def new_epoch(self) -> None:
        """Have every handle checked again. Those that have never been checked hold `unchecked` instead."""
        self.epoch, self.unchecked = Epoch(self.ids.lineage), Epoch(self.ids.lineage)

    def add_store(self, name: str, kind: np.dtype[Any]) -> None:
        """Add zeroed rows. The fields of a structured type each become a column; any other type is one column."""
        self.types[name] = kind
        self._stores[name] = np.zeros(self._capacity * kind.itemsize, np.uint8)
        self._make_views()

    def drop_store(self, name: str) -> None:
        """Remove a store that is one column."""
        del self.types[name], self._stores[name], self.columns[name]

    def bytes_of(self, name: str) -> NDArray[np.uint8]:
        """A store's used rows, not copied."""
        return self._stores[name][: self.used * self.types[name].itemsize]

    def take_slots(self, count: int) -> Integers:
        """The lowest free slots, zeroed, with fresh ids."""
        if self.count + count > MOST_AGENTS or self.last_id + count > _MOST_IDS:
            raise ArgumentError(f"a world holds {MOST_AGENTS:,} agents at once and {_MOST_IDS:,} in all")
        free = np.flatnonzero(self.columns["id"][: self.used if self.count < self.used else 0] == 0)[:count]
        slots = np.concatenate([free, np.arange(self.used, self.used + count - len(free))]).astype(np.int32)
        self.resize(self.used + count - len(free))
        if self.ids.giving(self.last_id + 1):
            self.new_epoch()
        self.columns["id"][slots] = np.arange(self.last_id + 1, self.last_id + count + 1)
        self.last_id += count
        self.count += count
        return slots

    def free_slots(self, slots: Integers) -> None:
        """Zero some rows. The slots must be distinct and in use."""
        for name, store in self._stores.items():
            store.reshape(self._capacity, self.types[name].itemsize)[slots] = 0
        self.count -= len(slots)
        self.new_epoch()

    def resize(self, used: int) -> None:
        """Make room for `used` rows."""
        if used > self._capacity:
            # All are made first, so that a lack of memory leaves the table as it was.
            capacity = max(used, self._capacity * 3 // 2)
            stores = {name: np.zeros(capacity * self.types[name].itemsize, np.uint8) for name in self._stores}
            for name, old in self._stores.items():
                stores[name][: len(old)] = old
            self._capacity, self._stores = capacity, stores
            self._make_views()
        self.used = used
        self.bodies = self.bytes_of("body")

    def export(self) -> dict[str, NDArray[np.uint8]]:
        """Every store's used rows, not copied."""
        return {name: self.bytes_of(name) for name in sorted(self._stores)}

    def _make_views(self) -> None:
        for name, store in self._stores.items():
            kind = self.types[name]
            rows = store.view(kind.base).reshape(self._capacity, *kind.shape)
            self.columns.update({field: rows[field] for field in kind.names} if kind.names else {name: rows})
        if (focus := self.columns.get("focus")) is not None:
            self.columns.update({"focus." + field: focus[field] for field in TRACK.names or ()})
        self.bodies = self.bytes_of("body")
