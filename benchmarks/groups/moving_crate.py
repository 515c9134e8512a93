"""A step in which one crate moves, against a calm step, with 10,000 followers in towns of 700 m and 2 km.

Calm steps are timed first, once everyone has a route. The crate is then pushed a little on every step, along a street
two blocks from the quarry, where many routes cross its tile. The towns take turns of 20 steps, and a step's time is the
median of the turns' means. A quick run has 1,000 followers, in towns of 200 and 300 m.
"""

from collections.abc import Iterator
from statistics import mean

import numpy as np

from benchmarks import scenes
from benchmarks.crowds import STEP, NavaiCrowd, Quarry
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.timing import medians, seconds

_TURN = 20
_MOST_PLANNING_TURNS = round(20 / STEP / _TURN)
_SIDE = 1.2
_PUSH = np.array([STEP, 0, 0])


class _Town:
    def __init__(self, size: float, followers: int) -> None:
        mesh = scenes.bake_town(scenes.town(size))
        quarry = Quarry(mesh)
        self._centre = quarry.at(0) + np.array([2 * scenes.BLOCK, _SIDE / 2, 0])
        self._crate = mesh.add_box_obstacle(self._centre, (_SIDE,) * 3)
        self._crowd = NavaiCrowd(mesh, scenes.street_points(mesh, followers, seed=1), quarry)
        for _ in range(_MOST_PLANNING_TURNS):
            self.calm_turn()
            if self._crowd.has_route.all():
                break

    def calm_turn(self) -> float:
        return mean(self._crowd.step() for _ in range(_TURN))

    def pushing_turn(self) -> float:
        return mean(seconds(self._push) + self._crowd.step() for _ in range(_TURN))

    def _push(self) -> None:
        self._centre = self._centre + _PUSH
        self._crate.move_to(self._centre)


def measure(run: Run) -> Iterator[Row]:
    sizes, turns = run.choose((700, 2000), (200, 300)), run.choose(9, 2)
    towns = [_Town(size, run.choose(10_000, 1000)) for size in sizes]
    calm = medians(turns, *(town.calm_turn for town in towns))
    pushing = medians(turns, *(town.pushing_turn for town in towns))
    for size, ours, usual in zip(sizes, pushing, calm, strict=True):
        yield cost_row(f"{size:,} m town: a step with a moved crate", ours, usual, "navai, calm", Target("under", 2.5))
    yield cost_row(f"that step in the {sizes[1]:,} m town", pushing[1], pushing[0], f"navai, {sizes[0]} m")
