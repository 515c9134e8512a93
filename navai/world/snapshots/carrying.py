"""Carrying agents' states and columns, and a behaviour's settings, from one version of its code to another."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from navai._arguments import Booleans, Integers
from navai._errors import ArgumentError
from navai.world.settings.base import Settings
from navai.world.snapshots.notes import Notes
from navai.world.state.behaviour import Behaviour, is_private, public_name
from navai.world.state.columns import Column, rows_by_number

Path = tuple[str, ...]


def public(columns: Iterable[str]) -> list[str]:
    """Those that a user declared, and not a tree or a state machine."""
    return [public_name(name) for name in columns if not is_private(name)]


def carried_states(
    names: list[str], numbers: Column, heir: Behaviour, renamed: Mapping[str, str], slots: Integers, notes: Notes
) -> Iterator[tuple[str, Integers]]:
    """Each state that some agents are now in, with their slots; "" for one that has gone. It skips those in none."""
    for number, rows in rows_by_number(numbers):
        if number:
            name = renamed.get(names[number], names[number])
            if name not in heir._state_names:
                result = "enter the initial one" if heir._state_names else "are in none"
                text = f"{type(heir).__name__} no longer has the state {name!r}, so those who were in it {result}"
                notes.add("state", text, slots[rows])
                name = ""
            yield name, slots[rows]


def carried_columns(
    old: Mapping[str, Column], heir: Behaviour, renamed: Mapping[str, str], slots: Integers, notes: Notes
) -> dict[str, Column]:
    """Some agents' values for each of a behaviour's columns, from those that they had."""
    owner = type(heir).__name__
    kinds = {public_name(name): name.removesuffix(public_name(name)) for name in old}
    renamed = {kinds.get(name, "") + name: kinds.get(name, "") + new for name, new in renamed.items()}
    sources = {name: name for name in old if name not in renamed} | {new: name for name, new in renamed.items()}
    values = {}
    for name, (kind, default) in heir._columns.items():
        values[name] = np.full((len(slots), *kind.shape), default, kind.base)
        if sources.get(name) in old and (unfit := _fill(values[name], old[sources[name]])).any():
            text = f"the column {name!r} of {owner} cannot hold some of its old values, so they take its default"
            notes.add("value", text, slots[unfit])
    kept = {sources.get(name) for name in values}
    for name in public(name for name in old if name not in kept and len(slots)):
        notes.add("column", f"{owner} no longer has the column {name!r}, so its saved values are dropped", slots)
    return values


def _fill(new: Column, old: Column) -> Booleans:
    """Copy the rows that fit, and return which do not."""
    if new.ndim != old.ndim:
        return np.ones(len(new), np.bool_)
    items = tuple(range(1, old.ndim))
    common = tuple(slice(min(lengths)) for lengths in zip(new.shape, old.shape, strict=True))
    before = old[common]
    with np.errstate(all="ignore"):
        after = before.astype(new.dtype)
        # A float may be rounded, since that is what narrowing it means.
        rounded = after.dtype.kind == before.dtype.kind == "f"
        changed = np.isinf(after) != np.isinf(before) if rounded else after.astype(before.dtype) != before
    changed |= (after < 0) & (before >= 0) | (after > 0) & (before <= 0)
    unfit: Booleans = changed.any(axis=items) | ((before != 0).sum(axis=items) != (old != 0).sum(axis=items))
    new[common][~unfit] = after[~unfit]
    return unfit


def setting_names(values: Mapping[str, Any], prefix: str = "") -> list[str]:
    """Every setting and group, as "vision.walk.range"."""
    inner = (setting_names(each, f"{prefix}{name}.") for name, each in values.items() if isinstance(each, dict))
    return [*(prefix + name for name in values), *(name for names in inner for name in names)]


def renamed_settings(values: dict[str, Any], renamed: Mapping[str, str]) -> dict[str, Any]:
    """Stored settings, with some under other names."""
    moves = []
    for old, new in renamed.items():
        value: Any = values
        for name in old.split("."):
            value = value[name]
        moves.append((tuple(new.split(".")), value))
    gone = {tuple(old.split(".")) for old in renamed}

    def without(group: dict[str, Any], path: Path) -> dict[str, Any]:
        kept = ((name, each) for name, each in group.items() if (*path, name) not in gone)
        return {name: without(each, (*path, name)) if isinstance(each, dict) else each for name, each in kept}

    result = without(values, ())
    for path, value in moves:
        result = _with(result, path, value)
    return result


def fitting_settings(settings: Settings, values: dict[str, Any], owner: str, slots: Integers, notes: Notes) -> Any:
    """Stored settings, without those that their class now refuses."""

    def fits(trial: dict[str, Any]) -> bool:
        with suppress(ArgumentError):
            type(settings)(**settings._known(trial))
            return True
        return False

    if values == settings._stored() or fits(values):
        return values
    kept: dict[str, Any] = {}
    waiting = dict(_leaves(settings, values, ()))
    while True:  # A rule that links two settings may take one only once it has the other.
        count = len(waiting)
        for path, value in list(waiting.items()):
            if fits(trial := _with(kept, path, value)):
                kept = trial
                del waiting[path]
        if len(waiting) == count:
            break
    for path, value in waiting.items():
        text = f"the setting {'.'.join(path)} of {owner} can no longer be {value!r}, so it takes its default"
        notes.add("setting", text, slots)
    return kept


def _leaves(settings: Settings, values: Mapping[str, Any], path: Path) -> Iterator[tuple[Path, Any]]:
    for name, own in settings:
        if isinstance(own, Settings) and isinstance(values.get(name), dict):
            yield from _leaves(own, values[name], (*path, name))
        elif name in values:
            yield (*path, name), values[name]


def _with(values: dict[str, Any], path: Path, value: Any) -> dict[str, Any]:
    return values | {path[0]: _with(values.get(path[0], {}), path[1:], value) if path[1:] else value}
