"""Whole steps of 50,000 wandering stock Guards in the 1 km town, with four players to find and fight. DetourCrowd holds
16,383 agents at most, so it moves 16,000 in the same town, with a goal each, and the two are compared by the time for
an agent. Its crowd is a third as dense, which favours it.

Each guard strolls within 20 m of where it started. The sides take turns of 24 steps after five simulated seconds, and a
step's time is the median of the turns' means. The 99th percentiles are of single steps: those of the turns, and then
those of the five seconds after every guard is sent to a point anywhere in the town, each over its own median.

What runs on one thread is a step's wall time outside the loops that the core shares between threads, so it includes all
Python and numpy. Its share is of the same steps in a copy of the world that has one thread, as Amdahl's law takes it. A
quick run has a tenth of the agents, in the 300 m town.
"""

from collections.abc import Iterator
from statistics import mean, median

import numpy as np

import navai
from benchmarks import scenes
from benchmarks.crowds import STEP, BaselineCrowd, Quarry
from benchmarks.groups.guards import ENDLESS_HEALTH, PLAYER_SHIFTS
from benchmarks.rows import Row, Target, cost_row, speed_row
from benchmarks.run import Meshes, Run
from benchmarks.timing import medians, seconds
from navai._native import core
from navai.behaviours import Guard

_TURN = 24
_RADIUS = 20.0
_EVEN = Target("under", 1.5)


class Wanderers:
    """Guards that stroll, and players who run round blocks.

    Attributes:
        times, serial_times: Of each step so far: all of it, and the part outside the core's shared loops.
    """

    def __init__(self, mesh: navai.NavMesh, count: int, threads: int | None = None) -> None:
        self.world, self._quarry, self._steps = navai.World(mesh, seed=1, threads=threads), Quarry(mesh), 0
        self.guards = self.world.spawn_many(scenes.street_points(mesh, count, seed=1), Guard())
        self.guards.wander(_RADIUS)
        self._players = self.world.spawn_many(self._quarry.at(0) + PLAYER_SHIFTS, team="player", external=True)
        self._players.health = ENDLESS_HEALTH
        self.times: list[float] = []
        self.serial_times: list[float] = []

    def run(self, steps: int = _TURN) -> float:
        """Take some steps, and return their mean time."""
        for _ in range(steps):
            self._steps += 1
            self._players.position = self._quarry.at(self._steps) + PLAYER_SHIFTS
            shared = core.seconds_in_shared_loops()
            self.times.append(seconds(lambda: self.world.step(STEP)))
            self.serial_times.append(self.times[-1] - (core.seconds_in_shared_loops() - shared))
        return mean(self.times[-steps:])


def measure(run: Run) -> Iterator[Row]:
    """The step's cost, how even it is, and how much of it more cores would not speed up."""
    count, their_count = run.choose((50_000, 16_000), (5000, 1600))
    turns, settling = run.choose((15, 300), (2, 60))
    town = run.town if run.quick else Meshes.beside("1 km town", scenes.bake_town(scenes.town(1000)))
    mesh, name = town.ours, f"{count:,} wandering"
    starts, goals = (scenes.street_points(mesh, count, seed) for seed in (1, 2))
    baseline = BaselineCrowd(town.theirs, mesh.settings, starts[:their_count], goals[:their_count])
    scene, alone = Wanderers(mesh, count), Wanderers(mesh, count, threads=1)
    scene.run(settling), alone.run(settling)
    for _ in range(_TURN):  # Its first step gives the orders.
        baseline.step()
    theirs, ours, on_one = medians(turns, lambda: mean(baseline.step() for _ in range(_TURN)), scene.run, alone.run)
    calm = scene.times[settling:]
    serial = float(np.median(np.reshape(scene.serial_times[settling:], (turns, _TURN)).mean(axis=1)))

    yield Row(f"{name}: a whole step", ours)
    peer = f"DetourCrowd, movement alone, {their_count:,}"
    yield speed_row(f"{name}: a whole step, for an agent", ours / count, theirs / their_count, peer, 25)
    yield Row(f"{name}: mean speed", float(np.linalg.norm(scene.guards.velocity, axis=1).mean()), unit="m/s")
    yield _evenness(f"{name}: 99th percentile", calm)
    yield cost_row(f"{name}: what runs on one thread", serial, on_one, "a step on one thread", Target("under", 0.2))
    yield Row(f"{name}: the call that gives all new orders", seconds(lambda: scene.guards.move_to(goals)))
    scene.run(settling)
    yield _evenness(f"{name}: 99th percentile after new orders", scene.times[-settling:])
    yield cost_row(
        f"{name}: median after new orders", median(scene.times[-settling:]), median(calm), "the median before"
    )
    yield Row(f"{name}: with a route by then", float(scene.guards.has_route.mean()), unit="share")


def _evenness(label: str, times: list[float]) -> Row:
    return cost_row(label, float(np.percentile(times, 99)), median(times), "the median", _EVEN)
