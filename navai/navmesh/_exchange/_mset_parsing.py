"""The tiles in a Detour MSET file, with every count and index checked. None of it is handed to Detour."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats
from navai._errors import FileError
from navai.navmesh._exchange._indexing import Indices, ranges

_MAGIC, _TILE_MAGIC = b"TESM", b"VAND"  # "MSET" and "DNAV", as little-endian words.
_VERSION, _TILE_VERSION = 1, 7
_PORTAL = 0x8000
_AREA_BITS = 6
_LARGEST = 1e9

# A tile's prefix is a reference and a size. A 64-bit reference may bring padding, and makes each link longer.
_SIZE_OFFSETS = {8: 4, 12: 8, 16: 8}
_LINK_SIZES = (12, 16)
_BOX_SIZE = 16

_COUNTS = ("polygons", "vertices", "links", "parts", "samples", "triangles", "boxes", "connections", "ground")
_POINT = np.dtype(("<f4", 3))
_SET = np.dtype(
    [("magic", "S4"), ("version", "<i4"), ("tiles", "<i4"), ("corner", _POINT), ("sizes", "<f4", 2), ("most", "<i4", 2)]
)
_HEADER = np.dtype(
    [
        *(("magic", "S4"), ("version", "<i4"), ("place", "<i4", 2), ("layer", "<i4"), ("user", "<u4")),
        *((name, "<i4") for name in _COUNTS),
        *(("height", "<f4"), ("radius", "<f4"), ("climb", "<f4"), ("bounds", "<f4", 6), ("box_scale", "<f4")),
    ]
)
_POLYGON = np.dtype(
    [("link", "<u4"), ("corners", "<u2", 6), ("across", "<u2", 6), ("flags", "<u2"), ("count", "u1"), ("kind", "u1")]
)
_PART = np.dtype([("sample", "<u4"), ("triangle", "<u4"), ("samples", "u1"), ("triangles", "u1")], align=True)
_TRIANGLE = np.dtype(("u1", 4))
_CONNECTION = np.dtype(
    [("ends", "<f4", (2, 3)), ("radius", "<f4"), ("polygon", "<u2"), ("two_way", "u1"), ("side", "u1"), ("user", "<u4")]
)


@dataclass(frozen=True)
class Connection:
    """An off-mesh connection. `ends` has shape (2, 3)."""

    ends: Floats
    radius: float
    side: int
    two_way: bool
    area: int
    flags: int
    user_id: int


@dataclass(frozen=True, eq=False)
class MsetTile:
    """One tile, in world space and wound as Detour has it.

    Attributes:
        place: Its column and row.
        agent: The radius, height and climb that it was made for.
        reference: The low 32 bits of its first polygon's.
        heights: The lowest and highest of its bounds.
        box_step: The metres in one unit of its tree of boxes; 0 if it has none.
        vertices: Shape (v, 3).
        corners: Each ground polygon's vertices in turn.
        inner_sides: For the side that starts at each corner, whether it leads to a polygon of this tile.
        counts: Each ground polygon's number of corners. `areas`, `flags` and `triangle_counts` have the same rows.
        lone: Whether each has only walls for sides.
        triangles: Each ground polygon's height detail in turn, shape (t, 3, 3).
    """

    place: tuple[int, int]
    agent: tuple[float, float, float]
    reference: int
    heights: tuple[float, float]
    box_step: float
    vertices: Floats
    corners: Indices
    inner_sides: NDArray[np.bool_]
    counts: Indices
    lone: NDArray[np.bool_]
    areas: Indices
    flags: Indices
    triangle_counts: Indices
    triangles: Floats
    connections: list[Connection]


@dataclass(frozen=True, eq=False)
class Mset:
    """A file's tiles, the (x, z) at which their grid starts, and a tile's width along x and z."""

    corner: Floats
    tile_sizes: Floats
    tiles: list[MsetTile]


def is_mset(content: bytes) -> bool:
    """Whether a file claims to be MSET, in either byte order."""
    return content[:4] in (_MAGIC, _MAGIC[::-1])


def parse_mset(content: bytes) -> Mset:
    """Raises `FileError`, with no file name, if anything is out of place."""
    _require(content.startswith(_MAGIC), "it is a big-endian MSET file; save it on a little-endian machine")
    file = _Cursor(memoryview(content))
    header = file.take(_SET, 1)[0]
    _require(header["version"] == _VERSION, f"it is MSET version {header['version']}, and navai reads version 1")
    _require(header["tiles"] > 0, "it has no tiles")
    prefix = next((size for size in _SIZE_OFFSETS if content.startswith(_TILE_MAGIC, _SET.itemsize + size)), None)
    if prefix is None:
        raise FileError("no Detour tile follows its header, so it is damaged or cut short")
    tiles = []
    for index in range(header["tiles"]):
        try:
            label = file.skip(prefix)
            reference, size = (int.from_bytes(label[start:][:4], "little") for start in (0, _SIZE_OFFSETS[prefix]))
            tiles.append(_parse_tile(_Cursor(file.skip(size)), reference))
        except FileError as error:
            raise FileError(f"tile {index + 1} of {header['tiles']}: {error}") from None
    _require(not file.rest, f"it goes on after its {len(tiles)} tiles, so it is damaged")
    return Mset(_numbers(header["corner"])[::2], _numbers(header["sizes"]), tiles)


class _Cursor:
    def __init__(self, content: memoryview) -> None:
        self.rest = content

    def skip(self, size: int) -> memoryview:
        _require(size <= len(self.rest), "it is cut short")
        passed, self.rest = self.rest[:size], self.rest[size:]
        return passed

    def take(self, kind: np.dtype[Any], count: int) -> NDArray[Any]:
        return np.frombuffer(self.skip(count * kind.itemsize), kind)


def _parse_tile(tile: _Cursor, reference: int) -> MsetTile:
    header = tile.take(_HEADER, 1)[0]
    _require(header["magic"] == _TILE_MAGIC, "it is not a Detour tile")
    _require(header["version"] == _TILE_VERSION, f"it has Detour's version {header['version']}, and navai reads 7")
    count = {name: int(header[name]) for name in _COUNTS}
    _require(min(count.values()) >= 0, "a count is negative")
    _require(
        count["ground"] == count["parts"] == count["polygons"] - count["connections"], "its counts of polygons disagree"
    )
    vertices = _numbers(tile.take(_POINT, count["vertices"]))
    polygons = tile.take(_POLYGON, count["polygons"])
    later = {"parts": _PART, "samples": _POINT, "triangles": _TRIANGLE, "connections": _CONNECTION}
    links = len(tile.rest) - count["boxes"] * _BOX_SIZE - sum(count[name] * later[name].itemsize for name in later)
    _require(
        any(links == size * count["links"] for size in _LINK_SIZES),
        "its counts do not add up to its size; it is damaged, or from a Detour with other structures",
    )
    tile.skip(links)
    parts, samples, triangles = (tile.take(later[name], count[name]) for name in ("parts", "samples", "triangles"))
    tile.skip(count["boxes"] * _BOX_SIZE)
    connections = tile.take(_CONNECTION, count["connections"])

    is_connection = np.arange(len(polygons)) >= count["ground"]
    _require((polygons["kind"] >> _AREA_BITS == is_connection).all(), "a polygon is of the wrong type")
    ground, areas = polygons[: count["ground"]], polygons["kind"].astype(np.intp) % (1 << _AREA_BITS)
    _require(((ground["count"] >= 3) & (ground["count"] <= 6)).all(), "a polygon does not have 3 to 6 corners")
    used = np.arange(6) < ground["count"][:, None]
    corners, across = ground["corners"][used].astype(np.intp), ground["across"][used]
    _require((corners < len(vertices)).all(), "a polygon names a missing vertex")
    _require(((across <= len(ground)) | (across >= _PORTAL)).all(), "a polygon names a missing neighbour")
    owners = connections["polygon"].tolist()
    _require(all(len(ground) <= owner < len(polygons) for owner in owners), "a connection names a missing polygon")
    radius, height, climb = _numbers(np.array([header["radius"], header["height"], header["climb"]])).tolist()
    base, top, box_scale = _numbers(np.array([*header["bounds"][1::3], header["box_scale"]])).tolist()
    rows = zip(_numbers(connections["ends"]), _numbers(connections["radius"]).tolist(), connections, strict=True)
    return MsetTile(
        (int(header["place"][0]), int(header["place"][1])),
        (radius, height, climb),
        reference,
        (base, top),
        1 / box_scale if count["boxes"] and box_scale > 0 else 0,
        vertices,
        corners,
        (across > 0) & (across < _PORTAL),
        ground["count"].astype(np.intp),
        ~(ground["across"] * used).any(axis=1),
        areas[: len(ground)],
        ground["flags"].astype(np.intp),
        parts["triangles"].astype(np.intp),
        _detail(ground, vertices, parts, _numbers(samples), triangles),
        [
            Connection(
                ends,
                reach,
                int(row["side"]),
                bool(row["two_way"] & 1),
                int(areas[row["polygon"]]),
                int(polygons["flags"][row["polygon"]]),
                int(row["user"]),
            )
            for ends, reach, row in rows
        ],
    )


def _detail(
    ground: NDArray[Any], vertices: Floats, parts: NDArray[Any], samples: Floats, triangles: NDArray[np.uint8]
) -> Floats:
    """A triangle numbers its polygon's corners first, and then its polygon's own samples."""
    first_sample, first, sample_counts, counts = (parts[name].astype(np.intp) for name in _PART.fields or ())
    _require(
        counts.all() and counts.sum() <= len(triangles) and (first + counts <= len(triangles)).all(),
        "a polygon's height triangles are missing",
    )
    _require((first_sample + sample_counts <= len(samples)).all(), "a polygon's height samples are missing")
    owners, rows = ranges(first, counts)
    numbers, owners = triangles[rows, :3].astype(np.intp), owners[:, None]
    past_corners = numbers - ground["count"][owners]
    _require((past_corners < sample_counts[owners]).all(), "a height triangle names a missing sample")
    indices = np.where(
        past_corners < 0,
        ground["corners"][owners, np.minimum(numbers, 5)],
        len(vertices) + first_sample[owners] + past_corners,
    )
    points: Floats = np.concatenate([vertices, samples])[indices]
    return points


def _numbers(values: NDArray[np.float32]) -> Floats:
    _require(np.isfinite(values).all() and (np.abs(values) <= _LARGEST).all(), "it holds a number that is not usable")
    return values.astype(np.float64)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise FileError(problem)
