"""Places on the ground: spreading them evenly, and asking what can be seen of them."""

import math
from typing import TYPE_CHECKING

import numpy as np

from navai._arguments import Booleans, Floats
from navai._errors import ArgumentError
from navai.navmesh import AreaFilter, NavMesh

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

MOST_ACROSS = 200  # Places from the middle of a sample to its rim.
_DARTS_PER_PLACE = 4


def spread_places(mesh: NavMesh, centre: Floats, radius: float, spacing: float, areas: AreaFilter | None) -> Floats:
    """About one point for each square of `spacing` metres, on every storey, within `radius` of `centre`."""
    darts = int(_DARTS_PER_PLACE * math.pi * (radius / spacing + 1) ** 2)
    try:
        # The seed is fixed, so that asking changes nothing in a world.
        points = mesh.random_points(darts, centre=centre, radius=radius, areas=areas)
    except ArgumentError:  # There is no ground there.
        return np.zeros((0, 3))
    scaled = (points - centre) / (spacing, mesh.settings.agent_height, spacing)
    cells = np.rint(scaled)
    order = np.argsort(np.hypot(*(scaled - cells)[:, ::2].T), kind="stable")
    keys = cells[order] @ (1, (4 * MOST_ACROSS) ** 2, 4 * MOST_ACROSS)
    places: Floats = points[order[np.unique(keys, return_index=True)[1]]]
    return places


def clear_lines(simulation: "Simulation", starts: Floats, ends: Floats, blocks: int) -> Booleans:
    """Whether nothing of the kinds in `blocks` lies on each line. Either side may be one point for all."""
    offsets = ends - starts
    lengths = np.linalg.norm(offsets, axis=1)
    offsets[lengths == 0] = 1
    origins = np.ascontiguousarray(np.broadcast_to(starts, offsets.shape))
    return np.isinf(simulation.scene.cast_rays(origins, offsets, lengths, blocks, simulation.threads)[0])
