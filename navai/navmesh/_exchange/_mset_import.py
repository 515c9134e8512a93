"""A Detour navmesh as one of ours."""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

from navai._arguments import Booleans, Floats
from navai._errors import FileError, NavaiWarning
from navai._native import core
from navai.level import Level
from navai.level._markup import DEFAULT_AREA
from navai.navmesh._contents import Contents, LinkRecord
from navai.navmesh._exchange._assembly import AgentSize, Relief, Tiling, assemble
from navai.navmesh._exchange._export_context import listed
from navai.navmesh._exchange._faces import Faces
from navai.navmesh._exchange._indexing import Indices, firsts, ranges
from navai.navmesh._exchange._mset_links import Attached, attach, join_chains
from navai.navmesh._exchange._mset_parsing import Mset, parse_mset
from navai.navmesh._exchange._mset_table import read_table, table_beside
from navai.navmesh._exchange._records import add_link
from navai.navmesh._live import LiveMesh

_RECAST_WALKABLE = 63  # The area that Recast gives to ground, if the program does not choose another.
_MOST_TILES_ACROSS = 2**20


def from_mset(content: bytes, file: Path, level: Level | None, threads: int) -> LiveMesh:
    """The navmesh in an MSET file's bytes. Call it inside `reading`."""
    mset = parse_mset(content)
    tiles = mset.tiles
    areas, flags, counts, triangle_counts, triangles, inner_sides, lone = (
        np.concatenate([getattr(tile, name) for tile in tiles])
        for name in ("areas", "flags", "counts", "triangle_counts", "triangles", "inner_sides", "lone")
    )
    references = np.concatenate([tile.reference + np.arange(len(tile.counts)) for tile in tiles])
    table = read_table(table_beside(file), content, references, areas)
    doors = table.polygon_doors if table else [()] * len(areas)
    # No filter of Detour's passes a polygon with no flags, so it is ground only if a door can open it.
    ground = (flags != 0) | np.array([bool(over) for over in doors], np.bool_)
    if not ground.any():
        raise FileError("none of its polygons has a flag, so Detour could not walk on it either; set polyFlags")
    agent = _agent(*tiles[0].agent)
    vertices = np.concatenate([tile.vertices for tile in tiles])
    starts = firsts(np.array([len(tile.vertices) for tile in tiles]))
    corners = np.concatenate([tile.corners + start for tile, start in zip(tiles, starts, strict=True)])
    tolerance = agent.tolerance + 2 * float(np.spacing(np.float32(np.abs(vertices[corners]).max())))
    plan = _snapped_to_borders(vertices[:, ::2], mset, tolerance)
    as_stored = Faces(plan, corners, vertices[corners, 1], counts, np.arange(len(counts)))
    joined_within_tiles = as_stored.shared_sides()[inner_sides].all()
    tiling = _tiling(mset, as_stored, tolerance) if joined_within_tiles else None

    highs, lows = (extreme.reduceat(plan[corners], firsts(counts)) for extreme in (np.maximum, np.minimum))
    links, stones = join_chains(attach(tiles), lone & ((highs - lows).max(axis=1) < agent.radius))
    ground[stones] = False

    owners, positions = ranges(np.zeros_like(counts), counts)
    rewound = np.cumsum(counts)[owners] - 1 - positions
    faces = replace(as_stored, corners=corners[rewound], heights=as_stored.heights[rewound]).only(ground)
    if tiling is None and not (joined_within_tiles and len(tiles) == 1):
        # Detour joins two tiles where their heights are within twice the climb.
        faces = faces.sewn(agent.tolerance, min(2 * agent.climb, 0.9 * agent.height) + agent.tolerance)
    if not len(faces.counts):
        raise FileError("none of its polygons faces up")
    if level is None:
        level = _level_of(triangles[np.repeat(ground, triangle_counts)], agent, file.name)
    contents, numbers = (table.contents, table.areas) if table else _contents(areas, ground, links, file)
    relief = Relief(triangles, triangle_counts)
    live = assemble(faces, numbers, doors, relief, tiling, agent=agent, level=level, contents=contents, threads=threads)
    live.files += (file.absolute(), table_beside(file).absolute()) if table else (file.absolute(),)
    return live


def _agent(radius: float, height: float, climb: float) -> AgentSize:
    """Detour needs none of these to be sensible, whereas our snapping distances follow from them."""
    usual = AgentSize()
    radius, height, climb = (
        float(str(np.float32(value))) for value in (radius, height, climb)
    )  # 0.6, not 0.6000000238.
    height = height or usual.height
    return AgentSize.checked(radius or height * usual.radius / usual.height, height, min(climb, 0.9 * height))


def _snapped_to_borders(plan: Floats, mset: Mset, tolerance: float) -> Floats:
    """Each tile rounded its own side of a border."""
    sizes = np.maximum(mset.tile_sizes, tolerance)
    borders = mset.corner + np.round((plan - mset.corner) / sizes) * sizes
    return np.where(np.abs(borders - plan) <= tolerance, borders, plan)


def _tiling(mset: Mset, faces: Faces, tolerance: float) -> Tiling | None:
    """The file's own tiles, if the core can join them: squares in one layer, each holding its polygons."""
    size, depth = mset.tile_sizes.tolist()
    places = np.array([tile.place for tile in mset.tiles])
    if len(places) == 1 or size != depth or len(np.unique(places, axis=0)) < len(places):
        return None
    homes = np.repeat(places, [len(tile.counts) for tile in mset.tiles], axis=0)
    offsets = faces.plan[faces.corners] - mset.corner - homes[faces.owners] * size
    if (
        offsets.min() < -tolerance
        or offsets.max() > size + tolerance
        or np.ptp(homes, axis=0).max() > _MOST_TILES_ACROSS
    ):
        return None
    first = homes.min(axis=0)
    return Tiling(mset.corner + first * size, size, homes - first)


def _level_of(triangles: Floats, agent: AgentSize, source: str) -> Level:
    upward = Faces.of_triangles(triangles).without_slivers(agent.tolerance).points[::-1]  # Rays misjudge slivers.
    vertices, corners = np.unique(upward, axis=0, return_inverse=True)
    return Level(vertices, corners.reshape(-1, 3), source=source)


def _contents(areas: Indices, ground: Booleans, links: list[Attached], file: Path) -> tuple[Contents, Indices]:
    """The areas and links of a file that has no table, and each polygon's area by our numbers."""
    used = sorted({*areas.tolist(), *(link.connection.area for link in links)})
    plain = _RECAST_WALKABLE if 0 not in used else 0
    names = {area: DEFAULT_AREA if area == plain else f"area_{area}" for area in used}
    if len({DEFAULT_AREA, *names.values()}) > core.AREA_LIMIT:
        raise FileError(f"it uses {len(used)} area ids, and a navmesh holds {core.AREA_LIMIT}, ground included")
    contents, numbers = Contents(), np.zeros(max(used) + 1, np.intp)
    for area, name in names.items():
        contents.add_area(name)
        numbers[area] = list(contents.area_costs).index(name)
    loose = []
    for attached in links:
        connection, landed = attached.connection, all(each >= 0 and ground[each] for each in attached.polygons)
        start, end = connection.ends
        link = LinkRecord.checked(
            name=f"link_{connection.user_id}",
            start=start,
            end=end,
            bidirectional=connection.two_way,
            area=names[connection.area],
        )
        add_link(contents, link, landed and connection.flags != 0)
        if connection.flags and not landed:
            loose.append(link)
    if loose:
        warnings.warn(
            f"in {file}, Detour does not attach {listed(loose)} to open ground, so navai disables it too; "
            "set a link's `enabled` to use it all the same",
            NavaiWarning,
            stacklevel=5,
        )
    return contents, numbers[areas]
