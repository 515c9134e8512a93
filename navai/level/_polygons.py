"""Polygon faces become triangles."""

from collections.abc import Callable

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai.level._limits import MAX_CONCAVE_CORNERS, MAX_TRIANGLES, check_limit
from navai.level._scene import Indices

# A fan may fold back over this share of its area and still count as flat: rounding bends straight edges a little.
_FOLD_TOLERANCE = 1e-4


def triangulate(
    vertices: Floats, corners: Indices, sizes: Indices, place: Callable[[int], str], concave: bool
) -> Indices:
    """Triangles, shape (m, 3), in the order of the faces: a face of n corners gives n - 2.

    Args:
        vertices: Points, shape (n, 3).
        corners: Valid indices into `vertices`, for all faces end to end.
        sizes: The number of corners in each face.
        place: Names the face at an index, for messages.
        concave: Whether to follow the outline of concave faces. Otherwise each is a fan, as in RecastDemo.
    """
    if (sizes < 3).any():
        face = int(np.argmax(sizes < 3))
        raise LevelError(f"{place(face)}: a face needs at least 3 corners, not {sizes[face]}")
    counts = sizes - 2
    check_limit("the file", int(counts.sum()), MAX_TRIANGLES, "triangles")
    if (sizes == 3).all():
        return corners.reshape(-1, 3)

    first_corners, first_triangles = np.cumsum(sizes) - sizes, np.cumsum(counts) - counts
    faces = np.repeat(np.arange(len(sizes)), counts)
    hubs = first_corners[faces]
    spokes = hubs + np.arange(len(faces)) - first_triangles[faces]
    triangles = corners[np.stack([hubs, spokes + 1, spokes + 2], axis=1)]
    if not concave:
        return triangles

    # The fan of a concave face can fold back on itself, and would lay floor where there is none.
    a, b, c = vertices[triangles.T]
    normals = np.cross(b - a, c - a)
    face_normals = np.add.reduceat(normals, first_triangles)[faces]
    folded = (normals * face_normals).sum(axis=1) < -_FOLD_TOLERANCE * (face_normals**2).sum(axis=1)
    for face in np.unique(faces[folded]).tolist():
        check_limit(place(face), int(sizes[face]), MAX_CONCAVE_CORNERS, "corners in one concave face")
        ring, start = corners[first_corners[face] :][: sizes[face]], first_triangles[face]
        triangles[start : start + counts[face]] = ring[_clip_ears(_flatten(vertices[ring], face_normals[start]))]
    return triangles


def _flatten(points: Floats, normal: Floats) -> Floats:
    """A face's corners in two dimensions, running counter-clockwise."""
    axis = int(np.abs(normal).argmax())
    axes = [(axis + 1) % 3, (axis + 2) % 3]
    return np.take(points - points[0], axes if normal[axis] > 0 else axes[::-1], axis=1)


def _clip_ears(points: Floats) -> Indices:
    """Triangles that cover a counter-clockwise outline. What remains of one that crosses itself becomes a fan."""
    ring = list(range(len(points)))
    triangles = []
    at = misses = 0
    while len(ring) > 3 and misses < len(ring):
        at %= len(ring)
        ear = [ring[at - 1], ring[at], ring[(at + 1) % len(ring)]]
        if _is_ear(points[ear], points[ring]):
            triangles.append(ear)
            del ring[at]
            misses = 0
        else:
            misses += 1
        at += 1
    triangles += [[ring[0], ring[spoke], ring[spoke + 1]] for spoke in range(1, len(ring) - 1)]
    return np.array(triangles)


def _is_ear(ear: Floats, outline: Floats) -> bool:
    edges = ear[[1, 2, 0]] - ear
    if edges[0, 0] * edges[1, 1] <= edges[0, 1] * edges[1, 0]:
        return False
    offsets = outline[:, None] - ear
    inside = (edges[:, 0] * offsets[..., 1] >= edges[:, 1] * offsets[..., 0]).all(axis=1)
    # Corners are compared by position, since an outline that is joined to a hole visits some points twice.
    return not (inside & np.all(offsets.any(axis=2), axis=1)).any()
