"""Taking behaviours' instances, and their agents, from one version of their classes to the other."""

import copy
import gc
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from navai._errors import ArgumentError, BehaviourError
from navai.files import merged
from navai.mind._behaviour import AgentBehaviour
from navai.mind._hooks import noting
from navai.mind._reloading.revision import Revision
from navai.world import Settings, World
from navai.world.extension import has_served, note_change

_PLAIN = (bool, int, float, str, type(None))
_ASIDE = " set aside"


def in_memory() -> tuple[list[AgentBehaviour], list[World]]:
    """Every behaviour and world. A game may hold a behaviour that has no agents yet, or share one between worlds."""
    gc.collect()
    behaviours, worlds = {*AgentBehaviour._kinds()}, {World, *World.__subclasses__()}
    found = [each for each in gc.get_objects() if type(each) in behaviours or type(each) in worlds]
    running = [each for each in found if isinstance(each, World) and hasattr(each, "_simulation")]
    found += [each for world in running for each in world.behaviours]
    own = {id(each): each for each in found if isinstance(each, AgentBehaviour) and "_trees" not in vars(each)}
    return list(own.values()), running


def carry_over(revision: Revision, everybody: list[AgentBehaviour], worlds: list[World]) -> list[str]:
    """Swap a revision, with each instance staying the object that it is. Returns what was adapted, in words.

    Each world's agents go to a stand-in that has the old columns, and come back once the class has changed. A restore
    follows those two replacements, so earlier snapshots go on working.
    """
    behaviours = [each for each in everybody if type(each) in revision.behaviours]
    kinds = dict.fromkeys(type(each) for each in behaviours)
    olds = {kind: _sample(kind) for kind in kinds}
    revision.swap()
    try:
        news, columns = {kind: _sample(kind) for kind in kinds}, {kind: kind._columns for kind in kinds}
        for world in worlds:
            _check_columns(world)
    finally:
        revision.swap()
    failures: list[BaseException] = []
    notes: list[str] = []
    parked = []
    for behaviour in behaviours:
        now, then = behaviour._columns, columns[type(behaviour)]
        retyped = {name: name + _ASIDE for name in now if name in then and now[name][0] != then[name][0]}
        for world in worlds:
            if has_served(world, behaviour):
                stand_in = _stand_in(behaviour, retyped)
                with noting(failures):
                    world.replace_behaviour(behaviour, stand_in, renamed=retyped)
                parked.append((world, stand_in, behaviour, {aside: name for name, aside in retyped.items()}))
    revision.swap()
    done: set[int] = set()  # Instances may share their settings.
    for behaviour in behaviours:
        old, new = olds[type(behaviour)], news[type(behaviour)]
        special = type(behaviour._settings) is not type(old._settings) is type(new._settings)  # Of a class that stays.
        if id(behaviour._settings) not in done and not special:
            notes += _renew_settings(type(behaviour).__name__, behaviour._settings, old._settings, new._settings)
            done.add(id(behaviour._settings))
        _renew_attributes(vars(behaviour), vars(old), vars(new))
        note_change(behaviour)
    for world, stand_in, behaviour, renamed in parked:
        with noting(failures):
            notes += map(str, world.replace_behaviour(stand_in, behaviour, renamed=renamed))
    if failures and not isinstance(failures[0], BehaviourError):
        raise failures[0]
    return list(dict.fromkeys([*notes, *map(str, failures)]))


def _sample(kind: type[AgentBehaviour]) -> AgentBehaviour:
    """One as its class makes it, which tells what an instance has been given from what it has by default."""
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return kind()
    return kind.__new__(kind)


def _check_columns(world: World) -> None:
    seen: dict[str, tuple[Any, str]] = {}
    for behaviour in world.behaviours:
        owner = type(behaviour).__name__
        for name, (kind, _) in behaviour._columns.items():
            other_kind, other = seen.setdefault(name, (kind, owner))
            if other_kind != kind:
                raise BehaviourError(f"{owner} and {other} give the column {name!r} different types; rename one")


def _stand_in(behaviour: AgentBehaviour, renamed: dict[str, str]) -> AgentBehaviour:
    """A copy that holds for itself all that a world reads from its class, and has no trees."""
    other = copy.copy(behaviour)
    vars(other).update(
        {name: getattr(behaviour, name) for name in ("_state_names", "_object_starts", "_machine", "_exits")},
        senses=behaviour.senses,
        leaves_hazards=behaviour.leaves_hazards,
        _settings=behaviour._settings.model_copy(deep=True),
        _columns={renamed.get(name, name): column for name, column in behaviour._columns.items()},
        _trees=(),
    )
    return other


def _renew_attributes(own: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> None:
    """Take what the constructor now sets, where that is new or the instance has kept the old plain value."""
    for name, value in new.items():
        untouched = name in old and isinstance(own.get(name), _PLAIN) and isinstance(old[name], _PLAIN)
        if name not in own or (untouched and own[name] == old[name] and isinstance(value, _PLAIN)):
            own[name] = copy.copy(value)


def _renew_settings(owner: str, settings: Settings, old: Settings, new: Settings) -> list[str]:
    """Keep the values that were not the defaults, and take the new defaults for the rest."""
    result = new.model_copy(deep=True)
    waiting = list(_changes(settings, old, new))
    with suppress(ArgumentError):  # Together at first, for rules that link two settings.
        everything: dict[str, Any] = {}
        for _, change in waiting:
            everything = merged(everything, change)
        result.assign(everything)
        waiting = []
    notes = []
    for name, change in waiting:
        try:
            result.assign(change)
        except ArgumentError:
            notes.append(f"the setting {name} of {owner} can no longer have its value, so it takes its default")
    _become(settings, result)
    return notes


def _changes(settings: Settings, old: Any, new: Settings) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each value that differs from its old default and still has a place, by dotted name and as nested values."""
    for name, value in settings:
        if name not in type(new).model_fields:
            continue
        if isinstance(value, Settings) and isinstance(getattr(new, name), Settings):
            for inner, change in _changes(value, getattr(old, name, None), getattr(new, name)):
                yield f"{name}.{inner}", {name: change}
        elif (dumped := settings.model_dump(include={name})) != (old and old.model_dump(include={name})):
            yield name, dumped


def _become(settings: Settings, other: Settings) -> None:
    """Take another's class and values, keeping the groups that a game or a tool may hold."""
    values = dict(vars(other))
    for name, value in values.items():
        if isinstance(value, Settings) and isinstance(own := vars(settings).get(name), Settings):
            _become(own, value)
            values[name] = own
    object.__setattr__(settings, "__class__", type(other))
    object.__setattr__(settings, "__dict__", values)
    for name in ("__pydantic_fields_set__", "__pydantic_private__"):
        object.__setattr__(settings, name, getattr(other, name))
    note_change(settings)
