"""Whether ten times as many of a thing cost about ten times as much. Each row is the CPU time for the larger number,
as a multiple of that for a tenth of it. For things that stand still, a step should cost the same with either.

Things are added one call at a time, on an open floor whose area grows with their number, and then the world takes one
step, which pays for any work that the calls put off. The two sizes take turns, on one thread. Things that are
not agents share their world with 20 guards.
"""

import gc
import math
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import navai
from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.scenes import floor_with
from benchmarks.timing import medians
from navai._arguments import Floats
from navai.behaviours import Guard

_STEP, _STEPS = 1 / 30, 6
_PARTS = 10  # The two worlds are filled in turns, so that a slow spell falls on both alike.
_ROOM = 16  # Square metres for each thing.
_IN_PROPORTION, _LEVEL = Target("at most", 15), Target("at most", 2)
_GUARD = Guard()


@dataclass(frozen=True)
class _Thing:
    name: str
    add: Callable[[navai.World, Floats, int], object]  # Given a point, and how many came before.
    count: int = 200
    still: bool = False
    uses: dict[str, Callable[[navai.Agent], object]] = field(default_factory=dict)  # Each is done to every agent.


def _filtered(world: navai.World, point: Floats, index: int) -> None:
    world.spawn(point).area_filter = navai.AreaFilter({"mud": 2 + index / 1000})


def _on_one_spot(world: navai.World, _: Floats, __: int) -> None:
    world.spawn((5, 0, 5)).move_to((9, 0, 9))


def _retune(agent: navai.Agent) -> None:
    agent.behaviour.settings.vision.drain_time += 0.1
    agent.can_see(agent)


def _box(point: Floats) -> navai.Volume:
    return navai.Volume.box(point, (0.5, 2, 0.5))


_THINGS = (
    _Thing(
        "agents",
        lambda world, point, _: world.spawn(point, _GUARD),
        uses={"each asked for its neighbours": lambda agent: agent.neighbours(3)},
    ),
    _Thing("agents on one spot", _on_one_spot),
    _Thing(
        "behaviour instances",
        lambda world, point, _: world.spawn(point, Guard()),
        50,
        uses={"each making a noise": lambda agent: agent.world.make_noise(agent.position, 3)},
    ),
    _Thing(
        "tuned instances",
        lambda world, point, i: world.spawn(point, Guard(agent={"speed": 1 + i / 1000})),
        50,
        uses={"each tuned again": _retune},
    ),
    _Thing(
        "teams",
        lambda world, point, index: world.spawn(point, _GUARD, team=f"team {index}"),
        uses={"each asked for its nearest enemy": lambda agent: agent.nearest_enemy},
    ),
    _Thing("filters", _filtered, 100),
    _Thing("patrols", lambda world, point, _: world.spawn(point).patrol([point, point + 1, point - 1])),
    _Thing("claims", lambda world, point, _: world.spawn(point).claim(point)),
    _Thing("clues", lambda world, point, _: world.add_clue(point, noticed_by="others"), still=True),
    _Thing("occluders", lambda world, point, _: world.add_occluder(_box(point)), 100, still=True),
    _Thing("obstacles", lambda world, point, _: world.mesh.add_obstacle(_box(point)), 100, still=True),
    _Thing("doors", lambda world, point, _: world.mesh.add_door(_box(point)), 100, still=True),
    _Thing("links", lambda world, point, _: world.mesh.add_link(point, point + 0.5), 100, still=True),
)


def measure(run: Run) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for thing in _THINGS:
            yield from _rows(run, thing, Path(folder))


def _rows(run: Run, thing: _Thing, folder: Path) -> Iterator[Row]:
    count = run.choose(thing.count, thing.count // 10)
    few, many = _Scene(thing, count), _Scene(thing, 10 * count)

    def row(verb: str, small: float, large: float, target: Target = _IN_PROPORTION) -> Row:
        return cost_row(f"{10 * count:,} {thing.name}, {verb}", large, small, f"{count:,} of them", target)

    def in_turns(work: Callable[[_Scene], object], times: int = 1) -> tuple[float, float]:
        trials = (partial(_cpu, partial(work, scene), times) for scene in (few, many))
        small, large = medians(run.choose(3, 1), *trials)
        return small, large

    added = [(_cpu(partial(few.add, part)), _cpu(partial(many.add, part))) for part in range(_PARTS)]
    small, large = map(sum, zip(*added, strict=True))
    yield row("added", small + _cpu(few.step), large + _cpu(many.step))
    stepping = _LEVEL if thing.still else _IN_PROPORTION
    yield row("stepped", *in_turns(_Scene.step, 10 * _STEPS if thing.still else _STEPS), stepping)
    yield row("saved", *in_turns(_Scene.save))
    yield row("restored", *in_turns(_Scene.restore))
    with few.world.record(folder / "few.recording"), many.world.record(folder / "many.recording"):
        recorded = in_turns(_Scene.step, _STEPS)
    yield row("recorded", *recorded, stepping)
    for verb, use in thing.uses.items():
        yield row(verb, *in_turns(partial(_Scene.use_each, use=use)))


class _Scene:
    def __init__(self, thing: _Thing, count: int) -> None:
        mesh = navai.bake(_floor(count), cell_size=0.3)
        mesh.add_area("mud", navai.Volume.box((2, 0, 2), (2, 2, 2)))
        self.world, self._thing = navai.World(mesh, seed=1, threads=1), thing
        self._points = mesh.random_points(count, seed=1)
        if thing.still:
            self.world.spawn_many(mesh.random_points(20, seed=2), _GUARD)

    def add(self, part: int) -> None:
        for index in range(part, len(self._points), _PARTS):
            self._thing.add(self.world, self._points[index], index)

    def step(self) -> None:
        self.world.step(_STEP)

    def save(self) -> None:
        self._snapshot = self.world.snapshot()

    def restore(self) -> None:
        self.world.restore(self._snapshot)

    def use_each(self, use: Callable[[navai.Agent], object]) -> None:
        for agent in self.world.agents:
            use(agent)


def _floor(count: int) -> navai.Level:
    side = math.sqrt(count * _ROOM)
    return floor_with((0, 0), (side, side))


def _cpu(work: Callable[[], object], times: int = 1) -> float:
    """Seconds for each time. The collector is off, since its passes cost according to all that the process holds."""
    gc.disable()
    try:
        start = time.process_time()
        for _ in range(times):
            work()
        return max(time.process_time() - start, 1e-9) / times  # On Windows the clock is too coarse for the quickest.
    finally:
        gc.enable()
