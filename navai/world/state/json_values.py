"""Lists and dictionaries that take only what JSON can hold, and tell their owner of every change."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Protocol, Self, SupportsIndex

import numpy as np

from navai._arguments import suggest
from navai._errors import ArgumentError, BadKeyError
from navai.world.state.selection import Selection

_DEEPEST = 64
_LARGEST = 10**300

_MOST_SUGGESTED = 200  # A game may catch the error on every step, so the search for a likely key is short.


class Owner(Protocol):
    """What holds some values."""

    what: str

    def changed(self) -> None:
        """One of them is about to change."""


class Unowned:
    """The owner of a value that is only being checked."""

    def __init__(self, what: str) -> None:
        self.what = what

    def changed(self) -> None:
        """Nothing depends on it."""


def as_json_value(value: Any, owner: Owner, depth: int = 0) -> Any:
    """A copy, in which tuples and arrays are lists. Raises unless saving and loading would give it back."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int) and abs(value) < _LARGEST:
        return int(value)
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    if depth > _DEEPEST:
        raise ArgumentError(f"{owner.what} takes values nested up to {_DEEPEST} deep, and none that holds itself")
    if isinstance(value, list | tuple):
        return JsonList(value, owner, depth + 1)
    if isinstance(value, Mapping):
        return JsonDict(value, owner, depth + 1)
    advice = "use None, a flag, a finite number, a string, or a list or dictionary of them"
    if isinstance(value, Selection):
        advice = "store its `id`, and get it back with `world.agent(id)`"
    elif isinstance(value, set | frozenset):
        advice = "store `sorted(...)` of it"
    shown = "a number that large" if isinstance(value, int) else reprlib.repr(value)
    raise ArgumentError(f"{owner.what} is saved as JSON, which cannot hold {shown}; {advice}")


def _noting(method: Any) -> Any:
    def call(self: Any, *arguments: Any, **options: Any) -> Any:
        self._owner.changed()
        return method(self, *arguments, **options)

    return call


class JsonList(list[Any]):
    """A list within a saved value."""

    __slots__ = ("_depth", "_owner")

    def __init__(self, items: Iterable[Any], owner: Owner, depth: int) -> None:
        self._owner, self._depth = owner, depth
        super().__init__(as_json_value(item, owner, depth) for item in items)

    pop, remove, clear, sort, reverse, __delitem__ = map(
        _noting, (list.pop, list.remove, list.clear, list.sort, list.reverse, list.__delitem__)
    )

    def append(self, item: Any) -> None:
        self.insert(len(self), item)

    def insert(self, index: SupportsIndex, item: Any) -> None:
        super().insert(index, self._checked([item])[0])

    def extend(self, items: Iterable[Any]) -> None:
        super().extend(self._checked(items))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, self._checked(value) if isinstance(index, slice) else self._checked([value])[0])

    def __iadd__(self, items: Iterable[Any]) -> Self:  # type: ignore[misc]
        self.extend(items)
        return self

    def __imul__(self, times: SupportsIndex) -> Self:
        self[:] = list(self) * times
        return self

    def __reduce_ex__(self, _: SupportsIndex) -> tuple[Any, ...]:
        return list, (list(self),)

    def _checked(self, items: Iterable[Any]) -> list[Any]:
        self._owner.changed()
        return [as_json_value(item, self._owner, self._depth) for item in items]


class JsonDict(dict[str, Any]):
    """A dictionary within a saved value."""

    __slots__ = ("_depth", "_owner")

    def __init__(self, items: Mapping[Any, Any], owner: Owner, depth: int) -> None:
        self._owner, self._depth = owner, depth
        super().__init__(self._checked(items))

    pop, popitem, clear, __delitem__ = map(_noting, (dict.pop, dict.popitem, dict.clear, dict.__delitem__))

    def __missing__(self, key: object) -> Any:
        raise BadKeyError(f"there is no key {key!r}; {suggest(str(key), list(islice(self, _MOST_SUGGESTED)))}")

    def update(self, *others: Any, **named: Any) -> None:
        checked = self._checked(dict(*others, **named))
        self._owner.changed()
        super().update(checked)

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.update({key: value})

    def __ior__(self, other: Any) -> Self:  # type: ignore[override,misc]
        self.update(other)
        return self

    def __reduce_ex__(self, _: SupportsIndex) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _checked(self, items: Mapping[Any, Any]) -> dict[str, Any]:
        for key in items:
            if not isinstance(key, str):
                raise ArgumentError(
                    f"{self._owner.what} is saved as JSON, whose keys are strings; use str({reprlib.repr(key)})"
                )
        return {str.__str__(key): as_json_value(value, self._owner, self._depth) for key, value in items.items()}
