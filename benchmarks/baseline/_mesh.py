"""A plain Detour navmesh."""

import math
import weakref
from ctypes import POINTER, c_float, c_int, c_void_p
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from benchmarks.baseline._library import Settings, as_rows, checked, library


@dataclass(frozen=True, eq=False)
class Routes:
    """Each route's length in metres, whether it reaches its goal, and the time that all took inside C++."""

    lengths: NDArray[np.float64]
    complete: NDArray[np.bool_]
    seconds: float


class DetourMesh:
    """A dtNavMesh and one query on it, for one thread. `seconds` is how long it took to bake or load."""

    def __init__(self, handle: c_void_p, seconds: float) -> None:
        self.handle, self.seconds = handle, seconds
        weakref.finalize(self, library().baseline_free_mesh, handle)

    @classmethod
    def bake(cls, level: navai.Level, settings: navai.BakeSettings) -> Self:
        """Bake with a navai mesh's agent, cell size and tile size.

        Only the cell height differs. navai's is far finer than a Recast user would choose, and would make the
        detail mesh slow, so this takes Recast's own advice: about half the cell size, dividing the climb exactly.
        """
        layer = settings.cell_size / 2
        if settings.max_climb:
            layer = settings.max_climb / math.ceil(settings.max_climb / layer - 1e-4)
        values = Settings(
            settings.agent_radius,
            settings.agent_height,
            settings.max_climb,
            settings.max_slope,
            settings.cell_size,
            max(layer, settings.cell_height),
            settings.tile_size,
        )
        vertices, triangles, handle = as_rows(level.vertices), level.triangles, c_void_p()
        seconds = library().baseline_bake(vertices, len(vertices), triangles, len(triangles), values, handle)
        return cls(handle, checked(seconds))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Open an MSET file with 32-bit references. Like any plain Detour program, this trusts the tiles in it."""
        content, handle = Path(path).read_bytes(), c_void_p()
        return cls(handle, checked(library().baseline_load(content, len(content), handle)))

    @property
    def polygon_count(self) -> int:
        """Over all tiles, off-mesh connections included."""
        return int(library().baseline_polygon_count(self.handle))

    def find_paths(self, starts: ArrayLike, goals: ArrayLike) -> Routes:
        """Routes between points of shape (n, 3). One with an end over a radius off the mesh is incomplete and empty."""
        origins = as_rows(starts)
        count = len(origins)
        lengths, complete = np.zeros(count), np.zeros(count, np.bool_)
        seconds = library().baseline_find_paths(self.handle, origins, as_rows(goals, count), count, lengths, complete)
        return Routes(lengths, complete, checked(seconds))

    def find_corners(self, start: ArrayLike, goal: ArrayLike) -> NDArray[np.float64]:
        """One route's start, corners and end, shape (n, 3)."""
        corners, count = POINTER(c_float)(), c_int()
        checked(library().baseline_find_corners(self.handle, as_rows(start, 1), as_rows(goal, 1), corners, count))
        return np.array(corners[: 3 * count.value], np.float64).reshape(-1, 3)
