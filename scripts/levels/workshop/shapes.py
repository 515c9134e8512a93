"""Triangles with materials, and the simple solids that everything is put together from."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from scripts.levels.workshop.materials import Material
from scripts.levels.workshop.patterns import Array

Vector = tuple[float, float, float]
Outline = Sequence[tuple[float, float]]
ORIGIN: Vector = (0, 0, 0)

# The columns of a corner. A zero normal means a flat face; a NaN in the UV means that the writer projects one.
POSITION, NORMAL, UV, SHADE = slice(0, 3), slice(3, 6), slice(6, 8), 8
_QUAD = [0, 1, 2, 0, 2, 3]


def rotation(yaw: float = 0, pitch: float = 0, roll: float = 0) -> Array:
    """A (3, 3) matrix that turns about Z by `roll`, then about X by `pitch`, then about Y by `yaw`."""
    (cy, sy), (cp, sp), (cr, sr) = ((math.cos(a), math.sin(a)) for a in map(math.radians, (yaw, pitch, roll)))
    about_y, about_x = (
        np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]),
        np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]]),
    )
    turned: Array = about_y @ about_x @ np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])
    return turned


def unit(vectors: Array) -> Array:
    """Each row at length one. Zero stays zero."""
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


@dataclass(frozen=True, eq=False)
class Shape:
    """Parts, each a material and triangles of shape (m, 3, 9). `a + b` joins two shapes."""

    parts: tuple[tuple[Material, Array], ...] = ()

    def __add__(self, other: "Shape") -> "Shape":
        return Shape(self.parts + other.parts)

    @property
    def bounds(self) -> tuple[Array, Array]:
        points = np.concatenate([corners[..., POSITION].reshape(-1, 3) for _, corners in self.parts])
        return points.min(axis=0), points.max(axis=0)

    def moved(
        self, at: ArrayLike = ORIGIN, yaw: float = 0, pitch: float = 0, roll: float = 0, scale: ArrayLike = 1
    ) -> "Shape":
        """A copy that is scaled, then turned, then moved."""
        return self.transformed(rotation(yaw, pitch, roll) * np.asarray(scale), at)

    def transformed(self, matrix: Array, at: ArrayLike) -> "Shape":
        parts, inverse, mirrors = [], np.linalg.inv(matrix), np.linalg.det(matrix) < 0
        for material, original in self.parts:
            corners = (original[:, ::-1] if mirrors else original).copy()
            corners[..., POSITION] = corners[..., POSITION] @ matrix.T + np.asarray(at)
            corners[..., NORMAL] = unit(corners[..., NORMAL] @ inverse)
            parts.append((material, corners))
        return Shape(tuple(parts))

    def backless(self) -> "Shape":
        """A copy without the faces that lie in the plane z = 0, where a wall would hide them."""
        return Shape(
            tuple((material, part[(np.abs(part[..., 2]) > 1e-6).any(axis=1)]) for material, part in self.parts)
        )

    def paired(self) -> "Shape":
        """This and its mirror image in X."""
        return self + self.moved(scale=(-1, 1, 1))

    def ring(self, count: int) -> "Shape":
        """Copies turned evenly about Y."""
        return join(self.moved(yaw=360 * index / count) for index in range(count))

    def shaded(self, low: float, high: float, darkest: float = 0.45) -> "Shape":
        """A copy that darkens from the height `high` down to `low`, as if less light reached there."""
        parts = tuple((material, corners.copy()) for material, corners in self.parts)
        for _, corners in parts:
            corners[..., SHADE] *= np.interp(corners[..., 1], (low, high), (darkest, 1))
        return Shape(parts)


def join(shapes: Iterable[Shape]) -> Shape:
    return Shape(tuple(part for shape in shapes for part in shape.parts))


def faces(
    material: Material, points: ArrayLike, normals: ArrayLike = 0, uvs: ArrayLike = math.nan, shades: ArrayLike = 1
) -> Shape:
    """Triangles (m, 3, 3) or quadrilaterals (m, 4, 3), counter-clockwise. Those with no area are left out."""
    positions = np.asarray(points, float)
    corners = np.empty((*positions.shape[:2], 9))
    corners[..., POSITION], corners[..., NORMAL], corners[..., UV], corners[..., SHADE] = (
        positions,
        normals,
        uvs,
        shades,
    )
    if positions.shape[1] == 4:
        corners = corners[:, _QUAD].reshape(-1, 3, 9)
    sides = corners[:, 1:, POSITION] - corners[:, :1, POSITION]
    return Shape(((material, corners[np.abs(np.cross(sides[:, 0], sides[:, 1])).sum(axis=1) > 1e-9]),))


def card(material: Material, width: float, height: float, at: Vector = ORIGIN) -> Shape:
    """One whole picture, centred on `at` and facing +Z."""
    corners = np.array([[(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]]) * (width / 2, height / 2, 0) + at
    return faces(material, corners, uvs=[(0, 1), (1, 1), (1, 0), (0, 0)])


def slab(material: Material, outline: Outline, depth: float, at: Vector = ORIGIN) -> Shape:
    """A counter-clockwise outline in X and Y, all visible from its first point, thickened evenly along Z."""
    front = np.array([(x, y, depth / 2) for x, y in outline]) + at
    back = front - (0, 0, depth)
    fan = np.array([(0, index, index + 1) for index in range(1, len(outline) - 1)])
    rim = np.stack([front, back, np.roll(back, -1, axis=0), np.roll(front, -1, axis=0)], axis=1)
    return faces(material, np.concatenate([front[fan], back[fan[:, ::-1]], rim[:, _QUAD].reshape(-1, 3, 3)]))


def box(material: Material, size: Vector, at: Vector = ORIGIN) -> Shape:
    """A box with the middle of its base at `at`."""
    half, height = size[0] / 2, size[1]
    return slab(material, [(-half, 0), (half, 0), (half, height), (-half, height)], size[2], at)


def lathe(material: Material, profile: Outline, sides: int = 10, at: Vector = ORIGIN) -> Shape:
    """(radius, height) pairs, from the bottom up, spun about Y. Gentle bends are smooth, given five sides or more."""
    outline = np.array(profile, float)
    steps = np.diff(outline, axis=0)
    outward = unit(steps[:, ::-1] * (1, -1))
    ends = np.stack([outward, outward], axis=1)
    for index, (below, above) in enumerate(pairwise(outward)):
        if below @ above > 0.6:
            ends[index, 1] = ends[index + 1, 0] = unit(below + above)
    segment, side = (grid.reshape(-1, 1) for grid in np.mgrid[: len(steps), :sides])
    up, turn = np.array([0, 0, 1, 1]), (side + np.array([0, 1, 1, 0])) / sides
    angle = (turn + 0.5 / sides) * math.tau

    def spun(pairs: Array) -> Array:
        return np.stack([pairs[..., 0] * np.sin(angle), pairs[..., 1], pairs[..., 0] * np.cos(angle)], axis=-1)

    points = spun(outline[segment + up]) + at
    if sides < 5:
        return faces(material, points)
    along = np.append(0, np.cumsum(np.linalg.norm(steps, axis=1)))[segment + up] / material.size
    uvs = np.stack([turn * max(1, round(outline[:, 0].max() * math.tau / material.size)), -along], axis=-1)
    uvs[steps[segment[:, 0], 1] == 0] = math.nan
    return faces(material, points, spun(ends[segment, up]), uvs)


def drum(material: Material, radius: float, height: float, at: Vector = ORIGIN, sides: int = 10) -> Shape:
    """An upright cylinder with the middle of its base at `at`."""
    return lathe(material, [(0, 0), (radius, 0), (radius, height), (0, height)], sides, at)


def ball(material: Material, radius: float, at: Vector = ORIGIN, sides: int = 8) -> Shape:
    angles = np.linspace(0, math.pi, sides // 2 + 2)
    return lathe(material, [(radius * math.sin(a), -radius * math.cos(a)) for a in angles], sides, at)


def rod(
    material: Material, start: ArrayLike, end: ArrayLike, radius: float, tip: float | None = None, sides: int = 4
) -> Shape:
    """An open-ended bar between two points, which tapers to the radius `tip`."""
    x, y, z = np.subtract(end, start)
    bar = lathe(material, [(radius, 0), (radius if tip is None else tip, math.hypot(x, y, z))], sides)
    return bar.moved(start, math.degrees(math.atan2(x, z)), math.degrees(math.atan2(math.hypot(x, z), y)))


def wire(material: Material, points: Iterable[ArrayLike], radius: float, sides: int = 4) -> Shape:
    return join(rod(material, start, end, radius, sides=sides) for start, end in pairwise(points))


def border(material: Material, width: float, height: float, bar: float, depth: float, at: Vector = ORIGIN) -> Shape:
    """Four bars round an upright opening, the middle of whose foot is at `at`."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    section = ((0, depth / 2), (bar, depth / 2), (bar, -depth / 2), (0, -depth / 2))
    loops = [
        [(x * (width / 2 + out), height / 2 + y * (height / 2 + out), z) for x, y in corners] for out, z in section
    ]
    this, following = np.array(loops), np.roll(loops, -1, axis=0)
    quads = np.stack([this, following, np.roll(following, -1, axis=1), np.roll(this, -1, axis=1)], axis=2)
    return faces(material, quads.reshape(-1, 4, 3) + at)


def spread(start: float, end: float, gap: float) -> list[float]:
    """The middles of equal stretches, each about `gap` long, from `start` to `end`."""
    count = max(1, round(abs(end - start) / gap))
    return [start + (end - start) * (index + 0.5) / count for index in range(count)]
