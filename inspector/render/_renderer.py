"""The renderer: what lasts from frame to frame, and the call that draws."""

import reprlib
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai.inspector.render._arguments import Floats, Rectangle, as_instance, as_number, as_point, fill
from navai.inspector.render._camera import Camera, View
from navai.inspector.render._characters import BuiltInFigure, gather_characters
from navai.inspector.render._frame import NO_CUT, Frame
from navai.inspector.render._gpu import Gpu
from navai.inspector.render._labels import draw_labels
from navai.inspector.render._libraries import DisplayError, moderngl
from navai.inspector.render._lights import LightGatherer
from navai.inspector.render._passes import Passes
from navai.inspector.render._picking import LevelPicker, Pick, pick_characters, pick_props
from navai.inspector.render._props import PropGatherer
from navai.inspector.render._quality import PRESETS, Quality
from navai.inspector.render._scenery import Scenery
from navai.inspector.render._sky import Sky
from navai.inspector.render._submissions import Submissions, Submitted
from navai.inspector.render._window import Window

_TIMERS = 3


@dataclass(frozen=True)
class Stats:
    """The cost of the last draw, shadows included and ImGui not. `gpu_ms` is two frames old, so as not to wait."""

    draw_calls: int = 0
    triangles: int = 0
    gpu_ms: float = 0.0


class Renderer(Submissions):
    """Draws a level, and whatever was added since the last `draw`, into a window.

    Colours are sRGB: RGB or RGBA, as floats from 0 to 1 or as a uint8 array. Wherever items have a property, give
    one value for all or an array with one for each.

    Args:
        window: Where to draw.
        quality: By default `LOW` where the processor draws, and `HIGH` on a GPU.

    Attributes:
        sky: The sun, the backdrop, ambient light and fog.
        cut_height: The level and its shadows are cut away above this height, to show interiors; None for no cut.
        level_lights: Multiplies the level's own lights: one number, or one for each of `appearance().lights`.
        grid: Whether the level has faint lines a metre apart. Setting `level` turns it on if that has no textures.
        resolution: From 0.1 to 1. Below 1 the scene is drawn smaller and stretched, which is quicker; ImGui is not.
        stats: The cost of the last draw.
    """

    def __init__(self, window: Window, quality: Quality | str | None = None) -> None:
        as_instance("window", window, Window)
        self._window = window
        with window.borrow_context() as context:
            self._gpu = gpu = Gpu(context, window.software)
            super().__init__(BuiltInFigure(gpu))
            self._props, self._lights, self._passes = PropGatherer(gpu), LightGatherer(gpu), Passes(gpu)
        self.quality = quality or (Quality.LOW if window.software else Quality.HIGH)
        self.sky = Sky.day()
        self.cut_height: float | None = None
        self.level_lights: ArrayLike = 1.0
        self.grid = False
        self.resolution = 1.0
        self.stats = Stats()
        self._scenery: Scenery | None = None
        self._picker: LevelPicker | None = None
        self._timers: deque[moderngl.Query] = deque()
        self._drawn = Submitted()
        self._view: View | None = None

    @property
    def window(self) -> Window:
        """Where it draws."""
        return self._window

    @property
    def quality(self) -> Quality:
        """The preset, which may be changed at any time."""
        return self._quality

    @quality.setter
    def quality(self, quality: Quality | str) -> None:
        try:
            self._quality = Quality(quality)
        except ValueError:
            raise navai.ArgumentError(f"quality must be one of {', '.join(Quality)}, not {quality!r}") from None

    @property
    def level(self) -> navai.Level | None:
        """The level that is drawn in every frame. Setting another uploads it, and forgets every `set_node`."""
        return self._scenery.level if self._scenery else None

    @level.setter
    def level(self, level: navai.Level | None) -> None:
        if level is None:
            self._scenery = self._picker = None
        elif level is not self.level:
            as_instance("level", level, navai.Level)
            with self._window.borrow_context() as self._gpu.context:
                self._scenery, self._picker = Scenery(self._gpu, level), None
            self.grid = not any(part.material.colour_texture for part in self._scenery.appearance.primitives)

    def set_node(
        self,
        node: str | int,
        *,
        visible: bool = True,
        transform: ArrayLike | None = None,
        highlight: ArrayLike | None = None,
    ) -> None:
        """Hide, move or highlight a part of the level, with its children and lights, until the next call for it.

        Args:
            node: An index in `level.nodes`, or a name, which means every node of that name.
            visible: Whether it is drawn.
            transform: A (4, 4) matrix in world space, applied to the node where it stands in the level.
            highlight: A colour for it to glow in; alpha is the strength.
        """
        if self._scenery is None:
            raise navai.ArgumentError(f"there is no level to find {node!r} in; set renderer.level first")
        self._scenery.set_node(node, visible, transform, highlight)

    def draw(self, camera: Camera, viewport: ArrayLike | None = None) -> None:
        """Draw the level and everything added, which is then forgotten.

        Args:
            camera: The point of view.
            viewport: The part of the window to fill, as left, top, width and height; by default, all of it.
        """
        submitted, self._submitted = self._submitted, Submitted()
        as_instance("camera", camera, Camera)
        as_instance("sky", self.sky, Sky)
        gpu, window = self._gpu, self._window
        gpu.context, canvas = window.context, window.canvas
        rectangle, self._drawn = self._rectangle(viewport), submitted
        if self._view is None or self._view.camera is not camera or self._view.rectangle != rectangle:
            self._view = View(camera, rectangle)
        density, part = canvas.size[0] / window.size[0], as_number("resolution", self.resolution, 0.1, 1)
        left, top, width, height = (round(side * density) for side in self._view.rectangle)
        size = max(round(width * part), 1), max(round(height * part), 1)
        line_scale = density * part * window.scale
        frame = Frame(self._view, size, PRESETS[self._quality], self.sky, self._cut(), line_scale, bool(self.grid))
        self._gather(frame, submitted)
        gpu.draw_calls = gpu.triangles = 0
        self._timers.append(self._timers.popleft() if len(self._timers) == _TIMERS else gpu.context.query(time=True))
        with self._timers[-1]:
            self._passes.run(frame, canvas, (left, canvas.size[1] - top - height, width, height))
        elapsed = self._timers[0].elapsed if len(self._timers) == _TIMERS else 0
        self.stats = Stats(gpu.draw_calls, gpu.triangles, elapsed / 1e6)
        if submitted.labels:
            draw_labels(self._view, submitted.labels, window.fonts["bold"], frame.cut_height)

    def ray(self, pixel: ArrayLike) -> tuple[Floats, Floats]:
        """The origin and unit direction of the ray through a pixel of the window, as it was last drawn."""
        return self._last_view().ray(pixel)

    def project(self, points: ArrayLike) -> tuple[Floats, NDArray[np.bool_]]:
        """Where points fell in the last draw: pixels, shape (n, 2), and whether each is in front of the camera.

        A point behind the camera keeps its side of the view, which is what an arrow at the screen's edge needs.
        """
        return self._last_view().project(points)

    def pick(self, pixel: ArrayLike) -> Pick | None:
        """What the last draw shows at a pixel: the level, or a character or prop that was given `ids`."""
        x, y = as_point("pixel", pixel, 2)
        if self._view is None:
            return None
        left, top, width, height = self._view.rectangle
        if not (left <= x <= left + width and top <= y <= top + height):
            return None
        sight, cut = View(Camera.facing(*self._view.ray(pixel)), (0, 0, 1, 1)), self._cut()
        if self._scenery and not self._picker:
            self._picker = LevelPicker(self._scenery)
        found = list(self._picker.pick(sight, cut)) if self._picker else []
        found += [pick for crowd in self._drawn.crowds for pick in pick_characters(crowd, sight, cut)]
        found += [pick for placed in self._drawn.props for pick in pick_props(placed, sight)]
        return min(found, key=lambda pick: pick.distance, default=None)

    def _gather(self, frame: Frame, submitted: Submitted) -> None:
        gather_characters(self._gpu, frame, submitted.crowds)
        lights = submitted.lights
        if self._scenery:
            self._scenery.gather(frame)
            if count := len(self._scenery.appearance.lights):
                factors = np.empty(count, np.float32)
                fill(factors, "level_lights", self.level_lights)
                lights = [self._scenery.lights(factors), *lights]
        self._props.gather(frame, submitted.props)
        self._lights.gather(frame, lights)
        frame.particles = submitted.particles
        frame.kept_batches, frame.passing_batches = submitted.kept_batches, submitted.passing_batches

    def _rectangle(self, viewport: ArrayLike | None) -> Rectangle:
        if viewport is None:
            return 0, 0, *self._window.size
        left, top, width, height = as_point("viewport", viewport, 4).tolist()
        if min(width, height) < 0 or max(width, height) > 2 * max(self._window.size) + 4096:
            raise navai.ArgumentError(f"viewport must be a part of the window, not {reprlib.repr(viewport)}")
        return left, top, max(width, 1), max(height, 1)

    def _cut(self) -> float:
        return NO_CUT if self.cut_height is None else as_number("cut_height", self.cut_height)

    def _last_view(self) -> View:
        if self._view is None:
            raise DisplayError("nothing has been drawn yet; call renderer.draw(camera) first")
        return self._view
