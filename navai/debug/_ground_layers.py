"""The layers for a navmesh and what has been placed on it."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai.debug import _inks
from navai.debug._drawing import Drawing, dots, labels, lines, triangles
from navai.debug._inks import faded
from navai.debug._moment import Ground, Moment
from navai.debug._shapes import UP, arrowheads, joined, prisms
from navai.debug._view import Floats

_ARC = np.linspace(0, 1, 13)[:, None]
_MOST_LABELS = 16
_MANY_LINKS = 30
_QUARTERS = np.array([(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)])  # From three corners and three midpoints.
_MOST_QUARTERINGS, _MOST_QUARTERED = 4, 20_000


def navmesh(ground: Ground) -> Drawing:
    """Filled polygons, with bold edges at walls and faint ones between."""
    mesh, lift = ground.mesh, ground.lift(0)
    polygons, (corners, origins) = mesh.polygons(), _raised_triangles(ground)
    kinds = _kinds(ground, polygons)
    inks = _inks.KINDS[np.where(kinds > 0, 1 + (kinds - 1) % (len(_inks.KINDS) - 1), 0)]
    inks[kinds < 0] = _inks.SHUT_OFF
    edges = mesh.drape_lines(polygons.edges.ends[:, 0], polygons.edges.ends[:, 1])
    walls, pale = polygons.is_wall[edges.owners], (1 + inks[polygons.edges.owners[edges.owners]]) / 2
    return Drawing.join(
        [
            triangles(corners + lift, faded(inks[polygons.of_triangles[origins]], 0.24)[:, None]),
            lines(edges.ends + lift, faded(pale, np.where(walls, 0.85, 0.22))[:, None], np.where(walls, 1.6, 1.0)),
        ]
    )


def _raised_triangles(ground: Ground) -> tuple[Floats, NDArray[np.intp]]:
    """The navmesh's triangles, quartered and raised wherever they dip under the level; and where each came from."""
    mesh, unit = ground.mesh, ground.unit
    corners, origins, done = mesh.vertices[mesh.triangles], np.arange(len(mesh.triangles)), []
    for _ in range(_MOST_QUARTERINGS):
        points = np.concatenate([corners, (corners + corners[:, (1, 2, 0)]) / 2], axis=1)
        found = mesh.nearest_points(points.reshape(-1, 3), max_distance=unit / 2).points.reshape(points.shape)
        overhead = np.abs(found - points)[..., ::2].max(axis=2) < unit / 100
        rises = np.where(overhead, np.fmax(found[..., 1] - points[..., 1], 0), 0)
        points[..., 1] += rises
        dips = rises[:, 3:].max(axis=1) > ground.lift(0)[1] / 2
        dips &= dips.sum() <= _MOST_QUARTERED
        done.append((points[~dips, :3], origins[~dips]))
        corners, origins = points[dips][:, _QUARTERS].reshape(-1, 3, 3), np.repeat(origins[dips], 4)
    parts, sources = zip(*done, (corners, origins), strict=True)
    return np.concatenate(parts), np.concatenate(sources)


def _kinds(ground: Ground, polygons: navai.Polygons) -> NDArray[np.integer]:
    """A small number for each polygon's colour, or -1 for none."""
    if ground.colour_by == "tile":
        return polygons.tiles
    if ground.colour_by == "area":
        names = np.array(list(ground.mesh.area_costs))
        numbers: NDArray[np.intp] = np.argmax(polygons.areas[:, None] == names, axis=1)
        return numbers
    # Ranking by size keeps the main island's colour when an edit renumbers them.
    islands = polygons.islands
    ranks = np.argsort(np.argsort(-np.bincount(islands[islands >= 0]), kind="stable"))
    return np.append(ranks, -1)[islands]


def links(ground: Ground) -> Drawing:
    """An arc for each link, with an arrowhead at each end that it leads to."""
    every = ground.mesh.links
    if not every:
        return Drawing()
    ends = np.array([(link.start, link.end) for link in every]) + ground.lift(3)
    both_ways, enabled, attached = np.array([(link.bidirectional, link.enabled, link.attached) for link in every]).T
    inks = np.where(enabled[:, None], faded(_inks.LINK, 0.9), faded(_inks.SHUT_OFF, 0.4))
    inks[~attached] = _inks.BLOCKED
    spans = ends[:, 1] - ends[:, 0]
    # A drop arches enough to clear its ledge; a ladder, which covers no ground, stays straight.
    across = np.hypot(spans[:, 0], spans[:, 2])
    rises = np.minimum(across / 4 + np.minimum(np.abs(spans[:, 1]) / 3, across), 3 * ground.unit)
    arcs = joined(ends[:, :1] + spans[:, None] * _ARC + rises[:, None, None] * UP * 4 * _ARC * (1 - _ARC))
    width, size = (1.2 if len(every) > _MANY_LINKS else 2.2), 0.35 * ground.unit
    loose = ends[~attached][:_MOST_LABELS].mean(axis=1)
    return Drawing.join(
        [
            lines(arcs, inks[:, None, None], width),
            lines(arrowheads(arcs[:, -1], size), inks[:, None, None], width),
            lines(arrowheads(arcs[both_ways, 0, ::-1], size), inks[both_ways, None, None], width),
            dots(ends[~both_ways, 0], inks[~both_ways], 3 * width),
            labels(["not attached"] * len(loose), loose),
        ]
    )


def doors(ground: Ground) -> Drawing:
    """Each door's volume, by whether it is open."""
    every, margin = ground.mesh.doors, ground.lift(0)[1]
    shut = prisms([door.volume for door in every if not door.is_open], _inks.BLOCKED, 0.2, margin)
    return Drawing.join([shut, prisms([door.volume for door in every if door.is_open], _inks.OPEN, 0.05, margin)])


def obstacles(ground: Ground) -> Drawing:
    """Each obstacle's volume."""
    return prisms([each.volume for each in ground.mesh.obstacles], _inks.OBSTACLE, 0.22, ground.lift(0)[1])


def occluders(moment: Moment) -> Drawing:
    """Each occluder's volume."""
    return prisms([each.volume for each in moment.world.occluders], _inks.OCCLUDER, 0.16, moment.lift(0)[1])
