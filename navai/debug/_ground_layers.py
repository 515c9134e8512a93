"""The layers for a navmesh and what has been placed on it."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai._arguments import Floats
from navai.debug import _colours
from navai.debug._colours import Rgba, faded
from navai.debug._context import DrawContext, MeshContext
from navai.debug._drawing import Drawing, dots, labels, lines, triangles
from navai.debug._shapes import UP, arrowheads, footprints, joined, prisms

_ARC = np.linspace(0, 1, 13)[:, None]
_MOST_LABELS = 16
_MANY_LINKS = 30
_QUARTERS = np.array([(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)])  # From three corners and three midpoints.
_MOST_QUARTERINGS, _MOST_QUARTERED = 4, 20_000


def navmesh(context: MeshContext) -> Drawing:
    """Filled polygons, with bold edges at walls and faint ones between."""
    mesh, lift = context.mesh, context.lift(0)
    polygons, (corners, origins) = mesh.polygons(), _raised_triangles(context)
    kinds = _kinds(context, polygons)
    colours = _colours.KINDS[np.where(kinds > 0, 1 + (kinds - 1) % (len(_colours.KINDS) - 1), 0)]
    colours[kinds < 0] = _colours.SHUT_OFF
    edges = mesh.drape_lines(polygons.edges.ends[:, 0], polygons.edges.ends[:, 1])
    walls, pale = polygons.is_wall[edges.owners], (1 + colours[polygons.edges.owners[edges.owners]]) / 2
    return Drawing.join(
        [
            triangles(corners + lift, faded(colours[polygons.of_triangles[origins]], 0.24)[:, None]),
            lines(edges.ends + lift, faded(pale, np.where(walls, 0.85, 0.22))[:, None], np.where(walls, 1.6, 1.0)),
        ]
    )


def _raised_triangles(context: MeshContext) -> tuple[Floats, NDArray[np.intp]]:
    """The navmesh's triangles, quartered and raised wherever they dip under the level; and where each came from."""
    mesh, unit = context.mesh, context.unit
    corners, origins, done = mesh.vertices[mesh.triangles], np.arange(len(mesh.triangles)), []
    for _ in range(_MOST_QUARTERINGS):
        points = np.concatenate([corners, (corners + corners[:, (1, 2, 0)]) / 2], axis=1)
        found = mesh.nearest_points(points.reshape(-1, 3), max_distance=unit / 2).points.reshape(points.shape)
        overhead = np.abs(found - points)[..., ::2].max(axis=2) < unit / 100
        rises = np.where(overhead, np.fmax(found[..., 1] - points[..., 1], 0), 0)
        points[..., 1] += rises
        dips = rises[:, 3:].max(axis=1) > context.lift(0)[1] / 2
        dips &= dips.sum() <= _MOST_QUARTERED
        done.append((points[~dips, :3], origins[~dips]))
        corners, origins = points[dips][:, _QUARTERS].reshape(-1, 3, 3), np.repeat(origins[dips], 4)
    parts, sources = zip(*done, (corners, origins), strict=True)
    return np.concatenate(parts), np.concatenate(sources)


def _kinds(context: MeshContext, polygons: navai.Polygons) -> NDArray[np.integer]:
    """A small number for each polygon's colour, or -1 for none."""
    if context.colour_by == "tile":
        return polygons.tiles
    if context.colour_by == "area":
        names = np.array(list(context.mesh.area_costs))
        numbers: NDArray[np.intp] = np.argmax(polygons.areas[:, None] == names, axis=1)
        return numbers
    # Ranking by size keeps the main island's colour when an edit renumbers them.
    islands = polygons.islands
    ranks = np.argsort(np.argsort(-np.bincount(islands[islands >= 0]), kind="stable"))
    return np.append(ranks, [-1])[islands]


def links(context: MeshContext) -> Drawing:
    """An arc for each link, with an arrowhead at each end that it leads to."""
    every = context.mesh.links
    if not every:
        return Drawing()
    ends = np.array([(link.start, link.end) for link in every]) + context.lift(3)
    both_ways, enabled, attached = np.array([(link.bidirectional, link.enabled, link.attached) for link in every]).T
    colours = np.where(enabled[:, None], faded(_colours.LINK, 0.9), faded(_colours.SHUT_OFF, 0.4))
    colours[~attached] = _colours.BLOCKED
    spans = ends[:, 1] - ends[:, 0]
    # A drop arches enough to clear its ledge; a ladder, which covers no ground, stays straight.
    across = np.hypot(spans[:, 0], spans[:, 2])
    rises = np.minimum(across / 4 + np.minimum(np.abs(spans[:, 1]) / 3, across), 3 * context.unit)
    arcs = joined(ends[:, :1] + spans[:, None] * _ARC + rises[:, None, None] * UP * 4 * _ARC * (1 - _ARC))
    width, size = (1.2 if len(every) > _MANY_LINKS else 2.2), 0.35 * context.unit
    if context.plan_pixel:  # From above an arc is straight, and an arrowhead must show at any scale.
        arcs, size = ends[:, None] * (1, 0, 1), 4 * width * context.plan_pixel
        colours[:, 3] = 1
    loose = ends[~attached][:_MOST_LABELS].mean(axis=1)
    return Drawing.join(
        [
            lines(arcs, colours[:, None, None], width),
            lines(arrowheads(arcs[:, -1], size), colours[:, None, None], width),
            lines(arrowheads(arcs[both_ways, 0, ::-1], size), colours[both_ways, None, None], width),
            dots(ends[~both_ways, 0], colours[~both_ways], 3 * width),
            labels(["not attached"] * len(loose), loose),
        ]
    )


def doors(context: MeshContext) -> Drawing:
    """Each door's volume, by whether it is open."""
    every = context.mesh.doors
    shut = _volumes(context, [door.volume for door in every if not door.is_open], _colours.BLOCKED, 0.2)
    return Drawing.join([shut, _volumes(context, [door.volume for door in every if door.is_open], _colours.OPEN, 0.05)])


def obstacles(context: MeshContext) -> Drawing:
    """Each obstacle's volume."""
    return _volumes(context, [each.volume for each in context.mesh.obstacles], _colours.OBSTACLE, 0.22)


def areas(context: MeshContext) -> Drawing:
    """Each marked area's outline, for a plan, whose navmesh is coloured by height."""
    return footprints([each.volume for each in context.mesh.area_volumes], _colours.AREA, 0.35)


def occluders(context: DrawContext) -> Drawing:
    """Each occluder's volume."""
    return _volumes(context, [each.volume for each in context.world.occluders], _colours.OCCLUDER, 0.16)


def hazards(context: DrawContext) -> Drawing:
    """Each hazard's volume and name."""
    every = context.world.hazards
    named = every[:_MOST_LABELS]
    names = labels([each.name for each in named], np.reshape([each.volume.centre for each in named], (-1, 3)))
    return Drawing.join([_volumes(context, [each.volume for each in every], _colours.HAZARD, 0.2), names])


def _volumes(context: MeshContext, volumes: list[navai.Volume], colour: Rgba, opacity: float) -> Drawing:
    if context.plan_pixel:
        return footprints(volumes, colour, 1.0)
    return prisms(volumes, colour, opacity, context.lift(0)[1])
