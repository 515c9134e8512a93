"""Per-agent data that a behaviour declares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from navai._errors import BehaviourError


class Column:
    """A declaration made by `column`."""

    def __init__(self, kind: np.dtype[Any], default: Any) -> None:
        self.kind, self.default = kind, default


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
        raise BehaviourError(f"a column holds numbers or flags, so that it can be saved; {dtype!r} does not")
    return Column(np.dtype((kind, value.shape)), value)
