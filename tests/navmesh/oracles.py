"""Slow, plain answers from a navmesh's public triangles. They share no code with the library."""

from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import dijkstra


def _cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def flat_length(path):
    """A path's length, seen from above."""
    return np.linalg.norm(np.diff(path.points[:, ::2], axis=0), axis=1).sum()


def on_mesh(mesh, point):
    """Whether the navmesh lies directly under a point, and within 10 cm of it."""
    found = mesh.nearest(point)
    return bool(np.abs(found.point - point)[::2].max() < 1e-3 and found.distance < 0.1)


def every_leg_is_walkable(mesh, paths):
    starts = np.concatenate([path.points[:-1] for path in paths])
    ends = np.concatenate([path.points[1:] for path in paths])
    return mesh.walk_lines(starts, ends).clear.all()


def distances_to_segments(points, starts, ends):
    """Shape (points, segments)."""
    sides, offsets = ends - starts, points[:, None] - starts
    shares = np.clip((offsets * sides).sum(axis=2) / (sides**2).sum(axis=1), 0, 1)
    return np.linalg.norm(offsets - shares[..., None] * sides, axis=2)


def distances_to_box(points, low, high):
    """Seen from above; zero inside."""
    return np.linalg.norm(
        np.maximum(np.maximum(np.subtract(low, points), np.subtract(points, high)), 0)[:, ::2], axis=1
    )


class Plan:
    """A navmesh of one storey, seen from above. Points are (x, z)."""

    def __init__(self, mesh):
        whole = mesh.vertices[mesh.triangles][:, ::-1, ::2]
        # With any slack, a sliver between three corners in a line would cover all of that line.
        self.triangles = whole[_cross(whole[:, 1] - whole[:, 0], whole[:, 2] - whole[:, 0]) > 2e-5]
        sides = np.roll(self.triangles, -1, axis=1) - self.triangles
        self._inward = sides[..., ::-1] * (-1, 1) / np.linalg.norm(sides, axis=2, keepdims=True)
        self._offsets = (self._inward * self.triangles).sum(axis=2)
        self.walls = self._find_walls()

    def _depths(self, points):
        return (points @ self._inward.reshape(-1, 2).T).reshape(len(points), -1, 3) - self._offsets

    def holds(self, points, slack=1e-5):
        return (self._depths(points).min(axis=2) >= -slack).any(axis=1)

    def _find_walls(self):
        """Each side is cut at the corners that lie on it. A piece with nothing beyond it is a wall."""
        corners = np.unique(self.triangles.reshape(-1, 2), axis=0)
        starts, ends = self.triangles.reshape(-1, 2), np.roll(self.triangles, -1, axis=1).reshape(-1, 2)
        pieces = set()
        for start, end, lying in zip(starts, ends, distances_to_segments(corners, starts, ends).T < 1e-5, strict=True):
            cuts = sorted(map(tuple, corners[lying]), key=lambda cut, a=start, b=end: np.dot(cut, b - a))
            pieces.update(pairwise(cuts))
        return np.array(sorted(piece for piece in pieces if piece[::-1] not in pieces))

    def distances_to_walls(self, points):
        return distances_to_segments(points, self.walls[:, 0], self.walls[:, 1]).min(axis=1)

    def clear_shares(self, starts, ends, slack=2e-5):
        """How much of each segment, from its start, the triangles cover without a break."""
        first, last = self._depths(starts) + slack, self._depths(ends) + slack
        with np.errstate(divide="ignore", invalid="ignore"):
            crossings = first / (first - last)
        enters = np.where(first < 0, np.where(last < 0, 2, crossings), 0).max(axis=2)
        leaves = np.where(last < 0, np.where(first < 0, -1, crossings), 1).min(axis=2)
        leaves[enters > leaves] = 0
        order = enters.argsort(axis=1)
        enters, leaves = np.take_along_axis(enters, order, 1), np.take_along_axis(leaves, order, 1)
        reached = np.maximum.accumulate(np.hstack([np.zeros((len(starts), 1)), leaves]), axis=1)
        broken = np.hstack([enters, np.full((len(starts), 1), 2)]) > reached
        return reached[np.arange(len(starts)), broken.argmax(axis=1)]

    def shortest(self, points):
        """The distances between all pairs of points, through the graph of corners that see each other."""
        onward = {}
        for start, end in self.walls:
            onward.setdefault(tuple(start), []).append(end - start)
        jutting = [end for start, end in self.walls if min(_cross(end - start, way) for way in onward[tuple(end)]) < 0]
        nodes = np.vstack([points, *jutting])
        lengths = np.zeros((len(nodes), len(nodes)))
        for index, node in enumerate(nodes[:-1]):
            others = nodes[index + 1 :]
            seen = self.clear_shares(np.broadcast_to(node, others.shape), others) == 1
            lengths[index, index + 1 :] = np.where(seen, np.linalg.norm(others - node, axis=1) + 1e-7, 0)
        return dijkstra(lengths, directed=False, indices=range(len(points)))[:, : len(points)]
