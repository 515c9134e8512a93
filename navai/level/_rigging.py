"""Meshes that joints and morph targets deform."""

from dataclasses import dataclass, replace

import numpy as np

from navai._arguments import Floats, Integers
from navai.level._appearance import Primitive, Singles
from navai.level._normals import normal_matrices, unit
from navai.level._scene import Indices


@dataclass(frozen=True, eq=False, repr=False)
class RiggedPrimitive(Primitive):
    """One node's triangles of one material, before they are posed.

    To pose a vertex, add each morph target's offset times its weight, and then apply the weighted sum of its
    joints' matrices. A rigid part has one joint, so skinned and rigid parts are posed alike.

    Attributes:
        joints: Indices into a pose's `joints`, shape (n, influences).
        joint_weights: Their shares, which add up to 1; shape (n, influences).
        morphs: Each morph target's index in a pose's `weights`, shape (k,).
        morph_offsets: What each target adds to `vertices`, shape (k, n, 3).
        morph_normals: What it adds to `normals`, shape (k, n, 3).
    """

    joints: Integers
    joint_weights: Singles
    morphs: Integers
    morph_offsets: Singles
    morph_normals: Singles


def blend_joints(matrices: Floats, joints: Indices, weights: Floats | Singles) -> Floats:
    """Each vertex's transform, shape (n, 3, 4), from its joints' (4, 4) matrices."""
    blended = np.zeros((len(joints), 3, 4))
    for column in np.flatnonzero(weights.any(axis=0)):
        blended += weights[:, column, None, None] * matrices[joints[:, column], :3]
    return blended


def transform_each(blended: Floats, points: Floats) -> Floats:
    """Points of shape (n, 3), each by its own transform."""
    moved: Floats = np.einsum("nij,nj->ni", blended[:, :, :3], points) + blended[:, :, 3]
    return moved


def unmirrored(triangles: Indices, blended: Floats) -> Integers:
    """Triangles that are still counter-clockwise after their vertices' transforms."""
    mirrored = np.linalg.det(blended[:, :, :3])[triangles].sum(axis=1) < 0
    return np.where(mirrored[:, None], triangles[:, [0, 2, 1]], triangles).astype(np.int32)


def wound_for(rig: RiggedPrimitive, joints: Floats) -> RiggedPrimitive:
    """The primitive, with triangles that are counter-clockwise once these joints have placed it."""
    return replace(rig, triangles=unmirrored(rig.triangles, blend_joints(joints, rig.joints, rig.joint_weights)))


def deform(rig: RiggedPrimitive, joints: Floats, weights: Floats) -> Primitive:
    """A primitive in one pose: `joints` has shape (j, 4, 4), and `weights` (w,)."""
    shares = weights[rig.morphs]
    vertices = rig.vertices + np.tensordot(shares, rig.morph_offsets, 1)
    normals = rig.normals + np.tensordot(shares, rig.morph_normals, 1)
    blended = blend_joints(joints, rig.joints, rig.joint_weights)
    turned = unit(np.einsum("nij,nj->ni", normal_matrices(blended), normals)).astype(np.float32)
    moved = transform_each(blended, vertices)
    return Primitive(moved, turned, rig.colours, rig.uvs, rig.triangles, rig.triangle_nodes, rig.material)
