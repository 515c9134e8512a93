"""Who is near whom."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai import portable
from navai._arguments import Floats, Integers, as_floats, read_only
from navai._errors import ArgumentError
from navai._native import core
from navai.world.api.attribute import shown
from navai.world.state.columns import NOBODY, Where, as_slots
from navai.world.step import Simulation

_NO_OFFSETS, _NO_DISTANCES = read_only(np.zeros((0, 3))), read_only(np.zeros(0))


class Neighbours:
    """Pairs of an agent that was asked about and one near it. Each one's pairs come together, nearest first.

    Attributes:
        agents: The neighbour in each pair, as `Agents`.
        owners: Whose neighbour it is, as an index into the group that was asked about; shape (pairs,).
        offsets: Metres from the owner's feet to the neighbour's, shape (pairs, 3).
        distances: The offsets' lengths, shape (pairs,).
    """

    def __init__(
        self, agents: Any, owners: Integers, offsets: Floats, distances: Floats, counts: Any, *, one: bool
    ) -> None:
        self.agents, self.owners, self.offsets, self.distances = agents, owners, offsets, distances
        self._counts, self._one = counts, one

    @property
    def counts(self) -> Any:
        """How many neighbours each has."""
        return self._per_agent(self._counts.copy())

    def mean(self, values: ArrayLike) -> Any:
        """For each owner, the mean over its pairs of `values`, shape (pairs,) or (pairs, k). Zero if it has none."""
        given = as_floats("values", values, "numbers")
        if given.ndim not in (1, 2) or len(given) != len(self):
            raise ArgumentError(f"values must have a row for each of {len(self):,} pairs, not shape {given.shape}")
        sums, some = np.zeros((len(self._counts), *given.shape[1:])), self._counts > 0
        sums[some] = np.add.reduceat(given, (self._counts.cumsum() - self._counts)[some])
        return self._per_agent((sums.T / np.maximum(self._counts, 1)).T)

    def _per_agent(self, rows: Any) -> Any:
        return shown(rows[0] if self._one else rows)

    def __len__(self) -> int:
        return len(self.owners)

    def __repr__(self) -> str:
        return f"<Neighbours: {len(self):,} pairs for {len(self._counts):,} agents>"


def find_neighbours(group: Any, radius: float, among: Where | None, most: int) -> Neighbours:
    """See `Agents.neighbours`."""
    if (where := group._where) is NOBODY:
        return Neighbours(group, NOBODY, _NO_OFFSETS, _NO_DISTANCES, NOBODY, one=False)
    simulation: Simulation = group._simulation
    table, slots = simulation.table, as_slots(where)
    counted = None if among is None else np.unique(as_slots(among))
    scene, positions = simulation.visibility.scene(), table.body.position
    found = core.neighbours(scene, table.proximity, table.bodies, slots, counted, radius, most, simulation.threads)
    pairs = np.flatnonzero(found >= 0)
    others, owners = found[pairs], read_only((pairs // most).astype(np.int32))
    offsets = read_only(core.gather_points(positions, others) - core.gather_points(positions, slots[owners]))
    distances = read_only(portable.length(offsets))
    counts = np.bincount(owners, minlength=len(slots))
    return Neighbours(simulation.group(simulation, others), owners, offsets, distances, counts, one=type(where) is int)
