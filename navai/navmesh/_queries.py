"""The arguments that `NavMesh`'s queries share, and those queries that take more than a call to the core."""

import math

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import (
    Floats,
    as_integer,
    as_number,
    as_point,
    as_points,
    as_seed,
    as_threads,
    format_point,
    read_only,
)
from navai._errors import ArgumentError
from navai.navmesh._filter import AreaFilter
from navai.navmesh._live import LiveMesh
from navai.navmesh._results import NearestPoints

_MOST_CLEARANCE = 50  # Metres.
_MOST_RANDOM_POINTS = 100_000_000


def as_snap(value: float | None) -> float:
    """A snap distance for the core, to which -1 means the usual one."""
    return -1.0 if value is None else as_number("snap", value, least=0)


def as_clearance(value: float | None) -> float:
    """A path's clearance for the core, to which 0 means none."""
    return 0.0 if value is None else as_number("clearance", value, least=0, most=_MOST_CLEARANCE)


def as_limit(name: str, value: float) -> float:
    """A distance that may be infinite."""
    return math.inf if isinstance(value, float) and value == math.inf else as_number(name, value, least=0)


def threads_for(live: LiveMesh, threads: int | None) -> int:
    """How many threads to use for a batch."""
    return live.threads if threads is None else as_threads(threads)


def nearest_points(
    live: LiveMesh,
    points: ArrayLike,
    max_distance: float,
    reachable_from: ArrayLike | None,
    areas: AreaFilter | None,
    threads: int | None,
) -> NearestPoints:
    """`NavMesh.nearest_points`."""
    asked = as_points("points", points)
    home = None if reachable_from is None else as_point("reachable_from", reachable_from)
    found, polygons = live.graph(areas).nearest(
        asked, as_limit("max_distance", max_distance), home, threads_for(live, threads)
    )
    distances = np.where(polygons >= 0, np.linalg.norm(found - asked, axis=1), np.inf)
    return NearestPoints(read_only(polygons >= 0), read_only(found), read_only(distances))


def random_points(
    live: LiveMesh,
    count: int,
    seed: int,
    reachable_from: ArrayLike | None,
    centre: ArrayLike | None,
    radius: float | None,
    areas: AreaFilter | None,
) -> Floats:
    """`NavMesh.random_points`."""
    wanted = as_integer("count", count, 0, _MOST_RANDOM_POINTS)
    if (centre is None) != (radius is None):
        raise ArgumentError("centre and radius go together; give both or neither")
    home = None if reachable_from is None else as_point("reachable_from", reachable_from)
    middle = np.zeros(3) if centre is None else as_point("centre", centre)
    reach = math.inf if radius is None else as_number("radius", radius, above=0)
    points = live.graph(areas).random_points(wanted, as_seed(seed), home, middle, reach, live.threads)
    if len(points) == wanted:
        return points
    if home is not None and live.graph(areas).locate(home[None], as_snap(None), live.threads)[1][0] < 0:
        raise ArgumentError(f"reachable_from={format_point(home)} is off the navmesh; `nearest` finds a point on it")
    where = "" if centre is None else f" within {radius:g} m of {format_point(middle)}"
    raise ArgumentError(f"there is no open ground{where} to choose points from")
