"""Morph targets and skins, as a viewer shows them before any animation plays."""

import itertools

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai.level._gltf._accessors import Accessors
from navai.level._gltf._fields import Fields
from navai.level._gltf._primitives import Primitive
from navai.level._scene import Indices


def morphed_positions(primitive: Primitive, weights: tuple[float, ...]) -> Floats:
    """Positions with each morph target added by its weight, shape (n, 3)."""
    positions = primitive.floats("POSITION", "VEC3")
    for index, weight in enumerate(weights[: primitive.fields.count("targets")]):
        if weight and "POSITION" in (target := primitive.fields.entry("targets", index)):
            positions += weight * primitive.floats("POSITION", "VEC3", target)
    return positions


def joint_matrices(skin: Fields, node_matrices: Floats, accessors: Accessors) -> Floats:
    """Each joint's transform from the mesh's own space to the world, shape (joints, 4, 4)."""
    joints = node_matrices[skin.indices("joints", len(node_matrices), "nodes")]
    if "inverseBindMatrices" not in skin:
        return joints
    binds = accessors.floats(skin, "inverseBindMatrices", "MAT4").reshape(-1, 4, 4).transpose(0, 2, 1)
    if len(binds) < len(joints):
        raise LevelError(f"{skin.place} has {len(joints):,} joints but only {len(binds):,} inverse bind matrices")
    return joints @ binds[: len(joints)]


def apply_skin(primitive: Primitive, positions: Floats, joints: Floats, unbound: Floats) -> tuple[Floats, Indices]:
    """World-space vertices and triangles. A vertex that no joint holds takes the (4, 4) transform `unbound`."""
    blended, totals = np.zeros((len(positions), 3, 4)), np.zeros(len(positions))
    for group in itertools.takewhile(lambda group: f"JOINTS_{group}" in primitive.attributes, itertools.count()):
        indices = primitive.integers(f"JOINTS_{group}", "VEC4", len(joints), "joints")
        weights = primitive.floats(f"WEIGHTS_{group}", "VEC4")
        for column in range(4):
            blended += weights[:, column, None, None] * joints[indices[:, column], :3]
        totals += weights.sum(axis=1)
    bound = totals > 0
    blended[bound] /= totals[bound, None, None]
    blended[~bound] = unbound[:3]

    vertices = np.einsum("nij,nj->ni", blended[:, :, :3], positions) + blended[:, :, 3]
    triangles = primitive.triangles
    mirrored = np.linalg.det(blended[:, :, :3])[triangles].sum(axis=1) < 0
    return vertices, np.where(mirrored[:, None], triangles[:, [0, 2, 1]], triangles)
