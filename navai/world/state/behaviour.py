"""What a world asks of a behaviour. `navai.AgentBehaviour` implements it."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from navai._errors import ArgumentError

# How the stores of these two kinds of column begin. The first holds a slot and an id, and the second only a flag.
AGENT_COLUMN, OBJECT_COLUMN = "_agent ", "_object "


@dataclass(frozen=True)
class Transition:
    """One of `agent.transitions`.

    Attributes:
        time: The world's time when it happened, in seconds.
        source, destination: The names of the states that it left and entered.
        reason: The name of the method that said to go, or "forced".
    """

    time: float
    source: str
    destination: str
    reason: str

    def __str__(self) -> str:
        return f"{self.time:.2f} s: {self.source} -> {self.destination} ({self.reason})"


@dataclass(frozen=True)
class Exit:
    """An action's `on_exit`, in one of a behaviour's trees."""

    marks: str  # The tree's column of marks, which is named after its shape.
    index: int  # Where the action's mark is in that.
    names: tuple[str, str, str]  # Of the state that runs the tree, the action and the hook.
    run: Callable[["Behaviour", Any], None]


class Behaviour(ABC):
    """Thinks for any number of agents, which it is given as `Agents`. All that it knows of each is in columns."""

    senses: ClassVar[bool]
    leaves_hazards: ClassVar[bool]
    _settings: Any  # Its own.
    _acting: Any = None  # What `settings` gives instead, while a hook runs for agents that have overrides.
    _screens_damage: ClassVar[bool]  # Whether `_screen_damage` does anything.
    _object_starts: ClassVar[Mapping[str, str]] = {}  # Each object column's starting value, as JSON.
    _columns: ClassVar[Mapping[str, tuple[np.dtype[Any], Any]]] = {}  # Each one's type and starting value.
    _state_names: ClassVar[tuple[str, ...]]
    _exits: ClassVar[tuple[Exit, ...]]  # In the order that an interruption runs them.

    @property
    @abstractmethod
    def settings(self) -> Any:
        """`Settings` that have the groups `agent`, `vision` and `hearing`."""

    @settings.setter
    @abstractmethod
    def settings(self, settings: Any) -> None: ...

    @abstractmethod
    def _start(self, agents: Any) -> None:
        """Take on newly spawned agents."""

    @abstractmethod
    def _think(self, agents: Any, dt: float) -> None:
        """Take a turn for living agents whose last was `dt` seconds ago."""

    @abstractmethod
    def _interrupt(self, agents: Any) -> None:
        """Stop what is under way for agents that have died or are about to be despawned."""

    @abstractmethod
    def _leave(self, agents: Any) -> None:
        """Exit the states of living agents that are about to have another behaviour."""

    @abstractmethod
    def _screen_damage(self, agents: Any, amounts: Any, sources: Any) -> Any:
        """The health that each of some distinct agents is really to lose."""

    @abstractmethod
    def _handle_death(self, agents: Any) -> None:
        """Act on the death of agents, which have been interrupted already."""

    @abstractmethod
    def _force(self, agents: Any, state: str) -> None:
        """Move agents to one of its states."""

    @abstractmethod
    def _enter_initial(self, agents: Any) -> None:
        """Put the living who are in no state into its initial one."""

    @abstractmethod
    def _transitions(self, agent: Any) -> tuple[Transition, ...]:
        """An agent's latest changes of state, oldest first."""

    @abstractmethod
    def _copy(self) -> "Behaviour":
        """Another like it, with settings of its own."""

    @classmethod
    def _kinds(cls) -> "Iterator[type[Behaviour]]":
        """Every subclass that has been imported."""
        for kind in cls.__subclasses__():
            yield kind
            yield from kind._kinds()


def as_behaviour(behaviour: object) -> Behaviour:
    """Raise unless this is one."""
    if not isinstance(behaviour, Behaviour):
        advice = f"; call it, as in {behaviour.__name__}()" if isinstance(behaviour, type) else ""
        raise ArgumentError(f"behaviour must be an AgentBehaviour, not {reprlib.repr(behaviour)}{advice}")
    return behaviour


def as_behaviours(behaviours: object) -> list[Behaviour]:
    """Raise unless these are some."""
    if not isinstance(behaviours, Iterable) or getattr(behaviours, "ndim", 1) == 0:
        raise ArgumentError(f"behaviours must be a list, as in [Guard()], not {reprlib.repr(behaviours)}")
    return [as_behaviour(each) for each in behaviours]


def declared_type(name: str) -> np.dtype[Any] | None:
    """The type of a column of any behaviour that has been imported, or None."""
    return next((kind._columns[name][0] for kind in Behaviour._kinds() if name in kind._columns), None)


def reference_kind(name: str) -> str | None:
    """`AGENT_COLUMN` or `OBJECT_COLUMN`, if any behaviour that has been imported has such a column of that name."""
    return next((kind for kind in (AGENT_COLUMN, OBJECT_COLUMN) if declared_type(kind + name) is not None), None)


def public_name(store: str) -> str:
    """What users call a column."""
    return store.removeprefix(AGENT_COLUMN).removeprefix(OBJECT_COLUMN)


def is_private(store: str) -> bool:
    """Whether a column is navai's own, such as a tree's."""
    return public_name(store).startswith("_")
