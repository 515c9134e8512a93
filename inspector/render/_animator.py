"""What a character is doing, and how far through it is."""

import enum
from collections.abc import Callable
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai._arguments import as_number, as_type
from navai.inspector.render._arrays import Singles, as_columns, as_ids

_WALKS_FROM, _RUNS_FROM = 0.15, 2.8
_IDLE_CYCLES_A_SECOND = 0.3
_MOST_IDS = 1 << 22


class Action(enum.IntEnum):
    """The first three loop, once for each whole phase. The last two run from phase 0 to 1, and hold there."""

    IDLE = 0
    WALK = 1
    RUN = 2
    ATTACK = 3
    FALL = 4


def _usual_cadence(speeds: Singles, heights: Singles) -> Singles:
    """A stride lengthens with speed, as a real one does."""
    return np.maximum(speeds / (0.8 + 0.47 * speeds), _IDLE_CYCLES_A_SECOND, dtype=np.float32)


class Timing(NamedTuple):
    """How fast a figure's actions play. The defaults are the built-in figure's."""

    cadence: Callable[[Singles, Singles], Singles] = _usual_cadence  # Cycles a second, from speeds and heights
    attack_seconds: float = 0.6
    fall_seconds: float = 0.9
    attack_restarts: float = 0.0  # How far through an attack must be before another can start


@runtime_checkable
class Timed(Protocol):
    """A figure with a timing of its own."""

    @property
    def _pace(self) -> Timing: ...


class Animator:
    """Chooses each character's action from its speed and what has happened to it, and keeps its feet in step.

    Args:
        character: The `Character` that will be drawn, whose strides and clips then set the pace.

    Attributes:
        stride: The phase of the legs at the last update, shape (n,), which carries on through an attack.
    """

    def __init__(self, character: Timed | None = None) -> None:
        as_type("character", character, (type(None), Timed), "a Character or None")
        self._timing = Timing() if character is None else character._pace
        self.stride: Singles = np.zeros(0, np.float32)
        # For each id: strides taken, and how far through an attack and a fall it is.
        self._state: Singles = np.zeros((3, 0), np.float32)
        # The same for the last update's ids, in their order. It is put back only when they change, which is seldom.
        self._ids, self._current = np.zeros(0, np.int64), self._state

    def update(
        self,
        ids: ArrayLike,
        speed: ArrayLike,
        dt: float,
        *,
        attacked: ArrayLike = False,
        fallen: ArrayLike = False,
        height: ArrayLike = 1.8,
    ) -> tuple[NDArray[np.int8], Singles]:
        """Advance, and return the `action` and `phase` for `Renderer.add_characters`, each of shape (n,).

        Args:
            ids: A small whole number for each character, the same from frame to frame; below 4,194,304.
            speed: Metres a second.
            dt: Seconds since the last update.
            attacked: Who starts an attack now.
            fallen: Who is down. They fall when it turns true, and stand again when it turns false.
            height: Metres, standing. A shorter `Character` takes shorter strides.
        """
        if not (isinstance(ids, np.ndarray) and ids.dtype.kind in "iu" and self._same(ids)):
            self._state[:, self._ids] = self._current
            self._ids = self._rows(ids)
            self._current = self._state.take(self._ids, axis=1)
        dt, timing = as_number("dt", dt, least=0), self._timing
        values = ("speed", speed), ("attacked", attacked), ("fallen", fallen), ("height", height)
        given, _, _ = as_columns(len(self._ids), values)
        speeds, (striking, down) = abs(given[0]), given[1:3] != 0
        strides, attack, fall = phases = self._current
        strides += timing.cadence(speeds, given[3]) * dt
        strides -= np.floor(strides)
        attack += dt / timing.attack_seconds
        fall += dt / timing.fall_seconds
        np.minimum(phases, 1, out=phases)
        attack[striking & (attack >= timing.attack_restarts)] = 0
        fall *= down
        self.stride, phase = strides.copy(), strides.copy()
        action = (speeds > _WALKS_FROM).view(np.int8) + (speeds > _RUNS_FROM)
        for kind, doing, part in ((Action.ATTACK, attack < 1, attack), (Action.FALL, down, fall)):
            action[doing] = kind.value
            np.copyto(phase, part, where=doing)
        return action, phase

    def _same(self, ids: NDArray[np.integer]) -> bool:
        return ids.shape == self._ids.shape and ids.astype(np.int64, copy=False).tobytes() == self._ids.tobytes()

    def _rows(self, ids: ArrayLike) -> NDArray[np.int64]:
        rows = as_ids(ids, np.size(ids))
        if rows is None or (needed := int(rows.max(initial=-1)) + 1) > _MOST_IDS:
            raise navai.ArgumentError(f"ids must be whole numbers below {_MOST_IDS:,}; number the characters from 0")
        if needed > (known := self._state.shape[1]):
            fresh = np.zeros((3, max(needed - known, known)), np.float32)
            # Steps of the golden ratio keep neighbours out of step with each other.
            fresh[0], fresh[1] = (known + np.arange(fresh.shape[1])) * 0.618034 % 1, 1
            self._state = np.concatenate([self._state, fresh], axis=1)
        return rows
