"""Whether slanted boxes are clear of a level's triangles. Unlike rays, this cannot slip past a thin rail."""

import numpy as np

from navai._arguments import Booleans, Floats
from navai._native import core
from navai.level import Level

_BATCH = 512  # Boxes at a time, to bound the memory taken.
_AXES = np.eye(3)


def boxes_clear(level: Level, centres: Floats, axes: Floats) -> Booleans:
    """For each box, whether nothing solid, nor any door, reaches into it.

    Args:
        centres: Shape (n, 3).
        axes: From each centre to the middles of three faces, shape (n, 3, 3). They need not be at right angles.
    """
    clear = np.ones(len(centres), np.bool_)
    extents, to_cube = np.abs(axes).sum(axis=1), np.linalg.inv(axes)
    lows, highs = (centres - extents).tolist(), (centres + extents).tolist()
    for first in range(0, len(centres), _BATCH):
        near = [
            level._tree.overlapping(low, high, core.BLOCKS_BODIES | core.BLOCKS_RAYS)
            for low, high in zip(lows[first : first + _BATCH], highs[first : first + _BATCH], strict=True)
        ]
        boxes = first + np.repeat(np.arange(len(near)), [len(triangles) for triangles in near])
        corners = level.vertices[level.triangles[np.concatenate(near)]]
        clear[boxes[_touch_cube((corners - centres[boxes, None]) @ to_cube[boxes])]] = False
    return clear


def _touch_cube(corners: Floats) -> Booleans:
    """Which triangles, shape (n, 3, 3), meet the cube from -1 to 1: those that no separating axis parts from it."""
    touching = np.all((corners.min(axis=1) < 1) & (corners.max(axis=1) > -1), axis=1)
    corners = corners[touching]
    sides = np.roll(corners, -1, axis=1) - corners
    normals = np.cross(sides[:, 0], sides[:, 1])[:, None]
    axes = np.concatenate([normals, np.cross(sides[:, :, None], _AXES).reshape(-1, 9, 3)], axis=1)
    shadows, reaches = axes @ corners.swapaxes(1, 2), np.abs(axes).sum(axis=2)
    touching[touching] = ((shadows.min(axis=2) <= reaches) & (shadows.max(axis=2) >= -reaches)).all(axis=1)
    return np.asarray(touching, np.bool_)
