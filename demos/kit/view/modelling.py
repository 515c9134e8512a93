"""Small models made of bevelled slabs and tapered tubes."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.demos.kit.vectors import Vector, unit
from navai.inspector.render import Prop

Faces = list[tuple[Vector, Vector]]  # Corners and normals, three to a triangle.

_SIDES = 12


class Sculpt:
    """Gathers shapes into one `Prop`. A place is (right, up, ahead), in units of `scale` metres; ahead is -Z."""

    def __init__(self, scale: float = 0.01) -> None:
        self._scale = scale
        self.faces: dict[navai.Material, Faces] = defaultdict(list)

    def slab(
        self,
        material: navai.Material,
        profile: Sequence[tuple[float, float]],
        width: float,
        right: float = 0.0,
        bevel: float = 0.25,
    ) -> None:
        """A convex outline of (ahead, up) corners as seen from the side, given a width and chamfered edges."""
        outline = np.array(profile, np.float64)
        middle = outline.mean(axis=0)
        inset = outline - np.clip(outline - middle, -bevel, bevel)
        half, edge = width / 2, min(bevel, width / 3)
        layers = ((inset, -half), (outline, edge - half), (outline, half - edge), (inset, half))
        rings = np.array([[(right + x, up, ahead) for ahead, up in corners] for corners, x in layers])
        self._solid(material, rings, smooth=False)

    def block(self, material: navai.Material, centre: ArrayLike, size: ArrayLike, bevel: float = 0.15) -> None:
        """A box with chamfered edges."""
        (right, up, ahead), (width, height, depth) = np.asarray(centre), np.asarray(size)
        corners = [(ahead + a * depth / 2, up + b * height / 2) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        self.slab(material, corners, width, right, min(bevel, height / 3, depth / 3))

    def tube(
        self, material: navai.Material, start: ArrayLike, end: ArrayLike, *radii: float, rounded: bool = False
    ) -> None:
        """A round bar whose radius passes evenly through `radii`, with flat or rounded ends."""
        first, last = np.asarray(start, np.float64), np.asarray(end, np.float64)
        axis, sizes = unit(last - first), list(radii) if len(radii) > 1 else [*radii, *radii]
        sections = list(zip(np.linspace(first, last, len(sizes)), sizes, strict=True))
        for out, width in ((0.55, 0.82), (0.92, 0.35)) if rounded else ():
            ends = (first - out * sizes[0] * axis, width * sizes[0]), (last + out * sizes[-1] * axis, width * sizes[-1])
            sections = [ends[0], *sections, ends[1]]
        side = unit(np.cross(axis, (0, 1, 0) if abs(axis[1]) < 0.9 else (1, 0, 0)))
        angles = np.arange(_SIDES)[:, None] * math.tau / _SIDES
        circle = np.cos(angles) * side + np.sin(angles) * np.cross(axis, side)
        self._solid(material, np.array([centre + radius * circle for centre, radius in sections]), smooth=True)

    def prop(self) -> Prop:
        """The finished model. Colours go into the vertices, so that it takes one draw call, and one for each glow."""
        plain = {material: faces for material, faces in self.faces.items() if not any(material.emission)}
        parts = [
            _primitive(material, {material: faces}) for material, faces in self.faces.items() if material not in plain
        ]
        if plain:
            main = max(plain, key=lambda material: len(plain[material]))
            parts.append(_primitive(main, plain))
        return Prop(navai.Appearance(tuple(parts)))

    def joined(self, *others: "Sculpt") -> "Sculpt":
        """A new one with all their shapes."""
        whole = Sculpt(self._scale)
        for sculpt in (self, *others):
            for material, faces in sculpt.faces.items():
                whole.faces[material] += faces
        return whole

    def _solid(self, material: navai.Material, rings: Vector, *, smooth: bool) -> None:
        """Skin rings of shape (rings, corners, 3), and cap both ends."""
        rings = rings * (self._scale, self._scale, -self._scale)
        centres = np.broadcast_to(rings.mean(axis=1, keepdims=True), rings.shape)
        corners = np.concatenate([_skin(rings), _cap(rings[0]), _cap(rings[-1])])
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        inward = np.einsum("ij,ij->i", normals, corners.mean(axis=1) - centres[:, 0].mean(axis=0)) < 0
        normals = np.repeat(np.where(inward[:, None], -normals, normals)[:, None], 3, axis=1)
        if smooth:
            outward = _skin(rings - centres)
            normals[: len(outward)] = outward
        corners[inward], normals[inward] = corners[inward, ::-1], normals[inward, ::-1]
        normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-20)
        self.faces[material].append((corners.reshape(-1, 3), normals.reshape(-1, 3)))


def finish(red: float, green: float, blue: float, roughness: float = 0.6, metallic: float = 0.0) -> navai.Material:
    """A plain material, from an sRGB colour."""
    return navai.Material(colour=(red**2.2, green**2.2, blue**2.2, 1.0), metallic=metallic, roughness=roughness)


def _skin(rings: Vector) -> Vector:
    after = np.roll(rings, -1, axis=1)
    halves = (rings[:-1], after[:-1], after[1:]), (rings[:-1], after[1:], rings[1:])
    return np.concatenate([np.stack(half, axis=2).reshape(-1, 3, 3) for half in halves])


def _cap(ring: Vector) -> Vector:
    return np.stack([np.broadcast_to(ring[0], ring[2:].shape), ring[1:-1], ring[2:]], axis=1)


def _primitive(material: navai.Material, faces: Mapping[navai.Material, Faces]) -> navai.Primitive:
    shapes = [(at, normals, np.tile(paint.colour, (len(at), 1))) for paint in faces for at, normals in faces[paint]]
    vertices, normals, colours = (np.concatenate(arrays) for arrays in zip(*shapes, strict=True))
    count, white = len(vertices), dataclasses.replace(material, colour=(1.0, 1.0, 1.0, 1.0))
    triangles, nodes = np.arange(count, dtype=np.int32).reshape(-1, 3), np.zeros(count // 3, np.int32)
    uvs = np.zeros((count, 1, 2), np.float32)
    return navai.Primitive(
        vertices, normals.astype(np.float32), colours.astype(np.float32), uvs, triangles, nodes, white
    )
