"""The values of behaviours' object columns."""

import json
from collections.abc import Container, Mapping
from typing import Any

from navai._arguments import Integers, as_integer, as_name
from navai.world.state.json_values import as_json_value
from navai.world.state.kept import KeptDict
from navai.world.state.profiles import Profiles
from navai.world.state.saved import Part, Saved, require
from navai.world.state.table import Table


class Objects(Part):
    """An agent's value is made when it is first read, and saved only if it differs from what would be made."""

    what = "an object column"

    def __init__(self, table: Table, profiles: Profiles) -> None:
        self._table, self._profiles = table, profiles
        self._values: dict[int, dict[str, Any]] = {}  # By slot.
        self._saved: KeptDict | None = None

    def changed(self) -> None:
        self._saved = None

    def get(self, name: str, slot: int) -> Any:
        """An agent's own value. It is None for one whose behaviour lacks the column."""
        own = self._values.setdefault(slot, {})
        if name not in own:
            own[name] = as_json_value(json.loads(self._default(name, slot)), self)
        return own[name]

    def set(self, name: str, slots: list[int], values: list[Any]) -> None:
        """Give each its own copy of a value, or raise and change nothing."""
        for slot, value in zip(slots, [as_json_value(value, self) for value in values], strict=True):
            self._values.setdefault(slot, {})[name] = value
        self.changed()

    def forget(self, slots: Integers) -> None:
        """Drop some agents' values."""
        for slot in slots.tolist() if self._values else ():
            if self._values.pop(slot, None):
                self.changed()

    def rename(self, slots: Integers, names: Mapping[str, str], kept: Container[str]) -> None:
        """Carry some agents' values over to the columns of their next behaviour."""
        for slot in self._values.keys() & slots.tolist() if self._values else ():
            values = {
                names.get(key, key): each for key, each in self._values[slot].items() if self._is_set(key, slot, each)
            }
            self._values[slot] = {name: value for name, value in values.items() if name in kept}
            self.changed()

    def save(self, saved: Saved) -> None:
        if self._saved is None:
            self._saved = KeptDict(
                rows=[
                    [slot, name, json.dumps(value)]
                    for slot, own in sorted(self._values.items())
                    for name, value in sorted(own.items())
                    if self._is_set(name, slot, value)
                ]
            )
        saved.fields["objects"] = self._saved

    def load(self, saved: Saved) -> None:
        self._values, self._saved = {}, None
        for slot, name, text in saved.fields.get("objects", {"rows": []})["rows"]:
            own = self._values.setdefault(as_integer("an object's slot", slot, 0, self._table.last_slot), {})
            own[as_name("an object column", name)] = as_json_value(json.loads(text), self)

    def validate(self) -> None:
        require(self._table.body.id[list(self._values)] != 0, "object's agent")

    def _is_set(self, name: str, slot: int, value: Any) -> bool:
        return json.dumps(value) != self._default(name, slot)

    def _default(self, name: str, slot: int) -> str:
        behaviour = self._profiles.all[self._profiles.columns.cohort.item(slot)].behaviour
        return "null" if behaviour is None else str(behaviour._object_starts.get(name, "null"))
