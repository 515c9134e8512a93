"""What every node of a tree has in common."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._errors import BehaviourError
from navai.world.extension import Status as Status

Function: TypeAlias = Callable[..., Any]
Slots: TypeAlias = NDArray[np.intp]
Statuses: TypeAlias = NDArray[np.uint8]

_MOST_CHILDREN = 255  # The running child's number is kept in a byte.


# numpy compares an array with one of these many times faster than with an enum's member.
SUCCESS, FAILURE, RUNNING = (np.uint8(status) for status in Status)


class Node(ABC):
    """A part of a behaviour tree. It holds nothing about any agent, so it can be used in any number of places."""

    _counts: ClassVar[bool] = False  # Whether it keeps a number, such as a deadline, for each agent.
    _has_exit = False  # Whether interrupting it takes more than clearing its mark.

    def __init__(self, kind: str, detail: str = "", children: tuple["Node", ...] = ()) -> None:
        if len(children) > _MOST_CHILDREN:
            raise BehaviourError(f"{kind}() takes up to {_MOST_CHILDREN} children, not {len(children)}; nest them")
        self._kind, self._label = kind, f"{kind} {detail}".strip()
        self._children = tuple(as_node(f"a child of {kind}()", child) for child in children)

    @abstractmethod
    def _tick(self, tick: Any, place: "Place", slots: Slots) -> Statuses:
        """Take a turn in a `Tick`, and return a new array. Its mark is not 0 for just those that are running."""

    def _exit(self, tick: Any, place: "Place", slots: Slots) -> None:
        """Stop running for some agents."""
        tick.mark(place, slots, 0)

    def __repr__(self) -> str:
        return f"<Node {self._label}>"


@dataclass(frozen=True, eq=False)
class Place:
    """One use of a node in a tree. Places are numbered depth first, so a branch is those from `index` up to `end`."""

    node: Node
    index: int
    end: int
    counter: int  # Which of an agent's numbers it has, if it keeps one.
    children: tuple["Place", ...]


def as_node(name: str, value: object) -> Node:
    """Raise unless this is one."""
    if not isinstance(value, Node):
        advice = "; wrap a function in condition(), action() or do()" if callable(value) else ""
        raise BehaviourError(f"{name} must be a node from navai.tree, not {reprlib.repr(value)}{advice}")
    return value


def as_function(name: str, value: object) -> Function:
    """Raise unless this can be called."""
    if not callable(value):
        raise BehaviourError(f"{name} must be a function, not {reprlib.repr(value)}")
    return value


def name_of(function: object) -> str:
    """What to call a function in a diagram or a message."""
    inner = getattr(function, "func", function)  # A `functools.partial` has no name of its own.
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")
