"""Moving a 1.2 m crate in the town, against baking the town again. Edits wait for the next query, so each move is timed
with a short path round the crate.

A jump goes anywhere in the town, and so rebakes tiles at both ends.
"""

from collections.abc import Iterator
from statistics import median

import numpy as np

from benchmarks import scenes
from benchmarks.groups.bake import bake_again
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.scenes import Floats
from benchmarks.timing import seconds

_SIDE = 1.2
_LIFT = np.array([0, _SIDE / 2, 0])
_PUSH = np.array([1.0, 0, 0])


def measure(run: Run) -> Iterator[Row]:
    mesh = scenes.bake_town(scenes.town())
    crate = mesh.add_box_obstacle(scenes.STREET + _LIFT, (_SIDE,) * 3)
    places = scenes.street_points(mesh, run.choose(200, 20), seed=1)
    mesh.find_path(places[0], places[1])

    def move(place: Floats) -> float:
        def work() -> None:
            crate.move_to(place + _LIFT)
            mesh.find_path(place - 2 * _PUSH, place + 2 * _PUSH)

        return seconds(work)

    bakes, jumps, pushes = [], [], []
    for batch in np.array_split(places, run.choose(5, 1)):
        bakes.append(bake_again(mesh))
        for place in batch:
            jumps.append(move(place))
            pushes.append(move(place + _PUSH))
    for label, times in (("push a crate 1 m", pushes), ("move it across the town", jumps)):
        yield cost_row(label, median(times), median(bakes), "navai, full bake", Target("under", 0.01))
