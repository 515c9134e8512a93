"""Why there is no navmesh at a point."""

import math

import numpy as np

from navai._arguments import Floats, format_point
from navai._native import core
from navai.navmesh._contents import Contents
from navai.navmesh._explain._probe import UP, Bound, Probe
from navai.navmesh._explain._remedies import Fault, finer, mend, shorter, steeper, thinner
from navai.navmesh._explain._results import PointExplanation, PointReason
from navai.navmesh._explain._trials import Trials, polygon_under
from navai.navmesh._explain._words import Advice, metres, plain_number, plain_point, remedy, stature
from navai.navmesh._filter import AreaFilter
from navai.navmesh._live import LiveMesh, make_network, open_graph

_Fault = Fault[PointReason]

_BESIDE = {
    Bound.WALL: (PointReason.NEAR_WALL, "a wall of {name!r}"),
    Bound.OVERHANG: (PointReason.NEAR_WALL, "{name!r}, which hangs too low to pass under"),
    Bound.LEDGE: (PointReason.NEAR_LEDGE, "a ledge of {name!r}"),
    Bound.SLOPE: (PointReason.NEAR_LEDGE, "a slope of {name!r} that is too steep"),
    Bound.UNWALKABLE: (PointReason.NEAR_LEDGE, "{name!r}, which is tagged unwalkable"),
}


def explain_point(live: LiveMesh, point: Floats, areas: AreaFilter | None) -> PointExplanation:
    """Judges the ground that a point is on or over, in the order: placed things, the level, the bake's own clearing."""
    probe, graph = Probe(live.level, live.grid.settings), live.graph(areas)
    feet, ground = _ground(probe, point)
    fault = _ignored(probe, point, feet if ground >= 0 else None)
    if not fault and polygon_under(graph, feet, probe) >= 0:
        lift = point[1] - feet[1]
        place = f"is {metres(lift)} above" if lift > probe.settings.max_climb else "is on"
        return PointExplanation(PointReason.ON_MESH, f"{format_point(point)} {place} the navmesh.", plain_point(feet))
    advice: Advice = {}
    if not (fault := fault or _placed_thing(live, probe, feet, areas)):
        fault, advice = _level_fault(live, probe, point, feet, ground)
    return PointExplanation(
        fault.reason,
        f"There is no navmesh at {format_point(point)}: {fault.words}. {remedy(advice, fault.by_hand)}",
        plain_point(fault.place),
        plain_number(fault.measured),
        plain_number(fault.limit),
        fault.name,
        advice,
    )


def _ground(probe: Probe, point: Floats) -> tuple[Floats, int]:
    """The surface that a point stands on, is sunk a little into, or is within snapping distance above; else -1."""
    heights, triangles, upward = probe.column(point)
    rises = heights - point[1]
    sunk = np.flatnonzero((rises > probe.hair) & (rises <= probe.settings.max_climb))
    below = np.flatnonzero((rises <= probe.hair) & (rises >= -2 * probe.settings.agent_height))
    if len(sunk) and upward[sunk[0]]:
        chosen = sunk[0]
    elif len(below):
        coincident = below[rises[below] >= rises[below[-1]] - probe.hair]
        chosen = coincident[upward[coincident].argmax()]
    else:
        return point, -1
    return point + rises[chosen] * UP, int(triangles[chosen])


def _ignored(probe: Probe, point: Floats, feet: Floats | None) -> _Fault | None:
    """A floor that the point is over, well above any real ground, and that the bake was told to leave out."""
    level, settings = probe.level, probe.settings
    heights, triangles, upward = probe.column(point, np.flatnonzero(level._markup.blocks == 0).astype(np.int32))
    lowest = point[1] - 2 * settings.agent_height if feet is None else feet[1] + settings.agent_height
    floors = triangles[upward & (heights > lowest) & (heights <= point[1] + settings.max_climb)]
    for triangle in floors[::-1].tolist():
        if level._markup._tags[level.triangle_nodes[triangle]].get("ignore"):
            name = probe.name(triangle)
            return Fault(PointReason.IGNORED, point, f"{name!r} is tagged ignore", "Remove the tag.", name=name)
    return None


def _placed_thing(live: LiveMesh, probe: Probe, feet: Floats, areas: AreaFilter | None) -> _Fault | None:
    """The door, area, obstacle or volume that takes the ground away."""
    contents, radius = live.contents, probe.settings.agent_radius
    if (polygon := polygon_under(open_graph(live.network), feet, probe)) >= 0:
        if (door := live.shut_door_over(polygon, areas)) is None:
            name = list(contents.area_costs)[live.surface.describe_polygons()["area"][polygon]]
            words = f"it is in the area {name!r}, which the filter forbids"
            return Fault(PointReason.FORBIDDEN_AREA, feet, words, "Allow the area.", name=name)
        return Fault(PointReason.SHUT_DOOR, feet, f"the door {door.name!r} is shut", "Open it.", name=door.name)

    carved = polygon_under(open_graph(make_network(live.baked, Contents())), feet, probe) >= 0
    shapes = [shape for shape in contents.shapes.values() if shape.kind == "obstacle" and shape.baked != carved]
    shape, distance = probe.nearest_shape(feet[None], shapes)
    if shape is None or distance > radius + probe.settings.cell_size * (3 if carved else 1):
        return None
    reason, kind = (PointReason.OBSTACLE, "obstacle") if carved else (PointReason.UNWALKABLE, "unwalkable volume")
    words = f"it is under the {kind} {shape.name!r}"
    if distance:
        words = f"it is {metres(distance)} from the {kind} {shape.name!r}, and the agent's radius is {metres(radius)}"
    return Fault(reason, feet, words, f"Move or remove the {kind}.", distance, radius, shape.name)


def _level_fault(live: LiveMesh, probe: Probe, point: Floats, feet: Floats, ground: int) -> tuple[_Fault, Advice]:
    trials = Trials(live, probe)

    def mended(*faults: _Fault) -> tuple[_Fault, Advice]:
        return mend(faults, lambda advice: trials.covers(feet, advice))

    island = trials.island_at(feet, {}) if ground >= 0 else None
    solid = probe.solid_round((feet if feet[1] > point[1] else point) + 2 * probe.hair * UP)
    if solid >= 0 or (island and island[1] and not probe.settings.keep_enclosed):
        name = probe.name(solid if solid >= 0 else int(probe.headroom(feet[None])[1][0]))
        by_hand = "If that is meant to be a room, turn its faces inwards."
        words, options = f"it is inside the solid {name!r}", [{"keep_enclosed": True}]
        return mended(Fault(PointReason.INSIDE_SOLID, feet, words, by_hand, name=name, options=options))
    if ground < 0:
        return _no_ground(live, probe, point), {}
    if island and island[0] < probe.settings.min_island_area:
        return mended(_small_island(probe, feet, ground, island[0]))
    if island:
        words = "it cannot be reached from the points given as reachable_from, so its ground was cleared"
        return Fault(PointReason.UNREACHABLE, feet, words, "", name=probe.name(ground)), {"reachable_from": None}
    if fault := _unfit_surface(probe, feet, ground):
        return fault, {}

    faults, nearly = _cramped(probe, feet, ground)
    if faults:
        return mended(*faults)
    if not live.rebakeable:
        words = "the imported navmesh does not cover this ground"
        return Fault(PointReason.NO_GROUND, feet, words, "Extend it in the tool that made it."), {}
    return mended(nearly)


def _no_ground(live: LiveMesh, probe: Probe, point: Floats) -> _Fault:
    depths, triangles = probe.cast(point, -UP)
    nearest, polygons = live.graph().nearest(point[None], math.inf, None, 1)
    by_hand = f"The nearest navmesh is at {format_point(nearest[0])}." if polygons[0] >= 0 else "No navmesh is open."
    if triangles[0] < 0:
        return Fault(PointReason.NO_GROUND, point, "there is no ground beneath it", by_hand)
    name, limit = probe.name(triangles[0]), 2 * probe.settings.agent_height
    words = f"it is in the air, {metres(depths[0])} above {name!r}"
    return Fault(PointReason.NO_GROUND, point, words, by_hand, depths[0], limit, name)


def _small_island(probe: Probe, feet: Floats, ground: int, size: float) -> _Fault:
    name, limit = probe.name(ground), probe.settings.min_island_area
    words = f"it is on an island of only {size:.3g} m2 on {name!r}, and those under {limit:.3g} m2 are dropped"
    options = [{"min_island_area": float(f"{size * 0.9:.2g}")}]
    return Fault(PointReason.SMALL_ISLAND, feet, words, "Enlarge it.", size, limit, name, options)


def _unfit_surface(probe: Probe, feet: Floats, ground: int) -> _Fault | None:
    name = probe.name(ground)
    if probe.areas[ground] == core.UNWALKABLE_AREA:
        return Fault(PointReason.UNWALKABLE, feet, f"{name!r} is tagged unwalkable", "Remove the tag.", name=name)
    if probe.faces_down(feet):
        words = f"the face of {name!r} there points down"
        return Fault(PointReason.FACES_DOWN, feet, words, "Turn its normal round in your editor.", name=name)
    return None


def _cramped(probe: Probe, feet: Floats, ground: int) -> tuple[list[_Fault], _Fault]:
    """Each way in which the agent does not fit at a point; and, in case there is none, the blame put on the cells."""
    settings, faults = probe.settings, []
    radius, height = settings.agent_radius, settings._least_headroom
    slope, name = float(probe.slopes(np.array([ground]))[0]), probe.name(ground)
    if slope > settings.max_slope:
        words = f"{name!r} slopes at {slope:.3g} degrees there, and the limit is {settings.max_slope:g}"
        options = steeper(settings, slope)
        faults.append(
            Fault(PointReason.TOO_STEEP, feet, words, "Flatten it.", slope, settings.max_slope, name, options)
        )
        probe = probe.allowing_slope(slope + 1)

    (headroom,), (ceiling,) = probe.headroom(feet[None])
    if headroom < height - probe.hair:
        above, options = probe.name(ceiling), shorter(settings, headroom)
        words = f"there is {metres(headroom)} of headroom under {above!r}, and {stature(settings)}"
        faults.append(Fault(PointReason.LOW_HEADROOM, feet, words, "Raise it.", headroom, height, above, options))

    room = probe.room(feet[None], min(height, headroom), radius + 3 * settings.cell_size)
    way = room.distances[0].argmin()
    distance, beside = float(room.distances[0, way]), "the agent fits there"
    if math.isfinite(distance):
        reason, thing = _BESIDE[Bound(room.bounds[0, way])]
        name = probe.name(room.triangles[0, way]) if room.triangles[0, way] >= 0 else name
        beside = f"it is {metres(distance)} from {thing.format(name=name)}"
        if distance < radius - probe.hair:
            words = f"{beside}, and the agent's radius is {metres(radius)}"
            by_hand = "Agents stand further in; `nearest` gives the place."
            faults.append(Fault(reason, feet, words, by_hand, distance, radius, name, thinner(settings, distance)))
        beside += ", which leaves room for the agent"

    words = f"{beside}, but cells {metres(settings.cell_size)} wide and {metres(settings.cell_height)} high lose it"
    by_hand = "Smaller cells do not bring it back; give the agent a little more room."
    options = finer(settings)
    return faults, Fault(PointReason.COARSE_CELLS, feet, words, by_hand, None, settings.cell_size, name, options)
