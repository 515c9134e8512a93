"""What a ray meets among the things that were drawn. It runs on the processor, so it never waits for the GPU."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from navai.inspector.render._animator import Action
from navai.inspector.render._arguments import Floats
from navai.inspector.render._characters import Crowd
from navai.inspector.render._props import Placed
from navai.inspector.render._scenery import Scenery

_MOST_SKIPS = 64
_BODY_RADIUS = 0.19  # Of a character's height; a little generous, since they are small and move.


@dataclass(frozen=True, eq=False)
class Pick:
    """What lies under a pixel.

    Attributes:
        point: Where, in metres; shape (3,).
        normal: Of unit length and facing the camera. For a character or a prop, it is straight back along the ray.
        distance: Metres along the ray.
        id: The character's or prop's entry in `ids`; -1 for the level.
        node: The name of the level's node; None for a character or a prop.
    """

    point: Floats
    normal: Floats
    distance: float
    id: int
    node: str | None


def pick_level(scenery: Scenery, origin: Floats, direction: Floats, cut_height: float) -> Iterator[Pick]:
    """The first visible triangle of the nodes that stand still, and of each set that has been moved."""
    level = scenery.level
    one_sided = {part.material.name for part in scenery.appearance.primitives if not part.material.double_sided}
    for matrix in np.unique(scenery.matrices, axis=0):
        if abs(np.linalg.det(matrix)) < 1e-12:
            continue
        inverse = np.linalg.inv(matrix.astype(np.float64))
        start, heading = inverse[:3, :3] @ origin + inverse[:3, 3], inverse[:3, :3] @ direction
        for _ in range(_MOST_SKIPS):
            if not (hit := level.raycast(start, heading)):
                break
            point = matrix[:3, :3] @ hit.point + matrix[:3, 3]
            a, b, c = level.vertices[level.triangles[hit.triangle]]
            material = level.triangle_materials[hit.triangle]
            culled = material >= 0 and level.materials[material] in one_sided and np.cross(b - a, c - a) @ heading > 0
            here = (scenery.matrices[level.triangle_nodes[hit.triangle]] == matrix).all()
            if here and not culled and point[1] <= cut_height:
                normal = hit.normal @ inverse[:3, :3]
                yield Pick(point, normal / np.linalg.norm(normal), float((point - origin) @ direction), -1, hit.node)
                break
            start = hit.point + heading * 1e-3


def pick_characters(crowd: Crowd, origin: Floats, direction: Floats, cut_height: float) -> Iterator[Pick]:
    """Each character is a row of balls from foot to head, lying down if it has fallen."""
    if crowd.ids is None or not len(crowd.ids):
        return
    rows = crowd.rows
    lying = (rows[:, 12:13] == Action.FALL) & (rows[:, 6:7] > 0.5)
    facings = np.insert(rows[:, 4:6], 1, 0, axis=1)
    facings /= np.maximum(np.linalg.norm(facings, axis=1, keepdims=True), 1e-6)
    spines = np.where(lying, facings, (1 - 0.36 * rows[:, 13:14]) * (0, 1, 0)) * rows[:, 3:4]
    centres = rows[:, :3] - origin + spines * (np.linspace(0.12, 0.88, 6)[:, None, None] - 0.5 * lying)
    along = centres @ direction
    inside = (rows[:, 3] * _BODY_RADIUS) ** 2 - (centres * centres).sum(axis=2) + along * along
    distances = np.where((inside > 0) & (rows[:, 1] < cut_height), along - np.sqrt(abs(inside)), np.inf)
    yield from _nearest(np.where(distances > 0, distances, np.inf).min(axis=0), crowd.ids.tolist(), origin, direction)


def pick_props(placed: Placed, origin: Floats, direction: Floats) -> Iterator[Pick]:
    """Each prop is the box round it, turned as it is."""
    if placed.ids is None or placed.in_view or not len(placed.ids):
        return
    matrices = placed.rows[:, :12].reshape(-1, 3, 4).astype(np.float64)
    inverses = np.linalg.pinv(matrices[:, :, :3])
    starts, headings = (inverses @ (origin - matrices[:, :, 3])[..., None])[..., 0], inverses @ direction
    crossings = (placed.prop.bounds[:, None] - starts) / np.where(headings == 0, 1e-30, headings)
    enters, leaves = crossings.min(axis=0).max(axis=1), crossings.max(axis=0).min(axis=1)
    distances = np.where((enters <= leaves) & (enters > 0), enters, np.inf)
    yield from _nearest(distances, placed.ids.tolist(), origin, direction)


def _nearest(distances: Floats, ids: list[int], origin: Floats, direction: Floats) -> Iterator[Pick]:
    index = int(distances.argmin())
    if np.isfinite(distance := float(distances[index])):
        yield Pick(origin + direction * distance, -direction, distance, ids[index], None)
