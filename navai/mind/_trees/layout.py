"""A tree laid out for one behaviour or state, with the columns that hold each agent's progress through it."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans
from navai.mind._trees.node import RUNNING, Function, Node, Place, Statuses


class TreeLayout:
    """Nodes in their places.

    Attributes:
        state: The name of the state that runs it, if one does.
        columns: The type and starting value of each column that it needs.
        marks, statuses, counters: Those columns' names.
    """

    def __init__(self, root: Node, state: str | None = None) -> None:
        self.state = state
        self.places: list[Place] = []
        self._size = self._counter_count = 0
        self.root = self._place(root)
        self.places.sort(key=lambda place: place.index)
        self._leaves = np.array([place.index for place in self.places if not place.children])
        self._branches: dict[tuple[Place, int], tuple[Booleans, list[Place]]] = {}
        # Named after the shape, so a snapshot from before the tree was edited starts it afresh and is not misread.
        shape = repr([state, *((place.node._label, place.end) for place in self.places)])
        stem = f"_tree {zlib.crc32(shape.encode()):08x}"
        self.columns: dict[str, tuple[np.dtype[Any], Any]] = {
            f"{stem} marks": (np.dtype(("u1", (self._size,))), 0),
            f"{stem} statuses": (np.dtype(("u1", (self._size,))), 0),
            f"{stem} counters": (np.dtype(("f8", (max(self._counter_count, 1),))), 0),
        }
        self.marks, self.statuses, self.counters = self.columns
        self._overrides: dict[tuple[type, int], bool] = {}

    def _place(self, node: Node) -> Place:
        index, counter = self._size, self._counter_count
        self._size += 1
        self._counter_count += node._counts
        children = tuple(self._place(child) for child in node._children)
        self.places.append(Place(node, index, self._size, counter, children))
        return self.places[-1]

    def leaves(self, statuses: Statuses) -> NDArray[np.intp]:
        """For each row of statuses, the first leaf that is running; or else the last node to answer; or -1."""
        running, answered = statuses[:, self._leaves] == RUNNING, statuses[:, ::-1] != 0
        last = np.where(answered.any(axis=1), self._size - 1 - answered.argmax(axis=1), -1)
        return np.where(running.any(axis=1), self._leaves[running.argmax(axis=1)], last)

    def branch(self, place: Place, sparing: int) -> tuple[Booleans, list[Place]]:
        """Which places are in a branch and not under its child `sparing`; and those of them with exits, last first."""
        if (place, sparing) not in self._branches:
            inside = np.zeros(self._size, np.bool_)
            inside[place.index : place.end] = True
            if sparing:
                spared = place.children[sparing - 1]
                inside[spared.index : spared.end] = False
            with_exits = [inner for inner in self.places[::-1] if inside[inner.index] and inner.node._has_exit]
            self._branches[place, sparing] = inside, with_exits
        return self._branches[place, sparing]

    def overriding(self, owner: type, function: Function) -> Function:
        """A function, or the method that replaces it in a subclass."""
        name, key = getattr(function, "__name__", ""), (owner, id(function))
        if key not in self._overrides:
            self._overrides[key] = any(vars(base).get(name) is function for base in owner.__mro__)
        return getattr(owner, name) if self._overrides[key] else function
