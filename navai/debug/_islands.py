"""Which parts of a navmesh matter."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai._arguments import Floats, as_instance

_CANDIDATES = 24
_SAMPLES = 256
_WALL_RANGE, _ROOMY = 8, 20  # In agents' heights.
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
_NEIGHBOURLY_GAP = 0.2  # Of the width of what is in the picture already.


class Islands:
    """A navmesh's triangles, with the island and the size of each."""

    def __init__(self, mesh: navai.NavMesh) -> None:
        self._mesh = mesh
        self.corners: Floats = mesh.vertices[mesh.triangles]
        self.centres: Floats = self.corners.mean(axis=1)
        self.normals: Floats = np.cross(
            self.corners[:, 1] - self.corners[:, 0], self.corners[:, 2] - self.corners[:, 0]
        )
        self.sizes: Floats = np.linalg.norm(self.normals, axis=1) / 2
        self.numbers = mesh.islands_at(self.centres)

    def main(self) -> NDArray[np.bool_]:
        """The triangles of the island that is likeliest to be played on; none if there is no open ground."""
        open_ground = self.numbers >= 0
        areas = np.bincount(self.numbers[open_ground], self.sizes[open_ground])
        largest = [island for island in np.argsort(-areas, kind="stable")[:_CANDIDATES] if areas[island] > 0]
        best = max(largest, key=lambda island: areas[island] * self._appeal(island), default=-1)
        return np.equal(self.numbers, best) & open_ground

    def under(self, points: Floats) -> NDArray[np.bool_]:
        """The triangles of the islands that any of the points is on."""
        found = self._mesh.islands_at(points)
        return np.isin(self.numbers, found[found >= 0])

    def around(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Those triangles and all that cluster with them, which leaves out loose pieces far from the level."""
        low, high = self.corners.min(axis=1)[:, ::2], self.corners.max(axis=1)[:, ::2]
        while chosen.any():
            first, last = low[chosen].min(axis=0), high[chosen].max(axis=0)
            gap = max(_NEIGHBOURLY_GAP * (last - first).max(), _WALL_RANGE * self._mesh.settings.agent_height)
            near = ((high >= first - gap) & (low <= last + gap)).all(axis=1)
            if near.sum() == chosen.sum():
                break
            chosen = near
        return chosen

    def _appeal(self, island: int) -> float:
        """High for ground with walls round it and a ceiling, and near 0 for a roof or a bare plane."""
        members = np.flatnonzero(self.numbers == island)
        running = np.cumsum(self.sizes[members])
        samples = members[np.searchsorted(running, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * running[-1])]
        height, angles = self._mesh.settings.agent_height, np.arange(_SAMPLES) * _GOLDEN_ANGLE
        level, directions = self._mesh.level, np.stack([np.cos(angles), np.zeros(_SAMPLES), np.sin(angles)], axis=1)
        eyes = self.centres[samples] + (0, 0.8 * height, 0)
        hits, overhead = level.raycasts(eyes, directions, _WALL_RANGE * height), level.raycasts(eyes, (0, 1, 0))
        # A hillside is no wall, and nor is the inside of a prop.
        walls = (np.abs(hits.normals[:, 1]) < 0.3) & ~from_behind(level, hits)
        ceilings = overhead.hit & ~from_behind(level, overhead)
        # A cupboard or a culvert is well enclosed too.
        roominess = min(running[-1] / (_ROOMY * height) ** 2, 1)
        return float((0.15 + walls.mean()) ** 3 * (1 + 3 * ceilings.mean()) * roominess)


def from_behind(level: navai.Level, hits: navai.RayHits) -> NDArray[np.bool_]:
    """Which rays met the back of a triangle."""
    a, b, c = level.vertices[level.triangles[hits.triangles[hits.hit]].T]
    behind = np.zeros(len(hits), np.bool_)
    behind[hits.hit] = (np.cross(b - a, c - a) * hits.normals[hits.hit]).sum(axis=1) < 0
    return behind


def main_floor(mesh: navai.NavMesh) -> Floats:
    """A point on the island that is likeliest to be played on, shape (3,).

    It is a guess, which weighs each island's area by how enclosed it is, so that a floor wins over its roof.

    Raises:
        ArgumentError: Obstacles cover all of the navmesh.
    """
    islands = Islands(as_instance("mesh", mesh, navai.NavMesh))
    chosen = islands.main()
    if not chosen.any():
        raise navai.ArgumentError("the navmesh has no open ground; remove an obstacle")
    point: Floats = islands.centres[np.argmax(islands.sizes * chosen)]
    return point
