"""Estimates with their intervals, drawn against the first setting."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from navai.debug._colours import FAINT_INK, INK, PAPER, VOID, Colour
from navai.sweeps._grid import Varied, value_words

Point = tuple[dict[str, Any], float, float, float]  # Settings, mean, low and high.

_FINE = 2  # It is drawn this many times larger, and reduced.
_WIDTH, _HEIGHT, _LEGEND = 900, 560, 240
_LEFT, _RIGHT, _TOP, _BOTTOM = 84, 864, 104, 476
_INSET, _ROW, _MOST_KEYS = 48, 24, 14
# They differ in lightness as well as in hue, so that they can be told apart with any colour vision.
_LINES: tuple[Colour, ...] = (
    (24, 90, 200),
    (226, 110, 20),
    (20, 150, 120),
    (190, 40, 110),
    (80, 170, 230),
    (70, 60, 90),
)


@dataclass(frozen=True)
class Chart:
    """What to draw."""

    title: str
    subtitle: str
    vary: Varied
    points: list[Point]
    is_share: bool


class _Page:
    """Drawing, in the finished picture's pixels."""

    def __init__(self, width: int) -> None:
        self.image = Image.new("RGB", (width * _FINE, _HEIGHT * _FINE), PAPER)
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def text(
        self, x: float, y: float, text: str, anchor: str, room: float, size: float = 14, ink: Colour = INK
    ) -> None:
        """The end of a setting's name says the most, so text that is too wide loses its start."""
        font, line = ImageFont.load_default(size * _FINE), " ".join(text[-160:].split())
        while len(line) > 4 and self._draw.textlength(line, font) > room * _FINE:
            line = "..." + line[4:]
        self._draw.text((x * _FINE, y * _FINE), line, ink, font, anchor)

    def line(self, points: list[tuple[float, float]], ink: Colour, width: float, opacity: int = 255) -> None:
        corners = [(x * _FINE, y * _FINE) for x, y in points]
        self._draw.line(corners, (*ink, opacity), round(width * _FINE), "curve")

    def dot(self, x: float, y: float, ink: Colour) -> None:
        self._draw.ellipse([(value + side) * _FINE for side in (-6, 6) for value in (x, y)], ink, PAPER, _FINE)


def draw_chart(chart: Chart) -> Image.Image:
    """Numbers go along a scale and are joined by lines. Other values stand evenly apart."""
    across, *others = chart.vary or [""]
    values = chart.vary.get(across, ["as it is"])
    page = _Page(_WIDTH + _LEGEND * bool(others))
    page.text(_LEFT, 34, chart.title, "lm", _RIGHT - _LEFT, 22)
    page.text(_LEFT, 62, chart.subtitle, "lm", _RIGHT - _LEFT, ink=FAINT_INK)
    page.text((_LEFT + _RIGHT) / 2, _BOTTOM + 54, across, "mm", _RIGHT - _LEFT, 16)
    is_scale = len(values) > 1 and all(type(value) in (int, float) for value in values)
    places = dict(zip(map(repr, values), _draw_across(page, values, is_scale), strict=True))
    top = _draw_upwards(page, chart)

    series = defaultdict(list)
    for settings, *estimate in chart.points:
        heights = [_BOTTOM - min(value / top, 1.03) * (_BOTTOM - _TOP) for value in estimate]
        label = ", ".join(value_words(settings[name]) for name in others)
        series[label].append((places[repr(settings.get(across, values[0]))], *heights))
    for index, marks in enumerate(series.values()):
        shift = (index - (len(series) - 1) / 2) * min(11, _INSET / len(series))  # So that no bar hides another.
        _draw_series(page, sorted((x + shift, *rest) for x, *rest in marks), _LINES[index % len(_LINES)], is_scale)
    if others:
        _draw_legend(page, others, list(series))
    return page.image.reduce(_FINE)


def _draw_across(page: _Page, values: list[Any], is_scale: bool) -> list[float]:
    """Label the values, as far as there is room. Returns where each is."""
    if is_scale:
        numbers = np.array(values, np.float64)
        places = np.interp(numbers, (numbers.min(), numbers.max()), (_LEFT + _INSET, _RIGHT - _INSET)).tolist()
    else:
        places = [_LEFT + (index + 0.5) / len(values) * (_RIGHT - _LEFT) for index in range(len(values))]
    room, last = 56 if is_scale else max((_RIGHT - _LEFT) / len(values) - 1, 56), -math.inf
    for x, index in sorted(zip(places, range(len(values)), strict=True)):
        page.line([(x, _BOTTOM), (x, _BOTTOM + 6)], FAINT_INK, 1)
        if x - last >= room:
            label = f"{values[index]:.4g}" if is_scale else value_words(values[index])
            page.text(x, _BOTTOM + 22, label, "mm", room + 16 * is_scale - 4)
            last = x
    return list(places)


def _draw_upwards(page: _Page, chart: Chart) -> float:
    """Rule round values from 0. Returns the highest."""
    highest = max((high if math.isfinite(high) else mean for _, mean, _, high in chart.points), default=0)
    most = 1.0 if chart.is_share or not highest else highest
    power = 10.0 ** math.floor(math.log10(most / 5))
    step = next(size * power for size in (1, 2, 5, 10) if size * power * 6 >= most)
    count = math.ceil(most / step - 1e-9)
    for index in range(count + 1):
        y = _BOTTOM - index / count * (_BOTTOM - _TOP)
        page.line([(_LEFT, y), (_RIGHT, y)], VOID if index else FAINT_INK, 1)
        page.text(_LEFT - 10, y, format(index * step, ".0%" if chart.is_share else ",g"), "rm", _LEFT - 14)
    return count * step


def _draw_series(page: _Page, marks: list[tuple[float, ...]], ink: Colour, joined: bool) -> None:
    for x, _, low, high in marks:
        page.line([(x, low), (x, high)], ink, 6, 70)
    if joined:
        page.line([(x, mean) for x, mean, _, _ in marks], ink, 2.5)
    for x, mean, _, _ in marks:
        page.dot(x, mean, ink)


def _draw_legend(page: _Page, names: list[str], labels: list[str]) -> None:
    for row, name in enumerate(names):
        page.text(_WIDTH, _TOP + row * _ROW, name, "lm", _LEGEND - 16, ink=FAINT_INK)
    shown = labels[: _MOST_KEYS - len(names)]
    for index, label in enumerate(shown):
        y = _TOP + (len(names) + index) * _ROW
        page.dot(_WIDTH + 6, y, _LINES[index % len(_LINES)])
        page.text(_WIDTH + 22, y, label, "lm", _LEGEND - 38)
    if more := len(labels) - len(shown):
        page.text(_WIDTH, _TOP + _MOST_KEYS * _ROW, f"and {more:,} more", "lm", _LEGEND, ink=FAINT_INK)
