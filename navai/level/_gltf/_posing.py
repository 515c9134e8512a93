"""Morph targets and skins, as a viewer shows them before any animation plays."""

import itertools

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai.level._gltf._accessors import Accessors
from navai.level._gltf._fields import Fields
from navai.level._gltf._primitives import DecodedPrimitive
from navai.level._rigging import blend_joints, transform_each, unmirrored
from navai.level._scene import Indices


def morphed_positions(primitive: DecodedPrimitive, weights: tuple[float, ...]) -> Floats:
    """Positions with each morph target added by its weight, shape (n, 3)."""
    positions = primitive.floats("POSITION", "VEC3")
    for index, weight in enumerate(weights[: primitive.fields.count("targets")]):
        if weight and "POSITION" in (target := primitive.fields.entry("targets", index)):
            positions += weight * primitive.floats("POSITION", "VEC3", target)
    return positions


def read_skin(skin: Fields, node_count: int, accessors: Accessors) -> tuple[list[int], Floats]:
    """Each joint's node, and the transform from the mesh's own space to that node's, shape (joints, 4, 4)."""
    joints = skin.indices("joints", node_count, "nodes")
    if not joints:
        skin.refuse("joints", "a list of at least one node")
    if "inverseBindMatrices" not in skin:
        return joints, np.broadcast_to(np.eye(4), (len(joints), 4, 4))
    binds = accessors.floats(skin, "inverseBindMatrices", "MAT4").reshape(-1, 4, 4).transpose(0, 2, 1)
    if len(binds) < len(joints):
        raise LevelError(f"{skin.place} has {len(joints):,} joints but only {len(binds):,} inverse bind matrices")
    return joints, binds[: len(joints)]


def read_influences(primitive: DecodedPrimitive, joint_count: int) -> tuple[Indices, Floats]:
    """Each vertex's joints and their shares, both of shape (n, influences).

    A vertex that none of the skin's joints holds is given wholly to a further one, numbered `joint_count`.
    """
    groups = list(itertools.takewhile(lambda group: f"JOINTS_{group}" in primitive.attributes, itertools.count()))
    if not groups or not joint_count:
        return np.full((len(primitive), 1), joint_count), np.ones((len(primitive), 1))
    joints = np.hstack(
        [primitive.integers(f"JOINTS_{group}", "VEC4", joint_count, "joints") for group in groups], dtype=np.int32
    )
    weights = np.hstack([primitive.floats(f"WEIGHTS_{group}", "VEC4") for group in groups])
    unbound = weights.sum(axis=1) <= 0
    joints[unbound], weights[unbound] = joint_count, np.arange(weights.shape[1]) == 0
    return joints, weights / weights.sum(axis=1, keepdims=True)


def apply_skin(primitive: DecodedPrimitive, positions: Floats, matrices: Floats) -> tuple[Floats, Indices]:
    """World-space vertices and triangles. The last of the (4, 4) matrices is for vertices that no joint holds."""
    blended = blend_joints(matrices, *read_influences(primitive, len(matrices) - 1))
    return transform_each(blended, positions), unmirrored(primitive.triangles, blended)
