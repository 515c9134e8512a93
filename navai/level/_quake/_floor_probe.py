"""Finding floors while a map is being read, for markers and for the ends of links."""

import numpy as np

from navai._arguments import Floats
from navai.level._level import Level
from navai.level._quake._brushes import BrushPolygons

STEP = 18  # What Quake's player climbs, and below, how tall and how wide that player is.
HEIGHT = 56
WIDTH = 32

UP = np.array([0.0, 0.0, 1.0])


class FloorProbe:
    """Rays against the brushes that stay where they are, in a map's units with Z up."""

    def __init__(self, polygons: BrushPolygons, normals: Floats) -> None:
        self._level = Level(polygons.corners, polygons.triangles())
        self._normals = normals[polygons.faces.repeat(polygons.sizes - 2)]

    def under(self, point: Floats, reach: float = 8 * WIDTH) -> Floats | None:
        """The floor below a point. The reach is how far Quake drops a monster."""
        hit = self._level.raycast(point + UP, -UP, reach + 1)
        if not hit or self._normals[hit.triangle, 2] < 0.5:
            return None
        return np.array([point[0], point[1], round(float(hit.point[2]), 3)])

    def is_clear(self, start: Floats, end: Floats) -> bool:
        """Whether nothing stands between two different points."""
        return not self._level.raycast(start, end - start, float(np.linalg.norm(end - start)))

    def sweep(self, start: Floats, end: Floats) -> tuple[Floats, Floats | None]:
        """How far a body's middle gets on its way, and the normal of what stops it, if anything does."""
        length = float(np.linalg.norm(end - start))
        if length < 1e-6 or not (hit := self._level.raycast(start, end - start, length)):
            return end, None
        normal = self._normals[hit.triangle]
        return hit.point + normal, normal

    def landing(self, bounds: Floats, height: float) -> Floats | None:
        """Floor at about a height, beside a platform's box, from which there is a clear way to its middle."""
        middle, half = np.append(bounds.mean(axis=0)[:2], height), (bounds[1] - bounds[0]) / 2
        headings = [(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)]
        headings.sort(key=lambda heading: float(np.abs(heading) @ half))  # A ladder is climbed on its broad side.
        for beyond in (0.75 * WIDTH, 1.5 * WIDTH):
            for beside in middle + np.array(headings) * (half + beyond):
                waist = HEIGHT / 2 * UP
                floor = self.under(beside + waist, HEIGHT) if self.is_clear(middle + waist, beside + waist) else None
                if floor is not None and self.is_clear(floor + UP, floor + (HEIGHT - 1) * UP):
                    return floor
        return None
