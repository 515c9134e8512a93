"""Checks shared by every public call. Each error names the argument, the value and the remedy."""

import difflib
import math
import numbers
import os
import reprlib
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai._errors import ArgumentError, BadAttributeError

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int32]
Booleans: TypeAlias = NDArray[np.bool_]
FilePath: TypeAlias = str | os.PathLike[str]

MAX_COORDINATE = 1e12  # Squares of these still fit the core's float32.
MAX_THREADS = 256

_T = TypeVar("_T")
_ArrayT = TypeVar("_ArrayT", bound=NDArray[Any])


def read_only(array: _ArrayT) -> _ArrayT:
    """Lock an array, so that a write into it raises instead of being lost."""
    array.setflags(write=False)
    return array


def as_floats(name: str, value: ArrayLike, wanted: str) -> Floats:
    """Finite float64 numbers of any shape; `wanted` describes a good value for the error."""
    try:
        if isinstance(value, np.ndarray) and value.dtype.kind in "cmM":  # numpy would cast these, to nonsense.
            raise TypeError
        array = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ArgumentError(f"{name} must be {wanted}, not {reprlib.repr(value)}") from None
    if array.size and not _within_limits(array):
        if array.ndim == 0:
            raise ArgumentError(f"{name} must be {wanted}, not {value!r}")
        place = np.argwhere(~(np.abs(array) <= MAX_COORDINATE))[0].tolist()
        raise ArgumentError(
            f"{name}{place} is {array[tuple(place)]}; it must be finite and within {MAX_COORDINATE:g} of zero"
        )
    return array


def _within_limits(array: Floats) -> bool:
    # For a few numbers, such as a point or a matrix, plain Python is several times quicker than numpy. NaN fails both.
    if array.size <= 16 and math.hypot(*array.ravel().tolist()) <= MAX_COORDINATE:
        return True
    return bool(-MAX_COORDINATE <= array.min() <= array.max() <= MAX_COORDINATE)


def as_point(name: str, value: ArrayLike) -> Floats:
    """One point, shape (3,)."""
    point = as_floats(name, value, "a point (x, y, z)")
    if point.shape != (3,):
        raise ArgumentError(f"{name} must be one point (x, y, z), not {reprlib.repr(value)} of shape {point.shape}")
    return point


def as_points(name: str, value: ArrayLike) -> Floats:
    """Points as a contiguous (n, 3) array. One point gives one row, and an empty list none."""
    points = as_floats(name, value, "points of shape (n, 3)")
    if points.shape in ((3,), (0,)):
        points = points.reshape(-1, 3)
    if points.ndim != 2 or points.shape[1] != 3:
        raise ArgumentError(f"{name} must be points of shape (n, 3), not of shape {points.shape}")
    return np.ascontiguousarray(points)


def as_point_pairs(first_name: str, first: ArrayLike, second_name: str, second: ArrayLike) -> tuple[Floats, Floats]:
    """Two sets of points of one length: a single point on either side is repeated."""
    firsts, seconds = as_points(first_name, first), as_points(second_name, second)
    if len(firsts) == len(seconds):
        return firsts, seconds
    if len(firsts) == 1:
        return np.repeat(firsts, len(seconds), axis=0), seconds
    if len(seconds) == 1:
        return firsts, np.repeat(seconds, len(firsts), axis=0)
    raise ArgumentError(
        f"{first_name} has {len(firsts)} points and {second_name} has {len(seconds)}; "
        "give the same number of each, or one for all"
    )


def as_reaches(value: ArrayLike, count: int) -> Floats:
    """A `max_distance` for each of some rays, from one for all or one for each. They may be infinite."""
    try:
        reaches = np.broadcast_to(value, count).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError):
        raise ArgumentError(f"max_distance must be one number, or one for each of {count} rays") from None
    if not (reaches >= 0).all():
        raise ArgumentError(f"max_distance must be at least 0, not {reaches.min()}")
    return reaches


def as_number(
    name: str, value: object, *, above: float | None = None, least: float | None = None, most: float | None = None
) -> float:
    """A finite number that is greater than `above` and lies from `least` to `most`."""
    number: Any = value
    kind = type(value)  # Asking `numbers.Real` takes longer than all the rest.
    if (
        (kind is float or kind is int or (kind is not bool and isinstance(value, numbers.Real)))
        and -1.7e308 < (number if kind is int else (number := float(number))) < 1.7e308
        and (above is None or number > above)
        and (least is None or number >= least)
        and (most is None or number <= most)
    ):
        return float(number)
    limits = [
        f" {words} {limit:g}"
        for words, limit in (("above", above), ("of at least", least), ("at most", most))
        if limit is not None
    ]
    raise ArgumentError(f"{name} must be a finite number{' and'.join(limits)}, not {reprlib.repr(value)}")


def as_integer(name: str, value: object, least: int, most: int) -> int:
    """A whole number from `least` to `most`."""
    if (type(value) is int or (isinstance(value, numbers.Integral) and not isinstance(value, bool))) and least <= int(
        value
    ) <= most:
        return int(value)
    raise ArgumentError(f"{name} must be a whole number from {least:,} to {most:,}, not {reprlib.repr(value)}")


def as_seed(value: object) -> int:
    """A random seed."""
    return as_integer("seed", value, 0, 2**64 - 1)


def as_threads(value: object) -> int:
    """A thread count; None means every core that this process may use."""
    if value is not None:
        return as_integer("threads", value, 1, MAX_THREADS)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


def as_choice(name: str, value: object, choices: Collection[str]) -> str:
    """One of a set of names."""
    if isinstance(value, str) and value in choices:
        return value
    raise ArgumentError(f"{name} cannot be {reprlib.repr(value)}; {suggest(str(value), choices)}")


def suggest(wrong: str, choices: Collection[str]) -> str:
    """Words that answer a wrong name with the likeliest and the valid ones."""
    if not choices:
        return "there is none to choose from"
    names = list(choices)
    listed = ", ".join(repr(name) for name in names[:20]) + (", ..." if len(names) > 20 else "")
    close = difflib.get_close_matches(wrong, names, n=1)
    return f"did you mean {close[0]!r}? The choices are {listed}" if close else f"the choices are {listed}"


class FixedAttributes:
    """Refuses a new public attribute, so that `door.open = True` raises instead of doing nothing."""

    def _refuse_new(self, name: str, value: object) -> None:
        if not (name.startswith("_") or hasattr(type(self), name)):
            known = [key for key in dir(type(self)) if not key.startswith("_")]
            raise BadAttributeError(f"{type(self).__name__} has no {name!r}; {suggest(name, known)}")
        object.__setattr__(self, name, value)

    if not TYPE_CHECKING:  # A type checker that saw this would allow any name.
        __setattr__ = _refuse_new


def as_flag(name: str, value: object) -> bool:
    """True or False."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise ArgumentError(f"{name} must be True or False, not {reprlib.repr(value)}")


def as_name(name: str, value: object) -> str:
    """A string that is not empty."""
    if isinstance(value, str) and value:
        return str.__str__(value)  # A plain string, even from an array or an enum.
    raise ArgumentError(f"{name} must be a name, not {reprlib.repr(value)}")


def as_instance(name: str, value: object, kind: type[_T]) -> _T:
    """One of navai's own objects."""
    if isinstance(value, kind):
        return value
    raise ArgumentError(f"{name} must be a navai.{kind.__name__}, not {reprlib.repr(value)}")


def format_point(point: ArrayLike) -> str:
    """A point in a message."""
    return f"({', '.join(f'{round(value, 2) + 0:.10g}' for value in np.asarray(point, float).tolist())})"


def as_vector(name: str, value: ArrayLike, *, longest: float) -> Floats:
    """A copy of shape (3,), whose length is at most `longest`."""
    vector = as_point(name, value).copy()
    if math.hypot(*vector.tolist()) > longest:
        raise ArgumentError(f"{name} must be (x, y, z), no longer than {longest:,.0f}, not {reprlib.repr(value)}")
    return vector


def as_type(name: str, value: object, kinds: type | tuple[type, ...], wanted: str) -> None:
    """Refuse what is of none of some types; `wanted` describes a good value for the error."""
    if not isinstance(value, kinds):
        raise ArgumentError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def as_coordinates(name: str, value: ArrayLike, size: int = 3) -> Floats:
    """A copy, to keep, of a few finite numbers: shape (size,)."""
    try:
        vector = np.array(value, np.float64)
        if vector.shape == (size,) and math.hypot(*vector.tolist()) <= MAX_COORDINATE:
            return vector
    except (TypeError, ValueError, OverflowError):
        pass
    raise ArgumentError(f"{name} must be {size} finite numbers, not {reprlib.repr(value)}")
