"""The navmesh."""

from collections.abc import Callable
from typing import Self

import numpy as np

from navai._archive import reading
from navai._arguments import FilePath, Floats, Integers, as_threads
from navai._files import read_file, write_file
from navai.level import Level
from navai.navmesh import _storage
from navai.navmesh._editing import Editing
from navai.navmesh._live import LiveMesh
from navai.navmesh._queries import Queries
from navai.navmesh._report import Report
from navai.navmesh._settings import BakeSettings
from navai.navmesh._triangles import Triangulation


class NavMesh(Queries, Editing):
    """Where an agent of one size can walk in a level. Get one from `navai.bake` or `NavMesh.load`."""

    def __init__(self, live: LiveMesh) -> None:
        self._live = live
        self._last_triangulation: Triangulation | None = None

    @classmethod
    def load(cls, path: FilePath, *, threads: int | None = None) -> Self:
        """Open a .nav file.

        Raises:
            FileError: The file is missing, damaged or from a newer navai.
        """
        content, count = read_file(path), as_threads(threads)
        with reading(path):
            return cls(_storage.unpack(content, count))

    def save(self, path: FilePath) -> None:
        """Write a .nav file, atomically. It holds the level, and every door, link, area and obstacle as they are now."""
        write_file(path, _storage.pack(self._live))

    @property
    def level(self) -> Level:
        """The level that it was baked from."""
        return self._live.level

    @property
    def settings(self) -> BakeSettings:
        """What it was baked with."""
        return self._live.grid.settings

    @property
    def vertices(self) -> Floats:
        """Its triangles' corners in world space, shape (n, 3)."""
        return self._triangulation.vertices

    @property
    def triangles(self) -> Integers:
        """Indices into `vertices`, shape (m, 3), facing up."""
        return self._triangulation.triangles

    @property
    def area(self) -> float:
        """Square metres of ground, doorways included."""
        return float(self._triangulation.sizes.sum())

    def report(self) -> Report:
        """Its area, islands, effective radius and climb, and the links that did not attach."""
        triangulation, links = self._triangulation, self.links
        islands = self._live.access().polygon_islands()[triangulation.polygons]
        areas = np.bincount(islands[islands >= 0], triangulation.sizes[islands >= 0])
        return Report(
            self.settings,
            self.area,
            triangulation.surface.polygon_count,
            len(triangulation.surface.tile_coordinates()),
            tuple(sorted(areas.tolist(), reverse=True)),
            len(self.doors),
            len(links),
            tuple((link.name, problem) for link in links if (problem := link.problem)),
        )

    @property
    def _triangulation(self) -> Triangulation:
        surface, last = self._live.surface, self._last_triangulation
        if last is None or last.surface is not surface:
            last = self._last_triangulation = Triangulation.of(surface)
        return last

    def __reduce__(self) -> tuple[Callable[[bytes], "NavMesh"], tuple[bytes]]:
        return _from_bytes, (_storage.pack(self._live),)

    def __repr__(self) -> str:
        name = f" of {self.level.source!r}" if self.level.source else ""
        return (
            f"<NavMesh{name}: {self._live.surface.polygon_count:,} polygons, radius {self.settings.agent_radius:g} m>"
        )


def _from_bytes(content: bytes) -> NavMesh:
    return NavMesh(_storage.unpack(content, as_threads(None)))
