"""Polygon faces become triangles."""

from collections.abc import Callable
from functools import partial

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai.level._limits import MAX_CONCAVE_CORNERS, MAX_TRIANGLES, check_limit
from navai.level._scene import Indices

# A fan may fold back over this share of its area and still count as flat: that much is rounding.
_FOLD_TOLERANCE = 1e-12
_QUADS_IN_CACHE = 4096
_OTHER_DIAGONAL = np.array([(1, 2, 3), (1, 3, 0)])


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
    if (sizes == 4).all() and not (concave and _any_may_fold(vertices, corners.reshape(-1, 4))):
        return corners.reshape(-1, 4).take((0, 1, 2, 0, 2, 3), axis=1).reshape(-1, 3)

    first_corners, first_triangles = np.cumsum(sizes) - sizes, np.cumsum(counts) - counts
    faces = np.repeat(np.arange(len(sizes)), counts)
    hubs = first_corners[faces]
    spokes = hubs + np.arange(len(faces)) - first_triangles[faces]
    triangles = corners[np.stack([hubs, spokes + 1, spokes + 2], axis=1)]
    if not concave:
        return triangles

    # The fan of a concave face can fold back on itself, and would lay floor where there is none.
    x, y, z = (axis[triangles.T] for axis in np.ascontiguousarray(vertices.T))  # By axis, which is far quicker.
    (ax, bx), (ay, by), (az, bz) = x[1:] - x[0], y[1:] - y[0], z[1:] - z[0]
    normals = np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    face_normals = np.add.reduceat(normals, first_triangles, axis=1)
    least = -_FOLD_TOLERANCE * np.einsum("if,if->f", face_normals, face_normals)
    along = np.einsum("it,it->t", normals, face_normals.repeat(counts, axis=1))
    folded = np.unique(faces[along < least[faces]])

    quads = folded[sizes[folded] == 4]  # Their other diagonal is the right one.
    triangles[first_triangles[quads, None] + (0, 1)] = corners[first_corners[quads, None, None] + _OTHER_DIAGONAL]
    for face in folded[sizes[folded] > 4].tolist():
        check_limit(place(face), int(sizes[face]), MAX_CONCAVE_CORNERS, "corners in one concave face")
        ring, start = corners[first_corners[face] :][: sizes[face]], first_triangles[face]
        triangles[start : start + counts[face]] = ring[_cover(_flatten(vertices[ring], face_normals[:, face]))]
    return triangles


def _any_may_fold(vertices: Floats, quads: Indices) -> bool:
    """Whether the two halves of any quad face away from each other. Large grids of quads pay only for this."""
    for start in range(0, len(quads), _QUADS_IN_CACHE):
        points = vertices.take(quads[start : start + _QUADS_IN_CACHE].T, axis=0)
        first, diagonal, last = points[1:] - points[0]
        dot = partial(np.einsum, "qi,qi->q")
        if (dot(first, diagonal) * dot(diagonal, last) < dot(first, last) * dot(diagonal, diagonal)).any():
            return True
    return False


def _flatten(points: Floats, normal: Floats) -> Floats:
    """A face's corners in two dimensions, running counter-clockwise."""
    axis = int(np.abs(normal).argmax())
    axes = [(axis + 1) % 3, (axis + 2) % 3]
    return np.take(points - points[0], axes if normal[axis] > 0 else axes[::-1], axis=1)


def _cover(outline: Floats) -> Indices:
    """Counter-clockwise triangles over an outline. Corners that are not needed leave some without area."""
    from mapbox_earcut import triangulate_float64

    found = triangulate_float64(outline, np.array([len(outline)], np.uint32)).reshape(-1, 3)
    triangles = np.zeros((len(outline) - 2, 3), np.intp)
    triangles[: len(found)] = found
    return triangles
