"""Declaring states, their hooks and their transitions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np

from navai._errors import BehaviourError
from navai.mind._trees.node import Node, Status, as_node
from navai.mind._trees.tree import Tree
from navai.world import Agent, Agents
from navai.world.extension import own_columns, per_agent, slots_of

_MethodT = TypeVar("_MethodT", bound=Callable[..., Any])
Role = Literal["enter", "exit", "during", "transition"]
ROLES_ATTRIBUTE = "_navai_roles"


@dataclass(frozen=True)
class Hook:
    """One thing that a method has been declared to be."""

    role: Role
    state: "State"
    destination: "State | None" = None


class State:
    """A state of an `AgentBehaviour`, named by the attribute that holds it. Its methods are decorators, and stack.

    Roles are noted on the decorated method and not on the state, so a subclass can add to its parent's states
    (`@Guard.idle.to(asleep)`) without changing the parent.

    Args:
        initial: Whether agents begin in it.
        tree: Ticked on each turn for the agents in this state, and interrupted when they leave.
    """

    def __init__(self, *, initial: bool = False, tree: Node | None = None) -> None:
        self.initial = initial
        self.name = ""
        self._root = None if tree is None else as_node("a state's tree", tree)
        self._tree: Tree | None = None

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self._tree = Tree(self._root, name) if self._root else None

    def to(self, destination: "State") -> Callable[[_MethodT], _MethodT]:
        """Make `method(self, agents)` a transition. It returns which agents go: a mask, or one flag for all.

        Transitions are tried in the order that they are written, and an agent takes at most one in a turn.
        """
        if not isinstance(destination, State):
            raise BehaviourError(f"to() needs the state to go to, as in @idle.to(alert), not {destination!r}")
        return lambda method: _noted(method, Hook("transition", self, destination))

    def on_enter(self, method: _MethodT) -> _MethodT:
        """Call `method(self, agents)` with the agents that have just entered this state."""
        return _noted(method, Hook("enter", self))

    def on_exit(self, method: _MethodT) -> _MethodT:
        """Call `method(self, agents)` with the agents that are leaving this state, before any enters the next."""
        return _noted(method, Hook("exit", self))

    def during(self, method: _MethodT) -> _MethodT:
        """Call `method(self, agents, dt)` on each turn, after the transitions, with the agents in this state."""
        return _noted(method, Hook("during", self))

    def __or__(self, other: "State | States") -> "States":
        """Several states, for a decorator: `@(idle | returning).to(investigating)`."""
        return States((self,)) | other

    def succeeded(self, agents: Agent | Agents) -> Any:
        """Whether each is in this state, and its tree succeeded on their last turn. It is meant for transitions."""
        return self._answered(agents, Status.SUCCESS)

    def failed(self, agents: Agent | Agents) -> Any:
        """Whether each is in this state, and its tree failed on their last turn."""
        return self._answered(agents, Status.FAILURE)

    def _answered(self, agents: Agent | Agents, status: Status) -> Any:
        column = own_columns(agents).get(self._tree.statuses) if self._tree else None
        if column is None:
            raise BehaviourError(f"the state {self.name!r} runs no tree in this world; give it one as State(tree=...)")
        return per_agent(agents, column[slots_of(agents), 0] == status)

    __array_ufunc__ = None  # So that numpy leaves `agents.state == state` to the methods below.
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> Any:
        """It equals its name, so `agents.state == self.asleep` gives a mask, and a misspelling raises."""
        return other == self.name if isinstance(other, str | np.ndarray) else other is self

    def __ne__(self, other: object) -> Any:
        return other != self.name if isinstance(other, str | np.ndarray) else other is not self

    def __repr__(self) -> str:
        return f"<State {self.name}>"


@dataclass(frozen=True, eq=False)
class States:
    """What `|` makes of states. Each decorator does what stacking one for each of them would."""

    states: tuple[State, ...]

    def __or__(self, other: "State | States") -> "States":
        if not isinstance(other, State | States):
            raise BehaviourError(f"| joins states, as in @(idle | returning).to(alert), not {other!r}")
        return States((*self.states, *(other.states if isinstance(other, States) else (other,))))

    __array_ufunc__ = None
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> Any:
        """It equals the name of any of its states."""
        names = [state.name for state in self.states]
        return np.isin(other, names) if isinstance(other, np.ndarray) else isinstance(other, str) and other in names

    def __ne__(self, other: object) -> Any:
        return np.logical_not(self == other)

    def to(self, destination: State) -> Callable[[_MethodT], _MethodT]:
        """See `State.to`."""
        decorators: list[Callable[[Any], Any]] = [state.to(destination) for state in self.states]
        return lambda method: _stacked(method, decorators)

    def on_enter(self, method: _MethodT) -> _MethodT:
        """See `State.on_enter`."""
        return _stacked(method, [state.on_enter for state in self.states])

    def on_exit(self, method: _MethodT) -> _MethodT:
        """See `State.on_exit`."""
        return _stacked(method, [state.on_exit for state in self.states])

    def during(self, method: _MethodT) -> _MethodT:
        """See `State.during`."""
        return _stacked(method, [state.during for state in self.states])


def _stacked(method: _MethodT, decorators: list[Callable[[Any], Any]]) -> _MethodT:
    for decorate in reversed(decorators):
        method = decorate(method)
    return method


def _noted(method: _MethodT, hook: Hook) -> _MethodT:
    setattr(method, ROLES_ATTRIBUTE, (hook, *getattr(method, ROLES_ATTRIBUTE, ())))
    return method
