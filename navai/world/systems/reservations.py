"""Claims on spots of ground, which keep two agents from choosing the same one."""

from typing import Any

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai.world.state.columns import Columns, Where, field
from navai.world.state.table import Table

_GAP = 0.2  # Metres between the bodies of two agents that stand on their claims.
_FEW = 16  # Claims, below which it is not worth ruling out the far ones first.


class _Claims(Columns, store="claims"):
    claim = field("3f8")
    has_claim = field("?")


class Reservations:
    """Each agent holds one claim at most."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._own, self.columns = table.declare(_Claims)

    def claimed_points(self, where: Where) -> Any:
        """NaN for an agent that has no claim."""
        return np.where(self._own.has_claim[where][..., None], self._own.claim[where], np.nan)

    def holders_besides(self, slot: int) -> Any:
        """The slots of the other agents that have claims."""
        holders = np.flatnonzero(self._own.has_claim[: self._table.used])
        return holders[holders != slot]

    def unclaimed(self, slot: int, points: Floats) -> Booleans:
        """Which points an agent could stand on without touching another that stood on its own claim."""
        body, holders = self._table.body, self.holders_besides(slot)
        spans, claims = body.radius[holders] + (body.radius[slot] + _GAP), self._own.claim[holders]
        if len(holders) > _FEW:
            low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
            near = np.maximum(low - claims, claims - high)[:, ::2].max(axis=1) < spans
            spans, claims = spans[near], claims[near]
        x, y, z = points.T[:, None] - claims.T[..., None]
        touching = (x * x + z * z < (spans * spans)[:, None]) & (np.abs(y) < body.height[slot])
        free: Booleans = np.logical_not(touching.any(axis=0))
        return free

    def claim(self, slots: Integers, points: Floats) -> Booleans:
        """Give living agents the points that are free, first come first served."""
        granted = np.zeros(len(slots), np.bool_)
        for row, slot in enumerate(slots.tolist()):
            if self._table.body.alive[slot] and self.unclaimed(slot, points[row : row + 1])[0]:
                self._own.claim[slot], self._own.has_claim[slot], granted[row] = points[row], True, True
        return granted

    def release(self, where: Where) -> None:
        """Give up some agents' claims."""
        self._own.has_claim[where] = False
