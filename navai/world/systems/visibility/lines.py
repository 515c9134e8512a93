"""Lines of sight and of fire, and rays."""

from typing import Any

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai._native import core
from navai.navmesh._live import LiveMesh
from navai.world.state.clock import Clock
from navai.world.state.columns import Where, as_pairs, as_slots
from navai.world.state.kinds import ANATOMY, STANCE_HEIGHTS
from navai.world.state.table import Table
from navai.world.systems.visibility.host import HostSight
from navai.world.systems.visibility.occluders import Occluders

CHEST_OPEN = 1  # In what `open_to_fire` returns. 2 is for the head.
_HEIGHTS = STANCE_HEIGHTS.tolist()


class Visibility:
    """Answers for navai's own geometry first, and then asks the host about whatever that leaves clear."""

    def __init__(self, table: Table, clock: Clock, live: LiveMesh, threads: int) -> None:
        self._table, self._threads = table, threads
        self.occluders, self.host = Occluders(live), HostSight(clock)

    def scene(self) -> core.Scene:
        """What blocks sight and shots now."""
        return self.occluders.scene()[0]

    def clear_lines(self, starts: Floats, ends: Floats, blocks: int) -> Booleans:
        """Whether nothing of the kinds in `blocks` lies on each line. Both sides have one shape, (..., 3)."""
        clear = self.scene().clear_lines(starts.reshape(-1, 3), ends.reshape(-1, 3), blocks, self._threads)
        return self.host.narrow(clear.reshape(starts.shape[:-1]), starts, ends, blocks)

    def open_to_fire(self, where: Where, targets: Where, within: float | None = None) -> Any:
        """Bits for what each eye has a clear shot at. Given a range, they are 0 beyond it, or if either is dead."""
        table, hosted = self._table, self.host.function is not None
        scene = self.occluders.scene()[0]
        bits = core.clear_shots(scene, table.bodies, where, targets, ANATOMY, within, hosted, self._threads)
        if not hosted:
            return bits
        slots, others = as_pairs(where, targets)
        marks = np.stack([table.body_point(others, part) for part in ("chest", "head")], axis=1)
        return self.narrowed(bits, table.body_point(slots, "head"), marks, core.BLOCKS_BODIES)

    def narrowed(self, bits: Any, eyes: Floats, marks: Floats, blocks: int) -> Any:
        """The bits that the host leaves set, where bit k is the line from an eye to `marks[:, k]`."""
        weights = 1 << np.arange(marks.shape[1], dtype=np.uint8)
        clear = self.host.narrow(np.reshape(bits, (-1, 1)) & weights != 0, eyes[:, None], marks, blocks)
        left = (clear * weights).sum(axis=1, dtype=np.uint8)
        return int(left[0]) if type(bits) is int else left

    def in_contact(self, where: Where, others: Where, reach: Any, wanted: Any = True) -> Any:
        """For the `wanted` pairs, whether the bodies are within reach, with nothing solid between their chests."""
        table, scene = self._table, self.occluders.scene()[0]
        touching = core.in_contact(scene, table.bodies, where, others, ANATOMY, reach, wanted, self._threads)
        if self.host.function is None:
            return touching
        ours, theirs = (table.body_point(as_slots(each), "chest") for each in (where, others))
        left = self.host.narrow(np.atleast_1d(touching), ours, theirs, core.BLOCKS_BODIES)
        return bool(left[0]) if type(where) is int else left

    def sweep(self, shots: Any, dt: float, relations: core.Relations) -> tuple[Floats, Integers, Booleans, Floats]:
        """Move the bytes of some projectiles through navai's own geometry, as the core's `sweep_shots` has it."""
        table = self._table
        return core.sweep_shots(self.scene(), relations, table.roster, table.bodies, _HEIGHTS, shots, dt, self._threads)

    def cast(
        self,
        starts: Floats,
        directions: Floats,
        reaches: Floats,
        radii: Floats,
        spared: tuple[Integers, Integers],
        relations: core.Relations,
        *,
        blocks: int,
        agents: bool = True,
        every: bool = False,
    ) -> tuple[Integers, Floats, Floats, Integers, Integers, Integers]:
        """Sweep spheres, each through one team's friends and one id. For each impact: its row, distance and normal,
        and the triangle, prism or slot that it met.
        """
        table = self._table
        roster, bodies = (table.roster, table.bodies) if agents else (core.Roster(), table.bodies[:0])
        shots = starts, directions, reaches, radii, *spared
        return core.cast_shots(self.scene(), relations, roster, bodies, _HEIGHTS, *shots, blocks, every, self._threads)
