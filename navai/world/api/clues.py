"""A handle to a clue."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import FixedAttributes, Floats, as_flag, as_point, format_point, read_only
from navai._errors import StaleHandleError
from navai.world.state.lineage import parting
from navai.world.systems.perception.clues import Clues, as_visibility


class Clue(FixedAttributes):
    """Something that raises suspicion when it is seen, such as a body or a bag. `world.add_clue` makes one."""

    __slots__ = ("_clues", "_id", "_lineage")

    def __init__(self, clues: Clues, number: int) -> None:
        self._clues, self._id, self._lineage = clues, number, clues.ids.lineage

    @property
    def id(self) -> int:
        """A number that no other clue of this world has had. It is the `value` of a `CLUE_FOUND` event."""
        return self._id

    @property
    def exists(self) -> bool:
        """False once it has been removed."""
        return self._clues.row_of(self._id) >= 0 and self._id < parting(self._lineage, self._clues.ids.lineage)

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
        self._row["visibility"] = as_visibility(value)

    @property
    def found(self) -> bool:
        """Whether a meter for it has reached its top. From then on it is ignored, until this is set to False."""
        return bool(self._row["found"])

    @found.setter
    def found(self, value: bool) -> None:
        self._row["found"] = as_flag("found", value)

    def remove(self) -> None:
        """Take it out of the world. Those who have glimpsed it remember the place."""
        self._clues.remove(self._row["id"])

    @property
    def _row(self) -> Any:
        rows = self._clues.rows
        if not self.exists:
            raise StaleHandleError(f"clue {self._id} has been removed; check `clue.exists` first")
        return rows[self._clues.row_of(self._id)]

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
