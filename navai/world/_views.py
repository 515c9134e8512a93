"""What agents can see of the ground, for drawing."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from navai._arguments import Floats, Integers, read_only
from navai._native import core
from navai.navmesh import Segments
from navai.world._table import ANATOMY, HEIGHT_SHARE, Stance
from navai.world.settings.groups import pack_vision

if TYPE_CHECKING:
    from navai.world._simulation import Simulation


@dataclass(frozen=True, eq=False)
class VisibleGround:
    """Where a target could stand and be seen in some agents' frustums.

    Attributes:
        triangles: On the level's surface, shape (n, 3, 3).
        owners: The index, in the group, of the agent that sees each one; shape (n,).
        outline: The edges of each agent's ground.
        ranges: Each agent's range for that stance, in metres.
        radii: Each agent's radius for that stance. The ground in it is not among the triangles.
    """

    triangles: Floats
    owners: Integers
    outline: Segments
    ranges: Floats
    radii: Floats


def visible_ground(simulation: "Simulation", slots: Integers, stance: Stance) -> VisibleGround:
    """See `Agents.visible_ground`."""
    table, live = simulation.table, simulation.mesh._live
    _, firsts, rows = np.unique(table.columns["cohort"][slots], return_index=True, return_inverse=True)
    kinds = [simulation.minds.settings_of(slot) for slot in slots[firsts].tolist()]
    visions = np.array([pack_vision(*each) for each in kinds], np.float32).reshape(-1, core.VISION_LENGTH)[rows]
    (triangles, owners), outline = core.visible_ground(
        simulation.scene,
        live.surface,
        table.bodies,
        table.bytes_of("memory"),
        slots,
        ANATOMY,
        visions,
        live.grid.settings.agent_height * HEIGHT_SHARE,
        stance,
        simulation.threads,
    )
    cones = (getattr(vision, stance.name.lower()) for vision, _ in kinds)
    ranges, radii = read_only(np.array([(cone.range, cone.radius) for cone in cones]).reshape(-1, 2)[rows]).T
    edges = Segments(read_only(outline[0]), read_only(outline[1]))
    return VisibleGround(read_only(triangles), read_only(owners), edges, ranges, radii)
