"""Shapes as arrays that any engine can draw."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Singles: TypeAlias = NDArray[np.float32]


def _none(*row: int) -> Callable[[], Singles]:
    empty = np.zeros((0, *row), np.float32)
    return lambda: empty


@dataclass(frozen=True, eq=False, repr=False)
class Drawing:
    """Lines, translucent triangles, dots and labels, in world space. It never changes, and is false if it is empty.

    The arrays are contiguous float32. Colours are sRGB and opacity, from 0 to 1 and not premultiplied. Draw it unlit,
    from both sides, testing depth but not writing it.

    Attributes:
        lines: The ends of each segment, shape (n, 2, 3).
        line_colours: Shape (n, 2, 4).
        line_widths: In pixels, shape (n,).
        triangles: The corners of each, shape (m, 3, 3).
        triangle_colours: Shape (m, 3, 4).
        points: The centres of round dots, shape (k, 3).
        point_colours: Shape (k, 4).
        point_sizes: Diameters in pixels, shape (k,).
        labels: Short texts.
        label_points: Where each belongs, shape (len(labels), 3).
    """

    lines: Singles = field(default_factory=_none(2, 3))
    line_colours: Singles = field(default_factory=_none(2, 4))
    line_widths: Singles = field(default_factory=_none())
    triangles: Singles = field(default_factory=_none(3, 3))
    triangle_colours: Singles = field(default_factory=_none(3, 4))
    points: Singles = field(default_factory=_none(3))
    point_colours: Singles = field(default_factory=_none(4))
    point_sizes: Singles = field(default_factory=_none())
    labels: tuple[str, ...] = ()
    label_points: Singles = field(default_factory=_none(3))

    @staticmethod
    def join(drawings: Iterable["Drawing"]) -> "Drawing":
        """One drawing that holds all that some others do, in order."""
        parts = [drawing for drawing in drawings if drawing]
        if len(parts) < 2:
            return parts[0] if parts else NOTHING
        joined = {}
        for name, each in zip(_ARRAYS, zip(*map(_arrays_of, parts), strict=True), strict=True):
            if filled := list(filter(len, each)):
                joined[name] = np.concatenate(filled) if len(filled) > 1 else filled[0]
        return Drawing(labels=tuple(label for part in parts for label in part.labels), **joined)

    def __bool__(self) -> bool:
        return bool(len(self.lines) or len(self.triangles) or len(self.points) or self.labels)

    def __repr__(self) -> str:
        counts = (f"{len(getattr(self, name)):,} {name}" for name in ("lines", "triangles", "points", "labels"))
        return f"<Drawing: {', '.join(counts)}>"


_ARRAYS = [each.name for each in fields(Drawing) if each.name != "labels"]
_arrays_of = attrgetter(*_ARRAYS)
NOTHING = Drawing()


def alike(first: Drawing, second: Drawing) -> bool:
    """Whether two drawings hold the same."""
    arrays = (np.array_equal(getattr(first, name), getattr(second, name)) for name in _ARRAYS)
    return first.labels == second.labels and all(arrays)


def _filled(values: ArrayLike, leading: tuple[int, ...], *row: int) -> Singles:
    filled = np.empty((*leading, *row), np.float32)
    filled[...] = values
    return filled.reshape(-1, *row)


def lines(ends: NDArray[Any], colours: ArrayLike, width: ArrayLike = 1.5) -> Drawing:
    """Segments of shape (..., 2, 3). Colours broadcast to (..., 2, 4), and widths to (...)."""
    each = ends.shape[:-2]
    return Drawing(_filled(ends, each, 2, 3), _filled(colours, each, 2, 4), _filled(width, each))


def triangles(corners: NDArray[Any], colours: ArrayLike) -> Drawing:
    """Triangles of shape (..., 3, 3). Colours broadcast to (..., 3, 4)."""
    each = corners.shape[:-2]
    return Drawing(triangles=_filled(corners, each, 3, 3), triangle_colours=_filled(colours, each, 3, 4))


def dots(points: NDArray[Any], colours: ArrayLike, size: ArrayLike) -> Drawing:
    """Dots of shape (..., 3). Colours broadcast to (..., 4), and sizes to (...)."""
    each = points.shape[:-1]
    return Drawing(
        points=_filled(points, each, 3), point_colours=_filled(colours, each, 4), point_sizes=_filled(size, each)
    )


def discs(points: NDArray[Any], radii: ArrayLike, fill: ArrayLike, rim: ArrayLike, width: float) -> Drawing:
    """Dots of shape (n, 3) with rims. Radii, which broadcast to (n,), and the rim's width are in pixels."""
    sizes = 2 * (np.reshape(radii, (-1, 1)) - (0, width))
    return dots(points[:, None].repeat(2, axis=1), np.array([rim, fill]), sizes)


def labels(texts: Iterable[str], points: ArrayLike) -> Drawing:
    """A text at each point."""
    return Drawing(labels=tuple(texts), label_points=np.array(points, np.float32).reshape(-1, 3))
