"""What a character is doing, and how far through it is."""

import enum

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai.inspector.render._arguments import Singles, as_ids, as_number, fill

_WALKS_FROM, _RUNS_FROM = 0.15, 2.8
_IDLE_CYCLES_A_SECOND = 0.3
_ATTACK_SECONDS, _FALL_SECONDS = 0.6, 0.9
_MOST_IDS = 1 << 22


class Action(enum.IntEnum):
    """The first three loop, once for each whole phase. The last two run from phase 0 to 1, and hold there."""

    IDLE = 0
    WALK = 1
    RUN = 2
    ATTACK = 3
    FALL = 4


class Animator:
    """Chooses each character's action from its speed and what has happened to it, and keeps its feet in step."""

    def __init__(self) -> None:
        # For each id: strides taken, and how far through an attack and a fall it is.
        self._state: Singles = np.zeros((3, 0), np.float32)

    def update(
        self, ids: ArrayLike, speed: ArrayLike, dt: float, *, attacked: ArrayLike = False, fallen: ArrayLike = False
    ) -> tuple[NDArray[np.int8], Singles]:
        """Advance, and return the `action` and `phase` for `Renderer.add_characters`, each of shape (n,).

        Args:
            ids: A small whole number for each character, the same from frame to frame; below 4,194,304.
            speed: Metres a second.
            dt: Seconds since the last update.
            attacked: Who starts an attack now.
            fallen: Who is down. They fall when it turns true, and stand again when it turns false.
        """
        rows = self._rows(ids)
        dt = as_number("dt", dt, 0)
        given = np.empty((3, len(rows)), np.float32)
        for target, name, value in zip(given, ("speed", "attacked", "fallen"), (speed, attacked, fallen), strict=True):
            fill(target, name, value)
        speeds, striking, down = abs(given[0]), given[1] != 0, given[2] != 0
        strides, attack, fall = self._state.take(rows, axis=1)
        # A stride lengthens with speed, as a real one does.
        strides += np.maximum(speeds / (0.8 + 0.47 * speeds), _IDLE_CYCLES_A_SECOND) * dt
        strides -= np.floor(strides)
        attack = np.minimum(attack + dt / _ATTACK_SECONDS, 1) * ~striking
        fall = np.minimum(fall + dt / _FALL_SECONDS, 1) * down
        for kept, values in zip(self._state, (strides, attack, fall), strict=True):
            kept[rows] = values
        action = (speeds > _WALKS_FROM).astype(np.int8) + (speeds > _RUNS_FROM)
        action[attack < 1] = Action.ATTACK
        action[down] = Action.FALL
        return action, np.where(down, fall, np.where(attack < 1, attack, strides))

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
