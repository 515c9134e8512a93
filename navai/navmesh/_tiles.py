"""Running Recast on tiles: on threads here, or in blocks on an executor's workers."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from navai._archive import Arrays
from navai._arguments import Floats, Integers
from navai._errors import BakeError
from navai._jobs import run_jobs
from navai._native import core
from navai.level import Level
from navai.navmesh._contents import Contents, Shape
from navai.navmesh._placing import Tile, unwalkable_stamps
from navai.navmesh._settings import Grid

Progress = Callable[[int, int], object]

_PROGRESS_INTERVAL = 0.1
_FEW_TRIANGLES, _FEW_CELLS = 1500, 100_000  # Too little work to be worth starting a thread for.
_WIDEST_BLOCK = 1024  # Cells. That is a few tenths of a second's work, which is all that a stopped bake leaves running.
_FEWEST_BLOCKS = 32
_BLOCKS_AT_ONCE = 512


@contextmanager
def building_tree(level: Level, threads: int) -> Iterator[None]:
    """Has another thread build the level's ray tree meanwhile. If that fails, so will the tree's first use."""
    if threads == 1 or len(level.triangles) < _FEW_TRIANGLES:
        yield
        return
    _ = level._origin, level._markup  # Made here, so that the two threads do not both make them.
    with ThreadPoolExecutor(1) as runner:
        runner.submit(lambda: level._tree)
        yield


def bake_tiles(
    level: Level, grid: Grid, contents: Contents, tiles: list[Tile], threads: int, progress: Progress
) -> core.Surface:
    """Recast runs on a thread of its own, so that this one can report and be interrupted, unless the job is tiny."""
    baker = grid.baker(level._tree, level._markup.areas)
    stamps = unwalkable_stamps(contents.shapes.values(), grid)
    if len(level.triangles) < _FEW_TRIANGLES and len(tiles) * grid.settings._tile_cells**2 < _FEW_CELLS:
        with _in_words(grid):
            return baker.bake(tiles, stamps, threads)
    with ThreadPoolExecutor(1) as runner:
        try:
            job = runner.submit(baker.bake, tiles, stamps, threads)
            runner.shutdown(wait=False)  # So that its thread ends with the job, and need not be woken for that.
            while not wait([job], _PROGRESS_INTERVAL).done:
                progress(baker.tiles_done, len(tiles))
        finally:
            baker.cancel()
    with _in_words(grid):
        return job.result()


def spread_tiles(
    level: Level,
    grid: Grid,
    contents: Contents,
    tiles: list[Tile],
    threads: int,
    progress: Progress,
    executor: Executor,
) -> core.Surface:
    """The same surface as `bake_tiles` gives."""
    baker = grid.baker(level._tree, level._markup.areas)
    parts: list[core.Surface] = []
    done = 0

    def keep(block: _Block, arrays: Arrays) -> None:
        nonlocal done
        parts.append(
            core.Surface.from_arrays(grid.origin, grid.layout(), level=None, more_doors=(), snap=False, **arrays)
        )
        done += len(block.tiles)

    run_jobs(
        _bake_block,
        _blocks(level, grid, contents, baker, tiles),
        keep,
        lambda: progress(done, len(tiles)),
        executor=executor,
        processes=threads,
        at_once=_BLOCKS_AT_ONCE,
    )
    return baker.join(parts, threads)


@dataclass(frozen=True, eq=False)
class _Block:
    """Neighbouring tiles, and only the triangles and shapes that can touch them, in the level's own order."""

    grid: Grid
    tiles: list[Tile]
    vertices: Floats
    triangles: Integers
    triangle_areas: NDArray[np.uint8]
    shapes: list[Shape]


def _blocks(level: Level, grid: Grid, contents: Contents, baker: core.Baker, tiles: list[Tile]) -> Iterator[_Block]:
    settings, shapes = grid.settings, [shape for shape in contents.shapes.values() if shape.kind == "obstacle"]
    side = max(min(_WIDEST_BLOCK // settings._tile_cells, math.isqrt(len(tiles) // _FEWEST_BLOCKS)), 1)
    groups: dict[Tile, list[Tile]] = defaultdict(list)
    for x, z in tiles:
        groups[x // side, z // side].append((x, z))
    reach = settings.agent_radius + settings.cell_size
    lows = np.reshape([shape.volume.outline.min(axis=0) - reach for shape in shapes], (-1, 2))
    highs = np.reshape([shape.volume.outline.max(axis=0) + reach for shape in shapes], (-1, 2))
    for group in groups.values():
        boxes = np.array([baker.surroundings(tile) for tile in group])
        low, high = boxes[:, :2].min(axis=0) - settings.cell_size, boxes[:, 2:].max(axis=0) + settings.cell_size
        bottom, top = level.bounds[:, 1] + (-1, 1)
        near = level._tree.overlapping([low[0], bottom, low[1]], [high[0], top, high[1]], core.BLOCKS_BODIES)
        used, corners = np.unique(level.triangles[near], return_inverse=True)
        yield _Block(
            grid,
            group,
            level.vertices[used],
            corners.reshape(-1, 3).astype(np.int32),
            level._markup.areas[near],
            [shapes[index] for index in np.flatnonzero(((lows <= high) & (highs >= low)).all(axis=1))],
        )


def _bake_block(block: _Block) -> Arrays:
    grid, solid = block.grid, np.full(len(block.triangles), core.BLOCKS_BODIES, np.uint8)
    baker = grid.baker(core.GeometryTree(grid.origin, block.vertices, block.triangles, solid), block.triangle_areas)
    stamps = unwalkable_stamps(block.shapes, grid)
    with _in_words(grid):
        return baker.bake(block.tiles, stamps, 1).to_arrays()


@contextmanager
def _in_words(grid: Grid) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError) as error:
        remedy = 'use mode="tiled"' if grid.settings.mode == "solo" else "try a smaller tile_size or another cell_size"
        if "floors above each other" in str(error):
            remedy = "give load_level `bounds` that hold fewer storeys, or `exclude` those that nobody visits"
        raise BakeError(f"Recast could not bake {error}; {remedy}") from None
