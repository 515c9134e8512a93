"""The navmesh as a player finds it."""

import copy
import functools

import navai


@functools.lru_cache(maxsize=1)
def chart_of(mesh: navai.NavMesh) -> navai.NavMesh:
    """One with every door open and no links, which a player cannot take."""
    chart = copy.deepcopy(mesh) if mesh.doors or mesh.links else mesh
    for door in chart.doors:
        door.is_open = True
    for link in chart.links:
        link.enabled = False
    return chart
