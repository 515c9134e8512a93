"""The baseline's C interface."""

import ctypes
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_size_t, c_void_p
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchmarks.baseline._build import BaselineError, build


class Settings(ctypes.Structure):
    """Mirrors the structure in bake.cpp."""

    _fields_ = tuple(
        (name, c_float)
        for name in ("agent_radius", "agent_height", "max_climb", "max_slope", "cell_size", "cell_height", "tile_size")
    )


_FLOATS, _DOUBLES, _INTEGERS, _BOOLEANS = (
    np.ctypeslib.ndpointer(kind, flags="C_CONTIGUOUS") for kind in (np.float32, np.float64, np.int32, np.bool_)
)
_MADE = POINTER(c_void_p)
_SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "error": (c_char_p, []),
    "bake": (c_double, [_FLOATS, c_int, _INTEGERS, c_int, POINTER(Settings), _MADE]),
    "load": (c_double, [c_char_p, c_size_t, _MADE]),
    "polygon_count": (c_int, [c_void_p]),
    "find_paths": (c_double, [c_void_p, _FLOATS, _FLOATS, c_int, _DOUBLES, _BOOLEANS]),
    "find_corners": (c_double, [c_void_p, _FLOATS, _FLOATS, POINTER(POINTER(c_float)), POINTER(c_int)]),
    "free_mesh": (None, [c_void_p]),
    "make_crowd": (c_double, [c_void_p, _FLOATS, c_int, c_float, c_float, c_float, c_float, _MADE]),
    "move_each": (c_double, [c_void_p, _FLOATS]),
    "move_some": (c_double, [c_void_p, _FLOATS, c_int, c_int]),
    "step": (c_double, [c_void_p, c_float]),
    "read_crowd": (c_double, [c_void_p, _FLOATS, _BOOLEANS]),
    "free_crowd": (None, [c_void_p]),
}


@cache
def library() -> ctypes.CDLL:
    """The baseline, built and loaded."""
    loaded = ctypes.CDLL(str(build()))
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(loaded, f"baseline_{name}")
        function.restype, function.argtypes = result, arguments
    return loaded


def checked(seconds: float) -> float:
    """The time that an entry point returned, unless it stands for an error."""
    if seconds < 0:
        raise BaselineError(library().baseline_error().decode())
    return seconds


def as_rows(points: ArrayLike, count: int | None = None) -> NDArray[np.float32]:
    """Points as Detour takes them, shape (n, 3). The C++ trusts the shape, so it is checked here."""
    rows = np.ascontiguousarray(np.atleast_2d(np.asarray(points)), np.float32)
    if rows.shape != (len(rows) if count is None else count, 3) or not np.isfinite(rows).all():
        raise ValueError(f"expected finite points of shape ({'n' if count is None else count}, 3), not {rows.shape}")
    return rows
