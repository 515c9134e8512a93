"""Convex brushes and entities, in navai's metres and axes, written as a Valve 220 map."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from scripts.levels.workshop.patterns import Array, Pattern

UNITS = 32  # To a metre.
_TO_QUAKE = UNITS * np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


@dataclass(frozen=True)
class Texture:
    """An image, and the metres that one repeat covers. With no `size`, one repeat is stretched over each face."""

    name: str
    pattern: Pattern | None = None
    size: float | None = 2.0
    glows: bool = False
    metallic: float = 0.0


@dataclass(frozen=True, eq=False)
class Brush:
    """The solid between two rings of corners, shape (2, corners, 3). `top` is for the faces that look up."""

    rings: Array
    texture: Texture
    top: Texture | None = None

    def placed(self, at: ArrayLike, yaw: float = 0) -> "Brush":
        """Turned by degrees about the origin, and then moved."""
        cosine, sine = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
        return replace(self, rings=self.rings @ np.array([[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]]) + at)

    def lines(self) -> Iterable[str]:
        first, second = rings = (self.rings @ _TO_QUAKE).round()
        sides = [np.array([first[i - 1], first[i], second[i], second[i - 1]]) for i in range(len(first))]
        for corners in (first, second, *sides):
            points = corners[[0, len(corners) // 3, 2 * len(corners) // 3]]
            normal = np.cross(points[2] - points[0], points[1] - points[0])  # Clockwise, seen from outside.
            if normal @ (points[0] - rings.mean(axis=(0, 1))) < 0:
                points, normal = points[::-1], -normal
            normal = normal / np.linalg.norm(normal)
            texture = self.top if self.top and normal[2] > 0.7 else self.texture
            plane = " ".join(f"( {words(point)} )" for point in points)
            yield f"{plane} {texture.name} {_mapping(texture, corners, normal)}"


@dataclass(frozen=True)
class Entity:
    keys: Mapping[str, object]
    brushes: Sequence[Brush] = field(default_factory=list)


def box(low: ArrayLike, high: ArrayLike, texture: Texture, top: Texture | None = None) -> Brush:
    (x0, y0, z0), (x1, y1, z1) = np.asarray(low), np.asarray(high)
    return Brush(np.array([[(x0, y, z0), (x1, y, z0), (x1, y, z1), (x0, y, z1)] for y in (y0, y1)]), texture, top)


def drum(texture: Texture, bottom: float, top: float, lower: float, upper: float | None = None) -> Brush:
    """A square with cut corners round the Y axis, whose half width goes from `lower` to `upper`."""
    rings = []
    for y, half in ((bottom, lower), (top, upper or lower)):
        cut = round(0.55 * half * UNITS) / UNITS
        quarter = np.array([half + cut * 1j, cut + half * 1j])
        rings.append([(corner.real, y, corner.imag) for turn in (1, 1j, -1, -1j) for corner in quarter * turn])
    return Brush(np.array(rings), texture)


def slab(texture: Texture, left: float, right: float, profile: Sequence[tuple[float, float]]) -> Brush:
    """A convex outline of (z, y) corners, drawn out along X."""
    return Brush(np.array([[(x, y, z) for z, y in profile] for x in (left, right)]), texture)


def point(classname: str, at: ArrayLike, yaw: float | None = None, **keys: object) -> Entity:
    """A point entity, which faces +Z at a `yaw` of 0 and +X at 90."""
    angle = {} if yaw is None else {"angle": round(yaw - 90) % 360}
    return Entity({"classname": classname, "origin": words((np.asarray(at) @ _TO_QUAKE).round()), **angle, **keys})


def words(numbers: ArrayLike) -> str:
    return " ".join(f"{round(number, 5) + 0:g}" for number in np.asarray(numbers, float).tolist())


def to_map(entities: Sequence[Entity]) -> bytes:
    """The file, as TrenchBroom saves it. The world comes first."""
    lines = ["// Game: Generic", "// Format: Valve"]
    for number, entity in enumerate(entities):
        lines += [f"// entity {number}", "{", *(f'"{key}" "{value}"' for key, value in entity.keys.items())]
        for index, brush in enumerate(entity.brushes):
            lines += [f"// brush {index}", "{", *brush.lines(), "}"]
        lines.append("}")
    return "\n".join([*lines, ""]).encode()


def _mapping(texture: Texture, corners: Array, normal: Array) -> str:
    """The texture's axes, offsets, rotation and scales: upright, and the right way round from outside."""
    across = np.cross((0, 0, 1), normal) if abs(normal[2]) < 0.999 else np.array([1.0, 0, 0])
    across /= np.linalg.norm(across)
    axes = np.array([across, np.cross(across, normal)])
    pixels = np.array(texture.pattern.pixels.shape[1::-1] if texture.pattern else (64, 64))
    if texture.size is None:
        scales = np.ptp(corners @ axes.T, axis=0) / pixels
        offsets = -(corners @ axes.T).min(axis=0) / scales % pixels
    else:
        scales, offsets = texture.size * UNITS / pixels, np.zeros(2)
    return f"[ {words([*axes[0], offsets[0]])} ] [ {words([*axes[1], offsets[1]])} ] 0 {words(scales)}"
