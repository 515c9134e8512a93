"""The panel beside a plan, and the scale bar on it."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from navai.debug import _colours
from navai.debug._canvas import Key
from navai.debug._pixel_grid import SUPERSAMPLING, PixelGrid
from navai.debug._plan import Plan

# In supersampled pixels.
_PANEL, _MARGIN, _ROW, _SWATCH, _TEXT = (size * SUPERSAMPLING for size in (250, 18, 24, 16, 14))
_HEADER_ROWS = 6


def with_legend(plan: Plan, view: PixelGrid, title: str, keys: list[Key]) -> Image.Image:
    """The finished picture, at the view's own resolution."""
    left = plan.image.width + _MARGIN
    height = max(plan.image.height, 2 * _MARGIN + (_HEADER_ROWS + len(keys)) * _ROW)
    page = Image.new("RGB", (plan.image.width + _PANEL, height), _colours.PAPER)
    page.paste(plan.image)
    draw = ImageDraw.Draw(page, "RGBA")
    _draw_scale_bar(draw, view.fine)
    draw.line((plan.image.width, 0, plan.image.width, height), _colours.OTHER_GROUND, SUPERSAMPLING)

    (x, z), digits = view.corner, max(0, math.ceil(-math.log10(view.pixel * 20)))
    across = f"x {x:.{digits}f} to {x + view.width * view.pixel:.{digits}f} m, left to right"
    down = f"z {z:.{digits}f} to {z + view.height * view.pixel:.{digits}f} m, top to bottom"
    _write(draw, left, _MARGIN + _ROW / 2, title, 1.3)
    _write(draw, left, _MARGIN + 1.6 * _ROW, across, 0.85, _colours.FAINT_TEXT)
    _write(draw, left, _MARGIN + 2.3 * _ROW, down, 0.85, _colours.FAINT_TEXT)
    _draw_heights(draw, left, _MARGIN + 3.6 * _ROW, plan.height_range)
    for row, key in enumerate(keys, _HEADER_ROWS):
        _draw_key(draw, left, _MARGIN + (row + 0.4) * _ROW, key)
    return page.reduce(SUPERSAMPLING)


def _write(
    draw: ImageDraw.ImageDraw, x: float, y: float, text: str, scale: float = 1, colour: _colours.Rgb8 = _colours.TEXT
) -> None:
    """Write one line, centred on `y`, and cut short if it is wider than the panel."""
    font, line = ImageFont.load_default(_TEXT * scale), " ".join(text[:80].split())
    while len(line) > 4 and draw.textlength(line, font) > _PANEL - 2 * _MARGIN - _SWATCH:
        line = line[:-4] + "..."
    draw.text((x, y), line, colour, font, anchor="lm")


def _draw_key(draw: ImageDraw.ImageDraw, x: float, y: float, key: Key) -> None:
    if key.symbol == "heading":
        _write(draw, x, y, key.label)
        return
    box = (x, y - _SWATCH / 2, x + _SWATCH, y + _SWATCH / 2)
    if key.symbol == "patch":
        draw.rounded_rectangle(box, _SWATCH / 5, key.colour)
    elif key.symbol == "line":
        draw.line((x, y, x + _SWATCH, y), key.colour, 3 * SUPERSAMPLING)
    else:
        draw.ellipse(box, key.colour if key.symbol == "dot" else _colours.PAPER, key.colour, 2 * SUPERSAMPLING)
    _write(draw, x + 1.6 * _SWATCH, y, key.label)


def _draw_heights(draw: ImageDraw.ImageDraw, x: float, y: float, heights: tuple[float, float]) -> None:
    width, stops = _PANEL - 2 * _MARGIN, np.linspace(0, 1, len(_colours.HEIGHTS))
    _write(draw, x, y, "navmesh, by height")
    for column in range(width):
        colour = tuple(round(np.interp(column / width, stops, channel)) for channel in np.transpose(_colours.HEIGHTS))
        draw.line((x + column, y + 0.55 * _ROW, x + column, y + _ROW), colour)
    font = ImageFont.load_default(_TEXT * 0.85)
    for offset, height, anchor in ((0, heights[0], "lm"), (width, heights[1], "rm")):
        draw.text(
            (x + offset, y + 1.45 * _ROW), f"{round(height, 1) + 0:g} m", _colours.FAINT_TEXT, font, anchor=anchor
        )


def _draw_scale_bar(draw: ImageDraw.ImageDraw, view: PixelGrid) -> None:
    longest = view.width * view.pixel / 5
    power = 10.0 ** math.floor(math.log10(longest))
    metres = max(step * power for step in (0.5, 1, 2, 5) if step * power <= longest)
    label, pad = f"{metres:g} m", _SWATCH / 2
    left, right, y = 2 * pad, 2 * pad + metres / view.pixel, view.height - 2.4 * pad
    end = right + 2 * pad + draw.textlength(label, ImageFont.load_default(_TEXT))
    draw.rounded_rectangle((pad, y - 1.4 * pad, end, y + 1.4 * pad), pad / 2, (*_colours.PAPER, 225))
    draw.line((left, y, right, y), _colours.TEXT, 2 * SUPERSAMPLING)
    for x in (left, right):
        draw.line((x, y - pad / 2, x, y + pad / 2), _colours.TEXT, 2 * SUPERSAMPLING)
    _write(draw, right + pad, y, label)
