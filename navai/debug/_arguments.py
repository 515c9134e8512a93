"""Checks that pictures and overlays share."""

import reprlib

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.debug._view import Floats


def as_points(name: str, value: ArrayLike) -> Floats:
    """A copy of shape (n, 3)."""
    try:
        points = np.array(value, np.float64, ndmin=2)
        if not points.size or (points.shape[1:] == (3,) and (np.abs(points) <= 1e12).all()):
            return points.reshape(-1, 3)
    except (TypeError, ValueError):
        pass
    raise navai.ArgumentError(f"{name} must be finite points of shape (n, 3), not {reprlib.repr(value)}")
