"""Why there is no path between two points."""

from collections.abc import Iterator

import numpy as np

from navai._arguments import Floats
from navai.navmesh._explain._barrier import measure
from navai.navmesh._explain._jump_links import missing_jump_links
from navai.navmesh._explain._point import explain_point
from navai.navmesh._explain._probe import Probe
from navai.navmesh._explain._relaxed_bake import relaxed_routes
from navai.navmesh._explain._remedies import mend
from navai.navmesh._explain._results import PathExplanation, PathReason, PointReason
from navai.navmesh._explain._sides import Sides, breaks, subdivided
from navai.navmesh._explain._switches import Barrier, loose_link, switched_off
from navai.navmesh._explain._trials import Trials
from navai.navmesh._explain._words import Advice, metres, plain_number, plain_point, remedy
from navai.navmesh._filter import AreaFilter
from navai.navmesh._live import LiveMesh, make_network, open_graph
from navai.navmesh._results import PathStatus

_MOST_BARRIERS = 6
_MOST_POINTS = 2000  # Along one line.
_OFF_MESH = {
    PathStatus.START_OFF_MESH: (PathReason.START_OFF_MESH, "start"),
    PathStatus.GOAL_OFF_MESH: (PathReason.GOAL_OFF_MESH, "goal"),
}


def explain_path(live: LiveMesh, start: Floats, goal: Floats, areas: AreaFilter | None) -> PathExplanation:
    """Looks first at the ends, then at what can be switched, and last at the level itself."""
    graph = live.graph(areas)
    status, length, _, _ = graph.find_path(start, goal, -1, False, False, live.threads, 0)
    if status == PathStatus.COMPLETE:
        text = f"The path is complete, and {metres(length)} long."
        return PathExplanation(PathReason.COMPLETE, text, measured=plain_number(length))
    if status != PathStatus.UNREACHABLE:
        reason, word = _OFF_MESH[PathStatus(status)]
        end = explain_point(live, start if word == "start" else goal, areas)
        text = f"The {word} is off the navmesh. {end}"
        return PathExplanation(reason, text, end.place, end.measured, end.limit, end.name, end.advice, end=end)

    probe = Probe(live.level, live.grid.settings)
    ends = graph.nearest(np.array([start, goal]), np.inf, None, 1)[0]
    if graph.reachable(ends[:1], ends[1:], -1, 1)[0]:  # It can get beside the goal, which is on closed ground.
        end = explain_point(live, goal, areas)
        reason = PathReason.SHUT_DOOR if end.reason == PointReason.SHUT_DOOR else PathReason.FORBIDDEN_AREA
        return PathExplanation(reason, f"The goal cannot be entered. {end}", end.place, name=end.name, end=end)
    if barrier := switched_off(live, probe, ends, areas):
        return _explanation([barrier], {})
    sides = Sides(live.baked, live.contents, ends, probe)
    if barrier := loose_link(live, sides):
        return _explanation([barrier], {})

    trials, unmendable = Trials(live, probe), []
    for lines in _ways_across(live, probe, trials, sides, ends):
        barriers, advice = _judge(live, probe, trials, lines)
        if advice:
            return _explanation(barriers, advice)
        unmendable.append(barriers[-1])
    if live.rebakeable and (missing := missing_jump_links(live, probe, trials, ends)):
        return _explanation(*missing)
    # An opening that no setting mends still says more than the wall beside it, unless it is far out of the way.
    near = min(map(_span, unmendable)) + 8 * probe.settings.agent_radius
    return _explanation([next(barrier for barrier in unmendable if _span(barrier) <= near)], {})


def _ways_across(live: LiveMesh, probe: Probe, trials: Trials, sides: Sides, ends: Floats) -> Iterator[list[Floats]]:
    """Sets of lines that would join the sides, likeliest first. The sides' closest approach is always one."""
    if live.rebakeable:
        graph = open_graph(make_network(live.baked, live.contents))
        for route in relaxed_routes(live, trials, sides, ends):
            if 0 < len(lines := breaks(graph, route, probe)) <= _MOST_BARRIERS:
                yield lines
    pairs = list(sides.openings())
    if not (pairs and np.array_equal(pairs[0], sides.pairs[0])):
        pairs.append(sides.pairs[0])
    for pair in pairs:
        spacing = max(probe.settings.cell_size / 4, float(np.linalg.norm(pair[1] - pair[0])) / _MOST_POINTS)
        yield [subdivided(pair, spacing)]


def _judge(live: LiveMesh, probe: Probe, trials: Trials, lines: list[Floats]) -> tuple[list[Barrier], Advice]:
    """The barriers along some lines, and advice that opens them all; or those up to one that nothing opens."""
    volumes = [shape for shape in live.contents.shapes.values() if shape.kind == "obstacle" and shape.baked]
    barriers: list[Barrier] = []
    advice: Advice = {}
    for line in lines:
        if advice and trials.joins(line, advice):
            continue
        faults, cells = measure(probe, line, volumes)

        def works(more: Advice, line: Floats = line, before: Advice = advice) -> bool:
            return trials.joins(line, before | more)

        fault, more = mend(faults or [cells], works)
        barriers.append((fault, line))
        if not more:
            return barriers, {}
        advice = advice | more
    holds = all(trials.joins(line, advice) for line in lines[:-1])  # Later advice may have undone earlier.
    return barriers, advice if holds else {}


def _span(barrier: Barrier) -> float:
    return float(np.linalg.norm(barrier[1][-1] - barrier[1][0]))


def _explanation(barriers: list[Barrier], advice: Advice) -> PathExplanation:
    fault, line = barriers[0]
    further = "".join(f" Further on, {later.words}." for later, _ in barriers[1:])
    return PathExplanation(
        fault.reason,
        f"There is no path: {fault.words}.{further} {remedy(advice, fault.by_hand)}",
        plain_point(fault.place),
        plain_number(fault.measured),
        plain_number(fault.limit),
        fault.name,
        advice,
        (plain_point(line[0]), plain_point(line[-1])),
    )
