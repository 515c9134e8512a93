"""From each brush's planes to its polygons, and from all of them to the surface that can be seen."""

from typing import NamedTuple

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai._errors import LevelError
from navai._native import core
from navai.level._limits import BRUSH_WORK_PER_FACE, MAX_BRUSH_WORK, MAX_MAP_COORDINATE
from navai.level._normals import unit
from navai.level._polygons import triangulate
from navai.level._quake._faces import BrushFaces, fronts_of
from navai.level._scene import Indices

ABSENT, STRUCTURE = -1, 0


class BrushPolygons(NamedTuple):
    """Convex polygons, counter-clockwise when seen from outside."""

    corners: Floats  # (n, 3), end to end
    sizes: Integers  # How many corners each has
    faces: Integers  # The face that each is a part of

    def only(self, kept: Booleans) -> "BrushPolygons":
        """Those that are flagged."""
        return BrushPolygons(self.corners[kept.repeat(self.sizes)], self.sizes[kept], self.faces[kept])

    def joined(self, other: "BrushPolygons") -> "BrushPolygons":
        """These, and then the others."""
        corners = np.concatenate([self.corners, other.corners])
        return BrushPolygons(corners, np.append(self.sizes, other.sizes), np.append(self.faces, other.faces))

    def triangles(self) -> Indices:
        """Indices into `corners`; a polygon of n corners gives n - 2 rows."""
        return triangulate(self.corners, np.arange(len(self.corners)), self.sizes, str, concave=False)


class Roles(NamedTuple):
    """How brushes treat each other, with a row for each."""

    groups: Integers  # Brushes of a group hide each other's faces. It may be ABSENT or STRUCTURE
    fixed: Booleans  # The structure hides its faces too
    covers: Booleans  # Nothing can stand on the floor within it, or just below it if it is structure


class Brushes:
    """A map's brushes, with Z up.

    Attributes:
        normals: Each face's, pointing out.
        of_face: Each face's brush.
        valid: Which brushes are closed solids, or patches. The others take no part.
        whole: The faces of the valid brushes.
        bounds: Each brush's lowest and highest corner, shape (n, 2, 3).
        doubts: What is wrong with the others, in words.
    """

    def __init__(self, faces: BrushFaces, to_z_up: Floats) -> None:
        points, count = faces.points @ to_z_up.T, len(faces.brush_sizes)
        fronts = fronts_of(points)
        self.normals, planar = unit(fronts), np.linalg.norm(fronts, axis=1) > 1e-9
        self.of_face = np.arange(count, dtype=np.int32).repeat(faces.brush_sizes)
        curved = faces.is_patch[self.of_face]
        in_line, planar = ~planar & ~curved, planar & ~curved
        self._planar_faces = np.flatnonzero(planar).astype(np.int32)
        distances = np.einsum("ni,ni->n", self.normals, points[:, 1])
        sizes = np.bincount(self.of_face[planar], minlength=count).astype(np.int32)
        self._solids = core.Brushes(self.normals[planar], distances[planar], sizes, 4.0 * MAX_MAP_COORDINATE)

        triangles = np.flatnonzero(curved).astype(np.int32)
        self._patches = BrushPolygons(points[curved, ::-1].reshape(-1, 3), np.full_like(triangles, 3), triangles)
        polygons = BrushPolygons(*self._solids.faces(), self._planar_faces).joined(self._patches)
        owners = self.of_face[polygons.faces]
        self.bounds = np.full((count, 2, 3), [[np.inf], [-np.inf]])
        for axis, values in enumerate(polygons.corners.T):
            np.minimum.at(self.bounds[:, 0, axis], owners.repeat(polygons.sizes), values)
            np.maximum.at(self.bounds[:, 1, axis], owners.repeat(polygons.sizes), values)
        sides = np.bincount(owners[polygons.sizes > 0], minlength=count)
        gaping = (sides > 0) & (np.abs(self.bounds).max(axis=(1, 2)) > 2 * MAX_MAP_COORDINATE)
        self.valid = (sides >= np.where(faces.is_patch, 1, 4)) & ~gaping
        self.whole = polygons.only(self.valid[owners] & (polygons.sizes > 0))

        faults = [(faces.lines[face], "a face's points lie on one line") for face in np.flatnonzero(in_line)]
        for brush in np.flatnonzero(~self.valid & ~faces.is_patch):
            why = "is open on one side" if gaping[brush] else "has no inside, as it is flat or a face is reversed"
            faults.append((faces.brush_lines[brush], f"the brush {why}"))
        self.doubts = [f"line {line}: {words}" for line, words in sorted(faults)]

    def corners_of(self, chosen: Booleans) -> tuple[Floats, Integers]:
        """The corners of some brushes, and the brush that each belongs to, in rising order."""
        polygons = self.whole.only(chosen[self.of_face[self.whole.faces]])
        owners = self.of_face[polygons.faces].repeat(polygons.sizes)
        order = np.argsort(owners, kind="stable")
        return polygons.corners[order], owners[order]

    def surface(self, roles: Roles, starts: Floats, markers: Floats) -> tuple[BrushPolygons, Booleans]:
        """What is neither buried nor outside a sealed map, and which of it is floor that some other solid covers."""
        budget = MAX_BRUSH_WORK + BRUSH_WORK_PER_FACE * len(self.normals)
        try:
            corners, sizes, faces, covered = self._solids.surface(*roles, starts, markers, budget)
        except ValueError:
            raise LevelError("too many of its brushes overlap; look for thousands of them in one place") from None
        # A patch has no inside, so it neither hides anything nor seals the map.
        patches = self._patches.only(roles.groups[self.of_face[self._patches.faces]] != ABSENT)
        surface = BrushPolygons(corners, sizes, self._planar_faces[faces]).joined(patches)
        return surface, np.append(covered.view(np.bool_), np.zeros(len(patches.sizes), np.bool_))
