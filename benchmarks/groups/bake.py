"""A tiled bake from triangles in memory, against plain Recast with the same cells and tiles. navai does more: it has
finer cell heights, reads the level's tags, builds a ray-casting tree and looks for islands inside solids.

`DetourMesh.bake` has the baseline's cell heights. Further sizes have their default cells, which on this town are
0.55 m for the ogre and 0.27 m for the rat.
"""

from collections.abc import Iterator

import navai
from benchmarks import scenes
from benchmarks.baseline import DetourMesh
from benchmarks.rows import Row, Target, cost_row, speed_row
from benchmarks.run import CORPUS_LEVELS, Meshes, Run
from benchmarks.timing import medians, seconds

_SIZES = {"ogre": {"agent_radius": 1.1, "agent_height": 3.2}, "rat": {"agent_radius": 0.15, "agent_height": 0.3}}


def measure(run: Run) -> Iterator[Row]:
    yield from _compare(run, run.town, one_thread_too=True)
    yield _three_sizes(run)
    for meshes in run.corpus_meshes(*run.choose(list(CORPUS_LEVELS), ["nav_test.obj", "dungeon.obj"])):
        yield from _compare(run, meshes, one_thread_too=False)


def bake_again(mesh: navai.NavMesh, threads: int | None = None) -> float:
    """The seconds that baking a mesh's level takes, on a copy, since a level keeps what a bake works out about it."""
    old, settings = mesh.level, mesh.settings
    level = navai.Level(old.vertices, old.triangles, nodes=old.nodes, triangle_nodes=old.triangle_nodes)
    return seconds(
        lambda: navai.bake(
            level,
            agent_radius=settings.agent_radius,
            agent_height=settings.agent_height,
            max_climb=settings.max_climb,
            max_slope=settings.max_slope,
            cell_size=settings.cell_size,
            cell_height=settings.cell_height,
            tile_size=settings.tile_size,
            threads=threads,
        )
    )


def _three_sizes(run: Run) -> Row:
    def bake(further: bool) -> float:
        level = scenes.town()
        return seconds(lambda: navai.bake(level, cell_size=scenes.TOWN_CELL_SIZE, sizes=_SIZES if further else None))

    three, one = medians(run.choose(5, 1), lambda: bake(True), lambda: bake(False))
    return cost_row("300 m town, with an ogre and a rat", three, one, "one size", Target("under", 2))


def _compare(run: Run, meshes: Meshes, one_thread_too: bool) -> Iterator[Row]:
    mesh = meshes.ours
    trials = [lambda: DetourMesh.bake(mesh.level, mesh.settings).seconds, lambda: bake_again(mesh)]
    if one_thread_too:
        trials.append(lambda: bake_again(mesh, threads=1))
    repeats = min(max(round(1 / meshes.theirs.seconds), 3), 25)  # Short bakes vary more.
    theirs, ours, *alone = medians(run.choose(5 if one_thread_too else repeats, 1), *trials)
    label = f"{meshes.name}, {mesh.settings.cell_size:.3g} m cells"
    yield speed_row(f"{label}: every core", ours, theirs, "Recast", 1.5)
    yield from (speed_row(f"{label}: one thread", time, theirs, "Recast") for time in alone)
