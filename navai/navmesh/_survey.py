"""A first look at a level's triangles: where its ground is, and the likely cause if it has none."""

import math
import warnings

import numpy as np

from navai._errors import BakeError, NavaiWarning
from navai._native import core
from navai.level import Level


class Survey:
    """Measures the triangles that take part in a bake. Raises `BakeError` if none can be stood on."""

    def __init__(self, level: Level, max_slope: float) -> None:
        self.level = level
        self._name = level.source or "the level"
        if not len(level.triangles):
            raise BakeError(
                f"{self._name} has no triangles. Points and lines give none; check that the meshes were exported, "
                "and the `scene`, `include` and `exclude` given to load_level"
            )
        solid = (level._markup.blocks & core.BLOCKS_BODIES) != 0
        # Each axis lies together in memory, since numpy is slow along rows of three.
        by_axis, corners = level.vertices.T.copy(), level.triangles.T.compress(solid, axis=1)
        a, b, c = (by_axis.take(corner, axis=1).T for corner in corners)
        u, v = np.transpose(b - a), np.transpose(c - a)
        normals = np.array([u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]).T
        self._sizes = np.linalg.norm(normals, axis=1) / 2
        self._normals = normals / np.maximum(2 * self._sizes, 1e-300)[:, None]
        self._least_upward = max(math.cos(math.radians(max_slope)) - 1e-6, 1e-9)
        self._max_slope = max_slope
        lows, highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        self._wall_heights = (highs - lows)[(np.abs(self._normals[:, 1]) < 0.01) & (self._sizes > 0), 1]
        self._size = level.bounds[1] - level.bounds[0]
        ground = self._normals[:, 1] >= self._least_upward
        if not ground.any():
            raise BakeError(f"{self._name} has nothing to stand on: {self._wrong_way_up() or self._why_no_ground()}")
        self._ground_triangles = np.flatnonzero(solid)[ground]
        self.ground_lows, self.ground_highs = (each.T.compress(ground, axis=1).T for each in (lows, highs))
        self.ground_bounds = self.ground_lows.min(axis=0), self.ground_highs.max(axis=0)
        width, _, depth = self.ground_bounds[1] - self.ground_bounds[0]
        self.ground_area = float(min(self._sizes[ground].sum(), width * depth))

    @property
    def extent(self) -> str:
        """The start of a sentence about its size."""
        return f"{self._name} is {self._size[0]:,.6g} x {self._size[2]:,.6g} m"

    @property
    def shrinking_advice(self) -> str:
        """What to do about a level that is too large."""
        return (
            "If it is not in metres, load it with a scale (scale=0.01 for centimetres); "
            "if only a part matters, load it with bounds"
        )

    def refuse_giant_scale(self, agent_height: float) -> None:
        """Raises if the typical wall is so tall that the level must be in another unit."""
        typical = float(np.median(self._wall_heights)) if len(self._wall_heights) else 0
        if typical > 40 * agent_height and max(self._size[0], self._size[2]) > 200 * agent_height:
            raise BakeError(
                f"{self.extent}, and its typical wall is {typical:,.0f} m tall, so it is probably in centimetres: "
                "load it with scale=0.01. If it really is that large, set cell_size yourself"
            )

    def warn_if_wrong_way_up(self) -> None:
        """A level that is on its side or inside out may still bake, to the wrong thing."""
        if doubt := self._wrong_way_up():
            warnings.warn(f"{self._name} may be the wrong way up: {doubt}", NavaiWarning, 3)

    def why_nothing_baked(self, agent_radius: float, agent_height: float) -> BakeError:
        """The error for ground that Recast found no room on."""
        width, _, depth = self.ground_bounds[1] - self.ground_bounds[0]
        if doubt := self._wrong_way_up():
            cause = doubt
        elif (self.level._markup.areas[self._ground_triangles] == core.UNWALKABLE_AREA).all():
            cause = "all its ground is tagged unwalkable"
        elif min(width, depth) <= 4 * agent_radius:
            cause = (
                f"its ground is only {width:.3g} x {depth:.3g} m, too small for an agent_radius of {agent_radius:g} m. "
                "If it is not in metres, load it with a larger scale; if it is a miniature, lower agent_radius"
            )
        else:
            cause = (
                f"no ground is both {2 * agent_radius:g} m wide and {agent_height:g} m clear overhead. "
                "Lower agent_radius or agent_height, or load it with a larger scale"
            )
        return BakeError(f"{self._name} has nowhere to walk: {cause}")

    def _facing(self, axis: int, sign: int) -> float:
        return float(self._sizes[sign * self._normals[:, axis] >= max(self._least_upward, 0.7)].sum())

    def _wrong_way_up(self) -> str | None:
        up, down = self._facing(1, 1), self._facing(1, -1)
        if self._facing(2, 1) > 3 * max(up, down) and 2 * self._size[2] < min(self._size[0], self._size[1]):
            return 'its floors seem to face +Z. If Z is up in the file, load it with up="z"'
        if down > 3 * up:
            return "its floors face down. Turn their normals round in your editor, or load it with flip=True"
        return None

    def _why_no_ground(self) -> str:
        if not self._sizes.any():
            return "all its triangles are ignored, are doors or volumes, or have no area"
        gentlest = math.degrees(math.acos(min(self._normals[self._sizes > 0, 1].max(), 1)))
        if gentlest >= 89:
            return 'no face points up. If Z is up in the file, load it with up="z"; if faces are reversed, flip=True'
        return f"its gentlest slope is {gentlest:.0f} degrees, and max_slope is {self._max_slope:g}"
