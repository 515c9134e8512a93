"""Finding the stray vertex, or the few nodes, that make a level far larger than the rest of it."""

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats, format_point
from navai.level import Level

_MOST_STRAYS = 3
_MOST_NODES = 5


def outlier_advice(level: Level) -> str | None:
    """A sentence that names them and the remedy, or None if the level is large throughout."""
    points, corners = np.unique(level.vertices[level.triangles].reshape(-1, 3), axis=0, return_inverse=True)
    corners = corners.reshape(-1, 3)
    reaches = np.abs(points - np.median(points, axis=0)).max(axis=1)
    return _stray_vertex(level, points, corners, reaches) or _outsize_nodes(level, points, corners, reaches)


def _furthest(reaches: Floats, most: int, ratio: float) -> list[int]:
    """The few that all reach `ratio` times as far as any other, furthest first."""
    order = np.argsort(-reaches, kind="stable")[: most + 1]
    ordered = reaches[order]
    gaps = np.flatnonzero((ordered[:-1] > ratio * ordered[1:]) & (ordered[1:] > 0))
    return order[: gaps[-1] + 1].tolist() if len(gaps) else []


def _stray_vertex(level: Level, points: Floats, corners: NDArray[np.intp], reaches: Floats) -> str | None:
    strays = _furthest(reaches, min(_MOST_STRAYS, len(points) - 3), 20)
    touching = np.isin(corners, strays)
    if not strays or touching.all(axis=1).any():
        return None
    node = level.nodes[level.triangle_nodes[(corners == strays[0]).any(axis=1).argmax()]]
    return (
        f"A stray vertex of {node.name!r} lies at {format_point(points[strays[0]])}, far from the rest: "
        "mend it in your editor, or leave it out with `bounds` in load_level"
    )


def _outsize_nodes(level: Level, points: Floats, corners: NDArray[np.intp], reaches: Floats) -> str | None:
    by_node = np.zeros(len(level.nodes))
    np.maximum.at(by_node, level.triangle_nodes, reaches[corners].max(axis=1))
    nodes = _furthest(by_node, _MOST_NODES, 3)
    rest = ~np.isin(level.triangle_nodes, nodes)
    if not nodes or 2 * rest.sum() < len(rest):
        return None
    width, _, depth = np.ptp(points[corners[rest].ravel()], axis=0)
    names = list(dict.fromkeys(level.nodes[node].name for node in nodes))
    return (
        f"Without {' and '.join(map(repr, names))} it is only {width:,.4g} x {depth:,.4g} m: "
        f"load it with exclude={names[0] if len(names) == 1 else names!r}, or with `bounds` round the part that matters"
    )
