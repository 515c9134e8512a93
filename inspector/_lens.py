"""From pixels to the world."""

import math

import numpy as np
from imgui_bundle import imgui
from numpy.typing import ArrayLike

from navai._arguments import Floats
from navai.inspector._session import Pointer, Session, Sight
from navai.inspector.render import Renderer, Window

_NEAR_MISS = 0.6  # Font sizes.
_STEEPEST = 0.5  # The least upward part of the normal of something that can be stood on.


class Lens:
    """The view as it was last drawn."""

    def __init__(self, window: Window, renderer: Renderer) -> None:
        self._input, self._renderer = window.input, renderer

    @property
    def mouse(self) -> Floats:
        return np.array(self._input.pointer)

    def pixel_of(self, point: ArrayLike) -> Floats:
        pixel: Floats = self._renderer.project(np.reshape(point, (1, 3)))[0][0]
        return pixel

    def pointer(self, session: Session) -> Pointer:
        """What is under the mouse."""
        shift, world = imgui.get_io().key_shift, session.world
        if not imgui.is_mouse_pos_valid() or not self._renderer.stats.draw_calls:
            return Pointer(None, None, shift)
        origin, direction = self._renderer.ray(self.mouse)
        start, way = self._renderer.ray(np.add(self.mouse, (_NEAR_MISS * imgui.get_font_size(), 0)))
        sight = Sight(origin, direction, math.dist(origin, start), math.dist(direction, way))
        if (picked := self._renderer.pick(self.mouse)) is None:
            return Pointer(None, None, shift, sight)
        if (
            picked.id in world
            and math.dist((agent := world.agent(picked.id)).position, picked.point) < 2 * agent.height
        ):
            behind = world.mesh.level.raycast(picked.point, direction)  # A game's props may use ids too.
            return Pointer(np.array(behind.point if behind.hit else agent.position), agent, shift, sight)
        return Pointer(picked.point, None, shift, sight)

    def ground(self, session: Session, pixel: Floats) -> Floats | None:
        """The floor that a pixel shows, past any character; or that at the foot of the wall which it shows."""
        level, picked = session.world.mesh.level, self._renderer.pick(pixel)
        if picked is None:
            return None
        point, normal = picked.point, picked.normal
        if picked.node is None:
            if not (behind := level.raycast(point, -normal)).hit:
                return None
            point, normal = np.array(behind.point), np.array(behind.normal) * -np.sign(behind.normal @ -normal)
        if (
            normal[1] < _STEEPEST
            and (below := level.raycast(point + normal * 0.1 * session.sketch.unit, (0, -1, 0))).hit
        ):
            return np.array(below.point)
        return point
