"""The part of the world that a picture shows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from navai._arguments import Floats
from navai.debug._drawing import Singles

SUPERSAMPLING = 2
_NARROWEST = 0.45  # Of the longer side, so that a corridor's picture has room for its scale bar.


@dataclass(frozen=True)
class PixelGrid:
    """A grid of pixels over the ground, with +X to the right and +Z downwards.

    Attributes:
        corner: The world's (x, z) at the top left.
        pixel: A pixel's width in metres.
    """

    corner: tuple[float, float]
    pixel: float
    width: int
    height: int

    @classmethod
    def fitting(cls, low: Floats, high: Floats, size: int) -> Self:
        """The view of `size` pixels on its longer side that holds a rectangle of (x, z)."""
        pixel = float((high - low).max()) / size
        counts = np.maximum(np.round((high - low) / pixel), round(_NARROWEST * size))
        x, z = (low + high - counts * pixel) / 2
        return cls((x, z), pixel, int(counts[0]), int(counts[1]))

    @property
    def fine(self) -> "PixelGrid":
        """The same ground, supersampled."""
        return PixelGrid(
            self.corner, self.pixel / SUPERSAMPLING, self.width * SUPERSAMPLING, self.height * SUPERSAMPLING
        )

    def project(self, points: Floats | Singles) -> Floats:
        """World points of shape (..., 3) as (column, row), shape (..., 2). Whole numbers are pixels' centres."""
        # Pillow's integers overflow for a point that is very far out of the picture.
        return np.clip((points[..., ::2] - self.corner) / self.pixel - 0.5, -1e6, 1e6)

    def centres(self) -> tuple[Floats, Floats]:
        """The world's x for each column, shape (1, width), and its z for each row, shape (height, 1)."""
        x = self.corner[0] + (np.arange(self.width, dtype=np.float64) + 0.5) * self.pixel
        z = self.corner[1] + (np.arange(self.height, dtype=np.float64) + 0.5) * self.pixel
        return x[None, :], z[:, None]
