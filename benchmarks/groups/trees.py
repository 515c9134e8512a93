"""One tick of a 21-node behaviour tree for a crowd, against py_trees with a tree for each agent. Leaves give no
movement orders, so the time is the trees' own: for navai some 700 numpy calls, of which none dominates.

The leaves read and write the agent's own numbers. Every tenth agent's situation changes between ticks, so branches are
interrupted all the time. py_trees' leaves use plain attributes, which is quicker than its blackboard. navai's figure is
the world's whole think phase, with everyone thinking on every step.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

import navai
from benchmarks.rows import Row, speed_row
from benchmarks.run import Run
from benchmarks.timing import medians, seconds
from navai import tree

_DT = 1 / 30
_TESTS: dict[str, Callable[[Any], Any]] = {
    "hurt": lambda agents: agents.wounds > 0.85,
    "cover_near": lambda agents: agents.cover < 20,
    "enemy_seen": lambda agents: agents.foe < 15,
    "in_range": lambda agents: agents.foe < 8,
    "loaded": lambda agents: agents.rounds > 0,
    "heard": lambda agents: agents.noise > 0.7,
}
_SITUATION = {"wounds": 1, "cover": 30, "foe": 40, "rounds": 5, "noise": 1}  # Each is drawn from 0 up to this.
_SHAPE = (
    "reactive_fallback",
    ("reactive_sequence", "hurt", "cover_near", "hide"),
    (
        "reactive_sequence",
        "enemy_seen",
        ("reactive_fallback", ("sequence", "in_range", "loaded", "aim", "fire"), "chase"),
    ),
    ("sequence", "heard", "go_and_look", "look_round"),
    ("sequence", "walk", "rest"),
)
_WORK_TIME = 0.49  # Seconds that each action runs for.


def _begin(_: object, agents: Any) -> None:
    agents.progress = 0.0


def _work(_: object, agents: navai.Agents, dt: float) -> Any:
    agents.progress = progress = agents.progress + dt
    return np.where(progress >= _WORK_TIME, tree.SUCCESS, tree.RUNNING)


def _our_node(shape: Any) -> tree.Node:
    if isinstance(shape, tuple):
        node: tree.Node = getattr(tree, shape[0])(*map(_our_node, shape[1:]))
        return node
    if test := _TESTS.get(shape):
        return tree.condition(lambda _, agents: test(agents), name=shape)
    return tree.action(_work, on_enter=_begin, name=shape)


class _Soldier(navai.AgentBehaviour):
    senses = False
    wounds, cover, foe, rounds, noise, progress = (navai.column("float64") for _ in range(6))
    tree = _our_node(_SHAPE)


@dataclass
class _Numbers:
    wounds: float = 0
    cover: float = 0
    foe: float = 0
    rounds: float = 0
    noise: float = 0
    progress: float = 0


def _their_trees(soldiers: list[_Numbers]) -> list[Any]:
    from py_trees.behaviour import Behaviour
    from py_trees.common import Status
    from py_trees.composites import Selector, Sequence

    class Test(Behaviour):
        def __init__(self, name: str, soldier: _Numbers) -> None:
            super().__init__(name)
            self.soldier, self.test = soldier, _TESTS[name]

        def update(self) -> Status:
            return Status.SUCCESS if self.test(self.soldier) else Status.FAILURE

    class Work(Behaviour):
        def __init__(self, name: str, soldier: _Numbers) -> None:
            super().__init__(name)
            self.soldier = soldier

        def initialise(self) -> None:
            self.soldier.progress = 0

        def update(self) -> Status:
            self.soldier.progress += _DT
            return Status.SUCCESS if self.soldier.progress >= _WORK_TIME else Status.RUNNING

    def node(shape: Any, soldier: _Numbers) -> Behaviour:
        if isinstance(shape, str):
            return Test(shape, soldier) if shape in _TESTS else Work(shape, soldier)
        kind = Sequence if shape[0].endswith("sequence") else Selector
        return kind(shape[0], not shape[0].startswith("reactive"), [node(child, soldier) for child in shape[1:]])

    return [node(_SHAPE, soldier) for soldier in soldiers]


def measure(run: Run) -> Iterator[Row]:
    if find_spec("py_trees") is None:
        run.notes.append("Skipped: py_trees is not installed.")
        return
    count, side = run.choose(10_000, 1_000), 150
    floor = navai.Level([(0, 0, 0), (0, 0, side), (side, 0, side), (side, 0, 0)], [(0, 1, 2), (0, 2, 3)])
    world = navai.World(navai.bake(floor, cell_size=0.4))
    agents = world.spawn_many(world.mesh.random_points(count, seed=1), _Soldier(agent={"think_interval": 0}))
    soldiers = [_Numbers() for _ in range(count)]
    roots, random = _their_trees(soldiers), np.random.default_rng(1)

    def stir(share: float) -> None:
        rows = np.flatnonzero(random.random(count) < share)
        for name, most in _SITUATION.items():
            values = random.uniform(0, most, len(rows))
            setattr(agents[rows], name, values)
            for row, value in zip(rows.tolist(), values.tolist(), strict=True):
                setattr(soldiers[row], name, value)

    def ours() -> float:
        stir(0.1)
        world.step(_DT)
        return world.timings["think"]

    def theirs() -> float:
        return seconds(lambda: [root.tick_once() for root in roots])

    stir(1)
    times = medians(run.choose(19, 5), ours, theirs)
    agreeing = np.isclose(agents.progress, [soldier.progress for soldier in soldiers])
    yield speed_row(f"One tick for {count:,} agents", times[0], times[1], "py_trees", run.choose(200, None))
    yield Row("Agents that end as far through their action as py_trees'", float(agreeing.mean()), unit="share")
