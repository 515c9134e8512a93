"""Jump link generation: off-mesh links wherever an agent could drop off a ledge or jump a gap."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Self

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats
from navai._native import core
from navai.level import Level
from navai.navmesh._clearance import boxes_clear
from navai.navmesh._contents import Contents, LinkRecord
from navai.navmesh._live import make_network, open_graph
from navai.navmesh._outline import boundary_points
from navai.navmesh._settings import BakeSettings

DROP_AREA, JUMP_AREA = "drop", "jump"

_UP = np.array([0.0, 1.0, 0.0])
_LEVEL = np.array([1.0, 0.0, 1.0])
_SPACING = 8  # Agent radii between neighbouring links.
_SHORT_WALK = 2.5  # A walk of up to this many times a link's length makes the link pointless.
_ARC_RISE = 1 / 8  # Of a jump's length, up to a third of the agent's height.
_ARC_PIECES = 4
_BODY_SHARE = 0.85  # Of the radius. The mesh's outline is simplified, so it may stray that near to a wall.


@dataclass(frozen=True)
class _Candidates:
    """Candidates for jump links, with a row for each.

    Attributes:
        starts: On the navmesh's edge.
        headings: Level, of unit length and pointing off it.
        brinks: Metres along the heading to where the ground falls away.
        insets: Metres from the nearer end of the edge.
        ends: Where each lands, once that is known.
    """

    starts: Floats
    headings: Floats
    brinks: Floats
    insets: Floats
    ends: Floats

    def rows(self, chosen: Booleans | NDArray[np.intp], ends: Floats | None = None) -> Self:
        """Some of them, with new ends if those are given."""
        ends = self.ends[chosen] if ends is None else ends
        return type(self)(self.starts[chosen], self.headings[chosen], self.brinks[chosen], self.insets[chosen], ends)


def find_links(
    level: Level,
    settings: BakeSettings,
    surface: core.Surface,
    contents: Contents,
    max_drop: float,
    max_jump: float,
    threads: int,
) -> list[LinkRecord]:
    """Drops of up to `max_drop` metres and jumps over gaps of up to `max_jump`, where the way round is long."""
    if not (max_drop or max_jump) or not surface.polygon_count:
        return []
    finder = _LinkFinder(level, settings, open_graph(make_network(surface, contents)), threads)
    ledges = finder.ledges(surface)
    links = []
    if max_jump:
        for depth in sorted({settings.max_climb, max(settings.max_climb, max_drop)}):
            links += finder.links(finder.jumps(ledges, max_jump, depth), JUMP_AREA)
    if max_drop > settings.max_climb:
        links += finder.links(finder.drops(ledges, max_drop), DROP_AREA)
    return links


class _LinkFinder:
    def __init__(self, level: Level, settings: BakeSettings, graph: core.FilteredGraph, threads: int) -> None:
        self._level, self._settings, self._graph, self._threads = level, settings, graph, threads
        self._scene = core.Scene(level._tree, [], [])
        self._hair = settings.agent_height / 500
        self._knee = settings.max_climb + self._hair
        self._margin = settings.effective_radius + 2 * settings.cell_size  # The most that the mesh keeps from a brink.
        self._taken: dict[tuple[int, ...], list[tuple[Floats, Floats]]] = defaultdict(list)
        self._counts = {DROP_AREA: 0, JUMP_AREA: 0}

    def ledges(self, surface: core.Surface) -> _Candidates:
        """The points of the mesh's boundary where the ground falls away, with no wall in front."""
        starts, headings, insets = boundary_points(surface, 2 * self._settings.agent_radius)
        walls = self._cast(starts + self._knee * _UP, headings, 2 * self._margin)
        brinks = np.full(len(starts), math.inf)
        stride = self._settings.cell_size / 2
        for distance in np.arange(1, 2 * self._margin / stride) * stride:
            rows = np.flatnonzero(np.isinf(brinks) & (distance < walls))
            falls = self._falls(starts[rows] + distance * headings[rows], self._settings.max_climb)
            brinks[rows[np.isinf(falls)]] = distance
        return _Candidates(starts, headings, brinks, insets, starts).rows(np.isfinite(brinks))

    def drops(self, ledges: _Candidates, max_drop: float) -> _Candidates:
        """Those with navmesh below, as near to the ledge as there is any, and a clear way out and down."""
        radius = self._settings.agent_radius
        ends = np.full_like(ledges.starts, np.nan)
        for further in (0, radius, 2 * radius):
            rows = np.flatnonzero(np.isnan(ends[:, 0]))
            ends[rows] = self._landings(ledges.rows(rows), ledges.brinks[rows] + self._margin + further, max_drop)
        candidates = ledges.rows(lower := ledges.starts[:, 1] - ends[:, 1] > self._knee, ends[lower])
        above = candidates.ends * _LEVEL + candidates.starts * _UP
        candidates = candidates.rows(
            self._passes(candidates, candidates.starts, above + radius * _BODY_SHARE * candidates.headings)
        )
        half = candidates.headings * radius * _BODY_SHARE
        falls = candidates.starts[:, 1] - candidates.ends[:, 1]
        return candidates.rows(self._passes(candidates, candidates.ends - half, candidates.ends + half, falls))

    def jumps(self, ledges: _Candidates, max_jump: float, depth: float) -> _Candidates:
        """Those with navmesh across the gap, no more than `depth` lower, and a clear arc to it."""
        ends = np.full_like(ledges.starts, np.nan)
        last = np.full(len(ends), math.inf)
        stride = self._settings.cell_size / 2
        widest = min(max_jump, float(np.linalg.norm(np.diff(self._level.bounds, axis=0))))
        walls = self._cast(ledges.starts + self._knee * _UP, ledges.headings, widest + 3 * self._margin)
        for gap in np.arange(0, widest + 1.5 * stride, stride):
            rows = np.flatnonzero(np.isnan(ends[:, 0]) & (ledges.brinks + gap < walls))
            distances = ledges.brinks[rows] + gap
            falls = self._falls(ledges.starts[rows] + distances[:, None] * ledges.headings[rows], depth)
            far_brink = (falls + self._knee < last[rows]) & (gap > 0)
            last[rows], rows = falls, rows[far_brink]
            ends[rows] = self._landings(ledges.rows(rows), distances[far_brink] + self._margin, depth)
        candidates = ledges.rows(landed := ~np.isnan(ends[:, 0]), ends[landed])
        # The arc must not be what clears a railing, so the body also goes level over the brink, at both ends.
        over = self._margin + self._settings.agent_radius
        candidates = candidates.rows(
            self._passes(candidates, candidates.starts, candidates.starts + over * candidates.headings)
        )
        candidates = candidates.rows(
            self._passes(candidates, candidates.ends - over * candidates.headings, candidates.ends)
        )
        for first, second in pairwise(np.linspace(0, 1, _ARC_PIECES + 1)):
            candidates = candidates.rows(
                self._passes(candidates, self._on_arc(candidates, first), self._on_arc(candidates, second))
            )
        return candidates

    def links(self, candidates: _Candidates, area: str) -> list[LinkRecord]:
        """Links for the candidates that save a walk, spaced out. The shortest come first, and those in mid-edge."""
        settings, graph = self._settings, self._graph
        spacing = _SPACING * settings.agent_radius
        lengths = np.linalg.norm(candidates.ends - candidates.starts, axis=1)
        joined = np.flatnonzero(graph.reachable(candidates.starts, candidates.ends, -1, self._threads))
        walks = np.full(len(lengths), math.inf)
        if len(joined):
            walks[joined] = graph.find_paths(
                candidates.starts[joined], candidates.ends[joined], -1, False, False, self._threads, 0
            )[1]
        useful = walks > np.maximum(_SHORT_WALK * lengths, lengths + spacing)
        order = np.lexsort((-candidates.insets, np.round(lengths / settings.agent_radius)))
        candidates = candidates.rows(order[useful[order]])
        islands = [
            graph.locate(points, -1, self._threads)[1].tolist() for points in (candidates.starts, candidates.ends)
        ]

        links = []
        for start, end, source, target in zip(candidates.starts, candidates.ends, *islands, strict=True):
            if self._is_served(start, end, source, target):
                continue
            two_way = bool(start[1] - end[1] <= self._knee)
            self._taken[source, target, *self._square(start)].append((start, end))
            if two_way:
                self._taken[target, source, *self._square(end)].append((end, start))
            self._counts[area] += 1
            name = f"{area} {self._counts[area]}"
            links.append(LinkRecord.checked(name=name, start=start, end=end, bidirectional=two_way, area=area))
        return links

    def _square(self, point: Floats) -> tuple[int, int]:
        spacing = _SPACING * self._settings.agent_radius
        return int(point[0] // spacing), int(point[2] // spacing)

    def _is_served(self, start: Floats, end: Floats, source: int, target: int) -> bool:
        """Whether a link between the same islands already starts and ends close by."""
        spacing, (x, z) = _SPACING * self._settings.agent_radius, self._square(start)
        return any(
            max(math.dist(start, other_start), math.dist(end, other_end)) < spacing
            for square in product((x - 1, x, x + 1), (z - 1, z, z + 1))
            for other_start, other_end in self._taken.get((source, target, *square), ())
        )

    def _cast(self, origins: Floats, directions: Floats, reach: float) -> Floats:
        headings = np.array(np.broadcast_to(directions, origins.shape), order="C")
        reaches = np.full(len(origins), reach)
        return self._scene.cast_rays(origins, headings, reaches, core.BLOCKS_BODIES, self._threads)[0]

    def _falls(self, points: Floats, most: float) -> Floats:
        """How far below each point the ground is: from a step up to `most` down, or else infinite."""
        return self._cast(points + self._knee * _UP, -_UP, self._knee + most + self._hair) - self._knee

    def _landings(self, candidates: _Candidates, distances: Floats, depth: float) -> Floats:
        """The navmesh at these distances along the headings, no more than `depth` below; NaN where there is none."""
        points = candidates.starts + distances[:, None] * candidates.headings
        falls = self._falls(points, depth)
        ground = np.isfinite(falls)
        reach, landings = 1.5 * self._settings.cell_size, np.full_like(points, np.nan)
        landings[ground] = self._graph.nearest(points[ground] - falls[ground, None] * _UP, reach, None, 1)[0]
        return landings

    def _on_arc(self, candidates: _Candidates, share: float) -> Floats:
        """Points of the parabolas from start to end."""
        spans = candidates.ends - candidates.starts
        peaks = np.minimum(np.linalg.norm(spans * _LEVEL, axis=1) * _ARC_RISE, self._settings.agent_height / 3)
        rises = spans[:, 1] * share**2 + 4 * peaks * share * (1 - share)
        points: Floats = candidates.starts + share * spans * _LEVEL + rises[:, None] * _UP
        return points

    def _passes(self, candidates: _Candidates, starts: Floats, ends: Floats, taller: Floats | float = 0.0) -> Booleans:
        """Whether the agent's body, from the knee up and `taller` than it is, can move straight between points."""
        settings = self._settings
        heights = np.full(len(starts), max(settings.agent_height - self._hair - self._knee, self._hair)) + taller
        upward = heights[:, None] / 2 * _UP
        sideways = np.cross(candidates.headings, _UP) * settings.agent_radius * _BODY_SHARE
        axes = np.stack([(ends - starts) / 2, sideways, upward], axis=1)
        return boxes_clear(self._level, (starts + ends) / 2 + self._knee * _UP + upward, axes)
