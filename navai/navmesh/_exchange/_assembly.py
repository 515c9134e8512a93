"""From another program's faces to a navmesh that can be queried."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from navai._arguments import Floats, as_number
from navai._errors import ArgumentError, FileError
from navai._native import core
from navai.level import Level
from navai.navmesh._contents import Contents, Shape
from navai.navmesh._exchange._faces import Faces
from navai.navmesh._exchange._indexing import Indices, firsts, ranges
from navai.navmesh._live import LiveMesh
from navai.navmesh._placing import Stamped
from navai.navmesh._settings import BakeSettings, Grid


@dataclass(frozen=True)
class AgentSize:
    """The agent that a navmesh was made for, in metres."""

    radius: float = 0.4
    height: float = 1.8
    climb: float = 0.4

    @classmethod
    def checked(cls, radius: object, height: object, climb: object) -> Self:
        """One made from a user's values."""
        size = cls(
            as_number("agent_radius", radius, least=1e-3, most=1e4),
            as_number("agent_height", height, least=1e-3, most=1e4),
            as_number("max_climb", climb, least=0),
        )
        if size.climb >= size.height:
            raise ArgumentError(f"max_climb={size.climb:g} must be less than agent_height={size.height:g}; lower it")
        return size

    @property
    def tolerance(self) -> float:
        """Points this close in plan are one. Moving a corner so far leaves a polygon convex enough for the core."""
        return self.radius / 100

    def settings(self, tile_size: float, tiled: bool) -> BakeSettings:
        """There are no voxels, so the cells are those that leave the radius and the climb as they are."""
        layer = self.height / 72
        return BakeSettings(
            agent_radius=self.radius,
            agent_height=self.height,
            max_climb=self.climb,
            max_slope=85.0,
            cell_size=self.radius / 4,
            cell_height=self.climb / math.ceil(self.climb / layer) if self.climb >= layer / 2 else layer,
            tile_size=tile_size,
            min_island_area=0.0,
            keep_enclosed=True,
            mode="tiled" if tiled else "solo",
        )


@dataclass(frozen=True, eq=False)
class Tiling:
    """Square tiles: the first one's world-space (x, z), their width, and each source face's tile, shape (n, 2)."""

    corner: Floats
    size: float
    tiles: Indices


@dataclass(frozen=True, eq=False)
class Relief:
    """Heights as world-space triangles, shape (t, 3, 3), and how many belong to each source face in turn."""

    triangles: Floats
    counts: Indices


def assemble(
    faces: Faces,
    areas: Indices,
    doors: Sequence[tuple[int, ...]],
    relief: Relief | None,
    tiling: Tiling | None,
    *,
    agent: AgentSize,
    level: Level,
    contents: Contents,
    threads: int,
    merge: bool = False,
    volumes: Sequence[Shape] = (),
) -> LiveMesh:
    """A navmesh. `areas` and `doors` have a row for each source face. With no relief, the faces must be triangles.

    `merge` joins faces into larger convex polygons. `volumes` are those of the contents' shapes that are still to be
    cut into the faces.
    """
    if tiling is None:
        plan = faces.plan[faces.corners]
        size = float(np.ptp(plan, axis=0).max()) + 2 * agent.radius
        tiling = Tiling(plan.min(axis=0) - agent.radius, size, np.zeros((len(areas), 2), np.intp))
    origin = np.array(level._origin)
    tiles, homes = np.unique(tiling.tiles[faces.sources, ::-1], axis=0, return_inverse=True)  # In order of z, then x.
    order = np.argsort(homes.ravel(), kind="stable")
    homes, sources, counts = homes.ravel()[order], faces.sources[order], faces.counts[order]
    owners, corners = ranges(firsts(faces.counts)[order], counts)
    keys, vertices = np.unique(homes[owners] * len(faces.plan) + faces.corners[corners], return_inverse=True)
    vertex_counts = np.bincount(keys // len(faces.plan))

    points = faces.points[corners] - origin
    planes = np.zeros((len(counts), 3))
    planes[:, 0] = points[firsts(counts), 1]
    if relief is None:
        normals = np.cross(points[1::3] - points[::3], points[2::3] - points[::3])
        planes[:, 1:] = -normals[:, ::2] / normals[:, 1:2]
        relief = Relief(np.zeros((0, 3, 3)), np.zeros(len(areas), np.intp))
    _, triangles = ranges(firsts(relief.counts)[sources], relief.counts[sources])

    x, z = (tiling.corner - origin[::2]).tolist()
    grid = Grid(agent.settings(tiling.size, len(tiles) > 1), level._origin, (x, float(points[:, 1].min()), z))
    over = [doors[source] for source in sources.tolist()]
    first_doors = [each[0] if each else -1 for each in over]
    surface = core.Surface.from_arrays(
        grid.origin,
        grid.layout(),
        tiles=np.column_stack([tiles[:, ::-1], vertex_counts, np.bincount(homes)]).astype(np.int32),
        vertices=(faces.plan[keys % len(faces.plan)] - origin[::2]).astype(np.float32),
        polygons=np.column_stack([counts, relief.counts[sources], areas[sources], first_doors]).astype(np.int32),
        planes=planes.astype(np.float32),
        corners=(vertices - firsts(vertex_counts)[homes[owners]]).astype(np.int32),
        triangles=(relief.triangles[triangles] - origin).astype(np.float32),
        level=level._tree,
        more_doors=[(polygon, door) for polygon, each in enumerate(over) for door in each[1:]],
    )
    if merge:
        surface = surface.merged()
    if volumes:
        stamps = [Stamped.of(shape, grid, list(contents.area_costs)).stamp for shape in volumes]
        surface = surface.cut(surface, surface.tile_coordinates(), stamps, True, threads)
        if not surface.polygon_count:
            raise FileError("unwalkable volumes cover all of it")
    return LiveMesh(level, grid, surface, contents, rebakeable=False, threads=threads)
