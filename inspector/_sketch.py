"""Shapes that panels and tools put in the viewport for one frame."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Floats
from navai.debug._colours import WHITE, Rgba

_TURN = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.stack([np.cos(_TURN), np.zeros_like(_TURN), np.sin(_TURN)], axis=1)
_SQUARE = np.array([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1), (-1, 0, -1)]) / 2


@dataclass
class Sketch:
    """A few marks in world space, drawn over the level and then forgotten. Widths and sizes are in pixels."""

    lines: list[tuple[Floats, Rgba, float]] = field(default_factory=list)
    dots: list[tuple[Floats, Rgba, float]] = field(default_factory=list)
    labels: list[tuple[Floats, Rgba, str]] = field(default_factory=list)

    def line(self, points: ArrayLike, colour: Rgba = WHITE, width: float = 2.5) -> None:
        """Join points, shape (n, 3), in order."""
        self.lines.append((np.asarray(points, np.float64).reshape(-1, 3), colour, width))

    def dot(self, point: ArrayLike, colour: Rgba = WHITE, size: float = 6.0) -> None:
        """Mark a point with a disc whose radius is `size`."""
        self.dots.append((np.asarray(point, np.float64), colour, size))

    def label(self, point: ArrayLike, text: str, colour: Rgba = WHITE) -> None:
        """Write just above a point."""
        self.labels.append((np.asarray(point, np.float64), colour, text))

    def ring(self, centre: ArrayLike, radius: float, colour: Rgba = WHITE) -> None:
        """A level circle, with its radius in metres."""
        self.line(np.asarray(centre) + _CIRCLE * radius, colour)

    def box(self, centre: ArrayLike, size: ArrayLike, colour: Rgba = WHITE) -> None:
        """The edges of a box that lies along the axes."""
        middle, extent = np.asarray(centre) + _SQUARE * size, np.asarray(size) * (0, 0.5, 0)
        for edge in (middle - extent, middle + extent, *np.stack([middle - extent, middle + extent], axis=1)[:4]):
            self.line(edge, colour)

    def clear(self) -> None:
        """Forget everything."""
        self.lines, self.dots, self.labels = [], [], []
