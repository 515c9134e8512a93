"""Meshes and scenes that are already in memory as trimesh objects."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import trimesh

from navai._arguments import Booleans
from navai._errors import LevelError
from navai.level._appearance import Material, Primitive
from navai.level._limits import MAX_TRIANGLES, check_limit
from navai.level._normals import creased_normals
from navai.level._plain import VERTEX_COLOURED, plain_material
from navai.level._scene import Copies, Looks, Part, Scene, check_finite, drop_unused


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

    def looks(wanted: Booleans) -> Looks:
        chosen = ([node for node in candidates if wanted[node]] for candidates in users.values())
        return Looks([Copies(_primitive(rows[nodes[0]][3]), nodes, matrices[nodes]) for nodes in chosen if nodes])

    coloured = any(_has_colours(rows[nodes[0]][3]) for nodes in users.values())
    names, parents = [row[0] for row in rows], [row[1] for row in rows]
    drawn = looks if coloured else None
    return Scene(names, parents, [{}] * len(rows), matrices, list(materials), parts, drawn, files=_files(source))


def _files(source: Any) -> list[Path]:
    """The files that trimesh loaded it from. Its older releases keep them in the metadata."""
    owners = [source, *getattr(source, "geometry", {}).values()]
    paths = (
        getattr(getattr(each, "source", None), "file_path", None) or each.metadata.get("file_path") for each in owners
    )
    return [Path(path) for path in paths if isinstance(path, str)]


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


def _base_colour(mesh: trimesh.Trimesh) -> Any:
    return getattr(getattr(mesh.visual, "material", None), "baseColorFactor", None)


def _has_colours(mesh: trimesh.Trimesh) -> bool:
    return getattr(mesh.visual, "kind", None) in ("vertex", "face") or _base_colour(mesh) is not None


def _primitive(mesh: trimesh.Trimesh) -> Primitive:
    """Colours are taken as linear, so that a mesh looks as it would if trimesh exported it as glTF."""
    visual: Any = mesh.visual
    kind, faces = getattr(visual, "kind", None), np.asarray(mesh.faces)
    sources, normals, triangles = creased_normals(np.asarray(mesh.vertices), faces)
    material, colours = VERTEX_COLOURED, np.ones((len(sources), 4))
    if kind == "face":  # Faces of two colours cannot share a vertex.
        sources, normals = sources[triangles.ravel()], normals[triangles.ravel()]
        triangles = np.arange(triangles.size, dtype=np.int32).reshape(-1, 3)
        colours = np.repeat(visual.face_colors, 3, axis=0) / 255
    elif kind == "vertex":
        colours = visual.vertex_colors[sources] / 255
    else:
        material = _material(_material_name(mesh), None if (base := _base_colour(mesh)) is None else tuple(base))
    return Primitive(
        np.asarray(mesh.vertices)[sources],
        normals.astype(np.float32),
        np.asarray(colours, np.float32),
        np.zeros((len(sources), 1, 2), np.float32),
        triangles,
        np.zeros(len(triangles), np.int32),
        material,
    )


@functools.lru_cache(1024)  # Meshes are merged into one draw call only if their material is the same object.
def _material(name: str, colour: tuple[int, ...] | None) -> Material:
    if colour is None:
        return plain_material(name)
    red, green, blue, alpha = (int(channel) / 255 for channel in colour)
    return Material(name, (red, green, blue, alpha))


def _arrays(mesh: trimesh.Trimesh, name: str) -> tuple[Any, Any]:
    vertices, faces = np.asarray(mesh.vertices), np.asarray(mesh.faces)
    if vertices.shape[1:] != (3,) or faces.shape[1:] != (3,) or faces.min() < 0 or faces.max() >= len(vertices):
        raise LevelError(f"the faces of node {name!r} are not triangles over its {len(vertices):,} (x, y, z) vertices")
    check_finite(vertices, lambda row: f"vertex {row} of node {name!r}")
    return vertices, faces
