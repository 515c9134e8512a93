"""An error-bar plot of estimates against the first setting. It needs matplotlib, so it is imported only to draw."""

import warnings
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from PIL import Image

from navai.sweeps._grid import Varied, value_words

Point = tuple[dict[str, Any], float, float, float]  # Settings, mean, low and high.

# "default" sets a user's matplotlibrc aside, and with it TeX. A `$` in a name is not mathematics.
_STYLE: list[Any] = [
    "default",
    "petroff10",
    {"text.parse_math": False, "font.size": 11, "axes.spines.top": False, "axes.spines.right": False},
]
_MOST_TICKS, _MOST_KEYS, _MOST_NAMES = 12, 14, 4


@dataclass(frozen=True)
class Chart:
    """What to draw."""

    title: str
    subtitle: str
    vary: Varied
    points: list[Point]
    is_share: bool


def draw_chart(chart: Chart) -> Image.Image:
    """Numbers go along a scale and are joined by lines. Other values stand evenly apart."""
    with style.context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # It draws a box.
        figure = Figure((11.4 if len(chart.vary) > 1 else 9, 5.6), dpi=100, layout="constrained")
        axes = figure.add_subplot()
        axes.set_title(chart.title, loc="left", size=16, pad=28)
        axes.text(0, 1.025, chart.subtitle, color="dimgrey", transform=axes.transAxes)
        _draw_series(axes, chart, _set_y_axis(axes, chart))
        canvas: Any = FigureCanvasAgg(figure)  # Its methods are untyped.
        canvas.draw()
        return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _set_y_axis(axes: Axes, chart: Chart) -> float:
    """From 0. Returns the top."""
    highest = max((high if np.isfinite(high) else mean for _, mean, _, high in chart.points), default=0)
    top = 1.04 * (1 if chart.is_share or not highest else highest)
    axes.set_ylim(-0.03 * top, top)
    axes.grid(axis="y", color="gainsboro")
    if chart.is_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return top


def _draw_series(axes: Axes, chart: Chart, top: float) -> None:
    across, *others = chart.vary or [""]
    values = chart.vary.get(across, ["as it is"])
    is_scale = len(values) > 1 and all(type(value) in (int, float) for value in values)
    places = np.array(values if is_scale else range(len(values)), np.float64)
    axes.set_xlabel(_label(across, 80))
    if not is_scale:
        every, crowded = -(-len(values) // _MOST_TICKS), len(values) > 4
        labels = [_label(value_words(value), 20) for value in values[::every]]
        axes.set_xticks(places[::every], labels, rotation=30 * crowded, ha="right" if crowded else "center")
        axes.set_xlim(-0.5, len(values) - 0.5)
    elif np.diff(np.sort(places)).min() >= np.ptp(places) / _MOST_TICKS:  # There is room to mark each value.
        axes.set_xticks(places, [f"{place:g}" for place in places])

    place_of, series = dict(zip(map(repr, values), places, strict=True)), defaultdict(list)
    for settings, *estimate in chart.points:
        label = ", ".join(value_words(settings[name]) for name in others)
        series[label].append((place_of[repr(settings.get(across, values[0]))], *estimate))
    lines, span = [], np.ptp(places) if is_scale else len(values)
    for index, marks in enumerate(series.values()):
        x, mean, low, high = np.array(sorted(marks)).T
        x += (index - (len(series) - 1) / 2) * span * min(0.015, 0.06 / len(series))  # So that no bar hides another.
        lines += axes.plot(x, mean, "o-" if is_scale else "o", markersize=8, markeredgecolor="white")
        axes.vlines(x, low, np.minimum(high, top), colors=lines[-1].get_color(), linewidth=4, alpha=0.3)
    if others and series:
        title = [_label(name, 32) for name in others[:_MOST_NAMES]] + ["..."] * (len(others) > _MOST_NAMES)
        if len(series) > _MOST_KEYS:
            title.append(f"(the first {_MOST_KEYS} of {len(series):,})")
        keys = [_label(label, 28) for label in list(series)[:_MOST_KEYS]]
        beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "alignment": "left", "frameon": False}
        axes.legend(lines[:_MOST_KEYS], keys, title="\n".join(title), **beside)


def _label(text: str, longest: int) -> str:
    """One line. The end of a setting's name says the most, so text that is too long loses its start."""
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= longest else "..." + line[3 - longest :]
