"""The palette of overlays, pictures and the inspector."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai.debug._drawing import Singles

Rgba: TypeAlias = tuple[float, float, float, float]
"""Red, green and blue in sRGB, and opacity, each from 0 to 1."""
Rgb8: TypeAlias = tuple[int, int, int]
"""Red, green and blue from 0 to 255, as Pillow takes them."""

# Hues. They are bright, to show over a lit level by day or night; a picture passes them through `darkened`.
RED: Rgba = (1.0, 0.30, 0.25, 1.0)
ORANGE: Rgba = (1.0, 0.58, 0.18, 1.0)
AMBER: Rgba = (1.0, 0.78, 0.17, 1.0)
CREAM: Rgba = (1.0, 0.93, 0.60, 1.0)
SAND: Rgba = (0.82, 0.70, 0.52, 1.0)
LIME: Rgba = (0.80, 0.90, 0.27, 1.0)
MOSS: Rgba = (0.47, 0.72, 0.30, 1.0)
GREEN: Rgba = (0.33, 0.90, 0.45, 1.0)
TEAL: Rgba = (0.20, 0.88, 0.82, 1.0)
SKY: Rgba = (0.55, 0.87, 1.0, 1.0)
BLUE: Rgba = (0.14, 0.52, 0.95, 1.0)
INDIGO: Rgba = (0.45, 0.30, 0.85, 1.0)
VIOLET: Rgba = (0.66, 0.50, 1.0, 1.0)
MAGENTA: Rgba = (0.95, 0.45, 1.0, 1.0)
PINK: Rgba = (0.97, 0.40, 0.66, 1.0)
WHITE: Rgba = (1.0, 1.0, 1.0, 1.0)
SILVER: Rgba = (0.78, 0.80, 0.92, 1.0)
GREY: Rgba = (0.60, 0.62, 0.66, 1.0)
CHARCOAL: Rgba = (0.13, 0.15, 0.20, 1.0)

# What they mean.
GROUND, AREA, LINK, OBSTACLE, OCCLUDER = BLUE, SAND, MAGENTA, ORANGE, SILVER
OPEN, BLOCKED, SHUT_OFF = GREEN, RED, GREY
ROUTE, PATH, VELOCITY, NOISE, SHOT = VIOLET, WHITE, TEAL, SKY, CREAM
CALM, SUSPICIOUS, POOR, DEAD = GREEN, AMBER, INDIGO, SILVER
HAZARD, STATION, QUEUE = AMBER, PINK, LIME
METER = CALM, SUSPICIOUS, BLOCKED
SCORES = POOR, VELOCITY, SHOT
# Neighbours in this list differ plainly, and the first is for plain ground or the largest island.
KINDS = np.array([GROUND, ORANGE, GREEN, PINK, VIOLET, LIME, TEAL, RED], np.float32)
MARKS = PINK, BLUE, ORANGE, TEAL, INDIGO
# A row for each kind of agent in a picture, commonest first, and a colour in it for each of that kind's states.
AGENTS = (
    (MOSS, CHARCOAL, LIME, GREEN),
    (BLUE, VIOLET, TEAL, ORANGE),
    (PINK, RED, MAGENTA, INDIGO),
    (SAND, AMBER, GREY, SKY),
)

# A picture's floor plan and page. They are pale and cool, so that the hues stand out.
TEXT: Rgb8 = (33, 39, 51)
FAINT_TEXT: Rgb8 = (104, 112, 126)
PAPER: Rgb8 = (250, 249, 246)
VOID: Rgb8 = (236, 234, 229)
OTHER_GROUND: Rgb8 = (214, 211, 203)
SOLID: Rgb8 = (96, 104, 120)
WALL: Rgb8 = (52, 58, 72)
OTHER_ISLANDS: Rgb8 = (236, 208, 200)
HEIGHTS: tuple[Rgb8, ...] = ((200, 226, 242), (176, 222, 208), (178, 176, 226))
HEAT: tuple[Rgb8, ...] = ((252, 226, 110), (250, 164, 56), (226, 78, 56), (156, 30, 100), (56, 14, 84))


def darkened(colours: ArrayLike) -> Singles:
    """Colours of shape (..., 4), deepened to show on a pale plan. White stays white."""
    deep = np.array(colours, np.float32)
    rgb = deep[..., :3]
    rgb[...] = rgb**1.5 * (0.86 + 0.14 * rgb.min(axis=-1, keepdims=True) ** 4)
    return deep


def rgb8(colour: Rgba | Singles) -> Rgb8:
    """One colour as Pillow takes it."""
    red, green, blue = (round(255 * float(channel)) for channel in colour[:3])
    return red, green, blue


def faded(colours: ArrayLike, opacity: ArrayLike) -> Singles:
    """Colours of shape (..., 4), with opacities that broadcast against (...)."""
    shape = np.broadcast(np.asarray(colours)[..., 0], opacity).shape
    result = np.empty((*shape, 4), np.float32)
    result[...] = colours
    result[..., 3] = opacity
    return result


def graded(scale: tuple[Rgba, Rgba, Rgba], values: NDArray[Any]) -> Singles:
    """Colours of shape (n, 4) for values from 0 to 1."""
    weights = np.maximum(1 - np.abs(2 * values[:, None] - (0, 1, 2)), 0)
    colours: Singles = (weights @ scale).astype(np.float32)
    return colours
