"""100,000 agents against 10,000 in the 1 km town; DetourCrowd cannot hold so many. The larger crowd is also ten times
as dense, so each agent has more neighbours to avoid.

The two worlds take turns of 20 steps, as in the other crowd groups, once their agents all have routes or 10 simulated
seconds have passed. Memory is the growth of a new process's resident set, from a loaded and searched mesh to that same
moment, divided by the agents. A quick run has a tenth of the agents, in the 300 m town.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import navai
from benchmarks import scenes
from benchmarks.crowds import STEP, NavaiCrowd, Quarry
from benchmarks.memory import in_new_process, resident_bytes
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.scenes import Floats
from benchmarks.timing import medians

_TURN = 20
_MOST_PLANNING_STEPS = round(10 / STEP)


def measure(run: Run) -> Iterator[Row]:
    count = run.choose(100_000, 10_000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "town.nav")
        scenes.bake_town(scenes.town(run.choose(1000, 300))).save(path)
        for follow in (True, False):
            yield from in_new_process(_compare, path, count, follow, run.choose(5, 2))


def _compare(path: Path, count: int, follow: bool, turns: int) -> list[Row]:
    mesh = navai.NavMesh.load(path)
    starts, goals = (scenes.street_points(mesh, count, seed) for seed in (1, 2))
    quarry, tenth = Quarry(mesh), count // 10
    before = resident_bytes()
    large = _routed(mesh, starts, quarry if follow else goals)
    growth = resident_bytes() - before
    routed = float(large.has_route.mean())
    small = _routed(mesh, starts[:tenth], quarry if follow else goals[:tenth])
    times = medians(turns, lambda: _turn(large), lambda: _turn(small))
    name = f"{count:,} {'following' if follow else 'with a goal each'}"
    return [
        cost_row(f"{name}: a step", times[0], times[1], f"navai, {tenth:,}", Target("under", 12)),
        Row(f"{name}: memory an agent", growth / count, target=Target("under", 2000), unit="bytes"),
        Row(f"{name}: with a route when timed", routed, unit="share"),
    ]


def _routed(mesh: navai.NavMesh, starts: Floats, order: Floats | Quarry) -> NavaiCrowd:
    crowd = NavaiCrowd(mesh, starts, order)
    for _ in range(_MOST_PLANNING_STEPS // _TURN):
        _turn(crowd)
        if crowd.has_route.all():
            break
    return crowd


def _turn(crowd: NavaiCrowd) -> float:
    return mean(crowd.step() for _ in range(_TURN))
