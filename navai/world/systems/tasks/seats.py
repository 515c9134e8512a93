"""Formations' shapes, and who takes which seat. A seat is metres across and ahead; across is +X when facing +Z."""

import math
from typing import Any

import numpy as np

from navai._arguments import Floats

SHAPES = ("line", "column", "wedge", "block")
_MOST_SWAPPED = 64  # In a larger group, seats are given by rank and file alone.


def seats_of(shape: str, count: int, spacing: float, *, led: bool) -> Floats:
    """Shape (count, 2), front first. A leader from outside the group stands at the origin."""
    numbers = np.arange(count) + led
    pairs = (numbers + 1) // 2
    sides = np.where(numbers % 2, pairs, -pairs)
    if shape == "block":
        width = math.ceil(math.sqrt(count))
        ranks, files = np.divmod(np.arange(count), width)
        across, behind = files - (np.minimum(count - ranks * width, width) - 1) / 2, ranks + led
    else:
        across, behind = {"line": (sides, 0 * pairs), "column": (0 * sides, numbers), "wedge": (sides, pairs)}[shape]
    seats: Floats = np.column_stack([across, -behind]) * spacing
    return seats


def assigned(seats: Floats, places: Floats) -> Floats:
    """A seat for each of some places in the same frame, such that hardly any two straight ways cross."""
    ranks = np.lexsort((seats[:, 0], -seats[:, 1]))
    by_depth = np.argsort(-places[:, 1], kind="stable")
    holders = by_depth[np.lexsort((places[by_depth, 0], -seats[ranks, 1]))]
    result = np.empty_like(seats)
    result[holders] = seats[ranks]
    # Ways cross unless no swap lessens the sum of their squared lengths.
    for _ in range(4 * len(seats) if len(seats) <= _MOST_SWAPPED else 0):
        fits: Any = (places[:, None] * result).sum(axis=2)
        gains = fits + fits.T - fits.diagonal() - fits.diagonal()[:, None]
        first, second = divmod(int(gains.argmax()), len(seats))
        if gains[first, second] < 1e-6:
            break
        result[[first, second]] = result[[second, first]]
    return result
