"""Lines, dots and translucent triangles."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import as_number
from navai.inspector.render._arrays import Singles, as_colours, as_rows, fill


@dataclass(frozen=True, eq=False)
class Batch:
    """Unlit shapes for `Renderer.add_batch`, which uploads a batch once however often it is drawn.

    Make one with `lines`, `points` or `triangles`. In each, `colour` is one for all, one for each shape or one for
    each corner, and `xray`, from 0 to 1, is how strongly the shapes show through what stands in front of them.
    """

    kind: Literal["lines", "triangles"]
    positions: Singles
    colours: Singles
    widths: Singles
    xray: float

    @classmethod
    def lines(cls, segments: ArrayLike, colour: ArrayLike, *, width: ArrayLike = 2.0, xray: float = 0.0) -> Self:
        """Segments of shape (n, 2, 3), `width` pixels wide, with round ends."""
        ends = as_rows("segments", segments, 2, 3).copy()
        widths = np.empty((len(ends), 2), np.float32)
        fill(widths[:, 0], "width", width)
        widths[:, 1] = widths[:, 0]
        return cls("lines", ends, _corner_colours(colour, ends), widths, as_number("xray", xray, least=0, most=1))

    @classmethod
    def points(cls, points: ArrayLike, colour: ArrayLike, *, size: ArrayLike = 6.0, xray: float = 0.0) -> Self:
        """Round dots at points of shape (n, 3), `size` pixels across."""
        return cls.lines(as_rows("points", points, 3)[:, None].repeat(2, axis=1), colour, width=size, xray=xray)

    @classmethod
    def triangles(cls, corners: ArrayLike, colour: ArrayLike, *, xray: float = 0.0) -> Self:
        """Triangles of shape (n, 3, 3), seen from both sides."""
        points = as_rows("corners", corners, 3, 3).copy()
        no_widths = np.empty((0, 2), np.float32)
        return cls(
            "triangles", points, _corner_colours(colour, points), no_widths, as_number("xray", xray, least=0, most=1)
        )


def _corner_colours(colour: ArrayLike, corners: Singles) -> Singles:
    given = as_colours(colour)
    colours = np.empty((*corners.shape[:2], 4), np.float32)
    fill(colours, "colour", given[:, None] if given.ndim == 2 else given)
    return colours
