"""Upright convex shapes, for obstacles, doors and areas."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from navai import portable
from navai._arguments import MAX_COORDINATE, Floats, as_floats, as_number, as_point, as_points, read_only
from navai._errors import ArgumentError

_CYLINDER_SIDES = 16
_THINNEST = 1e-3


@dataclass(frozen=True, eq=False)
class Volume:
    """An upright prism with a convex outline. Make one with `box`, `cylinder` or `convex`.

    Attributes:
        outline: The corners' (x, z), shape (n, 2).
        bottom: The height of its base, in metres.
        top: The height of its top.
    """

    outline: Floats
    bottom: float
    top: float

    def __post_init__(self) -> None:
        outline = as_floats("outline", self.outline, "(x, z) corners of shape (n, 2)")
        if outline.ndim != 2 or outline.shape[1] != 2 or not len(outline):
            raise ArgumentError(f"outline must be (x, z) corners of shape (n, 2), not of shape {outline.shape}")
        object.__setattr__(self, "outline", read_only(_hull(outline)))
        object.__setattr__(self, "bottom", as_number("bottom", self.bottom))
        object.__setattr__(self, "top", as_number("top", self.top, least=self.bottom))

    @classmethod
    def box(cls, centre: ArrayLike, size: ArrayLike, yaw: float = 0.0) -> Self:
        """A box of full extents `size` (x, y, z), turned by `yaw` degrees about +Y."""
        x, y, z = as_point("centre", centre)
        width, height, depth = as_point("size", size) / 2
        if min(width, height, depth) <= 0:
            raise ArgumentError(f"size must be above zero on every axis, not {size!r}")
        corners = np.array([(-width, -depth), (width, -depth), (width, depth), (-width, depth)])
        return cls(_turned(corners, as_number("yaw", yaw)) + np.array([x, z]), y - height, y + height)

    @classmethod
    def cylinder(cls, centre: ArrayLike, radius: float, height: float) -> Self:
        """An upright cylinder whose middle is at `centre`."""
        x, y, z = as_point("centre", centre)
        half = as_number("height", height, above=0) / 2
        # The sides touch the circle, so the corners lie a little beyond it.
        reach = as_number("radius", radius, above=0) / portable.cos(math.pi / _CYLINDER_SIDES)
        angles = (np.arange(_CYLINDER_SIDES) + 0.5) * math.tau / _CYLINDER_SIDES
        return cls(
            np.stack([x + reach * portable.cos(angles), z + reach * portable.sin(angles)], axis=1), y - half, y + half
        )

    @classmethod
    def convex(cls, points: ArrayLike, height: float = 0.0) -> Self:
        """The upright hull round `points`, shape (n, 3), which reaches `height` above the highest."""
        corners = as_points("points", points)
        if len(corners) < 3:
            raise ArgumentError(f"points must hold at least three points, not {len(corners)}")
        return cls(corners[:, ::2], corners[:, 1].min(), corners[:, 1].max() + as_number("height", height, least=0))

    @property
    def bounds(self) -> Floats:
        """The lowest and highest corner of the box round it, shape (2, 3)."""
        (low_x, low_z), (high_x, high_z) = self.outline.min(axis=0), self.outline.max(axis=0)
        return np.array([(low_x, self.bottom, low_z), (high_x, self.top, high_z)])

    @property
    def centre(self) -> Floats:
        """The middle of `bounds`, shape (3,)."""
        centre: Floats = self.bounds.mean(axis=0)
        return centre

    def contains(self, points: ArrayLike) -> Any:
        """Whether a point is inside it or within a millimetre of it; for points of shape (n, 3), a flag for each."""
        given = as_points("points", points)
        inside = (self.bottom - _THINNEST <= given[:, 1]) & (given[:, 1] <= self.top + _THINNEST)
        x, _, z = given.T
        for corner, side in zip(self.outline, np.roll(self.outline, -1, axis=0) - self.outline, strict=True):
            inside &= (z - corner[1]) * side[0] - (x - corner[0]) * side[1] >= -_THINNEST * portable.hypot(*side)
        return bool(inside[0]) if np.shape(points) == (3,) else inside

    def moved_to(self, centre: ArrayLike) -> Self:
        """The same shape with its centre elsewhere."""
        x, y, z = as_point("centre", centre) - self.centre
        return type(self)(self.outline + np.array([x, z]), self.bottom + y, self.top + y)


def _turned(corners: Floats, degrees: float) -> Floats:
    cosine, sine = portable.cos(math.radians(degrees)), portable.sin(math.radians(degrees))
    x, z = corners.T
    return np.column_stack([x * cosine + z * sine, z * cosine - x * sine])


def _hull(points: Floats) -> Floats:
    """The convex hull, with its inside on the left. A flat shape, such as a one-quad door, is given a thickness."""
    ordered = sorted(set(map(tuple, points.tolist())))
    hull: list[tuple[float, float]] = []
    for sweep in (ordered, ordered[::-1]):
        chain: list[tuple[float, float]] = []
        for x, z in sweep:
            while len(chain) > 1:
                (ax, az), (bx, bz) = chain[-2:]
                if (bx - ax) * (z - az) - (bz - az) * (x - ax) > _THINNEST * _THINNEST / 100:
                    break
                chain.pop()
            chain.append((x, z))
        hull += chain[:-1]
    if len(hull) >= 3:
        return np.array(hull)
    thickness = max(_THINNEST, np.abs(points).max() * 1e-12)
    ends = np.array([ordered[0], ordered[-1]])
    corners = ends[:, None] + thickness * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    return _hull(corners.reshape(-1, 2).clip(-MAX_COORDINATE, MAX_COORDINATE))
