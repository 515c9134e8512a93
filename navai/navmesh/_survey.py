"""A first look at a level's triangles: where its ground is, and the likely cause if it has none."""

import math

import numpy as np

from navai._errors import BakeError
from navai._native import core
from navai.level import Level
from navai.navmesh._outliers import outlier_advice
from navai.navmesh._settings import MOST_DEFAULT_PARTS, BakeSettings, Grid

_MANY_WALLS = 100  # Triangles. Fewer say little about the unit.
_LEVEL_ENOUGH = 0.01  # A gradient that may be no more than rounding in the file.


class Survey:
    """Measures the triangles that take part in a bake. Raises `BakeError` if none can be stood on."""

    def __init__(self, level: Level, max_slope: float, agent_height: float) -> None:
        self.level, self._height = level, agent_height
        self.name = level.source or "the level"
        if not len(level.triangles):
            raise BakeError(
                f"{self.name} has no triangles. Points and lines give none; check that the meshes were exported, "
                "and the `scene`, `include` and `exclude` given to load_level"
            )
        solid = (level._markup.blocks & core.BLOCKS_BODIES) != 0
        # Each axis lies together in memory, since numpy is slow along rows of three.
        by_axis, corners = level.vertices.T.copy(), level.triangles.T.compress(solid, axis=1)
        a, b, c = (np.take(by_axis, corners[index, :], axis=1) for index in range(3))
        lows, highs = np.minimum(a, b), np.maximum(a, b)
        np.minimum(lows, c, out=lows)
        np.maximum(highs, c, out=highs)
        u, v = np.subtract(b, a, out=b), np.subtract(c, a, out=c)  # Fresh memory costs more than the arithmetic.
        normals = np.stack([u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]], out=a)
        lengths = np.sqrt(normals[0] ** 2 + normals[1] ** 2 + normals[2] ** 2)
        normals /= np.maximum(lengths, 1e-300)
        self._sizes, self._normals = lengths / 2, normals.T
        self._least_upward = max(math.cos(math.radians(max_slope)) - 1e-6, 1e-9)
        self._max_slope = max_slope
        walls = (np.abs(self._normals[:, 1]) < 0.01) & (self._sizes > 0)
        self._wall_bases, self._wall_heights = lows[1].compress(walls), (highs[1] - lows[1]).compress(walls)
        self._nodes = level.triangle_nodes[solid]
        self._size = level.bounds[1] - level.bounds[0]
        ground = self._normals[:, 1] >= self._least_upward
        if not ground.any():
            raise BakeError(
                f"{self.name} has nothing to stand on: {self._wrong_way_up(broken_up=True) or self._why_no_ground()}"
            )
        self._ground_triangles = np.flatnonzero(solid).compress(ground)
        self.ground_lows, self.ground_highs = (each.compress(ground, axis=1).T for each in (lows, highs))
        self.ground_bounds = self.ground_lows.min(axis=0), self.ground_highs.max(axis=0)
        width, _, depth = self.ground_bounds[1] - self.ground_bounds[0]
        ground_sizes = self._sizes.compress(ground)
        self.ground_area = float(min(ground_sizes.sum(), width * depth))
        walkable = level._markup.areas[self._ground_triangles] != core.UNWALKABLE_AREA
        self.walkable_area = float(min(ground_sizes[walkable].sum(), width * depth))

    @property
    def extent(self) -> str:
        """The start of a sentence about its size."""
        return f"{self.name} is {self._size[0]:,.6g} x {self._size[2]:,.6g} m"

    @property
    def shrinking_advice(self) -> str:
        """What to do about a level that is too large."""
        if self._walls_taller_than(8):
            return f"Its {self._centimetres}"
        return outlier_advice(self.level) or (
            "If it is not in metres, load it with a scale (scale=0.01 for centimetres); "
            "if only a part matters, load it with bounds"
        )

    @property
    def _typical_wall(self) -> float:
        return float(np.median(self._wall_heights)) if len(self._wall_heights) else 0

    def _walls_taller_than(self, agents: float) -> bool:
        """Among few walls, one with a stray vertex can be the typical one."""
        tall = self._typical_wall > agents * self._height
        return tall and (len(self._wall_heights) >= _MANY_WALLS or not outlier_advice(self.level))

    @property
    def _centimetres(self) -> str:
        return (
            f"typical wall is {self._typical_wall:,.0f} m tall, so it is probably in centimetres: "
            "load it with scale=0.01, or with a hundredth of the scale that you gave"
        )

    def refuse_giant_scale(self) -> None:
        """Raises if the typical wall is so tall that the level must be in another unit."""
        if max(self._size[0], self._size[2]) > 200 * self._height and self._walls_taller_than(40):
            raise BakeError(self._in_centimetres)

    @property
    def _in_centimetres(self) -> str:
        return f"{self.extent}, and its {self._centimetres}. If it really is that large, set cell_size yourself"

    def doubt_if_giant(self) -> str | None:
        """A level in centimetres may be small enough to bake, as a vast plain."""
        vast = max(self._size[0], self._size[2]) > 200 * self._height
        if not (vast and len(self._wall_heights) >= _MANY_WALLS and self._typical_wall > 8 * self._height):
            return None
        # Skyscrapers are as tall, but they all rise from the street.
        commonest = np.unique(np.round(self._wall_bases / self._height), return_counts=True)[1].max()
        return self._in_centimetres if 2 * commonest < len(self._wall_bases) else None

    def doubt_if_miniature(self) -> str | None:
        """A level that is far too small may still bake, as a floor with specks on it."""
        if self._size[1] >= self._height or len(self._wall_heights) < _MANY_WALLS:
            return None
        # A floor of thin tiles has low walls too, but they are all alike.
        if not 3 * self._typical_wall < np.percentile(self._wall_heights, 90) < self._height / 50:
            return None
        return (
            f"{self.extent}, and its typical wall is only {1000 * self._typical_wall:.2g} mm tall. "
            "If it is not in metres, load it with a larger scale"
        )

    def doubt_about_up(self, *, broken_up: bool) -> str | None:
        """A level that is on its side or inside out may still bake, to the wrong thing."""
        doubt = self._wrong_way_up(broken_up=broken_up)
        return doubt and f"{self.name} may be the wrong way up: {doubt}"

    def doubt_about_slopes(self, grid: Grid) -> str | None:
        """Coarse cells, or no climb at all, lose slopes that `max_slope` allows."""
        settings = grid.settings
        if grid.follows_slopes or not settings._rise_cells:
            return None
        held = math.atan(max(settings.max_climb / (2 * settings.cell_size), _LEVEL_ENOUGH))
        ground, upward = self._normals[:, 1] >= self._least_upward, self._normals[:, 1]
        walkable = self.level._markup.areas[self._ground_triangles] != core.UNWALKABLE_AREA
        lost = walkable & (upward[ground] < math.cos(held) - 1e-6)
        if (area := self._sizes[ground][lost].sum()) < (4 * settings.agent_radius) ** 2:
            return None
        rise = math.tan(math.acos(upward[ground][lost].min()))
        cell = max(settings.max_climb / (2 * rise), settings.agent_radius / MOST_DEFAULT_PARTS)
        return (
            f"{self.name} has {area:,.0f} m2 of slopes that max_slope={settings.max_slope:g} allows, but which cells "
            f"of {settings.cell_size:g} m may turn into ledges, with max_climb={settings.max_climb:g}. "
            f"Lower cell_size to {_rounded_down(cell)}, or max_slope to {math.floor(math.degrees(held))}"
        )

    def why_nothing_baked(self, settings: BakeSettings, largest_island: float) -> BakeError:
        """The error for ground that Recast found no room on, or only islands that were too small to keep."""
        agent_radius, agent_height = settings.agent_radius, settings.agent_height
        width, _, depth = self.ground_bounds[1] - self.ground_bounds[0]
        if self._size.max() > 4 * agent_radius and (doubt := self._wrong_way_up(broken_up=True)):
            cause = doubt
        elif (self.level._markup.areas[self._ground_triangles] == core.UNWALKABLE_AREA).all():
            cause = "all its ground is tagged unwalkable"
        elif largest_island:
            cause = (
                f"with an agent_radius of {agent_radius:g} m taken off its edges, every island is smaller than "
                f"min_island_area={settings.min_island_area:g} m2. Lower min_island_area to "
                f"{_rounded_down(largest_island)} to keep the largest. If it is not in metres, load it with a larger "
                "scale; if it is a miniature, lower agent_radius"
            )
        elif min(width, depth) <= 4 * agent_radius:
            cause = (
                f"its ground is only {width:.3g} x {depth:.3g} m, too small for an agent_radius of {agent_radius:g} m. "
                "If it is not in metres, load it with a larger scale; if it is a miniature, lower agent_radius"
            )
        elif 2 * settings.cell_size * (rise := self._typical_rise()) > settings.max_climb > 0:
            # Recast takes ground for a ledge where it rises by more than the climb over two cells.
            cause = (
                f"its ground slopes by {math.degrees(math.atan(rise)):.0f} degrees, which cells of "
                f"{settings.cell_size:g} m turn into ledges. Lower cell_size to "
                f"{0.8 * settings.max_climb / (2 * rise):.2g}, or raise max_climb"
            )
        else:
            cause = (
                f"no ground is both {2 * agent_radius:g} m wide and {agent_height:g} m clear overhead. "
                "Lower agent_radius or agent_height, or load it with a larger scale"
            )
        return BakeError(f"{self.name} has nowhere to walk: {cause}")

    def _typical_rise(self) -> float:
        """The median gradient of the ground, by area."""
        ground = self._normals[:, 1] >= self._least_upward
        upward = np.quantile(self._normals[ground, 1], 0.5, weights=self._sizes[ground], method="inverted_cdf")
        return math.tan(math.acos(min(upward, 1)))

    def _facing(self, axis: int, sign: int) -> float:
        return float(self._sizes.compress(sign * self._normals[:, axis] >= max(self._least_upward, 0.7)).sum())

    def _on_its_side(self, flat_area: float, *, broken_up: bool) -> str | None:
        width, height, depth = self._size
        if not 1.5 * depth < min(width, height):
            return None
        ahead, behind, tall = self._facing(2, 1), self._facing(2, -1), height > 4 * self._height
        # A corridor is a slab on its edge too, but it is low, and its walls face each other.
        one_sided = max(ahead, behind) > 3 * min(ahead, behind)
        plain = max(ahead, behind) > 3 * flat_area and (one_sided or (tall and depth >= self._height))
        if not (plain or (tall and broken_up and max(ahead, behind) > 1.25 * flat_area)):
            return None
        if not one_sided:
            return 'its floors seem to face along Z. Load it with up="z" if Z is up in the file, or else up="y"'
        if behind > ahead:
            return 'its floors seem to face -Z. If Y is up in the file, load it with up="y"'
        return 'its floors seem to face +Z. If Z is up in the file, load it with up="z"'

    def _wrong_way_up(self, *, broken_up: bool) -> str | None:
        up, down = self._facing(1, 1), self._facing(1, -1)
        if doubt := self._on_its_side(max(up, down), broken_up=broken_up):
            return doubt
        if down <= 3 * up:
            return None
        by_node = np.bincount(self._nodes, self._sizes * (self._normals[:, 1] <= -0.7))
        if up and down - by_node.max() <= 3 * up and np.ptp(self._nodes):
            name = self.level.nodes[by_node.argmax()].name
            return (
                f"the floors of {name!r} face down. If it is ground, turn its normals round in your editor, "
                f"or load the level with flip=True; if not, load it with exclude={name!r}"
            )
        return "its floors face down. Turn their normals round in your editor, or load it with flip=True"

    def _why_no_ground(self) -> str:
        if not self._sizes.any():
            return "all its triangles are ignored, are doors or volumes, or have no area"
        gentlest = math.degrees(math.acos(min(self._normals[self._sizes > 0, 1].max(), 1)))
        if gentlest >= 89 or self._facing(2, 1) + self._facing(2, -1) > self._sizes.sum() / 2:
            return 'no face is level. If Z is up in the file, load it with up="z"; if faces are reversed, flip=True'
        return f"its gentlest slope is {gentlest:.0f} degrees, and max_slope is {self._max_slope:g}"


def _rounded_down(value: float) -> str:
    """Two figures, and always less than the value."""
    step = 10.0 ** (math.floor(math.log10(value)) - 1)
    return f"{math.floor(value / step - 1e-3) * step:g}"
