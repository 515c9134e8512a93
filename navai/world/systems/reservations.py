"""Claims on spots of ground, which keep two agents from choosing the same one."""

from itertools import product
from typing import Any

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai.world.state.columns import Columns, Where, field
from navai.world.state.saved import Part, Saved
from navai.world.state.table import Table

_GAP = 0.2  # Metres between the bodies of two agents that stand on their claims.
_FEW = 16  # Claims, below which it is not worth ruling out the far ones first.
_CELL = 4.0  # Metres across a square of the index.
_Cell = tuple[int, int]


class _Claims(Columns, store="claims"):
    claim = field("3f8")
    has_claim = field("?")


class Reservations(Part):
    """Each agent holds one claim at most."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._own, self.columns = table.declare(_Claims)
        # Where each slot last claimed, and the reverse. A claim that has ended stays until the slot's next.
        self._cell_of: dict[int, _Cell] = {}
        self._in_cell: dict[_Cell, set[int]] = {}
        self._indexed = True

    def claimed_points(self, where: Where) -> Any:
        """NaN for an agent that has no claim."""
        return np.where(self._own.has_claim[where][..., None], self._own.claim[where], np.nan)

    def holders_besides(self, slot: int) -> Any:
        """The slots of the other agents that have claims."""
        holders = np.flatnonzero(self._own.has_claim[: self._table.used])
        return holders[holders != slot]

    def unclaimed(self, slot: int, points: Floats) -> Booleans:
        """Which points an agent could stand on without touching another that stood on its own claim."""
        return self._unclaimed(slot, points, self._widest())

    def _unclaimed(self, slot: int, points: Floats, widest: float) -> Booleans:
        body = self._table.body
        holders = self._holders_near(slot, points, widest + body.radius.item(slot) + 2 * _GAP)
        if not len(holders):
            return np.ones(len(points), np.bool_)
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
        granted, widest = np.zeros(len(slots), np.bool_), self._widest()
        for row, slot in enumerate(slots.tolist()):
            if self._table.body.alive[slot] and self._unclaimed(slot, points[row : row + 1], widest)[0]:
                self._own.claim[slot], self._own.has_claim[slot], granted[row] = points[row], True, True
                self._index(slot)
        return granted

    def release(self, where: Where) -> None:
        """Give up some agents' claims."""
        self._own.has_claim[where] = False

    def load(self, saved: Saved) -> None:
        self._cell_of, self._in_cell, self._indexed = {}, {}, False  # The claims have yet to be validated.

    def _widest(self) -> float:
        """A user sets radii directly, so this cannot be kept."""
        return float(self._table.body.radius[: self._table.used].max(initial=0))

    def _holders_near(self, slot: int, points: Floats, reach: float) -> Any:
        """At least those of `holders_besides` whose claims are within reach of the box round some points."""
        if not self._indexed:
            for holder in self.holders_besides(-1).tolist():
                self._index(holder)
            self._indexed = True
        if len(self._cell_of) <= _FEW or not len(points):
            return self.holders_besides(slot)
        (west, _, south), (east, _, north) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        cells = (east - west + 2 * reach + _CELL) * (north - south + 2 * reach + _CELL) / (_CELL * _CELL)
        if not cells * _FEW < len(self._cell_of):  # A pass over them all is then quicker.
            return self.holders_besides(slot)
        first, last = _cell_at(west - reach, south - reach), _cell_at(east + reach, north + reach)
        covered = product(range(first[0], last[0] + 1), range(first[1], last[1] + 1))
        near = np.array([each for cell in covered for each in self._in_cell.get(cell, ()) if each != slot], np.intp)
        return near[self._own.has_claim[near]]

    def _index(self, slot: int) -> None:
        if (old := self._cell_of.get(slot)) is not None:
            self._in_cell[old].discard(slot)
            if not self._in_cell[old]:
                del self._in_cell[old]
        x, _, z = self._own.claim[slot].tolist()
        cell = self._cell_of[slot] = _cell_at(x, z)
        self._in_cell.setdefault(cell, set()).add(slot)


def _cell_at(x: float, z: float) -> _Cell:
    return int(x // _CELL), int(z // _CELL)
