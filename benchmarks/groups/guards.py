"""Whole steps of Guards in the town: sensing, thinking, planning and moving. DetourCrowd only moves as many agents,
with avoidance, to a goal each.

The patrolling guards each walk round the block that they start by, and four players run round blocks of their own.
Meters run, but so slowly that the guards keep to their routes. A second row has the usual meters and players who cannot
die, so that a growing part of the town is investigating, shouting and shooting. The two teams are mixed through the
streets, and nobody's health runs out. A step's time is the median of the means of turns of 24 steps, which holds four
turns to sense and think for every guard. A quick run has a fifth as many.
"""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import navai
from benchmarks import scenes
from benchmarks.crowds import STEP, BaselineCrowd, Quarry
from benchmarks.rows import Row, Target, cost_row, speed_row
from benchmarks.run import Run
from benchmarks.scenes import BLOCK
from benchmarks.timing import Trial, medians
from navai.behaviours import Guard

UNWARY: dict[str, Any] = {
    "vision": {"near_detection_time": 600, "far_detection_time": 600},
    "hearing": {"footstep_time": 600},
}
_TURN = 24
_PLAYERS = 4
ENDLESS_HEALTH = 1e6
_CORNERS = BLOCK * np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)])
PLAYER_SHIFTS = BLOCK * np.array([(-3, 0, -3), (3, 0, -3), (3, 0, 3), (-3, 0, 3)])


class Patrols:
    """Guards that walk round blocks, and players who run round others."""

    def __init__(self, mesh: navai.NavMesh, count: int, guard: Guard, threads: int | None = None) -> None:
        self.world, self._quarry, self._steps = navai.World(mesh, seed=1, threads=threads), Quarry(mesh), 0
        starts = scenes.street_points(mesh, count, seed=1)
        self.guards = self.world.spawn_many(starts, guard)
        corners, blocks = np.unique(starts // BLOCK * BLOCK * (1, 0, 1), axis=0, return_inverse=True)
        for number, corner in enumerate(corners):
            self.guards[blocks.ravel() == number].patrol(corner + _CORNERS, stops=[0])
        self._players = self.world.spawn_many(self._quarry.at(0) + PLAYER_SHIFTS, team="player", external=True)
        self._players.health = ENDLESS_HEALTH

    def step(self) -> None:
        """Move the players, and then the world."""
        self._steps += 1
        self._players.position = self._quarry.at(self._steps) + PLAYER_SHIFTS
        self.world.step(STEP)


class Battle:
    """Two teams of guards, mixed through the streets."""

    def __init__(self, mesh: navai.NavMesh, count: int, threads: int | None = None) -> None:
        self.world, guard = navai.World(mesh, seed=1, threads=threads), Guard(agent={"health": ENDLESS_HEALTH})
        for seed, team in enumerate(("red", "blue"), 1):
            angles = np.random.default_rng(seed).uniform(0, 2 * np.pi, count)
            facings = np.column_stack([np.sin(angles), np.zeros(count), np.cos(angles)])
            self.world.spawn_many(scenes.street_points(mesh, count, seed), guard, team=team, facing=facings)
        self.guards = self.world.agents

    def step(self) -> None:
        """Advance the world."""
        self.world.step(STEP)


def measure(run: Run) -> Iterator[Row]:
    """Many guards and a few targets, many of both, and a few of each."""
    mesh, count, turns = run.town.ours, run.choose(10_000, 2000), run.choose(7, 1)
    patrols, pursuit = Patrols(mesh, count, Guard(**UNWARY)), Patrols(mesh, count, Guard())
    battle, few = Battle(mesh, count // 4), Patrols(mesh, 8, Guard())
    starts, goals = (scenes.street_points(mesh, count, seed) for seed in (1, 2))
    baseline = BaselineCrowd(run.town.theirs, mesh.settings, starts, goals)
    for scene in (patrols, pursuit, battle, few):
        for _ in range(run.choose(300, 120)):  # Routes are planned, and meters fill.
            scene.step()
    theirs, ours, pursuing, fighting, small = medians(
        turns,
        lambda: sum(baseline.step() for _ in range(_TURN)) / _TURN,
        *(mean_step(scene) for scene in (patrols, pursuit, battle, few)),
    )
    name, teams = f"{count:,} patrolling, {_PLAYERS} targets", f"two teams of {count // 4:,}"
    yield speed_row(f"{name}: a whole step", ours, theirs, "DetourCrowd, movement alone", 10)
    yield Row(f"{name}: mean speed", float(np.linalg.norm(patrols.guards.velocity, axis=1).mean()), unit="m/s")
    yield speed_row(f"{name}, in pursuit: a whole step", pursuing, theirs, "DetourCrowd, movement alone", 15)
    yield Row(f"{name}, in pursuit: off their routes", float(np.mean(pursuit.guards.state != "idle")), unit="share")
    yield cost_row(f"{teams}: a whole step", fighting, ours, "navai, patrolling", Target("under", 3))
    yield Row(f"{teams}: in combat", float(np.mean(battle.guards.state == "in_combat")), unit="share")
    yield cost_row("8 patrolling: a whole step", small, STEP, "a 60 Hz frame", Target("under", 0.02))


def mean_step(scene: Patrols | Battle) -> Trial:
    """Times a turn of steps."""

    def trial() -> float:
        start = time.perf_counter()
        for _ in range(_TURN):
            scene.step()
        return (time.perf_counter() - start) / _TURN

    return trial
