"""A navmesh's polygons, for tools that draw it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Integers, read_only
from navai.navmesh._live import LiveMesh
from navai.navmesh._results import Segments
from navai.navmesh._triangles import Triangulation


@dataclass(frozen=True, eq=False)
class Polygons:
    """The convex pieces of a navmesh, as it was when they were asked for. Any edit may renumber them.

    Attributes:
        areas: The name of each one's area.
        islands: Each one's island, or -1 in a shut door.
        tiles: A number for each one's tile.
        of_triangles: The polygon that each of the navmesh's `triangles` is part of.
        edges: Every edge once, with a polygon that it belongs to.
        is_wall: Whether each edge has no polygon beyond it.
    """

    areas: NDArray[np.str_]
    islands: Integers
    tiles: Integers
    of_triangles: Integers
    edges: Segments
    is_wall: Booleans


def describe_polygons(live: LiveMesh, triangulation: Triangulation) -> Polygons:
    """Call it with the navmesh locked."""
    facts = triangulation.surface.describe_polygons()
    ends, owners, beyond = triangulation.surface.describe_edges()
    once = owners > beyond
    return Polygons(
        read_only(np.array(list(live.contents.area_costs))[facts["area"]]),
        read_only(live.graph().polygon_islands()),
        read_only(facts["tile"]),
        read_only(triangulation.polygons),
        Segments(read_only(ends[once]), read_only(owners[once])),
        read_only(beyond[once] < 0),
    )
