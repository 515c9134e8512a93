"""Who opens a door, and how: between a scenario's entries and the door's attributes."""

from collections.abc import Mapping
from typing import Any

import navai
from navai.scenario._entries import NEVER, DoorChange, DoorRules, DoorState

USUAL_RULES: Mapping[str, Any] = {"opens_for": frozenset(), "key": None, "opening_time": 0.5, "shuts_after": 1.0}
_FOR_NONE = {"key": "", "shuts_after": NEVER}


def rules_of(door: navai.Door) -> dict[str, Any]:
    """Its attributes that `DoorChange` has."""
    return {name: getattr(door, name) for name in DoorChange.model_fields}


def attributes_in(entry: DoorRules | DoorState) -> dict[str, Any]:
    """The attributes that an entry sets."""
    if isinstance(entry, str):
        return {"is_open": entry == "open"}
    given = {name: value for name in (*USUAL_RULES, "is_open") if (value := getattr(entry, name, None)) is not None}
    given |= {name: None for name, word in _FOR_NONE.items() if given.get(name) == word}
    return given | ({"opens_for": frozenset(given["opens_for"])} if "opens_for" in given else {})


def written_rules(door: navai.Door, old: DoorRules | DoorState | None, *starts: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that make a door what it is now, from any of some starts. Those of `old` stay, mended if need be."""
    before, fields = {} if old is None else attributes_in(old), {}
    for name in USUAL_RULES:
        value = getattr(door, name)
        if name in before and before[name] == value:
            fields[name] = getattr(old, name)
        elif name in before or any(start[name] != value for start in starts):
            fields[name] = sorted(value) if name == "opens_for" else _FOR_NONE[name] if value is None else value
    return fields


def state_of(door: navai.Door, is_open: bool, old: DoorState | None, *starts: Mapping[str, Any]) -> DoorState:
    """Its entry in `doors`. The first of `starts` is how it came."""
    if rules := written_rules(door, old, *starts):
        unsaid = isinstance(old, DoorChange) and old.is_open is None and starts[0].get("is_open") == is_open
        return DoorChange(is_open=None if unsaid else is_open, **rules)
    return "open" if is_open else "shut"
