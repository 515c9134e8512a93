"""Builds an `Appearance`: a reader's primitives and lights are placed, cut and merged, just as its triangles are."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from navai._arguments import Floats
from navai._errors import NavaiWarning
from navai.level._appearance import Appearance, Light, Material, Primitive
from navai.level._clipping import clip_to_box
from navai.level._normals import face_vectors, mean_normals, normal_matrices, unit
from navai.level._placing import Geometry, place_parts
from navai.level._scene import Copies, Looks, Part

_DOUBTS_SHOWN = 3


def build_appearance(
    looks: Looks, names: Sequence[str], to_world: Floats, box: Floats | None = None, flip: bool = False
) -> Appearance:
    """One primitive for each material. `names` are the nodes', and the rest are as `load_level` has them."""
    groups: dict[Material, list[Copies]] = defaultdict(list)
    for copies in looks.copies:
        groups[copies.primitive.material].append(copies)
    primitives = [_merge(group, names, to_world) for group in groups.values()]
    lights = [move_light(light, to_world) for light in looks.lights]
    if box is not None:
        primitives = [_clip(primitive, box) for primitive in primitives]
        lights = [light for light in lights if _shines_in(light, box)]
    if flip:
        primitives = [_turn_round(primitive) for primitive in primitives]
    scale = float(np.linalg.norm(to_world[:3, 0]))
    return Appearance(
        tuple(primitive for primitive in primitives if len(primitive.triangles)),
        tuple(_rescale(light, scale) for light in lights),
    )


def move_light(light: Light, matrix: Floats) -> Light:
    """A light after a (4, 4) transform, which changes neither its strength nor its range."""
    axes = matrix[:3, :3]
    return replace(light, position=axes @ light.position + matrix[:3, 3], direction=unit(axes @ light.direction))


def warn_of(doubts: Sequence[str], outcome: str) -> None:
    """One warning for all that had to be left out of a file; `outcome` completes "parts of"."""
    if distinct := list(dict.fromkeys(doubts)):
        more = f"; and {len(distinct) - _DOUBTS_SHOWN:,} more" if len(distinct) > _DOUBTS_SHOWN else ""
        warnings.warn(f"parts of {outcome}: {'; '.join(distinct[:_DOUBTS_SHOWN])}{more}", NavaiWarning, 3)


def _merge(group: list[Copies], names: Sequence[str], to_world: Floats) -> Primitive:
    parts = [Part(one.vertices, one.triangles, -1, nodes, matrices) for one, nodes, matrices in group]
    placed = place_parts(parts, names, to_world)
    normals = [
        unit(one.normals @ normal_matrices(to_world @ matrices).transpose(0, 2, 1)).reshape(-1, 3)
        for one, _, matrices in group
    ]
    return Primitive(
        placed.vertices,
        np.concatenate(normals, dtype=np.float32),
        np.concatenate([np.tile(one.colours, (len(nodes), 1)) for one, nodes, _ in group]),
        np.concatenate([np.tile(one.uvs, (len(nodes), 1, 1)) for one, nodes, _ in group]),
        np.asarray(placed.triangles, np.int32),
        np.asarray(placed.nodes, np.int32),
        group[0].primitive.material,
    )


def _clip(whole: Primitive, box: Floats) -> Primitive:
    columns = np.hstack([whole.vertices, whole.normals, whole.colours, whole.uvs.reshape(len(whole.uvs), -1)])
    cut = clip_to_box(Geometry(columns, whole.triangles, whole.triangle_nodes, whole.triangle_nodes), box)
    vertices, normals, colours, uvs = np.hsplit(cut.vertices, [3, 6, 10])
    return Primitive(
        vertices.copy(),
        unit(normals).astype(np.float32),
        colours.astype(np.float32),
        uvs.astype(np.float32).reshape(len(uvs), *whole.uvs.shape[1:]),
        cut.triangles.astype(np.int32),
        cut.nodes.astype(np.int32),
        whole.material,
    )


def _turn_round(primitive: Primitive) -> Primitive:
    """A file that is wound clockwise may have normals that follow its winding, or that were right all along."""
    triangles, normals = primitive.triangles[:, ::-1].copy(), primitive.normals
    fronts = mean_normals(face_vectors(primitive.vertices, triangles), triangles, len(normals))
    backwards = np.einsum("ni,ni->n", fronts, normals) < 0
    return replace(primitive, triangles=triangles, normals=np.where(backwards[:, None], -normals, normals))


def _shines_in(light: Light, box: Floats) -> bool:
    return light.kind == "directional" or bool(((box[0] <= light.position) & (light.position <= box[1])).all())


def _rescale(light: Light, scale: float) -> Light:
    """A level is lit the same at any scale."""
    if light.kind == "directional":
        return light
    return replace(light, intensity=light.intensity * scale**2, range=light.range * scale)
