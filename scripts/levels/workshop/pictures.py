"""Textures that are drawn with a brush: leaves, lettering, windows, screens and stains."""

import math
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scripts.levels.workshop.patterns import SIZE, Pattern, U, V, mix, noise


def from_image(image: Image.Image) -> Pattern:
    return Pattern(np.asarray(image) / 255)


def _leaf(brush: ImageDraw.ImageDraw, x: float, y: float, length: float, angle: float, fill: tuple[int, ...]) -> None:
    outline = np.array([-1, -0.4 + 0.45j, 0.3 + 0.4j, 1, 0.3 - 0.4j, -0.4 - 0.45j]) * length * np.exp(1j * angle)
    brush.polygon([(x + corner.real, y + corner.imag) for corner in outline], fill)


@cache
def thicket() -> Pattern:
    """Dense leaves, which tile."""
    image, count = Image.new("L", (SIZE * 2, SIZE * 2)), 1500
    brush = ImageDraw.Draw(image)
    for index, (x, y, angle) in enumerate(np.random.default_rng(1).random((count, 3))):
        _leaf(brush, (x + 0.5) * SIZE, (y + 0.5) * SIZE, 8, angle * math.tau, (110 + 140 * index // count,))
    tone = np.maximum(np.asarray(image).reshape(2, SIZE, 2, SIZE).max(axis=(0, 2)), 90) / 255
    return Pattern(tone)


@cache
def spray() -> Pattern:
    """A round bunch of leaves, with nothing between them."""
    image, count = Image.new("RGBA", (128, 128), (200, 200, 200, 0)), 170
    brush = ImageDraw.Draw(image)
    for index, (reach, around, twist) in enumerate(np.random.default_rng(2).random((count, 3))):
        place, tone = 55 * reach**0.55 * np.exp(1j * around * math.tau), 165 + 15 * (6 * index // count)
        _leaf(brush, 64 + place.real, 64 + place.imag, 7.5, around * math.tau + 2 * twist - 1, (tone, tone, tone, 255))
    return from_image(image)


@cache
def lettering(text: str, ink: str, ground: str, aspect: int) -> Pattern:
    width, height = 48 * aspect, 48
    image = Image.new("RGB", (width, height), ground)
    brush = ImageDraw.Draw(image)
    size = min(32, 32 * (width - 20) / ImageFont.load_default(32).getlength(text))
    brush.text((width / 2, height / 2), text, ink, ImageFont.load_default(round(size)), anchor="mm")
    return from_image(image)


@cache
def casement(lit: bool) -> Pattern:
    """A whole window, seen from the street."""
    pixels = mix((1, 0.62, 0.26), (1, 0.85, 0.52), V) if lit else mix((0.34, 0.4, 0.52), (0.08, 0.1, 0.15), V)
    drapes = (np.abs(U - 0.5) > 0.16 + 0.25 * V) * (0.55 + 0.12 * np.sin(U * 110))
    pixels = mix(pixels, (0.6, 0.28, 0.12) if lit else (0.36, 0.33, 0.32), drapes)
    bars = (np.abs(U - 0.5) < 0.02) | (np.abs(V - 0.35) < 0.015) | (np.abs(U - 0.5) > 0.42) | (np.abs(V - 0.49) > 0.44)
    return Pattern(mix(pixels, (0.3, 0.24, 0.18) if lit else (0.82, 0.8, 0.74), 1.0 * bars)[::4, ::4])


@cache
def surveillance() -> Pattern:
    """What a security camera shows: a room in perspective, with a painting on its far wall."""
    x, y = np.abs(U - 0.55), np.abs(V - 0.4)
    room = np.where(np.maximum(x / 0.25, y / 0.22) < 1, 0.6, np.where(x / 0.25 > y / 0.22, 0.4, 0.15 + 0.6 * V))
    room = np.where((x < 0.1) & (y < 0.1), np.where((x < 0.08) & (y < 0.07), 0.3, 0.95), room)
    caption = (np.abs(V - 0.9) < 0.03) & (np.abs(U - 0.22) < 0.17) & (np.sin(U * 130) > -0.3)
    return Pattern(
        np.maximum(room * (1 - 1.2 * np.hypot(x, y) ** 2) * (0.9 + 0.1 * np.sin(V * 200)), caption)[::4, ::4]
    )


@cache
def splash() -> Pattern:
    """A stain, with drops round it."""
    wet = np.hypot(U - 0.5, V - 0.5) + 0.07 * noise(3, 5) * (np.hypot(U - 0.5, V - 0.5) < 0.47) < 0.27
    return Pattern(np.stack([np.ones_like(U)] * 3 + [1.0 * wet], axis=-1))
