"""Things to notice that are not agents."""

from bisect import bisect_left

import numpy as np

from navai._arguments import Floats, Integers, as_integer, as_number, as_point
from navai._errors import FileError
from navai.world.state.columns import MOST_VISIBILITY, Column
from navai.world.state.events import EventKind, EventLog
from navai.world.state.kept import KeptDict
from navai.world.state.lineage import Ids
from navai.world.state.saved import Part, Saved
from navai.world.state.teams import Teams

# The core's `Clue` structure.
_CLUE = np.dtype([("position", "3f8"), ("visibility", "f4"), ("id", "i4"), ("team", "i4"), ("found", "i4")])
_MOST_IDS = 2**31 - 2


def as_visibility(value: object) -> float:
    """How many times as fast as usual a clue fills a meter."""
    return as_number("visibility", value, least=0, most=MOST_VISIBILITY)


class Clues(Part):
    """A world's clues."""

    rows: Column  # In order of id.
    _room: Column  # The same, with spare rows once it has grown.

    def __init__(self, teams: Teams, log: EventLog) -> None:
        self._teams, self._log = teams, log
        self._hold(np.zeros(0, _CLUE))
        self._last_id, self.ids = 0, Ids()
        self._saved: tuple[object, KeptDict] | None = None

    def add(self, point: Floats, team: str, visibility: float) -> int:
        """Leave one for a team to notice, and return its id."""
        row = point, visibility, self._last_id + 1, *self._teams.numbers([team]), False
        count = len(self.rows)
        if count == len(self._room):
            self._room = np.concatenate([self.rows, np.zeros(count + 8, _CLUE)])
        self._room[count] = row
        self.rows = self._room[: count + 1]
        self._last_id += 1
        self.ids.giving(self._last_id)
        return self._last_id

    def row_of(self, number: int) -> int:
        """Where a clue is in `rows`, or -1."""
        ids = self.rows["id"]
        row = bisect_left(ids, number)
        return row if row < len(ids) and ids[row] == number else -1

    def remove(self, number: int) -> None:
        """Take one away."""
        start, content = self.row_of(number) * _CLUE.itemsize, self.rows.view(np.uint8)
        content[start : -_CLUE.itemsize] = content[start + _CLUE.itemsize :]
        self.rows = self.rows[:-1]

    def mark_found(self, finders: Integers, ids: Integers) -> None:
        """Mark clues as found. Where several find one on the same turn, the first has the event."""
        self.rows["found"][np.isin(self.rows["id"], ids)] = True
        distinct, firsts = np.unique(ids, return_index=True)
        self._log.add(EventKind.CLUE_FOUND, finders[firsts], value=distinct)

    def save(self, saved: Saved) -> None:
        source = self._last_id, self.rows.view(np.uint8).tobytes()  # Handles write to the rows directly.
        if self._saved is None or self._saved[0] != source:
            lists = {name: self.rows[name].tolist() for name in _CLUE.names or ()}
            self._saved = source, KeptDict({"last_id": self._last_id} | lists)
        saved.fields["clues"] = self._saved[1]

    def load(self, saved: Saved) -> None:
        record = saved.fields["clues"]
        self._last_id = as_integer("the last clue's id", record["last_id"], 0, _MOST_IDS)
        rows = [
            (
                as_point("a clue's position", position),
                as_visibility(visibility),
                as_integer("a clue's id", number, 1, self._last_id),
                as_integer("a clue's team", team, 0, len(self._teams.names) - 1),
                as_integer("whether a clue is found", found, 0, 1),
            )
            for position, visibility, number, team, found in zip(
                *(record[name] for name in _CLUE.names or ()), strict=True
            )
        ]
        self._hold(np.array(sorted(rows, key=lambda row: row[2]), _CLUE))
        if len(np.unique(self.rows["id"])) < len(rows):
            raise FileError("two of its clues have one id")

    def _hold(self, rows: Column) -> None:
        self.rows = self._room = rows
