"""Routes between random points that both sides can join, each on its own mesh; excess is mean length beyond navai's
`exact=True`. navai's landmark tables cut long searches, and small levels have little to cut. Recast's mesh of
`proto_level.glb` is in many pieces, which leaves a very small batch of short routes.

Detour's side is findNearestPoly, findPath and findStraightPath. The exact route is the shortest on navai's mesh, so
Detour's excess also holds the small differences between the two meshes. The tables that navai builds for its first
search are timed in a row of their own.
"""

import pickle
from collections.abc import Iterator

import numpy as np

import navai
from benchmarks import scenes
from benchmarks.rows import Row, Target, cost_row, speed_row
from benchmarks.run import Meshes, Run
from benchmarks.scenes import Floats
from benchmarks.timing import clocked, medians, seconds

_LOWEST_ROOF = 3.0


def measure(run: Run) -> Iterator[Row]:
    count, repeats = run.choose(4000, 500), run.choose(7, 3)
    starts, goals = _pairs(run.town, count)
    yield from _batch(run.town, starts, goals, repeats, on_all=8)
    yield _first_search(run.town, starts[0], goals[0], repeats)
    yield from _unreachable(run.town, starts, goals, repeats)
    for meshes in run.corpus_meshes("nav_test.obj", "dungeon.obj", *run.choose(("proto_level.glb",), ())):
        starts, goals = _pairs(meshes, count)
        yield from _batch(meshes, starts, goals, repeats, on_all=1.5)
        if meshes.name == "nav_test.obj":
            yield _single_calls(meshes, starts, goals, repeats)


def _pairs(meshes: Meshes, count: int) -> tuple[Floats, Floats]:
    """Starts and goals on the largest island."""
    samples = meshes.ours.random_points(500, seed=0)
    islands = meshes.ours.islands_at(samples)
    home = samples[np.argmax(islands == np.bincount(islands).argmax())]
    starts, goals = (meshes.ours.random_points(count, seed=seed, reachable_from=home) for seed in (1, 2))
    joined = meshes.theirs.find_paths(starts, goals).complete & meshes.ours.find_paths(starts, goals).complete
    return starts[joined], goals[joined]


def _subject(meshes: Meshes, starts: Floats) -> str:
    return f"{meshes.name}, {len(starts):,} pairs"


def _batch(meshes: Meshes, starts: Floats, goals: Floats, repeats: int, on_all: float) -> Iterator[Row]:
    mesh, count = meshes.ours, len(starts)
    ours, alone, theirs = medians(
        repeats,
        clocked(lambda: mesh.find_paths(starts, goals)),
        clocked(lambda: mesh.find_paths(starts, goals, threads=1)),
        lambda: meshes.theirs.find_paths(starts, goals).seconds,
    )
    name = _subject(meshes, starts)
    yield speed_row(f"{name}: a path in a batch", ours / count, theirs / count, "Detour", on_all)
    yield speed_row(f"{name}: on one thread", alone / count, theirs / count, "Detour", 1)
    shortest = mesh.find_paths(starts, goals, exact=True).lengths
    our_excess = float(np.mean(mesh.find_paths(starts, goals).lengths / shortest)) - 1
    their_excess = float(np.mean(meshes.theirs.find_paths(starts, goals).lengths / shortest)) - 1
    yield Row(f"{name}: excess length", our_excess, their_excess, "Detour", None, Target("under", 0.003), "share")


def _first_search(meshes: Meshes, start: Floats, goal: Floats, repeats: int) -> Row:
    def trial() -> float:
        fresh: navai.NavMesh = pickle.loads(pickle.dumps(meshes.ours))
        return seconds(lambda: fresh.find_path(start, goal))

    return Row(f"{meshes.name}: the first search of a new mesh", medians(repeats, trial)[0])


def _unreachable(town: Meshes, starts: Floats, goals: Floats, repeats: int) -> Iterator[Row]:
    """The goals are on roofs. Both sides return a route to the nearest place that they can reach."""
    mesh, count = town.ours, len(starts)
    anywhere = mesh.random_points(8 * count, seed=3)
    roofs = anywhere[(anywhere[:, 1] > _LOWEST_ROOF) & ~mesh.are_reachable(scenes.STREET, anywhere)][:count]
    few = count // 10  # Detour searches the whole island for each.
    ends = mesh.nearest_points(roofs, reachable_from=scenes.STREET).points
    unreachable, reachable, same_ends, theirs = medians(
        repeats,
        lambda: seconds(lambda: mesh.find_paths(starts, roofs)) / count,
        lambda: seconds(lambda: mesh.find_paths(starts, goals)) / count,
        lambda: seconds(lambda: mesh.find_paths(starts, ends)) / count,
        lambda: town.theirs.find_paths(starts[:few], roofs[:few]).seconds / few,
    )
    label = f"{_subject(town, starts)}: an unreachable goal"
    yield cost_row(label, unreachable, reachable, "navai, reachable", Target("at most", 1))
    yield cost_row(f"{label}, like for like", unreachable, same_ends, "navai, to where those routes end")
    yield speed_row(f"{label}, both sides", unreachable, theirs, "Detour")


def _single_calls(meshes: Meshes, starts: Floats, goals: Floats, repeats: int) -> Row:
    """navai pays for a Python loop and a `Path` each time; Detour's loop is in C++."""
    pairs, mesh = list(zip(starts, goals, strict=True)), meshes.ours

    def one_by_one() -> None:
        for start, goal in pairs:
            mesh.find_path(start, goal)

    ours, theirs = medians(repeats, clocked(one_by_one), lambda: meshes.theirs.find_paths(starts, goals).seconds)
    label = f"{_subject(meshes, starts)}: one find_path call"
    return cost_row(label, ours / len(pairs), theirs / len(pairs), "Detour", Target("under", 3))
