"""A glTF scene becomes nodes, and meshes to place."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from navai._arguments import Booleans, Floats
from navai._errors import LevelError
from navai.level._gltf._accessors import Accessors
from navai.level._gltf._buffers import Buffers
from navai.level._gltf._container import open_container
from navai.level._gltf._fields import Fields
from navai.level._gltf._hierarchy import Hierarchy, count_instances, instance_matrices
from navai.level._gltf._posing import apply_skin, joint_matrices, morphed_positions
from navai.level._gltf._primitives import Primitive, Topologies, count_triangles
from navai.level._limits import MAX_EXTRAS, MAX_INSTANCES, MAX_PRIMITIVES, MAX_TRIANGLES, check_limit
from navai.level._scene import Indices, Part, Request, Scene


def read_gltf(content: bytes, request: Request) -> Scene:
    """A .gltf or .glb file; the content tells which."""
    document, binary = open_container(content)
    buffers = Buffers(document, binary, request.path.parent, request.allow_outside)
    return _Reader(document, buffers, request.scene).scene()


def read_pygltflib(gltf: Any, scene: int | str | None, allow_outside: bool) -> Scene:
    """A `pygltflib.GLTF2`. Its buffer files are sought where it was loaded from, or else in the current folder."""
    import pygltflib

    try:
        # Its own `to_json` would drop every empty string and list from the extras.
        text = json.dumps(pygltflib.gltf_asdict(gltf), default=_numpy_to_json)
        blob = gltf.binary_blob()
        binary = None if blob is None else memoryview(bytes(blob))
    except (TypeError, ValueError, RecursionError) as error:
        raise LevelError(f"it cannot be written as glTF: {error}") from None
    document, _ = open_container(text.encode())
    buffers = Buffers(document, binary, Path(getattr(gltf, "_path", None) or "."), allow_outside)
    return _Reader(document, buffers, scene).scene()


def _numpy_to_json(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")


class _Shape(NamedTuple):
    """Nodes with equal shapes share their vertices, which are then decoded once."""

    mesh: int
    weights: tuple[float, ...]
    skinned_node: int | None


class _Reader:
    """A node's number is its place in the scene, depth first; `_order` gives its index in the document."""

    def __init__(self, document: Fields, buffers: Buffers, scene: int | str | None) -> None:
        self._accessors = Accessors(document, buffers)
        self._hierarchy = Hierarchy(document)
        self._meshes, self._skins = document.children("meshes"), document.children("skins")
        self._materials = document.children("materials")
        self._order = self._hierarchy.scene_nodes(scene)
        self._nodes = [self._hierarchy.nodes[index] for index in self._order]
        self._matrices = self._hierarchy.matrices[self._order]
        self._node_meshes = [
            node.index("mesh", len(self._meshes), "meshes") if "mesh" in node else None for node in self._nodes
        ]
        self._topologies: Topologies = {}
        self._surveys: dict[int, tuple[list[Fields], int, tuple[float, ...]]] = {}

    def scene(self) -> Scene:
        numbers = {-1: -1} | {index: number for number, index in enumerate(self._order)}
        mesh_names = [mesh.text("name") for mesh in self._meshes]
        names, extras, entries = [], [], 0
        for index, node, mesh in zip(self._order, self._nodes, self._node_meshes, strict=True):
            names.append(node.text("name") or (mesh is not None and mesh_names[mesh]) or f"node_{index}")
            extras.append(node.extras() if mesh is None else self._meshes[mesh].extras() | node.extras())
            entries += len(extras[-1])
            check_limit(node.place, entries, MAX_EXTRAS, "extras")
        return Scene(
            names,
            [numbers[self._hierarchy.parents[index]] for index in self._order],
            extras,
            self._matrices,
            [material.text("name") or f"material_{index}" for index, material in enumerate(self._materials)],
            self._parts,
        )

    def _parts(self, wanted: Booleans) -> Iterator[Part]:
        for shape, users in self._plan(wanted).items():
            nodes, matrices = self._placements(shape, users)
            vertices, triangles, materials = self._decode(shape)
            if len(triangles):
                yield Part(vertices, triangles, materials, nodes, matrices)

    def _plan(self, wanted: Booleans) -> dict[_Shape, list[int]]:
        """The nodes that use each shape. Limits are checked here, on declared counts, before anything is decoded."""
        users: dict[_Shape, list[int]] = {}
        triangles = instances = primitives = 0
        for number in np.flatnonzero(wanted).tolist():
            node, mesh = self._nodes[number], self._node_meshes[number]
            if mesh is None:
                continue
            solids, size, weights = self._survey(mesh)
            copies = count_instances(node, self._accessors)
            if not size or not copies:
                continue
            shape = _Shape(mesh, node.numbers("weights") or weights, number if "skin" in node else None)
            sharers = users.setdefault(shape, [])
            primitives += 0 if sharers else len(solids)
            sharers.append(number)
            triangles, instances = triangles + size * copies, instances + copies
            place = f"{node.place}, with {copies:,} x meshes[{mesh}],"
            check_limit(place, triangles, MAX_TRIANGLES, "triangles")
            check_limit(place, instances, MAX_INSTANCES, "instances")
            check_limit(place, primitives, MAX_PRIMITIVES, "primitives")
        return users

    def _survey(self, mesh: int) -> tuple[list[Fields], int, tuple[float, ...]]:
        """A mesh's primitives that have triangles, how many they have in all, and its default morph weights."""
        if mesh not in self._surveys:
            primitives = self._meshes[mesh].children("primitives")
            counts = [count_triangles(primitive, self._accessors) for primitive in primitives]
            solids = [primitive for primitive, count in zip(primitives, counts, strict=True) if count]
            self._surveys[mesh] = solids, sum(counts), self._meshes[mesh].numbers("weights")
        return self._surveys[mesh]

    def _decode(self, shape: _Shape) -> tuple[Floats, Indices, Indices | int]:
        """A shape's primitives, joined: vertices, triangles and each triangle's material."""
        skin = None if shape.skinned_node is None else self._skin(shape.skinned_node)
        vertices, triangles, materials, offset = [], [], [], 0
        for fields in self._survey(shape.mesh)[0]:
            primitive = Primitive(fields, self._accessors, self._topologies)
            points, corners = morphed_positions(primitive, shape.weights), primitive.triangles
            if skin is not None:
                points, corners = apply_skin(primitive, points, *skin)
            material = fields.index("material", len(self._materials), "materials") if "material" in fields else -1
            vertices.append(points)
            triangles.append(corners + offset if offset else corners)
            materials.append(material)
            offset += len(points)
        if len(materials) == 1:
            return vertices[0], triangles[0], materials[0]
        return np.concatenate(vertices), np.concatenate(triangles), np.repeat(materials, list(map(len, triangles)))

    def _skin(self, number: int) -> tuple[Floats, Floats]:
        """A skinned node's joint matrices, and its own matrix."""
        node = self._nodes[number]
        skin = self._skins[node.index("skin", len(self._skins), "skins")]
        joints = joint_matrices(skin, self._hierarchy.matrices, self._accessors)
        self._accessors.buffers.reserve(node.place, joints.nbytes)
        return joints, self._matrices[number]

    def _placements(self, shape: _Shape, users: list[int]) -> tuple[list[int], Floats]:
        """The node and the matrix of every copy of a shape."""
        nodes, matrices = [], []
        for number in users:
            # A skin's joints have already taken the vertices to the world, so its node's transform does not apply.
            matrix = self._matrices[number] if shape.skinned_node is None else np.eye(4)
            instances = instance_matrices(self._nodes[number], self._accessors)
            matrices.append(matrix[None] if instances is None else matrix @ instances)
            nodes += [number] * len(matrices[-1])
        return nodes, np.concatenate(matrices)
