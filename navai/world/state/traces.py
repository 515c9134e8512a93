"""What has just happened, kept for drawing. No step reads it, so it is in no snapshot and no hash."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from navai._arguments import Floats, read_only
from navai.world.state.clock import Clock

_MOST_ROWS = 256
_MOST_CHOICES = 32
_LIFETIME = 2.0  # Seconds.


@dataclass(frozen=True, eq=False)
class Noises:
    """Noises and alerts, oldest first.

    Attributes:
        points: Shape (n, 3).
        radii: How far each carried, in metres of walking.
        ages: Seconds since each was made.
    """

    points: Floats
    radii: Floats
    ages: Floats


@dataclass(frozen=True, eq=False)
class Shots:
    """Where shots have been, oldest first: a row for each hitscan shot, and for each step of a projectile's flight.

    Attributes:
        starts: Shape (n, 3).
        ends: Shape (n, 3).
        ages: Seconds since each was flown.
    """

    starts: Floats
    ends: Floats
    ages: Floats


class _Log:
    """The last few rows, each a time, a point and `width` more numbers."""

    def __init__(self, clock: Clock, width: int) -> None:
        self._clock, self._width = clock, width
        self._batches: deque[Floats] = deque(maxlen=_MOST_ROWS)  # They are joined only for whoever looks.
        self._rows: Floats | None = None

    def add(self, points: Floats, rest: Floats | float) -> None:
        if len(points):
            rows = np.empty((len(points), 4 + self._width))
            rows[:, 0], rows[:, 1:4], rows[:, 4:] = self._clock.time, points, rest
            self._batches.append(rows if len(rows) <= _MOST_ROWS else rows[-_MOST_ROWS:].copy())
            self._rows = None

    def recent(self) -> tuple[Floats, Floats, Floats]:
        if self._rows is None:
            self._rows = read_only(np.concatenate([np.zeros((0, 4 + self._width)), *self._batches])[-_MOST_ROWS:])
            self._batches = deque([self._rows], _MOST_ROWS)
        now = self._clock.time
        rows = self._rows[np.searchsorted(self._rows[:, 0], now - _LIFETIME) :]
        return rows[:, 1:4], rows[:, 4:], read_only(now - rows[:, 0])


class Traces:
    """A world's recent noises and shots, and the scores behind its agents' last choices of where to stand."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.clear()

    def clear(self) -> None:
        """Forget it all, as a restore does."""
        self.noises, self.shots = _Log(self._clock, 1), _Log(self._clock, 3)
        self.scores: dict[int, tuple[int, Floats, Floats, float]] = {}  # By id: the slot, spots, scores and time.

    def note_scores(self, slot: int, number: int, points: Floats, scores: Floats) -> None:
        """Keep the spots that an agent has just chosen from, in place of its last."""
        self.scores.pop(number, None)
        self.scores[number] = slot, read_only(points), read_only(scores), self._clock.time
        if len(self.scores) > _MOST_CHOICES:
            del self.scores[next(iter(self.scores))]
