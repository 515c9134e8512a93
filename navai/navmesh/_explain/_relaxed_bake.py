"""Relaxed bakes, which find the way that a smaller, nimbler agent would take.

The sides of a failed path often come closest at a plain wall, while the place to mend is a doorway further off, a
long winding corridor, or several places in a row. A route over a relaxed bake leads through all of those.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats
from navai._native import core
from navai.navmesh._explain._sides import Sides, subdivided
from navai.navmesh._explain._trials import Trials, in_small_tiles, tiles_of
from navai.navmesh._live import LiveMesh, make_network, open_graph
from navai.navmesh._placing import Tile
from navai.navmesh._settings import BakeSettings

_MOST_CELLS = 1_000_000  # In one relaxed bake. A larger level is baked again only where its sides are closest.
_SURROUNDINGS = 80  # Agent radii.


def relaxed_routes(live: LiveMesh, trials: Trials, sides: Sides, ends: Floats) -> Iterator[Floats]:
    """Finely divided routes from start to goal, for ever less demanding agents."""
    grid = in_small_tiles(live.grid)
    tiles = _tiles_to_bake(live, sides)
    for settings in _relaxed_settings(grid.settings):
        surface = trials.bake(replace(grid, settings=settings), tiles)
        if surface is None:
            continue
        if grid is live.grid:
            surface = _laid_over(live, surface)
        graph = open_graph(make_network(surface, live.contents))
        if graph.reachable(ends[:1], ends[1:], -1, 1)[0]:
            _, _, points, links = graph.find_path(ends[0], ends[1], -1, False, True, 1, 0)
            yield subdivided(points, settings.cell_size / 2, None if links is None else links[:-1] >= 0)


def _relaxed_settings(real: BakeSettings) -> list[BakeSettings]:
    """Mildest first, so that a door that is a little too narrow is found before a window or a crack."""
    height, climb, slope = real._least_headroom, real.max_climb, real.max_slope
    return [
        replace(
            real,
            agent_radius=max(real.agent_radius * radius_share, real.cell_size),
            agent_height=max(height * height_share, 3 * real.cell_height),
            crouch_height=None,
            max_climb=max(climb, height * climb_share),
            max_slope=min(slope + more_slope, 85),
        )
        for radius_share, height_share, climb_share, more_slope in ((0.5, 0.8, 0.36, 12), (0, 0.5, 0.48, 30))
    ]


def _tiles_to_bake(live: LiveMesh, sides: Sides) -> list[Tile]:
    """Every tile if that can be afforded; else those where the sides are closest, and then the ones round them."""
    grid = in_small_tiles(live.grid)
    size, most = grid.settings.tile_size, _MOST_CELLS // grid.settings._tile_cells**2
    (first_x, first_z), (last_x, last_z) = (tiles_of(grid, corner[None])[0] for corner in live.level.bounds)
    if (last_x + 1 - first_x) * (last_z + 1 - first_z) <= most:
        return [(x, z) for z in range(first_z, last_z + 1) for x in range(first_x, last_x + 1)]
    indices = ((sides.pairs - grid.origin - grid.corner)[..., ::2] // size).reshape(-1, 2).astype(np.intp)
    tiles = [(x, z) for x, z in indices[np.sort(np.unique(indices, axis=0, return_index=True)[1])].tolist()]
    for _ in range(round(_SURROUNDINGS * grid.settings.agent_radius / size) or 1):
        ring = [tile for x, z in tiles for tile in ((x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1))]
        tiles = list(dict.fromkeys(tiles + ring))[:most]
    return sorted(tiles, key=lambda tile: tile[::-1])


def _laid_over(live: LiveMesh, patch: core.Surface) -> core.Surface:
    """The baked navmesh, with a patch's tiles in place of its own."""
    tiles = _split(live.baked) | _split(patch)
    parts = [tiles[tile] for tile in sorted(tiles, key=lambda tile: tile[::-1])]
    arrays = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return core.Surface.from_arrays(
        live.grid.origin, live.grid.layout(), **arrays, level=live.level._tree, more_doors=(), snap=False
    )


def _split(surface: core.Surface) -> dict[Tile, dict[str, NDArray[Any]]]:
    """A surface's stored form, tile by tile."""
    arrays = surface.to_arrays()
    tiles, polygons = arrays["tiles"], arrays["polygons"]
    last_polygons = tiles[:, 3].cumsum()
    corners, triangles = np.vstack([(0, 0), polygons[:, :2].cumsum(axis=0)])[last_polygons].T
    ends = {
        "tiles": np.arange(1, len(tiles) + 1),
        "vertices": tiles[:, 2].cumsum(),
        "polygons": last_polygons,
        "planes": last_polygons,
        "corners": corners,
        "triangles": triangles,
    }
    pieces = {name: np.split(arrays[name], ends[name]) for name in ends}
    return {(x, z): {name: pieces[name][row] for name in pieces} for row, (x, z) in enumerate(tiles[:, :2].tolist())}
