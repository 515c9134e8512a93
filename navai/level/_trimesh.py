"""Meshes and scenes that are already in memory as trimesh objects."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import trimesh

from navai._arguments import Booleans
from navai._errors import LevelError
from navai.level._limits import MAX_TRIANGLES, check_limit
from navai.level._scene import Part, Scene, check_finite, drop_unused


def read_trimesh(source: trimesh.Trimesh | trimesh.Scene) -> Scene:
    """A scene's graph becomes the nodes, and a lone mesh one node. Paths and point clouds give no triangles."""
    if isinstance(source, trimesh.Trimesh):
        rows = [(str(source.metadata.get("name") or "level"), -1, np.eye(4), source)]
    else:
        rows = _walk(source)
    matrices = np.array([matrix for _, _, matrix, _ in rows], np.float64).reshape(-1, 4, 4)
    users: dict[int, list[int]] = {}
    materials: dict[str, int] = {}
    for node, (_, _, _, mesh) in enumerate(rows):
        if isinstance(mesh, trimesh.Trimesh) and len(mesh.faces):
            users.setdefault(id(mesh), []).append(node)
            if name := _material_name(mesh):
                materials.setdefault(name, len(materials))

    def parts(wanted: Booleans) -> Iterator[Part]:
        total = 0
        for candidates in users.values():
            if nodes := [node for node in candidates if wanted[node]]:
                name, _, _, mesh = rows[nodes[0]]
                total += len(mesh.faces) * len(nodes)
                check_limit(f"node {name!r}", total, MAX_TRIANGLES, "triangles")
                vertices, faces = drop_unused(*_arrays(mesh, name))
                material = materials.get(_material_name(mesh), -1)
                yield Part(vertices, faces, material, nodes, matrices[nodes])

    names, parents = [row[0] for row in rows], [row[1] for row in rows]
    return Scene(names, parents, [{}] * len(rows), matrices, list(materials), parts)


def _walk(scene: trimesh.Scene) -> list[tuple[str, int, Any, Any]]:
    """Each node's name, parent, world matrix and geometry, parents first."""
    graph = scene.graph
    forest = graph.transforms
    children = forest.children
    rows: list[tuple[str, int, Any, Any]] = []
    seen = set()
    # The base frame stands for the world, and is a node only if it holds geometry itself.
    holds_geometry = "geometry" in forest.node_data.get(graph.base_frame, {})
    roots = [graph.base_frame] if holds_geometry else children.get(graph.base_frame, [])
    pending = [(frame, -1) for frame in reversed(roots)]
    while pending:
        frame, parent = pending.pop()
        if frame in seen:
            raise LevelError(f"node {frame!r} is its own ancestor")
        seen.add(frame)
        local = forest.edge_data.get((forest.parents.get(frame), frame), {}).get("matrix", np.eye(4))
        matrix = rows[parent][2] @ local if parent >= 0 else local
        pending += [(child, len(rows)) for child in reversed(children.get(frame, []))]
        rows.append((str(frame), parent, matrix, scene.geometry.get(forest.node_data[frame].get("geometry", ""))))
    return rows


def _material_name(mesh: trimesh.Trimesh) -> str:
    return str(getattr(getattr(mesh.visual, "material", None), "name", None) or "")


def _arrays(mesh: trimesh.Trimesh, name: str) -> tuple[Any, Any]:
    vertices, faces = np.asarray(mesh.vertices), np.asarray(mesh.faces)
    if vertices.shape[1:] != (3,) or faces.shape[1:] != (3,) or faces.min() < 0 or faces.max() >= len(vertices):
        raise LevelError(f"the faces of node {name!r} are not triangles over its {len(vertices):,} (x, y, z) vertices")
    check_finite(vertices, lambda row: f"vertex {row} of node {name!r}")
    return vertices, faces
