"""What a restore or a replacement had to adapt, as it is gathered. The API makes its report from this."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from navai._arguments import Integers
from navai.world.state.columns import NOBODY

Kind = Literal["level", "moved", "door", "link", "shape", "behaviour", "state", "column", "value", "setting", "action"]


@dataclass(frozen=True)
class Note:
    """One adaptation, and the slots of the agents that it concerns."""

    kind: Kind
    text: str
    slots: Integers


class Notes:
    """Notes with the same words are one, so that a thousand instances of a class do not make a thousand."""

    def __init__(self) -> None:
        self._slots: dict[tuple[Kind, str], list[Integers]] = {}

    def add(self, kind: Kind, text: str, slots: Integers = NOBODY) -> None:
        """`text` is a clause, with no full stop."""
        self._slots.setdefault((kind, text), []).append(slots)

    def all(self) -> list[Note]:
        """In the order that they were first made."""
        return [
            Note(kind, text, np.unique(np.concatenate(parts)).astype(np.int32))
            for (kind, text), parts in self._slots.items()
        ]
