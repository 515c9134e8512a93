"""Lines of sight and of fire that the host's own physics has a say in."""

import reprlib
import zlib
from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Booleans, Floats, read_only
from navai._errors import ArgumentError, BehaviourError
from navai._native import core
from navai.world.state.clock import Clock

LineOfSight: TypeAlias = Callable[[Floats, Floats, Literal["opaque", "solid"]], ArrayLike]


def question_key(starts: Floats, ends: Floats, scenery: str) -> int:
    """What a recording files a batch's answers under."""
    return zlib.crc32(starts.tobytes() + ends.tobytes() + scenery.encode())


class HostSight:
    """The host's function, if it has given one. Check `function` before gathering lines for it."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.function: LineOfSight | None = None
        self.answers: dict[int, Booleans] | None = None  # Kept, by `question_key`, while a recorder wants them.

    def narrow(self, clear: Booleans, starts: ArrayLike, ends: ArrayLike, blocks: int) -> Booleans:
        """Which of the lines that are `clear` the host finds clear too. The points broadcast to its shape, by 3."""
        if self.function is None or not blocks or not clear.any():
            return clear
        first, last = (read_only(np.broadcast_to(points, (*clear.shape, 3))[clear]) for points in (starts, ends))
        scenery: Literal["opaque", "solid"] = "opaque" if blocks == core.BLOCKS_SIGHT else "solid"
        try:
            answers = _as_answers(self.function(first, last, scenery), len(first))
        except Exception as cause:
            self._fail(cause)
            answers = np.zeros(0, np.bool_)  # By which a recording knows of the failure.
        if self.answers is not None:
            self.answers[question_key(first, last, scenery)] = answers
        narrowed = clear.copy()
        narrowed[clear] = answers if len(answers) else False
        return narrowed

    def _fail(self, cause: Exception) -> None:
        """Raise now or, so as not to leave a step half done, once it has ended."""
        if not self._clock.stepping:
            raise cause
        error = BehaviourError(f"world.line_of_sight failed with {type(cause).__name__}: {cause}")
        error.__cause__ = cause
        self._clock.defer(error)


def _as_answers(given: ArrayLike, count: int) -> Booleans:
    answers = np.array(given)
    if answers.shape != (count,) or answers.dtype != np.bool_:
        raise ArgumentError(
            f"world.line_of_sight must return True or False for each of its {count:,} lines, not {reprlib.repr(given)}"
        )
    return answers
