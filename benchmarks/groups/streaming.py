"""The run of `examples/streamed_world.py`: 2,000 agents on 10 km of 64 m chunks, which another thread bakes.

A frame is a step and whatever streaming falls to it: making a chunk, preparing or applying a change, or spawning.
Frames follow each other at once, so the wait for a bake that a game's 1.2 s would have covered is not counted. Memory
is a new process's resident set, from a fifth of the way to the end. A quick run is 640 m.
"""

import runpy
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.memory import in_new_process, resident_bytes
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.timing import seconds

_EXAMPLE = Path(__file__).parents[2] / "examples" / "streamed_world.py"


def measure(run: Run) -> Iterator[Row]:
    metres = run.choose(10_000, 640)
    usual, applying, slowest_applying, slowest, growth = in_new_process(_walk, metres)
    yield Row("the slowest frame that applies a chunk", slowest_applying, target=Target("under", 1 / 60))
    yield cost_row("the median frame that applies a chunk", applying, usual, "navai, median frame")
    yield cost_row("the slowest frame", slowest, usual, "navai, median frame", Target("at most", 3))
    yield Row(f"memory gained over {metres:,} m", growth, target=Target("under", 5e6), unit="bytes")


def _walk(metres: int) -> tuple[float, float, float, float, int]:
    example = runpy.run_path(str(_EXAMPLE))
    walk, count = example["Walk"](), round(metres / (example["SPEED"] * example["STEP"]))
    times, applies, settled = np.ones(count), np.ones(count, np.bool_), 0
    for _ in range(60):  # Everyone sets off at once.
        walk.world.step(example["STEP"])
    for frame in range(count):
        if frame == count // 5:
            settled = resident_bytes()
        applies[frame] = walk.due
        if walk.due and walk.change:
            walk.change.wait()
        times[frame] = seconds(walk.frame)
    growth = max(resident_bytes() - settled, 0)
    return float(np.median(times)), float(np.median(times[applies])), times[applies].max(), times.max(), growth
