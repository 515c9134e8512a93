"""Who is near whom."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Floats, Integers, as_floats, as_integer, as_number, read_only
from navai._errors import ArgumentError
from navai._native import core
from navai.world._handle import Handle

if TYPE_CHECKING:
    from navai.world._agents import Agent, Agents
    from navai.world._perception import Perception


class Neighbours:
    """Pairs of an agent that was asked about and one near it. Each one's pairs come together, nearest first.

    Attributes:
        agents: The neighbour in each pair.
        owners: Whose neighbour it is, as an index into the group that was asked about; shape (pairs,).
        offsets: Metres from the owner's feet to the neighbour's, shape (pairs, 3).
        distances: The offsets' lengths, shape (pairs,).
    """

    def __init__(self, group: "Perception", radius: float, among: "Agent | Agents | None", most: int) -> None:
        simulation, slots = group._simulation, group._slots
        everyone = simulation.world.agents
        if among is not None and not (isinstance(among, Handle) and among._simulation is simulation):
            raise ArgumentError(f"among must be agents of the same world, or None for all, not {among!r:.60}")
        found = core.neighbours(
            simulation.scene,
            simulation.table.bodies,
            slots,
            np.unique((everyone if among is None else among)._slots),
            as_number("radius", radius, least=0, most=1e12),
            as_integer("most", most, 1, core.NEIGHBOUR_LIMIT),
            simulation.threads,
        )
        pairs, positions = np.flatnonzero(found >= 0), simulation.table.columns["position"]
        self._group, others = group, found[pairs]
        self.agents: Agents = type(everyone)(simulation, others)
        self.owners: Integers = read_only((pairs // most).astype(np.int32))
        self.offsets: Floats = read_only(
            core.gather_points(positions, others) - core.gather_points(positions, slots[self.owners])
        )
        self.distances: Floats = read_only(np.sqrt(np.einsum("ij,ij->i", self.offsets, self.offsets)))
        self._counts = np.bincount(self.owners, minlength=len(slots))

    @property
    def counts(self) -> Any:
        """How many neighbours each has."""
        return self._group._per_agent(self._counts.copy())

    def mean(self, values: ArrayLike) -> Any:
        """For each owner, the mean over its pairs of `values`, shape (pairs,) or (pairs, k). Zero if it has none."""
        given = as_floats("values", values, "numbers")
        if given.ndim not in (1, 2) or len(given) != len(self):
            raise ArgumentError(f"values must have a row for each of {len(self):,} pairs, not shape {given.shape}")
        sums, some = np.zeros((len(self._counts), *given.shape[1:])), self._counts > 0
        sums[some] = np.add.reduceat(given, (self._counts.cumsum() - self._counts)[some])
        return self._group._per_agent((sums.T / np.maximum(self._counts, 1)).T)

    def __len__(self) -> int:
        return len(self.owners)

    def __repr__(self) -> str:
        return f"<Neighbours: {len(self):,} pairs for {len(self._counts):,} agents>"
