"""Values of single agents: setting those that an entry gives, and telling which have been set by hand."""

import dis
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from types import CodeType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import navai
from navai.scenario._classes import look_up
from navai.scenario._entries import INDIVIDUAL
from navai.scenario._nulls import as_written

Columns: TypeAlias = dict[str, NDArray[Any]]

_COLUMN, _REFERENCE = type(navai.column("bool")), type(navai.object_column())
_SETTINGS = {"max_speed": "speed"} | {name: name for name in ("acceleration", "turn_rate", "time_gap", "health")}
_CONSTANTS: dict[str, Any] = {
    "stance": navai.Stance.WALK,
    "stopping_distance": 0,
    "priority": 0,
    "squeezes": True,
    "animates_links": False,
    "visibility": 1,
    "pitch": 0,
    "hover_height": 0,
    "area_filter": None,
    "holds_position": False,
    "name": None,
    "apparent_team": None,
    "keys": frozenset(),
    "overrides": {},
}
_HEIGHT_SHARE = 1.75 / 1.8


def read(agents: navai.Agents, behaviour: navai.AgentBehaviour | None) -> Columns:
    """All that an entry can set, as it is now. Object columns are JSON, since they can be changed in place."""
    columns = {name: np.asarray(getattr(agents, name)) for name in _usual(agents, behaviour)}
    columns["apparent_team"] = np.where(agents.apparent_team == agents.team, np.array(None), agents.apparent_team)
    for name in _object_columns(type(behaviour)):
        columns[name] = np.array(list(map(json.dumps, columns[name])), np.object_)
    return columns


def apply(agents: navai.Agents, behaviour: navai.AgentBehaviour | None, values: Mapping[str, Any]) -> None:
    """Set an entry's values."""
    numeric = _columns(type(behaviour))
    for name in sorted(values, key=lambda name: name != "overrides"):  # First, or they would undo a `max_speed`.
        look_up("agent's value", name, _usual(agents, behaviour))
        value = as_written(values[name]) if name in numeric else values[name]
        if not _is_by_index(value):
            _set(agents, name, value)
            continue
        for index, own in value.items():
            if int(index) >= len(agents):
                raise navai.ArgumentError(f"values.{name} names agent {index}, but there are {len(agents)}, from 0")
            _set(agents[int(index)], name, own)


def _set(agents: navai.Agent | navai.Agents, name: str, value: Any) -> None:
    if name == "overrides":
        agents.override(None if value == {} else value)
    else:
        setattr(agents, name, _parsed(name, value))


def captured(
    agents: navai.Agents,
    behaviour: navai.AgentBehaviour | None,
    written: Mapping[str, Any],
    first: Columns | None,
    played: bool,
) -> dict[str, Any]:
    """An entry's values.

    Args:
        written: Those that it had.
        first: The agents as they were once those had been set, if that is known.
        played: Whether time has passed. Health, and whatever the behaviour itself assigns, are then no set-up.
    """
    values, usual = dict(written), _usual(agents, behaviour)
    kind: type = type(behaviour)
    running = _running(kind) if played else frozenset()
    columns, objects = read(agents, behaviour), _object_columns(kind)
    if any(overrides := columns["overrides"].tolist()):
        for name, setting in _SETTINGS.items():
            usual[name] = np.array([own.get(f"agent.{setting}", usual[name]) for own in overrides])
    for name, now in columns.items():
        if name in running:
            continue
        unusual = _differ(now, usual[name])
        changed = unusual if first is None else _differ(now, first[name])
        if not changed.any():
            continue
        before = _by_index(values.pop(name), len(agents)) if name in values else {}
        each = {index: value for index, value in before.items() if not changed[index]}
        if name in INDIVIDUAL:  # What the entry gave, and has been taken away, needs no line.
            changed[list(before)] &= unusual[list(before)]
        # What follows its behaviour's settings must go on doing so.
        for index in np.flatnonzero(changed & unusual if name in _SETTINGS else changed).tolist():
            if now.dtype.kind != "f" or np.isfinite(now[index]).all():
                each[index] = json.loads(now[index]) if name in objects else plain(name, now[index])
        if each:
            values[name] = _gathered(each, len(agents))
    return values


def of_some(values: Mapping[str, Any], rows: list[int]) -> dict[str, Any]:
    """An entry's values, for some of its agents."""
    kept = {}
    for name, value in values.items():
        if not _is_by_index(value):
            kept[name] = value
            continue
        own = _by_index(value, 0)
        if each := {index: own[row] for index, row in enumerate(rows) if row in own}:
            kept[name] = _gathered(each, len(rows))
    return kept


def joined(parts: Iterable[tuple[list[int], Mapping[str, Any]]], count: int) -> dict[str, Any]:
    """One entry's values, from those for several sets of its rows."""
    whole: dict[str, dict[int, Any]] = {}
    for rows, values in parts:
        for name, value in values.items():
            whole.setdefault(name, {}).update({rows[index]: own for index, own in _by_index(value, len(rows)).items()})
    return {name: _gathered(each, count) for name, each in whole.items()}


def overridden(setting: str, values: Mapping[str, Any], count: int) -> int:
    """For how many of its `count` agents an entry's values replace one of the behaviour's `agent` settings."""
    names = [name for name, own in _SETTINGS.items() if own == setting and name in values]
    return len(_by_index(values[names[0]], count)) if names else 0


def sets_speed(behaviour: navai.AgentBehaviour) -> bool:
    """Whether it assigns `max_speed` as it runs, so that an entry's lasts only until then."""
    kind: type = type(behaviour)
    return "max_speed" in _running(kind)


def _usual(agents: navai.Agents, behaviour: navai.AgentBehaviour | None) -> dict[str, Any]:
    """What each value is on spawning."""
    sizes, settings = (
        agents.world.mesh.sizes[agents[0].size_name if len(agents) else "default"],
        navai.AgentSettings() if behaviour is None else behaviour.settings.agent,
    )
    usual = {"radius": sizes.agent_radius, "height": sizes.agent_height * _HEIGHT_SHARE, **_CONSTANTS}
    usual |= {name: getattr(settings, setting) for name, setting in _SETTINGS.items()}
    usual["leaves_hazards"] = behaviour is not None and behaviour.leaves_hazards
    return usual | _columns(type(behaviour)) | _object_columns(type(behaviour))


def _declared(kind: type) -> dict[str, Any]:
    return {name: value for base in reversed(kind.__mro__) for name, value in vars(base).items()}


def _object_columns(kind: type) -> dict[str, str]:
    """Each one's starting value, as JSON."""
    return {name: each.start for name, each in _declared(kind).items() if isinstance(each, _REFERENCE) and each.start}


def _columns(kind: type) -> dict[str, Any]:
    return {name: value.default for name, value in _declared(kind).items() if isinstance(value, _COLUMN)}


@lru_cache(maxsize=256)
def _running(kind: type) -> frozenset[str]:
    """The values that a run changes. A world does not record who set one, so the behaviour's code is asked."""
    methods = [each for base in kind.__mro__ for name, each in vars(base).items() if name != "start"]
    names = {name for each in methods if hasattr(each, "__code__") for name in _assigned(each.__code__)}
    has_tree = getattr(kind, "tree", None) is not None  # Its actions may be anywhere.
    return frozenset({"health", *names, *_object_columns(kind), *(_columns(kind) if has_tree else ())})


def _assigned(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "STORE_ATTR")
    if "override" in code.co_names:
        yield from ("overrides", *_SETTINGS)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _assigned(inner)


def _differ(now: NDArray[Any], other: Any) -> NDArray[np.bool_]:
    same = np.isclose(now, other, rtol=1e-6, atol=0, equal_nan=True) if now.dtype.kind == "f" else now == other
    return np.asarray(~np.all(same, axis=tuple(range(1, now.ndim))))


def _is_by_index(value: Any) -> bool:
    return isinstance(value, Mapping) and bool(value) and all(str(key).isdecimal() for key in value)


def _by_index(value: Any, count: int) -> dict[int, Any]:
    if _is_by_index(value):
        return {int(index): own for index, own in value.items()}
    return dict.fromkeys(range(count), value)


def _gathered(each: Mapping[int, Any], count: int) -> Any:
    if len(each) == count and all(value == each[0] for value in each.values()) and not _is_by_index(each[0]):
        return each[0]
    return {str(index): each[index] for index in sorted(each)}


def plain(name: str, value: Any) -> Any:
    """One agent's value, as a file holds it."""
    if name == "stance":
        return navai.Stance(value).name.lower()
    if name == "area_filter":
        parts = {} if value is None else {"costs": dict(value.costs), "forbid": list(value.forbid)}
        return {key: part for key, part in parts.items() if part}
    if name == "keys":
        return sorted(value)
    if not isinstance(value, np.generic | np.ndarray):
        return value
    if isinstance(value, np.floating) and value == np.float32(value):
        return float(str(np.float32(value)))  # 0.3, and not 0.30000001192092896.
    return value.tolist()


def _parsed(name: str, value: Any) -> Any:
    if name == "stance" and isinstance(value, str):
        return look_up("stance", value, {each.name.lower(): each for each in navai.Stance})
    if name == "area_filter":
        if not (isinstance(value, Mapping) and value.keys() <= {"costs", "forbid"}):
            raise navai.ArgumentError(f"values.area_filter must be a table of costs and forbid, not {value!r:.60}")
        return navai.AreaFilter(**value) if value else None
    if (
        name in INDIVIDUAL
        and isinstance(value, list)
        and not (name == "keys" and all(isinstance(each, str) for each in value))
    ):
        raise navai.ArgumentError(f"to give each agent its own, write values.{name} by index: {{ 0 = ..., 1 = ... }}")
    return value
