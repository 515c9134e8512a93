"""Normals: making them from triangles, and carrying them through transforms."""

import numpy as np

from navai._arguments import Floats, Integers
from navai.level._scene import Indices, drop_unused

_CREASE = np.cos(np.radians(15))  # From a vertex's mean normal, so about 30 degrees between two faces.


def unit(vectors: Floats) -> Floats:
    """Vectors of shape (..., 3) at unit length. One that has no direction points up."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    usable = (lengths > 0) & np.isfinite(lengths)
    return np.where(usable, vectors / np.where(usable, lengths, 1.0), (0.0, 1.0, 0.0))


def face_vectors(vertices: Floats, triangles: Indices) -> Floats:
    """Each triangle's normal times twice its area, shape (m, 3)."""
    a, b, c = vertices[triangles.T]
    return np.cross(b - a, c - a)


def mean_normals(faces: Floats, triangles: Indices, count: int) -> Floats:
    """For each of `count` vertices, the direction of the sum of the `face_vectors` round it."""
    sums = [np.bincount(triangles.ravel(), axis.repeat(3), count) for axis in faces.T]
    return unit(np.stack(sums, axis=1, dtype=np.float64))


def creased_normals(vertices: Floats, triangles: Indices) -> tuple[Indices, Floats, Integers]:
    """Normals that are smooth over gentle curves and flat at edges, where vertices are split.

    Returns:
        The old vertex behind each new one, the new ones' normals, and the triangles over them.
    """
    faces = face_vectors(vertices, triangles)
    smooth, flat = mean_normals(faces, triangles, len(vertices)), unit(faces)
    bent = (np.einsum("mci,mi->mc", smooth[triangles], flat) < _CREASE) & faces.any(axis=1, keepdims=True)
    creased = np.zeros(len(vertices), np.bool_)
    creased[triangles[bent]] = True
    split = creased[triangles]
    sources = np.concatenate([np.arange(len(vertices)), triangles[split]])
    normals = np.concatenate([smooth, flat[split.nonzero()[0]]])
    corners = triangles.astype(np.int32)
    corners[split] = np.arange(len(vertices), len(sources))
    used, renumbered = drop_unused(np.arange(len(sources)), corners)
    return sources[used], normals[used], renumbered.astype(np.int32)


def normal_matrices(matrices: Floats) -> Floats:
    """What turns normals, up to their length, under transforms of shape (k, 3 or 4, 3 or 4); shape (k, 3, 3).

    These are cofactors, which unlike an inverse still exist when a transform flattens its mesh.
    """
    axes = matrices[:, :3, :3]
    cofactors = np.cross(axes[:, [1, 2, 0]], axes[:, [2, 0, 1]])
    return np.where(np.linalg.det(axes)[:, None, None] < 0, -cofactors, cofactors)
