"""Textures that tile. Most are grey, so that one image serves many materials, each with a colour of its own."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
SIZE = 256
V, U = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE


@dataclass(frozen=True, eq=False)
class Pattern:
    """sRGB `pixels` from 0 to 1, grey (h, w), RGB or RGBA; and perhaps `relief`, a height in pixels for each."""

    pixels: Array
    relief: Array | None = None


def noise(seed: int, grain: float, stretch: float = 1) -> Array:
    """Cloudy values round 0 with a deviation of 1, in blots from `grain` pixels up, `stretch` times longer in U."""
    down, across = np.fft.fftfreq(SIZE)[:, None], np.fft.rfftfreq(SIZE) * stretch
    spectrum = np.fft.rfft2(np.random.default_rng(seed).random((SIZE, SIZE)) - 0.5)
    field = np.fft.irfft2(spectrum / (1 + (np.hypot(down, across) * grain * 4) ** 2))
    scaled: Array = (field - field.mean()) / field.std()
    return scaled


def ramp(values: Array, low: float, high: float) -> Array:
    """0 at `low`, easing to 1 at `high`."""
    part = np.clip((values - low) / (high - low), 0, 1)
    return part * part * (3 - 2 * part)


def mix(first: ArrayLike, second: ArrayLike, amount: Array) -> Array:
    """Blends two colours, or images, by an amount for each pixel."""
    blended: Array = np.asarray(first) * (1 - amount[..., None]) + np.asarray(second) * amount[..., None]
    return blended


def courses(columns: int, rows: int, shift: float) -> tuple[Array, Array]:
    """For blocks laid in rows: each pixel's distance from a joint, in pixels, and its block's luck, from -1 to 1."""
    row, down = np.divmod(V * rows, 1)
    column, across = np.divmod(U * columns + row * shift, 1)
    inset = np.minimum(np.minimum(across, 1 - across) / columns, np.minimum(down, 1 - down) / rows) * SIZE
    luck = np.random.default_rng(rows).uniform(-1, 1, (rows, columns))
    return inset, luck[row.astype(int), column.astype(int) % columns]


def _tinted(tone: Array, warmth: Array) -> Array:
    return mix((1, 1, 1), (2, 1, 0), warmth) * tone[..., None]


@cache
def masonry(columns: int, rows: int, mortar: float = 0.55, variety: float = 0.08, shift: float = 0.5) -> Pattern:
    """Bricks, dressed stone or paving, with joints of the tone `mortar`."""
    inset, luck = courses(columns, rows, shift)
    block = ramp(inset + 0.35 * noise(1, 3), 0.4, 2.2)
    tone = (0.84 + variety * luck + 0.03 * noise(2, 5)) * block + mortar * (1 - block) + 0.02 * noise(3, 30)
    return Pattern(_tinted(tone, np.sin(luck * 9) * variety * 0.3), 1.3 * block + 0.3 * noise(2, 5))


@cache
def cobbles(count: int = 9) -> Pattern:
    random = np.random.default_rng(4)
    jitter, luck = random.uniform(0.2, 0.8, (count, count, 2)), random.uniform(-1, 1, (count, count))
    steps = np.mgrid[-1:2, -1:2].reshape(2, 9, 1, 1)
    rows, columns = (V * count).astype(int) + steps[0], (U * count).astype(int) + steps[1]
    centres = jitter[rows % count, columns % count]
    distances = np.hypot(rows + centres[..., 0] - V * count, columns + centres[..., 1] - U * count)
    own = np.take_along_axis(luck[rows % count, columns % count], distances.argmin(axis=0)[None], 0)[0]
    nearest, second = np.sort(distances, axis=0)[:2]
    stone = ramp(second - nearest, 0, 0.2)
    return Pattern(
        _tinted(0.55 + stone * (0.29 + 0.09 * own) + 0.025 * noise(5, 4), 0.025 * np.sin(own * 9)), 2 * stone
    )


@cache
def grain() -> Pattern:
    return Pattern(0.82 + 0.06 * noise(6, 2, 14) + 0.025 * np.sin(7 * noise(7, 25, 5)))


@cache
def boards() -> Pattern:
    inset, luck = courses(1, 10, 0.3)
    board = ramp(inset, 0, 1.5)
    return Pattern((grain().pixels + 0.09 * luck) * (0.45 + 0.55 * board), board + 2 * grain().pixels)


@cache
def mottle(contrast: float = 0.025) -> Pattern:
    """Plaster when faint; concrete, earth or asphalt when stronger."""
    return Pattern(0.86 + contrast * (0.7 * noise(8, 14) + 0.6 * noise(9, 0.8)), 3 * contrast * noise(10, 1.5))


@cache
def marble(chequered: bool = False) -> Pattern:
    veins = 1 - ramp(np.abs(noise(11, 40, 1.5)), 0, 0.14)
    dark = chequered * ((U < 0.5) ^ (V < 0.5))
    joint = ramp(courses(2, 2, 0)[0], 0, 1.2)
    return Pattern((0.9 - 0.6 * dark + 0.02 * noise(12, 16) + veins * (0.14 * dark - 0.07)) * (0.6 + 0.4 * joint))


@cache
def damask() -> Pattern:
    """Wallpaper: rows of flowers between fine stripes."""
    column, across = np.divmod(U * 4, 1)
    x, y = across - 0.5, ((V * 3 + column / 2) % 1 - 0.5) * 0.95
    angle, radius = np.arctan2(x, y), np.hypot(x, y)
    petals = ramp(0.2 + 0.08 * np.cos(6 * angle) + 0.06 * np.cos(2 * angle) - radius, 0, 0.03) * ramp(
        radius, 0.04, 0.07
    )
    return Pattern(0.76 + 0.13 * petals + 0.09 * ramp(np.abs(x), 0.44, 0.47) + 0.025 * noise(13, 20, 0.3))


@cache
def panelling() -> Pattern:
    inset = courses(2, 1, 0)[0]
    height = 1 - ramp(inset, 16, 21) + 0.7 * ramp(inset, 26, 36)
    return Pattern(grain().pixels.T * (0.68 + 0.32 * height), 4 * height)


@cache
def roof_tiles() -> Pattern:
    roll, lap = np.abs(np.sin(U * 8 * math.pi)) ** 0.7, (V * 6) % 1
    luck = courses(8, 6, 0)[1]
    tone = (0.86 + 0.1 * luck + 0.03 * noise(14, 8)) * (0.55 + 0.45 * roll) * (0.65 + 0.35 * ramp(lap, 0, 0.25))
    return Pattern(_tinted(tone, 0.05 * np.sin(luck * 9)), 7 * roll + 2 * lap)


@cache
def turf() -> Pattern:
    return Pattern(_tinted(0.78 + 0.07 * noise(15, 0.8, 0.5) + 0.035 * noise(16, 16), 0.04 * noise(17, 24)))


@cache
def cloth() -> Pattern:
    """Broad stripes, for awnings and bedding."""
    return Pattern(0.62 + 0.33 * ramp(np.sin(U * 4 * math.tau), -0.1, 0.1))


@cache
def books() -> Pattern:
    """Four shelves of spines."""
    random = np.random.default_rng(18)
    shelf, down = np.divmod(V * 4, 1)
    book = np.cumsum(random.random((4, SIZE)) < 0.13, axis=1)[shelf.astype(int), (U * SIZE).astype(int)]
    book = (book + shelf.astype(int) * 17) % 64
    bindings = np.array([(0.5, 0.16, 0.12), (0.18, 0.32, 0.24), (0.2, 0.25, 0.4), (0.6, 0.48, 0.3), (0.33, 0.2, 0.13)])
    spines = (bindings[random.integers(0, 5, 64)] * random.uniform(0.7, 1.2, (64, 1)))[book]
    top = random.uniform(0.12, 0.4, 64)[book] + (random.random(64) < 0.08)[book]
    spines = mix(spines, (0.75, 0.62, 0.3), 0.7 * (np.abs(down - top - 0.13) < 0.02))
    return Pattern(mix((0.04, 0.03, 0.02), spines, (down > top) * np.where(book == np.roll(book, 1, axis=1), 1, 0.4)))


@cache
def carpet() -> Pattern:
    """One whole rug."""
    x, y = np.abs(U - 0.5), np.abs(V - 0.5)
    edge, gold, navy = np.maximum(x, y), (0.72, 0.56, 0.3), (0.12, 0.16, 0.27)
    weave = ramp(np.cos(x * 75) + np.cos(y * 75), 0.9, 1.3)
    pixels = mix((0.48, 0.11, 0.1), navy, 1.0 * ((edge > 0.38) & (edge < 0.47) | (x + y < 0.22)))
    lines = (np.abs(np.abs(edge - 0.425) - 0.045) < 0.006) | (np.abs(np.abs(x + y - 0.16) - 0.06) < 0.008)
    return Pattern(mix(pixels, gold, np.maximum(0.45 * weave, lines)) * (1 + 0.05 * noise(19, 6))[..., None])
