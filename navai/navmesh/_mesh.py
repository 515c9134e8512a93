"""The navmesh."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from navai._archive import reading
from navai._arguments import FilePath, Floats, Integers, as_instance, as_point, as_threads
from navai._errors import ArgumentError, needing_memory
from navai._files import as_path, read_file, write_file
from navai.level import Level, load_level
from navai.navmesh import _exchange, _storage
from navai.navmesh._editing import Editing
from navai.navmesh._explain import PathExplanation, PointExplanation, explain_path, explain_point
from navai.navmesh._filter import AreaFilter
from navai.navmesh._live import LiveMesh
from navai.navmesh._polygons import Polygons, describe_polygons
from navai.navmesh._queries import Queries
from navai.navmesh._report import Report
from navai.navmesh._settings import BakeSettings
from navai.navmesh._triangles import Triangulation


class NavMesh(Queries, Editing):
    """Where an agent of one size can walk in a level. Get one from `navai.bake` or `NavMesh.load`."""

    def __init__(self, live: LiveMesh, file: Path | None = None) -> None:
        self._live = live
        self._file = file
        self._last_triangulation: Triangulation | None = None

    @classmethod
    def load(cls, path: FilePath, *, level: Level | None = None, threads: int | None = None) -> Self:
        """Open a .nav file or a Detour MSET file, whatever its name; or a .glb, .gltf or .obj, as `from_level` does.

        Args:
            level: For an import, the scenery that blocks sight and gives ground heights. By default, its own triangles.

        Raises:
            FileError: The file is missing, damaged or from a newer navai.
        """
        content, count, file = read_file(path), as_threads(threads), as_path(path)
        scenery = None if level is None else as_instance("level", level, Level)
        is_nav = content.startswith(_storage.NAV.magic)
        if is_nav and scenery is not None:
            raise ArgumentError(f"level cannot be given for {file}, since a .nav file holds its own; leave it out")
        with reading(path):
            if is_nav or (live := _exchange.import_file(content, file, scenery, count)) is None:
                return cls(_storage.unpack(content, count), file.absolute())
            return cls(live)

    @classmethod
    def from_level(
        cls,
        source: Level | FilePath,
        *,
        agent_radius: float = 0.4,
        agent_height: float = 1.8,
        max_climb: float = 0.4,
        level: Level | None = None,
        threads: int | None = None,
    ) -> Self:
        """Use triangles as a navmesh, with their markup. It takes new links, but no new obstacles, doors or volumes.

        Args:
            source: A navmesh modelled by hand: a `Level`, or a file for `load_level`. Its areas and links are kept.
            agent_radius: The radius that it was modelled for, in metres. It is not shrunk by this.
            agent_height: The height that it was modelled for.
            max_climb: Faces that meet in plan are joined if their heights differ by no more.
            level: The scenery that blocks sight and gives ground heights. By default, `source`.

        Raises:
            LevelError: The file cannot be read, or has no faces to walk on.
        """
        agent, count = _exchange.AgentSize.checked(agent_radius, agent_height, max_climb), as_threads(threads)
        scenery = None if level is None else as_instance("level", level, Level)
        return cls(
            _exchange.from_model(source if isinstance(source, Level) else load_level(source), agent, scenery, count)
        )

    @needing_memory("save the navmesh", "bake a smaller part of the level")
    def save(self, path: FilePath) -> None:
        """Write a .nav file, atomically. It holds the level, and each door, link, area and obstacle as it is now."""
        write_file(path, _storage.pack(self._live), inputs=self._live.files)

    def export(self, path: FilePath) -> None:
        """Write it as it is now for another program, atomically. By suffix: .bin (Detour's MSET), .glb or .obj.

        A .bin gets a JSON table beside it. A `NavaiWarning` names whatever other programs will not get.

        Raises:
            FileError: The file cannot be written, or Detour cannot hold a navmesh so large or so far out.
        """
        _exchange.export(self._live, path, self.files)

    @property
    def level(self) -> Level:
        """The level that it was baked from."""
        return self._live.level

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that it was read or baked from. navai replaces none of them, except that `save` renews a .nav."""
        return (*self._live.files, self._file) if self._file else self._live.files

    @property
    def settings(self) -> BakeSettings:
        """What it was baked with."""
        return self._live.grid.settings

    @property
    def vertices(self) -> Floats:
        """Its triangles' corners in world space, shape (n, 3). It is one array until a shape is placed or moved."""
        return self._triangulation.vertices

    @property
    def triangles(self) -> Integers:
        """Indices into `vertices`, shape (m, 3), facing up."""
        return self._triangulation.triangles

    @property
    def area(self) -> float:
        """Square metres of ground, doorways included."""
        return float(self._triangulation.sizes.sum())

    @property
    def revision(self) -> int:
        """A number that rises with every edit, so that what is worked out from the navmesh can be kept until then."""
        return self._live.revision

    def polygons(self) -> Polygons:
        """Its polygons' areas, islands, tiles and edges."""
        with self._live._lock:
            return describe_polygons(self._live, self._triangulation)

    def explain_point(self, point: ArrayLike, *, areas: AreaFilter | None = None) -> PointExplanation:
        """Why there is no navmesh on the ground at a point, and which settings of `bake` would put some there."""
        return explain_point(self._live, as_point("point", point), areas)

    def explain_path(self, start: ArrayLike, goal: ArrayLike, *, areas: AreaFilter | None = None) -> PathExplanation:
        """What parts `start` from `goal`, and which settings of `bake` would join them.

        It makes trial bakes, so it is for tools and debugging rather than for every frame.
        """
        return explain_path(self._live, as_point("start", start), as_point("goal", goal), areas)

    def report(self) -> Report:
        """Its area, islands, effective radius and climb, and the links that did not attach."""
        with self._live._lock:  # An edit between these would renumber the polygons.
            triangulation, graph = self._triangulation, self._live.graph()
            links = [(link.name, link.problem) for link in self.links]
        islands = graph.polygon_islands()[triangulation.polygons]
        areas = np.bincount(islands[islands >= 0], triangulation.sizes[islands >= 0])
        return Report(
            self.settings,
            float(triangulation.sizes.sum()),
            triangulation.surface.polygon_count,
            len(triangulation.surface.tile_coordinates()),
            tuple(sorted(areas.tolist(), reverse=True)),
            len(self.doors),
            len(links),
            tuple((name, problem) for name, problem in links if problem),
        )

    @property
    def _triangulation(self) -> Triangulation:
        surface, last = self._live.surface, self._last_triangulation
        if last is None or last.surface is not surface:
            last = self._last_triangulation = Triangulation.of(surface)
        return last

    def __reduce__(self) -> tuple[Callable[..., "NavMesh"], tuple[object, ...]]:
        with self._live._lock:  # So that another thread's edit is wholly in the copy or wholly out.
            return _from_bytes, (_storage.pack(self._live), self.level._read_appearance, self._live.files)

    def __repr__(self) -> str:
        name = f" of {self.level.source!r}" if self.level.source else ""
        return (
            f"<NavMesh{name}: {self._live.surface.polygon_count:,} polygons, radius {self.settings.agent_radius:g} m>"
        )


def _from_bytes(content: bytes, read_appearance: Any, files: tuple[Path, ...]) -> NavMesh:
    mesh = NavMesh(_storage.unpack(content, as_threads(None)))
    mesh.level._read_appearance, mesh._live.files = read_appearance, files
    return mesh
