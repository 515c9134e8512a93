"""Checked access to a glTF document's JSON. Every error names the place, such as `accessors[3].count`."""

import reprlib
import sys
from collections.abc import Collection
from typing import Any, NoReturn, TypeVar, cast

from navai._errors import LevelError

_T = TypeVar("_T")
_MAX_INTEGER = 2**53
_MAX_FLOAT = sys.float_info.max
_NUMBER_TYPES = (int, float)  # Compared by type, since a bool is an instance of int.


class Fields:
    """One JSON object, and where it stands. A null counts as absent, since some writers put one for every default."""

    __slots__ = ("place", "values")

    def __init__(self, values: object, place: str) -> None:
        if not isinstance(values, dict):
            raise LevelError(f"{place or 'the document'} must be an object, not {reprlib.repr(values)}")
        self.values: dict[str, Any] = values
        self.place = place

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def place_of(self, key: str) -> str:
        """Where a field stands."""
        return f"{self.place}.{key}" if self.place else key

    def refuse(self, key: str, wanted: str) -> NoReturn:
        """Raise, saying what a field holds and what it should."""
        found = f"is {reprlib.repr(self.values[key])}" if key in self else "is missing"
        raise LevelError(f"{self.place_of(key)} {found}; it must be {wanted}")

    def child(self, key: str) -> "Fields":
        """An object; empty if absent."""
        return Fields({} if (value := self.values.get(key)) is None else value, self.place_of(key))

    def children(self, key: str) -> "list[Fields]":
        """A list of objects; empty if absent."""
        place = self.place_of(key)
        return [Fields(item, f"{place}[{index}]") for index, item in enumerate(self._list(key))]

    def count(self, key: str) -> int:
        """The length of a list; 0 if absent."""
        return len(self._list(key))

    def entry(self, key: str, index: int) -> "Fields":
        """One object of a list, for long lists of which little is needed."""
        return Fields(self.values[key][index], f"{self.place_of(key)}[{index}]")

    def extension(self, *names: str) -> "Fields | None":
        """The first of these extensions that the object has."""
        if "extensions" not in self:
            return None
        extensions = self.child("extensions")
        return next((extensions.child(name) for name in names if name in extensions), None)

    def extras(self) -> dict[str, Any]:
        """Custom properties. glTF allows any value here, but only an object has names to look up."""
        extras = self.values.get("extras")
        return extras if isinstance(extras, dict) else {}

    def text(self, key: str) -> str:
        """A string; empty if absent."""
        value = self.values.get(key)
        if value is None:
            return ""
        if not isinstance(value, str):
            self.refuse(key, "a string")
        # JSON can spell half of a surrogate pair, which could then be neither printed nor saved.
        return value if value.isascii() else value.encode(errors="replace").decode()

    def texts(self, key: str) -> list[str]:
        """A list of strings; empty if absent."""
        values = self._list(key)
        if not all(isinstance(value, str) for value in values):
            self.refuse(key, "a list of strings")
        return values

    def flag(self, key: str) -> bool:
        """True or false; false if absent."""
        if key in self and not isinstance(self.values[key], bool):
            self.refuse(key, "true or false")
        return bool(self.values.get(key))

    def choice(self, key: str, choices: Collection[_T], default: _T | None = None) -> _T:
        """One of a set of strings or numbers; required unless there is a default."""
        value: Any = self.values.get(key)
        if value is None and default is not None:
            return default
        if type(value) in (str, int, float) and value in choices:
            return cast(_T, int(value) if isinstance(value, float) else value)
        self.refuse(key, f"one of {', '.join(map(str, choices))}")

    def integer(self, key: str, default: int | None = None) -> int:
        """A whole number from zero; required unless there is a default."""
        value = self.values.get(key)
        if value is None and default is not None:
            return default
        if value is None or not _is_index(value, _MAX_INTEGER):
            self.refuse(key, "a whole number from 0")
        return int(value)

    def index(self, key: str, count: int, target: str) -> int:
        """A required index into the `count` entries of the list named `target`."""
        value: Any = self.values.get(key)
        if not _is_index(value, count):
            self.refuse(key, f"the index of one of the {count:,} {target}")
        return int(value)

    def indices(self, key: str, count: int, target: str) -> list[int]:
        """A list of such indices; empty if absent."""
        values = self._list(key)
        for position, value in enumerate(values):
            if not _is_index(value, count):
                raise LevelError(
                    f"{self.place_of(key)}[{position}] is {reprlib.repr(value)}; "
                    f"it must be the index of one of the {count:,} {target}"
                )
        return [int(value) for value in values]

    def number(self, key: str, default: float) -> float:
        """A finite number."""
        value = self.values.get(key)
        if value is None:
            return default
        if not _is_number(value):
            self.refuse(key, "a finite number")
        return float(value)

    def numbers(self, key: str, default: tuple[float, ...] = ()) -> tuple[float, ...]:
        """A list of finite numbers. If there is a default, the list must be as long."""
        if self.values.get(key) is None or not (values := self._list(key)):
            return default
        if (default and len(values) != len(default)) or not all(map(_is_number, values)):
            self.refuse(key, f"a list of {len(default)} finite numbers" if default else "a list of finite numbers")
        return tuple(map(float, values))

    def _list(self, key: str) -> list[Any]:
        value = self.values.get(key)
        if value is None:
            return []
        if not isinstance(value, list):
            self.refuse(key, "a list")
        return value


def _is_number(value: Any) -> bool:
    return type(value) in _NUMBER_TYPES and bool(-_MAX_FLOAT <= value <= _MAX_FLOAT)


def _is_index(value: Any, count: int) -> bool:
    # glTF allows a whole number to be written as 3.0.
    return (type(value) is int or (type(value) is float and value.is_integer())) and 0 <= value < count
