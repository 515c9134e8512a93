"""Places on the ground: spreading them evenly, and asking what can be seen of them."""

from typing import TYPE_CHECKING

from navai._arguments import Booleans, Floats
from navai.navmesh import AreaFilter, NavMesh

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

MOST_ACROSS = 200  # Places from the middle of a sample to its rim.


def spread_places(mesh: NavMesh, centre: Floats, radius: float, spacing: float, areas: AreaFilter | None) -> Floats:
    """One point for each square of `spacing` metres, on every storey, within `radius` of `centre`."""
    return mesh._live.graph(areas).spread(centre.tolist(), radius, spacing)


def clear_lines(simulation: "Simulation", starts: Floats, ends: Floats, blocks: int) -> Booleans:
    """Whether nothing of the kinds in `blocks` lies on each line. Both sides have one shape, (..., 3)."""
    clear = simulation.scene.clear_lines(starts.reshape(-1, 3), ends.reshape(-1, 3), blocks, simulation.threads)
    return simulation.host_sight.narrow(clear.reshape(starts.shape[:-1]), starts, ends, blocks)
