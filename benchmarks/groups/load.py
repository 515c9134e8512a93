"""From a file to world-space triangles, against trimesh with its clean-up and materials switched off."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import trimesh

import navai
from benchmarks.rows import Row, Target, speed_row
from benchmarks.run import Run
from benchmarks.scenes import Floats
from benchmarks.timing import clocked, medians

_MANY_NODES = "proto_level.glb"


def measure(run: Run) -> Iterator[Row]:
    for path in run.corpus_files(_MANY_NODES, "zdm2.glb", "dungeon.obj"):
        level = navai.load_level(path)
        _load_with_trimesh(path)  # Neither side's imports are timed.
        trials = clocked(partial(navai.load_level, path)), clocked(partial(_load_with_trimesh, path))
        ours, theirs = medians(run.choose(11, 3), *trials)
        nodes = f" in {len(level.nodes):,} nodes" if len(level.nodes) > 1 else ""
        label = f"{path.name}: {len(level.triangles):,} triangles{nodes}"
        yield speed_row(label, ours, theirs, "trimesh", 1 if path.name == _MANY_NODES else None)
    for path in run.corpus_files("lq_e1m1.map"):
        level = navai.load_level(path)
        (seconds,) = medians(run.choose(7, 3), clocked(partial(navai.load_level, path)))
        yield Row(
            f"{path.name}: 3,258 brushes to {len(level.triangles):,} triangles", seconds, target=Target("under", 2)
        )


def _load_with_trimesh(path: Path) -> tuple[Floats, Floats]:
    """`Scene.to_mesh` would be shorter, but it copies and merges more than a level needs."""
    scene = trimesh.load_scene(path, process=False, skip_materials=True)
    vertices, triangles, count = [], [], 0
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        part = scene.geometry[name]
        vertices.append(np.asarray(part.vertices) @ matrix[:3, :3].T + matrix[:3, 3])
        triangles.append(np.asarray(part.faces) + count)
        count += len(vertices[-1])
    return np.concatenate(vertices), np.concatenate(triangles)
