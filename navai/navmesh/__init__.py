"""Navmeshes: bake, query, edit, store and explain them."""

from navai.navmesh._baking import bake
from navai.navmesh._explain import PathExplanation, PathReason, PointExplanation, PointReason
from navai.navmesh._filter import AreaFilter
from navai.navmesh._geometry import Geometry, GeometryChange
from navai.navmesh._handles import AreaVolume, Door, Link, Obstacle
from navai.navmesh._mesh import NavMesh
from navai.navmesh._polygons import Polygons
from navai.navmesh._report import Report
from navai.navmesh._results import Line, Lines, Nearest, NearestPoints, Path, Paths, PathStatus, Segments, Wall, Walls
from navai.navmesh._settings import BakeSettings

__all__ = [
    "AreaFilter",
    "AreaVolume",
    "BakeSettings",
    "Door",
    "Geometry",
    "GeometryChange",
    "Line",
    "Lines",
    "Link",
    "NavMesh",
    "Nearest",
    "NearestPoints",
    "Obstacle",
    "Path",
    "PathExplanation",
    "PathReason",
    "PathStatus",
    "Paths",
    "PointExplanation",
    "PointReason",
    "Polygons",
    "Report",
    "Segments",
    "Wall",
    "Walls",
    "bake",
]
