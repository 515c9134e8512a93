"""Ways to compare levels that do not depend on the order of vertices or triangles."""

import numpy as np


def corners(level, rows=slice(None)):
    """The corners of each triangle, shape (m, 3, 3)."""
    return level.vertices.take(level.triangles[rows], axis=0)


def area_vectors(points):
    """Each triangle's normal times its area, from corners of shape (m, 3, 3)."""
    return np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]) / 2


def area(level):
    return np.linalg.norm(area_vectors(corners(level)), axis=1).sum()


def canonical(points):
    """Triangles as a sorted list. Each starts at its least corner, so winding counts and order does not."""
    triangles = np.round(np.asarray(points, float), 4).tolist()
    return sorted(min(triangle[turn:] + triangle[:turn] for turn in range(3)) for triangle in triangles)


def shape_of(level):
    return canonical(corners(level))


def owners(level):
    """The name of each triangle's node."""
    return [level.nodes[node].name for node in level.triangle_nodes]


def surfaces(level):
    """The name of each triangle's material, or None."""
    return [level.materials[material] if material >= 0 else None for material in level.triangle_materials]


def drawn_corners(appearance):
    """The corners of every triangle of every primitive, shape (m, 3, 3)."""
    return np.concatenate([np.zeros((0, 3, 3)), *(corners(primitive) for primitive in appearance.primitives)])
