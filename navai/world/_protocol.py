"""What a world asks of a behaviour. `navai.AgentBehaviour` implements it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from navai.world._agents import Agent, Agents
from navai.world._transitions import Transition


class Thinker(ABC):
    """Thinks for any number of agents. All that it knows of each is in the world's columns."""

    senses: ClassVar[bool]
    _columns: ClassVar[Mapping[str, tuple[np.dtype[Any], Any]]] = {}  # Each one's type and starting value.
    _state_names: ClassVar[tuple[str, ...]]

    @property
    @abstractmethod
    def settings(self) -> Any:
        """`Settings` that have the groups `agent`, `vision` and `hearing`."""

    @abstractmethod
    def _start(self, agents: Agents) -> None:
        """Take on newly spawned agents."""

    @abstractmethod
    def _think(self, agents: Agents, dt: float) -> None:
        """Take a turn for living agents whose last was `dt` seconds ago."""

    @abstractmethod
    def _interrupt(self, agents: Agents) -> None:
        """Stop what is under way for agents that have died or are about to be despawned."""

    @abstractmethod
    def _mourn(self, agents: Agents) -> None:
        """Act on the death of agents, which have been interrupted already."""

    @abstractmethod
    def _force(self, agents: Agents, state: str) -> None:
        """Move agents to one of its states."""

    @abstractmethod
    def _transitions(self, agent: Agent) -> tuple[Transition, ...]:
        """An agent's latest changes of state, oldest first."""

    @abstractmethod
    def _copy(self) -> "Thinker":
        """Another like it, with settings of its own."""

    @classmethod
    def _kinds(cls) -> "Iterator[type[Thinker]]":
        """Every subclass that has been imported."""
        for kind in cls.__subclasses__():
            yield kind
            yield from kind._kinds()
