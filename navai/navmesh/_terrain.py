"""A navmesh's level and tiles, once geometry has been added or removed.

They follow from the first bake and the contents, whatever the order of the edits. An earlier terrain only saves time.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from navai._arguments import Floats, Integers, format_point
from navai._errors import BakeError, needing_memory
from navai._native import core
from navai.level import Level
from navai.level._joined import JoinedLevel, Member, Pose
from navai.level._limits import MAX_TRIANGLES
from navai.navmesh._contents import Contents, Shape
from navai.navmesh._pieces import Piece
from navai.navmesh._placing import Stamped, unwalkable_stamps
from navai.navmesh._settings import MOST_TILES_ACROSS, Grid
from navai.navmesh._sizing import MOST_CELLS, MOST_CELLS_ACROSS, MOST_DEFAULT_CELLS

_Key = tuple[Any, ...]  # All that settles a piece's triangles.
_NO_TILES = np.zeros((0, 2), np.int32)
_NO_POINTS = np.zeros((0, 3))
_MOST_TILES = 1_000_000


@dataclass(frozen=True)
class _Standing:
    """A member, and what it means for a bake. The dictionaries are by size."""

    member: Member
    tiles: dict[str, Integers]  # Those that differ from the first bake's on its account.
    stamps: dict[str, list[core.Stamp]]
    link_ends: Floats


@dataclass(frozen=True)
class Terrain:
    """A level and, by size, its tiles with no shapes but its own."""

    level: Level
    surfaces: dict[str, core.Surface]
    key: tuple[frozenset[str], tuple[_Key, ...]] = frozenset(), ()
    remainder: _Standing | None = None  # Of the first level.
    pieces: dict[_Key, _Standing] = field(default_factory=dict)
    patches: dict[str, core.Patch] = field(default_factory=dict)


class Shaper:
    """Makes terrains from a first bake. Any thread may call it."""

    def __init__(self, first: Terrain, grids: Mapping[str, Grid]) -> None:
        self._first, self._grids = first, grids

    @needing_memory("change the navmesh's geometry", "add less at a time, or remove some first")
    def terrain(self, contents: Contents, earlier: Terrain, threads: int) -> Terrain:
        """The one for some contents. It is `earlier` itself if that will do."""
        numbers, removed = {name: index for index, name in enumerate(contents.area_costs)}, contents.geometry.removed
        keyed = [(_key_of(each, numbers), each) for each in contents.geometry.pieces.values()]
        key = removed, tuple(sorted(each for each, _ in keyed))
        for known in (earlier, self._first):
            if known.key == key:
                return known
        triangles = len(self._first.level.triangles) + sum(len(each.model.level.triangles) for _, each in keyed)
        if triangles > MAX_TRIANGLES:
            raise BakeError(f"that makes {triangles:,} triangles; the limit is {MAX_TRIANGLES:,}. Remove some first")
        pieces = {own: earlier.pieces.get(own) or self._stand(each, own[-1]) for own, each in keyed}
        remainder = earlier.remainder if earlier.key[0] == removed and earlier.remainder else self._remainder(removed)
        standing = [remainder, *(pieces[own] for own in key[1])]
        level = JoinedLevel([each.member for each in standing])
        # Twins count too, since they can change which of two faces lies on top.
        now, before = Counter(key[1]), Counter(earlier.key[1])
        moved = [each for own, each in (earlier.pieces | pieces).items() if now[own] != before[own]]
        ends, areas = np.concatenate([each.link_ends for each in standing]), level._markup.areas
        patches, surfaces = {}, {}
        for size, grid in self._grids.items():
            changed = np.concatenate([each.tiles[size] for each in standing])
            if len(changed) * grid.settings._tile_cells**2 > 4 * MOST_CELLS:
                raise BakeError("that is more geometry than one navmesh can hold; remove some first")
            stale = [_NO_TILES, *(each.tiles[size] for each in moved)]
            if earlier.remainder and earlier.remainder is not remainder:
                stale.append(self._stale_since(earlier.remainder.member, remainder.member, earlier.patches[size], size))
            try:
                patches[size] = core.Patch(
                    grid.baker(level._tree, areas),
                    self._first.surfaces[size],
                    changed,
                    earlier.patches.get(size),
                    np.concatenate(stale),
                    [stamp for each in standing for stamp in each.stamps[size]],
                    grid.settings.min_island_area,
                    grid.settings.keep_enclosed,
                    ends,
                    threads,
                )
            except (RuntimeError, ValueError) as error:
                raise BakeError(f"Recast could not bake {error}; simplify the geometry there, or move it") from None
            surfaces[size] = self._with_doors_and_areas(patches[size], grid, threads)
        return Terrain(level, surfaces, key, remainder, pieces, patches)

    def _with_doors_and_areas(self, patch: core.Patch, grid: Grid, threads: int) -> core.Surface:
        """The first level's, which are in its tiles for good."""
        markup, surface = self._first.level._markup, patch.surface
        if not (markup.doors or markup.volumes):
            return surface
        marked = Contents.of_level(self._first.level)
        areas = list(marked.area_costs)
        stamps = [Stamped.of(shape, grid, areas).stamp for shape in marked.shapes.values() if shape.kind != "obstacle"]
        return surface.cut(surface, patch.rebaked(), stamps, True, threads)

    def _stand(self, piece: Piece, areas: tuple[int, ...]) -> _Standing:
        level = piece.model.level
        member = Member(level, piece.pose, piece.removed, areas)
        barred = _unwalkable_shapes(member)
        corners = member.vertices[level.triangles]
        hulls = [np.insert(shape.volume.outline, 1, shape.volume.bottom, axis=1) for shape in barred]
        lows = np.vstack([corners.min(axis=1), *(hull.min(axis=0) for hull in hulls)])
        highs = np.vstack([corners.max(axis=1), *(hull.max(axis=0) for hull in hulls)])
        tiles = {}
        for size, grid in self._grids.items():
            sizes, low, high = grid.settings, lows.min(axis=0), highs.max(axis=0)
            reach = min(MOST_CELLS_ACROSS * sizes.cell_size, (MOST_TILES_ACROSS // 2) * sizes.tile_size)
            if np.abs(np.subtract((low, high), grid.origin)).max() > reach:
                raise BakeError(
                    f"{piece.name!r} reaches from {format_point(low)} to {format_point(high)}, and this navmesh holds "
                    f"what is within {reach:,.0f} m of {format_point(grid.origin)}; check `at` and the level's scale, "
                    "or bake with a larger cell_size and tile_size"
                )
            first, last = _spans(grid, lows, highs)
            count = int(np.prod(last.max(axis=0) - first.min(axis=0)))
            if count > _MOST_TILES or np.prod((high - low)[::2]) > MOST_DEFAULT_CELLS * sizes.cell_size**2:
                raise BakeError(
                    f"{piece.name!r} is {high[0] - low[0]:,.0f} by {high[2] - low[2]:,.0f} m, which is too large to "
                    f"add with cells of {sizes.cell_size:g} m; check the level's scale, or add it in parts"
                )
            tiles[size] = _covered(first, last)
        return self._standing(member, tiles, barred)

    def _remainder(self, removed: frozenset[str]) -> _Standing:
        member = Member(self._first.level, Pose(), removed, ())
        corners = member.vertices[member.level.triangles[~member.kept]]
        tiles = {size: self._near_first(corners, size) for size in self._grids}
        return self._standing(member, tiles, _unwalkable_shapes(member))

    def _standing(self, member: Member, tiles: dict[str, Integers], barred: list[Shape]) -> _Standing:
        stamps = {size: unwalkable_stamps(barred, grid) for size, grid in self._grids.items()}
        ends = [end for link in member.level._markup.links for end in link.ends or ()]
        return _Standing(member, tiles, stamps, member.pose.points(ends) if ends else _NO_POINTS)

    def _first_span(self, size: str) -> tuple[Integers, Integers]:
        tiles = np.array(self._first.surfaces[size].tile_coordinates())
        return tiles.min(axis=0), tiles.max(axis=0) + 1

    def _near_first(self, corners: Floats, size: str) -> Integers:
        """The tiles that some triangles can shape, among the first bake's. A sky may reach very far beyond those."""
        if not len(corners):
            return _NO_TILES
        low, high = self._first_span(size)
        first, last = _spans(self._grids[size], corners.min(axis=1), corners.max(axis=1))
        return _covered(first.clip(low, high), last.clip(low, high))

    def _stale_since(self, before: Member, now: Member, patch: core.Patch, size: str) -> Integers:
        (low, high), tiles = self._first_span(size), np.array(patch.rebaked(), np.int32).reshape(-1, 2)
        within = self._near_first(now.vertices[now.level.triangles[before.kept != now.kept]], size)
        return np.concatenate([within, tiles[((tiles < low) | (tiles >= high)).any(axis=1)]])


def _key_of(piece: Piece, areas: Mapping[str, int]) -> _Key:
    numbers = tuple([areas[name] for name in piece.model.level._markup.area_costs])
    return piece.pose.at, piece.pose.yaw, piece.digest, tuple(sorted(piece.removed)), numbers


def _unwalkable_shapes(member: Member) -> list[Shape]:
    return [
        Shape("obstacle", marked.name, member.pose.volume(marked.volume), baked=True)
        for marked in member.level._markup.volumes
        if marked.volume and marked.tags.get("unwalkable")
    ]


def _spans(grid: Grid, lows: Floats, highs: Floats) -> tuple[Integers, Integers]:
    """For each box, the first tile that it can shape in x and z, and the one after the last."""
    sizes, start = grid.settings, np.add(grid.origin, grid.corner)[::2]
    margin = 2 * sizes.effective_radius + 6 * sizes.cell_size  # More than a tile's surroundings.
    first, last = ((ends[:, ::2] - start + pad) // sizes.tile_size for ends, pad in ((lows, -margin), (highs, margin)))
    return first.clip(-1e8, 1e8).astype(np.int32), last.clip(-1e8, 1e8).astype(np.int32) + 1


def _covered(first: Integers, last: Integers) -> Integers:
    """The tiles in any of some spans, by a table of differences."""
    low = first.min(axis=0)
    first, last = first - low, last - low
    table = np.zeros(last.max(axis=0) + 1, np.int32)
    for xs, zs, sign in ((first, first, 1), (first, last, -1), (last, first, -1), (last, last, 1)):
        np.add.at(table, (xs[:, 0], zs[:, 1]), sign)
    return np.ascontiguousarray(np.argwhere(table.cumsum(axis=0).cumsum(axis=1)) + low, np.int32)
