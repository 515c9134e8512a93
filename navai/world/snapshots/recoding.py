"""Rewriting a saved state for the code and the tuning that there are now."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from navai._arguments import Integers
from navai._errors import FileError
from navai.world.snapshots import carrying
from navai.world.snapshots.migrations import is_built_in
from navai.world.snapshots.notes import Notes
from navai.world.snapshots.renames import Renames, short_name
from navai.world.snapshots.replacing import Replacement
from navai.world.state.behaviour import Behaviour
from navai.world.state.columns import NOBODY, Column, rows_by_number
from navai.world.state.layouts import fields_in
from navai.world.state.profiles import _BODY_SETTINGS
from navai.world.state.saved import Saved, require_within
from navai.world.state.table import OWN, STORE
from navai.world.step import Simulation

_OWN_STORE = STORE + OWN


@dataclass
class Heir:
    """What serves the agents of one of a snapshot's behaviours.

    Attributes:
        behaviour: None if its class has gone.
        replacements: The calls of `replace_behaviour` that led to it.
    """

    behaviour: Behaviour | None
    replacements: Sequence[Replacement] = ()
    slots: Integers = field(default_factory=lambda: NOBODY)


class Recoding:
    """A state that today's behaviours can load, made without changing the world or what is given.

    Attributes:
        saved, behaviours: What to load.
        unasked: What was adapted though neither `adapt` nor a replacement allowed it.
    """

    def __init__(
        self,
        simulation: Simulation,
        saved: Saved,
        heirs: list[Heir],
        renames: Renames,
        notes: Notes,
        *,
        adapt: bool,
        keep_settings: bool,
    ) -> None:
        self._simulation, self._old, self._renames, self._keep_settings = simulation, saved, renames, keep_settings
        self.heirs, self.unasked = heirs, Notes()
        self.saved = Saved(saved.fields | {"layouts": dict(saved.fields["layouts"])}, dict(saved.arrays))
        self.behaviours = list(
            {id(each.behaviour): each.behaviour for each in heirs if each.behaviour is not None}.values()
        )
        self._stateless: list[tuple[Behaviour, Integers]] = []
        self._names = [str(name) for name in saved.fields["states"]]
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._state, self._entered_at = self._field("state"), self._field("entered_at")
        self._stored = {
            key.removeprefix(_OWN_STORE): fields_in(array, saved.fields["layouts"][key])["value"]
            for key, array in saved.arrays.items()
            if key.startswith(_OWN_STORE)
        }
        self._columns: dict[str, Column] = {}
        self._objects: dict[int, dict[str, str]] = {}
        for slot, name, text in saved.fields.get("objects", {"rows": []})["rows"]:
            self._objects.setdefault(slot, {})[name] = text
        for name in self._stored:
            del self.saved.arrays[_OWN_STORE + name], self.saved.fields["layouts"][_OWN_STORE + name]

        cohort, taken = self._field("cohort"), self._field("id") != 0
        require_within(cohort, 0, len(heirs), "cohort")
        require_within(self._state, 0, len(self._names) - 1, "state")
        slots = np.flatnonzero(taken & (cohort != 0)).astype(np.int32)
        for number, rows in rows_by_number(cohort[slots]):
            heirs[number - 1].slots = slots[rows]
        numbers = {id(each): number for number, each in enumerate(self.behaviours, 1)}
        entries: dict[int, dict[str, Any]] = {}
        for heir, stored in zip(heirs, saved.fields["behaviours"], strict=True):
            number = cohort[heir.slots] = numbers.get(id(heir.behaviour), 0)
            said = notes if adapt or heir.replacements else self.unasked
            if heir.behaviour is not None:
                entry = self._carry(heir, heir.behaviour, stored, said, listed=said is notes)
                entries[number] = entry if heir.replacements else entries.get(number, entry)
            elif len(heir.slots):
                self._leave_state(heir.slots)
                text = f"there is no longer a class {short_name(stored['class'])}, so its agents have no behaviour"
                said.add("behaviour", text, heir.slots)
        crowd, said = simulation.settings, notes if adapt else self.unasked
        self.saved.fields.update(
            behaviours=[entries[number] for number in sorted(entries)],
            states=self._names,
            objects={"rows": [[slot, *item] for slot, own in self._objects.items() for item in own.items()]},
            settings=crowd._stored()
            if keep_settings
            else carrying.fitting_settings(crowd, saved.fields["settings"], "the world", NOBODY, said),
        )

    def pass_on_settings(self) -> None:
        """Once it is loaded, give agents the body settings that differ from those that they were saved with."""
        for heir, stored in zip(self.heirs, self._old.fields["behaviours"], strict=True):
            if heir.behaviour is None or (heir.replacements and not heir.behaviour.senses):
                self._simulation.memories.forget(heir.slots)
            if heir.behaviour is not None:
                before = stored["settings"].get("agent", {})
                for name, column in _BODY_SETTINGS.items():
                    if before.get(name, now := getattr(heir.behaviour.settings.agent, name)) != now:
                        self._simulation.tune(heir.slots, column, now)

    def stateless(self) -> list[tuple[Behaviour, Any]]:
        """Once it is loaded, the agents whose state has gone."""
        return [(behaviour, self._simulation.group(self._simulation, slots)) for behaviour, slots in self._stateless]

    def _field(self, name: str) -> Column:
        """One of navai's own, in the new state, to write."""
        for key, layout in self.saved.fields["layouts"].items():
            names = [each[0] for each in layout["fields"]]
            # The first release kept a store of one field under the store's name.
            inner = "value" if key == STORE + name and names == ["value"] else name
            if is_built_in(key) and inner in names:
                if name != "id" and self.saved.arrays[key] is self._old.arrays[key]:
                    self.saved.arrays[key] = self.saved.arrays[key].copy()
                return fields_in(self.saved.arrays[key], layout)[inner]
        raise FileError(f"it has no field {name!r}")

    def _carry(self, heir: Heir, behaviour: Behaviour, stored: Any, notes: Notes, *, listed: bool) -> dict[str, Any]:
        slots, owner, among = heir.slots, stored["class"], self._renames.among
        old = {name: self._stored[name][slots] for name in stored.get("columns", self._stored)}
        if not listed or "columns" not in stored:  # The first release did not say whose each column was.
            named = among(carrying.public(old), carrying.public(behaviour._columns), owner)
            old = {name: each for name, each in old.items() if name in {*behaviour._columns, *named} or each.any()}
        saved_states = self._old.fields["states"][1:]
        states = _composed(saved_states, [each.states for each in heir.replacements])
        states |= among(saved_states, behaviour._state_names, owner)
        columns = _composed(carrying.public(old), [each.columns for each in heir.replacements])
        columns |= among(carrying.public(old), carrying.public(behaviour._columns), owner)

        for name, own in carrying.carried_states(self._names, self._state[slots], behaviour, states, slots, notes):
            if name not in self._numbers:
                self._numbers[name] = len(self._names)
                self._names.append(name)
            self._state[own] = self._numbers[name]
            if not name:
                self._leave_state(own)
                self._stateless.append((behaviour, own))
        self._carry_objects(slots, columns, behaviour)
        for name, values in carrying.carried_columns(old, behaviour, columns, slots, notes).items():
            if name not in self._columns:
                kind = behaviour._columns[name][0]
                self._columns[name] = np.zeros(len(self._state), kind)
                self.saved.put_rows(_OWN_STORE + name, self._columns[name].reshape(-1), kind)
            self._columns[name][slots] = values

        settings, now = stored["settings"], behaviour.settings._stored()
        if self._renames:
            moved = among(carrying.setting_names(settings), carrying.setting_names(now), owner)
            settings = carrying.renamed_settings(settings, moved)
        if self._keep_settings or heir.replacements:
            settings = now
        else:
            settings = carrying.fitting_settings(behaviour.settings, settings, type(behaviour).__name__, slots, notes)
        return {**stored, "settings": settings, "columns": sorted(behaviour._columns)}

    def _carry_objects(self, slots: Integers, columns: dict[str, str], behaviour: Behaviour) -> None:
        if self._objects:
            for slot in self._objects.keys() & slots.tolist():
                renamed = {columns.get(name, name): text for name, text in self._objects[slot].items()}
                self._objects[slot] = {name: text for name, text in renamed.items() if name in behaviour._object_starts}

    def _leave_state(self, slots: Integers) -> None:
        self._state[slots], self._entered_at[slots] = 0, self.saved.fields["time"]


def _composed(names: list[str], steps: list[dict[str, str]]) -> dict[str, str]:
    """What has become of those names that some renamings, one after another, have changed."""
    result = {name: name for name in names} if steps else {}
    for step in steps:
        result = {old: step.get(name, name) for old, name in result.items()}
    return {old: new for old, new in result.items() if old != new}
