"""The questions that a navmesh answers."""

import math

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import (
    Booleans,
    Floats,
    Integers,
    as_flag,
    as_integer,
    as_number,
    as_point,
    as_point_pairs,
    as_points,
    as_seed,
    as_threads,
    format_point,
    read_only,
)
from navai._errors import ArgumentError, needing_memory
from navai.navmesh._filter import AreaFilter
from navai.navmesh._live import LiveMesh
from navai.navmesh._results import Line, Lines, Nearest, NearestPoints, Path, Paths, Segments, Wall, Walls

_MOST_RANDOM_POINTS = 100_000_000
_in_bulk = needing_memory("answer so many queries at once", "ask in smaller batches")


def _snap(value: float | None) -> float:
    return -1.0 if value is None else as_number("snap", value, least=0)


def _limit(name: str, value: float) -> float:
    return math.inf if isinstance(value, float) and value == math.inf else as_number(name, value, least=0)


class Queries:
    """`NavMesh`'s queries. They release the GIL, and any thread may call them, even during an edit.

    These arguments mean the same wherever they appear:

    - `areas`: an `AreaFilter`.
    - `snap`: how far to the side of the navmesh a point may be and still count as on it, in metres. The default
      is three times the agent's radius. Vertically it may be twice the agent's height away, or `snap` if that is more.
    - `threads`: how many to use for a batch. The default is the number that the navmesh was made with.

    In a batch, one point on either side is paired with every point on the other.
    """

    _live: LiveMesh

    def _threads(self, threads: int | None) -> int:
        return self._live.threads if threads is None else as_threads(threads)

    def find_path(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        exact: bool = False,
        follow_ground: bool = False,
        areas: AreaFilter | None = None,
        snap: float | None = None,
    ) -> Path:
        """The cheapest route from `start` to `goal`, or towards it if it cannot be reached.

        Args:
            exact: Find the true shortest route, seen from above. It is slower, and it ignores areas' costs.
            follow_ground: Add points wherever the ground's height changes, so that the line stays on it.
        """
        live = self._live
        graph, reach = live.graph(areas), _snap(snap)
        try:
            # The core checks its arguments too, and far faster; ours are only needed to put a refusal into words.
            found = graph.find_path(start, goal, reach, exact, follow_ground, live.threads)
        except (TypeError, ValueError):
            flags = as_flag("exact", exact), as_flag("follow_ground", follow_ground)
            found = graph.find_path(as_point("start", start), as_point("goal", goal), reach, *flags, live.threads)
        return Path(live, *found)

    @_in_bulk
    def find_paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        exact: bool = False,
        follow_ground: bool = False,
        areas: AreaFilter | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Paths:
        """`find_path` for arrays of shape (n, 3)."""
        pairs = as_point_pairs("starts", starts, "goals", goals)
        flags = as_flag("exact", exact), as_flag("follow_ground", follow_ground)
        return Paths(
            self._live, *self._live.graph(areas).find_paths(*pairs, _snap(snap), *flags, self._threads(threads))
        )

    @_in_bulk
    def find_path_to_nearest(
        self,
        start: ArrayLike,
        goals: ArrayLike,
        *,
        follow_ground: bool = False,
        areas: AreaFilter | None = None,
        snap: float | None = None,
    ) -> tuple[int | None, Path]:
        """The index of the goal that is cheapest to walk to, and the path there, from one search.

        If none can be reached, the index is None and the path leads towards the closest.
        """
        points = as_points("goals", goals)
        if not len(points):
            raise ArgumentError("goals is empty; give at least one")
        index, found = self._live.graph(areas).find_path_to_nearest(
            as_point("start", start), points, _snap(snap), as_flag("follow_ground", follow_ground), self._live.threads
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
        snap: float | None = None,
        threads: int | None = None,
    ) -> Floats:
        """Metres of walking from one point to each of many, from one search. Infinite where there is no way."""
        limit = _limit("max_distance", max_distance)
        graph = self._live.graph(areas)
        return graph.distances(
            as_point("start", start), as_points("goals", goals), limit, _snap(snap), self._threads(threads)
        )

    def nearest(
        self,
        point: ArrayLike,
        *,
        max_distance: float = math.inf,
        reachable_from: ArrayLike | None = None,
        areas: AreaFilter | None = None,
    ) -> Nearest:
        """The nearest place on the navmesh. A point between two floors belongs to the one beneath it."""
        rows = self.nearest_points(
            as_point("point", point), max_distance=max_distance, reachable_from=reachable_from, areas=areas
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
        threads: int | None = None,
    ) -> NearestPoints:
        """`nearest` for an array of shape (n, 3)."""
        asked = as_points("points", points)
        home = None if reachable_from is None else as_point("reachable_from", reachable_from)
        found, polygons = self._live.graph(areas).nearest(
            asked, _limit("max_distance", max_distance), home, self._threads(threads)
        )
        distances = np.where(polygons >= 0, np.linalg.norm(found - asked, axis=1), np.inf)
        return NearestPoints(read_only(polygons >= 0), read_only(found), read_only(distances))

    def walk_line(
        self, start: ArrayLike, goal: ArrayLike, *, areas: AreaFilter | None = None, snap: float | None = None
    ) -> Line:
        """Whether an agent can walk straight from `start` to `goal`, and how far it gets."""
        rows = self.walk_lines(as_point("start", start), as_point("goal", goal), areas=areas, snap=snap)
        return Line(bool(rows.clear[0]), rows.ends[0])

    @_in_bulk
    def walk_lines(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Lines:
        """`walk_line` for arrays of shape (n, 3)."""
        pairs = as_point_pairs("starts", starts, "goals", goals)
        clear, ends = self._live.graph(areas).walk(*pairs, _snap(snap), self._threads(threads))
        return Lines(read_only(clear), read_only(ends))

    def slide_point(
        self, start: ArrayLike, goal: ArrayLike, *, areas: AreaFilter | None = None, snap: float | None = None
    ) -> Floats:
        """Where a move from `start` to `goal` ends if it slides along walls. NaN if `start` is off the navmesh."""
        end: Floats = self.slide_points(as_point("start", start), as_point("goal", goal), areas=areas, snap=snap)[0]
        return end

    @_in_bulk
    def slide_points(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Floats:
        """`slide_point` for arrays of shape (n, 3)."""
        pairs = as_point_pairs("starts", starts, "goals", goals)
        return self._live.graph(areas).slide(*pairs, _snap(snap), self._threads(threads))

    @_in_bulk
    def drape_lines(self, starts: ArrayLike, ends: ArrayLike) -> Segments:
        """Straight lines, cut into segments that follow the ground, for drawing. One that cannot be walked is whole."""
        pairs = as_point_pairs("starts", starts, "ends", ends)
        pieces, owners = self._live.graph().drape(*pairs)
        return Segments(read_only(pieces), read_only(owners))

    def is_reachable(
        self, start: ArrayLike, goal: ArrayLike, *, areas: AreaFilter | None = None, snap: float | None = None
    ) -> bool:
        """Whether a path would be complete. No search is needed to tell."""
        return bool(self.are_reachable(as_point("start", start), as_point("goal", goal), areas=areas, snap=snap)[0])

    @_in_bulk
    def are_reachable(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Booleans:
        """`is_reachable` for arrays of shape (n, 3)."""
        pairs = as_point_pairs("starts", starts, "goals", goals)
        return self._live.graph(areas).reachable(*pairs, _snap(snap), self._threads(threads))

    def island_at(self, point: ArrayLike, *, areas: AreaFilter | None = None, snap: float | None = None) -> int:
        """The island that a point is on, or -1 off the navmesh.

        An island is ground joined by walking, open doors and two-way links. Any edit may renumber them.
        """
        return int(self.islands_at(as_point("point", point), areas=areas, snap=snap)[0])

    @_in_bulk
    def islands_at(
        self,
        points: ArrayLike,
        *,
        areas: AreaFilter | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Integers:
        """`island_at` for an array of shape (n, 3)."""
        return self._live.graph(areas).locate(as_points("points", points), _snap(snap), self._threads(threads))[1]

    def nearest_wall(
        self,
        point: ArrayLike,
        *,
        max_distance: float = math.inf,
        areas: AreaFilter | None = None,
        snap: float | None = None,
    ) -> Wall:
        """The nearest edge of the navmesh. Shut doors and forbidden areas count as walls."""
        rows = self.nearest_walls(as_point("point", point), max_distance=max_distance, areas=areas, snap=snap)
        return Wall(float(rows.distances[0]), rows.points[0], rows.normals[0])

    @_in_bulk
    def nearest_walls(
        self,
        points: ArrayLike,
        *,
        max_distance: float = math.inf,
        areas: AreaFilter | None = None,
        snap: float | None = None,
        threads: int | None = None,
    ) -> Walls:
        """`nearest_wall` for an array of shape (n, 3)."""
        limit = _limit("max_distance", max_distance)
        found = self._live.graph(areas).nearest_walls(
            as_points("points", points), limit, _snap(snap), self._threads(threads)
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
    ) -> Floats:
        """Points spread evenly over the navmesh, shape (count, 3). The same seed gives the same points.

        Args:
            reachable_from: Choose only ground that can be walked to from this point.
            centre: With `radius`, choose only ground in that circle, and within `radius` of its height.
        """
        wanted = as_integer("count", count, 0, _MOST_RANDOM_POINTS)
        if (centre is None) != (radius is None):
            raise ArgumentError("centre and radius go together; give both or neither")
        home = None if reachable_from is None else as_point("reachable_from", reachable_from)
        middle = np.zeros(3) if centre is None else as_point("centre", centre)
        reach = math.inf if radius is None else as_number("radius", radius, above=0)
        points = self._live.graph(areas).random_points(wanted, as_seed(seed), home, middle, reach, self._live.threads)
        if len(points) == wanted:
            return points
        if home is not None and self.island_at(home, areas=areas) < 0:
            raise ArgumentError(
                f"reachable_from={format_point(home)} is off the navmesh; `nearest` finds a point on it"
            )
        where = "" if centre is None else f" within {radius:g} m of {format_point(middle)}"
        raise ArgumentError(f"there is no open ground{where} to choose points from")
