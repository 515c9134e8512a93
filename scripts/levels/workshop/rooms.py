"""Rooms and outside walls. Each lines its own side of a wall, and an opening cuts whichever walls it lies in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from scripts.levels.workshop.markup import EAST, NORTH, SOUTH, WEST
from scripts.levels.workshop.materials import PLASTER, Material
from scripts.levels.workshop.nodes import Node
from scripts.levels.workshop.shapes import Shape, Vector, faces, join, rotation

WALL = 0.3
Rectangle = tuple[float, float, float, float]  # The least x and y (or z), then the greatest.


@dataclass(frozen=True)
class Finish:
    """A wall's covering: `upper`, over `lower` up to the height `dado`, with mouldings of `trim`."""

    upper: Material
    trim: Material
    lower: Material | None = None
    dado: float = 1.1


@dataclass(frozen=True)
class Opening:
    """A hole whose foot has its middle at `at`, in the middle of a wall."""

    at: Vector
    width: float
    height: float


def sheet(material: Material, area: Rectangle, holes: Sequence[Rectangle] = (), dimmest: float = 0.55) -> Shape:
    """A rectangle in X and Y that faces +Z, less some holes. It darkens towards its edges, as corners of rooms do."""
    lines, shades = [], []
    for axis in (0, 1):
        low, high = area[axis], area[axis + 2]
        fade = min(0.8, (high - low) / 3)
        stops = [low, low + fade, high - fade, high] if dimmest < 1 else [low, high]
        cuts = np.unique(np.clip([*stops, *(edge for hole in holes for edge in hole[axis::2])], low, high).round(4))
        lines.append(cuts)
        shades.append(np.interp(cuts, (low, low + fade, high - fade, high), (dimmest, 1, 1, dimmest)))
    column, row = (grid.reshape(-1, 1) for grid in np.mgrid[: len(lines[0]) - 1, : len(lines[1]) - 1])
    column, row = column + np.array([0, 1, 1, 0]), row + np.array([0, 0, 1, 1])
    points = np.stack([lines[0][column], lines[1][row], np.zeros(row.shape)], axis=-1)
    middles, kept = points.mean(axis=1)[:, :2], np.ones(len(points), bool)
    for hole in holes:
        kept &= ~((middles > hole[:2]) & (middles < hole[2:])).all(axis=1)
    return faces(material, points[kept], shades=(shades[0][column] * shades[1][row])[kept])


def ground(
    material: Material, area: Rectangle, y: float = 0, holes: Sequence[Rectangle] = (), dimmest: float = 1
) -> Shape:
    """A level sheet that faces up, over (west, north, east, south)."""
    flipped = [(west, -south, east, -north) for west, north, east, south in (area, *holes)]
    return sheet(material, flipped[0], flipped[1:], dimmest).moved((0, y, 0), pitch=-90)


def _moulding(material: Material, span: Rectangle, depth: float, holes: Sequence[Rectangle]) -> Shape:
    left, low, right, high = span
    gaps = sorted((hole[0], hole[2]) for hole in holes if hole[1] < high and hole[3] > low)
    runs = list(pairwise([left, *(edge for gap in gaps for edge in gap), right]))[::2]
    profile = list(pairwise([(low, 0), (low, depth), (high, depth), (high, 0)]))[low == 0 :]
    return faces(material, [[(a, *near), (b, *near), (b, *far), (a, *far)] for a, b in runs for near, far in profile])


@dataclass(frozen=True)
class Room:
    """A space between the centre lines of four walls. `outside` turns its walls outwards."""

    node: Node
    area: Rectangle
    y: float
    outside: bool = False

    def wall(self, side: float, along: float, up: float = 0, out: float = 0) -> tuple[Vector, float]:
        """The place and yaw for a prop with its back to the wall on one side, at the x or z `along`."""
        west, north, east, south = self.area
        inset = (WALL / 2 + out) * (-1 if self.outside else 1)
        x = {WEST: west + inset, EAST: east - inset}.get(int(side), along)
        z = {NORTH: north + inset, SOUTH: south - inset}.get(int(side), along)
        return (x, self.y + up, z), side if self.outside else side - 180


@dataclass
class Building:
    """Cut every opening first, then add the rooms."""

    node: Node
    openings: list[Opening] = field(default_factory=list)

    def cut(self, at: Vector, width: float, height: float) -> None:
        self.openings.append(Opening(at, width, height))

    def room(
        self,
        name: str,
        area: Rectangle,
        heights: tuple[float, float],
        finish: Finish,
        floor: Material | None,
        skylights: Sequence[Rectangle] = (),
    ) -> Room:
        room = self._walled(Room(self.node.add(name), area, heights[0]), heights[1] - heights[0], finish)
        if floor:
            room.node.add("Floor", ground(floor, area, heights[0], dimmest=0.5))
        room.node.add("Ceiling", sheet(PLASTER, area, skylights).moved((0, heights[1], 0), pitch=90))
        return room

    def shell(self, area: Rectangle, height: float, finish: Finish) -> Room:
        return self._walled(Room(self.node.add("Outside walls"), area, 0, outside=True), height, finish)

    def _walled(self, room: Room, height: float, finish: Finish) -> Room:
        west, north, east, south = room.area
        walls, trims = Shape(), Shape()
        for side in (NORTH, EAST, SOUTH, WEST):
            low, high = (west, east) if side in (NORTH, SOUTH) else (north, south)
            at, yaw = room.wall(side, (low + high) / 2)
            half = (high - low + (WALL if room.outside else -WALL)) / 2
            wall, trim = _lining(half, height, finish, self._holes(at, yaw, half), room.outside)
            # Mouldings overlap at the corners, so those of two sides are a hair higher: flush faces would flicker.
            lift = 0.002 * (side in (EAST, WEST))
            walls += wall.moved((at[0], 0, at[2]), yaw)
            trims += trim.moved((at[0], lift, at[2]), yaw)
        room.node.add("Walls", walls, (0, room.y, 0)).decorate("Mouldings", trims)
        return room

    def _holes(self, at: Vector, yaw: float, half: float) -> list[Rectangle]:
        holes = []
        for opening in self.openings:
            x, y, z = np.subtract(opening.at, at) @ rotation(yaw)
            if abs(z) < WALL and abs(x) < half:
                holes.append((x - opening.width / 2, y, x + opening.width / 2, y + opening.height))
        return holes


def _lining(half: float, height: float, finish: Finish, holes: list[Rectangle], outside: bool) -> tuple[Shape, Shape]:
    """One wall, centred on x = 0 and facing +Z, and its mouldings."""
    whole, dimmest = (-half, 0, half, height), 0.8 if outside else 0.55
    bands = [(0, 0.16, 0.03), (height - 0.22, height - 0.1, 0.05), (height - 0.1, height - 0.004, 0.12)]
    if finish.lower:
        wall = sheet(finish.upper, whole, [*holes, (-half, 0, half, finish.dado)], dimmest)
        wall += sheet(finish.lower, whole, [*holes, (-half, finish.dado, half, height)], dimmest)
        bands.append((finish.dado - 0.04, finish.dado + 0.04, 0.04))
    else:
        wall = sheet(finish.upper, whole, holes, dimmest)
    trims = []
    for low, high, depth in bands:
        reach = half + (depth - 0.002) * outside
        trims.append(_moulding(finish.trim, (-reach, low, reach, high), depth, holes))
    return wall, join(trims)
