"""Claims on spots of ground, which keep two agents from choosing the same one."""

import numpy as np

from navai._arguments import Booleans, Floats, Integers
from navai.world._table import Table

_GAP = 0.2  # Metres between the bodies of two agents that stand on their claims.
_FEW = 16  # Claims, below which it is not worth ruling out the far ones first.


def unclaimed(table: Table, slot: int, points: Floats) -> Booleans:
    """Which points an agent could stand on without touching another that stood on its own claim."""
    columns = table.columns
    holders = np.flatnonzero(columns["has_claim"][: table.used])
    holders = holders[holders != slot]
    spans, claims = columns["radius"][holders] + (columns["radius"][slot] + _GAP), columns["claim"][holders]
    if len(holders) > _FEW:
        low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
        near = np.maximum(low - claims, claims - high)[:, ::2].max(axis=1) < spans
        spans, claims = spans[near], claims[near]
    x, y, z = points.T[:, None] - claims.T[..., None]
    touching = (x * x + z * z < (spans * spans)[:, None]) & (np.abs(y) < columns["height"][slot])
    free: Booleans = np.logical_not(touching.any(axis=0))
    return free


def claim(table: Table, slots: Integers, points: Floats) -> Booleans:
    """Give living agents the points that are free, first come first served."""
    columns, granted = table.columns, np.zeros(len(slots), np.bool_)
    for row, slot in enumerate(slots.tolist()):
        if columns["alive"][slot] and unclaimed(table, slot, points[row : row + 1])[0]:
            columns["claim"][slot], columns["has_claim"][slot], granted[row] = points[row], 1, True
    return granted
