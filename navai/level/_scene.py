"""What every reader returns: a tree of nodes, and meshes that are yet to be placed in the world."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats
from navai._errors import LevelError
from navai.level._appearance import Light, Primitive
from navai.level._limits import MAX_NODES, MAX_TRIANGLES, check_limit

Indices: TypeAlias = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Request:
    """What a reader is asked for, besides the file's content."""

    path: Path
    scene: int | str | None
    allow_outside: bool
    concave_faces: bool
    up: str


class Part(NamedTuple):
    """One mesh, and the k places where it stands."""

    vertices: Floats  # (n, 3), in the mesh's own space, each used by a triangle
    triangles: Indices  # (m, 3)
    materials: Indices | int  # (m,), or one for all
    nodes: Sequence[int]  # k of them
    matrices: Floats  # (k, 4, 4)


class Copies(NamedTuple):
    """A mesh as it is drawn, and the k places where it stands. Meshes of one material have equally many UV sets."""

    primitive: Primitive  # In the mesh's own space. Its `triangle_nodes` are not used
    nodes: Sequence[int]  # k of them
    matrices: Floats  # (k, 4, 4)


class Looks(NamedTuple):
    """What a file has to draw, in its own units and axes. It need not be the triangles that are walked on."""

    copies: Sequence[Copies]
    lights: Sequence[Light] = ()
    doubts: Sequence[str] = ()  # What had to be left out, in words


@dataclass(frozen=True)
class Scene:
    """A file's nodes, parents first, in the file's own units and axes.

    `parts` is given a flag for each node and decodes only what those nodes need, so what is
    excluded costs nothing and counts towards no limit. `looks` is given such flags too, and is called only if the
    level is drawn. A format that has none gets plain colours.
    """

    names: Sequence[str]
    parents: Sequence[int]
    extras: Sequence[dict[str, Any]]
    matrices: Floats  # (nodes, 4, 4), to the world
    materials: Sequence[str]
    parts: Callable[[Booleans], Iterable[Part]]
    looks: Callable[[Booleans], Looks] | None = None
    doubts: Sequence[str] = ()  # What was broken and had to be left out, in words
    files: Sequence[Path] = ()  # The other files that it names, whether or not they have been read yet
    step_height: float | None = None  # The highest step that the format's games take, in its own units


def drop_unused(vertices: NDArray[Any], triangles: Indices) -> tuple[NDArray[Any], Indices]:
    """The same triangles over only the vertices that they use."""
    used, renumbered = used_vertices(len(vertices), triangles)
    return vertices[used], renumbered


def used_vertices(count: int, triangles: Indices) -> tuple[Indices, Indices]:
    """Which of `count` vertices the triangles use, in order, and the triangles renumbered to match."""
    if count > 4 * triangles.size:
        # Many small meshes may share one long list of vertices; each must cost only its own size.
        used, inverse = np.unique(triangles, return_inverse=True)
        return used, inverse.reshape(-1, 3)
    flags = np.zeros(count, np.bool_)
    flags[triangles] = True
    used = flags.nonzero()[0]
    return used, triangles if len(used) == count else (np.cumsum(flags, dtype=np.int32) - 1)[triangles]


def untransformed_scene(
    vertices: Floats,
    triangles: Indices,
    names: Sequence[str],
    *,
    parents: Sequence[int] | None = None,
    triangle_nodes: Indices | None = None,
    materials: Sequence[str] = (),
    triangle_materials: Indices | None = None,
) -> Scene:
    """The scene of a format that has no transforms. By default, triangles have the first node and no material."""
    check_limit("the file", len(triangles), MAX_TRIANGLES, "triangles")
    check_limit("the file", len(names), MAX_NODES, "nodes")
    owners = np.zeros(len(triangles), np.int32) if triangle_nodes is None else triangle_nodes
    surfaces = np.full(len(triangles), -1, np.int32) if triangle_materials is None else triangle_materials
    matrices = np.broadcast_to(np.eye(4), (len(names), 4, 4))

    def parts(wanted: Booleans) -> Iterator[Part]:
        order = np.argsort(owners, kind="stable")
        for node, rows in enumerate(np.split(order, np.searchsorted(owners[order], np.arange(1, len(names))))):
            if len(rows) and wanted[node]:
                yield Part(*drop_unused(vertices, triangles[rows]), surfaces[rows], [node], matrices[:1])

    return Scene(names, parents or [-1] * len(names), [{}] * len(names), matrices, materials, parts)


def check_finite(values: NDArray[Any], place: Callable[[int], str]) -> None:
    """Refuse NaN and infinity in an array of rows; `place` names a row for the message."""
    finite = np.isfinite(values)
    if not finite.all():
        row = int(np.argwhere(~finite)[0, 0])
        raise LevelError(f"{place(row)} is {values[row].tolist()}; its numbers must be finite")
