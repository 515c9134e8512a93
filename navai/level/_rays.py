"""Ray casts and their results."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Booleans, Floats, Integers, as_point_pairs, as_reaches, as_threads, read_only
from navai._errors import ArgumentError
from navai._native import core


@dataclass(frozen=True, eq=False)
class RayHit:
    """What one ray met. It is true if the ray hit.

    Attributes:
        hit: Whether it met anything.
        distance: Metres to the hit; infinite for a miss.
        point: Shape (3,); NaN for a miss.
        normal: Of unit length and facing the ray, shape (3,); NaN for a miss.
        triangle: An index in `level.triangles`; -1 for a miss.
        node: The name of that triangle's node; None for a miss.
    """

    hit: bool
    distance: float
    point: Floats
    normal: Floats
    triangle: int
    node: str | None

    def __bool__(self) -> bool:
        return self.hit


@dataclass(frozen=True, eq=False)
class RayHits:
    """What many rays met: `RayHit`'s fields, with a row for each ray. `nodes` are indices in `level.nodes`."""

    hit: Booleans
    distances: Floats
    points: Floats
    normals: Floats
    triangles: Integers
    nodes: Integers

    def __len__(self) -> int:
        return len(self.hit)


def cast_rays(
    scene: core.Scene,
    triangle_nodes: Integers,
    origins: ArrayLike,
    directions: ArrayLike,
    max_distance: ArrayLike,
    threads: int | None,
) -> RayHits:
    """The first triangle that each ray meets."""
    starts, headings = as_point_pairs("origins", origins, "directions", directions)
    reaches = as_reaches(max_distance, len(starts))
    count = as_threads(threads)
    try:
        distances, points, normals, triangles, _ = scene.cast_rays(starts, headings, reaches, core.BLOCKS_RAYS, count)
    except ValueError:
        raise ArgumentError("directions holds (0, 0, 0); each ray needs a direction") from None
    hit = triangles >= 0
    nodes = np.where(hit, triangle_nodes[triangles], -1) if len(triangle_nodes) else triangles
    return RayHits(
        read_only(hit),
        read_only(distances),
        read_only(points),
        read_only(normals),
        read_only(triangles),
        read_only(nodes),
    )
