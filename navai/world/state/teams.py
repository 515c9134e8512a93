"""Teams, which columns hold as numbers, and how each regards the others."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

import numpy as np

from navai._arguments import Integers, as_integer, as_name
from navai._errors import ArgumentError
from navai._native import core
from navai.world.state.columns import Where
from navai.world.state.kept import KeptDict
from navai.world.state.saved import Part, Saved, require, require_within
from navai.world.state.table import Table

_T = TypeVar("_T")
MOST_NAMES = 30_000
RELATIONS = ("hostile", "neutral", "friendly")
HOSTILE, NEUTRAL, FRIENDLY = range(3)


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
    """The names behind the column `team`.

    Attributes:
        relations: The core's copy of them.
    """

    _array: Any  # The names again. `of` keeps it up to date.

    _saved: KeptDict | None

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
        return self._named(self._table.body.team[where])

    def apparent(self, where: Where) -> Any:
        """The number of the team that each appears to be of."""
        body = self._table.body
        return np.where(body.disguise[where], body.disguise[where] - 1, body.team[where])

    def apparent_name(self, where: Where) -> object:
        """Its name."""
        return self._named(self.apparent(where))

    def relate(self, team: int, other: int, relation: int) -> None:
        """Set how one team regards another."""
        self._table.proximity.forget()
        self.relations.set(team, other, relation)
        self._related[team, other], self._saved = relation, None
        if relation == HOSTILE:
            del self._related[team, other]

    def related(self) -> dict[tuple[str, str], str]:
        """Those that are not hostile."""
        return {(self.names[a], self.names[b]): RELATIONS[each] for (a, b), each in sorted(self._related.items())}

    def regard(self, slots: Integers, others: Where) -> Any:
        """How each one's team regards its other's true team."""
        teams = self._table.body.team
        theirs = teams.item(others) if type(others) is int else teams[others].astype(np.int32)
        return self.relations.between(teams[slots].astype(np.int32), theirs)

    def takes_for_enemy(self, slots: Integers, others: Where) -> Any:
        """Whether each would. A disguise fools all but the wearer's friends."""
        if type(others) is int and len(slots) > len(self.names):  # It is quicker team by team.
            teams, between = np.arange(len(self.names), dtype=np.int32), self.relations.between
            own, seen_as = self._table.body.team.item(others), int(self.apparent(others))
            return ((between(teams, seen_as) == HOSTILE) & (between(teams, own) != FRIENDLY))[
                self._table.body.team[slots]
            ]
        shown = np.broadcast_to(self.apparent(others), len(slots)).astype(np.int32)
        seeming = self.relations.between(self._table.body.team[slots].astype(np.int32), shown)
        return (seeming == HOSTILE) & (self.regard(slots, others) != FRIENDLY)

    def _named(self, numbers: Any) -> object:
        if not numbers.ndim:
            return self._numbering.values[numbers]
        if len(self._array) != len(self.names):
            self._array = np.array(self.names)
        return self._array[numbers]

    def save(self, saved: Saved) -> None:
        self._saved = self._saved or KeptDict(rows=[[*pair, each] for pair, each in sorted(self._related.items())])
        saved.fields.update(teams=self.names, relations=self._saved)

    def load(self, saved: Saved) -> None:
        self._name([as_name("a team", name) for name in saved.fields["teams"]])
        for *pair, relation in saved.fields.get("relations", {"rows": []})["rows"]:
            team, other = (
                as_integer("a team's number", each, 0, min(len(self.names), MOST_NAMES) - 1) for each in pair
            )
            self.relate(team, other, as_integer("a relation", relation, HOSTILE, FRIENDLY))

    def validate(self) -> None:
        require(len(set(self.names)) == len(self.names) <= MOST_NAMES, "number of teams")
        require_within(self._table.body.team, 0, len(self.names) - 1, "team")
        require_within(self._table.body.disguise, 0, len(self.names), "disguise")

    def _name(self, names: list[str]) -> None:
        self._numbering = Numbering(names, "teams")
        self._array = np.array(names[:1])
        self.relations, self._related = core.Relations(), dict[tuple[int, int], int]()
        self._saved = None
