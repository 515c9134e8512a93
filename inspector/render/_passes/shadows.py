"""Shadow maps: three cascades for the sun and four spot lights, in one texture. Each is redrawn only if it changed."""

import math

import numpy as np

from navai.inspector.render._frame import Frame, shading
from navai.inspector.render._gpu import UNITS, Gpu
from navai.inspector.render._libraries import moderngl
from navai.inspector.render._passes.shadow_fitting import BLOCK_ROWS, ShadowMap, fit_spot, fit_sun

_LAZY_FRAMES = 8
_FAR_LAMP = 9.0  # Metres from the camera.


class Shadows:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._size = self._frames = 0
        self._held: dict[tuple[float, float, float], object] = {}
        self._level_version: object = None
        self._frames_since_change = _LAZY_FRAMES
        self._block = np.zeros((BLOCK_ROWS, 4), np.float32)
        self._sun: tuple[object, list[ShadowMap]] = None, []

    def draw(self, frame: Frame) -> None:
        """Bring the maps up to date, and tell the shaders where they are."""
        block, maps = self._block, self._sun_maps(frame) if frame.sky.sun_intensity else []
        suns, maps = len(maps), maps + [fit_spot(frame, index, row, block) for index, row in enumerate(frame.spots)]
        frame.lighting += (f"SHADOW_TAPS {frame.preset.shadow_taps}",) + ("SUN",) * bool(frame.sky.sun_intensity)
        if not maps and "SPOT_SHADOWS" not in frame.lighting:
            return
        self._prepare(frame)
        context = self._gpu.context
        context.enable_only(moderngl.DEPTH_TEST)
        context.polygon_offset = 1.5, 2.0
        self._frames, eye = self._frames + 1, frame.view.camera.position.tolist()
        for index, shadow_map in enumerate(maps):
            # Further cascades and lamps take turns to follow what moves: at that distance, nobody can tell.
            far = index > 0 if index < suns else math.dist(shadow_map.origin, eye) > _FAR_LAMP
            self._update(frame, shadow_map, waits=far and (index + self._frames) % 2 == 0)
        context.polygon_offset = 0.0, 0.0
        self._gpu.set_block("Shadows", block)
        self._texture.use(UNITS["shadow_map"])

    def _sun_maps(self, frame: Frame) -> list[ShadowMap]:
        if self._sun[0] != (fitted_to := (frame.view, frame.sky.sun_direction, frame.level_version)):
            self._sun = fitted_to, fit_sun(frame, self._block)
        return self._sun[1]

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

    def _update(self, frame: Frame, shadow_map: ShadowMap, *, waits: bool) -> None:
        casters = frame.moving_casters if frame.preset.moving_shadows else []
        moving = [draw for draw in casters if draw.nearest < shadow_map.reach]
        level = [draw.mesh for draw in frame.level_casters[:1]], self._level_version
        content = shadow_map.projection.tobytes(), shadow_map.origin, level, frame.cut_height, bool(moving)
        if (waits or not moving) and content == self._held.get(shadow_map.tile):
            return
        self._held[shadow_map.tile] = content
        left, bottom, side = (int(part * self._size) for part in shadow_map.tile)
        self._target.viewport = left, bottom, side, side
        self._target.use()
        self._target.clear(viewport=(left, bottom, side, side))
        self._gpu.set_view(shadow_map.projection, shadow_map.origin, frame.cut_height)
        shading("depth.frag").run(self._gpu, frame.level_casters + moving)
