"""A game's state, kept in its world's blackboard so that a snapshot holds it."""

from typing import Any, Generic, Self, TypeVar, overload

import numpy as np

import navai
from navai.demos.kit.plain import from_plain, to_plain

T = TypeVar("T")


class Part(navai.Observer):
    """A piece of a game. What changes is declared with `kept`, and so is saved, hashed and rewound with the world.

    Anything else that it holds must be constant, or be worked out again in `restored`.

    Args:
        name: Its key in `world.blackboard`, which no other part may have.
    """

    def __init__(self, world: navai.World, name: str) -> None:
        self.world, self._board, self._name = world, world.blackboard, name
        if name in self._board:
            raise navai.ArgumentError(
                f"the blackboard already has {name!r}; give this part, or that value, another name"
            )
        self._board[name] = _defaults(type(self))
        world.add_observer(self)

    @property
    def kept_values(self) -> dict[str, Any]:
        """Its entry in the blackboard."""
        try:
            values: dict[str, Any] = self._board[self._name]
        except AttributeError:
            raise AttributeError(
                f"{type(self).__name__} must call super().__init__ before it uses what is kept"
            ) from None
        return values

    def load_state(self, state: Any) -> None:
        """A value that the snapshot lacks, such as one declared since it was saved, takes its default."""
        values = self._board.setdefault(self._name, {})
        values.update({name: value for name, value in _defaults(type(self)).items() if name not in values})

    def restored(self) -> None:
        """Called after the world has been rewound or loaded."""


class kept(Generic[T]):  # noqa: N801  (It reads as `navai.column` does.)
    """A part's attribute that lives in the blackboard: `points = kept(0)`.

    It holds what JSON can, and lists and dictionaries can be changed in place. It can also be an array, a set, an
    agent, a group or a clue; change one of those by assigning another. An agent or a clue that has gone reads as None.
    Give the type if the default does not: `leader = kept[navai.Agent | None](None)`.
    """

    def __init__(self, default: T) -> None:
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = name

    @overload
    def __get__(self, part: None, owner: type) -> Self: ...
    @overload
    def __get__(self, part: Part, owner: type | None = None) -> T: ...
    def __get__(self, part: Part | None, owner: type | None = None) -> Any:
        if part is None:
            return self
        value = part.kept_values[self._key]
        if isinstance(value, dict) and isinstance(value := from_plain(value, part.world), np.ndarray):
            value.flags.writeable = False  # It is a copy, so a change to it would be lost.
        return value

    def __set__(self, part: Part, value: T) -> None:
        values = part.kept_values
        if not (type(value) in (bool, int, float) and type(old := values[self._key]) is type(value) and old == value):
            values[self._key] = to_plain(value)


def _defaults(kind: type) -> dict[str, Any]:
    members = {name: each for base in reversed(kind.__mro__) for name, each in vars(base).items()}
    return {name: to_plain(each.default) for name, each in members.items() if isinstance(each, kept)}
