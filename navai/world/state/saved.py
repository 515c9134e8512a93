"""What each part of a world puts into a snapshot, and how it checks what it takes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._archive import Arrays
from navai._errors import FileError
from navai.world.state.layouts import converted, layout_of


@dataclass
class Saved:
    """A world's state: values that JSON can hold, and arrays."""

    fields: dict[str, Any] = field(default_factory=lambda: {"layouts": {}})
    arrays: Arrays = field(default_factory=dict)

    def put_rows(self, name: str, rows: NDArray[Any], kind: np.dtype[Any]) -> None:
        """Add rows, not copied, with the layout that a later version needs to read them."""
        self.fields["layouts"][name], self.arrays[name] = layout_of(kind), rows.view(np.uint8)

    def rows(self, name: str, kind: np.dtype[Any]) -> NDArray[Any]:
        """A copy of what `put_rows` added, in today's layout."""
        return converted(self.arrays[name], self.fields["layouts"][name], kind).view(kind)


class Part:
    """Something with state of its own, beyond the columns that the table saves for it."""

    def save(self, saved: Saved) -> None:
        """Add its state. It must change nothing, since a recording calls it at every turn."""

    def load(self, saved: Saved) -> None:
        """Take its state back. The parts that it names have loaded already."""

    def validate(self) -> None:
        """Raise `FileError` unless what it has loaded can be used, so that a wrong file cannot crash a later step."""

    def renumber(self, ids: Mapping[int, int]) -> None:
        """After a load onto another level, take the new id of each shape and link. One that is not listed has gone."""


def require(condition: Any, what: str) -> None:
    """For `validate`."""
    if not np.all(condition):
        raise FileError(f"its {what} is out of range")


def require_within(values: Any, least: float, most: float, what: str) -> None:
    """For `validate`. NaN is within no range."""
    require((values >= least) & (values <= most), what)
