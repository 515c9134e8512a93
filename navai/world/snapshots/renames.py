"""The `renamed` argument: old names of classes, states, columns and settings, and what they are called now."""

import reprlib
from collections.abc import Collection, Mapping

from navai._arguments import suggest
from navai._errors import ArgumentError


class Renames:
    """Answers what names have become, and then tells whether every entry was of use."""

    def __init__(self, given: object) -> None:
        given = {} if given is None else given
        if not isinstance(given, Mapping) or not all(isinstance(each, str) for pair in given.items() for each in pair):
            raise ArgumentError(
                f'renamed must map old names to new, as in {{"searching": "hunting"}}, not {reprlib.repr(given)}'
            )
        self._given: dict[str, str] = dict(given)
        self._old: set[str] = set()
        self._choices: dict[str, set[str]] = {}
        self._used: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._given)

    def among(self, old: Collection[str], new: Collection[str], owner: str = "") -> dict[str, str]:
        """Those of some old names that are renamed to one of the new. An entry for "Owner.name" counts first."""
        if not self._given:
            return {}
        self._old.update(old)
        found = {}
        for name in old:
            for key in (f"{short_name(owner)}.{name}", name):
                if key in self._given:
                    self._choices.setdefault(key, set()).update(new)
                    if self._given[key] in new:
                        self._used.add(key)
                        found[name] = self._given[key]
                        break
        return found

    def check(self, source: str) -> None:
        """Raise for an entry that nothing has used. `source` is what has the old names."""
        for old, new in self._given.items():
            if old not in self._choices:
                advice = suggest(old, sorted(self._old))
                raise ArgumentError(f"renamed has {old!r}, but nothing in {source} has that name; {advice}")
            if old not in self._used:
                advice = suggest(new, sorted(self._choices[old]))
                raise ArgumentError(f"renamed makes {old!r} into {new!r}, but the present code has none; {advice}")


def short_name(qualified: str) -> str:
    """A class's name, without what it is nested in."""
    return qualified.rpartition(".")[2]
