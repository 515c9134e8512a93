"""Convex faces that share vertices in plan, and sewing loose faces into them."""

from dataclasses import dataclass, replace

import numpy as np

from navai._arguments import Booleans, Floats
from navai.navmesh._exchange._indexing import Indices, firsts, lowest_connected, points_in_boxes, successors

_THINNEST = 1 / 32  # Of the tolerance. A thinner face has no reliable winding, and sewing closes the crack it leaves.


@dataclass(frozen=True, eq=False)
class Faces:
    """Faces wound as the core's are: clockwise, seen from above. Two are joined where they share two vertices.

    Attributes:
        plan: Each vertex's world-space (x, z), shape (v, 2).
        corners: Each face's vertices in turn, shape (c,).
        heights: Each corner's y, shape (c,). Faces that meet at a step share a vertex but not its height.
        counts: Each face's number of corners, shape (f,).
        sources: The face of the file that each came from, shape (f,).
    """

    plan: Floats
    corners: Indices
    heights: Floats
    counts: Indices
    sources: Indices

    @classmethod
    def of_triangles(cls, points: Floats) -> "Faces":
        """Loose triangles of either winding, from their corners, shape (n, 3, 3)."""
        plan = points[:, :, ::2]
        backwards = _cross(plan[:, 1] - plan[:, 0], plan[:, 2] - plan[:, 0]) < 0
        wound = np.where(backwards[:, None, None], points[:, ::-1], points).reshape(-1, 3)
        return cls(wound[:, ::2], np.arange(len(wound)), wound[:, 1], np.full(len(points), 3), np.arange(len(points)))

    @property
    def owners(self) -> Indices:
        """Each corner's face."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @property
    def points(self) -> Floats:
        """Each corner in world space, shape (c, 3)."""
        x, z = self.plan[self.corners].T
        return np.stack([x, self.heights, z], axis=1)

    def shared_sides(self) -> Booleans:
        """For the side that starts at each corner, whether another face has it the other way round."""
        ends = self.corners[successors(self.counts)]
        return np.isin(self.corners * len(self.plan) + ends, ends * len(self.plan) + self.corners)

    def only(self, keep: Booleans) -> "Faces":
        """Some of the faces."""
        kept = np.repeat(keep, self.counts)
        return Faces(self.plan, self.corners[kept], self.heights[kept], self.counts[keep], self.sources[keep])

    def sewn(self, tolerance: float, rise: float) -> "Faces":
        """Joined wherever sides run together, to within `tolerance` metres in plan and `rise` in height."""
        welded = self._welded(tolerance, rise).without_slivers(tolerance)._without_repeats()
        return welded._with_junctions(tolerance, rise)

    def triangulated(self, tolerance: float) -> "Faces":
        """Triangles only. Larger faces are cut about their middles, since sewing leaves corners that lie in a line."""
        small, large = self.only(self.counts == 3), self.only(self.counts > 3)
        owners, following = large.owners, successors(large.counts)
        middles = np.add.reduceat(large.points, firsts(large.counts)) / large.counts[:, None]
        corners = np.stack([len(self.plan) + owners, large.corners, large.corners[following]], axis=1)
        heights = np.stack([middles[owners, 1], large.heights, large.heights[following]], axis=1)
        return (
            Faces(
                np.concatenate([self.plan, middles[:, ::2]]),
                np.append(small.corners, corners),
                np.append(small.heights, heights),
                np.full(len(small.counts) + len(owners), 3),
                np.append(small.sources, large.sources[owners]),
            )
            .without_slivers(tolerance)
            ._without_scraps(tolerance)
        )

    def _welded(self, tolerance: float, rise: float) -> "Faces":
        points, corners = np.unique(self.points, axis=0, return_inverse=True)
        plan, pairs = points[:, ::2], [np.zeros((2, 0), np.intp)]
        for one, other in points_in_boxes(plan, plan - tolerance, plan + tolerance):
            x, y, z = (points[one] - points[other]).T
            pairs.append(np.stack([one, other])[:, (one < other) & (np.hypot(x, z) <= tolerance) & (abs(y) <= rise)])
        corners = lowest_connected(len(points), *np.concatenate(pairs, axis=1))[corners.ravel()]
        kept = corners != corners[successors(self.counts)]
        counts = np.bincount(self.owners[kept], minlength=len(self.counts))
        return Faces(plan, corners[kept], self.heights[kept], counts, self.sources).only(counts >= 3)

    def without_slivers(self, tolerance: float) -> "Faces":
        """Only those with some width, seen from above."""
        twice_areas, sides = self._measures()
        return self.only(2 * twice_areas > _THINNEST * tolerance * np.bincount(self.owners, sides, len(self.counts)))

    def _without_scraps(self, tolerance: float) -> "Faces":
        """Where both sides of a thin face are sewn to one seam, it is left lying on the ground as an island."""
        ends, owners = self.corners[successors(self.counts)], self.owners
        keys = np.minimum(self.corners, ends) * len(self.plan) + np.maximum(self.corners, ends)
        _, first, seams, claims = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        shared = self.shared_sides() & (claims[seams] == 2)  # Of three faces at one seam, only two can be joined.
        twins = first[seams[shared]]
        islands = lowest_connected(len(self.counts), owners[shared], owners[twins])
        twice_areas, sides = self._measures()
        perimeters = np.bincount(islands[owners], sides * ~shared, len(islands))
        return self.only((np.bincount(islands, twice_areas, len(islands)) > 2 * tolerance * perimeters)[islands])

    def _measures(self) -> tuple[Floats, Floats]:
        """Twice each face's area in plan, and each side's length."""
        owners, plan = self.owners, self.plan[self.corners]
        plan = plan - plan[firsts(self.counts)][owners]
        ahead = plan[successors(self.counts)]
        return np.bincount(owners, _cross(plan, ahead), len(self.counts)).astype(np.float64), np.hypot(
            *(ahead - plan).T
        )

    def _without_repeats(self) -> "Faces":
        """A two-sided model, or a thin slab, has each triangle twice. The higher is kept."""
        triangles = np.flatnonzero(self.counts == 3)
        corners = firsts(self.counts)[triangles, None] + np.arange(3)
        order = np.argsort(-self.heights[corners].sum(axis=1), kind="stable")
        _, chosen = np.unique(np.sort(self.corners[corners[order]], axis=1), axis=0, return_index=True)
        keep = self.counts != 3
        keep[triangles[order[chosen]]] = True
        return self.only(keep)

    def _with_junctions(self, tolerance: float, rise: float) -> "Faces":
        """Where a vertex lies part way along another face's open side, it becomes a corner of that face too."""
        points, following, owners = self.points, successors(self.counts), self.owners
        sides = np.flatnonzero(~self.shared_sides())
        tips = np.union1d(sides, following[sides])
        starts, ends = points[sides][:, ::2], points[following[sides]][:, ::2]
        boxes = np.minimum(starts, ends) - tolerance, np.maximum(starts, ends) + tolerance
        # A row for each corner: the side that it is on, how far along, its vertex and its height.
        rows = [(np.arange(len(points)), np.zeros(len(points)), self.corners, self.heights)]
        for side, tip in points_in_boxes(points[tips][:, ::2], *boxes):
            side, tip = sides[side], tips[tip]
            run, offset = points[following[side]] - points[side], points[tip] - points[side]
            shares = (run * offset)[:, ::2].sum(axis=1) / (run * run)[:, ::2].sum(axis=1)
            x, y, z = (offset - shares[:, None] * run).T
            near = (shares > 0) & (shares < 1) & (np.hypot(x, z) <= tolerance) & (abs(y) <= rise)
            rows.append((side[near], shares[near], self.corners[tip[near]], (points[tip, 1] - y)[near]))
        side, shares, corners, heights = (np.concatenate(column) for column in zip(*rows, strict=True))
        _, fresh = np.unique(owners[side] * len(self.plan) + corners, return_index=True)
        order = fresh[np.lexsort((shares[fresh], side[fresh]))]
        counts = np.bincount(owners[side[order]], minlength=len(self.counts))
        return replace(self, corners=corners[order], heights=heights[order], counts=counts)


def _cross(one: Floats, other: Floats) -> Floats:
    return one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]
