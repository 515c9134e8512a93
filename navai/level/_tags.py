"""The tags that mark up a level: `[area=mud cost=3]` in a node's name, or `nav_area` and `nav_cost` in its extras."""

import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from navai._arguments import as_choice, suggest
from navai._errors import ArgumentError, LevelError, NavaiWarning

PREFIX = "nav_"
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_WORDS = {"true": True, "yes": True, "1": True, "1.0": True, "false": False, "no": False, "0": False, "0.0": False}


def _flag(value: object) -> bool:
    return _WORDS[str(value).strip().lower()]


def _name(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError
    return value.strip()


def _amount(value: Any) -> float:
    if isinstance(value, bool) or not 0 <= float(value) <= 1e6:
        raise ValueError
    return float(value)


def _group(value: object) -> str | None:
    word = str(value).strip()
    return word if word.lower() not in _WORDS else "" if _flag(word) else None


_FLAGS = (
    "ignore",
    "unwalkable",
    "see_through",
    "clip",
    "volume",
    "door",
    "open",
    "link",
    "one_way",
    "single_file",
    "route",
    "stop",
)
READERS: dict[str, Callable[[Any], Any]] = dict.fromkeys(_FLAGS, _flag) | {
    "area": _name,
    "to": _name,
    "cost": _amount,
    "duration": _amount,
    "spawn": _group,
}
_REFUSALS = (KeyError, TypeError, ValueError, OverflowError)
_WANTED: dict[object, str] = {
    _flag: "true or false",
    _name: "a name",
    _amount: "a number from 0 to 1e6",
    _group: "a group's name",
}


def split_name(name: str) -> tuple[str, dict[str, Any]]:
    """A node's name without its tags, and the tags as they are written in it."""
    written: dict[str, Any] = {}

    def take(brackets: re.Match[str]) -> str:
        words = [word.partition("=") for word in re.sub(r"\s*=\s*", "=", brackets[1]).replace(",", " ").split()]
        pairs = {_spelling(key): value if sign else True for key, sign, value in words}
        if not pairs.keys() & READERS.keys():
            return brackets[0]  # Other tools put brackets in names too.
        written.update(pairs)
        return ""

    plain = re.sub(r"\s+(?=\.\d+$)", "", _BRACKETS.sub(take, name).strip()) if "[" in name else name
    return plain or name, written


def read_tags(name: str, extras: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A node's name without its tags, and the tags. Extras win over the name."""
    plain, written = split_name(name)
    for key, value in extras.items():
        if isinstance(key, str) and (spelt := _spelling(key)).startswith(PREFIX):
            written[spelt.removeprefix(PREFIX)] = value
    tags = {}
    for key, value in written.items():
        if key not in READERS:
            warnings.warn(f"node {name!r} has the unknown tag {key!r}; {suggest(key, READERS)}", NavaiWarning, 2)
            continue
        try:
            tags[key] = READERS[key](value)
        except _REFUSALS:
            raise LevelError(f"node {name!r}: its tag {key} must be {_WANTED[READERS[key]]}, not {value!r}") from None
    return plain, tags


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


def _spelling(key: str) -> str:
    return key.strip().lower().replace("-", "_")
