"""What combat leaves for the step to pass on."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from numpy.typing import NDArray

from navai._arguments import Floats, Integers
from navai.world.state.columns import NOBODY


@dataclass(frozen=True)
class Wounds:
    """Harm with one cause, with a row for each hit. An agent may be hit several times.

    Attributes:
        sources, source_ids: Who did it. Both are 0 for nobody.
        points: Where it landed.
    """

    cause: str
    slots: Integers
    amounts: Floats
    sources: Integers
    source_ids: Integers
    points: Floats

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, **{name: values[rows] for name, values in vars(self).items() if name != "cause"})


class Noise(NamedTuple):
    """A sound, with its maker's slot if that is known."""

    point: Floats
    radius: float
    source: int | None
    reason: str


@dataclass(frozen=True)
class Aftermath:
    """Until it has been passed on, `alive` is as it was.

    Attributes:
        wounds: Those that have yet to take health.
        pain: Those that have.
        pushes: Slots, and a velocity for each.
        blame: Fields of the event for each death.
    """

    noises: tuple[Noise, ...] = ()
    wounds: tuple[Wounds, ...] = ()
    pushes: tuple[Integers, Floats] | None = None
    pain: Wounds | None = None
    died: Integers = field(default_factory=lambda: NOBODY)
    revived: Integers = field(default_factory=lambda: NOBODY)
    blame: dict[str, NDArray[Any]] = field(default_factory=dict)


QUIET = Aftermath()
