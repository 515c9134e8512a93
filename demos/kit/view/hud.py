"""Text and shapes over the view. The screen is always `HEIGHT` units tall, and as wide as its shape makes it."""

import functools
import math
import string
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from navai.demos.kit.vectors import Vector, clamp
from navai.inspector.render import Renderer, Window

Colour = tuple[float, ...]
Point = tuple[float, float]

HEIGHT, MARGIN = 720.0, 32.0
WHITE: Colour = (0.96, 0.95, 0.92)
GREY: Colour = (0.70, 0.72, 0.76)
RED: Colour = (0.92, 0.20, 0.16)
GOLD: Colour = (1.0, 0.78, 0.28)
GREEN: Colour = (0.45, 0.86, 0.50)
BLACK: Colour = (0.02, 0.025, 0.035)
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0

_NARROWEST = 900.0
_LETTERS = frozenset(string.ascii_uppercase)


def faded(colour: Colour, alpha: float) -> Colour:
    """With its opacity multiplied."""
    return (*colour[:3], clamp(alpha) * (colour[3] if len(colour) > 3 else 1))


class Hud:
    """Draws from the top left corner. Colours are sRGB from 0 to 1, with or without alpha.

    Attributes:
        width, height: The screen's size in these units. It is taller than `HEIGHT` only in a narrow window.
        middle: Its centre.
    """

    def __init__(self, window: Window, renderer: Renderer) -> None:
        self._window, self._renderer = window, renderer
        self._pixels_across = functools.lru_cache(512)(self._measure_anew)
        # Most of a HUD is as it was a frame ago, and placing it costs more than drawing it.
        self._set_text = functools.lru_cache(256)(self._set_text_anew)
        self._scale = 0.0
        self._picture: NDArray[np.uint8] | None = None
        self._texture: Any = None

    def begin(self) -> None:
        """Call once in each frame, before the rest."""
        across, down = self._window.size
        if self._scale != (scale := min(down / HEIGHT, across / _NARROWEST)):
            self._scale = scale
            self._set_text.cache_clear()
        self.width, self.height = across / self._scale, down / self._scale
        self.middle = self.width / 2, self.height / 2
        self._canvas = imgui.get_background_draw_list()

    def text(
        self, at: Point, words: str, size: float = 18, colour: Colour = WHITE, align: float = LEFT, font: str = "bold"
    ) -> float:
        """A line of text with a shadow, whose middle is at the height of `at`. Returns its width.

        The fonts are "bold", "mono" and "regular", which has Font Awesome's icons too.
        """
        width, shadow, letters = self._set_text(at[0], at[1], words, size, colour, align, font)
        self._canvas.add_text(*shadow)
        self._canvas.add_text(*letters)
        return width

    def measure(self, words: str, size: float = 18, font: str = "bold") -> float:
        """The width of a line of text."""
        return self._pixels_across(words, self._font_size(size), font) / self._scale

    def key(self, at: Point, name: str, size: float = 15, align: float = LEFT) -> float:
        """A key's cap, placed as text is. Returns its width. Letters are those of the player's own layout."""
        label = self._window.input.label
        name = " ".join(label(word.lower()) if word in _LETTERS else word for word in name.split(" "))
        width = max(self.measure(name, size) + size, 1.7 * size)
        left = at[0] - align * width
        self.panel((left, at[1] - 0.85 * size), (width, 1.7 * size), (0.2, 0.22, 0.26, 0.9), outline=faded(WHITE, 0.5))
        self.text((left + width / 2, at[1]), name, size, WHITE, CENTRE)
        return width

    def panel(
        self,
        corner: Point,
        size: Point,
        colour: Colour = (*BLACK, 0.6),
        rounding: float = 5,
        outline: Colour | None = None,
    ) -> None:
        """A filled rectangle, from its top left corner."""
        low, high = _box(corner[0], corner[1], size[0], size[1], self._scale)
        self._canvas.add_rect_filled(low, high, _packed(colour), rounding * self._scale)
        if outline:
            self._canvas.add_rect(low, high, _packed(outline), rounding * self._scale)

    def pips(self, corner: Point, size: Point, pitch: float, colours: Sequence[Colour]) -> None:
        """A row of small panels, `pitch` apart, one for each colour."""
        fill, rounding = self._canvas.add_rect_filled, 1.5 * self._scale
        for low, high, colour in _row(*corner, *size, pitch, tuple(colours), self._scale):
            fill(low, high, colour, rounding)

    def fade(self, corner: Point, size: Point, start: Colour, end: Colour, *, across: bool = False) -> None:
        """A rectangle that changes colour from top to bottom, or from left to right."""
        low, high = _box(corner[0], corner[1], size[0], size[1], self._scale)
        corner_colours = (start, end, end, start) if across else (start, start, end, end)
        self._canvas.add_rect_filled_multi_color(low, high, *map(_packed, corner_colours))

    def bar(self, corner: Point, size: Point, fraction: float, colour: Colour, trail: float = 0.0) -> None:
        """A meter. `trail` is a paler fraction behind it, for what has just been lost."""
        self.panel((corner[0] - 2, corner[1] - 2), (size[0] + 4, size[1] + 4), rounding=3)
        for amount, fill in ((trail, faded(RED, 0.8)), (fraction, colour)):
            if amount > 0.004:
                self.panel(corner, (size[0] * clamp(amount), size[1]), fill, 2)

    def line(self, start: Point, end: Point, colour: Colour, width: float = 2) -> None:
        """A straight line."""
        self._canvas.add_line(self._pixel(start), self._pixel(end), _packed(colour), width * self._scale)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        """A filled circle."""
        self._canvas.add_circle_filled(self._pixel(centre), radius * self._scale, _packed(colour))

    def arc(
        self, centre: Point, radius: float, colour: Colour, start: float = 0, sweep: float = 360, width: float = 3
    ) -> None:
        """A ring or a part of one, in degrees clockwise from the top."""
        first = math.radians(start - 90)
        self._canvas.path_arc_to(self._pixel(centre), radius * self._scale, first, first + math.radians(sweep))
        self._canvas.path_stroke(_packed(colour), thickness=width * self._scale)

    def polygon(self, corners: Sequence[Point], colour: Colour) -> None:
        """A filled convex shape, clockwise."""
        self._canvas.add_convex_poly_filled(list(map(self._pixel, corners)), _packed(colour))

    def triangles(self, corners: Vector, colour: Colour) -> None:
        """Triangles of shape (n, 3, 2). Their edges are hard, so that neighbours meet with no seam."""
        canvas, packed, flags = self._canvas, _packed(colour), self._canvas.flags
        points = map(imgui.ImVec2, *(corners * self._scale).reshape(-1, 2).T.tolist())
        canvas.flags, fill = 0, canvas.add_triangle_filled
        for first, second, third in zip(points, points, points, strict=True):
            fill(first, second, third, packed)
        canvas.flags = flags

    def picture(self, pixels: NDArray[np.uint8], corners: Sequence[Point]) -> None:
        """An RGBA picture, between four corners that go clockwise from its top left. One picture a frame."""
        if pixels is not self._picture:
            self._picture, self._texture = pixels, self._window.context.texture(pixels.shape[1::-1], 4, pixels)
        a, b, c, d = map(self._pixel, corners)
        self._canvas.add_image_quad(imgui.ImTextureRef(self._texture.glo), a, b, c, d)

    @contextmanager
    def clipped(self, corner: Point, size: Point) -> Iterator[None]:
        """Draw nothing outside a rectangle."""
        self._canvas.push_clip_rect(self._pixel(corner), self._pixel((corner[0] + size[0], corner[1] + size[1])))
        try:
            yield
        finally:
            self._canvas.pop_clip_rect()

    def arrow(self, bearing: float, radius: float, colour: Colour, size: float = 14) -> None:
        """An arrowhead that points away from the middle of the screen, in degrees clockwise from the top."""
        half = math.degrees(0.7 * size / radius)
        places = ((bearing, radius + size), (bearing + half, radius), (bearing - half, radius))
        self.polygon([self.around(angle, distance) for angle, distance in places], colour)

    def around(self, bearing: float, radius: float) -> Point:
        """A place at some distance from the middle, in degrees clockwise from the top."""
        angle = math.radians(bearing)
        return self.middle[0] + radius * math.sin(angle), self.middle[1] - radius * math.cos(angle)

    def vignette(self, colour: Colour, depth: float = 200) -> None:
        """Tint the screen's edges."""
        clear, width, height = faded(colour, 0), self.width, self.height
        self.fade((0, 0), (width, depth), colour, clear)
        self.fade((0, height - depth), (width, depth), clear, colour)
        self.fade((0, 0), (1.4 * depth, height), colour, clear, across=True)
        self.fade((width - 1.4 * depth, 0), (1.4 * depth, height), clear, colour, across=True)

    def marker(self, point: Vector, words: str, colour: Colour) -> None:
        """A dot with a caption on a point of the world, which shows through walls."""
        places, shown = self.project(np.reshape(point, (1, 3)))
        for x, y in places[shown].tolist():
            self.disc((x, y), 8, faded(BLACK, 0.6))
            self.disc((x, y), 5, colour)
            self.text((x, y - 20), words, 14, colour, CENTRE)

    def project(self, points: Vector) -> tuple[Vector, NDArray[np.bool_]]:
        """Where points of shape (n, 3) are on the screen, shape (n, 2), and whether each is within it."""
        pixels, in_front = self._renderer.project(points)
        places = pixels / self._scale
        within = abs(places - self.middle) <= self.middle
        return places, in_front & within[:, 0] & within[:, 1]

    def _set_text_anew(
        self, x: float, y: float, words: str, size: float, colour: Colour, align: float, font: str
    ) -> tuple[float, Any, Any]:
        """Its width, and ImGui's arguments for its shadow and for itself."""
        face, pixels, width = self._window.fonts[font], self._font_size(size), self.measure(words, size, font)
        x, y = round((x - align * width) * self._scale), round(y * self._scale - pixels / 2)
        drop, shade = max(round(pixels / 24), 1), _packed((0, 0, 0, 0.6 * colour[3] if colour[3:] else 0.6))
        shadow = face, pixels, imgui.ImVec2(x + drop, y + drop), shade, words
        return width, shadow, (face, pixels, imgui.ImVec2(x, y), _packed(colour), words)

    def _measure_anew(self, words: str, pixels: float, font: str) -> float:
        imgui.push_font(self._window.fonts[font], pixels / self._window.scale)
        width = imgui.calc_text_size(words).x
        imgui.pop_font()
        return width

    def _pixel(self, at: Point) -> imgui.ImVec2:
        return imgui.ImVec2(at[0] * self._scale, at[1] * self._scale)

    def _font_size(self, size: float) -> float:
        return max(round(size * self._scale), 6)  # ImGui draws the glyphs anew for each size.


@functools.lru_cache(256)
def _box(x: float, y: float, width: float, height: float, scale: float) -> tuple[imgui.ImVec2, imgui.ImVec2]:
    return imgui.ImVec2(x * scale, y * scale), imgui.ImVec2((x + width) * scale, (y + height) * scale)


@functools.lru_cache(16)
def _row(
    x: float, y: float, width: float, height: float, pitch: float, colours: tuple[Colour, ...], scale: float
) -> list[tuple[imgui.ImVec2, imgui.ImVec2, int]]:
    return [(*_box(x + n * pitch, y, width, height, scale), _packed(colour)) for n, colour in enumerate(colours)]


@functools.lru_cache(1024)
def _packed(colour: Colour) -> int:
    alpha = colour[3] if len(colour) > 3 else 1.0
    return int(255 * colour[0]) | int(255 * colour[1]) << 8 | int(255 * colour[2]) << 16 | int(255 * alpha) << 24
