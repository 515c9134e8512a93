"""Steps of 1/60 s in the town, with giving orders and reading every position, against DetourCrowd with avoidance. Mean
speed shows whether a side is quick because its agents stand still. The 99th percentile is of navai's first 1,200 steps,
the order included.

The sides take turns of 20 steps. A step's time is the median of the turns' means, so work that is done only on some
steps still counts. A quick run has 2,000 agents for 10,000.
"""

import math
from collections.abc import Iterator
from statistics import median

import numpy as np

import navai
from benchmarks import scenes
from benchmarks.crowds import STEP, BaselineCrowd, Crowd, NavaiCrowd, Quarry
from benchmarks.rows import Row, Target, cost_row, speed_row
from benchmarks.run import Run
from benchmarks.scenes import Floats

_PEER = "DetourCrowd"
_TURN = 20
_TWO_SECONDS = round(2 / STEP)
_PACKED_SPACING = 0.85  # Bodies are 0.8 m wide.
_WALKED = 0.5  # Metres along the ground after which an agent has plainly set off.


class _Record:
    """A crowd, and what each of its steps took and did."""

    def __init__(self, crowd: Crowd) -> None:
        self.crowd, self.starts = crowd, crowd.position
        self.times: list[float] = []
        self.speeds: list[float] = []
        self.routed: list[int] = []
        self.ever_routed = np.zeros(len(self.starts), np.bool_)
        self.walked = np.zeros(len(self.starts))

    def advance(self, steps: int) -> None:
        for _ in range(steps):
            before = self.crowd.position
            self.times.append(self.crowd.step())
            strides = np.linalg.norm(self.crowd.position - before, axis=1)
            self.walked += strides
            self.speeds.append(float(strides.mean()) / STEP)
            self.ever_routed |= self.crowd.has_route
            self.routed.append(int(self.ever_routed.sum()))

    def step_time(self, first: int) -> float:
        return float(np.median(np.reshape(self.times[first:], (-1, _TURN)).mean(axis=1)))

    def steps_until_all_routed(self) -> float:
        return self.routed.index(len(self.starts)) + 1 if self.ever_routed.all() else math.inf

    def under_way(self) -> int:
        """Agents that have had a whole route and have walked, even if only to give way."""
        return int((self.ever_routed & (self.walked > _WALKED)).sum())


def measure_following(run: Run) -> Iterator[Row]:
    """One moving target, with the crowd spread over the streets, and with it already packed round the target."""
    mesh, count, steps = run.town.ours, run.choose(10_000, 2000), run.choose(160, 60)
    quarry = Quarry(mesh)
    layouts = {"spread": scenes.street_points(mesh, count, seed=1), "dense": _packed(mesh, quarry.at(0), count)}
    for layout, starts in layouts.items():
        name = f"{count:,} following, {layout}"
        ours, theirs = _both(run, starts, quarry)
        _take_turns(ours, theirs, steps)
        yield from _step_rows(name, ours, theirs, first=_TURN, at_least=20)
        waits = ours.steps_until_all_routed(), theirs.steps_until_all_routed()
        yield Row(f"{name}: until all have a route", *waits, _PEER, None, Target("at most", 5), "steps")
        yield Row(f"{name}: with a route by step {steps}", ours.routed[-1], theirs.routed[-1], _PEER, unit="count")
        yield from _steadiness(run, name, ours)


def measure_goals(run: Run) -> Iterator[Row]:
    """A random goal each. The first 2 s, in which routes are planned, are timed as a plain mean."""
    count = run.choose(10_000, 2000)
    name = f"{count:,} with a goal each"
    ours, theirs = _with_goals(run, count)
    _take_turns(ours, theirs, _TWO_SECONDS)
    means = float(np.mean(ours.times)), float(np.mean(theirs.times))
    yield speed_row(f"{name}: a step in the first 2 s", *means, _PEER, 10)
    yield Row(f"{name}: with a whole route after 2 s", ours.routed[-1], theirs.routed[-1], _PEER, unit="count")
    moving = ours.under_way(), theirs.under_way()
    yield Row(f"{name}: under way after 2 s", *moving, _PEER, None, Target("at least", count), "count")
    _take_turns(ours, theirs, run.choose(100, 20))
    yield from _step_rows(f"{name}, later", ours, theirs, first=_TWO_SECONDS, at_least=10)
    yield from _steadiness(run, name, ours)


def measure_small(run: Run) -> Iterator[Row]:
    """100 agents, where the cost of calling from Python shows."""
    mesh = run.town.ours
    following = _both(run, scenes.street_points(mesh, 100, seed=1), Quarry(mesh))
    for name, (ours, theirs) in (("100 with a goal each", _with_goals(run, 100)), ("100 following", following)):
        _take_turns(ours, theirs, run.choose(1200, 200))
        yield from _step_rows(name, ours, theirs, first=_TURN, at_least=1)


def _both(run: Run, starts: Floats, order: Floats | Quarry) -> tuple[_Record, _Record]:
    mesh = run.town.ours
    mesh.find_path(starts[0], starts[1])  # Its tables are built once for the mesh; the paths group times that.
    return _Record(NavaiCrowd(mesh, starts, order)), _Record(
        BaselineCrowd(run.town.theirs, mesh.settings, starts, order)
    )


def _with_goals(run: Run, count: int) -> tuple[_Record, _Record]:
    """Goals are over 10 m from their starts, so that every agent has somewhere to go."""
    starts, goals = (scenes.street_points(run.town.ours, 2 * count, seed) for seed in (1, 2))
    far = np.flatnonzero(np.linalg.norm(goals - starts, axis=1) > 10)[:count]
    return _both(run, starts[far], goals[far])


def _packed(mesh: navai.NavMesh, centre: Floats, count: int) -> Floats:
    """The places of a hexagonal lattice that are the shortest walk from `centre`, leaving room for the target."""
    reach = math.ceil(1.2 * math.sqrt(count))
    columns, rows = (axis.ravel() for axis in np.mgrid[-reach:reach, -reach:reach])
    lattice = centre + _PACKED_SPACING * np.column_stack([columns + rows % 2 / 2, 0 * rows, rows * math.sqrt(3) / 2])
    lattice = lattice[mesh.nearest_points(lattice, max_distance=0.01).found]
    walks = mesh.distances(centre, lattice)
    nearest = np.argsort(np.where(walks < 2, np.inf, walks))[:count]
    # Agents spawn in no particular order, so neither side is handed neighbours that are also neighbours in memory.
    places: Floats = lattice[np.random.default_rng(1).permutation(nearest)]
    return places


def _take_turns(ours: _Record, theirs: _Record, steps: int) -> None:
    for _ in range(steps // _TURN):
        ours.advance(_TURN)
        theirs.advance(_TURN)


def _step_rows(name: str, ours: _Record, theirs: _Record, first: int, at_least: float) -> Iterator[Row]:
    yield speed_row(f"{name}: a step", ours.step_time(first), theirs.step_time(first), _PEER, at_least)
    speeds = float(np.mean(ours.speeds[first:])), float(np.mean(theirs.speeds[first:]))
    yield Row(f"{name}: mean speed", *speeds, _PEER, unit="m/s")


def _steadiness(run: Run, name: str, ours: _Record) -> Iterator[Row]:
    times = ours.times + [ours.crowd.step() for _ in range(run.choose(1200, 200) - len(ours.times))]
    usual = median(times)
    yield cost_row(
        f"{name}: 99th-percentile step", float(np.percentile(times, 99)), usual, "navai, median", Target("under", 2)
    )
    yield cost_row(f"{name}: longest step", max(times), usual, "navai, median")
