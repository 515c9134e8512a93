"""A baked surface with shapes placed on it. A change to the shapes costs only the tiles that they touch."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from navai._native import core
from navai.level import Level
from navai.navmesh._contents import Contents, Shape
from navai.navmesh._settings import MOST_TILES_ACROSS, Grid

Tile = tuple[int, int]

_KINDS = {
    "area": core.StampKind.AREA,
    "door": core.StampKind.DOOR,
    "hazard": core.StampKind.DOOR,
    "obstacle": core.StampKind.OBSTACLE,
}


@dataclass(frozen=True)
class Stamped:
    """A shape as the core needs it, and the tiles that it touches."""

    shape: Shape
    prism: core.Prism
    stamp: core.Stamp
    columns: range
    rows: range

    @classmethod
    def of(cls, shape: Shape, grid: Grid, areas: list[str]) -> "Stamped":
        """Convert a shape."""
        volume, settings = shape.volume, grid.settings
        prism = core.Prism(grid.origin, volume.outline, volume.bottom, volume.top)
        number = areas.index(shape.name) if shape.kind == "area" else shape.door
        # A cut's rounded corners reach a little past the radius, and a rebake depends on cells just past the tile.
        margin = settings.agent_radius * (1 if shape.in_voxels else 1.1) + 2.5 * settings.cell_size
        spans = []
        for axis, values in zip((0, 2), volume.outline.T.tolist(), strict=True):
            start = grid.origin[axis] + grid.corner[axis]
            first, last = (
                (value - start) // settings.tile_size for value in (min(values) - margin, max(values) + margin)
            )
            spans.append(range(int(max(first, -MOST_TILES_ACROSS)), int(min(last, MOST_TILES_ACROSS)) + 1))
        lasting = grid.crouch_area if settings.crouch_height else -1  # Agents go by it to crouch.
        return cls(shape, prism, core.Stamp(_KINDS[shape.kind], number, prism, lasting), *spans)


def unwalkable_stamps(shapes: Iterable[Shape], grid: Grid) -> list[core.Stamp]:
    """The level's unwalkable volumes, which Recast takes out as it does the level's walls."""
    return [Stamped.of(shape, grid, []).stamp for shape in shapes if shape.baked and shape.kind == "obstacle"]


def with_doors_and_areas(surface: core.Surface, contents: Contents, grid: Grid, threads: int) -> core.Surface:
    """A new bake with the level's doors and area volumes cut into it."""
    areas = list(contents.area_costs)
    stamps = [Stamped.of(shape, grid, areas).stamp for shape in contents.shapes.values() if shape.kind != "obstacle"]
    return surface.cut(surface, surface.tile_coordinates(), stamps, True, threads) if stamps else surface


class Placement:
    """Follows a navmesh's shapes. If `update` raises, make a new one."""

    def __init__(self, level: Level, grid: Grid, baked: core.Surface) -> None:
        self._level, self._grid, self._baked = level, grid, baked
        self.surface = self._uncut = baked
        self.stamped: dict[int, Stamped] = {}
        self._tiles = {(x, z) for x, z in baked.tile_coordinates()}
        self._in_tile: dict[Tile, set[int]] = {}

    def update(self, contents: Contents, threads: int) -> None:
        """Bring `surface` and `stamped` up to date."""
        shapes, areas = contents.shapes, list(contents.area_costs)
        gone = {number: old for number, old in self.stamped.items() if shapes.get(number) is not old.shape}
        for number, old in gone.items():
            del self.stamped[number]
            for tile in self._touched(old):
                self._in_tile[tile].discard(number)
        new = {n: Stamped.of(shapes[n], self._grid, areas) for n in sorted(shapes.keys() - self.stamped.keys())}
        self.stamped |= new
        for number, stamped in new.items():
            for tile in self._touched(stamped):
                self._in_tile.setdefault(tile, set()).add(number)

        moved = [each for each in (*gone.values(), *new.values()) if not each.shape.baked]
        if rebaked := {tile for each in moved if each.shape.in_voxels for tile in self._touched(each)}:
            self._rebake(sorted(rebaked), threads)
        if stale := sorted({tile for each in moved for tile in self._touched(each)}):
            stamps = [each.stamp for each in self._within(stale) if not (each.shape.baked or each.shape.in_voxels)]
            self.surface = self._uncut.cut(self.surface, stale, stamps, False, threads)

    def _touched(self, stamped: Stamped) -> list[Tile]:
        if len(stamped.columns) * len(stamped.rows) > len(self._tiles):
            return [(x, z) for x, z in self._tiles if x in stamped.columns and z in stamped.rows]
        return [(x, z) for x in stamped.columns for z in stamped.rows if (x, z) in self._tiles]

    def _within(self, tiles: list[Tile]) -> list[Stamped]:
        return [self.stamped[number] for number in sorted({n for tile in tiles for n in self._in_tile[tile]})]

    def _rebake(self, tiles: list[Tile], threads: int) -> None:
        """Makes again the polygons that a version 1 snapshot was taken on."""
        changed = [tile for tile in tiles if any(each.shape.in_voxels for each in self._within([tile]))]
        restored = sorted(set(tiles) - set(changed))
        stamps = [each.stamp for each in self._within(changed) if each.shape.baked or each.shape.in_voxels]
        try:
            self._uncut = self._baker.rebake(self._baked, self._uncut, changed, restored, stamps, threads)
        except (RuntimeError, ValueError):
            # No agent has stood on tiles that Recast cannot make, so any valid polygons will do.
            placed = [each.stamp for each in self._within(tiles) if each.shape.in_voxels]
            self._uncut = self._baked.cut(self._uncut, tiles, placed, True, threads)

    @cached_property
    def _baker(self) -> core.Baker:
        return self._grid.baker(self._level._tree, self._level._markup.areas)
