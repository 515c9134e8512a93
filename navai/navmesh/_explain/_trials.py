"""Trial bakes: a few tiles, on the very grid that `bake` would choose if it were given some advice."""

from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from navai._arguments import Floats
from navai._errors import BakeError
from navai._native import core
from navai.navmesh._contents import Contents
from navai.navmesh._explain._probe import LEVEL, Probe
from navai.navmesh._explain._words import Advice
from navai.navmesh._link_finding import find_links
from navai.navmesh._live import LiveMesh, make_network, open_graph
from navai.navmesh._placing import Tile, unwalkable_stamps
from navai.navmesh._settings import BakeSettings, Grid
from navai.navmesh._sizing import Wishes, plan_bake
from navai.navmesh._survey import Survey

_MOST_CELLS = 400_000  # In one trial.
_MOST_CELLS_IN_ALL = 6_000_000  # In a trial of the whole level.
_MOST_TILE_CELLS = 256
_WISHES = {field.name for field in fields(Wishes)}
_DEFAULTS: list[Advice] = [
    {"cell_size": None},
    {"cell_height": None},
    {"min_island_area": None},
    {"tile_size": None},
    {"tile_size": None, "mode": "auto"},
]


def polygon_under(graph: core.FilteredGraph, feet: Floats, probe: Probe) -> int:
    """The polygon that holds a point on the ground, or -1. Unlike a query, it does not snap sideways."""
    reach = max(probe.settings.max_climb, probe.settings.agent_height / 16)
    found, polygons = graph.nearest(feet[None], reach, None, 1)
    return int(polygons[0]) if np.linalg.norm((found[0] - feet) * LEVEL) <= probe.hair else -1


def in_small_tiles(grid: Grid) -> Grid:
    """The same cells, in tiles small enough to bake singly."""
    settings = grid.settings
    if settings._tile_cells <= _MOST_TILE_CELLS:
        return grid
    return replace(grid, settings=replace(settings, tile_size=_MOST_TILE_CELLS // 2 * settings.cell_size))


def tiles_of(grid: Grid, points: Floats) -> list[Tile]:
    """The tiles that points of shape (n, 3) fall in, in the order of a bake."""
    indices = (points - grid.origin - grid.corner)[:, ::-2] // grid.settings.tile_size
    return [(x, z) for z, x in np.unique(indices.astype(np.intp), axis=0).tolist()]


class Trials:
    """Tries other settings on parts of a navmesh's level."""

    def __init__(self, live: LiveMesh, probe: Probe) -> None:
        self._live, self._probe = live, probe
        self._main = None if live is live.default else live.default.grid.settings
        self._surveys: dict[float, Survey] = {}
        self._grids: dict[Wishes, Grid | None] = {}

    def covers(self, feet: Floats, advice: Advice) -> bool:
        """Whether a bake with this advice has navmesh at a point, and keeps it."""
        island = self.island_at(feet, advice)
        if island is None:
            return False
        size, enclosed, grid = island
        return size >= grid.settings.min_island_area and (grid.settings.keep_enclosed or not enclosed)

    def island_at(self, feet: Floats, advice: Advice) -> tuple[float, bool, Grid] | None:
        """What Recast makes at a point, before any clearing: the island's area nearby, and whether it is enclosed."""
        settings = self._live.grid.settings
        margin = min(4 * settings.agent_radius + settings.min_island_area**0.5, 100 * settings.cell_size)
        if (trial := self._bake_round(feet[None], margin, advice)) is None:
            return None
        grid, surface = trial
        graph = open_graph(make_network(surface, Contents()))
        if (polygon := polygon_under(graph, feet, self._probe)) < 0:
            return None
        polygons, islands = surface.describe_polygons(), graph.polygon_islands()
        island = islands == islands[polygon]
        return float(polygons["size"][island].sum()), bool(polygons["enclosed"][island].all()), grid

    def joins(self, line: Floats, advice: Advice) -> bool:
        """Whether a bake with this advice has a way from a line's first point to its last, near the line."""
        radius = self._live.grid.settings.agent_radius
        if (trial := self._bake_round(line, 4 * radius, advice)) is None:
            return False
        grid, surface = trial
        contents = Contents()
        drop, jump = advice.get("max_drop", 0), advice.get("max_jump", 0)
        for link in find_links(self._live.level, grid.settings, surface, contents, drop, jump, 1):
            contents.add_link(link)
        graph = open_graph(make_network(surface, contents))
        ends, polygons = graph.nearest(line[[0, -1]], radius, None, 1)
        return bool((polygons >= 0).all() and graph.reachable(ends[:1], ends[1:], -1, 1)[0])

    def bake(self, grid: Grid, tiles: list[Tile]) -> core.Surface | None:
        """Some tiles, with the level's own unwalkable volumes. None if Recast cannot make them."""
        live = self._live
        stamps = unwalkable_stamps(live.contents.shapes.values(), grid)
        try:
            return grid.baker(live.level._tree, self._probe.areas).bake(tiles, stamps, live.threads)
        except (RuntimeError, ValueError):
            return None

    def bake_all(self, advice: Advice) -> tuple[BakeSettings, core.Surface] | None:
        """The whole level with some advice. None if that would take more than a few seconds."""
        if (grid := self._plan(wishes := replace(self._wishes, **advice))) is None:
            return None
        tiles = plan_bake(self._surveys[wishes.max_slope], wishes, self._main)[1]
        affordable = len(tiles) * grid.settings._tile_cells**2 <= _MOST_CELLS_IN_ALL
        surface = self.bake(grid, tiles) if affordable else None
        return None if surface is None else (grid.settings, surface)

    def _bake_round(self, points: Floats, margin: float, advice: Advice) -> tuple[Grid, core.Surface] | None:
        if not self._live.rebakeable:
            return None
        grid = self._plan(replace(self._wishes, **{name: advice[name] for name in advice.keys() & _WISHES}))
        if grid is None:
            return None
        if not advice:
            grid = replace(grid, measures_necks=self._live.grid.measures_necks)
        grid = in_small_tiles(grid)
        steps = np.linspace(-margin, margin, int(2 * margin / grid.settings.tile_size) + 2)
        offsets = np.array([(x, 0, z) for x in steps for z in steps])
        tiles = tiles_of(grid, (points[:, None] + offsets).reshape(-1, 3))
        if len(tiles) * grid.settings._tile_cells**2 > _MOST_CELLS:
            return None
        surface = self.bake(grid, tiles)
        return None if surface is None else (grid, surface)

    @cached_property
    def _wishes(self) -> Wishes:
        """The arguments that `bake` was given. A setting that equals its default is taken to have been left out."""
        settings = self._live.grid.settings
        wishes = Wishes(**{name: getattr(settings, name) for name in _WISHES})
        for default in _DEFAULTS:
            grid = self._plan(fewer := replace(wishes, **default))
            if grid and grid.settings == settings:
                wishes = fewer
        return wishes

    def _plan(self, wishes: Wishes) -> Grid | None:
        """The grid for these arguments, or None if `bake` would refuse them."""
        if wishes not in self._grids:
            try:
                if wishes.max_slope not in self._surveys:
                    self._surveys[wishes.max_slope] = Survey(self._live.level, wishes.max_slope, wishes.agent_height)
                grid = plan_bake(self._surveys[wishes.max_slope], wishes, self._main)[0]
                self._grids[wishes] = grid if wishes.max_climb < wishes.agent_height else None
            except BakeError:
                self._grids[wishes] = None
        return self._grids[wishes]
