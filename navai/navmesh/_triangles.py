"""A navmesh as triangles."""

from dataclasses import dataclass

import numpy as np

from navai._arguments import Floats, Integers, read_only
from navai._native import core


@dataclass(frozen=True, eq=False)
class Triangulation:
    """A surface's triangles, with each one's polygon and size in square metres."""

    surface: core.Surface
    vertices: Floats
    triangles: Integers
    polygons: Integers
    sizes: Floats

    @classmethod
    def of(cls, surface: core.Surface) -> "Triangulation":
        """Triangulate a surface, sharing the vertices that coincide."""
        corners, polygons = surface.triangulate()
        sizes = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
        points = corners.reshape(-1, 3)
        order = np.lexsort(points.T)
        fresh = np.ones(len(points), np.bool_)
        fresh[1:] = (points[order[1:]] != points[order[:-1]]).any(axis=1)
        indices = np.empty(len(points), np.int32)
        indices[order] = np.cumsum(fresh) - 1
        return cls(surface, read_only(points[order[fresh]]), read_only(indices.reshape(-1, 3)), polygons, sizes)
