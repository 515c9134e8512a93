"""Teams, which columns hold as numbers."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

import numpy as np

from navai._arguments import as_name
from navai._errors import ArgumentError
from navai.world.state.columns import Where
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import Table

_T = TypeVar("_T")
MOST_NAMES = 30_000


class Numbering(Generic[_T]):
    """Values that a column holds as numbers.

    Attributes:
        values: By number.
        numbers: By value.
    """

    def __init__(self, values: Iterable[_T], what: str) -> None:
        self.values, self._what = list(values), what
        self.numbers = {each: number for number, each in enumerate(self.values)}

    def lacking(self, wanted: list[_T]) -> list[_T]:
        """Those that have no number, once each."""
        return [each for each in dict.fromkeys(wanted) if each not in self.numbers]

    def give(self, wanted: list[_T]) -> list[int]:
        """Each one's number, given out on first use."""
        new = self.lacking(wanted)
        if len(self.values) + len(new) > MOST_NAMES:
            raise ArgumentError(f"a world holds {MOST_NAMES:,} {self._what}")
        for each in new:
            self.numbers[each] = len(self.values)
            self.values.append(each)
        return [self.numbers[each] for each in wanted]


def sweep_is_due(size: int, more: int) -> bool:
    """Whether a list that is about to grow should first be searched for what is no longer used.

    It is as the size passes a power of two, which keeps the cost in proportion and needs no state of its own. For the
    first to hold, a sweep must drop nothing unless it can drop half.
    """
    return (size + more).bit_length() > max(size.bit_length(), 3)


class Teams(Part):
    """The names behind the column `team`."""

    _array: Any  # The names again. `of` keeps it up to date.

    def __init__(self, table: Table) -> None:
        self._table = table
        self._name(["npc"])

    @property
    def names(self) -> list[str]:
        """By number."""
        return self._numbering.values

    def find(self, name: str) -> int:
        """A team's number, or -1 if it has none."""
        return self._numbering.numbers.get(name, -1)

    def numbers(self, names: list[str]) -> list[int]:
        """Each team's number, given out on first use."""
        return self._numbering.give(names)

    def of(self, where: Where) -> object:
        """The name of each agent's team."""
        numbers = self._table.body.team[where]
        if type(where) is int:
            return self._numbering.values[numbers]
        if len(self._array) != len(self.names):
            self._array = np.array(self.names)
        return self._array[numbers]

    def save(self, saved: Saved) -> None:
        saved.fields["teams"] = self.names

    def load(self, saved: Saved) -> None:
        self._name([as_name("a team", name) for name in saved.fields["teams"]])

    def validate(self) -> None:
        require(len(set(self.names)) == len(self.names) <= MOST_NAMES, "number of teams")
        require_within(self._table.body.team, 0, len(self.names) - 1, "team")

    def _name(self, names: list[str]) -> None:
        self._numbering = Numbering(names, "teams")
        self._array = np.array(names[:1])
