"""The agents' state: a row for each slot, in named numpy columns."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Integers, as_integer, read_only
from navai._errors import ArgumentError, FileError
from navai._native import core
from navai.world.state.columns import LARGEST, NOBODY, TRACK, Body, Column, Columns, Field, Memory, Where
from navai.world.state.kinds import SIGHT_POINTS, STANCE_HEIGHTS
from navai.world.state.layouts import assembled, check_growth, converted, fields_in, layout_of
from navai.world.state.lineage import Epoch, Ids
from navai.world.state.saved import Part, Saved, require, require_within

MOST_AGENTS = 2_000_000
STORE, OWN = "store ", "own "  # How a snapshot's arrays of rows begin, and the names of behaviours' stores.
_MOST_IDS = 2**31 - 1
_FIRST_CAPACITY = 64
_CACHE_LINE = 64
_STANCE_HEIGHTS = STANCE_HEIGHTS.tolist()
_ColumnsT = TypeVar("_ColumnsT", bound=Columns)


def _aligned_zeros(size: int) -> NDArray[np.uint8]:
    """Bytes that start on a cache line, as the core's structures are laid out to."""
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % _CACHE_LINE :][:size]


class Table(Part):
    """Columns that grow together. Each store is raw bytes, so that a snapshot is a plain copy.

    An agent is a slot and an id. Only a restore lets an id be given again, and `ids` tells the two apart.

    Attributes:
        columns: Every system's columns by name, read-only.
        settable: Those of them that a user may set directly.
        own: The behaviours' columns.
        bodies, memories: The used rows of the core's two structures.
        proximity: The core's index of who stands where. Whatever moves an agent must have it `forget`.
        roster: The core's index of who is of which team.
        losses: It rises whenever any agent dies or goes.
    """

    def __init__(self) -> None:
        self.ids, self.proximity, self.roster = Ids(), core.Proximity(), core.Roster()
        self.used = 0  # No slot from here on has ever been taken.
        self.count = self.last_id = self.losses = 0
        self._full_below = 0  # No slot before this is free.
        self.new_epoch()
        self.types: dict[str, np.dtype[Any]] = {}
        self.fields: dict[str, Field] = {}
        self.columns: dict[str, Column] = {}
        self.settable: dict[str, Column] = {}
        self.own: dict[str, Column] = {}
        self._capacity = _FIRST_CAPACITY
        self._stores: dict[str, NDArray[np.uint8]] = {}
        self._declared: dict[str, tuple[Any, Any]] = {}
        self._writable: dict[str, Column] = {}
        (self._body, self.body), (self._memory, self.memory) = self.declare(Body), self.declare(Memory)
        self.resize(0)

    def declare(self, kind: type[_ColumnsT]) -> tuple[_ColumnsT, _ColumnsT]:
        """A system's columns: once to keep to itself and write, and once read-only, to show to others."""
        if kind.store not in self._declared:
            self._declared[kind.store] = kind(), kind()
            self.fields |= kind.fields
            self._add_store(kind.store, kind.row)
        return self._declared[kind.store]

    def add_own(self, name: str, kind: np.dtype[Any]) -> None:
        """Add a behaviour's column, of zeros."""
        self._add_store(OWN + name, kind)

    def drop_own(self, name: str) -> None:
        """Remove a behaviour's column."""
        del self.types[OWN + name], self._stores[OWN + name], self.own[name]

    def new_epoch(self) -> None:
        """Have every handle checked again. Those that have never been checked hold `unchecked` instead."""
        self.losses += 1
        self.epoch, self.unchecked = Epoch(self.ids.lineage), Epoch(self.ids.lineage)

    @property
    def last_slot(self) -> int:
        """The highest that a column of slots may hold."""
        return max(self.used - 1, 0)

    def bodies_to_move(self) -> memoryview:
        """`bodies`, for a call of the core's that may change positions."""
        self.proximity.forget()
        return self.bodies

    def taken(self) -> Integers:
        """The slots that have agents."""
        return np.flatnonzero(self.body.id[: self.used]).astype(np.int32)

    def ground_points(self, where: Where) -> Any:
        """Where each stands on the navmesh, which for one that hovers is beneath its `position`."""
        points = core.ground_points(self.bodies, where)
        return points[0] if type(where) is int else points

    def body_point(self, where: Where, part: str) -> Any:
        """Where the head, chest or waist is, in the agent's present stance."""
        return self.point_up(where, SIGHT_POINTS[part])

    def point_up(self, where: Where, shares: Any) -> Any:
        """The same for a share of its height, or one for each."""
        points = core.body_points(self.bodies, where, _STANCE_HEIGHTS, shares)
        return points[0] if type(where) is int else points

    def sight_points(self, where: Where) -> Any:
        """The head, chest and waist together, shape (..., 3, 3)."""
        return np.stack([self.body_point(where, part) for part in SIGHT_POINTS], axis=-2)

    def set_alive(self, slots: Integers, alive: bool) -> None:
        """Mark agents as living or dead."""
        self.proximity.forget()
        self.losses += 1
        self._body.alive[slots] = alive

    def set_teams(self, where: Where, numbers: list[int]) -> None:
        """Give agents one team's number, or one each."""
        self.proximity.forget()
        self.roster.forget()
        self._body.team[where] = numbers if len(numbers) != 1 else numbers[0]

    def set_disguises(self, where: Where, numbers: list[int]) -> None:
        """The same for the team that they appear to be of; -1 for their own."""
        self.proximity.forget()
        self.roster.forget()
        self._body.disguise[where] = np.add(numbers if len(numbers) != 1 else numbers[0], 1)

    def take_slots(self, count: int) -> Integers:
        """The lowest free slots, with fresh ids, alive, and each column at its starting value."""
        if self.count + count > MOST_AGENTS or self.last_id + count > _MOST_IDS:
            raise ArgumentError(f"a world holds {MOST_AGENTS:,} agents at once and {_MOST_IDS:,} in all")
        free = self._lowest_free(min(count, self.used - self.count))
        slots = np.concatenate([free, np.arange(self.used, self.used + count - len(free))]).astype(np.int32)
        self.resize(self.used + count - len(free))
        if self.ids.giving(self.last_id + 1):
            self.new_epoch()
        self._body.id[slots], self._body.alive[slots] = np.arange(self.last_id + 1, self.last_id + count + 1), True
        self._start(slots, self.fields)
        self._full_below = int(slots[-1]) + 1 if count else self._full_below
        self.last_id += count
        self.count += count
        return slots

    def give_back(self, slots: Integers, used: int) -> None:
        """Undo `take_slots`, before which `used` had that value."""
        self.free_slots(slots)
        self.resize(used)
        self.last_id -= len(slots)

    def free_slots(self, slots: Integers) -> None:
        """Zero some rows. The slots must be distinct and in use."""
        self.proximity.forget()
        for name, store in self._stores.items():
            store.reshape(self._capacity, self.types[name].itemsize)[slots] = 0
        self.count -= len(slots)
        self._full_below = int(slots.min(initial=self._full_below))
        self.new_epoch()

    def resize(self, used: int) -> None:
        """Make room for `used` rows."""
        self.proximity.forget()
        self.roster.forget()
        if used > self._capacity:
            # All are made first, so that a lack of memory leaves the table as it was.
            capacity = max(used, self._capacity * 3 // 2)
            stores = {name: _aligned_zeros(capacity * self.types[name].itemsize) for name in self._stores}
            for name, old in self._stores.items():
                stores[name][: len(old)] = old
            self._capacity, self._stores = capacity, stores
            for name in stores:
                self._make_views(name)
        self.used = used
        for name, (writable, _) in self._declared.items():
            writable.memory = self._used_bytes(name).data
        self.bodies, self.memories = self._body.memory, self._memory.memory

    def clear(self) -> None:
        """Go back to having no agents, and none of the behaviours' columns."""
        for name in list(self.own):
            self.drop_own(name)
        # New stores, since a state that is about to be loaded may be a view of the old ones.
        self._capacity, self.used, self.count, self.last_id = _FIRST_CAPACITY, 0, 0, 0
        self._full_below = 0
        for name, kind in self.types.items():
            self._add_store(name, kind)
        self.resize(0)
        self.new_epoch()

    def save(self, saved: Saved) -> None:
        saved.fields.update(used=self.used, last_id=self.last_id)
        for name in sorted(self._stores):
            saved.put_rows(STORE + name, self._used_bytes(name), self.types[name])

    def load(self, saved: Saved) -> None:
        """A system's field is found by its name, in whichever store the file has it. The table must be clear."""
        used = as_integer("the number of slots", saved.fields["used"], 0, MOST_AGENTS)
        layouts = {key[len(STORE) :]: each for key, each in saved.fields["layouts"].items() if key.startswith(STORE)}
        for name, layout in layouts.items():
            if saved.arrays[STORE + name].nbytes != used * as_integer("a row's size", layout["size"], 1, 2**31):
                raise FileError(f"its column {name.removeprefix(OWN)!r} has the wrong length")
        stores = {
            name: converted(saved.arrays[STORE + name], layouts[name], kind, repr(name.removeprefix(OWN)))
            for name, kind in self.types.items()
            if name in layouts and (name.startswith(OWN) or layouts[name] == layout_of(kind))
        }
        lacking: dict[str, Field] = {}
        if relaid := self._declared.keys() - stores.keys():
            stored = {name: layout for name, layout in layouts.items() if not name.startswith(OWN)}
            row_size = sum(self.types[name].itemsize for name in self._declared)
            check_growth(sum(layout["size"] for layout in stored.values()), row_size)
            found: dict[str, Column] = {}
            for name, layout in stored.items():
                found |= fields_in(saved.arrays[STORE + name], layout)
            stores |= {name: assembled(found, used, layout_of(self.types[name])) for name in relaid}
            lacking = {name: each for name, each in self.fields.items() if name not in found}
        self.resize(used)
        for name, rows in stores.items():
            self._used_bytes(name)[:] = rows
        self._start(self.taken(), lacking)
        self.last_id = as_integer("the last id", saved.fields["last_id"], 0, _MOST_IDS)
        self.count = used
        self.free_slots(np.flatnonzero(self.body.id[:used] == 0).astype(np.int32))

    def check_ranges(self, also_allowed: Sequence[Mapping[str, float]]) -> None:
        """Raise `FileError` unless every column keeps to what its `field` declares."""
        taken = self.taken()
        require_within(self.body.id, 0, self.last_id, "id")
        require(len(np.unique(self.body.id[taken])) == len(taken), "id")
        for name, column in self.columns.items():
            if column.dtype.kind == "b":
                require(column.view(np.uint8) <= 1, name)
            elif (declared := self.fields.get(name)) and declared.holds_slot:
                require_within(column, 0, self.last_slot, name)
            elif declared or (column.dtype.kind == "f" and not name.startswith("focus_")):
                limits = [declared.least, declared.most] if declared else [-LARGEST, LARGEST]
                values, extra = column[taken], [each[name] for each in also_allowed if name in each]
                if column.dtype.kind == "f":  # A limit that float32 cannot hold has been rounded in the column.
                    limits, extra = (np.array(each, column.dtype).tolist() for each in (limits, extra))
                require((values >= limits[0]) & (values <= limits[1]) | np.isin(values, extra), name)

    def _lowest_free(self, count: int) -> Integers:
        """There must be that many among the used rows."""
        first, span, free = self._full_below, max(count, 64), NOBODY
        while len(free) < count:
            free = (first + np.flatnonzero(self.body.id[first : first + span] == 0)[:count]).astype(np.int32)
            span *= 4
        return free

    def _start(self, slots: Integers, fields: Mapping[str, Field]) -> None:
        for name, each in fields.items():
            if each.start:
                self._writable[name][slots] = each.start

    def _used_bytes(self, name: str) -> NDArray[np.uint8]:
        return self._stores[name][: self.used * self.types[name].itemsize]

    def _add_store(self, name: str, kind: np.dtype[Any]) -> None:
        self._stores[name], self.types[name] = _aligned_zeros(self._capacity * kind.itemsize), kind
        self._make_views(name)

    def _make_views(self, store: str) -> None:
        kind = self.types[store]
        rows = self._stores[store].view(kind.base).reshape(self._capacity, *kind.shape)
        if store.startswith(OWN):
            self.own[store[len(OWN) :]] = rows
            return
        views = {name: rows[name] for name in kind.names or ()}
        if "focus" in views:
            views |= {"focus_" + name: views["focus"][name] for name in TRACK.names or ()}
        writable, shown = self._declared[store]
        writable.memory = self._used_bytes(store).data
        for name, view in views.items():
            self._writable[name], self.columns[name] = view, read_only(view.view())
            setattr(writable, name, view)
            setattr(shown, name, self.columns[name])
            if name in self.fields and self.fields[name].settable:
                self.settable[name] = view
