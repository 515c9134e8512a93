"""Calling a behaviour's methods safely."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from navai._errors import BehaviourError
from navai.world import Agents


def living(agents: Agents) -> Agents:
    """Those that no hook has killed or despawned."""
    table = agents._simulation.table
    if agents._epoch != table.epoch:
        agents = agents[agents.exists]
    alive = table.columns["alive"][agents._checked()]
    return agents if alive.all() else agents[alive]


def call(behaviour: object, name: str, state: str | None, agents: Agents, *arguments: float) -> Any:
    """Run one hook. What it raises is passed on with the behaviour's, hook's and state's names."""
    try:
        return getattr(behaviour, name)(agents, *arguments)
    except Exception as error:
        failure = blamed(behaviour, name, state, error)
    raise failure


def blamed(behaviour: object, name: str, state: str | None, error: Exception) -> BehaviourError:
    """What a hook raised, with the names of the behaviour, the hook and the state."""
    if isinstance(error, BehaviourError):
        return error
    where = f" in the state {state!r}" if state else ""
    failure = BehaviourError(f"{type(behaviour).__name__}.{name}{where} raised {type(error).__name__}: {error}")
    failure.__cause__ = error
    return failure


@contextmanager
def noting(failures: list[BehaviourError]) -> Iterator[None]:
    """Keep a hook's error for later, so that those after it still run."""
    try:
        yield
    except BehaviourError as error:
        failures.append(error)
