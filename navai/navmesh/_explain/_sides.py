"""The two sides of a failed path: where they come close, and where a route leaves one for the other."""

from dataclasses import replace

import numpy as np

from navai._arguments import Booleans, Floats
from navai._native import core
from navai.navmesh._contents import Contents
from navai.navmesh._explain._probe import UP, Probe
from navai.navmesh._live import make_network, open_graph
from navai.navmesh._outline import boundary_points

_MOST_SAMPLES = 5000
_MOST_OPENINGS = 4


def subdivided(points: Floats, spacing: float, on_link: Booleans | None = None) -> Floats:
    """A line with points added, at most `spacing` apart, except along the segments marked in `on_link`."""
    counts = np.maximum(np.ceil(np.linalg.norm(np.diff(points, axis=0), axis=1) / spacing), 1).astype(np.intp)
    if on_link is not None:
        counts[on_link] = 1
    parts = [np.linspace(a, b, n, endpoint=False) for a, b, n in zip(points, points[1:], counts, strict=False)]
    return np.vstack([*parts, points[-1:]])


def breaks(graph: core.FilteredGraph, route: Floats, probe: Probe) -> list[Floats]:
    """The stretches of a finely divided route that cannot be gone round, each with both ends on the navmesh.

    A route that was found under looser rules strays off the navmesh wherever that is shorter. Only leaving all the
    ground in reach for the last time counts.
    """
    found, polygons = graph.nearest(route, probe.settings.cell_size, None, 1)
    on_mesh = np.flatnonzero(polygons >= 0)
    stretches, at = [], 0
    while at < len(on_mesh):
        in_reach = graph.polygons_in_reach(found[on_mesh[at : at + 1]])[polygons[on_mesh]]
        at = max(int(np.flatnonzero(in_reach).max(initial=0)), at) + 1
        if at < len(on_mesh):
            last, first = on_mesh[at - 1 : at + 1]
            stretches.append(np.vstack([found[last], route[last + 1 : first], found[first]]))
    return stretches


class Sides:
    """The ground that the start reaches, and the ground that reaches the goal, with every door open.

    Attributes:
        pairs: For points round the smaller side, the nearest on the other: shape (n, 2, 3), the start's side first,
            the closest pair first.
    """

    def __init__(self, surface: core.Surface, contents: Contents, ends: Floats, probe: Probe) -> None:
        self._probe = probe
        reversed_links = {key: replace(link, start=link.end, end=link.start) for key, link in contents.links.items()}
        masks = [
            open_graph(make_network(surface, each)).polygons_in_reach(end[None])
            for each, end in zip((contents, replace(contents, links=reversed_links)), ends, strict=True)
        ]
        parts = [surface.with_only(mask.view(np.uint8)) for mask in masks]
        self.graphs = [open_graph(make_network(part, Contents())) for part in parts]
        smaller = int(parts[1].polygon_count < parts[0].polygon_count)
        points = boundary_points(parts[smaller], probe.settings.agent_radius)[0]
        points = points[:: len(points) // _MOST_SAMPLES + 1]
        pairs = np.stack([points, self.graphs[1 - smaller].nearest(points, np.inf, None, 1)[0]], axis=1)
        pairs = pairs[:, ::-1] if smaller else pairs
        # Along a wall or a chasm all pairs are about as close, and the one on the way is the one to talk about.
        detours = np.linalg.norm(pairs - ends, axis=2).sum(axis=1)
        self.pairs = pairs[np.argsort(np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1) + detours / 50)]

    def openings(self) -> Floats:
        """A few of the closest pairs, well apart, that no wall stands between."""
        settings = self._probe.settings
        starts, spans = self.pairs[:, 0].copy(), self.pairs[:, 1] - self.pairs[:, 0]
        starts[:, 1] = self.pairs[:, :, 1].max(axis=1)
        spans[:, 1] = self._probe.hair
        lengths = np.linalg.norm(spans, axis=1)
        waist = settings.max_climb + settings.agent_height / 8
        pairs = self.pairs[self._probe.cast(starts + waist * UP, spans, lengths)[1] < 0]
        chosen: list[Floats] = []
        while len(pairs) and len(chosen) < _MOST_OPENINGS:
            chosen.append(pairs[0])
            pairs = pairs[np.linalg.norm(pairs - pairs[0], axis=2).min(axis=1) > 8 * settings.agent_radius]
        return np.array(chosen).reshape(-1, 2, 3)
