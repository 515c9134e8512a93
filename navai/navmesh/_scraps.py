"""Noticing that a level has baked into scraps, and finding by trial which setting is the cause."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from navai._arguments import Booleans
from navai._errors import BakeError
from navai._native import core
from navai.navmesh._contents import Contents
from navai.navmesh._live import make_network, open_graph
from navai.navmesh._sizing import Wishes, plan_bake
from navai.navmesh._survey import Survey

_MOST_TRIAL_CELLS = 6_000_000  # In all the trials together: a second or two.
_DEFAULT_GRID: dict[str, Any] = {"cell_size": None, "cell_height": None, "tile_size": None, "mode": "auto"}
_ROOMY = 100  # Squares as wide as the agent. An island of this size is a place to walk about, and no scrap.


@dataclass(frozen=True)
class Islands:
    """The square metres of each island, largest first, with every door open."""

    areas: list[float]
    surface: core.Surface
    in_largest: Booleans  # For each polygon.

    @classmethod
    def of(cls, surface: core.Surface, contents: Contents) -> Self:
        """Links join islands here whichever way they lead."""
        links = {number: replace(link, bidirectional=True) for number, link in contents.links.items()}
        islands = open_graph(make_network(surface, replace(contents, links=links))).polygon_islands()
        areas = np.bincount(islands, surface.describe_polygons()["size"], minlength=1)
        return cls(sorted(areas.tolist(), reverse=True), surface, islands == areas.argmax())

    @property
    def reach(self) -> float:
        """The diagonal of the box round the largest."""
        if not 0 < np.count_nonzero(self.in_largest) < 1000:
            return np.inf
        corners = self.surface.with_only(self.in_largest.view(np.uint8)).describe_edges()[0].reshape(-1, 3)
        return float(np.linalg.norm(np.ptp(corners, axis=0)))

    @property
    def broken_up(self) -> bool:
        """Whether no island holds the bulk of the navmesh."""
        return self.areas[0] < 0.7 * sum(self.areas)

    def are_scraps(self, survey: Survey, radius: float) -> bool:
        """Whether little of the ground has navmesh, in pieces that are small and lead nowhere."""
        share, extent = sum(self.areas) / survey.walkable_area, np.ptp(survey.ground_bounds, axis=0)
        if self.areas[0] >= _ROOMY * (2 * radius) ** 2 or self.reach > np.linalg.norm(extent) / 2:
            return False
        return share < 0.15 or (share < 0.4 and self.areas[0] < sum(self.areas) / 3)


def scraps_warning(survey: Survey, wishes: Wishes, islands: Islands, threads: int) -> str:
    """What came of the bake, and why."""
    count, total = len(islands.areas), sum(islands.areas)
    pieces = "one scrap" if count == 1 else f"{count:,} scraps, the largest of {islands.areas[0]:.3g} m2"
    cause = _proven_cause(survey, wishes, islands, threads) or (
        "Check its scale, and agent_radius, agent_height and max_climb; explain_path says what parts two places"
    )
    return (
        f"{survey.name} baked into scraps: of {survey.walkable_area:,.0f} m2 of ground, "
        f"{total:,.3g} m2 can be walked, in {pieces}. {cause}"
    )


def _proven_cause(survey: Survey, wishes: Wishes, islands: Islands, threads: int) -> str | None:
    budget, results = _MOST_TRIAL_CELLS, []
    for changes, words in _suspects(wishes):
        trial = replace(wishes, **_DEFAULT_GRID | changes)
        if trial.agent_height <= (trial.crouch_height or 0):
            trial = replace(trial, crouch_height=None)
        try:
            grid, tiles = plan_bake(survey, trial)
            if (cells := len(tiles) * grid.settings._tile_cells**2) > budget:
                continue
            budget -= cells
            surface = grid.baker(survey.level._tree, survey.level._markup.areas).bake(tiles, [], threads)
        except (BakeError, RuntimeError, ValueError):
            continue
        results.append((Islands.of(surface, Contents()).areas[0], changes, words))
    best = max((largest for largest, _, _ in results), default=0)
    for largest, changes, words in results:
        if largest > max(4 * islands.areas[0], best / 2):
            advice = ", ".join(f"{name}={value:.3g}" for name, value in changes.items())
            return f"{words}: with {advice}, the largest island has {largest:,.0f} m2"
    return None


def _suspects(wishes: Wishes) -> list[tuple[dict[str, Any], str]]:
    """Changes to try, mildest first, each with what it means if it works."""
    radius, height, climb = wishes.agent_radius, wishes.agent_height, wishes.max_climb
    narrow = f"Its passages or stairs are too narrow for an agent {2 * radius:g} m wide"
    small = "It is too small for the agent. If it is not in metres, load it with a larger scale; or shrink the agent"
    suspects = [
        ({"cell_size": radius / 4}, "Its cells are too coarse"),
        ({"max_climb": min(2 * climb or height / 4, 0.9 * height)}, f"Its steps are higher than {climb:g} m"),
        ({"agent_height": height / 2, "max_climb": min(climb, height / 4)}, f"Its ceilings are under {height:g} m"),
        ({"agent_radius": radius / 2}, narrow),
        ({"agent_radius": radius / 4}, narrow),
        *(
            ({"agent_radius": radius / n, "agent_height": height / n, "max_climb": climb / n * 1.5}, small)
            for n in (2, 4)
        ),
    ]
    return [
        (changes, words)
        for changes, words in suspects[wishes.cell_size is None :]
        if changes.get("max_climb", climb) < changes.get("agent_height", height)
    ]
