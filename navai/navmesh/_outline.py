"""Points along the edges of a navmesh that have nothing beyond them."""

import numpy as np

from navai._arguments import Floats
from navai._native import core


def boundary_points(surface: core.Surface, spacing: float) -> tuple[Floats, Floats, Floats]:
    """Points at most `spacing` apart, and at the middle of every edge.

    Returns:
        The points and their level unit normals, pointing off the mesh, each of shape (n, 3); and how far each is
        from the nearer end of its edge, shape (n,).
    """
    ends, _, beyond = surface.describe_edges()
    starts, spans = ends[beyond < 0, 0], ends[beyond < 0, 1] - ends[beyond < 0, 0]
    lengths = np.maximum(np.hypot(spans[:, 0], spans[:, 2]), 1e-9)
    counts = np.ceil(lengths / spacing).astype(np.intp) | 1
    edges = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(edges)) - (counts.cumsum() - counts)[edges] + 0.5) / counts[edges]
    normals = spans[:, ::-1] * (1, 0, -1) / lengths[:, None]
    return (
        starts[edges] + shares[:, None] * spans[edges],
        normals[edges],
        np.minimum(shares, 1 - shares) * lengths[edges],
    )
