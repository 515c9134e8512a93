"""Scenes in which crowds jam, in simulated time, which both sides repeat exactly. An agent has arrived within 0.5 m of
its goal, and is apart while the gap to its nearest neighbour is at least 80% of their summed radii. Jitter is the root
mean square of velocity less its own mean over a quarter of a second.

`benchmarks.judging` has the rule, the same for both. Each scene runs once. A quick run leaves out the circle.
"""

from collections.abc import Iterator

import navai
from benchmarks.crowds import BaselineCrowd, NavaiCrowd
from benchmarks.judging import judge, record
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Meshes, Run
from benchmarks.scenes import CROWD_SCENES, CrowdScene

_PEER = "DetourCrowd"


def measure(run: Run) -> Iterator[Row]:
    for name, make in CROWD_SCENES.items():
        if not (run.quick and name == "circle"):
            yield from _compare(make())


def _compare(scene: CrowdScene) -> Iterator[Row]:
    meshes = Meshes.beside(scene.name, navai.bake(scene.level))
    settings = meshes.ours.settings
    crowds = (
        NavaiCrowd(meshes.ours, scene.starts, scene.goals),
        BaselineCrowd(meshes.theirs, settings, scene.starts, scene.goals),
    )
    ours, theirs = (
        judge(record(crowd, scene.goals, scene.time_limit), scene.goals, settings.agent_radius) for crowd in crowds
    )
    name = f"{scene.name}, {len(scene.starts)} agents"
    within = f"{name}: arrived within {scene.time_limit:g} s"
    yield Row(within, ours.arrived, theirs.arrived, _PEER, None, Target("at least", 1), "share")
    yield cost_row(f"{name}: until all arrived", ours.time, theirs.time, _PEER, Target("at most", 1))
    yield cost_row(f"{name}: until 95% arrived", ours.time_for_most, theirs.time_for_most, _PEER)
    yield Row(f"{name}: samples apart", ours.apart, theirs.apart, _PEER, None, Target("at least", 0.99), "share")
    yield Row(f"{name}: 1st-percentile gap", ours.closest, theirs.closest, _PEER, unit="share")
    yield Row(f"{name}: jitter", ours.jitter, theirs.jitter, _PEER, unit="m/s")
