"""Stored forms that are kept for as long as they hold, so that a recording pays nothing for what stands still."""

import json
import zlib
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")


class _Text(str):
    """JSON, with the value that it was made from."""

    value: Any

    @cached_property
    def crc(self) -> int:
        return zlib.crc32(self.encode())


class _Rows(list[Any]):
    text: str


class KeptDict(dict[str, Any]):
    """A field of a saved state. It must never change, and must hold only what JSON would give back: no tuples."""

    @cached_property
    def text(self) -> str:
        """What `json.dumps` would make of it."""
        items = (
            f"{json.dumps(name)}: {value.text if isinstance(value, _Rows) else json.dumps(value)}"
            for name, value in self.items()
        )
        text = _Text("{" + ", ".join(items) + "}")
        text.value = dict(self)  # A copy, since a circle would wait for the collector.
        return text


class Listing(Generic[_T]):
    """Makes the rows of things that are replaced, never changed. Each thing's row is made once."""

    def __init__(self, row: Callable[[int, _T], list[Any]]) -> None:
        self._row = row
        self._made: dict[int, tuple[_T, list[Any], str]] = {}

    def rows(self, things: Mapping[int, _T]) -> list[Any]:
        """A value for a `KeptDict`."""
        before = self._made
        self._made = {
            number: old if (old := before.get(number)) and old[0] is thing else self._make(number, thing)
            for number, thing in things.items()
        }
        rows = _Rows([row for _, row, _ in self._made.values()])
        rows.text = "[" + ", ".join([text for _, _, text in self._made.values()]) + "]"
        return rows

    def _make(self, number: int, thing: _T) -> tuple[_T, list[Any], str]:
        row = self._row(number, thing)
        return thing, row, json.dumps(row)


def as_json(value: Any) -> str:
    """A field's text."""
    return value.text if isinstance(value, KeptDict) else json.dumps(value, default=str)


def value_of(text: str) -> Any:
    """The reverse of `as_json`. The result must not be changed."""
    return text.value if isinstance(text, _Text) else json.loads(text)


def crc_of(text: str) -> int:
    """A CRC-32."""
    return text.crc if isinstance(text, _Text) else zlib.crc32(text.encode())
