"""The settings that a navmesh was baked with, and the voxel counts that they come to."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from navai import portable
from navai._native import core

MOST_TILES_ACROSS = 4096
CROUCH_AREA = "crouch"
CROUCH_COST = 2.0
MOST_DEFAULT_PARTS = 6  # Default cells are no finer than the radius over this.

_ROUNDING = 1e-4  # 0.4 / 0.1 is four cells, whichever way the division rounds.
_STOREY_SHARE = 0.6  # The core takes floors within this share of the agent's height for one storey.


@dataclass(frozen=True)
class BakeSettings:
    """What a navmesh was baked with, every default filled in. Lengths are metres and the slope is degrees."""

    agent_radius: float
    agent_height: float
    max_climb: float
    max_slope: float
    cell_size: float
    cell_height: float
    tile_size: float
    min_island_area: float
    keep_enclosed: bool
    mode: Literal["solo", "tiled"]
    max_drop: float = 0.0
    max_jump: float = 0.0
    reachable_from: tuple[tuple[float, float, float], ...] | None = None
    crouch_height: float | None = None

    @property
    def effective_radius(self) -> float:
        """The radius rounded up to whole cells: how far the mesh keeps from walls, to within a cell."""
        return self._radius_cells * self.cell_size

    @property
    def effective_climb(self) -> float:
        """The climb rounded down to whole cell heights."""
        return self._climb_cells * self.cell_height

    @property
    def _radius_cells(self) -> int:
        return max(math.ceil(self.agent_radius / self.cell_size - _ROUNDING), 1)

    @property
    def _climb_cells(self) -> int:
        return min(math.floor(self.max_climb / self.cell_height + _ROUNDING), 255)

    @property
    def _rise_cells(self) -> int:
        """What the steepest ground gains over a cell; or 0 if the climb covers two cells of it, as Recast needs."""
        rise = self.cell_size * portable.tan(math.radians(self.max_slope))
        if 2 * rise <= self.max_climb * (1 + _ROUNDING):
            return 0
        return min(math.ceil(rise / self.cell_height + _ROUNDING), 255)

    @property
    def _has_fine_cells(self) -> bool:
        return self.agent_radius / self.cell_size >= MOST_DEFAULT_PARTS - _ROUNDING

    @property
    def _least_headroom(self) -> float:
        return self.crouch_height or self.agent_height

    @property
    def _crouch_cells(self) -> int:
        # Fine voxels give back all that they take, so that headroom of just `crouch_height` is always enough.
        cells = math.floor(self._least_headroom / self.cell_height - _ROUNDING)
        return min(cells - 2 if cells >= 16 else max(cells, 3), self._height_cells)

    @property
    def _height_cells(self) -> int:
        # Voxels thicken both floor and ceiling. Where they are fine, one is given back, so that an agent fits
        # under anything that is really as high as it is.
        cells = math.ceil(self.agent_height / self.cell_height - _ROUNDING)
        return cells - 1 if cells >= 36 else cells

    @property
    def _tile_cells(self) -> int:
        return round(self.tile_size / self.cell_size)


@dataclass(frozen=True)
class Grid:
    """Where the tiles lie. `corner` is the first voxel's, relative to `origin`, which is in world space.

    Attributes:
        crouch_area: The number of the area that low ground gets, if the settings have a `crouch_height`.
        measures_necks: False for tiles from version 1, which must bake again just as they did.
        follows_slopes: Whether slopes are kept where cells are so wide that Recast would take them for ledges.
    """

    settings: BakeSettings
    origin: tuple[float, float, float]
    corner: tuple[float, float, float]
    crouch_area: int = 0
    measures_necks: bool = False
    follows_slopes: bool = False

    def layout(self) -> core.TileLayout:
        """The core's form of it."""
        sizes = self.settings
        return core.TileLayout(
            self.corner[0],
            self.corner[2],
            sizes.tile_size,
            sizes.agent_radius,
            min(sizes.agent_height, sizes._least_headroom / _STOREY_SHARE),
            sizes.max_climb,
            sizes.cell_size,
        )

    def baker(self, tree: core.GeometryTree, triangle_areas: NDArray[np.uint8]) -> core.Baker:
        """Recast, set up for a level."""
        sizes = self.settings
        return core.Baker(
            tree,
            triangle_areas,
            self.layout(),
            sizes.cell_height,
            self.corner[1],
            sizes.max_slope,
            sizes._tile_cells,
            sizes._radius_cells,
            sizes._crouch_cells if sizes.crouch_height else sizes._height_cells,
            sizes._climb_cells,
            sizes._height_cells,
            self.crouch_area,
            self.measures_necks,
            sizes._rise_cells if self.follows_slopes else 0,
        )
