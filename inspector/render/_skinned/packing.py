"""A character's baked clips and meshes, laid out as skinned.vert reads them.

The table is RGBA floats:

    row 0       for each role: first row, frames less one, start and seconds; then the pacing's speeds and the tint
    frames      a row each: the top three rows of every joint's matrix, then a texel for each morph weight
    morphs      for each vertex and target: its offset with its weight's column, then its normal's offset

A vertex's skin is 11 floats: its four joints' columns, strongest first; their shares; its first morph texel; its
number of targets; and how much it belongs to the legs.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import navai
from navai._arguments import Floats
from navai.inspector.render._arrays import Integers, Singles
from navai.inspector.render._skinned.baked_clips import BakedClip
from navai.inspector.render._skinned.pacing import Pacing
from navai.inspector.render._skinned.simplifying import Layers, with_coarser_levels

SKIN_FORMAT = "4f 4f 3f", "joints shares extra"
_INFLUENCES = 4
_MOST_COLUMNS = _MOST_ROWS = 4096
_MORPH_COLUMNS = 2048


class Packed(NamedTuple):
    """All that is uploaded."""

    layers: dict[navai.Material, Layers]
    table: Singles  # (rows, columns, 4)
    morphs: bool


def pack(
    model: navai.Model,
    rigs: Sequence[navai.RiggedPrimitive],
    legs: Collection[int],
    baked: Mapping[str, BakedClip],
    pacing: Pacing,
    tint: float,
) -> Packed:
    """`rigs` are the model's primitives that are drawn, and `legs` its nodes that walk on through an attack."""
    weights = np.concatenate([clip.weights for clip in baked.values()])
    # A target that no clip changes is added to the mesh once, here, and so costs nothing when drawn.
    moving = np.ptp(weights, axis=0) > 0
    used = np.unique(np.concatenate([rig.joints.ravel() for rig in rigs], dtype=np.int64))
    frames = _frame_rows(np.concatenate([clip.joints[:, used] for clip in baked.values()]), weights[:, moving])
    texels = [_morph_texels(rig, moving, 3 * len(used)) for rig in rigs]
    table = _blank_table(model.source, frames, sum(block.size // 4 for block in texels))
    table[0, : len(baked) + 1] = [*_clip_headers(baked), (*pacing[:3], tint)]
    table[1 : 1 + len(frames), : frames.shape[1]] = frames

    in_legs, first = np.isin(model.joint_nodes, list(legs)), (1 + len(frames)) * table.shape[1]
    skins = {}
    for rig, block in zip(rigs, texels, strict=True):
        table.reshape(-1, 4)[first : first + block.size // 4] = block.reshape(-1, 4)
        skins[rig] = _skin_rows(rig, used, in_legs, first, block.shape[1])
        first += block.size // 4
    layers = {}
    for material in dict.fromkeys(rig.material for rig in rigs):
        group = [rig for rig in rigs if rig.material is material]
        whole = _joined(group, np.where(moving, 0, weights[0]))
        layers[material] = with_coarser_levels(whole, np.concatenate([skins[rig] for rig in group]), table[1])
    return Packed(layers, table, bool(moving.any()))


def _skin_rows(
    rig: navai.RiggedPrimitive, used: Integers, in_legs: NDArray[np.bool_], first: int, targets: int
) -> Singles:
    strongest = np.argsort(-rig.joint_weights, axis=1, kind="stable")[:, :_INFLUENCES]
    joints, shares = np.take_along_axis(rig.joints, strongest, 1), np.take_along_axis(rig.joint_weights, strongest, 1)
    rows = np.zeros((len(joints), 11), np.float32)
    rows[:, : joints.shape[1]] = 3 * np.searchsorted(used, joints)
    rows[:, 4 : 4 + joints.shape[1]] = shares / shares.sum(axis=1, keepdims=True)
    rows[:, 8], rows[:, 9] = first + 2 * targets * np.arange(len(rows)), targets
    rows[:, 10] = (shares * in_legs[joints]).sum(axis=1)
    return rows


def _clip_headers(baked: Mapping[str, BakedClip]) -> list[tuple[float, ...]]:
    firsts = np.cumsum([1, *(len(clip.joints) for clip in baked.values())])
    return [
        (first, len(clip.joints) - 1, clip.start, clip.seconds)
        for first, clip in zip(firsts, baked.values(), strict=False)
    ]


def _frame_rows(joints: Floats, weights: Floats) -> Floats:
    return np.concatenate([joints[:, :, :3].reshape(len(joints), -1, 4), weights[..., None].repeat(4, axis=2)], axis=1)


def _morph_texels(rig: navai.RiggedPrimitive, moving: NDArray[np.bool_], first_column: int) -> Singles:
    """Shape (vertices, targets, 2, 4), for the targets that move."""
    own = moving[rig.morphs]
    texels = np.zeros((len(rig.vertices), own.sum(), 2, 4), np.float32)
    texels[:, :, 0, :3] = rig.morph_offsets[own].swapaxes(0, 1)
    texels[:, :, 1, :3] = rig.morph_normals[own].swapaxes(0, 1)
    texels[:, :, 0, 3] = first_column + np.cumsum(moving)[rig.morphs[own]] - 1
    return texels


def _blank_table(source: str, frames: Floats, morph_texels: int) -> Singles:
    # With a width that is a power of two, filtering between frames hits the middle of a column exactly.
    width = 1 << (max(frames.shape[1], _MORPH_COLUMNS if morph_texels else 8) - 1).bit_length()
    height = 1 + len(frames) + -(-morph_texels // width)
    if width > _MOST_COLUMNS:
        raise navai.LevelError(
            f"{source} has too many joints, parts and morph targets to animate: about {_MOST_COLUMNS // 3:,} fit; "
            "join its meshes, or leave some out with navai.load_model(exclude=...)"
        )
    if height > _MOST_ROWS:
        raise navai.LevelError(
            f"{source} moves {morph_texels // 2:,} vertices times morph targets, and only about "
            f"{(_MOST_ROWS - len(frames)) * width // 2:,} fit; export it with fewer"
        )
    return np.zeros((height, width, 4), np.float32)


def _joined(rigs: Sequence[navai.RiggedPrimitive], weights: Floats) -> navai.Primitive:
    firsts = np.cumsum([0, *(len(rig.vertices) for rig in rigs)], dtype=np.int32)
    return navai.Primitive(
        np.concatenate([rig.vertices + np.tensordot(weights[rig.morphs], rig.morph_offsets, 1) for rig in rigs]),
        np.concatenate(
            [rig.normals + np.tensordot(weights[rig.morphs], rig.morph_normals, 1) for rig in rigs], dtype=np.float32
        ),
        np.concatenate([rig.colours for rig in rigs]),
        np.concatenate([rig.uvs for rig in rigs]),
        np.concatenate([rig.triangles + first for rig, first in zip(rigs, firsts, strict=False)]),
        np.concatenate([rig.triangle_nodes for rig in rigs]),
        rigs[0].material,
    )
