"""Brick, concrete and metal. A map has no materials to tint with, so each image holds its own colour."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image

from scripts.levels.arena.brushes import Texture
from scripts.levels.workshop import patterns
from scripts.levels.workshop.patterns import SIZE, Array, Pattern, U, V, courses, mix, noise, ramp
from scripts.levels.workshop.pictures import lettering
from scripts.levels.workshop.writer import normal_map

_YELLOW, _DARK, _RUST = (0.86, 0.66, 0.12), (0.11, 0.11, 0.12), (0.42, 0.27, 0.18)


def _dyed(pattern: Pattern, colour: str) -> Pattern:
    tint = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return Pattern(np.atleast_3d(pattern.pixels) * tint, pattern.relief)


def _studs(count: int, radius: float) -> Array:
    """1 on a grid of round heads, whose radius is in pixels."""
    return 1 - ramp(np.hypot((U * count) % 1 - 0.5, (V * count) % 1 - 0.5) * SIZE / count, radius - 1.5, radius + 0.5)


def _stripes(count: int) -> Array:
    return (
        mix(_DARK, _YELLOW, ramp(np.sin((U + V) * count * 2 * np.pi), -0.1, 0.1)) * (1 + 0.07 * noise(30, 4))[..., None]
    )


def _concrete() -> Pattern:
    """Cast in panels, with the holes of the ties and streaks of damp."""
    joint, holes = ramp(courses(1, 2, 0)[0], 0, 2), _studs(4, 3)
    tone = (patterns.mottle(0.04).pixels + 0.025 * noise(31, 30, 0.1)) * (0.6 + 0.4 * joint) * (1 - 0.5 * holes)
    return Pattern(tone, 1.5 * (joint - holes) + 0.1 * noise(10, 1.5))


def _plates(columns: int = 2, rows: int = 2) -> Pattern:
    """Riveted steel."""
    inset, luck = courses(columns, rows, 0)
    plate, rivets = ramp(inset, 0, 2), _studs(12, 3.5) * (inset < 16)
    tone = (0.8 + 0.05 * luck + 0.03 * noise(32, 3, 8) + 0.15 * rivets) * (0.45 + 0.55 * plate)
    rust = 0.6 * ramp(noise(33, 12) - inset / 14, -0.2, 1.6)
    return Pattern(mix(tone[..., None], _RUST, rust), 1.5 * plate + 2 * rivets)


def _tread() -> Pattern:
    """Floor plate, with raised lozenges that lie each way by turns."""
    (column, x), (row, y) = np.divmod(U * 16, 1), np.divmod(V * 16, 1)
    x, y = x - 0.5, (y - 0.5) * (1 - 2 * ((column + row) % 2))
    lozenge, plate = 1 - ramp(np.hypot((x + y) / 3.4, x - y), 0.1, 0.24), ramp(courses(1, 1, 0)[0], 0, 2.5)
    return Pattern((0.7 + 0.2 * lozenge + 0.04 * noise(34, 16)) * (0.4 + 0.6 * plate), 1.5 * lozenge + plate)


def _door() -> Pattern:
    plates = _dyed(_plates(2, 3), "#a3b0bc")
    return Pattern(mix(plates.pixels, _stripes(9), 1.0 * (np.abs(V - 0.9) < 0.06)), plates.relief)


def _crate() -> Pattern:
    edge = np.maximum(np.abs(U - 0.5), np.abs(V - 0.5))
    frame, ribs = ramp(edge, 0.39, 0.41), ramp(np.sin(U * 14 * np.pi), -0.5, 0.5)
    panel = np.multiply.outer(0.75 + 0.2 * ribs + 0.05 * noise(35, 10), (0.33, 0.46, 0.42))
    return Pattern(mix(panel, _dyed(_plates(1, 1), "#686e75").pixels, frame), np.maximum(4 * frame, 2 * ribs))


def _slag() -> Pattern:
    """Crust, with fire in its cracks."""
    heat = 1 - ramp(np.abs(noise(36, 22) + 0.15 * noise(37, 3)), 0, 0.9)
    return Pattern(mix(mix((0.2, 0.04, 0.02), (0.95, 0.3, 0.04), ramp(heat, 0, 0.7)), (1, 0.75, 0.25), heat**6))


def _lamp(name: str, colour: str) -> Texture:
    return Texture(f"arena/{name}", _dyed(Pattern(np.ones((16, 16))), colour), glows=True)


def sign(text: str, ink: str = "#7fe3ff") -> Texture:
    """For a face four times as wide as it is high."""
    return Texture(f"arena/sign_{text.lower().replace(' ', '_')}", lettering(text, ink, "#101418", 4), None, True)


BRICK = Texture("arena/brick", _dyed(patterns.masonry(6, 16, 0.55, 0.13), "#b98468"), 2.0)
FLAGS = Texture("arena/flags", _dyed(patterns.masonry(4, 4, 0.45, 0.07), "#a39e96"), 4.0)
CONCRETE = Texture("arena/concrete", _dyed(_concrete(), "#b4b3ae"), 3.0)
METAL = Texture("arena/metal", _dyed(_plates(), "#9ba1a8"), 2.0, metallic=0.35)
TREAD = Texture("arena/tread", _dyed(_tread(), "#b0b4b8"), 2.0, metallic=0.35)
HAZARD = Texture("arena/hazard", Pattern(_stripes(2)[::4, ::4]), 1.0)
DOOR = Texture("arena/door", _door(), None, metallic=0.35)
CRATE = Texture("arena/crate", _crate(), None)
SLAG = Texture("arena/slag", _slag(), 4.0, glows=True)
EMBERS, STRIP = _lamp("embers", "#ff8a2a"), _lamp("strip", "#8fe4ff")
BULB = _lamp("bulb", "#fff0d0")
SKY = Texture("sky")


def images(texture: Texture) -> Iterator[tuple[str, bytes]]:
    """The name and the content of each file that a texture has."""
    if (pattern := texture.pattern) is not None:
        yield f"{texture.name}.png", _png(pattern.pixels)
        if pattern.relief is not None:
            yield f"{texture.name}_normal.png", _png(normal_map(pattern.relief))
        if texture.glows:
            yield f"{texture.name}_emission.png", _png(pattern.pixels)
        if texture.metallic:
            yield f"{texture.name}_metallic_roughness.png", _png(np.full((4, 4, 3), (0, 0.45, texture.metallic)))


def _png(pixels: Array) -> bytes:
    file = io.BytesIO()
    Image.fromarray((pixels.clip(0, 1) * 255).round().astype("u1")).quantize(48).save(file, "png")
    return file.getvalue()
