"""Array forms of the loops that joining faces needs."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats

Indices: TypeAlias = NDArray[np.intp]

_BATCH = 1_000_000  # Pairs looked at together, which bounds the memory that long thin faces can take.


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
    corner = points.min(axis=0)
    size = max(float(np.ptp(points, axis=0).max()), 1e-9)
    rows, columns = math.isqrt(len(points)), 2**30

    def cells(values: Floats) -> tuple[Indices, Indices]:
        shares = np.clip((values - corner) / size, 0, 1)
        return (shares[:, 1] * rows).astype(np.intp), (shares[:, 0] * (columns - 1)).astype(np.intp)

    (row, column), (low_row, low_column), (high_row, high_column) = cells(points), cells(lows), cells(highs)
    order = np.argsort(row * columns + column, kind="stable")
    keys = (row * columns + column)[order]
    boxes, strips = ranges(low_row, high_row - low_row + 1)
    starts = np.searchsorted(keys, strips * columns + low_column[boxes])
    counts = np.searchsorted(keys, strips * columns + high_column[boxes], "right") - starts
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
