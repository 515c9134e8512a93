"""Calling a behaviour's methods safely."""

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
    except BehaviourError:
        raise
    except Exception as error:
        where = f" in the state {state!r}" if state else ""
        raise BehaviourError(
            f"{type(behaviour).__name__}.{name}{where} raised {type(error).__name__}: {error}"
        ) from error
