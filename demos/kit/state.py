"""A game's state, kept in its world's blackboard so that a snapshot holds it."""

from functools import cache
from typing import Any, Generic, Self, TypeVar, overload

import navai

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
        if type(self).restored is not Part.restored:
            world.add_observer(self)

    def restored(self) -> None:
        """Called after the world has been rewound or loaded."""


class kept(Generic[T]):  # noqa: N801  (It reads as `navai.column` does.)
    """A part's attribute that lives in the blackboard: `points = kept(0)`.

    It holds what JSON can. Lists and dictionaries can be changed in place, and an array comes back as a list.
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
        return self if part is None else part._board[part._name][self._key]

    def __set__(self, part: Part, value: T) -> None:
        part._board[part._name][self._key] = value


@cache
def _defaults(kind: type) -> dict[str, Any]:
    members = {name: each for base in reversed(kind.__mro__) for name, each in vars(base).items()}
    return {name: each.default for name, each in members.items() if isinstance(each, kept)}
