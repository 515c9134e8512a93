"""Shadow maps: three cascades for the sun and four spot lights, in one texture. Each is redrawn only if it changed."""

import math
from dataclasses import dataclass

import numpy as np

from navai.inspector.render._arguments import Floats, Singles
from navai.inspector.render._camera import Camera, View
from navai.inspector.render._frame import Frame
from navai.inspector.render._gpu import UNITS, Gpu
from navai.inspector.render._libraries import moderngl
from navai.inspector.render._lights import MOST_SHADOWED

# Left, bottom and side, as parts of the texture.
_SUN_TILES = [(0.0, 0.0, 0.5), (0.5, 0.0, 0.5), (0.0, 0.5, 0.5)]
_SPOT_TILES = [(0.5, 0.5, 0.25), (0.75, 0.5, 0.25), (0.5, 0.75, 0.25), (0.75, 0.75, 0.25)]
# A cascade ends at so many times the distance to the level, plus so many metres.
_SPLITS = [(1.5, 9.0), (2.5, 30.0), (6.0, 110.0)]
_STEPS = 8
_LAZY_FRAMES = 8


@dataclass(frozen=True)
class _Map:
    """`reach` is how many metres from the camera a caster can be and still matter."""

    tile: tuple[float, float, float]
    projection: Floats
    origin: list[float]
    reach: float


class Shadows:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._size = 0
        self._held: dict[tuple[float, float, float], object] = {}
        self._level_version: object = None
        self._frames_since_change = _LAZY_FRAMES
        self._sun = Camera((0, 0, 0))
        self._sun_direction: object = None

    def draw(self, frame: Frame) -> None:
        """Bring the maps up to date, and tell the shaders where they are."""
        block = np.zeros((4 + len(_SUN_TILES) + 4 * MOST_SHADOWED, 4), np.float32)
        maps = self._fit_sun(frame, block) if frame.sky.sun_intensity else []
        maps += [_fit_spot(frame, index, row, block) for index, row in enumerate(frame.spots)]
        frame.lighting += (f"SHADOW_TAPS {frame.preset.shadow_taps}",) + ("SUN",) * bool(frame.sky.sun_intensity)
        if not maps and "SPOT_SHADOWS" not in frame.lighting:
            return
        self._prepare(frame)
        context = self._gpu.context
        context.enable_only(moderngl.DEPTH_TEST)
        context.polygon_offset = 1.5, 2.0
        for shadow_map in maps:
            self._update(frame, shadow_map)
        context.polygon_offset = 0.0, 0.0
        self._gpu.set_block("Shadows", block)
        self._texture.use(UNITS["shadow_map"])

    def _prepare(self, frame: Frame) -> None:
        if self._size != frame.preset.shadow_size:
            self._size, self._held = frame.preset.shadow_size, {}
            self._texture = self._gpu.context.depth_texture((self._size, self._size))
            self._texture.filter = moderngl.LINEAR, moderngl.LINEAR
            self._texture.repeat_x = self._texture.repeat_y = False
            self._target = self._gpu.context.framebuffer(depth_attachment=self._texture)
        # In software, a platform that never stops would otherwise redraw every map in every frame.
        self._frames_since_change += 1
        due = frame.preset.moving_shadows or self._frames_since_change >= _LAZY_FRAMES
        if due and self._level_version is not frame.level_version:
            self._level_version, self._frames_since_change = frame.level_version, 0

    def _update(self, frame: Frame, shadow_map: _Map) -> None:
        casters = frame.moving_casters if frame.preset.moving_shadows else []
        moving = [draw for draw in casters if draw.nearest < shadow_map.reach]
        level = [draw.mesh for draw in frame.level_casters[:1]], self._level_version
        content = None if moving else (shadow_map.projection.tobytes(), shadow_map.origin, level, frame.cut_height)
        if content is not None and content == self._held.get(shadow_map.tile):
            return
        self._held[shadow_map.tile] = content
        left, bottom, side = (int(part * self._size) for part in shadow_map.tile)
        self._target.viewport = left, bottom, side, side
        self._target.use()
        self._target.clear(viewport=(left, bottom, side, side))
        self._gpu.set_view(shadow_map.projection, shadow_map.origin, frame.cut_height)
        for draw in frame.level_casters + moving:
            masked = draw.surface.defines if "MASK" in draw.surface.defines else ()
            draw.run(self._gpu, "depth.frag", masked)

    def _fit_sun(self, frame: Frame, block: Singles) -> list[_Map]:
        """Each cascade is a square round a slice of the view, or round the whole level if that is smaller.

        Its size and place change in coarse steps of whole texels, so edges do not crawl and maps stay cached.
        """
        if self._sun_direction is not frame.sky.sun_direction:
            self._sun_direction = frame.sky.sun_direction
            self._sun = Camera.facing((0, 0, 0), np.negative(frame.sky.sun_direction))
        axes, view = self._sun.matrix[:3, :3], frame.view
        eye = view.camera.position
        low, high = frame.bounds if frame.bounds is not None else np.round(eye / 50) * 50 + [[-200], [200]]
        middle, half = ((low + high) / 2 @ axes).tolist(), (((high - low) / 2 + 3) @ abs(axes)).tolist()
        (x, y, _), (ahead_x, ahead_y, _) = (eye @ axes).tolist(), (view.camera.forward @ axes).tolist()
        top, depth = middle[2] + half[2], 2 * half[2]
        to_sun = np.eye(4)
        to_sun[:3, :3], to_sun[2, 3] = (axes * (1, 1, -1 / depth)).T, top / depth
        block[0:4] = to_sun.T
        maps, start = [], frame.gap
        for index, (tile, (times, more)) in enumerate(zip(_SUN_TILES, _SPLITS, strict=True)):
            end = frame.gap * (1 if view.flat else times) + more
            along, radius = _sphere_round_slice(view, start, end)
            radius = 1.25 ** math.ceil(math.log(radius * (1 + 1 / _STEPS), 1.25))
            step = radius / _STEPS
            centre = round((x + ahead_x * along) / step) * step, round((y + ahead_y * along) / step) * step
            if whole := radius >= max(half[:2]):
                centre, radius = (middle[0], middle[1]), max(half[:2])
            block[4 + index : 7] = *centre, 1 / radius, index
            projection = to_sun * [[1 / radius], [1 / radius], [2], [1]]
            projection[:3, 3] -= centre[0] / radius, centre[1] / radius, 1
            maps.append(_Map(tile, projection, [0, 0, 0], math.inf if whole or view.flat else along + 2.5 * radius))
            if whole:
                break
            start = end
        return maps


def _sphere_round_slice(view: View, start: float, end: float) -> tuple[float, float]:
    """How far ahead its centre is, and its radius."""
    spread = math.hypot(view.half_width, view.half_height)
    if view.flat:
        return (start + end) / 2, math.hypot(spread, (end - start) / 2)
    along = min((start + end) / 2 * (1 + spread**2), end)
    return along, math.hypot(end - along, end * spread)


def _fit_spot(frame: Frame, index: int, row: Singles, block: Singles) -> _Map:
    fov = min(2 * math.degrees(math.acos(row[11])) + 4, 150)
    position, reach = row[0:3].tolist(), max(float(row[3]), 0.5)
    projection = View(Camera.facing(position, row[8:11], fov=fov), (0, 0, 1, 1)).projection(0.2, reach)
    left, bottom, side = tile = _SPOT_TILES[index]
    to_texture = projection * [[side / 2], [side / 2], [0.5], [1]]
    to_texture[:3] += projection[3] * [[left + side / 2], [bottom + side / 2], [0.5]]
    block[7 + 4 * index : 11 + 4 * index] = to_texture.T
    return _Map(tile, projection, position, math.dist(position, frame.view.camera.position) + reach + 2)
