"""Paintings, each made from a style and a seed."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from scripts.levels.workshop import materials as stock
from scripts.levels.workshop.materials import Material
from scripts.levels.workshop.patterns import Array, Pattern, U, V, mix, noise, ramp
from scripts.levels.workshop.shapes import Shape, border, card

Style = Callable[[int], Array]

# From the sky overhead, through the horizon, to the nearest ground.
_WEATHERS = np.array(
    [
        [(0.25, 0.3, 0.5), (0.98, 0.68, 0.35), (0.16, 0.12, 0.14)],
        [(0.35, 0.55, 0.78), (0.93, 0.9, 0.76), (0.18, 0.3, 0.12)],
        [(0.2, 0.25, 0.27), (0.8, 0.78, 0.58), (0.06, 0.16, 0.2)],
    ]
)
_BRIGHTS = np.array([(0.82, 0.2, 0.13), (0.96, 0.76, 0.16), (0.12, 0.25, 0.58), (0.1, 0.48, 0.45), (0.93, 0.9, 0.82)])


def _oval(x: float, y: float, width: float, height: float, soft: float = 0.08) -> Array:
    return ramp(np.hypot((U - x) / width, (V - y) / height), 1, 1 - soft)


def _sky(seed: int) -> Array:
    zenith, horizon, _ = _WEATHERS[seed % 3]
    clouds = mix(mix(zenith, horizon, ramp(V, 0, 0.6)), horizon, 0.6 * ramp(noise(seed, 10, 3), 0.3, 1.6))
    return mix(clouds, (1, 0.96, 0.8), _oval(0.3 + 0.2 * (seed % 3), 0.42, 0.07, 0.09, 0.5))


def landscape(seed: int) -> Array:
    pixels, (_, horizon, ground) = _sky(seed), _WEATHERS[seed % 3]
    for ridge in range(4):
        crest = 0.5 + 0.11 * ridge + 0.04 * noise(seed, 22 - 4 * ridge)[ridge * 60]
        pixels = mix(pixels, horizon + (ground - horizon) * (0.4 + 0.2 * ridge), ramp(V - crest, 0, 0.01))
    return pixels


def seascape(seed: int) -> Array:
    _, horizon, deep = _WEATHERS[seed % 3]
    pixels = mix(
        _sky(seed), mix(deep, horizon, 0.7 * ramp(noise(seed, 1.5, 7) - 6 * (V - 0.7), -1, 2.5)), 1.0 * (V > 0.6)
    )
    sails = (V < 0.66) & (np.abs(U - 0.6) > 0.005) & (np.maximum((U - 0.6) * 2.6, (0.6 - U) * 4) < V - 0.3)
    return mix(
        mix(pixels, (0.95, 0.88, 0.74), 1.0 * sails), (0.14, 0.08, 0.05), _oval(0.61, 0.67, 0.16, 0.06) * (V > 0.67)
    )


def portrait(seed: int) -> Array:
    pixels = mix((0.07, 0.06, 0.04), (0.32, 0.27, 0.15), _oval(0.4, 0.35, 0.7, 0.6, 1))
    light = (1.25 - 1.9 * np.abs(U - 0.38))[..., None]
    skin, hair, dress = np.array((0.9, 0.7, 0.54)), (0.17, 0.1, 0.06), 0.6 * _BRIGHTS[seed % 4]
    layers = (
        (hair, (0.51, 0.32, 0.2, 0.19)),
        (dress * light, (0.5, 1, 0.43, 0.46)),
        ((0.9, 0.87, 0.78) * light, (0.5, 0.57, 0.2, 0.065)),
        (0.75 * skin * light, (0.5, 0.51, 0.07, 0.08)),
        (skin * light, (0.48, 0.36, 0.135, 0.145)),
        (0.75 * skin, (0.485, 0.385, 0.014, 0.035)),
        (hair, (0.42, 0.34, 0.024, 0.01)),
        (hair, (0.53, 0.34, 0.024, 0.01)),
        ((0.6, 0.25, 0.2), (0.475, 0.44, 0.035, 0.009)),
        (dress, (0.53, 0.2, 0.25, 0.075)),
    )
    for colour, (x, y, width, height) in layers:
        pixels = mix(pixels, colour, _oval(x, y, width, height, 0.15))
    return pixels


def lilies(seed: int) -> Array:
    random = np.random.default_rng(seed)
    pixels = mix((0.15, 0.33, 0.45), (0.55, 0.62, 0.82), ramp(noise(seed, 5, 0.25), -1.5, 2))
    for x, y in random.random((22, 2)):
        pixels = mix(pixels, (0.25 + 0.25 * x, 0.55, 0.3), _oval(x, y, 0.04 + 0.06 * y, 0.015 + 0.03 * y, 0.4))
        if random.random() < 0.5:
            pixels = mix(pixels, (0.98, 0.7, 0.76), _oval(x, y - 0.02, 0.025, 0.025, 0.5))
    return pixels


def circles(seed: int) -> Array:
    (row, down), (column, across) = np.divmod(V * 3, 1), np.divmod(U * 3, 1)
    inks = np.random.default_rng(seed).integers(0, len(_BRIGHTS), (3, 3, 5))
    ring = np.minimum(np.hypot(down - 0.5, across - 0.5) * 8 + 0.12 * noise(seed, 12), 4).astype(int)
    return np.asarray(_BRIGHTS[inks[row.astype(int), column.astype(int), ring]])


def swirls(seed: int) -> Array:
    bands = np.sin(3 * math.tau * (V + 0.3 * U) + 2.2 * noise(seed, 120))
    return mix(
        mix(_BRIGHTS[seed % 4], _BRIGHTS[4], ramp(bands, -0.3, 0)), _BRIGHTS[(seed + 2) % 4], ramp(bands, 0.4, 0.6)
    )


@cache
def _canvas(style: Style, seed: int) -> Pattern:
    brushed = style(seed) * (1 + 0.035 * noise(0, 1, 3))[..., None]
    return Pattern(brushed.reshape(128, 2, 128, 2, 3).mean(axis=(1, 3)))


@cache
def painting(style: Style, seed: int, width: float, height: float, frame: Material = stock.BRASS) -> Shape:
    """Centred on the origin, with its back to the wall."""
    paint = Material(f"{style.__name__} {seed}", pattern=partial(_canvas, style, seed), roughness=0.7, glow=0.05)
    bars = border(frame, width, height, 0.07, 0.07, (0, -height / 2, 0.035))
    if frame is stock.BRASS:
        bars += border(frame, width + 0.14, height + 0.14, 0.05, 0.11, (0, -height / 2 - 0.07, 0.055))
    return card(paint, width, height, (0, 0, 0.04)) + bars.backless()
