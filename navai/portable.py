"""Mathematics that gives the same bits on every platform, which `math` and numpy do not promise.

Each function takes numbers or arrays, which broadcast, and returns a float or an array of float64. Where there is no
answer it returns NaN or an infinity, and does not warn.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._native import core

__all__ = ["arctan2", "cos", "dot", "exp", "hypot", "length", "log", "power", "sin", "tan"]


def sin(angle: ArrayLike) -> Any:
    """The sine of an angle in radians."""
    return _of_one(core.sin, angle)


def cos(angle: ArrayLike) -> Any:
    """The cosine of an angle in radians."""
    return _of_one(core.cos, angle)


def tan(angle: ArrayLike) -> Any:
    """The tangent of an angle in radians."""
    return _of_one(core.tan, angle)


def arctan2(y: ArrayLike, x: ArrayLike) -> Any:
    """The angle of the direction (x, y), from -pi to pi."""
    return _of_two(core.arctan2, y, x)


def exp(x: ArrayLike) -> Any:
    """e to a power."""
    return _of_one(core.exp, x)


def log(x: ArrayLike) -> Any:
    """The natural logarithm."""
    return _of_one(core.log, x)


def power(base: ArrayLike, exponent: ArrayLike) -> Any:
    """In place of `**`."""
    return _of_two(core.power, base, exponent)


def hypot(x: ArrayLike, y: ArrayLike) -> Any:
    """The length of the vector (x, y), whose squares must not overflow."""
    return _of_two(core.hypot, x, y)


def dot(a: ArrayLike, b: ArrayLike) -> Any:
    """The dot products of vectors that lie along the last axis. It is in place of `@`."""
    return np.add.reduce(np.multiply(a, b, dtype=np.float64), axis=-1)


def length(vectors: ArrayLike) -> Any:
    """The lengths of vectors that lie along the last axis."""
    return np.sqrt(dot(vectors, vectors))


def _of_one(function: Callable[..., Any], x: ArrayLike) -> Any:
    if isinstance(x, float):
        return function(x)
    given = np.asarray(x, np.float64)
    results = np.empty(given.shape)
    function(given.ravel(), results)
    return results if results.ndim else float(results)


def _of_two(function: Callable[..., Any], x: ArrayLike, y: ArrayLike) -> Any:
    if isinstance(x, float) and isinstance(y, float):
        return function(x, y)
    first, second = np.asarray(x, np.float64), np.asarray(y, np.float64)
    if first.shape != second.shape:
        first, second = np.broadcast_arrays(first, second)
    results = np.empty(first.shape)
    function(first.ravel(), second.ravel(), results)
    return results if results.ndim else float(results)
