"""Published benchmarks with their true lengths, on one thread, beside the reference code for Polyanya. That code is not
run here: its times were taken once, as multiples of Detour's time for a path on the town, and are scaled by Detour's
time in this run.

The maps are in `$NAVAI_CORPUS/paths`. `combat2`, `arena2` and `brc202d` are from Sturtevant's Moving AI set (Dragon
Age: Origins), and `iron_harvest` from Harabor, Hechenberger and Jahn's. Each is an `.obj` of convex polygons, with a
`.csv` of `start_x,start_z,goal_x,goal_z,shortest`. navai's times include finding both ends on the mesh and making the
result's arrays. They leave out its landmark tables, which the first search builds and which have a row of their own.
"""

import statistics
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import navai
from benchmarks import scenes
from benchmarks.rows import Row, Target, cost_row, speed_row
from benchmarks.run import Run
from benchmarks.scenes import Floats
from benchmarks.timing import clocked, medians, seconds

_POLYANYA = {"combat2": 0.020, "arena2": 0.57, "brc202d": 2.6, "iron_harvest": None}
"""The time that the authors' code takes for a query, where it has been measured. 1 is Detour's on the town."""


def measure(run: Run) -> Iterator[Row]:
    timed: list[tuple[float, float, float]] = []
    for path in run.corpus_files(*(f"{name}.obj" for name in _POLYANYA), folder="paths"):
        yield from _one_map(run, path, timed)
    if timed:
        default, exact, theirs = map(statistics.geometric_mean, zip(*timed, strict=True))
        yield speed_row(f"Geometric mean of {len(timed)} maps: exact", exact, theirs, "Polyanya", 1)
        yield speed_row(f"Geometric mean of {len(timed)} maps: default", default, theirs, "Polyanya", 2.5)


def _one_map(run: Run, path: Path, timed: list[tuple[float, float, float]]) -> Iterator[Row]:
    mesh, name = navai.NavMesh.from_level(path), path.stem
    table = np.loadtxt(path.with_suffix(".csv"), delimiter=",", skiprows=1)
    starts, goals = np.insert(table[:, :2], 1, 0, axis=1), np.insert(table[:, 2:4], 1, 0, axis=1)
    streets = [scenes.street_points(run.town.ours, run.choose(2000, 300), seed) for seed in (1, 2)]
    yield Row(f"{name}: the first search", seconds(lambda: mesh.find_paths(starts[-8:], goals[-8:], threads=1)))
    default, exact, unit = medians(
        run.choose(7, 3),
        clocked(lambda: mesh.find_paths(starts, goals, threads=1)),
        clocked(lambda: mesh.find_paths(starts, goals, exact=True, threads=1)),
        lambda: run.town.theirs.find_paths(*streets).seconds / len(streets[0]),
    )
    default, exact, share = default / len(table), exact / len(table), _POLYANYA[name]
    for kind, time in (("exact", exact), ("default", default)):
        if share is None:
            yield cost_row(f"{name}: {kind}", time, unit, "Detour on the town")
        else:
            yield speed_row(f"{name}: {kind}", time, share * unit, "Polyanya")
    if share is not None:
        timed.append((default, exact, share * unit))
    yield from _excess(name, mesh.find_paths(starts, goals).lengths, table[:, 4])


def _excess(name: str, lengths: Floats, shortest: Floats) -> Iterator[Row]:
    excess = lengths[shortest > 0] / shortest[shortest > 0] - 1
    yield Row(f"{name}: default's mean excess", float(excess.mean()), target=Target("under", 0.003), unit="share")
    yield Row(f"{name}: default's worst excess", float(excess.max()), target=Target("at most", 0.05), unit="share")
