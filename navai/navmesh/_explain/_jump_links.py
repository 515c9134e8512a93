"""Finds the jump links, over gaps and down drops, that a way needs.

A level made for a player often has several, far apart, and none of them where the two sides come closest. So links
are found over the whole level, and the route that takes fewest of them shows which are needed.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from navai._arguments import Floats, format_point
from navai._native import core
from navai.level._markup import DEFAULT_AREA
from navai.navmesh._contents import LinkRecord
from navai.navmesh._explain._barrier import measure
from navai.navmesh._explain._probe import LEVEL, Probe
from navai.navmesh._explain._remedies import LONGEST_JUMP_LINK, Fault, nimbler, with_jump_links
from navai.navmesh._explain._results import PathReason
from navai.navmesh._explain._sides import breaks, subdivided
from navai.navmesh._explain._switches import Barrier
from navai.navmesh._explain._trials import Trials
from navai.navmesh._explain._words import Advice, metres
from navai.navmesh._link_finding import DROP_AREA, find_links
from navai.navmesh._live import LiveMesh, make_network, open_graph
from navai.navmesh._settings import BakeSettings

_PENALTY = 100  # What a jump link costs, in agent heights of walking.
_STAIR = 0.3  # Of the agent's height: the tallest step that games commonly have.
_LONGEST_JUMP = 1.6  # In agent heights.


class _Route(NamedTuple):
    points: Floats  # Finely divided, except over links.
    jump_links: list[tuple[LinkRecord, Floats]]  # Those that it takes, with where it enters and leaves each.


def missing_jump_links(
    live: LiveMesh, probe: Probe, trials: Trials, ends: Floats
) -> tuple[list[Barrier], Advice] | None:
    """What stands along such a route, in order, and advice that was seen to open it. None if there is no such route."""
    height = probe.settings.agent_height
    for climb in [{}, *nimbler(probe.settings, _STAIR * height)[:1]]:
        trial = trials.bake_all(climb) if climb else (live.grid.settings, live.baked)
        if trial is None:
            continue
        settings, surface = trial
        drops = with_jump_links(settings, 0, LONGEST_JUMP_LINK * height)[0]
        for limits in (drops, drops | with_jump_links(settings, _LONGEST_JUMP * height, 0)[0]):
            if (route := _route(live, settings, surface, ends, limits)) is None:
                continue
            for less in _just_enough(settings, route):
                if shorter := _route(live, settings, surface, ends, less):
                    route, limits = shorter, less
                    break
            if barriers := _barriers(live, probe, route):
                return barriers, climb | limits
    return None


def _route(
    live: LiveMesh, settings: BakeSettings, surface: core.Surface, ends: Floats, limits: Advice
) -> _Route | None:
    drop, jump = limits.get("max_drop", 0), limits.get("max_jump", 0)
    contents, found = live.contents.copy(), {}
    for link in find_links(live.level, settings, surface, live.contents, drop, jump, live.threads):
        cost = _PENALTY * settings.agent_height + math.dist(link.start, link.end)
        found[contents.add_link(replace(link, cost=cost, area=DEFAULT_AREA))] = link
    graph = open_graph(make_network(surface, contents))
    if not graph.reachable(ends[:1], ends[1:], -1, 1)[0]:
        return None
    _, _, points, taken = graph.find_path(ends[0], ends[1], -1, False, True, 1, 0)
    numbers = np.full(len(points) - 1, -1) if taken is None else taken[:-1]
    used = [(found[number], points[at : at + 2]) for at, number in enumerate(numbers.tolist()) if number in found]
    return _Route(subdivided(points, settings.cell_size / 2, numbers >= 0), used)


def _just_enough(settings: BakeSettings, route: _Route) -> list[Advice]:
    """Shorter limits that might still allow a route's jump links."""
    fall = max((float(line[0, 1] - line[1, 1]) for _, line in route.jump_links), default=0)
    gap = max((_gap(settings, line) for link, line in route.jump_links if link.area != DROP_AREA), default=0)
    return with_jump_links(settings, gap, fall)


def _gap(settings: BakeSettings, line: Floats) -> float:
    """About how far it is from brink to brink, for a jump between two edges of the navmesh."""
    return max(float(np.linalg.norm((line[1] - line[0]) * LEVEL)) - 2 * settings.effective_radius, settings.cell_size)


def _barriers(live: LiveMesh, probe: Probe, route: _Route) -> list[Barrier]:
    """The jump links and steps at which a route leaves the navmesh as it is."""
    barriers: list[Barrier] = []
    for line in breaks(open_graph(make_network(live.baked, live.contents)), route.points, probe):
        near = 2 * probe.settings.cell_size
        within = [
            jump_link for jump_link in route.jump_links if np.linalg.norm(line - jump_link[1][0], axis=1).min() <= near
        ]
        barriers += [(_jump_link_fault(probe, *jump_link), jump_link[1]) for jump_link in within]
        if not within:
            faults, cells = measure(probe, line, [])
            barriers.append(((faults or [cells])[0], line))
    return barriers


def _jump_link_fault(probe: Probe, link: LinkRecord, line: Floats) -> Fault[PathReason]:
    place, by_hand = line[0], "Add a link."
    if link.area == DROP_AREA:
        fall, limit = float(line[0, 1] - line[1, 1]), probe.settings.max_climb
        words = f"at {format_point(place)} the way needs a drop of {metres(fall)}"
        return Fault(PathReason.HIGH_STEP, place, words, by_hand, fall, limit)
    gap = _gap(probe.settings, line)
    words = f"at {format_point(place)} the way needs a jump over about {metres(round(gap, 1))}"
    return Fault(PathReason.CHASM, place, words, by_hand, gap)
