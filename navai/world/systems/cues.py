"""What a host should show each agent doing."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Integers
from navai.world.state.clock import ROUNDING, Clock
from navai.world.state.columns import Columns, field
from navai.world.state.events import EventKind, EventLog
from navai.world.state.saved import Part
from navai.world.state.table import Table
from navai.world.state.texts import Texts


class _Cue(Columns, store="cue"):
    cue_until = field("f8", most=math.inf)
    cue = field("i8")  # A text's number.


class Cues(Part):
    """Named moments, each of which may last for a time."""

    def __init__(self, table: Table, clock: Clock, texts: Texts, log: EventLog) -> None:
        self._table, self._clock, self._texts, self._log = table, clock, texts, log
        self._own, _ = table.declare(_Cue)

    def emit(self, slots: Integers, name: str, durations: ArrayLike) -> None:
        """Raise the event for each of the living. One that lasts takes the place of any other."""
        living = self._table.body.alive[slots]
        slots, seconds = slots[living], np.broadcast_to(durations, living.shape)[living]
        self.announce(slots, name, seconds)
        self._own.cue[slots[seconds > 0]] = self._texts.number(name)
        self._own.cue_until[slots[seconds > 0]] = self._clock.time + seconds[seconds > 0]

    def announce(self, slots: Integers, name: str, durations: ArrayLike) -> None:
        """Raise the event alone."""
        self._log.add(EventKind.CUE, slots, name=self._texts.number(name), value=durations)

    def end(self, slots: Integers) -> None:
        """Cut cues short."""
        self._own.cue[slots] = self._own.cue_until[slots] = 0

    def lasting(self, slots: Integers) -> Any:
        """The number of each one's cue, or 0."""
        return np.where(self._own.cue_until[slots] > self._clock.time + ROUNDING, self._own.cue[slots], 0)

    def texts_in_use(self) -> list[Any]:
        return [self._own.cue]

    def renumber_texts(self, numbers: Integers) -> None:
        self._own.cue[:] = numbers[self._own.cue]

    def validate(self) -> None:
        self._texts.require_known(self, "cue")
