"""The learning environments, on one core: the time of a step of 0.2 s, and how three policies fare.

A step is timed in the default yard, with thieves who creep about the start. Its peer is the same world's own step.
"""

import runpy
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.rows import Row, cost_row
from benchmarks.run import Run
from benchmarks.timing import clocked, medians

_EXAMPLE = Path(__file__).parents[2] / "examples/gymnasium_sneak.py"
_CREEP = (-0.5, 0.5, -1)


def measure(run: Run) -> Iterator[Row]:
    if find_spec("pettingzoo") is None:
        return
    from navai.integrations.gymnasium import SneakEnv
    from navai.integrations.pettingzoo import ParallelSneakEnv

    env, bare, team = SneakEnv(render_mode="rgb_array"), SneakEnv(), ParallelSneakEnv(thieves=4)
    (reset,) = medians(run.choose(20, 3), clocked(partial(env.reset, seed=0)))
    bare.reset(seed=0)
    team.reset(seed=0)
    step, world, together = medians(
        run.choose(500, 30),
        clocked(partial(env.step, _CREEP)),
        clocked(partial(bare.world.step, 0.2)),
        clocked(partial(team.step, dict.fromkeys(team.agents, _CREEP))),
    )
    yield cost_row("Gymnasium step", step, world, "navai, world.step")
    yield Row("Gymnasium steps a second", round(1 / step), unit="count")
    yield Row("PettingZoo steps a second, 4 thieves", round(1 / together), unit="count")
    yield Row("reset", reset)
    yield Row("480 px frame", medians(run.choose(20, 3), clocked(env.render))[0])
    example = runpy.run_path(str(_EXAMPLE))
    for name, policy in example["policies"](env).items():
        _, share = example["score"](env, policy, run.choose(6, 1) if name == "random" else run.choose(40, 2))
        yield Row(f"arrivals, {name}", share, unit="share")
