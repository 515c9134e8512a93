"""Meshes are copied to where their nodes stand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from navai._arguments import MAX_COORDINATE, Floats
from navai._errors import LevelError
from navai.level._node import Node
from navai.level._scene import Indices, Part, Scene


class Geometry(NamedTuple):
    """World-space triangles, each with its node and material."""

    vertices: Floats  # (n, 3)
    triangles: Indices  # (m, 3)
    nodes: Indices  # (m,)
    materials: Indices  # (m,)


def place_nodes(scene: Scene, to_world: Floats) -> list[Node]:
    """The scene's nodes; `to_world` is the (4, 4) change of units and axes."""
    matrices = to_world @ scene.matrices
    if (node := _first_out_of_reach(matrices)) is not None:
        raise _too_far(scene.names[node])
    return [Node(*row) for row in zip(scene.names, scene.parents, scene.extras, matrices, strict=True)]


def place_parts(parts: Sequence[Part], names: Sequence[str], to_world: Floats) -> Geometry:
    """The triangles of every copy of every part, in order; `names` are the nodes'.

    A level is often hundreds of tiny meshes, for which a numpy call costs more than its arithmetic. So
    whatever can be is done once for all copies of all meshes.
    """
    copies = np.array([len(part.nodes) for part in parts], np.intp)
    nodes = np.array([node for part in parts for node in part.nodes], np.int32)
    vertex_counts = np.array([len(part.vertices) for part in parts], np.intp).repeat(copies)
    triangle_counts = np.array([len(part.triangles) for part in parts], np.intp).repeat(copies)
    first_vertices = (np.cumsum(vertex_counts) - vertex_counts).astype(np.int32)[:, None, None]
    matrices = to_world @ np.concatenate([np.empty((0, 4, 4)), *(part.matrices for part in parts)])
    axes, origins = matrices[:, :3, :3].transpose(0, 2, 1).copy(), matrices[:, None, :3, 3]

    vertices = np.empty((vertex_counts.sum(), 3))
    triangles = np.empty((triangle_counts.sum(), 3), np.int32)
    materials = np.empty(len(triangles), np.int32)
    own = points = rows = slice(0, 0)
    for part in parts:
        count = len(part.nodes)
        own = slice(own.stop, own.stop + count)
        points = slice(points.stop, points.stop + count * len(part.vertices))
        rows = slice(rows.stop, rows.stop + count * len(part.triangles))
        placed = np.matmul(part.vertices, axes[own], out=vertices[points].reshape(count, -1, 3))
        placed += origins[own]
        np.add(part.triangles, first_vertices[own], out=triangles[rows].reshape(count, -1, 3))
        materials[rows].reshape(count, -1)[:] = part.materials

    if (vertex := _first_out_of_reach(vertices)) is not None:
        raise _too_far(names[nodes.repeat(vertex_counts)[vertex]])
    # A mirror turns counter-clockwise into clockwise, and would leave a floor facing down.
    mirrored = np.flatnonzero(np.repeat(np.linalg.det(axes) < 0, triangle_counts))
    triangles[mirrored, 1:] = triangles[mirrored, :0:-1]
    return Geometry(vertices, triangles, nodes.repeat(triangle_counts), materials)


def _first_out_of_reach(values: Floats) -> int | None:
    """The first row that overflowed or holds a huge number, if any does."""
    if not values.size or -MAX_COORDINATE <= values.min() <= values.max() <= MAX_COORDINATE:
        return None
    return int(np.unravel_index(np.argmin(np.abs(values) <= MAX_COORDINATE), values.shape)[0])


def _too_far(name: str) -> LevelError:
    return LevelError(
        f"node {name!r} does not stay within {MAX_COORDINATE:g} m of the origin; "
        "check its vertices, its transform and the scale"
    )
