"""The .nav file. docs/formats.md describes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._archive import Arrays, Format
from navai._arguments import as_choice, as_flag, as_integer, as_name, as_number
from navai._errors import FileError, NavaiError
from navai._native import core
from navai.level import Level
from navai.level._stored import level_from, stored_level
from navai.navmesh._contents import Contents, point_tuple
from navai.navmesh._live import LiveMesh
from navai.navmesh._settings import MOST_TILES_ACROSS, BakeSettings, Grid
from navai.navmesh._sizes import MOST_SIZES
from navai.navmesh._sizing import MOST_SOLO_CELLS_ACROSS, Wishes, checked_tile_cells

NAV = Format("navmesh", b"NAVAInav", 2)
_SURFACE_ARRAYS = {
    "tiles": "<i4",
    "vertices": "<f4",
    "polygons": "<i4",
    "planes": "<f4",
    "corners": "<i4",
    "triangles": "<f4",
}


def pack(live: LiveMesh) -> bytes:
    """A navmesh's file: the level, the tiles as first baked, and what has been placed on them since."""
    first = live.first_terrain
    of_level, level_arrays = stored_level(first.level)
    with live._lock:
        contents = live.contents.record()
    fields: dict[str, Any] = {
        "grid": asdict(live.grid),
        "sizes": [],
        "rebakeable": live.rebakeable,
        "contents": contents,
        **of_level,
    }
    arrays: Arrays = first.surfaces[live.size].to_arrays() | level_arrays
    with _refusing_to_save():
        _checked_grid(fields, arrays)
        for number, other in enumerate(list(live.sizes.values())[1:], 1):
            own, tiles = {"name": other.size, "grid": asdict(other.grid)}, first.surfaces[other.size].to_arrays()
            _checked_grid(fields | own, tiles)
            fields["sizes"].append(own)
            arrays |= {f"size {number} {name}": array for name, array in tiles.items()}
    return NAV.pack(fields, arrays)


@contextmanager
def _refusing_to_save() -> Iterator[None]:
    try:
        yield
    except NavaiError as error:
        raise FileError(f"this navmesh cannot be saved, since it would not load again: {error}") from None


def unpack(content: bytes, threads: int) -> LiveMesh:
    """The navmesh in a file's bytes. The core checks every count and index."""
    fields, arrays = NAV.unpack(content)
    level = level_from(fields, arrays)
    grid, surface = _tiles(level, fields, arrays)
    contents = Contents.from_record(fields["contents"])
    # No route names this file's polygons, so the shapes of version 1 are cut like any others.
    contents.shapes = {number: replace(shape, in_voxels=False) for number, shape in contents.shapes.items()}
    if fields["rebakeable"]:
        _check_rebakes(level, grid, contents)
    live = LiveMesh(level, grid, surface, contents, rebakeable=fields["rebakeable"], threads=threads)
    for number, size in enumerate(fields.get("sizes", []), 1):
        if (name := as_name("a size's name", size["name"])) in live.sizes or number >= MOST_SIZES:
            raise FileError("it has too many sizes, or two with one name")
        prefix = f"size {number} "
        own = {key.removeprefix(prefix): array for key, array in arrays.items() if key.startswith(prefix)}
        live.add_size(name, *_tiles(level, fields | {"grid": size["grid"]}, own))
        _check_rebakes(level, live.sizes[name].grid, contents)
    live.check_fit(contents)
    if contents.geometry:
        live.replace_contents(contents)
    for each in live.sizes.values():
        each.graph()  # Edits are applied now, so that a fault in them is this file's error and not a later query's.
    return live


def _tiles(level: Level, fields: dict[str, Any], arrays: Arrays) -> tuple[Grid, core.Surface]:
    grid = _checked_grid(fields, arrays)
    if grid.origin != level._origin:
        raise FileError("its tiles and its level have different origins")
    return grid, core.Surface.from_arrays(
        grid.origin,
        grid.layout(),
        level=level._tree,
        more_doors=_more_doors(arrays).tolist(),
        snap=False,
        **{name: arrays[name] for name in _SURFACE_ARRAYS},
    )


def _more_doors(arrays: Arrays) -> NDArray[np.int32]:
    return arrays.get("more_doors", np.zeros((0, 2), np.int32))


def _checked_grid(fields: dict[str, Any], arrays: Arrays) -> Grid:
    """The grid, if its settings are ones that `bake` takes and the tiles lie on it."""
    stored = fields["grid"]
    wishes = Wishes.checked(**{"max_drop": 0, "max_jump": 0, "reachable_from": None} | stored["settings"])
    as_choice("mode", wishes.mode, ("solo", "tiled"))
    for name in ("cell_size", "cell_height", "tile_size", "min_island_area"):
        as_number(name, getattr(wishes, name))
    settings = BakeSettings(**vars(wishes))
    grid = Grid(
        settings,
        point_tuple("origin", stored["origin"]),
        point_tuple("corner", stored["corner"]),
        as_integer("crouch_area", stored.get("crouch_area", 0), 0, core.AREA_LIMIT - 1),
        as_flag("measures_necks", stored.get("measures_necks", False)),
        as_flag("follows_slopes", stored.get("follows_slopes", False)),
    )
    if any(arrays[name].dtype != kind for name, kind in _SURFACE_ARRAYS.items()) or _more_doors(arrays).dtype != "<i4":
        raise FileError("an array of its tiles has the wrong type")
    tiles, vertices = arrays["tiles"], arrays["vertices"]
    if not len(tiles) or (tiles[:, 2:] < 0).any() or tiles[:, 2].sum(dtype=np.int64) != len(vertices):
        raise FileError("the counts of its tiles do not add up")
    if as_flag("rebakeable", fields["rebakeable"]):
        _check_baked_tiles(settings, tiles)
    # A stray vertex can leave its polygons convex, yet too long and thin for a search to see through.
    centres = np.array(grid.corner[::2]) + (np.repeat(tiles[:, :2], tiles[:, 2], axis=0) + 0.5) * settings.tile_size
    if (np.abs(vertices - centres) > settings.tile_size / 2 + settings.agent_radius).any():
        raise FileError("a vertex lies outside its tile")
    return grid


def _check_baked_tiles(settings: BakeSettings, tiles: NDArray[np.int32]) -> None:
    cells = settings._tile_cells
    if settings.mode == "tiled":
        checked_tile_cells(settings.tile_size, settings.cell_size)
    elif cells > MOST_SOLO_CELLS_ACROSS:
        raise FileError("its tiles have more cells than a bake makes")
    if abs(cells * settings.cell_size - settings.tile_size) > 1e-6 * settings.tile_size:
        raise FileError("its tile_size is not a whole number of cells")
    if tiles[:, :2].min() < 0 or tiles[:, :2].max() > MOST_TILES_ACROSS:
        raise FileError("a tile lies off the grid")


def _check_rebakes(level: Level, grid: Grid, contents: Contents) -> None:
    """Refuses what would fail only in a trial bake."""
    if len(level._markup.area_costs) > len(contents.area_costs):
        raise FileError("its level names an area that is not listed")
    grid.baker(level._tree, level._markup.areas)
