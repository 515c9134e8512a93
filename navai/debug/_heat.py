"""Weighted points as a heat map."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from navai._arguments import Floats
from navai.debug import _colours
from navai.debug._canvas import Canvas

_SPREAD = 0.3  # Of the agent's height: the standard deviation of the blur.
_CELLS = 400  # Along the longer side, at the most.


@dataclass(frozen=True)
class Heat:
    """Points of shape (n, 3), a weight for each, and what the weights count."""

    points: Floats
    weights: Floats
    label: str


def draw_heat(canvas: Canvas, heat: Heat, agent_height: float) -> None:
    """Each colour is half the next, or one spot where somebody stood for long would hide all the rest."""
    density = _density(canvas, heat, _SPREAD * agent_height)
    if not density.any():
        return
    ramp = np.array(_colours.HEAT)
    steps = len(ramp) - 1 + np.log2(np.maximum(density / density.max(), 1e-12))
    channels = [np.interp(steps, range(len(ramp)), channel) for channel in ramp.T]
    opacity = np.interp(steps, (-2, 0, 1), (0, 200, 235))
    canvas.lay(Image.fromarray(np.stack([*channels, opacity], axis=-1).astype(np.uint8)))
    canvas.note("heading", _colours.TEXT, f"{heat.label} in each m2")
    for index, colour in enumerate(reversed(_colours.HEAT)):
        canvas.note("patch", colour, f"{float(f'{density.max() / 2**index:.2g}'):,g}")


def _density(canvas: Canvas, heat: Heat, spread: float) -> Floats:
    """Weight in each square metre, on a grid over the view."""
    view = canvas.view
    shrink = max(max(view.width, view.height) / _CELLS, 1)
    edges, blurs = [], []
    for start, pixels in ((view.corner[1], view.height), (view.corner[0], view.width)):
        lines = np.linspace(start, start + pixels * view.pixel, round(pixels / shrink) + 1)
        width = max(spread, 1.5 * (lines[1] - lines[0]))
        gaps = lines[1:, None] - lines[None, 1:]
        edges.append(lines)
        blurs.append(np.exp(-0.5 * (gaps / width) ** 2) / (width * np.sqrt(2 * np.pi)))
    totals = np.histogram2d(heat.points[:, 2], heat.points[:, 0], edges, weights=heat.weights)[0]
    density: Floats = blurs[0] @ totals @ blurs[1]
    return density
