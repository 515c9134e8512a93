"""A summary of a navmesh, for a person to check."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from navai.navmesh._handles import Link
from navai.navmesh._live import LiveMesh
from navai.navmesh._settings import BakeSettings
from navai.navmesh._triangles import Triangulation


@dataclass(frozen=True)
class Report:
    """What a navmesh holds now. `str(report)` puts it into words.

    Attributes:
        settings: What it was baked with.
        area: Square metres of walkable ground.
        polygons: How many convex polygons make it up.
        tiles: How many tiles hold them.
        island_areas: Each island's square metres, largest first.
        doors: How many doors it has.
        links: How many links it has.
        loose_links: For each link that did not attach, its name and why.
    """

    settings: BakeSettings
    area: float
    polygons: int
    tiles: int
    island_areas: tuple[float, ...]
    doors: int
    links: int
    loose_links: tuple[tuple[str, str], ...]

    def __str__(self) -> str:
        settings, islands = self.settings, self.island_areas
        largest = ", ".join(f"{area:,.1f}" for area in islands[:5]) + (", ..." if len(islands) > 5 else "")
        lines = [
            f"Area: {self.area:,.1f} m2 in {_counted(self.polygons, 'polygon')} and {_counted(self.tiles, 'tile')}",
            f"Islands: {len(islands):,} ({largest} m2)" if islands else "Islands: none",
            f"Radius: {settings.effective_radius:.3g} m in effect "
            f"({settings.agent_radius:g} asked; cells of {settings.cell_size:.3g} m)",
            f"Climb: {settings.effective_climb:.3g} m in effect "
            f"({settings.max_climb:g} asked; layers of {settings.cell_height:.3g} m)",
        ]
        if self.doors:
            lines.append(f"Doors: {self.doors:,}")
        if self.links:
            lines.append(f"Links: {self.links - len(self.loose_links):,} of {self.links:,} attached")
        return "\n".join(lines + [f"Link {name!r} did not attach: {problem}" for name, problem in self.loose_links])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def make_report(live: LiveMesh, triangulation: Triangulation, links: Sequence[Link], doors: int) -> Report:
    """The caller holds the mesh's lock."""
    islands = live.graph().polygon_islands()[triangulation.polygons]
    areas = np.bincount(islands[islands >= 0], triangulation.sizes[islands >= 0])
    return Report(
        live.grid.settings,
        float(triangulation.sizes.sum()),
        triangulation.surface.polygon_count,
        len(triangulation.surface.tile_coordinates()),
        tuple(sorted(areas.tolist(), reverse=True)),
        doors,
        len(links),
        tuple((link.name, problem) for link in links if (problem := link.problem)),
    )
