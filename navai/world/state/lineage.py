"""Telling an id from the same id given out again.

Ids rewind with a restore, so that a run repeats exactly. A handle therefore keeps the lineage that it was made in.
"""

import math

# Where each branch begins: its first id, and an object that stands for it. No step reads it, and no file holds it.
Lineage = tuple[tuple[int, object], ...]


class Ids:
    """The lineage of one kind of id in one world."""

    def __init__(self) -> None:
        self.lineage: Lineage = ()
        self._rewound = False

    def rewind(self, lineage: Lineage | None) -> None:
        """Go to a snapshot's. One from elsewhere has none, and is taken for a moment of the present run."""
        self.lineage, self._rewound = self.lineage if lineage is None else lineage, True

    def giving(self, first: int) -> bool:
        """Note that ids are being given out from `first` on. Returns whether that began a branch."""
        branching, self._rewound = self._rewound, False
        if branching:
            self.lineage = (*(branch for branch in self.lineage if branch[0] < first), (first, object()))
        return branching


def parting(ours: Lineage, theirs: Lineage) -> float:
    """The first id that means one thing in one lineage and another in the other."""
    if ours is theirs:
        return math.inf
    end = ((math.inf, None),)
    pairs = zip((*ours, *end), (*theirs, *end), strict=False)
    return next((min(one[0], other[0]) for one, other in pairs if one != other), math.inf)


class Epoch:
    """A time during which no agent's handle goes stale. A handle keeps the last in which it was checked."""

    __slots__ = ("lineage",)

    def __init__(self, lineage: Lineage) -> None:
        self.lineage = lineage
