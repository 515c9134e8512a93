"""Meshes are copied to where their nodes stand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from navai._arguments import MAX_COORDINATE, Booleans, Floats
from navai._errors import LevelError
from navai.level._level import Node
from navai.level._scene import Indices, Scene


class Geometry(NamedTuple):
    """World-space triangles, each with its node and material."""

    vertices: Floats  # (n, 3)
    triangles: Indices  # (m, 3)
    nodes: Indices  # (m,)
    materials: Indices  # (m,)


def place_nodes(scene: Scene, to_world: Floats) -> list[Node]:
    """The scene's nodes; `to_world` is the (4, 4) change of units and axes."""
    matrices = to_world @ scene.matrices
    _check_reach(matrices, np.arange(len(matrices)), scene.names)
    return [Node(*row) for row in zip(scene.names, scene.parents, scene.extras, matrices, strict=True)]


def place_triangles(scene: Scene, wanted: Booleans, to_world: Floats) -> Geometry:
    """The triangles of the wanted nodes. All copies of one mesh are transformed together."""
    parts = list(scene.parts(wanted))
    vertex_count = sum(len(part.nodes) * len(part.vertices) for part in parts)
    count = sum(len(part.nodes) * len(part.triangles) for part in parts)
    placed = Geometry(
        np.empty((vertex_count, 3)),
        np.empty((count, 3), np.int32),
        np.empty(count, np.int32),
        np.empty(count, np.int32),
    )
    first_vertex = first_triangle = 0
    for part in parts:
        copies, size = len(part.nodes), len(part.vertices)
        matrices = to_world @ part.matrices
        vertices = placed.vertices[first_vertex : first_vertex + copies * size].reshape(copies, size, 3)
        np.matmul(part.vertices, matrices[:, :3, :3].transpose(0, 2, 1), out=vertices)
        vertices += matrices[:, None, :3, 3]
        _check_reach(vertices, part.nodes, scene.names)

        rows = slice(first_triangle, first_triangle + copies * len(part.triangles))
        triangles = placed.triangles[rows].reshape(copies, -1, 3)
        triangles[:] = part.triangles
        # A mirror turns counter-clockwise into clockwise, and would leave a floor facing down.
        triangles[np.linalg.det(part.matrices[:, :3, :3]) < 0] = part.triangles[:, [0, 2, 1]]
        triangles += np.arange(first_vertex, first_vertex + copies * size, size, dtype=np.int32)[:, None, None]
        placed.nodes[rows].reshape(copies, -1)[:] = part.nodes[:, None]
        placed.materials[rows].reshape(copies, -1)[:] = part.materials
        first_vertex, first_triangle = first_vertex + copies * size, rows.stop
    return placed


def _check_reach(values: Floats, nodes: Indices, names: Sequence[str]) -> None:
    """Refuse overflow and huge numbers. `values` has three axes, and one entry on the first for each node."""
    if values.size and not -MAX_COORDINATE <= values.min() <= values.max() <= MAX_COORDINATE:
        node = nodes[(np.abs(values) <= MAX_COORDINATE).all(axis=(1, 2)).argmin()]
        raise LevelError(
            f"node {names[node]!r} does not stay within {MAX_COORDINATE:g} m of the origin; "
            "check its vertices, its transform and the scale"
        )
