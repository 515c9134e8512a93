"""What navmesh queries return."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats, Integers, read_only
from navai.navmesh._handles import Link
from navai.navmesh._live import LiveMesh


class PathStatus(IntEnum):
    """How a search ended."""

    COMPLETE = 0
    """The path reaches the goal."""
    UNREACHABLE = 1
    """The goal is on the navmesh, but no route leads there. The path ends as near to it as it can."""
    GOAL_OFF_MESH = 2
    """The goal is too far from the navmesh. The path ends as near to it as it can."""
    START_OFF_MESH = 3
    """The start is too far from the navmesh. The path has no points."""


_STATUSES = tuple(PathStatus)


class Path:
    """A route over a navmesh."""

    __slots__ = ("_length", "_links", "_live", "_points", "_status")

    def __init__(self, live: LiveMesh, status: int, length: float, points: Floats, links: Integers | None) -> None:
        self._live, self._status, self._length, self._points, self._links = live, status, length, points, links

    @property
    def points(self) -> Floats:
        """The start, each corner and the end, on the ground; shape (n, 3)."""
        return read_only(self._points)

    @property
    def length(self) -> float:
        """Metres along `points`."""
        return self._length

    @property
    def status(self) -> PathStatus:
        """Whether it reaches the goal, and if not, why."""
        return _STATUSES[self._status]

    @property
    def complete(self) -> bool:
        """Whether it reaches the goal."""
        return self._status == PathStatus.COMPLETE

    @property
    def links(self) -> dict[int, Link]:
        """The links that it takes: `links[i]` leads from `points[i]` to `points[i + 1]`."""
        numbers = [] if self._links is None else self._links.tolist()
        return {index: Link(self._live.default, number) for index, number in enumerate(numbers) if number >= 0}

    def __repr__(self) -> str:
        return f"<Path {self.status.name}: {len(self._points)} points, {self._length:.2f} m>"


class Paths:
    """Many routes. `paths[i]` is a `Path`."""

    def __init__(
        self,
        live: LiveMesh,
        statuses: NDArray[np.int8],
        lengths: Floats,
        offsets: NDArray[np.int64],
        points: Floats,
        links: Integers,
    ) -> None:
        self._live, self._offsets, self._links = live, offsets, links
        self._statuses, self._lengths, self._points = read_only(statuses), read_only(lengths), read_only(points)

    @property
    def lengths(self) -> Floats:
        """Each path's length in metres, shape (n,)."""
        return self._lengths

    @property
    def statuses(self) -> NDArray[np.int8]:
        """Each path's `PathStatus`, shape (n,)."""
        return self._statuses

    @property
    def complete(self) -> Booleans:
        """Whether each reaches its goal, shape (n,)."""
        return read_only(np.equal(self._statuses, PathStatus.COMPLETE))

    def __len__(self) -> int:
        return len(self._lengths)

    def __getitem__(self, index: int) -> Path:
        index = range(len(self))[index]
        rows = slice(self._offsets[index], self._offsets[index + 1])
        return Path(
            self._live, int(self._statuses[index]), float(self._lengths[index]), self._points[rows], self._links[rows]
        )

    def __iter__(self) -> Iterator[Path]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<Paths: {self.complete.sum():,} of {len(self):,} complete>"


@dataclass(frozen=True, eq=False)
class Nearest:
    """The place on a navmesh nearest to a point. It is true if one was found.

    Attributes:
        found: Whether there was one within the distance allowed.
        point: Shape (3,); NaN if none was found.
        distance: Metres to it; infinite if none was found.
    """

    found: bool
    point: Floats
    distance: float

    def __bool__(self) -> bool:
        return self.found


@dataclass(frozen=True, eq=False)
class NearestPoints:
    """`Nearest`'s fields, with a row for each point."""

    found: Booleans
    points: Floats
    distances: Floats


@dataclass(frozen=True, eq=False)
class Line:
    """The outcome of walking a straight line. It is true if the line was clear.

    Attributes:
        clear: Whether it reaches the goal, on the goal's own floor.
        end: How far it got, shape (3,); NaN if the start is off the navmesh.
    """

    clear: bool
    end: Floats

    def __bool__(self) -> bool:
        return self.clear


@dataclass(frozen=True, eq=False)
class Lines:
    """`Line`'s fields, with a row for each line."""

    clear: Booleans
    ends: Floats


@dataclass(frozen=True, eq=False)
class Wall:
    """The nearest edge of the navmesh. A real wall stands about the agent's radius beyond it.

    Attributes:
        distance: Metres to it, seen from above. Infinite if none is in range; NaN for a point off the navmesh.
        point: The nearest point of the edge, shape (3,).
        normal: A level unit vector away from it, shape (3,).
    """

    distance: float
    point: Floats
    normal: Floats


@dataclass(frozen=True, eq=False)
class Walls:
    """`Wall`'s fields, with a row for each point."""

    distances: Floats
    points: Floats
    normals: Floats


@dataclass(frozen=True, eq=False)
class Segments:
    """Straight pieces of many lines, in order.

    Attributes:
        ends: Shape (n, 2, 3).
        owners: The index, in the batch or group that was asked about, of each one's line or agent; shape (n,).
    """

    ends: Floats
    owners: Integers
