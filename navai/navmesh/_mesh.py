"""The navmesh: its files, queries and edits. Each method checks its arguments and hands the work on."""

import math
import pathlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Self, TypeVar

from numpy.typing import ArrayLike

from navai._archive import reading
from navai._arguments import (
    Booleans,
    FilePath,
    Floats,
    Integers,
    as_choice,
    as_flag,
    as_instance,
    as_name,
    as_point,
    as_point_pairs,
    as_points,
    as_threads,
    read_only,
)
from navai._errors import ArgumentError, needing_memory
from navai._files import as_path, read_file, write_file
from navai.level import Level, Volume, load_level
from navai.level._markup import DEFAULT_AREA
from navai.navmesh import _exchange, _queries, _storage
from navai.navmesh._contents import LinkRecord, Shape, as_area_cost
from navai.navmesh._explain import PathExplanation, PointExplanation, explain_path, explain_point
from navai.navmesh._filter import DEFAULT_SIZE, AreaFilter, Permit
from navai.navmesh._geometry import Addition, Edit, Geometry, GeometryChange
from navai.navmesh._handles import AreaVolume, Door, Link, Obstacle
from navai.navmesh._live import LiveMesh
from navai.navmesh._polygons import Polygons, describe_polygons
from navai.navmesh._queries import as_clearance, as_limit, as_snap, threads_for
from navai.navmesh._report import Report, make_report
from navai.navmesh._results import Line, Lines, Nearest, NearestPoints, Path, Paths, Segments, Wall, Walls
from navai.navmesh._settings import BakeSettings
from navai.navmesh._triangles import Triangulation

_HandleT = TypeVar("_HandleT", Obstacle, AreaVolume, Door)
_ExplanationT = TypeVar("_ExplanationT", PointExplanation, PathExplanation)
_in_bulk = needing_memory("answer so many queries at once", "ask in smaller batches")


class NavMesh:
    """Where agents can walk in a level. Get one from `navai.bake` or `NavMesh.load`.

    Queries release the GIL, and any thread may call them, even during an edit. After edits, the next query or step
    cuts the tiles that they touch, once for all of them.

    These arguments mean the same wherever they appear:

    - `areas`: an `AreaFilter`.
    - `size`: the name of one of its `sizes`. By default, the bake's own agent.
    - `snap`: how far to the side of the navmesh a point may be and still count as on it, in metres. The default
      is three times the agent's radius. Vertically it may be twice the agent's height away, or `snap` if that is more.
    - `threads`: how many to use for a batch. The default is the number that the navmesh was made with.

    In a batch, one point on either side is paired with every point on the other.
    """

    def __init__(self, live: LiveMesh, file: pathlib.Path | None = None) -> None:
        self._live = live
        self._file = file
        self._last_triangulation: Triangulation | None = None
        self._views = {live.size: self}

    @classmethod
    def load(cls, path: FilePath, *, level: Level | None = None, threads: int | None = None) -> Self:
        """Open a .nav file or a Detour MSET file, whatever its name; or a .glb, .gltf or .obj, as `from_level` does.

        Args:
            level: For an import, the scenery that blocks sight and gives ground heights. By default, its own triangles.

        Raises:
            FileError: The file is missing, damaged or from a newer navai.
        """
        content, count, file = read_file(path), as_threads(threads), as_path(path)
        scenery = None if level is None else as_instance("level", level, Level)._standalone()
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
        scenery = None if level is None else as_instance("level", level, Level)._standalone()
        return cls(
            _exchange.from_model(source if isinstance(source, Level) else load_level(source), agent, scenery, count)
        )

    @needing_memory("save the navmesh", "bake a smaller part of the level")
    def save(self, path: FilePath) -> None:
        """Write a .nav file, atomically. It holds the level, and all that has been placed on it or removed."""
        write_file(path, _storage.pack(self._live.default), inputs=self._live.default.files)

    def export(self, path: FilePath) -> None:
        """Write it as it is now for another program, atomically. By suffix: .bin (Detour's MSET), .glb or .obj.

        A .bin gets a JSON table beside it. A `NavaiWarning` names whatever other programs will not get.

        Raises:
            FileError: The file cannot be written, or Detour cannot hold a navmesh so large or so far out.
        """
        _exchange.export(self._live, path, self.files)

    @property
    def level(self) -> Level:
        """The level that it was baked from, with any geometry that has been added or removed since."""
        return self._live.level

    @property
    def files(self) -> tuple[pathlib.Path, ...]:
        """The files that it was read or baked from. navai replaces none of them, except that `save` renews a .nav."""
        files = self._live.default.files
        return (*files, self._file) if self._file else files

    @property
    def settings(self) -> BakeSettings:
        """What it was baked with."""
        return self._live.grid.settings

    @property
    def sizes(self) -> dict[str, BakeSettings]:
        """What each size of agent was baked with, by name. The bake's own is "default"."""
        return {name: each.grid.settings for name, each in self._live.sizes.items()}

    def of_size(self, size: str) -> "NavMesh":
        """This navmesh as one size finds it, to draw, report on or export. An edit to either is an edit to both."""
        live = self._live.sized(as_name("size", size))
        if live.size not in self._views:
            view = self._views[live.size] = NavMesh(live, self._file)
            view._views = self._views
        return self._views[live.size]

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

    # Queries.

    def find_path(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        exact: bool = False,
        follow_ground: bool = False,
        clearance: float | None = None,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
    ) -> Path:
        """The cheapest route from `start` to `goal`, or towards it if it cannot be reached.

        Where all ground costs the same, it is at most 5% longer than the shortest.

        Args:
            exact: Find the true shortest route, seen from above. It is slower, and it ignores areas' costs.
            follow_ground: Add points wherever the ground's height changes, so that the line stays on it.
            clearance: Metres to keep between the agent's body and walls or ledges, where there is room.
        """
        live = self._live if size is None else self._live.sized(size)
        graph, reach = live.graph(areas), as_snap(snap)
        room = 0.0 if clearance is None else as_clearance(clearance)
        try:
            # The core checks its arguments too, and far faster; ours are only needed to put a refusal into words.
            found = graph.find_path(start, goal, reach, exact, follow_ground, live.threads, room)
        except (TypeError, ValueError):
            flags = as_flag("exact", exact), as_flag("follow_ground", follow_ground)
            found = graph.find_path(as_point("start", start), as_point("goal", goal), reach, *flags, live.threads, room)
        return Path(live, *found)

    @_in_bulk
    def find_paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        exact: bool = False,
        follow_ground: bool = False,
        clearance: float | None = None,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Paths:
        """`find_path` for arrays of shape (n, 3)."""
        pairs = as_point_pairs("starts", starts, "goals", goals)
        flags = as_flag("exact", exact), as_flag("follow_ground", follow_ground)
        found = (
            self._live.sized(size)
            .graph(areas)
            .find_paths(*pairs, as_snap(snap), *flags, threads_for(self._live, threads), as_clearance(clearance))
        )
        return Paths(self._live, *found)

    @_in_bulk
    def find_path_to_nearest(
        self,
        start: ArrayLike,
        goals: ArrayLike,
        *,
        follow_ground: bool = False,
        clearance: float | None = None,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
    ) -> tuple[int | None, Path]:
        """The index of the goal that is cheapest to walk to, and the path there, from one search.

        If none can be reached, the index is None and the path leads towards the closest.
        """
        points = as_points("goals", goals)
        if not len(points):
            raise ArgumentError("goals is empty; give at least one")
        index, found = (
            self._live.sized(size)
            .graph(areas)
            .find_path_to_nearest(
                as_point("start", start),
                points,
                as_snap(snap),
                as_flag("follow_ground", follow_ground),
                self._live.threads,
                as_clearance(clearance),
            )
        )
        return (index if index >= 0 else None), Path(self._live, *found)

    @_in_bulk
    def distances(
        self,
        start: ArrayLike,
        goals: ArrayLike,
        *,
        max_distance: float = math.inf,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Floats:
        """Metres of walking from one point to each of many, from one search. Infinite where there is no way."""
        limit = as_limit("max_distance", max_distance)
        graph = self._live.sized(size).graph(areas)
        return graph.distances(
            as_point("start", start), as_points("goals", goals), limit, as_snap(snap), threads_for(self._live, threads)
        )

    def nearest(
        self,
        point: ArrayLike,
        *,
        max_distance: float = math.inf,
        reachable_from: ArrayLike | None = None,
        areas: AreaFilter | None = None,
        size: str | None = None,
    ) -> Nearest:
        """The nearest place on the navmesh. A point between two floors belongs to the one beneath it."""
        rows = self.nearest_points(
            as_point("point", point), max_distance=max_distance, reachable_from=reachable_from, areas=areas, size=size
        )
        return Nearest(bool(rows.found[0]), rows.points[0], float(rows.distances[0]))

    @_in_bulk
    def nearest_points(
        self,
        points: ArrayLike,
        *,
        max_distance: float = math.inf,
        reachable_from: ArrayLike | None = None,
        areas: AreaFilter | None = None,
        size: str | None = None,
        threads: int | None = None,
    ) -> NearestPoints:
        """`nearest` for an array of shape (n, 3)."""
        return _queries.nearest_points(self._live.sized(size), points, max_distance, reachable_from, areas, threads)

    def walk_line(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
    ) -> Line:
        """Whether an agent can walk straight from `start` to `goal`, and how far it gets."""
        rows = self.walk_lines(as_point("start", start), as_point("goal", goal), areas=areas, size=size, snap=snap)
        return Line(bool(rows.clear[0]), rows.ends[0])

    @_in_bulk
    def walk_lines(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Lines:
        """`walk_line` for arrays of shape (n, 3)."""
        pairs = as_point_pairs("starts", starts, "goals", goals)
        clear, ends = self._live.sized(size).graph(areas).walk(*pairs, as_snap(snap), threads_for(self._live, threads))
        return Lines(read_only(clear), read_only(ends))

    def slide_point(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
    ) -> Floats:
        """Where a move from `start` to `goal` ends if it slides along walls. NaN if `start` is off the navmesh."""
        end: Floats = self.slide_points(
            as_point("start", start), as_point("goal", goal), areas=areas, size=size, snap=snap
        )[0]
        return end

    @_in_bulk
    def slide_points(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Floats:
        """`slide_point` for arrays of shape (n, 3)."""
        pairs = as_point_pairs("starts", starts, "goals", goals)
        return self._live.sized(size).graph(areas).slide(*pairs, as_snap(snap), threads_for(self._live, threads))

    @_in_bulk
    def drape_lines(self, starts: ArrayLike, ends: ArrayLike) -> Segments:
        """Straight lines, cut into segments that follow the ground, for drawing. One that cannot be walked is whole."""
        pairs = as_point_pairs("starts", starts, "ends", ends)
        pieces, owners = self._live.graph().drape(*pairs)
        return Segments(read_only(pieces), read_only(owners))

    def is_reachable(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
    ) -> bool:
        """Whether a path would be complete. No search is needed to tell."""
        return bool(
            self.are_reachable(as_point("start", start), as_point("goal", goal), areas=areas, size=size, snap=snap)[0]
        )

    @_in_bulk
    def are_reachable(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Booleans:
        """`is_reachable` for arrays of shape (n, 3)."""
        pairs = as_point_pairs("starts", starts, "goals", goals)
        return self._live.sized(size).graph(areas).reachable(*pairs, as_snap(snap), threads_for(self._live, threads))

    def island_at(
        self, point: ArrayLike, *, areas: AreaFilter | None = None, size: str | None = None, snap: float | None = None
    ) -> int:
        """The island that a point is on, or -1 off the navmesh.

        An island is ground joined by walking, open doors and two-way links. Any edit may renumber them.
        """
        return int(self.islands_at(as_point("point", point), areas=areas, size=size, snap=snap)[0])

    @_in_bulk
    def islands_at(
        self,
        points: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Integers:
        """`island_at` for an array of shape (n, 3)."""
        graph = self._live.sized(size).graph(areas)
        return graph.locate(as_points("points", points), as_snap(snap), threads_for(self._live, threads))[1]

    def nearest_wall(
        self,
        point: ArrayLike,
        *,
        max_distance: float = math.inf,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
    ) -> Wall:
        """The nearest edge of the navmesh. Shut doors and forbidden areas count as walls."""
        rows = self.nearest_walls(
            as_point("point", point), max_distance=max_distance, areas=areas, size=size, snap=snap
        )
        return Wall(float(rows.distances[0]), rows.points[0], rows.normals[0])

    @_in_bulk
    def nearest_walls(
        self,
        points: ArrayLike,
        *,
        max_distance: float = math.inf,
        areas: AreaFilter | None = None,
        size: str | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Walls:
        """`nearest_wall` for an array of shape (n, 3)."""
        limit = as_limit("max_distance", max_distance)
        found = (
            self._live.sized(size)
            .graph(areas)
            .nearest_walls(as_points("points", points), limit, as_snap(snap), threads_for(self._live, threads))
        )
        return Walls(*map(read_only, found))

    @_in_bulk
    def random_points(
        self,
        count: int,
        *,
        seed: int = 0,
        reachable_from: ArrayLike | None = None,
        centre: ArrayLike | None = None,
        radius: float | None = None,
        areas: AreaFilter | None = None,
        size: str | None = None,
    ) -> Floats:
        """Points spread evenly over the navmesh, shape (count, 3). The same seed gives the same points.

        Args:
            reachable_from: Choose only ground that can be walked to from this point.
            centre: With `radius`, choose only ground in that circle, and within `radius` of its height.
        """
        return _queries.random_points(self._live.sized(size), count, seed, reachable_from, centre, radius, areas)

    # Edits, and what has been placed.

    def add_obstacle(self, volume: Volume, *, name: str = "obstacle", see_through: bool = False) -> Obstacle:
        """Carve a solid out of the navmesh. It blocks agents' sight too, unless it is `see_through`."""
        shape = Shape("obstacle", as_name("name", name), self._placeable(volume), as_flag("see_through", see_through))
        with self._live.editing() as contents:
            return Obstacle(self._live.default, self._live.note_addition(contents.add_shape(shape)))

    def add_box_obstacle(self, centre: ArrayLike, size: ArrayLike, *, yaw: float = 0.0) -> Obstacle:
        """Short for `add_obstacle(Volume.box(centre, size, yaw))`."""
        return self.add_obstacle(Volume.box(centre, size, yaw))

    def add_area(self, name: str, volume: Volume, *, cost: float | None = None) -> AreaVolume:
        """Give the ground in a volume to a named area, which is made if it is new. The latest volume lies on top."""
        shape = Shape("area", as_name("name", name), self._placeable(volume))
        price = None if cost is None else as_area_cost("cost", cost)
        with self._live.editing() as contents:
            number = self._live.note_addition(contents.add_shape(shape))
            contents.area_costs[name] = price or contents.area_costs[name]
            return AreaVolume(self._live.default, number)

    def set_area_cost(self, name: str, cost: float) -> None:
        """Set what a metre of an area counts as, from 0.01 to 10,000."""
        price = as_area_cost("cost", cost)
        with self._live.editing() as contents:
            contents.area_costs[as_choice("name", name, contents.area_costs)] = price

    def add_door(self, volume: Volume, *, name: str = "door", is_open: bool = False, see_through: bool = False) -> Door:
        """Place a door that fills `volume` when it is shut. The level must have a gap there."""
        shape = Shape("door", as_name("name", name), self._placeable(volume), as_flag("see_through", see_through))
        with self._live.editing() as contents:
            return Door(
                self._live.default, self._live.note_addition(contents.add_door(shape, as_flag("is_open", is_open)))
            )

    def add_link(
        self,
        start: ArrayLike,
        end: ArrayLike,
        bidirectional: bool = True,
        *,
        cost: float | None = None,
        duration: float | None = None,
        area: str = DEFAULT_AREA,
        single_file: bool = False,
        name: str = "link",
    ) -> Link:
        """Join two places at any distance. If an end misses the navmesh, the link's `problem` says so.

        Args:
            cost: What taking it counts as, in metres of walking. By default, its length.
            duration: Seconds that an agent takes over it. By default, as long as walking its length.
            area: An area's name, which is made if it is new, so that a filter can price or forbid the link.
            single_file: Whether only one agent may be on it at a time, as on a ladder.
        """
        link = LinkRecord.checked(
            name=name,
            start=start,
            end=end,
            bidirectional=bidirectional,
            cost=cost,
            duration=duration,
            area=area,
            single_file=single_file,
        )
        with self._live.editing() as contents:
            return Link(self._live.default, self._live.note_addition(contents.add_link(link)))

    def add_geometry(
        self, level: Level, *, at: ArrayLike = (0, 0, 0), yaw: float = 0.0, name: str | None = None
    ) -> Geometry:
        """Build a level into this one, and bake the ground round it for every size. It may lie beyond the first bounds.

        It blocks sight, sound and shots, and brings its doors, links and areas.

        Args:
            at: Where its origin goes, once it has been turned by `yaw` degrees about +Y.
            name: By default, its file's.

        Raises:
            BakeError: It is too large, too far away, or more than Recast can bake. Nothing has changed.
        """
        return Edit.checked(self._live, [(level, at, yaw)], (), name).apply()[0]

    def remove_geometry(self, name: str | Iterable[str]) -> None:
        """Take out the nodes that match a name or a glob, and all under them, from the level and what was added."""
        Edit.checked(self._live, (), name).apply()

    def prepare_geometry(
        self,
        *,
        add: Level | Iterable[Addition] = (),
        remove: Geometry | str | Iterable[Geometry | str] = (),
        threads: int | None = None,
    ) -> GeometryChange:
        """Start to bake a change on other threads. Nothing changes until its `apply` is called.

        Args:
            add: Levels, each alone or as `(level, at)` or `(level, at, yaw)`.
            remove: What was added earlier, and nodes' names.
            threads: By default, one fewer than the navmesh was made with.
        """
        count = max(self._live.threads - 1, 1) if threads is None else as_threads(threads)
        return GeometryChange(Edit.checked(self._live, add, remove), count)

    @property
    def geometry(self) -> tuple[Geometry, ...]:
        """Every level that has been added, oldest first."""
        return tuple(Geometry(self._live.default, number) for number in self._live.contents.geometry.pieces)

    @property
    def area_costs(self) -> dict[str, float]:
        """Each area's name and cost. Unmarked ground is the area "ground"."""
        return dict(self._live.contents.area_costs)

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        """Every obstacle, oldest first."""
        return self._handles("obstacle", Obstacle)

    @property
    def area_volumes(self) -> tuple[AreaVolume, ...]:
        """Every area's volume, oldest first."""
        return self._handles("area", AreaVolume)

    @property
    def doors(self) -> tuple[Door, ...]:
        """Every door, the level's first."""
        return self._handles("door", Door)

    @property
    def links(self) -> tuple[Link, ...]:
        """Every link, the level's first."""
        return tuple(Link(self._live.default, number) for number in list(self._live.contents.links))

    def door(self, name: str) -> Door:
        """The first door with this name."""
        doors = {door.name: door for door in reversed(self.doors)}
        return doors[as_choice("name", name, doors)]

    # Explanations.

    def explain_point(
        self, point: ArrayLike, *, areas: AreaFilter | None = None, size: str | None = None
    ) -> PointExplanation:
        """Why there is no navmesh on the ground at a point, and which settings of `bake` would put some there."""
        live = self._live_for(areas, size)
        return _of_size(explain_point(live, as_point("point", point), areas), live)

    def explain_path(
        self, start: ArrayLike, goal: ArrayLike, *, areas: AreaFilter | None = None, size: str | None = None
    ) -> PathExplanation:
        """What parts `start` from `goal`, and which settings of `bake` would join them.

        It makes trial bakes, so it is for tools and debugging rather than for every frame.
        """
        live = self._live_for(areas, size)
        return _of_size(explain_path(live, as_point("start", start), as_point("goal", goal), areas), live)

    def report(self) -> Report:
        """Its area, islands, effective radius and climb, and the links that did not attach."""
        with self._live._lock:  # An edit meanwhile would renumber the polygons.
            return make_report(self._live, self._triangulation, self.links, len(self.doors))

    def _live_for(self, areas: AreaFilter | None, size: str | None) -> LiveMesh:
        return self._live.sized(areas.size if isinstance(areas, Permit) else size)

    def _handles(self, kind: str, handle: type[_HandleT]) -> tuple[_HandleT, ...]:
        shapes = list(self._live.contents.shapes.items())
        return tuple(handle(self._live.default, number) for number, shape in shapes if shape.kind == kind)

    def _placeable(self, volume: Volume) -> Volume:
        if not self._live.rebakeable:
            raise ArgumentError(
                "this navmesh was imported, not baked; bake its level to place obstacles, doors or areas"
            )
        return as_instance("volume", volume, Volume)

    @property
    def _triangulation(self) -> Triangulation:
        surface, last = self._live.surface, self._last_triangulation
        if last is None or last.surface is not surface:
            last = self._last_triangulation = Triangulation.of(surface)
        return last

    def __reduce__(self) -> tuple[Callable[..., "NavMesh"], tuple[object, ...]]:
        with self._live._lock:  # So that another thread's edit is wholly in the copy or wholly out.
            live = self._live.default
            return _from_bytes, (
                _storage.pack(live),
                live.first_terrain.level._read_appearance,
                live.files,
                self._live.size,
            )

    def __repr__(self) -> str:
        name = f" of {self.level.source!r}" if self.level.source else ""
        return (
            f"<NavMesh{name}: {self._live.surface.polygon_count:,} polygons, radius {self.settings.agent_radius:g} m>"
        )


def _of_size(explanation: _ExplanationT, live: LiveMesh) -> _ExplanationT:
    if live.size == DEFAULT_SIZE:
        return explanation
    return replace(explanation, text=f"For the size `{live.size}`: {explanation.text}")


def _from_bytes(content: bytes, read_appearance: Any, files: tuple[pathlib.Path, ...], size: str) -> NavMesh:
    mesh = NavMesh(_storage.unpack(content, as_threads(None)))
    mesh._live.first_terrain.level._read_appearance, mesh._live.files = read_appearance, files
    return mesh.of_size(size)
