"""Batches of 200,000 nearly level rays from eye height, against embreex, which uses one thread.

Rays leave random points of the navmesh, in random directions within about 15 degrees of level. Both sides return each
hit's distance, triangle and normal. embreex is handed float32, converted outside the timing. A quick run has a tenth as
many.
"""

from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

import navai
from benchmarks.rows import Row, speed_row
from benchmarks.run import Run
from benchmarks.timing import clocked, medians

_EYE_HEIGHT = 1.6


def measure(run: Run) -> Iterator[Row]:
    if find_spec("embreex") is None:
        run.notes.append("Skipped: embreex is not installed. It exists only for x86-64.")
        return
    yield from _compare(run, run.town.name, run.town.ours)
    for path in run.corpus_files("proto_level.glb", *run.choose(("zdm2.glb",), ())):
        yield from _compare(run, path.name, navai.bake(path, cell_size=0.2))


def _compare(run: Run, name: str, mesh: navai.NavMesh) -> Iterator[Row]:
    from embreex.mesh_construction import TriangleMesh
    from embreex.rtcore_scene import EmbreeScene

    level, count = mesh.level, run.choose(200_000, 20_000)
    origins = mesh.random_points(count, seed=1) + np.array([0, _EYE_HEIGHT, 0])
    random = np.random.default_rng(1)
    bearings = random.uniform(0, 2 * np.pi, count)
    directions = np.column_stack([np.cos(bearings), random.uniform(-0.27, 0.27, count), np.sin(bearings)])
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    scene = EmbreeScene()
    TriangleMesh(scene, level.vertices.astype(np.float32), level.triangles.copy())
    narrow = origins.astype(np.float32), directions.astype(np.float32)

    # This also lets both sides build their trees before the timing.
    found = scene.run(*narrow, output=1)
    distances = np.where(found["primID"] >= 0, found["tfar"], np.inf)
    agreeing = np.isclose(level.raycasts(origins, directions).distances, distances, rtol=0, atol=0.01)

    ours, alone, theirs = medians(
        run.choose(7, 3),
        clocked(lambda: level.raycasts(origins, directions)),
        clocked(lambda: level.raycasts(origins, directions, threads=1)),
        clocked(lambda: scene.run(*narrow, output=1)),
    )
    yield speed_row(f"{name}: a ray", ours / count, theirs / count, "embreex", 1)
    yield speed_row(f"{name}: on one thread", alone / count, theirs / count, "embreex")
    yield Row(f"{name}: answers within 1 cm of embreex's", float(agreeing.mean()), unit="share")
