"""What a ray meets among the things that were drawn. It runs on the processor, so it never waits for the GPU."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats
from navai.inspector.render._animator import Action
from navai.inspector.render._camera import CameraView
from navai.inspector.render._characters import Crowd, Gesture
from navai.inspector.render._props import Placed
from navai.inspector.render._scenery import Scenery

_RUN = 32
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


class LevelPicker:
    """The triangles that are drawn, in runs with a ball round each.

    `Level.raycast` will not do: it knows nothing of hidden and moved nodes, the cut, or faces culled from behind.
    """

    def __init__(self, scenery: Scenery) -> None:
        self._scenery = scenery
        parts = scenery.appearance.primitives
        corners = np.concatenate([np.zeros((0, 3, 3)), *(part.vertices[part.triangles] for part in parts)])
        nodes = np.concatenate([np.zeros(0, np.int32), *(part.triangle_nodes for part in parts)])
        two_sided = np.repeat([part.material.double_sided for part in parts], [len(part.triangles) for part in parts])
        # The last run is filled out with copies of the last triangle.
        runs = np.minimum(np.arange(-(-len(nodes) // _RUN) * _RUN), len(nodes) - 1).reshape(-1, _RUN)
        self._corners, self._nodes, self._two_sided = corners[runs], nodes[runs], two_sided[runs].astype(np.bool_)
        low, high = self._corners.min(axis=(1, 2)), self._corners.max(axis=(1, 2))
        self._centres, self._radii = (low + high) / 2, np.linalg.norm(high - low, axis=1) / 2 + 1e-3

    def pick(self, sight: CameraView, cut_height: float) -> Iterator[Pick]:
        """Every triangle in the middle of a view."""
        origin, direction = sight.camera.position, sight.camera.forward
        corners, nodes, two_sided = self._near(origin, direction)
        # Seen along the ray, a triangle is crossed if the middle of the view is on the same side of all its edges.
        across = sight.camera.matrix[:3, :2]
        x, y = (across.T @ (corners.reshape(-1, 3) - origin).T).reshape(2, -1, 3).transpose(0, 2, 1)
        sides = x * y[[1, 2, 0]] - y * x[[1, 2, 0]]
        crossed = np.flatnonzero((sides >= -1e-12).all(axis=0) | ((sides <= 1e-12).all(axis=0) & two_sided))
        a, b, c = (corners[crossed] - origin).transpose(1, 0, 2)
        for index, corner, normal in zip(crossed, a, np.cross(b - a, c - a), strict=True):
            if abs(facing := normal @ direction) > 1e-10 and (distance := float(normal @ corner / facing)) > 0:
                point, name = origin + direction * distance, self._scenery.level.nodes[nodes[index]].name
                if point[1] <= cut_height:
                    yield Pick(point, normal * -np.sign(facing) / np.linalg.norm(normal), distance, -1, name)

    def _near(self, origin: Floats, direction: Floats) -> tuple[Floats, NDArray[np.int32], NDArray[np.bool_]]:
        """The triangles of the runs that the ray passes or that have moved."""
        offsets, matrices = self._centres - origin, self._scenery.matrices
        near = (offsets * offsets).sum(axis=1) - (offsets @ direction) ** 2 <= self._radii**2
        if (changed := (matrices != np.eye(4)).any(axis=(1, 2))).any():
            near |= changed[self._nodes].any(axis=1)
        corners, nodes = self._corners[near].reshape(-1, 3, 3), self._nodes[near].ravel()
        moves = matrices[nodes[moved := changed[nodes]]]
        corners[moved] = corners[moved] @ moves[:, :3, :3].transpose(0, 2, 1) + moves[:, None, :3, 3]
        shown = matrices[nodes, 3, 3] != 0
        return corners[shown], nodes[shown], self._two_sided[near].ravel()[shown]


def pick_characters(crowd: Crowd, sight: CameraView, cut_height: float) -> Iterator[Pick]:
    """Each character is a row of balls from foot to head, lying down if it has fallen. `sight` looks along the ray."""
    if crowd.ids is None:
        return
    x, y, _ = sight.locate(crowd.rows[:, :3])
    if not len(near := np.flatnonzero(x * x + y * y < (1.2 * crowd.rows[:, 3]) ** 2)):
        return
    rows, origin, direction = crowd.rows[near], sight.camera.position, sight.camera.forward
    lying = (rows[:, 12:13] == Action.FALL) & (rows[:, 6:7] > 0.5)
    facings = np.insert(rows[:, 4:6], 1, 0, axis=1)
    facings /= np.maximum(np.linalg.norm(facings, axis=1, keepdims=True), 1e-6)
    spines = (
        np.where(lying, facings, (1 - 0.36 * np.maximum(rows[:, 13:14], rows[:, 12:13] >= 8 * Gesture.SIT)) * (0, 1, 0))
        * rows[:, 3:4]
    )
    centres = rows[:, :3] - origin + spines * (np.linspace(0.12, 0.88, 6)[:, None, None] - 0.5 * lying)
    along = centres @ direction
    inside = (rows[:, 3] * _BODY_RADIUS) ** 2 - (centres * centres).sum(axis=2) + along * along
    distances = np.where((inside > 0) & (rows[:, 1] < cut_height), along - np.sqrt(abs(inside)), np.inf)
    yield from _nearest(
        np.where(distances > 0, distances, np.inf).min(axis=0), crowd.ids[near].tolist(), origin, direction
    )


def pick_props(placed: Placed, sight: CameraView) -> Iterator[Pick]:
    """Each prop is the box round it, turned as it is."""
    if placed.ids is None or placed.in_view or not len(placed.ids):
        return
    origin, direction = sight.camera.position, sight.camera.forward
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
