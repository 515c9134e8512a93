"""Things to notice that are not agents."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import (
    FixedAttributes,
    Floats,
    Integers,
    as_flag,
    as_integer,
    as_number,
    as_point,
    format_point,
    read_only,
)
from navai._errors import FileError, StaleHandleError
from navai.world._events import EventKind
from navai.world._lineage import Ids, parting
from navai.world._table import MOST_VISIBILITY

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

# The core's `Clue` structure.
_CLUE = np.dtype([("position", "3f8"), ("visibility", "f4"), ("id", "i4"), ("team", "i4"), ("found", "i4")])
_MOST_IDS = 2**31 - 2


class Clue(FixedAttributes):
    """Something that raises suspicion when it is seen, such as a body or a bag. `world.add_clue` makes one."""

    __slots__ = ("_clues", "_id", "_lineage")

    def __init__(self, clues: "Clues", number: int) -> None:
        self._clues, self._id, self._lineage = clues, number, clues.ids.lineage

    @property
    def id(self) -> int:
        """A number that no other clue of this world has had. It is the `value` of a `CLUE_FOUND` event."""
        return self._id

    @property
    def exists(self) -> bool:
        """False once it has been removed."""
        return self._id in self._clues.rows["id"] and self._id < parting(self._lineage, self._clues.ids.lineage)

    @property
    def position(self) -> Floats:
        """Where it lies, shape (3,). It can be set."""
        return read_only(np.array(self._row["position"]))

    @position.setter
    def position(self, value: ArrayLike) -> None:
        self._row["position"] = as_point("position", value)

    @property
    def visibility(self) -> float:
        """How many times as fast as usual it fills a meter; at 0 it is not seen. It can be set."""
        return round(float(self._row["visibility"]), 6)

    @visibility.setter
    def visibility(self, value: float) -> None:
        self._row["visibility"] = _as_visibility(value)

    @property
    def found(self) -> bool:
        """Whether a meter for it has reached its top. From then on it is ignored, until this is set to False."""
        return bool(self._row["found"])

    @found.setter
    def found(self, value: bool) -> None:
        self._row["found"] = as_flag("found", value)

    def remove(self) -> None:
        """Take it out of the world. Those who have glimpsed it remember the place."""
        self._clues.rows = self._clues.rows[self._clues.rows["id"] != self._row["id"]]

    @property
    def _row(self) -> Any:
        rows = self._clues.rows
        if not self.exists:
            raise StaleHandleError(f"clue {self._id} has been removed; check `clue.exists` first")
        return rows[np.argmax(rows["id"] == self._id)]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Clue)
            and (self._clues, self._id) == (other._clues, other._id)
            and self._id < parting(self._lineage, other._lineage)
        )

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        return f"<Clue {self._id} {f'at {format_point(self.position)}' if self.exists else '(removed)'}>"


def _as_visibility(value: object) -> float:
    return as_number("visibility", value, least=0, most=MOST_VISIBILITY)


class Clues:
    """A world's clues."""

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation = simulation
        self.rows = np.zeros(0, _CLUE)
        self._last_id, self.ids = 0, Ids()

    def add(self, point: ArrayLike, team: str, visibility: float) -> Clue:
        """Leave one for a team to notice."""
        row = as_point("point", point), _as_visibility(visibility), self._last_id + 1
        self.rows = np.append(self.rows, np.array((*row, *self._simulation.bodies.team_numbers([team]), False), _CLUE))
        self._last_id += 1
        self.ids.giving(self._last_id)
        return Clue(self, self._last_id)

    def mark_found(self, finders: Integers, ids: Integers) -> None:
        """Mark clues as found. Where several find one on the same turn, the first has the event."""
        self.rows["found"][np.isin(self.rows["id"], ids)] = True
        distinct, firsts = np.unique(ids, return_index=True)
        self._simulation.note(EventKind.CLUE_FOUND, finders[firsts], value=distinct)

    def record(self) -> dict[str, Any]:
        """All of it, for a snapshot."""
        return {"last_id": self._last_id} | {name: self.rows[name].tolist() for name in _CLUE.names or ()}

    def load(self, record: dict[str, Any] | None) -> None:
        """Go back to a record, which is checked. A snapshot from before there were clues has none."""
        self.rows, self._last_id = np.zeros(0, _CLUE), 0
        if record is None:
            return
        self._last_id = as_integer("the last clue's id", record["last_id"], 0, _MOST_IDS)
        teams = len(self._simulation.bodies.teams)
        rows = [
            (
                as_point("a clue's position", position),
                _as_visibility(visibility),
                as_integer("a clue's id", number, 1, self._last_id),
                as_integer("a clue's team", team, 0, teams - 1),
                as_integer("whether a clue is found", found, 0, 1),
            )
            for position, visibility, number, team, found in zip(
                *(record[name] for name in _CLUE.names or ()), strict=True
            )
        ]
        self.rows = np.array(rows, _CLUE)
        if len(np.unique(self.rows["id"])) < len(rows):
            raise FileError("two of its clues have one id")
