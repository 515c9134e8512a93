"""What agents can see of the ground, for drawing."""

from dataclasses import dataclass

import numpy as np

from navai._arguments import Floats, Integers, read_only
from navai._native import core
from navai.navmesh import Segments
from navai.world.state.columns import NOBODY
from navai.world.state.kinds import ANATOMY, HEIGHT_SHARE, Stance
from navai.world.step import Simulation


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


_NO_TRIANGLES, _NO_ENDS, _NO_SIZES = (read_only(np.zeros(shape)) for shape in ((0, 3, 3), (0, 2, 3), 0))
_NO_GROUND = VisibleGround(_NO_TRIANGLES, NOBODY, Segments(_NO_ENDS, NOBODY), _NO_SIZES, _NO_SIZES)


def visible_ground(simulation: Simulation, slots: Integers, stance: Stance) -> VisibleGround:
    """See `Agents.visible_ground`."""
    if slots is NOBODY:
        return _NO_GROUND
    table, live = simulation.table, simulation.mesh._live
    _, firsts, rows = np.unique(simulation.profiles.columns.cohort[slots], return_index=True, return_inverse=True)
    kinds = [simulation.profiles.of(slot) for slot in slots[firsts].tolist()]
    visions = np.array([each.vision for each in kinds], np.float32).reshape(-1, core.VISION_LENGTH)[rows]
    (triangles, owners), outline = core.visible_ground(
        simulation.visibility.scene(),
        live.surface,
        table.bodies,
        table.memories,
        slots,
        ANATOMY,
        visions,
        live.grid.settings.agent_height * HEIGHT_SHARE,
        stance,
        simulation.threads,
    )
    cones = (getattr(each.settings.vision, stance.name.lower()) for each in kinds)
    ranges, radii = read_only(np.array([(cone.range, cone.radius) for cone in cones]).reshape(-1, 2)[rows]).T
    edges = Segments(read_only(outline[0]), read_only(outline[1]))
    return VisibleGround(read_only(triangles), read_only(owners), edges, ranges, radii)
