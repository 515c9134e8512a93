"""Quake 3's curved surfaces: grids of quadratic Bézier patches."""

import numpy as np

from navai._arguments import Floats
from navai.level._normals import unit
from navai.level._quake._faces import BrushFaces, fronts_of

_TOLERANCE = 1.0  # How far the triangles may stray from the curve, in a map's units.
_MOST_STEPS = 8


def patch_faces(controls: Floats, texture: str, line: int) -> BrushFaces:
    """The triangles of control points (x, y, z, u, v), shape (odd, odd, 5). They face along axis 0 cross axis 1."""
    grid = _subdivide(_subdivide(controls).swapaxes(0, 1)).swapaxes(0, 1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    corners = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 5)
    corners = corners[np.linalg.norm(fronts_of(corners[..., :3]), axis=1) > 1e-6]  # Cones and caps are pinched.
    points, uvs, count = corners[..., :3], corners[..., 3:], len(corners)
    # The gradient of a corner's weight lies in the triangle, square to the side across from it.
    fronts = fronts_of(points)
    across = np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1)
    gradients = np.cross(unit(fronts)[:, None], across) / np.linalg.norm(fronts, axis=1)[:, None, None]
    axes = uvs.swapaxes(1, 2) @ gradients
    return BrushFaces(
        points,
        np.concatenate([axes, uvs[:, 0, :, None] - axes @ points[:, 0, :, None]], axis=2),
        np.zeros(count, np.bool_),
        np.zeros((count, 2), np.int32),
        np.zeros(count, np.bool_),
        np.full(count, line, np.int32),
        np.zeros(count, np.int32),
        [texture],
        np.array([count], np.int32),
        np.array([line], np.int32),
        np.ones(1, np.bool_),
    )


def _subdivide(controls: Floats) -> Floats:
    """Points on the curves that run along the first axis. A chord's error falls with the square of the steps."""
    rows = [controls[:1]]
    for first, middle, last in zip(controls[:-1:2], controls[1::2], controls[2::2], strict=True):
        bulge = np.linalg.norm((first - 2 * middle + last)[:, :3], axis=1).max() / 4
        twist = np.linalg.norm(np.diff(last - first, axis=0)[:, :3], axis=1).max() / 4
        steps = int(np.clip(np.ceil(np.sqrt(max(bulge, twist) / _TOLERANCE)), 1, _MOST_STEPS))
        t = (np.arange(1, steps + 1) / steps)[:, None, None]
        rows.append((1 - t) ** 2 * first + 2 * t * (1 - t) * middle + t**2 * last)
    return np.concatenate(rows)
