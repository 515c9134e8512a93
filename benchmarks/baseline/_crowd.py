"""A plain DetourCrowd."""

import weakref
from ctypes import c_void_p

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.baseline._library import as_rows, checked, library
from benchmarks.baseline._mesh import DetourMesh


class DetourCrowd:
    """Agents of one size. Each method returns the seconds that it took inside C++.

    Avoidance is on (adaptive sampling: 7 directions, 2 rings, 3 levels), as are turn anticipation and both path
    optimisations. Separation is off. Agents heed neighbours within five radii, which suits it best in our scenes.

    Attributes:
        position: Shape (n, 3), as of the last step.
        has_route: Whether each has its whole route, and is not waiting in the path queue; shape (n,).
    """

    def __init__(
        self,
        mesh: DetourMesh,
        points: ArrayLike,
        *,
        radius: float,
        height: float,
        max_speed: float,
        acceleration: float,
    ) -> None:
        rows = as_rows(points)
        self._mesh, self._handle, self._count = mesh, c_void_p(), len(rows)  # The mesh must outlive the crowd.
        body = radius, height, max_speed, acceleration
        checked(library().baseline_make_crowd(mesh.handle, rows, self._count, *body, self._handle))
        weakref.finalize(self, library().baseline_free_crowd, self._handle)
        self._read()

    def move_each(self, goals: ArrayLike) -> float:
        """Give each agent a goal, shape (n, 3)."""
        return checked(library().baseline_move_each(self._handle, as_rows(goals, self._count)))

    def move_some(self, goal: ArrayLike, first: int = 0, stride: int = 1) -> float:
        """Send the agents `[first::stride]` to one point."""
        return checked(library().baseline_move_some(self._handle, as_rows(goal, 1), first, stride))

    def step(self, seconds: float) -> float:
        """Advance, and copy the positions out."""
        return checked(library().baseline_step(self._handle, seconds)) + self._read()

    def _read(self) -> float:
        positions, self.has_route = np.empty((self._count, 3), np.float32), np.empty(self._count, np.bool_)
        seconds = checked(library().baseline_read_crowd(self._handle, positions, self.has_route))
        self.position = positions.astype(np.float64)
        return seconds
