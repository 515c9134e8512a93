"""Per-agent data that a behaviour declares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from navai._errors import ArgumentError, BehaviourError
from navai.world.extension import AGENT_COLUMN, OBJECT_COLUMN, as_stored


class Column:
    """A declaration made by `column`."""

    def __init__(self, kind: np.dtype[Any], default: Any) -> None:
        self.kind, self.default = kind, default


class Reference:
    """A declaration made by `agent_column` or `object_column`. `start` is the latter's starting value, as JSON."""

    def __init__(self, prefix: str, stored: Column, start: str | None = None) -> None:
        self.prefix, self.stored, self.start = prefix, stored, start


def column(dtype: DTypeLike, default: ArrayLike = 0) -> Any:
    """Declare per-agent data on a behaviour: `ammo = navai.column("int16", 30)` gives `agents.ammo`.

    It is saved with the world. The default's shape is the shape of each agent's value, so (0, 0, 0) makes a point.
    """
    try:
        kind = np.dtype(dtype)
        value = np.array(default, kind)
    except (TypeError, ValueError, OverflowError) as error:
        raise BehaviourError(f"column({dtype!r}, {default!r}) cannot be made: {error}") from None
    if kind.kind not in "biuf" or not value.size:
        raise BehaviourError(
            f"a column holds numbers or flags, so that it can be saved; {dtype!r} does not. "
            "See object_column and agent_column"
        )
    return Column(np.dtype((kind, value.shape)), value)


def agent_column() -> Any:
    """Declare a column that holds another agent, or None: `friend = navai.agent_column()`.

    It reads as None once that one has been despawned. A group reads `Agents`, whose `exists` is false for those.
    """
    return Reference(AGENT_COLUMN, column("int32", (0, 0)))


def object_column(default: Any = None) -> Any:
    """Declare a column of values that JSON can hold: `bag = navai.object_column(list)`.

    `default` is such a value, or a function that makes one. Each agent has its own copy, which can be changed in place.
    """
    try:
        start = as_stored(default() if callable(default) else default)
    except (ArgumentError, TypeError) as error:
        raise BehaviourError(f"object_column({default!r:.60}) cannot be made: {error}") from None
    return Reference(OBJECT_COLUMN, column("bool", True), start)
