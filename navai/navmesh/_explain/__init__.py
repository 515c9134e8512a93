"""Why there is no navmesh at a point, and why there is no path between two.

Rays measure the level, to name a cause. A remedy is offered only after a trial bake of the tiles concerned shows
that it works, since voxels can undo what the geometry promises.
"""

from navai.navmesh._explain._path import explain_path
from navai.navmesh._explain._point import explain_point
from navai.navmesh._explain._results import PathExplanation, PathReason, PointExplanation, PointReason

__all__ = ["PathExplanation", "PathReason", "PointExplanation", "PointReason", "explain_path", "explain_point"]
