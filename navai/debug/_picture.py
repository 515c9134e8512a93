"""A top-down picture."""

import io
import os
import reprlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

import navai
from navai._arguments import Floats, as_choice, as_instance, as_integer, as_points, as_type
from navai.debug import _colours, _ground_layers
from navai.debug._canvas import Canvas, Symbol
from navai.debug._colours import WHITE, Rgba, darkened, faded, rgb8
from navai.debug._context import MeshContext
from navai.debug._crowd import Grouping, Marker, draw_cones, draw_markers, markers_of
from navai.debug._drawing import Drawing, Singles, discs, lines
from navai.debug._heat import Heat, draw_heat
from navai.debug._islands import Islands
from navai.debug._legend import with_legend
from navai.debug._pixel_grid import SUPERSAMPLING, PixelGrid
from navai.debug._plan import Plan, draw_plan
from navai.debug._shapes import joined
from navai.files import write_file

_SURROUNDINGS = 12  # How far to show round what has been added, at the least, in agents' heights.
# The layers that a picture starts with, and the legend's words for each colour that they may use.
_FIXTURES: tuple[tuple[Callable[[MeshContext], Drawing], Symbol, dict[str, Rgba]], ...] = (
    (_ground_layers.areas, "patch", {"marked area": _colours.AREA}),
    (_ground_layers.obstacles, "patch", {"obstacle": _colours.OBSTACLE}),
    (_ground_layers.doors, "patch", {"open door": _colours.OPEN, "shut door": _colours.BLOCKED}),
    (
        _ground_layers.links,
        "line",
        {"link": _colours.LINK, "link that is off": _colours.SHUT_OFF, "link not attached": _colours.BLOCKED},
    ),
)


@dataclass(frozen=True)
class _Mark:
    kind: Literal["trail", "path", "points"]
    points: Floats
    label: str

    def drawing(self, colour: Singles) -> Drawing:
        if self.kind == "points":
            return discs(self.points, 6.5, colour, WHITE, 1.5)
        segments = joined(self.points)
        if self.kind == "trail":
            return lines(segments, faded(colour, 0.8))
        start, end = discs(self.points[:1], 6.5, WHITE, colour, 3), discs(self.points[-1:], 6.5, colour, WHITE, 1.5)
        return Drawing.join([lines(segments, faded(WHITE, 0.8), 6), lines(segments, colour, 3), start, end])


class Picture:
    """A navmesh and its level from above, with +X to the right and +Z downwards.

    It shows the islands that its paths and agents are on, or else `main_floor`'s, and cuts away any roof over them.
    Other islands are drawn in a plain colour, unless there are agents, whom they would only distract from.
    Paths and agents are copied when they are added. Doors, links and obstacles are drawn as they are when it is saved.

    Args:
        mesh: What to draw.
        size: Pixels along the plan's longer side, from 100 to 4,000. The legend is extra.
        title: The legend's heading. By default, the name of the level's file.
        bounds: Two opposite corners of the part to show, shape (2, 3); their heights are ignored.
    """

    def __init__(
        self, mesh: navai.NavMesh, *, size: int = 1200, title: str | None = None, bounds: ArrayLike | None = None
    ) -> None:
        self._mesh = as_instance("mesh", mesh, navai.NavMesh)
        self._size = as_integer("size", size, 100, 4000)
        self._title = (mesh.level.source or "navmesh") if title is None else str(title)
        self._bounds = None if bounds is None else as_points("bounds", bounds)[:, ::2].copy()
        if self._bounds is not None and (len(self._bounds) != 2 or np.ptp(self._bounds, axis=0).min() < 1e-3):
            raise navai.ArgumentError(f"bounds must be two corners that differ in x and z, not {reprlib.repr(bounds)}")
        self._marks: list[_Mark] = []
        self._markers: list[Marker] = []
        self._heat: Heat | None = None
        self._kept_plan: tuple[object, Plan] | None = None

    def add_path(self, path: navai.Path | ArrayLike, *, label: str = "path") -> None:
        """Add a `Path`, or points of shape (n, 3), as a bold line from a ring to a dot. One label has one colour."""
        points = path.points if isinstance(path, navai.Path) else path
        self._marks.append(_Mark("path", as_points("path", points).copy(), str(label)))

    def add_trail(self, points: ArrayLike, *, label: str = "trail") -> None:
        """Add a thin line through points of shape (n, 3), such as where an agent has been."""
        self._marks.append(_Mark("trail", as_points("points", points).copy(), str(label)))

    def add_points(self, points: ArrayLike, *, label: str = "point") -> None:
        """Mark one point, or many of shape (n, 3)."""
        self._marks.append(_Mark("points", as_points("points", points).copy(), str(label)))

    def add_agents(
        self, agents: navai.Agent | navai.Agents, *, colour_by: Grouping = "state", cones: bool = True
    ) -> None:
        """Add agents as they are now.

        Args:
            colour_by: "state", "behaviour" or "team". An agent with no behaviour goes by its team.
            cones: Whether to show where a walking target would be seen, for the first 64 that have senses.
        """
        as_type("agents", agents, (navai.Agent, navai.Agents), "an Agent or Agents, such as world.agents")
        as_choice("colour_by", colour_by, get_args(Grouping))
        self._markers += markers_of([agents] if isinstance(agents, navai.Agent) else list(agents), colour_by, cones)

    def add_heat(self, points: ArrayLike, weights: ArrayLike = 1.0, *, label: str = "points") -> None:
        """Shade the ground by the weight of points, shape (n, 3), in each square metre. A second call replaces it."""
        places = as_points("points", points).copy()
        try:
            amounts = np.broadcast_to(np.array(weights, np.float64), len(places))
        except (TypeError, ValueError):
            amounts = np.array([np.nan])
        if not ((amounts >= 0) & (amounts < 1e100)).all():
            raise navai.ArgumentError(f"weights must be 0 or more, one for each point, not {reprlib.repr(weights)}")
        self._heat = Heat(places, amounts, str(label))

    def clear(self) -> None:
        """Take away all that has been added. With `bounds`, the plan beneath is kept, so the next frame is quick."""
        self._marks, self._markers, self._heat = [], [], None

    def render(self, *, legend: bool = True) -> Image.Image:
        """Draw it, as a Pillow image in RGB."""
        mesh, islands = self._mesh, Islands(self._mesh)
        positions = np.reshape([marker.position for marker in self._markers], (-1, 3))
        added = np.concatenate([positions, *(each.points for each in (*self._marks, self._heat) if each)])
        focus = islands.under(added)
        if not focus.any():
            focus = islands.main()
        view = self._view(islands.corners[focus if len(added) else islands.around(focus)], added)
        plan = self._plan(islands, focus, view)

        canvas = Canvas(plan, view, mesh.settings.agent_height)
        if plan.has_other_islands:
            canvas.note("patch", _colours.OTHER_ISLANDS, "other islands")
        canvas.note("patch", _colours.OTHER_GROUND, "other ground")
        canvas.note("patch", _colours.SOLID, "wall or solid")
        _draw_fixtures(canvas, mesh)
        if self._heat:
            draw_heat(canvas, self._heat, mesh.settings.agent_height)
        draw_cones(canvas, self._markers)
        self._draw_marks(canvas)
        draw_markers(canvas, self._markers)
        return with_legend(plan, view, self._title, canvas.keys) if legend else plan.image.reduce(SUPERSAMPLING)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Draw it and write a .png file, atomically.

        Raises:
            FileError: The file cannot be written, or is one of the level's, such as a texture.
        """
        if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() != ".png":
            raise navai.ArgumentError(f"path must be a file name that ends in .png, not {path!r}")
        content = io.BytesIO()
        self.render().save(content, "PNG")
        write_file(path, content.getvalue(), inputs=self._mesh.files)

    def _plan(self, islands: Islands, focus: NDArray[np.bool_], view: PixelGrid) -> Plan:
        """A plan to draw on."""
        alone = bool(self._markers or self._heat)
        key = self._mesh.revision, focus.tobytes(), view, alone
        if self._kept_plan is None or self._kept_plan[0] != key:
            self._kept_plan = key, draw_plan(self._mesh, islands, focus, view, alone)
        plan = self._kept_plan[1]
        return replace(plan, image=plan.image.copy())

    def _view(self, ground: Floats, added: Floats) -> PixelGrid:
        if self._bounds is not None:
            return PixelGrid.fitting(self._bounds.min(axis=0), self._bounds.max(axis=0), self._size)
        height = self._mesh.settings.agent_height
        corners = (ground.reshape(-1, 3) if len(ground) else self._mesh.level.bounds)[:, ::2]
        low, high = corners.min(axis=0), corners.max(axis=0)
        if len(added):
            first, last = added[:, ::2].min(axis=0), added[:, ::2].max(axis=0)
            reach = max(_SURROUNDINGS * height, (last - first).max() / 2)
            low, high = np.clip(low, first - reach, first), np.clip(high, last, last + reach)
        margin = max(0.04 * (high - low).max(), height)
        return PixelGrid.fitting(low - margin, high + margin, self._size)

    def _draw_marks(self, canvas: Canvas) -> None:
        labels = list(dict.fromkeys(mark.label for mark in self._marks))
        for mark in self._marks:
            colour = darkened(_colours.MARKS[labels.index(mark.label) % len(_colours.MARKS)])
            canvas.note("dot" if mark.kind == "points" else "line", rgb8(colour), mark.label)
            canvas.draw(mark.drawing(colour))


def _draw_fixtures(canvas: Canvas, mesh: navai.NavMesh) -> None:
    context = MeshContext(mesh, "area", plan_pixel=canvas.view.pixel)
    for layer, symbol, legend in _FIXTURES:
        if not (drawing := layer(context)):
            continue
        edges, fills, ends = map(darkened, (drawing.line_colours, drawing.triangle_colours, drawing.point_colours))
        canvas.draw(replace(drawing, line_colours=edges, triangle_colours=fills, point_colours=ends))
        for label, colour in legend.items():
            if (drawing.line_colours[:, 0, :3] == np.array(colour[:3], np.float32)).all(axis=1).any():
                canvas.note(symbol, rgb8(darkened(colour)), label)
