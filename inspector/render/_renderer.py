"""The renderer: what lasts from frame to frame, and the call that draws."""

import reprlib
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai._arguments import Floats, as_choice, as_coordinates, as_number, as_type
from navai.inspector.render._animator import Action
from navai.inspector.render._arrays import Rectangle, as_ids, as_rows, as_vectors
from navai.inspector.render._batches import Batch
from navai.inspector.render._camera import Camera, CameraView
from navai.inspector.render._characters import (
    BuiltInFigure,
    Crowd,
    Figure,
    Look,
    add_gestures,
    character_rows,
    gather_characters,
)
from navai.inspector.render._frame import NO_CUT, Frame
from navai.inspector.render._gpu import Gpu
from navai.inspector.render._labels import draw_labels
from navai.inspector.render._libraries import DisplayError, moderngl
from navai.inspector.render._lights import LightGatherer, light_rows
from navai.inspector.render._passes import Passes
from navai.inspector.render._picking import LevelPicker, Pick, pick_characters, pick_props
from navai.inspector.render._props import Placed, Prop, PropGatherer
from navai.inspector.render._quality import PRESETS, Quality
from navai.inspector.render._scenery import Scenery
from navai.inspector.render._sky import Sky
from navai.inspector.render._submissions import Submitted, make_labels, particle_rows, prop_rows
from navai.inspector.render._window import Window

_TIMERS = 3
_WHITE = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Stats:
    """The cost of the last draw, shadows included and ImGui not. `gpu_ms` is two frames old, so as not to wait."""

    draw_calls: int = 0
    triangles: int = 0
    gpu_ms: float = 0.0


class Renderer:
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
    """

    def __init__(self, window: Window, quality: Quality | str | None = None) -> None:
        as_type("window", window, Window, "a Window")
        self._window = window
        with window.borrow_context() as context:
            self._gpu = gpu = Gpu(context, window.software)
            self._figure = BuiltInFigure(gpu)
            self._props, self._lights, self._passes = PropGatherer(gpu), LightGatherer(gpu), Passes(gpu)
        self.quality = quality or (Quality.LOW if window.software else Quality.HIGH)
        self.sky = Sky.day()
        self.cut_height: float | None = None
        self.level_lights: ArrayLike = 1.0
        self.grid = False
        self.resolution = 1.0
        self._scenery: Scenery | None = None
        self._picker: LevelPicker | None = None
        self._timers: deque[moderngl.Query] = deque()
        self._submitted, self._drawn = Submitted(), Submitted()
        self._view: CameraView | None = None
        self._stats: Stats | None = Stats()

    @property
    def window(self) -> Window:
        """Where it draws."""
        return self._window

    @property
    def stats(self) -> Stats:
        """The cost of the last draw."""
        if self._stats is None:
            elapsed = 0
            if len(self._timers) == _TIMERS and not self._window.closing:
                with self._window.borrow_context():
                    elapsed = self._timers[0].elapsed
            self._stats = Stats(self._gpu.draw_calls, self._gpu.triangles, elapsed / 1e6)
        return self._stats

    @property
    def quality(self) -> Quality:
        """The preset, which may be changed at any time."""
        return self._quality

    @quality.setter
    def quality(self, quality: Quality | str) -> None:
        self._quality = Quality(as_choice("quality", quality, [each.value for each in Quality]))

    @property
    def level(self) -> navai.Level | None:
        """The level that is drawn in every frame. Setting another uploads it, and forgets every `set_node`."""
        return self._scenery.level if self._scenery else None

    @level.setter
    def level(self, level: navai.Level | None) -> None:
        if level is None:
            self._scenery = self._picker = None
        elif level is not self.level:
            as_type("level", level, navai.Level, "a navai.Level")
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

    def add_characters(
        self,
        positions: ArrayLike,
        facings: ArrayLike = (0, 0, 1),
        *,
        action: ArrayLike = Action.IDLE,
        phase: ArrayLike = 0.0,
        stride: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        look: ArrayLike = Look.PLAIN,
        colour: ArrayLike | None = None,
        height: ArrayLike = 1.8,
        crouch: ArrayLike = 0.0,
        flash: ArrayLike = 0.0,
        gesture: ArrayLike | None = None,
        gesturing: ArrayLike = 1.0,
        ids: ArrayLike | None = None,
        character: Figure | None = None,
    ) -> None:
        """Add animated people.

        Args:
            positions: Their feet, shape (n, 3).
            facings: Directions; only X and Z count.
            action: An `Action`. An `Animator` gives this and `phase`.
            phase: How far through the action, in cycles.
            stride: The phase of the legs, so that they can walk on through an attack; by default, `phase`.
            speed: Metres a second. Given, it blends idling, walking and running smoothly.
            look: A `Look`.
            colour: Of their clothes; by default, one that suits the look.
            height: Metres, standing.
            crouch: From 0 to 1.
            flash: From 0 to 1: how freshly they were hit. They brighten, and the built-in figure flinches.
            gesture: A `Gesture`.
            gesturing: From 0 to 1: how far into it they are.
            ids: Whole numbers that `pick` reports. They also keep each one's skin and hair the same.
            character: A `Character` to draw in place of the built-in one.
        """
        if character is not None and not hasattr(character, "_gather"):  # Checking a protocol takes 0.1 ms.
            as_type("character", character, Figure, "a Character")
        points = as_vectors("positions", positions)
        numbers = as_ids(ids, len(points))
        others = {"action": action, "phase": phase, "look": look, "height": height, "crouch": crouch, "flash": flash}
        rows = character_rows(points, facings, numbers, colour, speed, stride, **others)
        if gesture is not None:
            add_gestures(rows, gesture, gesturing, built_in=character is None)
        self._submitted.crowds.append(Crowd(rows, numbers, character or self._figure))

    def add_props(
        self,
        prop: Prop,
        matrices: ArrayLike,
        *,
        colour: ArrayLike = _WHITE,
        emission: ArrayLike = 0.0,
        ids: ArrayLike | None = None,
        in_view: bool = False,
    ) -> None:
        """Add copies of a model.

        Args:
            prop: The model.
            matrices: Where, shape (n, 4, 4); see `transforms`.
            colour: Multiplies its own. An alpha below 1 makes it translucent.
            emission: How brightly it glows in that colour; past 1, it blooms.
            ids: Whole numbers that `pick` reports.
            in_view: The matrices are in the camera's space, where -Z is ahead, and the prop is drawn in front of
                everything: for a gun in the hand, which must never sink into a wall.
        """
        as_type("prop", prop, Prop, "a Prop")
        rows = prop_rows(matrices, colour, emission)
        self._submitted.props.append(Placed(prop, rows, as_ids(ids, len(rows)), bool(in_view)))

    def add_lights(
        self,
        positions: ArrayLike,
        *,
        colour: ArrayLike = _WHITE,
        intensity: ArrayLike = 10.0,
        range: ArrayLike = 10.0,
        direction: ArrayLike | None = None,
        cone: ArrayLike = 60.0,
        shadows: ArrayLike = False,
    ) -> None:
        """Add point lights or, given a `direction`, spot lights. The 64 that matter most are used; 32 on `LOW`.

        Args:
            positions: Shape (n, 3).
            colour: Of the light.
            intensity: Candelas, where the day's sun gives about 3 lux: 12 is as bright as that from 2 m.
            range: Metres at which it has faded to nothing.
            direction: Where a spot points.
            cone: A spot's full angle, in degrees.
            shadows: Whether a spot casts them. The four that matter most do.
        """
        self._submitted.lights.append(light_rows(positions, colour, intensity, range, direction, cone, shadows))

    def add_lines(self, segments: ArrayLike, colour: ArrayLike, *, width: ArrayLike = 2.0, xray: float = 0.0) -> None:
        """Add lines, as `Batch.lines` describes them."""
        self._submitted.passing_batches.append(Batch.lines(segments, colour, width=width, xray=xray))

    def add_points(self, points: ArrayLike, colour: ArrayLike, *, size: ArrayLike = 6.0, xray: float = 0.0) -> None:
        """Add dots, as `Batch.points` describes them."""
        self._submitted.passing_batches.append(Batch.points(points, colour, size=size, xray=xray))

    def add_triangles(self, corners: ArrayLike, colour: ArrayLike, *, xray: float = 0.0) -> None:
        """Add unlit triangles, as `Batch.triangles` describes them."""
        self._submitted.passing_batches.append(Batch.triangles(corners, colour, xray=xray))

    def add_batch(self, batch: Batch) -> None:
        """Add shapes that were made before. They stay on the GPU for as long as you keep the batch."""
        as_type("batch", batch, Batch, "a Batch")
        self._submitted.kept_batches.append(batch)

    def add_labels(
        self, points: ArrayLike, texts: str | Sequence[str], colour: ArrayLike = _WHITE, *, size: ArrayLike = 1.0
    ) -> None:
        """Add text above points, at `size` times the usual. It shows through walls. The nearest 100 are drawn."""
        self._submitted.labels.append(make_labels(points, texts, colour, size))

    def add_particles(
        self,
        positions: ArrayLike,
        size: ArrayLike,
        colour: ArrayLike,
        *,
        glow: ArrayLike = 0.0,
        stretch: ArrayLike | None = None,
    ) -> None:
        """Add soft round sprites. `Particles` moves them for you.

        Args:
            positions: Shape (n, 3).
            size: Metres across.
            colour: Its alpha fades the sprite.
            glow: At 0 it is lit and hides what is behind it, as smoke does. Above 0 it adds that much light.
            stretch: Draws it out into a streak that ends this far from its position, as a tracer is.
        """
        points = as_rows("positions", positions, 3)
        rows = particle_rows(len(points), size, colour, glow, 0 if stretch is None else stretch)
        rows[:, :3] = points
        self._submitted.particles.append(rows)

    def draw(self, camera: Camera, viewport: ArrayLike | None = None) -> None:
        """Draw the level and everything added, which is then forgotten.

        Args:
            camera: The point of view.
            viewport: The part of the window to fill, as left, top, width and height; by default, all of it.
        """
        submitted, self._submitted = self._submitted, Submitted()
        as_type("camera", camera, Camera, "a Camera")
        as_type("sky", self.sky, Sky, "a Sky")
        gpu, window = self._gpu, self._window
        gpu.context, canvas = window.context, window.canvas
        rectangle, self._drawn = self._rectangle(viewport), submitted
        if self._view is None or self._view.camera is not camera or self._view.rectangle != rectangle:
            self._view = CameraView(camera, rectangle)
        density, part = canvas.size[0] / window.size[0], as_number("resolution", self.resolution, least=0.1, most=1)
        left, top, width, height = (round(side * density) for side in self._view.rectangle)
        size = max(round(width * part), 1), max(round(height * part), 1)
        line_scale = density * part * window.scale
        frame = Frame(self._view, size, PRESETS[self._quality], self.sky, self._cut(), line_scale, bool(self.grid))
        self._gather(frame, submitted)
        gpu.draw_calls = gpu.triangles = 0
        self._timers.append(self._timers.popleft() if len(self._timers) == _TIMERS else gpu.context.query(time=True))
        with self._timers[-1]:
            self._passes.run(frame, canvas, (left, canvas.size[1] - top - height, width, height))
        self._stats = None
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
        x, y = as_coordinates("pixel", pixel, 2)
        if self._view is None:
            return None
        left, top, width, height = self._view.rectangle
        if not (left <= x <= left + width and top <= y <= top + height):
            return None
        sight, cut = CameraView(Camera.facing(*self._view.ray(pixel)), (0, 0, 1, 1)), self._cut()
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
            if self._scenery.appearance.lights:
                lights = [self._scenery.lights(self.level_lights), *lights]
        self._props.gather(frame, submitted.props)
        self._lights.gather(frame, lights)
        frame.particles = submitted.particles
        frame.kept_batches, frame.passing_batches = submitted.kept_batches, submitted.passing_batches

    def _rectangle(self, viewport: ArrayLike | None) -> Rectangle:
        if viewport is None:
            return 0, 0, *self._window.size
        left, top, width, height = as_coordinates("viewport", viewport, 4).tolist()
        if min(width, height) < 0 or max(width, height) > 2 * max(self._window.size) + 4096:
            raise navai.ArgumentError(f"viewport must be a part of the window, not {reprlib.repr(viewport)}")
        return left, top, max(width, 1), max(height, 1)

    def _cut(self) -> float:
        return NO_CUT if self.cut_height is None else as_number("cut_height", self.cut_height)

    def _last_view(self) -> CameraView:
        if self._view is None:
            raise DisplayError("nothing has been drawn yet; call renderer.draw(camera) first")
        return self._view
