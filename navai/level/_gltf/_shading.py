"""All that a primitive needs to be drawn and posed: normals, colours, texture coordinates, joints and morphs."""

from typing import NamedTuple

import numpy as np

from navai._arguments import MAX_COORDINATE, Floats, Integers
from navai._errors import LevelError
from navai.level._gltf._fields import Fields
from navai.level._gltf._materials import Mapping, Materials
from navai.level._gltf._posing import read_influences
from navai.level._gltf._primitives import DecodedPrimitive
from navai.level._normals import face_vectors, unit
from navai.level._rigging import RiggedPrimitive
from navai.level._scene import Indices


class Binding(NamedTuple):
    """Where a node's mesh finds its numbers in a pose."""

    node: int
    joints: Integers  # Its skin's joints, if it has one, and then the joint of whatever those do not hold
    morphs: Integers  # One for each morph target that is to be read


def read_rigged(primitive: DecodedPrimitive, materials: Materials, binding: Binding) -> RiggedPrimitive:
    """A primitive in its mesh's own space."""
    material, mappings = materials.of(primitive.fields)
    vertices, triangles = primitive.floats("POSITION", "VEC3"), primitive.triangles
    targets = primitive.fields.children("targets")[: len(binding.morphs)]
    offsets = _morph_offsets(primitive, targets, "POSITION")
    normals = _optional(primitive, "NORMAL", "VEC3", materials.doubts)
    rows: Indices = np.arange(len(vertices))
    if normals is not None and normals.any():
        normals, turns = unit(normals), _morph_offsets(primitive, targets, "NORMAL")
    else:
        # glTF asks for flat shading here, so every corner becomes a vertex of its own.
        faces = np.array([unit(face_vectors(shape, triangles)) for shape in (vertices, *(vertices + offsets))])
        normals, turns = faces[0].repeat(3, axis=0), (faces[1:] - faces[0]).repeat(3, axis=1)
        rows, triangles = triangles.ravel(), np.arange(triangles.size).reshape(-1, 3)
    joints, weights = read_influences(primitive, len(binding.joints) - 1)
    return RiggedPrimitive(
        vertices=vertices[rows],
        normals=normals.astype(np.float32),
        colours=_colours(primitive, materials.doubts)[rows].astype(np.float32),
        uvs=_uvs(primitive, mappings, materials.doubts)[rows].astype(np.float32),
        triangles=triangles.astype(np.int32),
        triangle_nodes=np.full(len(triangles), binding.node, np.int32),
        material=material,
        joints=binding.joints[joints[rows]],
        joint_weights=weights[rows].astype(np.float32),
        morphs=binding.morphs[: len(targets)],
        morph_offsets=offsets[:, rows].astype(np.float32),
        morph_normals=turns.astype(np.float32),
    )


def _morph_offsets(primitive: DecodedPrimitive, targets: list[Fields], name: str) -> Floats:
    primitive.reserve(len(targets) * len(primitive) * 3 * 8)
    offsets = np.zeros((len(targets), len(primitive), 3))
    for index, target in enumerate(targets):
        if name in target:
            offsets[index] = primitive.floats(name, "VEC3", target)
    return offsets


def _colours(primitive: DecodedPrimitive, doubts: list[str]) -> Floats:
    colours = np.ones((len(primitive), 4))
    if (stored := _optional(primitive, "COLOR_0", None, doubts)) is not None:
        colours[:, : stored.shape[1]] = stored.clip(0, 1)
    return colours


def _uvs(primitive: DecodedPrimitive, mappings: list[Mapping], doubts: list[str]) -> Floats:
    uvs = np.zeros((len(primitive), len(mappings), 2))
    for index, mapping in enumerate(mappings):
        stored = _optional(primitive, f"TEXCOORD_{mapping.attribute}", "VEC2", doubts)
        uvs[:, index] = mapping.apply(uvs[:, index] if stored is None else stored)
    return np.nan_to_num(uvs).clip(-MAX_COORDINATE, MAX_COORDINATE)  # A vast transform must not overflow float32.


def _optional(primitive: DecodedPrimitive, name: str, kind: str | None, doubts: list[str]) -> Floats | None:
    """An attribute that the primitive can be drawn without. A `kind` of None is a colour's: VEC3 or VEC4."""
    if name not in primitive.attributes:
        return None
    try:
        return primitive.floats(name, kind or primitive.accessor(name).choice("type", ("VEC3", "VEC4")))
    except LevelError as error:
        doubts.append(str(error))
        return None
