"""A glTF scene becomes nodes, and meshes to place."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from navai._arguments import Booleans, Floats
from navai.level._gltf._accessors import Accessors
from navai.level._gltf._buffers import Buffers
from navai.level._gltf._container import VISIBILITY
from navai.level._gltf._fields import Fields
from navai.level._gltf._hierarchy import Hierarchy, count_instances, instance_matrices
from navai.level._gltf._posing import apply_skin, morphed_positions, read_skin
from navai.level._gltf._primitives import DecodedPrimitive, Topologies, count_triangles
from navai.level._limits import MAX_EXTRAS, MAX_INSTANCES, MAX_PRIMITIVES, MAX_TRIANGLES, check_limit
from navai.level._scene import Indices, Part, Scene


class MeshVariant(NamedTuple):
    """Nodes with equal shapes share their vertices, which are then decoded once."""

    mesh: int
    weights: tuple[float, ...]
    skinned_node: int | None


class Reader:
    """A node's number is its place in the scene, depth first; `order` gives its index in the document."""

    def __init__(self, document: Fields, buffers: Buffers, scene: int | str | None) -> None:
        self.document, self.accessors = document, Accessors(document, buffers)
        self.hierarchy = Hierarchy(document)
        self._meshes, self._skins = document.children("meshes"), document.children("skins")
        self._materials = document.children("materials")
        self.order = self.hierarchy.scene_nodes(scene)
        self.nodes = [self.hierarchy.nodes[index] for index in self.order]
        self.matrices = self.hierarchy.matrices[self.order]
        self._node_meshes = [
            node.index("mesh", len(self._meshes), "meshes") if "mesh" in node else None for node in self.nodes
        ]
        self._topologies: Topologies = {}
        self._surveys: dict[int, tuple[list[Fields], int, tuple[float, ...]]] = {}

    def scene(self) -> Scene:
        numbers = {-1: -1} | {index: number for number, index in enumerate(self.order)}
        mesh_names = [mesh.text("name") for mesh in self._meshes]
        names, extras, entries = [], [], 0
        for index, node, mesh in zip(self.order, self.nodes, self._node_meshes, strict=True):
            names.append(node.text("name") or (mesh is not None and mesh_names[mesh]) or f"node_{index}")
            extras.append(node.extras() if mesh is None else self._meshes[mesh].extras() | node.extras())
            entries += len(extras[-1])
            check_limit(node.place, entries, MAX_EXTRAS, "extras")
        return Scene(
            names,
            [numbers[self.hierarchy.parents[index]] for index in self.order],
            extras,
            self.matrices,
            [material.text("name") or f"material_{index}" for index, material in enumerate(self._materials)],
            self._parts,
        )

    def visible(self) -> Booleans:
        """Which nodes are drawn. A hidden one hides all that is under it, but is as solid as any other."""
        flags = {-1: True}
        for index, node in zip(self.order, self.nodes, strict=True):
            own = node.extension(VISIBILITY)
            hidden = own is not None and "visible" in own and not own.flag("visible")
            flags[index] = flags[self.hierarchy.parents[index]] and not hidden
        return np.array([flags[index] for index in self.order], np.bool_)

    def _parts(self, wanted: Booleans) -> Iterator[Part]:
        for shape, users in self.plan(wanted).items():
            nodes, matrices = self.placements(shape, users)
            vertices, triangles, materials = self._decode(shape)
            if len(triangles):
                yield Part(vertices, triangles, materials, nodes, matrices)

    def plan(self, wanted: Booleans) -> dict[MeshVariant, list[int]]:
        """The nodes that use each shape. Limits are checked here, on declared counts, before anything is decoded."""
        users: dict[MeshVariant, list[int]] = {}
        triangles = instances = primitives = 0
        for number in np.flatnonzero(wanted).tolist():
            node, mesh = self.nodes[number], self._node_meshes[number]
            if mesh is None:
                continue
            solids, size, weights = self._survey(mesh)
            copies = count_instances(node, self.accessors)
            if not size or not copies:
                continue
            shape = MeshVariant(mesh, node.numbers("weights") or weights, number if "skin" in node else None)
            sharers = users.setdefault(shape, [])
            primitives += 0 if sharers else len(solids)
            sharers.append(number)
            triangles, instances = triangles + size * copies, instances + copies
            place = f"{node.place}, with {copies:,} x meshes[{mesh}],"
            check_limit(place, triangles, MAX_TRIANGLES, "triangles")
            check_limit(place, instances, MAX_INSTANCES, "instances")
            check_limit(place, primitives, MAX_PRIMITIVES, "primitives")
        return users

    def solids(self, mesh: int) -> list[Fields]:
        """A mesh's primitives that have triangles."""
        return self._survey(mesh)[0]

    def primitive(self, fields: Fields) -> DecodedPrimitive:
        """Decode one of those."""
        return DecodedPrimitive(fields, self.accessors, self._topologies)

    def _survey(self, mesh: int) -> tuple[list[Fields], int, tuple[float, ...]]:
        """A mesh's primitives that have triangles, how many they have in all, and its default morph weights."""
        if mesh not in self._surveys:
            primitives = self._meshes[mesh].children("primitives")
            counts = [count_triangles(primitive, self.accessors) for primitive in primitives]
            solids = [primitive for primitive, count in zip(primitives, counts, strict=True) if count]
            self._surveys[mesh] = solids, sum(counts), self._meshes[mesh].numbers("weights")
        return self._surveys[mesh]

    def _decode(self, shape: MeshVariant) -> tuple[Floats, Indices, Indices | int]:
        """A shape's primitives, joined: vertices, triangles and each triangle's material."""
        skin = None if shape.skinned_node is None else self.skin_matrices(shape.skinned_node)
        vertices, triangles, materials, offset = [], [], [], 0
        for fields in self.solids(shape.mesh):
            primitive = self.primitive(fields)
            points, corners = morphed_positions(primitive, shape.weights), primitive.triangles
            if skin is not None:
                points, corners = apply_skin(primitive, points, skin)
            material = fields.index("material", len(self._materials), "materials") if "material" in fields else -1
            vertices.append(points)
            triangles.append(corners + offset if offset else corners)
            materials.append(material)
            offset += len(points)
        if len(materials) == 1:
            return vertices[0], triangles[0], materials[0]
        return np.concatenate(vertices), np.concatenate(triangles), np.repeat(materials, list(map(len, triangles)))

    def skin(self, number: int) -> tuple[list[int], Floats]:
        """A skinned node's joints, as indices in the document, and their inverse bind matrices.

        The node itself comes last, to carry the vertices that no joint holds.
        """
        node = self.nodes[number]
        skin = self._skins[node.index("skin", len(self._skins), "skins")]
        joints, binds = read_skin(skin, len(self.hierarchy.nodes), self.accessors)
        self.accessors.buffers.reserve(node.place, binds.nbytes)
        return [*joints, self.order[number]], np.concatenate([binds, np.eye(4)[None]])

    def skin_matrices(self, number: int) -> Floats:
        """Those joints' transforms from the mesh's own space to the world, shape (joints, 4, 4)."""
        joints, binds = self.skin(number)
        return self.hierarchy.matrices[joints] @ binds

    def placements(self, shape: MeshVariant, users: list[int]) -> tuple[list[int], Floats]:
        """The node and the matrix of every copy of a shape."""
        nodes, matrices = [], []
        for number in users:
            # A skin's joints have already taken the vertices to the world, so its node's transform does not apply.
            matrix = self.matrices[number] if shape.skinned_node is None else np.eye(4)
            instances = instance_matrices(self.nodes[number], self.accessors)
            matrices.append(matrix[None] if instances is None else matrix @ instances)
            nodes += [number] * len(matrices[-1])
        return nodes, np.concatenate(matrices)
