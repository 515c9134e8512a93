"""Playing a recording whose rows were laid out by another version.

Its hashes and its changed bytes mean something only in that layout, so the present state is put into it for them.
"""

import json
from collections.abc import Mapping

import numpy as np

from navai.world.recording.state import State
from navai.world.snapshots.migrations import RENAMED_ARRAYS, is_built_in, is_version_1, with_new_names
from navai.world.state.columns import Column, Field
from navai.world.state.layouts import Layout, assembled, check_growth, fields_in, flat_type
from navai.world.state.table import STORE

_KEPT = STORE + "kept "


class RecordedLayout:
    """The parts and the rows of a recording's first state, beside those of a present one."""

    def __init__(self, recorded: State, present: State, declared: Mapping[str, Field]) -> None:
        self._starts = {name: each.start for name, each in declared.items() if each.start}
        layouts = json.loads(recorded.fields["layouts"])
        self._old: dict[str, Layout] = {key: each for key, each in layouts.items() if is_built_in(key)}
        self._new = {key: each for key, each in json.loads(present.fields["layouts"]).items() if is_built_in(key)}
        self._others = {key: each for key, each in layouts.items() if not key.startswith(STORE)}
        self._fields, self._arrays = set(recorded.fields), set(recorded.arrays)
        self._version_1 = is_version_1(layouts)
        self._renamed = {key: with_new_names(each) if self._version_1 else each for key, each in self._old.items()}
        self.is_current = self._old == self._new
        sizes = (sum(flat_type(each).itemsize for each in stores.values()) for stores in (self._new, self._old))
        check_growth(*sizes)

    def as_recorded(self, state: State) -> State:
        """A present state as the version that made the recording would have stored it."""
        if self.is_current:
            return state
        used, layouts = json.loads(state.fields["used"]), json.loads(state.fields["layouts"])
        columns: dict[str, Column] = {}
        for key, layout in self._new.items():
            columns |= fields_in(state.arrays[key], layout)
        names = {new: old for old, new in RENAMED_ARRAYS.items() if self._version_1}
        arrays = {names.get(key, key): array for key, array in state.arrays.items() if key not in self._new}
        arrays = {key: each for key, each in arrays.items() if key in self._arrays or key.startswith(STORE)}
        for key in arrays.keys() & self._others.keys():
            if (own := layouts[key]) != self._others[key]:
                arrays[key] = assembled(fields_in(arrays[key], own), len(arrays[key]) // own["size"], self._others[key])
        arrays |= {key: assembled(columns, used, layout) for key, layout in self._renamed.items()}
        stores = self._old | {key: each for key, each in layouts.items() if key in arrays and key not in self._new}
        layouts = {key: stores[key] for key in sorted(stores) if key.startswith(STORE)} | self._others
        fields = {name: text for name, text in state.fields.items() if name in self._fields}
        return State(fields | {"layouts": json.dumps(layouts)}, arrays)

    def completed(self, changed: State, before: State) -> State:
        """A state in the recorded layout, with the fields that it has no room for as they were before the change."""
        if self.is_current:
            return changed
        layouts, arrays = json.loads(changed.fields["layouts"]), dict(changed.arrays)
        body = STORE + "body"
        ids, old_ids = (
            fields_in(state.arrays[body], stores[body])["id"]
            for state, stores in ((changed, self._old), (before, self._new))
        )
        staying = np.flatnonzero(ids[: len(old_ids)] == old_ids[: len(ids)])
        recorded = {field[0] for layout in self._renamed.values() for field in layout["fields"]}
        for key, layout in self._new.items():
            if fields := [field for field in layout["fields"] if field[0] not in recorded]:
                rows = np.zeros((len(ids), layout["size"]), np.uint8)
                for name, values in fields_in(rows, layout).items():
                    values[:] = self._starts.get(name, 0)
                rows[staying] = before.arrays[key].reshape(-1, layout["size"])[staying]
                layouts[_KEPT + key], arrays[_KEPT + key] = layout | {"fields": fields}, rows.ravel()
        for key, layout in json.loads(before.fields["layouts"]).items():
            if key not in layouts and not key.startswith(STORE):
                layouts[key], arrays[key] = layout, before.arrays[key]
        return State(before.fields | changed.fields | {"layouts": json.dumps(layouts)}, arrays)
