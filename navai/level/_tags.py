"""The tags that mark up a level: `[area=mud cost=3]` in a node's name, or `nav_area` and `nav_cost` in its extras."""

import re
import reprlib
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from navai._arguments import as_choice, suggest
from navai._errors import ArgumentError, LevelError, NavaiWarning
from navai.level._tag_syntax import FLAGS, PREFIX, property_key, split_name

__all__ = ["INHERITED", "PREFIX", "READERS", "as_extras", "read_tags", "valid_tags", "valid_values"]

INHERITED = ("ignore", "unwalkable", "see_through", "clip", "area")
_WORDS = {"true": True, "yes": True, "1": True, "1.0": True, "false": False, "no": False, "0": False, "0.0": False}
_SWITCHES = _WORDS | {"on": True, "off": False}
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d{1,2}$)")  # Before three digits, it may mark thousands.


def _flag(value: object) -> bool:
    return _SWITCHES[str(value).strip().lower()]


def _name(value: object) -> str:
    if isinstance(value, dict):  # Blender writes a property that points at an object as {"name": ..., "type": ...}.
        value = value.get("name")
    if not isinstance(value, str) or not value.strip():
        raise ValueError
    return value.strip()


def _amount(value: Any) -> float:
    number = float(_DECIMAL_COMMA.sub(".", value) if isinstance(value, str) else value)
    if isinstance(value, bool) or not 0 <= number <= 1e6:
        raise ValueError
    return number


def _group(value: object) -> str | None:
    word = str(value).strip()
    return word if word.lower() not in _WORDS else "" if _flag(word) else None


def _names(value: object) -> list[str]:
    return [_name(each) for each in (value if isinstance(value, list | tuple) else re.split("[,+]", _name(value)))]


def _delay(value: object) -> float | None:
    return None if value is False or str(value).strip().lower() == "never" else _amount(value)


READERS: dict[str, Callable[[Any], Any]] = dict.fromkeys(FLAGS, _flag) | {
    "area": _name,
    "to": _name,
    "cost": _amount,
    "duration": _amount,
    "spawn": _group,
    "opens_for": _names,
    "key": _name,
    "opening_time": _amount,
    "shuts_after": _delay,
    "station": _name,
    "activity": _name,
    "damage": _amount,
}
_REFUSALS = (KeyError, TypeError, ValueError, OverflowError)
_WANTED: dict[object, str] = {
    _flag: "true or false",
    _name: "a name",
    _amount: "a number from 0 to 1e6",
    _names: "a team's name, or several joined by +",
    _delay: "a number from 0 to 1e6, or never",
    _group: "a group's name",
}


def read_tags(name: str, extras: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A node's name without its tags, and the tags. Extras win over the name."""
    plain, written, doubts = split_name(name)
    tags = {}
    for key, value in (written | _properties(extras)).items():
        if key not in READERS:
            doubts.append(f"has the unknown tag {key!r}; {suggest(key, READERS)}")
            continue
        try:
            tags[key] = READERS[key](value)
        except _REFUSALS:
            fault = f"written as {key}=VALUE" if value is True else f"not {reprlib.repr(value)}"
            raise LevelError(f"node {name!r}: its tag {key} must be {_WANTED[READERS[key]]}, {fault}") from None
    for doubt in doubts:
        warnings.warn(f"node {name!r} {doubt}", NavaiWarning, 2)
    return plain, tags


def valid_tags(name: str, extras: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The same, but passing over what is wrong in silence: the node may yet be left out, or tagged again."""
    plain, written, _ = split_name(name)
    return plain, valid_values(written | _properties(extras)) if written or extras else {}


def valid_values(written: Mapping[str, Any]) -> dict[str, Any]:
    """The values of those tags that can be read."""
    tags = {}
    for key, value in written.items():
        with suppress(*_REFUSALS):
            tags[key] = READERS[key](value)
    return tags


def as_extras(tags: Mapping[str, Any]) -> dict[str, Any]:
    """Tags given as arguments, checked and in the form that a node's extras hold them."""
    extras = {}
    for key, value in tags.items():
        reader = READERS[as_choice("a tag", key, READERS)]
        try:
            read = reader(value)
        except _REFUSALS:
            raise ArgumentError(f"{key} must be {_WANTED[reader]}, not {value!r}") from None
        extras[PREFIX + key] = False if read is None else read
    return extras


def _properties(extras: Mapping[str, Any]) -> dict[str, Any]:
    return {tag: value for key, value in extras.items() if isinstance(key, str) and (tag := property_key(key))}
