"""Vector arithmetic, and the limits of what Rapier is given."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai._arguments import Floats

Triple = tuple[float, float, float]
Rectangle = tuple[float, float, float, float]  # The least x and z, then the greatest.

UP: Floats = np.array([0.0, 1.0, 0.0])
LEVEL: Floats = np.array([1.0, 0.0, 1.0])
FASTEST = 30.0  # Metres a second. What moves faster was put there, and did not travel.
LARGEST = 1e6  # Of any length, speed or mass.


def length(vector: Floats) -> float:
    """Several times quicker than numpy's, for one vector."""
    return math.hypot(*vector.tolist())


def unit(vector: Floats) -> Floats:
    """Its direction, or zeros if it has none."""
    size = length(vector)
    return vector / size if size > 1e-9 else np.zeros(3)


def without(vector: Floats, normal: Floats) -> Floats:
    """What is left of a motion once a surface has stopped the part that goes into it."""
    into = float(vector @ normal)
    return vector - into * normal if into < 0 else vector


def meeting(boxes: ArrayLike, others: ArrayLike) -> NDArray[np.bool_]:
    """Which boxes overlap which others, shape (n, m). Each is its least corner and then its greatest."""
    ours, theirs = np.reshape(boxes, (-1, 1, 6)), np.reshape(others, (1, -1, 6))
    return np.asarray(((ours[..., :3] < theirs[..., 3:]) & (theirs[..., :3] < ours[..., 3:])).all(axis=2))
