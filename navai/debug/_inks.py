"""The overlays' colours: sRGB and opacity. They are bright, to show over a lit level by day or night."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai.debug._drawing import Singles

Ink: TypeAlias = tuple[float, float, float, float]

GROUND: Ink = (0.04, 0.50, 0.95, 1.0)
SHUT_OFF: Ink = (0.60, 0.62, 0.66, 1.0)
LINK: Ink = (0.95, 0.45, 1.0, 1.0)
OPEN: Ink = (0.30, 0.92, 0.50, 1.0)
BLOCKED: Ink = (1.0, 0.27, 0.22, 1.0)
OBSTACLE: Ink = (1.0, 0.58, 0.18, 1.0)
OCCLUDER: Ink = (0.78, 0.80, 0.92, 1.0)
ROUTE: Ink = (0.66, 0.56, 1.0, 1.0)
PATH: Ink = (1.0, 1.0, 1.0, 1.0)
VELOCITY: Ink = (0.30, 1.0, 0.90, 1.0)
CALM: Ink = (0.42, 0.95, 0.34, 1.0)
SUSPICIOUS: Ink = (1.0, 0.80, 0.15, 1.0)
NOISE: Ink = (0.55, 0.92, 1.0, 1.0)
SHOT: Ink = (1.0, 0.93, 0.60, 1.0)
POOR: Ink = (0.45, 0.30, 0.85, 1.0)

METER = CALM, SUSPICIOUS, BLOCKED
SCORES = POOR, VELOCITY, SHOT
# Neighbours in this list differ plainly, and the first is for plain ground or the largest island.
KINDS = np.array(
    [
        GROUND,
        (1.0, 0.66, 0.16, 1.0),
        (0.30, 0.85, 0.42, 1.0),
        (0.95, 0.38, 0.66, 1.0),
        (0.62, 0.48, 1.0, 1.0),
        (0.92, 0.90, 0.25, 1.0),
        (0.15, 0.88, 0.80, 1.0),
        (0.95, 0.40, 0.28, 1.0),
    ],
    np.float32,
)


def faded(inks: ArrayLike, opacity: ArrayLike) -> Singles:
    """Colours of shape (..., 4), with opacities that broadcast against (...)."""
    shape = np.broadcast(np.asarray(inks)[..., 0], opacity).shape
    colours = np.empty((*shape, 4), np.float32)
    colours[...] = inks
    colours[..., 3] = opacity
    return colours


def graded(scale: tuple[Ink, Ink, Ink], values: NDArray[Any]) -> Singles:
    """Colours of shape (n, 4) for values from 0 to 1."""
    weights = np.maximum(1 - np.abs(2 * values[:, None] - (0, 1, 2)), 0)
    colours: Singles = (weights @ scale).astype(np.float32)
    return colours
