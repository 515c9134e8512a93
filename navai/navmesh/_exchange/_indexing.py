"""Array forms of the loops that joining faces needs."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats
from navai._errors import FileError

Indices: TypeAlias = NDArray[np.intp]

_BATCH = 1_000_000  # Pairs looked at together, which bounds the memory that long thin faces can take.
_MOST_PAIRS, _PAIRS_PER_BOX = 20_000_000, 300  # Far more than real ground needs, even on many storeys.


def ranges(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Every member of some ranges, one range after another: the range that it belongs to, and its value."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts - firsts(counts))[owners]


def firsts(counts: Indices) -> Indices:
    """Where each run starts, when runs of these lengths follow one another."""
    return np.cumsum(counts) - counts


def successors(counts: Indices) -> Indices:
    """For rings of these lengths that follow one another, the position of each member's next."""
    following = np.arange(counts.sum()) + 1
    following[np.cumsum(counts)[counts > 0] - 1] -= counts[counts > 0]
    return following


def points_in_boxes(points: Floats, lows: Floats, highs: Floats) -> Iterator[tuple[Indices, Indices]]:
    """Batches of (box, point) pairs in the plane. They hold every point that is in a box, and some that are near."""
    if not len(points):
        return
    left, width = points[:, 0].min(), max(float(np.ptp(points[:, 0])), 1e-9)
    # Strips hold equal numbers of points, so that one stray point does not crowd all the others into one.
    borders, columns = np.unique(np.sort(points[:, 1])[:: math.isqrt(len(points))]), 2**40

    def cells(values: Floats) -> tuple[Indices, Indices]:
        shares = np.clip((values[:, 0] - left) / width, 0, 1)
        return np.searchsorted(borders, values[:, 1], "right"), (shares * (columns - 1)).astype(np.intp)

    def affordable(counts: Indices) -> Indices:
        if counts.sum() > _MOST_PAIRS + _PAIRS_PER_BOX * len(lows):
            raise FileError("too many of its faces lie within reach of one another; check its scale and agent's radius")
        return counts

    (row, column), (low_row, low_column), (high_row, high_column) = cells(points), cells(lows), cells(highs)
    order = np.argsort(row * columns + column, kind="stable")
    keys = (row * columns + column)[order]
    boxes, strips = ranges(low_row, affordable(high_row - low_row + 1))
    starts = np.searchsorted(keys, strips * columns + low_column[boxes])
    counts = affordable(np.searchsorted(keys, strips * columns + high_column[boxes], "right") - starts)
    for batch in np.split(np.arange(len(boxes)), np.flatnonzero(np.diff(firsts(counts) // _BATCH)) + 1):
        owners, found = ranges(starts[batch], counts[batch])
        yield boxes[batch][owners], order[found]


def lowest_connected(count: int, one: Indices, other: Indices) -> Indices:
    """For each of `count` items, the lowest that a chain of the pairs (one, other) joins it to."""
    roots = np.arange(count)
    while (roots[one] != roots[other]).any():
        np.minimum.at(roots, np.maximum(roots[one], roots[other]), np.minimum(roots[one], roots[other]))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots
