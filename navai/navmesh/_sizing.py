"""Choosing cells and tiles for a level, and refusing one that is too large before anything is allocated."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from navai._arguments import Floats, as_choice, as_flag, as_number, as_points
from navai._errors import ArgumentError, BakeError
from navai._native import core
from navai.navmesh._outliers import outlier_advice
from navai.navmesh._settings import CROUCH_AREA, MOST_DEFAULT_PARTS, MOST_TILES_ACROSS, BakeSettings, Grid
from navai.navmesh._survey import Survey

COMFORTABLE_CELLS = 3e6  # About a second's bake. Default cells are as fine as fits in this.
_SPARE_CELLS = 5e5  # A further size may always have this many.
MOST_DEFAULT_CELLS = 64e6  # Past this a level is more likely in the wrong unit than meant.
MOST_CELLS = 2e9
MOST_CELLS_ACROSS = 200_000  # Beyond this, float32 cannot tell cells apart well enough.
_MOST_CELLS_OUT = 1_000_000  # From the middle of the level.
MOST_SOLO_CELLS_ACROSS = 3072
AUTO_SOLO_CELLS_ACROSS = 192
MOST_LAYERS = 8180  # Recast keeps a height in 13 bits.

# Designers use round numbers. Starting the grid this far into a cell keeps their walls and floors off the cells'
# own faces, where rounding would decide which side they fall.
_OFFSET = 0.43


@dataclass(frozen=True)
class Wishes:
    """`bake`'s checked arguments. None leaves a choice to us."""

    agent_radius: float
    agent_height: float
    max_climb: float
    max_slope: float
    cell_size: float | None
    cell_height: float | None
    tile_size: float | None
    min_island_area: float | None
    keep_enclosed: bool
    mode: str
    max_drop: float
    max_jump: float
    reachable_from: tuple[tuple[float, float, float], ...] | None
    crouch_height: float | None = None

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """One made from a caller's arguments or from a file's settings, which have the same ranges."""
        raw = cls(**values)
        radius = as_number("agent_radius", raw.agent_radius, least=1e-3, most=1e4)
        height = as_number("agent_height", raw.agent_height, least=1e-3, most=1e4)
        if (climb := as_number("max_climb", raw.max_climb, least=0)) >= height:
            raise ArgumentError(f"max_climb={climb:g} must be less than agent_height={height:g}; lower it")

        def optional(name: str, **limits: float) -> float | None:
            return None if values[name] is None else as_number(name, values[name], **limits)

        crouch = None if raw.crouch_height is None else as_number("crouch_height", raw.crouch_height)
        if crouch is not None and not max(climb, height / 4) < crouch < height:
            raise ArgumentError(
                f"crouch_height={crouch:g} must be less than agent_height={height:g}, and more than both a quarter of "
                f"that and max_climb={climb:g}; change it, or leave it out"
            )
        seeds = None if raw.reachable_from is None else as_points("reachable_from", raw.reachable_from).tolist()
        return cls(
            radius,
            height,
            climb,
            as_number("max_slope", raw.max_slope, least=0, most=85),
            optional("cell_size", least=radius / 32, most=radius * 8),
            optional("cell_height", least=height / 250, most=height / 3),
            optional("tile_size", above=0),
            optional("min_island_area", least=0),
            as_flag("keep_enclosed", raw.keep_enclosed),
            as_choice("mode", raw.mode, ("auto", "solo", "tiled")),
            as_number("max_drop", raw.max_drop, least=0),
            as_number("max_jump", raw.max_jump, least=0),
            None if seeds is None else tuple((x, y, z) for x, y, z in seeds),
            crouch,
        )


def plan_bake(survey: Survey, wishes: Wishes, main: BakeSettings | None = None) -> tuple[Grid, list[tuple[int, int]]]:
    """The grid, and the tiles that hold ground, in order of z and then x. A further size is planned beside `main`."""
    cell = wishes.cell_size or _default_cell_size(survey, wishes)
    if main and not wishes.cell_size:
        cell = _thrifty_cell_size(survey, wishes.agent_radius, cell, main.cell_size)
    low, high = survey.ground_bounds
    across = math.ceil(max(high[0] - low[0], high[2] - low[2]) / cell) + 2
    if across > MOST_CELLS_ACROSS:
        raise BakeError(
            f"{survey.extent}, which is {across:,} cells of {cell:g} m across; the limit is {MOST_CELLS_ACROSS:,}. "
            f"{survey.shrinking_advice}, or use a cell_size of {_rounded_up(cell * across / MOST_CELLS_ACROSS)} or more"
        )
    # The core works in float32 round the middle of all the level, walls and scenery included.
    layer = wishes.cell_height or wishes.agent_height / 72
    if (
        np.abs(np.subtract(survey.ground_bounds, survey.level._origin))
        > _MOST_CELLS_OUT * np.array([cell, 8 * layer, cell])
    ).any():
        raise BakeError(
            f"{survey.name} reaches too far from its ground for that to be placed exactly. {survey.shrinking_advice}"
        )
    solo = wishes.mode == "solo" or (
        wishes.mode == "auto" and not wishes.tile_size and across <= AUTO_SOLO_CELLS_ACROSS
    )
    if solo and across > MOST_SOLO_CELLS_ACROSS:
        raise BakeError(
            f"{survey.extent}, which is {across:,} cells of {cell:g} m across; a solo mesh holds "
            f'{MOST_SOLO_CELLS_ACROSS:,}. Use mode="tiled"'
        )
    tile_cells = across if solo else _tile_cells(wishes, cell)
    corner = low - (1 + _OFFSET) * cell if not solo else low - _OFFSET * cell
    tiles = _occupied_tiles(survey, corner, tile_cells * cell, across // tile_cells + 2)
    cells = len(tiles) * tile_cells**2
    if cells > (MOST_CELLS if wishes.cell_size else MOST_DEFAULT_CELLS):
        way_on = f"cells of {_rounded_up(cell * math.sqrt(cells / MOST_CELLS))} m" if cells > MOST_CELLS else None
        raise BakeError(
            f"{survey.extent}, which is {cells / 1e6:,.0f} million cells of {cell:g} m. {survey.shrinking_advice}. "
            + (
                f"To bake it whole, it needs {way_on}"
                if way_on
                else f"To bake it whole, set cell_size={cell:g} yourself"
            )
        )
    layer = _cell_height(survey, wishes, corner, tile_cells * cell, tiles)
    settings = BakeSettings(
        wishes.agent_radius,
        wishes.agent_height,
        wishes.max_climb,
        wishes.max_slope,
        cell,
        layer,
        tile_cells * cell,
        (2 * wishes.agent_radius) ** 2 if wishes.min_island_area is None else wishes.min_island_area,
        wishes.keep_enclosed,
        "solo" if solo else "tiled",
        wishes.max_drop,
        wishes.max_jump,
        wishes.reachable_from,
        wishes.crouch_height,
    )
    origin = survey.level._origin
    floor = math.floor(low[1]) - _OFFSET * layer
    start = float(corner[0]) - origin[0], floor - origin[1], float(corner[2]) - origin[2]
    crouch_area = _crouch_area(survey) if wishes.crouch_height else 0
    follows_slopes = main is not None or (settings._has_fine_cells and settings._rise_cells > 0)
    return Grid(settings, origin, start, crouch_area, measures_necks=True, follows_slopes=follows_slopes), tiles


def _crouch_area(survey: Survey) -> int:
    """It comes straight after the level's own areas, unless it is one of them."""
    number = [*survey.level._markup.area_costs, CROUCH_AREA].index(CROUCH_AREA)
    if number >= core.AREA_LIMIT:
        raise BakeError(f"{survey.name} has {number} areas, which leaves none for crouch_height; merge two of them")
    return number


def _default_cell_size(survey: Survey, wishes: Wishes) -> float:
    """A whole fraction of the radius, so that the mesh keeps from walls by no more than it must."""
    parts = next((n for n in (4, 3) if survey.ground_area * (n / wishes.agent_radius) ** 2 <= COMFORTABLE_CELLS), 2)
    if wishes.max_climb:
        # Recast takes ground for a ledge where it rises by more than the climb over two cells.
        steepest_cell = wishes.max_climb / (2 * max(math.tan(math.radians(wishes.max_slope)), 1e-6))
        parts = max(parts, min(math.ceil(wishes.agent_radius / steepest_cell - 1e-4), MOST_DEFAULT_PARTS))
    return wishes.agent_radius / parts


def _thrifty_cell_size(survey: Survey, radius: float, usual: float, main_cell: float) -> float:
    """Coarser than `usual` if a further size would add more than a quarter to the cells of a large bake."""
    wanted = math.sqrt(survey.ground_area / max(survey.ground_area / main_cell**2 / 4, _SPARE_CELLS))
    coarsest = radius / 2 if radius > 1.5 * main_cell else min(max(4 / 3 * main_cell, radius), 2 * radius)
    choices = usual, *(radius / parts for parts in (4, 3, 2, 1))
    return min([cell for cell in choices if cell >= max(wanted, usual)] + [coarsest])


def _tile_cells(wishes: Wishes, cell: float) -> int:
    if wishes.tile_size is None:
        return min(max(round(32 * wishes.agent_radius / cell), 64), 128)
    return checked_tile_cells(wishes.tile_size, cell)


def checked_tile_cells(tile_size: float, cell: float) -> int:
    """The cells across a tile of a tiled mesh."""
    cells = round(tile_size / cell)
    if not 16 <= cells <= 1024:
        raise ArgumentError(
            f"tile_size={tile_size:g} is {cells} cells of {cell:g} m; "
            f"it must be from {16 * cell:g} to {1024 * cell:g} m"
        )
    return cells


def _occupied_tiles(survey: Survey, corner: Floats, size: float, count: int) -> list[tuple[int, int]]:
    """Marks each ground triangle's box on a table of differences, so that a huge one costs no more than a small one."""
    if count > MOST_TILES_ACROSS:
        raise BakeError(f"{survey.extent}, which is {count:,} tiles across; the limit is 4,096. Use a larger tile_size")
    left, near = ((survey.ground_lows.T[::2] - corner[::2, None]) // size).astype(np.intp)
    right, far = ((survey.ground_highs.T[::2] - corner[::2, None]) // size).astype(np.intp) + 1
    table = np.zeros((far.max() + 1, right.max() + 1), np.int32)
    near, far = near * table.shape[1], far * table.shape[1]
    # numpy is many times as quick with one index as with two, and with a value of the table's own type.
    np.add.at(table.ravel(), np.concatenate([near + left, far + right]), np.int32(1))
    np.add.at(table.ravel(), np.concatenate([near + right, far + left]), np.int32(-1))
    occupied = table.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
    if np.count_nonzero(occupied) > 1_000_000:
        raise BakeError(f"{survey.extent}, which is over a million tiles. {survey.shrinking_advice}")
    return [(x, z) for z, x in np.argwhere(occupied).tolist()]


def _cell_height(survey: Survey, wishes: Wishes, corner: Floats, size: float, tiles: list[tuple[int, int]]) -> float:
    layer = wishes.cell_height or _dividing(wishes.max_climb, wishes.agent_height / 72)
    low, high = survey.level.bounds[:, 1]
    if high - low <= layer * MOST_LAYERS:
        return layer
    # Each tile counts its own heights, so only what stands in one tile has to fit.
    tallest, margin = 0.0, np.array([1, 0, 1]) * (wishes.agent_radius * 2 + size / 4)
    heights = survey.level.vertices[:, 1][survey.level.triangles]
    for x, z in tiles:
        start = np.array([corner[0] + x * size, low - 1, corner[2] + z * size])
        box = start - margin, start + margin + (size, high - low + 2, size)
        inside = survey.level._tree.overlapping(box[0].tolist(), box[1].tolist(), core.BLOCKS_BODIES)
        tallest = max(tallest, float(np.ptp(heights[inside])) if len(inside) else 0)
    needed = tallest / MOST_LAYERS
    if needed <= layer:
        return layer
    coarsest = min(wishes.max_climb or math.inf, wishes.agent_height / 4)
    if wishes.cell_height is None and needed <= coarsest:
        dividing = wishes.max_climb / math.floor(wishes.max_climb / needed) if wishes.max_climb else needed
        return dividing if dividing <= wishes.agent_height / 3 else needed
    raise BakeError(
        f"the level is {tallest:,.0f} m tall at one spot, and Recast holds {MOST_LAYERS:,} layers of cells; it needs "
        f"a cell_height of {_rounded_up(needed)} or more, or `bounds` in load_level to leave out the top or bottom"
        + (f". {culprit}" if (culprit := outlier_advice(survey.level)) else "")
    )


def _dividing(whole: float, most: float) -> float:
    """The largest size up to `most` that goes into `whole` exactly, unless that would be needlessly fine."""
    return whole / math.ceil(whole / most - 1e-4) if whole >= most / 2 else most


def _rounded_up(value: float) -> str:
    step = 10.0 ** (math.floor(math.log10(value)) - 1)
    return f"{math.ceil(value / step) * step:.2g}"
