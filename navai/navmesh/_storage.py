"""The .nav file. docs/formats.md describes it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from navai._archive import Format
from navai._arguments import as_choice, as_flag, as_number
from navai._errors import FileError
from navai._native import core
from navai.level import Level, Node
from navai.navmesh._contents import Contents, point_tuple
from navai.navmesh._live import LiveMesh
from navai.navmesh._settings import BakeSettings, Grid

NAV = Format("navmesh", b"NAVAInav", 1)
_SURFACE_ARRAYS = ("tiles", "vertices", "polygons", "planes", "corners", "triangles")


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
    arrays = live.baked.to_arrays() | {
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
    surface = core.Surface.from_arrays(
        grid.origin, grid.layout(), level=level._tree, **{name: arrays[name] for name in _SURFACE_ARRAYS}
    )
    contents = Contents.from_record(fields["contents"])
    if (arrays["polygons"][:, 2:] >= (len(contents.area_costs), len(contents.shut_doors))).any():
        raise FileError("a polygon names an area or a door that is not listed")
    return LiveMesh(
        level, grid, surface, contents, rebakeable=as_flag("rebakeable", fields["rebakeable"]), threads=threads
    )


def _settings(fields: dict[str, Any]) -> BakeSettings:
    settings = BakeSettings(**fields)
    as_choice("mode", settings.mode, ("solo", "tiled"))
    as_flag("keep_enclosed", settings.keep_enclosed)
    for name in fields.keys() - {"mode", "keep_enclosed"}:
        may_be_zero = name in ("max_climb", "max_slope", "min_island_area")
        as_number(name, fields[name], least=0 if may_be_zero else 1e-9)
    return settings
