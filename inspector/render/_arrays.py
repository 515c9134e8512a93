"""Packing what a caller gives into float32 arrays for the GPU. They run every frame, so each is a few numpy calls."""

import contextlib
import functools
import math
import reprlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai

Singles = NDArray[np.float32]
Integers = NDArray[np.int64]
Rectangle = tuple[float, float, float, float]
GAMMA = 2.2
_LARGEST = 1e30
_UNCHANGING = frozenset({int, float, bool, tuple, type(None), np.float64})
_MOST_REMEMBERED = 256


def remembered(make: Callable[..., Singles]) -> Callable[..., Singles]:
    """For a function that makes `count` rows, its first argument: a few, from plain numbers, are made once and copied.

    A game adds the same lamp or prop in every frame, and checking its colour costs more than drawing it.
    """
    cached = functools.lru_cache(_MOST_REMEMBERED)(make)

    @functools.wraps(make)
    def rows(count: int, *values: Any) -> Singles:
        if count <= _MOST_REMEMBERED and _UNCHANGING.issuperset(map(type, values)):
            with contextlib.suppress(TypeError):  # A tuple may hold an array.
                return cached(count, *values).copy()
        return make(count, *values)

    return rows


def as_singles(name: str, value: ArrayLike) -> Singles:
    """Finite numbers of any shape."""
    try:
        array = np.asarray(value, np.float32)
    except (TypeError, ValueError):
        raise navai.ArgumentError(f"{name} must be numbers, not {reprlib.repr(value)}") from None
    if b"\0" in np.isfinite(array).tobytes():  # Several times as quick as `all`, for a small array.
        raise navai.ArgumentError(f"{name} must be finite, not {reprlib.repr(value)}")
    return array


def as_rows(name: str, value: ArrayLike, *shape: int) -> Singles:
    """Shape (n, *shape), from that, from one row or from nothing."""
    array = as_singles(name, value)
    if array.shape[1:] != shape and array.shape != shape and array.shape != (0,):
        raise navai.ArgumentError(f"{name} must have shape (n, {', '.join(map(str, shape))}), not {array.shape}")
    return array.reshape(-1, *shape)


def fill(target: NDArray[Any], name: str, value: ArrayLike) -> None:
    """Copy one value, or one for each row, into some columns."""
    array = value if isinstance(value, (int, float)) and abs(value) < _LARGEST else as_singles(name, value)
    try:
        target[...] = array
    except ValueError:
        wanted = f"one value or one for each of {len(target):,} items, shape {target.shape}"
        raise navai.ArgumentError(f"{name} must be {wanted}, not of shape {np.shape(array)}") from None


def as_columns(count: int, values: Sequence[tuple[str, ArrayLike]]) -> tuple[Singles, list[float], list[float]]:
    """`fill` for many named values, with one check for them all: shape (len(values), count).

    It also returns the least and the most of each, counting 0 among them.
    """
    columns = np.empty((len(values), count), np.float32)
    for index, (name, value) in enumerate(values):
        try:
            columns[index] = value
        except (TypeError, ValueError):
            fill(columns[index], name, value)
    least, most = columns.min(axis=1, initial=0).tolist(), columns.max(axis=1, initial=0).tolist()
    if not math.isfinite(sum(least) + sum(most)):
        for name, value in values:
            as_singles(name, value)
    return columns, least, most


def as_vectors(name: str, value: ArrayLike) -> NDArray[Any]:
    """Shape (n, 3). An array of that shape is passed as it is, for `as_columns` to check."""
    return value if isinstance(value, np.ndarray) and value.shape[1:] == (3,) else as_rows(name, value, 3)


def as_colours(value: ArrayLike, name: str = "colour") -> Singles:
    """RGBA from 0 to 1 along the last axis, from RGB or RGBA as floats or as a uint8 array."""
    if isinstance(value, tuple) and len(value) in (3, 4) and all(type(c) is float and 0 <= c <= 1 for c in value):
        return np.array((*value, 1.0)[:4], np.float32)
    array = as_singles(name, value)
    if array.shape == (0,):
        return array.reshape(0, 4)
    if array.shape[-1:] not in ((3,), (4,)):
        raise navai.ArgumentError(f"{name} must be RGB or RGBA, not {reprlib.repr(value)}")
    if getattr(value, "dtype", None) == np.uint8:
        array = array / np.float32(255)
    elif array.size and (array.max() > 1.001 or array.min() < 0):
        raise navai.ArgumentError(f"{name} must run from 0 to 1, or be a uint8 array, not {reprlib.repr(value)}")
    if array.shape[-1] == 4:
        return array
    opaque = np.ones((*array.shape[:-1], 4), np.float32)
    opaque[..., :3] = array
    return opaque


def as_ids(ids: ArrayLike | None, count: int) -> Integers | None:
    """A whole number from 0 up for each of `count` items."""
    if ids is None:
        return None
    array = np.atleast_1d(ids)
    if array.shape != (count,) or (count and (array.dtype.kind not in "iu" or array.min() < 0)):
        raise navai.ArgumentError(f"ids must be {count:,} whole numbers from 0 up, not {reprlib.repr(ids)}")
    return array.astype(np.int64)
