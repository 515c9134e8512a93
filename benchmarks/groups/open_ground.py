"""4,900 agents cross an open floor at 2 m/s, each to another's place, on one thread. navai takes 60 steps a second and
RVO2 takes 10. navai's time includes planning and reading every position from Python; RVO2's is of its own step alone.

The sides take turns of a simulated second, and the time is the median of 20. Progress shows whether a side is quick
because its agents stand still. It needs `pyrvo`. A quick run has 900 agents, for 3 s.
"""

from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from benchmarks.crowds import STEP, Crowd, NavaiCrowd, Rvo2Crowd
from benchmarks.groups.jams import SPEED, thin
from benchmarks.rows import Row, speed_row
from benchmarks.run import Run
from benchmarks.timing import Trial, medians

_PEER = "RVO2 at 10 Hz"


def measure(run: Run) -> Iterator[Row]:
    """What a simulated second costs, and how far it gets them."""
    if not find_spec("pyrvo"):
        return
    mesh, starts, goals = thin(run.choose(70, 30))
    crowds: list[Crowd] = [NavaiCrowd(mesh, starts, goals, SPEED, threads=1), Rvo2Crowd(starts, goals, SPEED, 6)]
    ours, theirs = medians(run.choose(20, 3), *map(_one_second, crowds))
    name = f"{len(starts):,} cross open ground"
    yield speed_row(f"{name}: a simulated second, on one thread", ours, theirs, _PEER, 2)
    before, *after = (np.linalg.norm(each - goals, axis=1).mean() for each in (starts, *(c.position for c in crowds)))
    yield Row(f"{name}: mean progress", float(before - after[0]), float(before - after[1]), _PEER, unit="m")


def _one_second(crowd: Crowd) -> Trial:
    return lambda: sum(crowd.step() for _ in range(round(1 / STEP)))
