"""Checks on arguments, and small sums on vectors."""

import math
import numbers
import reprlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai

Floats = NDArray[np.float64]
Rectangle = tuple[float, float, float, float]  # The least x and z, then the greatest.

UP: Floats = np.array([0.0, 1.0, 0.0])
LEVEL: Floats = np.array([1.0, 0.0, 1.0])
FASTEST = 30.0  # Metres a second. What moves faster was put there, and did not travel.
_LARGEST = 1e6


def as_vector(name: str, value: ArrayLike) -> Floats:
    """A copy of shape (3,)."""
    try:
        vector = np.array(value, np.float64)
        if vector.shape == (3,) and length(vector) <= _LARGEST:
            return vector
    except (TypeError, ValueError, OverflowError):
        pass
    raise navai.ArgumentError(f"{name} must be (x, y, z), no longer than {_LARGEST:,.0f}, not {reprlib.repr(value)}")


def as_number(name: str, value: float, least: float, most: float = _LARGEST) -> float:
    """A float from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, float | numbers.Real) or not least <= value <= most:
        raise navai.ArgumentError(f"{name} must be a number from {least:g} to {most:g}, not {reprlib.repr(value)}")
    return float(value)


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
