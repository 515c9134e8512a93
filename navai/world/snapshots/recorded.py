"""Marking a public call as one that a recording logs, and that a file may therefore have replayed."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

_MethodT = TypeVar("_MethodT", bound=Callable[..., Any])
SET = "set"  # What a file calls an assignment to an agent's attribute or column.
_MARK = "_recorded_as"


def recorded(method: _MethodT) -> _MethodT:
    """Send a method of `World`, `Agent` or `Agents` through the world's recorder, if it has one.

    A method that lacks this is still replayed rightly, as the change that it made, but takes more room in the file.
    """
    name = SET if method.__name__ == "__setattr__" else method.__name__.removeprefix("_")

    @functools.wraps(method)
    def call(self: Any, /, *arguments: Any, **options: Any) -> Any:
        recorder = self._simulation.recorder
        if recorder is not None and not recorder._inside:
            return recorder._take(name, method, self, arguments, options)
        return method(self, *arguments, **options) if options else method(self, *arguments)

    setattr(call, _MARK, name)
    return call  # type: ignore[return-value]


def is_recorded(kind: type, name: str) -> bool:
    """Whether a class has a recorded method of that very name."""
    return getattr(getattr(kind, name, None), _MARK, None) == name
