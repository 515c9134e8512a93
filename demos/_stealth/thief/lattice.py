"""The ground as a honeycomb of places, each about one stride from its neighbours."""

import math

import numpy as np
from numpy.typing import NDArray

import navai
from navai.demos.kit.vectors import Vector

Indices = NDArray[np.intp]
Costs = NDArray[np.float32]

_FINEST, _MOST_PLACES = 1.0, 2200
_DETOUR = 30.0  # Metres. Ground that would add more than this to every task is left out.
_SAMPLES, _MOST_NEIGHBOURS = 60_000, 7
_LONGEST_STRIDE = 1.5  # In spacings.


class Lattice:
    """The places that are of use in going between `home` and some `goals`.

    Attributes:
        points: Shape (n, 3).
        neighbours: Shape (k, n). A place that has fewer than k lists itself for the rest.
        spacing: The usual distance between neighbours, in metres.
    """

    def __init__(self, mesh: navai.NavMesh, home: Vector, goals: Vector) -> None:
        self._mesh, self.spacing = mesh, _FINEST
        radius = float(np.linalg.norm(goals - home, axis=1).max()) + _DETOUR
        samples = mesh.random_points(_SAMPLES, reachable_from=home, centre=home, radius=radius)
        while len(points := self._useful(self._honeycomb(samples), home, goals)) > _MOST_PLACES:
            self.spacing *= 1.05 * math.sqrt(len(points) / _MOST_PLACES)
        self.points = np.vstack([home, goals, points])
        self.neighbours = self._join()

    def near(self, point: Vector, count: int = 1) -> tuple[Indices, Vector]:
        """The few places that are the shortest walk from a point, and those walks in metres."""
        offsets = self.points - point
        squares = np.einsum("ij,ij->i", offsets, offsets)
        tried = min(count + 3, len(squares))
        places = np.argpartition(squares, tried - 1)[:tried]
        paths = self._mesh.find_paths(point, self.points[places])
        walks = np.where(paths.complete, paths.lengths, 100 + np.sqrt(squares[places]))
        best = np.argsort(walks, kind="stable")[:count]
        return places[best], walks[best]

    def _honeycomb(self, samples: Vector) -> Vector:
        """The middle of each cell that has a sample in it, moved on to the ground."""
        row_gap = self.spacing * math.sqrt(0.75)
        rows = np.round(samples[:, 2] / row_gap)
        columns = np.round(samples[:, 0] / self.spacing - rows % 2 / 2)
        storeys = np.round(samples[:, 1] / 2)
        _, firsts = np.unique((storeys * 2**16 + rows) * 2**16 + columns, return_index=True)
        middles = np.stack([(columns + rows % 2 / 2) * self.spacing, samples[:, 1], rows * row_gap], axis=1)[firsts]
        ends: Vector = self._mesh.slide_points(samples[firsts], middles)
        return ends[np.isfinite(ends[:, 0])]

    def _useful(self, points: Vector, home: Vector, goals: Vector) -> Vector:
        out = self._mesh.distances(home, np.vstack([points, goals]))
        useful = np.zeros(len(points), np.bool_)
        for goal, direct in zip(goals, out[len(points) :], strict=True):
            useful |= out[: len(points)] + self._mesh.distances(goal, points) < direct + _DETOUR
        return points[useful]

    def _join(self) -> Indices:
        points, longest = self.points, _LONGEST_STRIDE * self.spacing
        local = (points - points[0]).astype(np.float32)
        norms = (local * local).sum(axis=1)
        squares = norms[:, None] + norms - 2 * np.einsum("ik,jk->ij", local, local)
        starts, ends = np.nonzero(squares < longest**2)
        paths = self._mesh.find_paths(points[starts], points[ends])
        kept = np.flatnonzero(paths.complete & (paths.lengths < longest) & (starts != ends))
        kept = kept[np.lexsort((paths.lengths[kept], starts[kept]))]
        starts, ends = starts[kept], ends[kept]
        ranks = np.arange(len(starts)) - np.searchsorted(starts, starts)
        neighbours, room = np.tile(np.arange(len(points)), (_MOST_NEIGHBOURS, 1)), ranks < _MOST_NEIGHBOURS
        neighbours[ranks[room], starts[room]] = ends[room]
        return neighbours
