"""A node of a level's scene graph."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from navai._arguments import Floats, as_floats, as_integer, read_only
from navai._errors import ArgumentError
from navai.level._tag_syntax import split_name


@dataclass(frozen=True, eq=False)
class Node:
    """A named part of a level. It may hold no triangles, as a marker placed in an editor does.

    Attributes:
        name: Its name in the file. Names need not be unique.
        parent: Its parent's index in `level.nodes`, always smaller than its own; -1 for a root.
        extras: Custom properties: the node's glTF extras, laid over those of its mesh.
        matrix: The (4, 4) transform from its own space to the world, in metres with Y up.
    """

    name: str
    parent: int = -1
    extras: Mapping[str, Any] = field(default_factory=dict)
    matrix: Floats = field(default_factory=lambda: np.eye(4), repr=False)
    _plain_name: str | None = field(default=None, init=False, repr=False)  # Where its level has chosen another.

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise ArgumentError(f"a node's name must be a string, not {reprlib.repr(self.name)}")
        if not isinstance(self.extras, (dict, Mapping)):
            raise ArgumentError(f"a node's extras must be a mapping, not {reprlib.repr(self.extras)}")
        matrix = as_floats("matrix", self.matrix, "a (4, 4) array")
        if matrix.shape != (4, 4):
            raise ArgumentError(f"matrix must have shape (4, 4), not {matrix.shape}")
        object.__setattr__(self, "parent", as_integer("parent", self.parent, -1, 2**31 - 1))
        object.__setattr__(self, "extras", dict(self.extras))
        object.__setattr__(self, "matrix", read_only(matrix.copy()))

    @property
    def plain_name(self) -> str:
        """Its name without any tags, by which doors, links and routes go: "Gate" for "Gate [door]".

        In a level, further doors of that name are "Gate.2", "Gate.3" and so on; so are links and routes.
        """
        return self._plain_name or split_name(self.name).plain

    @property
    def position(self) -> Floats:
        """Where the node's origin lies in the world, in metres; shape (3,)."""
        return self.matrix[:3, 3]
