"""Declaring states, their hooks and their transitions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from navai._errors import BehaviourError

_MethodT = TypeVar("_MethodT", bound=Callable[..., Any])
Role = Literal["enter", "exit", "during", "transition"]
ROLES_ATTRIBUTE = "_navai_roles"


@dataclass(frozen=True)
class Duty:
    """One thing that a method has been declared to be."""

    role: Role
    state: "State"
    destination: "State | None" = None


class State:
    """A state of an `AgentBehaviour`, named by the attribute that holds it. Its methods are decorators, and stack.

    Duties are noted on the decorated method and not on the state, so a subclass can add to its parent's states
    (`@Guard.idle.to(asleep)`) without changing the parent.
    """

    def __init__(self, *, initial: bool = False) -> None:
        self.initial = initial
        self.name = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def to(self, destination: "State") -> Callable[[_MethodT], _MethodT]:
        """Make `method(self, agents)` a transition. It returns which agents go: a mask, or one flag for all.

        Transitions are tried in the order that they are written, and an agent takes at most one in a turn.
        """
        if not isinstance(destination, State):
            raise BehaviourError(f"to() needs the state to go to, as in @idle.to(alert), not {destination!r}")
        return lambda method: _noted(method, Duty("transition", self, destination))

    def on_enter(self, method: _MethodT) -> _MethodT:
        """Call `method(self, agents)` with the agents that have just entered this state."""
        return _noted(method, Duty("enter", self))

    def on_exit(self, method: _MethodT) -> _MethodT:
        """Call `method(self, agents)` with the agents that are leaving this state, before any enters the next."""
        return _noted(method, Duty("exit", self))

    def during(self, method: _MethodT) -> _MethodT:
        """Call `method(self, agents, dt)` on each turn, after the transitions, with the agents in this state."""
        return _noted(method, Duty("during", self))

    def __repr__(self) -> str:
        return f"<State {self.name}>"


def _noted(method: _MethodT, duty: Duty) -> _MethodT:
    setattr(method, ROLES_ATTRIBUTE, (duty, *getattr(method, ROLES_ATTRIBUTE, ())))
    return method
