"""The .nav file. docs/formats.md describes it."""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._archive import Arrays, Format
from navai._arguments import as_choice, as_flag, as_number
from navai._errors import FileError
from navai._native import core
from navai.level import Level, Node
from navai.navmesh._contents import Contents, point_tuple
from navai.navmesh._live import LiveMesh
from navai.navmesh._settings import BakeSettings, Grid
from navai.navmesh._sizing import MOST_SOLO_CELLS_ACROSS

NAV = Format("navmesh", b"NAVAInav", 1)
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
    level = live.level
    fields = {
        "grid": asdict(live.grid),
        "rebakeable": live.rebakeable,
        "contents": live.contents.record(),
        "source": level.source,
        "materials": level.materials,
        "nodes": [[node.name, node.parent, node.extras] for node in level.nodes],
    }
    arrays: Arrays = {
        **live.baked.to_arrays(),
        "level_vertices": level.vertices,
        "level_triangles": level.triangles,
        "triangle_nodes": level.triangle_nodes,
        "triangle_materials": level.triangle_materials,
        "node_matrices": np.array([node.matrix for node in level.nodes]),
    }
    return NAV.pack(fields, arrays)


def unpack(content: bytes, threads: int) -> LiveMesh:
    """The navmesh in a file's bytes. The core checks every count and index."""
    fields, arrays = NAV.unpack(content)
    level = Level(
        arrays["level_vertices"],
        arrays["level_triangles"],
        nodes=[
            Node(name, parent, extras, matrix)
            for (name, parent, extras), matrix in zip(fields["nodes"], arrays["node_matrices"], strict=True)
        ],
        triangle_nodes=arrays["triangle_nodes"],
        materials=fields["materials"],
        triangle_materials=arrays["triangle_materials"],
        source=fields["source"],
    )
    stored = fields["grid"]
    grid = Grid(
        _settings(stored["settings"]), point_tuple("origin", stored["origin"]), point_tuple("corner", stored["corner"])
    )
    if grid.origin != level._origin:
        raise FileError("its tiles and its level have different origins")
    if any(arrays[name].dtype != kind for name, kind in _SURFACE_ARRAYS.items()):
        raise FileError("an array of its tiles has the wrong type")
    surface = core.Surface.from_arrays(
        grid.origin, grid.layout(), level=level._tree, **{name: arrays[name] for name in _SURFACE_ARRAYS}
    )
    _check_tile_bounds(grid, arrays["tiles"], arrays["vertices"])
    contents = Contents.from_record(fields["contents"])
    if (arrays["polygons"][:, 2:] >= (len(contents.area_costs), len(contents.shut_doors))).any():
        raise FileError("a polygon names an area or a door that is not listed")
    rebakeable = as_flag("rebakeable", fields["rebakeable"])
    if rebakeable:
        _check_rebakes(level, grid, contents)
    elif not all(shape.baked for shape in contents.shapes.values()):
        raise FileError("it is an import, yet has obstacles, doors or volumes that are not part of its tiles")
    live = LiveMesh(level, grid, surface, contents, rebakeable=rebakeable, threads=threads)
    live.access()  # Edits are carved now, so that a fault in them is this file's error and not a later query's.
    return live


def _check_tile_bounds(grid: Grid, tiles: NDArray[np.int32], vertices: NDArray[np.float32]) -> None:
    """A stray vertex can leave its polygons convex, yet too long and thin for a search to see through."""
    size = grid.settings.tile_size
    centres = np.array(grid.corner[::2]) + (np.repeat(tiles[:, :2], tiles[:, 2], axis=0) + 0.5) * size
    if (np.abs(vertices - centres) > size / 2 + grid.settings.agent_radius).any():
        raise FileError("a vertex lies outside its tile")


def _check_rebakes(level: Level, grid: Grid, contents: Contents) -> None:
    """Refuses what would fail, or take all the memory, only at the first edit."""
    if grid.settings._tile_cells > MOST_SOLO_CELLS_ACROSS:
        raise FileError("its tiles have more cells than a bake makes")
    if len(level._markup.area_costs) > len(contents.area_costs):
        raise FileError("its level names an area that is not listed")
    grid.baker(level._tree, level._markup.areas)


def _settings(fields: dict[str, Any]) -> BakeSettings:
    seeds = fields.get("reachable_from")
    points = None if seeds is None else tuple(point_tuple("reachable_from", seed) for seed in seeds)
    fields = fields | {"reachable_from": points}
    settings = BakeSettings(**fields)
    as_choice("mode", settings.mode, ("solo", "tiled"))
    as_flag("keep_enclosed", settings.keep_enclosed)
    for name in fields.keys() - {"mode", "keep_enclosed", "reachable_from"}:
        may_be_zero = name in ("max_climb", "max_slope", "min_island_area", "max_drop", "max_jump")
        as_number(name, fields[name], least=0 if may_be_zero else 1e-9)
    return settings
