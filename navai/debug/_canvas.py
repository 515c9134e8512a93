"""Drawing in world coordinates over a plan, and noting what each colour means."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from navai.debug._colours import WHITE, Colour
from navai.debug._plan import Plan
from navai.debug._view import SUPERSAMPLING, Floats, View

Symbol = Literal["patch", "line", "dot", "ring", "heading"]


class Key(NamedTuple):
    """One row of the legend."""

    symbol: Symbol
    colour: Colour
    label: str


class Canvas:
    """Places are world points. Widths and radii are pixels of the finished picture."""

    def __init__(self, plan: Plan, view: View, agent_height: float) -> None:
        self.view = view
        self.keys: list[Key] = []
        self._plan, self._agent_height = plan, agent_height
        self._draw = ImageDraw.Draw(plan.image, "RGBA")

    def note(self, symbol: Symbol, colour: Colour, label: str) -> None:
        """Add a row to the legend, unless it is there already."""
        if (key := Key(symbol, colour, label)) not in self.keys:
            self.keys.append(key)

    def covered(self, points: Floats) -> NDArray[np.bool_]:
        """Which points, of shape (n, 3), are beneath the storey that the plan shows."""
        columns, rows = np.clip(self.view.project(points).round(), 0, (self.view.width - 1, self.view.height - 1)).T
        shown: Floats = self._plan.heights[rows.astype(int), columns.astype(int)]
        return shown - points[:, 1] > self._agent_height

    def polygon(self, points: Floats, colour: Colour, opacity: float, outline: float = 0.0) -> None:
        """Fill a shape whose corners have shape (n, 3), and stroke it `outline` pixels wide."""
        self._draw.polygon(self._flat(points), fill=(*colour, round(255 * opacity)))
        if outline:
            self.line(np.concatenate([points, points[:1]]), colour, outline)

    def wash(self, triangles: Floats, edges: Floats, colour: Colour, opacity: float) -> None:
        """Tint the level under some triangles, and stroke some segments. It is no stronger where they overlap."""
        mask = Image.new("L", self._plan.image.size)
        draw = ImageDraw.Draw(mask)
        for triangle in triangles:
            draw.polygon(self._flat(triangle), round(255 * opacity))
        for edge in edges:
            draw.line(self._flat(edge), 230, SUPERSAMPLING)
        mask.paste(0, mask=Image.fromarray(self._plan.void).resize(mask.size))
        self._plan.image.paste(colour, mask=mask)

    def lay(self, image: Image.Image) -> None:
        """Stretch an RGBA image over the whole view."""
        stretched = image.resize(self._plan.image.size, Image.Resampling.BILINEAR)
        self._plan.image.paste(stretched, mask=stretched)

    def line(self, points: Floats, colour: Colour, width: float, opacity: float = 1.0) -> None:
        """Join points of shape (n, 3)."""
        if len(points) > 1:
            ink = (*colour, round(255 * opacity))
            self._draw.line(self._flat(points), ink, max(round(width * SUPERSAMPLING), 1), joint="curve")

    def dots(self, points: Floats, radii: Floats | float, fill: Colour, rim: Colour = WHITE, width: float = 1) -> None:
        """A disc with a rim at each of the points, shape (n, 3)."""
        centres, reach = self.view.fine.project(points), np.reshape(radii, (-1, 1)) * SUPERSAMPLING
        for box in np.hstack([centres - reach, centres + reach]).tolist():
            self._draw.ellipse(box, fill, rim, round(width * SUPERSAMPLING))

    def _flat(self, points: Floats) -> list[float]:
        flat: list[float] = self.view.fine.project(points).ravel().tolist()
        return flat
