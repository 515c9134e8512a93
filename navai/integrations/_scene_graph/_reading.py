"""A scene graph becomes a level."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d.core import (
    CollisionNode,
    Geom,
    GeomNode,
    GeomVertexFormat,
    LODNode,
    NodePath,
    SelectiveChildNode,
)

import navai
from navai.integrations._scene_graph._space import Floats, affine, as_node, as_scale, host_axes

OVERLAY = "navai overlay"
_MOST_NODES, _MOST_TRIANGLES = 1_000_000, 20_000_000
_INDEX_TYPES = {Geom.NT_uint8: np.uint8, Geom.NT_uint16: np.uint16, Geom.NT_uint32: np.uint32}


def read_level(root: NodePath, *, scale: float = 1.0) -> navai.Level:
    """The triangles at and under a node, where they stand in the world, with a level's node for each of the host's.

    Names and tags are markup: `Gate [door]`, or `node.set_tag("nav_area", "mud")`. Hidden nodes count. Stashed ones,
    collision solids and all but the finest level of detail do not.

    Args:
        root: The scenery. Keep characters out of it, or tag them `nav_ignore`.
        scale: Metres in one of the host's units.
    """
    return Reader(scale).read(root)


class Reader:
    """Reads one level. A host that is built on Panda3D overrides the three questions."""

    def __init__(self, scale: float) -> None:
        axes = host_axes()
        self._to_navai = affine(axes * as_scale(scale))
        # A node faces the host's forward, and a level's node its own +Z.
        self._from_marker = affine(axes.T * (-1, 1, -1))
        self._shapes: dict[int, tuple[Geom, Floats, NDArray[np.int32]]] = {}
        self._nodes: list[navai.Node] = []
        self._vertices, self._triangles, self._owners = [np.zeros((0, 3))], [np.zeros((0, 3), np.int32)], [0]
        self._vertex_count = self._triangle_count = 0

    def leaves_out(self, path: NodePath) -> bool:
        """Whether a node, and all under it, is no part of a level."""
        return isinstance(path.node(), CollisionNode) or path.get_name() == OVERLAY

    def belongs_to_parent(self, path: NodePath) -> bool:
        """Whether a node, and all under it, is only the shape of its parent."""
        return False

    def extras(self, path: NodePath) -> dict[str, Any]:
        """A node's custom properties."""
        return {key: path.get_tag(key) for key in path.get_tag_keys()}

    def read(self, root: NodePath) -> navai.Level:
        """See `read_level`."""
        above = as_node("root", root).get_parent()
        pending = [(root, -1, self._to_navai @ np.array(above.get_net_transform().get_mat()).T, False)]
        visited = 0
        while pending:
            path, owner, matrix, merged = pending.pop()
            _check_limit(visited := visited + 1, _MOST_NODES, "nodes")
            matrix = matrix @ np.array(path.get_mat()).T
            if not (merged := merged or (owner >= 0 and self.belongs_to_parent(path))):
                self._nodes.append(navai.Node(path.get_name(), owner, self.extras(path), matrix @ self._from_marker))
                owner = len(self._nodes) - 1
            if isinstance(node := path.node(), GeomNode):
                for geom in node.get_geoms():
                    self._place(geom, matrix, owner)
            children = [child for child in _shown_children(path) if not self.leaves_out(child)]
            pending += [(child, owner, matrix, merged) for child in reversed(children)]
        return navai.Level(
            np.concatenate(self._vertices),
            np.concatenate(self._triangles),
            nodes=self._nodes,
            triangle_nodes=np.repeat(self._owners, [len(triangles) for triangles in self._triangles]),
        )

    def _place(self, geom: Geom, matrix: Floats, owner: int) -> None:
        if geom.get_primitive_type() != Geom.PT_polygons:
            return
        if geom.this not in self._shapes:  # Instances and copies share a geom, which is decoded once.
            self._shapes[geom.this] = geom, *_arrays(geom)
        _, vertices, triangles = self._shapes[geom.this]
        self._triangle_count += len(triangles)
        _check_limit(self._triangle_count, _MOST_TRIANGLES, "triangles")
        # A mirroring transform would leave floors facing down. A change of handedness is no mirror.
        mirrored = np.linalg.det(matrix) * np.linalg.det(self._to_navai) < 0
        self._vertices.append(vertices @ matrix[:3, :3].T + matrix[:3, 3])
        self._triangles.append((triangles[:, ::-1] if mirrored else triangles) + self._vertex_count)
        self._owners.append(owner)
        self._vertex_count += len(vertices)


def _shown_children(path: NodePath) -> list[NodePath]:
    node, children = path.node(), list(path.get_children())
    if isinstance(node, LODNode) and node.get_num_switches():
        return children[node.get_highest_switch() :][:1]
    if isinstance(node, SelectiveChildNode):
        return children[getattr(node, "visible_child", 0) :][:1]
    return children


def _arrays(geom: Geom) -> tuple[Floats, NDArray[np.int32]]:
    """The vertices that a geom uses, and its triangles over them. Many geoms may share one table of vertices."""
    table = geom.get_vertex_data().convert_to(GeomVertexFormat.get_v3())
    vertices = np.frombuffer(table.get_array(0), np.float32).reshape(-1, 3)
    used, corners = np.unique(np.concatenate([np.zeros(0, np.int64), *_indices(geom)]), return_inverse=True)
    return vertices[used].astype(np.float64), corners.astype(np.int32).reshape(-1, 3)


def _indices(geom: Geom) -> Iterator[NDArray[Any]]:
    for strips in geom.get_primitives():
        primitive = strips.decompose()
        if primitive.is_indexed():
            indices = np.frombuffer(primitive.get_vertices(), _INDEX_TYPES[primitive.get_index_type()])
        else:
            indices = primitive.get_first_vertex() + np.arange(primitive.get_num_vertices())
        yield indices[: len(indices) // 3 * 3]


def _check_limit(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise navai.LevelError(f"root holds more than {limit:,} {things}, counting instances; read a part of it")
