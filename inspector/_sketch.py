"""Shapes that panels and tools put in the viewport for one frame."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats
from navai.debug._colours import WHITE, Rgba

_TURN = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.stack([np.cos(_TURN), np.zeros_like(_TURN), np.sin(_TURN)], axis=1)
_TINT = 0.13


@dataclass
class Sketch:
    """A few marks in world space, drawn over the level and then forgotten. Widths and sizes are in pixels.

    Attributes:
        unit: An agent's radius, for marks that have no size of their own.
    """

    unit: float = 0.4
    faces: list[tuple[Floats, Rgba]] = field(default_factory=list)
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

    def arrow(self, start: ArrayLike, way: ArrayLike, colour: Rgba = WHITE) -> None:
        """A level arrow, just clear of the ground at `start`."""
        tail, ahead = np.add(start, (0, 0.1 * self.unit, 0)), np.asarray(way)
        side = np.cross(ahead, (0, 0.2, 0))
        self.line([tail, tail + ahead], colour)
        self.line([tail + 0.7 * ahead + side, tail + ahead, tail + 0.7 * ahead - side], colour)

    def prism(self, volume: navai.Volume, colour: Rgba = WHITE, *, uprights: bool = True) -> None:
        """A volume's edges, with a tint over its faces."""
        corners = np.array([*volume.outline, volume.outline[0]])
        low, high = (np.insert(corners, 1, y, axis=1) for y in (volume.bottom + 0.05 * self.unit, volume.top))
        for edge in (low, high, *(np.stack([low, high], axis=1)[1:] if uprights else ())):
            self.line(edge, colour)
        lid = np.broadcast_to(high[0], high[1:].shape)
        fans = (low[:-1], low[1:], high[1:]), (low[:-1], high[1:], high[:-1]), (lid, high[:-1], high[1:])
        self.faces.append((np.concatenate([np.stack(each, axis=1) for each in fans]), (*colour[:3], _TINT * colour[3])))

    def clear(self) -> None:
        """Forget everything."""
        self.faces, self.lines, self.dots, self.labels = [], [], [], []
