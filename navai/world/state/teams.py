"""Teams, which columns hold as numbers."""

from typing import TypeVar

import numpy as np

from navai._arguments import as_name
from navai._errors import ArgumentError
from navai.world.state.columns import Where
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import Table

_T = TypeVar("_T")
MOST_NAMES = 30_000


def numbered(known: list[_T], wanted: list[_T], what: str) -> tuple[list[_T], list[int]]:
    """`known` with any of `wanted` that it lacks, and the index of each of `wanted` in that."""
    if len(wanted) == 1 and wanted[0] in known:
        return known, [known.index(wanted[0])]
    numbers = {each: number for number, each in enumerate(dict.fromkeys([*known, *wanted]))}
    if len(numbers) > MOST_NAMES:
        raise ArgumentError(f"a world holds {MOST_NAMES:,} {what}")
    return list(numbers), [numbers[each] for each in wanted]


class Teams(Part):
    """The names behind the column `team`."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.names = ["npc"]

    def numbers(self, names: list[str]) -> list[int]:
        """Each team's number, given out on first use."""
        self.names, numbers = numbered(self.names, names, "teams")
        return numbers

    def of(self, where: Where) -> object:
        """The name of each agent's team."""
        numbers = self._table.body.team[where]
        return self.names[numbers] if type(where) is int else np.array(self.names)[numbers]

    def save(self, saved: Saved) -> None:
        saved.fields["teams"] = self.names

    def load(self, saved: Saved) -> None:
        self.names = [as_name("a team", name) for name in saved.fields["teams"]]

    def validate(self) -> None:
        require(len(set(self.names)) == len(self.names) <= MOST_NAMES, "number of teams")
        require_within(self._table.body.team, 0, len(self.names) - 1, "team")
