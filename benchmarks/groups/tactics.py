"""A small game on the courtyard: six Shooters who fight a player, and eight Guards who search. A run repeats exactly,
so each step's time is the least of three runs.

The player runs round the house and cannot die. Half of the Shooters are hurt after a third of the run and all after two
thirds, so that they reposition, flank, hide and peek. The Guards are sent to search one place, repeatedly.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import navai
from benchmarks.crowds import STEP
from benchmarks.rows import Row, cost_row
from benchmarks.run import Run
from benchmarks.timing import seconds
from navai.behaviours import Guard, Shooter

_LEVEL = Path(__file__).parents[2] / "examples" / "levels" / "courtyard.glb"
_GARDEN = (0, 0, 9)
_SEARCH_STEPS = 450

Game = Callable[[navai.World, int], Iterator[None]]
"""Sets a world up, and then yields before each of so many steps."""


def _gunfight(world: navai.World, steps: int) -> Iterator[None]:
    player = world.spawn(_GARDEN, team="player")
    player.health, player.max_speed = 1e6, 4
    player.patrol(world.mesh.level.routes["House round"].points)
    shooters = world.spawn_many(world.mesh.random_points(6, seed=1, reachable_from=_GARDEN), Shooter())
    for step in range(steps):
        if step in (steps // 3, 2 * steps // 3):
            shooters[: 3 if step == steps // 3 else 6].take_damage(5)
        yield


def _search(world: navai.World, steps: int) -> Iterator[None]:
    guards = world.spawn_many(world.mesh.random_points(8, seed=1, centre=_GARDEN, radius=6), Guard())
    for step in range(steps):
        if step % _SEARCH_STEPS == 0:
            navai.tactics.search(guards, _GARDEN, radius=15)
        yield


def _step_times(mesh: navai.NavMesh, game: Game, steps: int) -> list[float]:
    world = navai.World(mesh, seed=1)
    return [seconds(lambda: world.step(STEP)) for _ in game(world, steps)]


def measure(run: Run) -> Iterator[Row]:
    """Each game's mean and worst step, beside a frame."""
    mesh, steps = navai.bake(_LEVEL), run.choose(1800, 120)
    for name, game in (("6 Shooters", _gunfight), ("8 searching Guards", _search)):
        times = np.min([_step_times(mesh, game, steps) for _ in range(3)], axis=0)
        yield cost_row(f"{name}: mean step", float(times.mean()), STEP, "a 60 Hz frame")
        yield cost_row(f"{name}: worst step", float(times.max()), STEP, "a 60 Hz frame")
