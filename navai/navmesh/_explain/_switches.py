"""Barriers that need no bake to lift: doors, forbidden areas, obstacles and links."""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from navai._arguments import Floats, format_point
from navai._native import core
from navai.navmesh._contents import LinkRecord
from navai.navmesh._explain._probe import Probe
from navai.navmesh._explain._remedies import Fault
from navai.navmesh._explain._results import PathReason
from navai.navmesh._explain._sides import Sides, breaks, subdivided
from navai.navmesh._explain._words import metres
from navai.navmesh._filter import AreaFilter
from navai.navmesh._link_finding import DROP_AREA
from navai.navmesh._live import LiveMesh, make_network, open_graph

Barrier = tuple[Fault[PathReason], Floats]  # With the line that crosses it.

_LOOSE_REACH = 5  # In agent heights. A link that ends further from a side than this was not meant to reach it.


def switched_off(live: LiveMesh, probe: Probe, ends: Floats, areas: AreaFilter | None) -> Barrier | None:
    """The first thing in the way, on a route that lifts as few kinds of thing as will do. None if no route does."""
    contents, graph = live.contents, live.graph(areas)
    # Nobody means a drop to be climbed, so there the ledge is the thing to explain.
    both_ways = {
        number: link if link.area == DROP_AREA else replace(link, bidirectional=True)
        for number, link in contents.links.items()
    }
    networks = [
        make_network(surface, replace(contents, links=links))
        for links, surface in product((contents.links, both_ways), (live.surface, live.baked))
    ]
    if not open_graph(networks[-1]).reachable(ends[:1], ends[1:], -1, 1)[0]:
        return None
    disabled = [number in contents.disabled_links for number in contents.links]
    for lifted in sorted(product((0, 1), repeat=5), key=sum)[1:]:
        directions, obstacles, links, costs, doors = lifted
        looser = core.FilteredGraph(
            networks[2 * directions + obstacles],
            live.area_costs(None if costs else areas),
            [] if doors else live.shut_doors_for(areas),
            [] if links else disabled,
        )
        if not looser.reachable(ends[:1], ends[1:], -1, 1)[0]:
            continue
        _, _, points, taken = looser.find_path(ends[0], ends[1], -1, False, True, 1, 0)
        numbers = np.full(len(points) - 1, -1) if taken is None else taken[:-1]
        route = subdivided(points, probe.settings.cell_size, numbers >= 0)
        for line in breaks(graph, route, probe)[:1]:
            for index in np.flatnonzero(numbers >= 0):
                crossing = points[index : index + 2]
                on_line = np.linalg.norm(line[:, None] - crossing, axis=2).min(axis=0) <= probe.settings.cell_size
                if on_line.all() and (fault := _link_fault(live, int(numbers[index]), crossing[0], areas)):
                    return fault, line
            if fault := _ground_fault(live, probe, line, areas):
                return fault, line
    return None


def _link_fault(live: LiveMesh, number: int, entry: Floats, areas: AreaFilter | None) -> Fault[PathReason] | None:
    link = live.contents.links[number]
    called = f"the link {link.name!r} at {format_point(entry)}"
    if number in live.contents.disabled_links:
        return Fault(PathReason.DISABLED_LINK, entry, f"{called} is disabled", "Enable it.", name=link.name)
    if areas and link.area in areas.forbid:
        words = f"{called} is of the area {link.area!r}, which the filter forbids"
        return Fault(PathReason.FORBIDDEN_AREA, entry, words, "Allow the area.", name=link.area)
    if not link.bidirectional and math.dist(entry, link.end) < math.dist(entry, link.start):
        words = f"{called} is one-way, and leads the other way"
        return Fault(PathReason.ONE_WAY_LINK, entry, words, "Make it two-way, or add one back.", name=link.name)
    return None


def _ground_fault(live: LiveMesh, probe: Probe, line: Floats, areas: AreaFilter | None) -> Fault[PathReason] | None:
    contents, described = live.contents, live.surface.describe_polygons()
    polygons = open_graph(live.network).nearest(line, probe.settings.cell_size, None, 1)[1]
    for place, polygon in zip(line[polygons >= 0], polygons[polygons >= 0], strict=True):
        area = list(contents.area_costs)[described["area"][polygon]]
        if shape := live.shut_door_over(polygon, areas):
            middle = np.array([shape.volume.centre[0], place[1], shape.volume.centre[2]])
            words = f"the door {shape.name!r} at {format_point(middle)} is shut"
            return Fault(PathReason.SHUT_DOOR, middle, words, "Open it.", name=shape.name)
        if areas and area in areas.forbid:
            words = f"at {format_point(place)} the way enters the area {area!r}, which the filter forbids"
            return Fault(PathReason.FORBIDDEN_AREA, place, words, "Allow the area.", name=area)
    placed = [shape for shape in contents.shapes.values() if shape.kind == "obstacle" and not shape.baked]
    obstacle, _ = probe.nearest_shape(line, placed)
    if obstacle is None:
        return None
    middle = line[len(line) // 2]
    words = f"the obstacle {obstacle.name!r} blocks the way at {format_point(middle)}"
    return Fault(PathReason.OBSTACLE, middle, words, "Move or remove it.", name=obstacle.name)


def loose_link(live: LiveMesh, sides: Sides) -> Barrier | None:
    """A link that would join the sides, had its ends attached."""
    settings, network = live.grid.settings, live.network
    for index, link in enumerate(live.contents.links.values()):
        attached = network.attachment(index)
        if all(attached):
            continue
        for order in _directions(link):
            points = np.array([link.start, link.end])[order]
            landed = np.vstack(
                [side.nearest(end[None], np.inf, None, 1)[0] for side, end in zip(sides.graphs, points, strict=True)]
            )
            misses = np.linalg.norm(landed - points, axis=1)
            held = np.array(attached)[order]
            on_side = [side.locate(end[None], -1, 1)[0][0] >= 0 for side, end in zip(sides.graphs, points, strict=True)]
            if np.where(held, on_side, misses <= _LOOSE_REACH * settings.agent_height).all():
                loose = int(np.where(held, -1, misses).argmax())
                words = (
                    f"the link {link.name!r} did not attach, since its {('start', 'end')[order[loose]]} at "
                    f"{format_point(points[loose])} is {metres(misses[loose])} from the navmesh"
                )
                by_hand, limit = f"Move it to {format_point(landed[loose])}.", 3 * settings.agent_radius
                reason = PathReason.UNATTACHED_LINK
                return Fault(reason, points[loose], words, by_hand, misses[loose], limit, link.name), landed
    return None


def _directions(link: LinkRecord) -> list[list[int]]:
    return [[0, 1], [1, 0]] if link.bidirectional else [[0, 1]]
