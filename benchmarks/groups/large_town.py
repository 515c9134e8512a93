"""The 1 km town, with 11.1 times the area of the usual one. Peak memory is that of a whole new process which generates
and bakes it.

That includes Python's own. A quick run uses 500 m.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import navai
from benchmarks import scenes
from benchmarks.groups.bake import bake_again
from benchmarks.memory import in_new_process, peak_bytes
from benchmarks.rows import Row, Target, cost_row, speed_row
from benchmarks.run import Run
from benchmarks.timing import clocked, medians


def measure(run: Run) -> Iterator[Row]:
    size = run.choose(1000, 500)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "town.nav")
        peak = in_new_process(_bake_and_save, size, path)
        mesh = navai.NavMesh.load(path)
        large, small, loading, loading_and_searching = medians(
            run.choose(3, 1),
            lambda: bake_again(mesh),
            lambda: medians(run.choose(3, 1), lambda: bake_again(run.town.ours))[0],
            clocked(lambda: navai.NavMesh.load(path)),
            clocked(
                lambda: navai.NavMesh.load(path).find_path(scenes.STREET, (size - scenes.BLOCK, 0, size - scenes.BLOCK))
            ),
        )
        file_size = path.stat().st_size
    name = f"{size:,} m town"
    yield cost_row(f"{name}: bake", large, small, "navai, 300 m", Target("under", 13))
    yield Row(f"{name}: peak memory", peak, target=Target("under", 1e9), unit="bytes")
    yield speed_row(f"{name}: load its .nav", loading, large, "navai, bake", 20)
    yield speed_row(f"{name}: load it and find a first path", loading_and_searching, large, "navai, bake")
    yield Row(f"{name}: size of its .nav", file_size, unit="bytes")


def _bake_and_save(size: float, path: Path) -> int:
    mesh = scenes.bake_town(scenes.town(size))
    peak = peak_bytes()
    mesh.save(path)
    return peak
