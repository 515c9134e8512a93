"""One run of a sweep, as a worker plays it."""

from collections import Counter
from dataclasses import dataclass

import navai
from navai._errors import NavaiError
from navai.navmesh import _storage
from navai.scenario import DamageTally, Scenario, Stage

_STEPS_A_LOOK = 6
_LOOK_INTERVAL = _STEPS_A_LOOK / 60
_CELLS_IN_A_HEIGHT = 6


@dataclass(frozen=True, eq=False)
class Job:
    """All that a worker needs. It opens no file.

    Attributes:
        case: Which combination of settings this is.
        navmesh: A .nav file's bytes. Each run unpacks its own, since behaviours may edit it.
        classes: The behaviours. Unpickling them imports their modules, which is how the scenario finds them.
    """

    case: int
    seed: int
    label: str
    scenario: Scenario
    navmesh: bytes
    classes: tuple[type, ...]
    seconds: float


@dataclass(frozen=True)
class Run:
    """What became of the player. A first time is None if the thing never happened.

    Attributes:
        seen_at: Rows of x, y, z and the seconds for which it was seen there.
    """

    case: int
    seed: int
    times_caught: int
    first_caught: float | None
    times_detected: int
    first_detected: float | None
    seconds_seen: float
    damage: float
    seen_at: list[list[float]]


def build_stage(scenario: Scenario, navmesh: bytes) -> Stage:
    """A world of its own, on one thread."""
    return scenario.build(navai.NavMesh(_storage.unpack(navmesh, 1)), threads=1)


def play(job: Job) -> Run:
    """Play it to the end."""
    try:
        return _watch(build_stage(job.scenario.changed({"seed": job.seed}), job.navmesh), job)
    except NavaiError as error:
        raise type(error)(f"in the run with {job.label}, {error}") from error
    except MemoryError:
        raise navai.OutOfMemoryError(
            f"there is not enough memory for the run with {job.label}; use fewer workers"
        ) from None


def _watch(stage: Stage, job: Job) -> Run:
    world, player, kinds = stage.world, stage.player, navai.EventKind
    assert player is not None
    catches, detections, damage = list[float](), list[float](), DamageTally(player)
    cell = world.mesh.settings.agent_height / _CELLS_IN_A_HEIGHT
    looks: Counter[tuple[float, ...]] = Counter()
    for step, events in enumerate(stage.play(job.seconds), 1):
        if len(events):
            now = round(world.time, 3)
            catches += [now for event in events.of(kinds.DIED) if event.agent == player]
            detections += [now for event in events.of(kinds.DETECTED) if event.other == player]
        damage.record(events)
        if not (player.exists and player.alive):
            break
        if step % _STEPS_A_LOOK == 0 and world.agents.recall(player).visible.any():
            looks[tuple(((player.position / cell).round() * cell).round(4).tolist())] += 1
    return Run(
        job.case,
        job.seed,
        len(catches),
        min(catches, default=None),
        len(detections),
        min(detections, default=None),
        round(looks.total() * _LOOK_INTERVAL, 3),
        round(damage.total, 3),
        [[*place, round(count * _LOOK_INTERVAL, 3)] for place, count in looks.items()],
    )
