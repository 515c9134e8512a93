"""Two-dimensional maps become a floor with walls. A map's (x, y) is the level's (x, 0, y)."""

import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import MAX_COORDINATE, Booleans, Floats, as_floats, as_number
from navai._errors import ArgumentError
from navai.level._limits import MAX_FLAT_CORNERS, check_limit
from navai.level._polygons import triangulate
from navai.level._scene import Indices
from navai.level._tags import read_tags

_MOST_TILES = 4_000_000


class Extruded(NamedTuple):
    """A level's arrays. The first node is the floor, the second its rim, and the rest are holes."""

    vertices: Floats
    triangles: Indices
    owners: Indices
    names: list[str]


def from_polygons(
    outline: ArrayLike, holes: Iterable[ArrayLike] | Mapping[str, ArrayLike], scale: float, wall_height: float
) -> Extruded:
    """See `Level.from_polygons`."""
    metres = as_number("scale", scale, above=0, most=MAX_COORDINATE)
    if not isinstance(holes, Iterable):
        raise ArgumentError(f"holes must be a list of polygons, or a dict of them by name, not {reprlib.repr(holes)}")
    named = holes if isinstance(holes, Mapping) else {f"hole {index}": hole for index, hole in enumerate(holes)}
    rings = [_as_ring("outline", outline), *(_as_ring(f"the polygon {name!r}", hole) for name, hole in named.items())]
    sizes = np.array([len(ring) for ring in rings])
    return _extrude(np.concatenate(rings) * metres, sizes, np.arange(len(rings)) + 1, [*map(str, named)], wall_height)


def from_tiles(rows: Iterable[str] | ArrayLike, solid: Any, tile_size: float, wall_height: float) -> Extruded:
    """See `Level.from_tiles`."""
    metres, walls = as_number("tile_size", tile_size, above=0, most=MAX_COORDINATE), _walls_in(rows, solid)
    boxes = np.vstack([(0, 0, *walls.shape[::-1]), _rectangles(walls)])
    corners = boxes[:, [0, 1, 0, 3, 2, 3, 2, 1]].reshape(-1, 2) * metres
    return _extrude(corners, np.full(len(boxes), 4), np.minimum(np.arange(len(boxes)) + 1, 2), ["walls"], wall_height)


def _as_ring(name: str, polygon: ArrayLike) -> Floats:
    """A simple polygon's corners, in the order that faces up."""
    ring = as_floats(name, polygon, "corners of shape (n, 2)")
    if ring.ndim != 2 or ring.shape[1] != 2:
        raise ArgumentError(f"{name} must be corners of shape (n, 2), not of shape {ring.shape}")
    ring = ring[(ring != np.roll(ring, 1, axis=0)).any(axis=1)]
    check_limit(name, len(ring), MAX_FLAT_CORNERS, "corners")
    starts = ring - ring[:1]
    edges = np.roll(starts, -1, axis=0) - starts
    sides = _cross(edges[:, None], starts - starts[:, None])  # Of each edge, that each corner is on.
    straddles = sides * np.roll(sides, -1, axis=1) < -1e-18 * np.abs(sides).max(initial=0) ** 2
    if len(crossings := np.argwhere(straddles & straddles.T)):
        first, second = ring[crossings[0]].tolist()
        raise ArgumentError(f"{name} crosses itself, in its edges from {first} and from {second}; split it in two")
    if not (area := _cross(starts, edges).sum()):
        raise ArgumentError(f"{name} has no area; it needs three corners that are not in line")
    return np.asarray(ring if area < 0 else ring[::-1])


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _walls_in(rows: Any, solid: Any) -> Booleans:
    if isinstance(rows, str):
        rows = rows.strip("\n").splitlines()
    try:
        tiles = np.asarray([[*row] for row in rows] if isinstance(rows[0], str) else rows)
    except (TypeError, ValueError, LookupError):
        tiles = np.zeros(0)
    if tiles.ndim != 2 or not tiles.size or tiles.dtype.kind not in "Ubiuf":
        raise ArgumentError(f"rows must be equally long strings, or lists of numbers, not {reprlib.repr(rows)}")
    check_limit("rows", tiles.size, _MOST_TILES, "tiles")
    text = tiles.dtype.kind == "U"
    if solid is None:
        return np.asarray(tiles == "#" if text else tiles != 0)
    kinds = np.array([*solid] if isinstance(solid, Iterable) else [solid])
    if kinds.size and kinds.dtype.kind not in ("U" if text else "biuf"):
        raise ArgumentError(f"solid must be {'characters' if text else 'numbers'}, as the tiles are, not {solid!r}")
    return np.isin(tiles, kinds)


def _rectangles(walls: Booleans) -> Indices:
    """Left, top, right and bottom of boxes that cover the walls: runs along a row, joined to their like below."""
    rows, columns = np.diff(walls, axis=1, prepend=False, append=False).nonzero()
    runs = np.stack([columns[::2], rows[::2], columns[1::2], rows[::2] + 1], axis=1)
    runs = runs[np.lexsort(runs.T[[1, 2, 0]])]
    begins = np.ones(len(runs), np.bool_)
    begins[1:] = (runs[1:, [0, 1, 2]] != runs[:-1, [0, 3, 2]]).any(axis=1)
    return np.hstack([runs[begins, :3], runs[np.roll(begins, -1), 3:]])


def _extrude(corners: Floats, sizes: Indices, nodes: Indices, holes: list[str], wall_height: float) -> Extruded:
    """Rings laid end to end, of which the first is the outline, with each one's node."""
    height, count = as_number("wall_height", wall_height, above=0, most=MAX_COORDINATE), len(corners)
    ground = np.insert(corners, 1, 0, axis=1)
    here, ends = np.arange(count), np.cumsum(sizes)
    onward = here + 1
    onward[ends - 1] = ends - sizes
    sides = np.stack([here, onward, onward + count, here, onward + count, here + count], axis=1).reshape(-1, 3)
    sides[: 2 * sizes[0]] = sides[: 2 * sizes[0], ::-1].copy()  # The rim faces inward.
    faces, face_nodes = triangulate(ground, here, sizes, lambda ring: f"polygon {ring}", True), nodes.repeat(sizes - 2)
    face_nodes[face_nodes == 1] = 0
    # A hole has a lid, and a face flush with the floor that keeps agents from standing inside it.
    lids = face_nodes > 0
    return Extruded(
        np.vstack([ground, np.insert(corners, 1, height, axis=1)]),
        np.vstack([faces, faces[lids] + count, sides]),
        np.concatenate([face_nodes, face_nodes[lids], nodes.repeat(2 * sizes)]),
        ["floor", "outline", *holes],
    )


def extras_of(index: int, name: str) -> dict[str, Any]:
    """The tags of an `Extruded` node. Whatever a hole's name says of its ground stands."""
    is_wall = index > 1 and not read_tags(name, {})[1].keys() & {"volume", "door"}
    return {"nav_unwalkable": True} if is_wall else {}
