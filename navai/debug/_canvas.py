"""Rasterising drawings over a plan, and noting what each colour means."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from navai._arguments import Floats
from navai.debug._colours import Rgb8
from navai.debug._drawing import Drawing, Singles
from navai.debug._pixel_grid import SUPERSAMPLING, PixelGrid
from navai.debug._plan import Plan

Symbol = Literal["patch", "line", "dot", "ring", "heading"]


class Key(NamedTuple):
    """One row of the legend."""

    symbol: Symbol
    colour: Rgb8
    label: str


class Canvas:
    """Drawings are seen from above, and their widths and sizes are pixels of the finished picture."""

    def __init__(self, plan: Plan, view: PixelGrid, agent_height: float) -> None:
        self.view = view
        self.keys: list[Key] = []
        self._plan, self._agent_height = plan, agent_height
        self._opaque, self._blended = ImageDraw.Draw(plan.image), ImageDraw.Draw(plan.image, "RGBA")

    def note(self, symbol: Symbol, colour: Rgb8, label: str) -> None:
        """Add a row to the legend, unless it is there already."""
        if (key := Key(symbol, colour, label)) not in self.keys:
            self.keys.append(key)

    def covered(self, points: Floats) -> NDArray[np.bool_]:
        """Which points, of shape (n, 3), are beneath the storey that the plan shows."""
        columns, rows = np.clip(self.view.project(points).round(), 0, (self.view.width - 1, self.view.height - 1)).T
        shown: Floats = self._plan.heights[rows.astype(int), columns.astype(int)]
        return shown - points[:, 1] > self._agent_height

    def draw(self, drawing: Drawing) -> None:
        """Rasterise triangles, then lines, then dots, each in its first corner's colour. Labels are left out."""
        self._fill(drawing)
        self._stroke(drawing)
        centres, reach = self.view.fine.project(drawing.points), drawing.point_sizes[:, None] * SUPERSAMPLING / 2
        boxes = np.hstack([centres - reach, centres + reach]).tolist()
        for box, colour in zip(boxes, _bytes(drawing.point_colours).tolist(), strict=True):
            self._pen(colour).ellipse(box, tuple(colour))

    def lay(self, image: Image.Image) -> None:
        """Stretch an RGBA image over the whole view."""
        stretched = image.resize(self._plan.image.size, Image.Resampling.BILINEAR)
        self._plan.image.paste(stretched, mask=stretched)

    def _pen(self, colour: list[int]) -> ImageDraw.ImageDraw:
        """Blending is several times as slow, even when it has no effect."""
        return self._opaque if colour[3] == 255 else self._blended

    def _fill(self, drawing: Drawing) -> None:
        """Translucent triangles of one colour share a mask, so that neither seams nor overlaps show."""
        corners, colours = self.view.fine.project(drawing.triangles), _bytes(drawing.triangle_colours[:, 0])
        for colour in dict.fromkeys(map(tuple, colours.tolist())):
            alike = corners[(colours == colour).all(axis=1)]
            if colour[3] < 255:
                self._tint(alike, colour)
                continue
            for triangle in alike.reshape(-1, 6).tolist():
                self._opaque.polygon(triangle, colour)

    def _tint(self, corners: Floats, colour: tuple[int, ...]) -> None:
        """Only where there is a level."""
        size = self.view.width, self.view.height
        low = np.clip(corners.min(axis=(0, 1)) // SUPERSAMPLING, 0, size).astype(int)
        high = np.clip(corners.max(axis=(0, 1)) // SUPERSAMPLING + 1, 0, size).astype(int)
        if (high <= low).any():
            return
        mask = Image.new("L", tuple((high - low) * SUPERSAMPLING))
        draw = ImageDraw.Draw(mask)
        for triangle in (corners - low * SUPERSAMPLING).reshape(-1, 6).tolist():
            draw.polygon(triangle, colour[3])
        if (void := self._plan.void[low[1] : high[1], low[0] : high[0]]).any():
            mask.paste(0, mask=Image.fromarray(void).resize(mask.size))
        self._plan.image.paste(colour[:3], tuple((low * SUPERSAMPLING).tolist()), mask)

    def _stroke(self, drawing: Drawing) -> None:
        """Segments that follow on in one style are one polyline, with round joints."""
        if not len(drawing.lines):
            return
        ends, widths = (
            self.view.fine.project(drawing.lines),
            np.maximum(np.rint(drawing.line_widths * SUPERSAMPLING), 1),
        )
        styles = np.column_stack([_bytes(drawing.line_colours[:, 0]), widths.astype(int)])
        breaks = (ends[1:, 0] != ends[:-1, 1]).any(axis=1) | (styles[1:] != styles[:-1]).any(axis=1)
        firsts, starts, stops = [0, *(np.flatnonzero(breaks) + 1).tolist()], ends[:, 0].tolist(), ends[:, 1].tolist()
        for first, last, (*colour, width) in zip(
            firsts, [*firsts[1:], len(ends)], styles[firsts].tolist(), strict=True
        ):
            self._pen(colour).line(
                [*map(tuple, starts[first:last]), tuple(stops[last - 1])], tuple(colour), width, "curve"
            )


def _bytes(colours: Singles) -> NDArray[np.int64]:
    return np.rint(255 * colours).astype(np.int64)
