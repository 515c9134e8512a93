"""Measures a level's triangles with rays: ground, slope, headroom, and the room on every side."""

import math
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Booleans, Floats, Integers
from navai._native import core
from navai.level import Level
from navai.navmesh._contents import Shape
from navai.navmesh._settings import BakeSettings

UP = np.array([0.0, 1.0, 0.0])
LEVEL = np.array([1.0, 0.0, 1.0])

_BEARINGS = np.arange(32) * math.tau / 32
DIRECTIONS = np.stack([np.cos(_BEARINGS), np.zeros(len(_BEARINGS)), np.sin(_BEARINGS)], axis=1)


class Bound(IntEnum):
    """What ends the walkable ground in some direction."""

    NOTHING = 0
    WALL = 1
    LEDGE = 2
    OVERHANG = 3
    SLOPE = 4
    UNWALKABLE = 5


@dataclass(frozen=True)
class Room:
    """For each point and each of `DIRECTIONS`: how far the ground is free, what ends it, and the triangle to blame."""

    distances: Floats
    bounds: Integers
    triangles: Integers


class Probe:
    """A level, as an agent of one size meets it."""

    def __init__(self, level: Level, settings: BakeSettings) -> None:
        self.level, self.settings = level, settings
        self.hair = settings.agent_height / 500  # Keeps a ray off the surface that it starts from.
        self.areas = level._markup.areas
        self._scene = core.Scene(level._tree, [], [])

    def allowing_slope(self, degrees: float) -> "Probe":
        """The same for an agent that climbs steeper ground, so that a slope is not also measured as an edge."""
        return Probe(self.level, replace(self.settings, max_slope=degrees))

    def name(self, triangle: int) -> str:
        """The name of a triangle's node."""
        return self.level.nodes[int(self.level.triangle_nodes[triangle])].name

    def cast(self, origins: Floats, directions: Floats, reach: ArrayLike = math.inf) -> tuple[Floats, Integers]:
        """Distances and triangles, shape (n,), for rays against what stops bodies. A miss is infinite and -1."""
        starts, headings = (np.array(each) for each in np.broadcast_arrays(np.atleast_2d(origins), directions))
        reaches = np.full(len(starts), reach, np.float64)
        distances, _, _, triangles, _ = self._scene.cast_rays(starts, headings, reaches, core.BLOCKS_BODIES, 1)
        return distances, triangles

    def normals(self, triangles: Integers) -> Floats:
        """Unit normals of the triangles' fronts, shape (n, 3)."""
        a, b, c = self.level.vertices[self.level.triangles[triangles]].swapaxes(0, 1)
        normals = np.cross(b - a, c - a)
        units: Floats = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
        return units

    def slopes(self, triangles: Integers) -> Floats:
        """Degrees from level, whichever way the triangles face."""
        degrees: Floats = np.degrees(np.arccos(np.minimum(np.abs(self.normals(triangles)[:, 1]), 1)))
        return degrees

    def headroom(self, feet: Floats) -> tuple[Floats, Integers]:
        """Metres to what is overhead, and its triangle."""
        distances, triangles = self.cast(feet + self.hair * UP, UP)
        return distances + self.hair, triangles

    def column(self, point: Floats, among: Integers | None = None) -> tuple[Floats, Integers, Booleans]:
        """What a plumb line through a point crosses, lowest first: heights, triangles, and whether each faces up."""
        if among is None:
            low, high = point - self.hair, point + self.hair
            low[1], high[1] = self.level.bounds[:, 1] + (-1, 1)
            among = self.level._tree.overlapping(low.tolist(), high.tolist(), core.BLOCKS_BODIES)
        corners = self.level.vertices[self.level.triangles[among]] - point * LEVEL
        after, before = np.roll(corners, -1, axis=1), np.roll(corners, 1, axis=1)
        weights = after[..., 2] * before[..., 0] - after[..., 0] * before[..., 2]
        totals = weights.sum(axis=1)
        crossed = (np.abs(totals) > 1e-12) & (weights * totals[:, None] >= -1e-9 * totals[:, None] ** 2).all(axis=1)
        heights = (weights * corners[..., 1]).sum(axis=1)[crossed] / totals[crossed]
        order = np.argsort(heights)
        return heights[order], among[crossed][order], totals[crossed][order] > 0

    def faces_down(self, feet: Floats) -> bool:
        """Whether the surface at a point has no upward face. A two-sided floor has one of each."""
        heights, _, upward = self.column(feet)
        here = np.abs(heights - feet[1]) <= self.hair
        return bool(here.any() and not upward[here].any())

    def solid_round(self, point: Floats) -> int:
        """A triangle of the solid that a point is inside, or -1. From inside, nearly every face is seen from behind."""
        directions = np.vstack([UP + np.array([0.0137, 0, 0.0071]), DIRECTIONS[1::4]])
        _, triangles = self.cast(point, directions)
        if triangles[0] < 0:
            return -1
        behind = (triangles >= 0) & ((self.normals(triangles) * directions).sum(axis=1) > 0)
        return int(triangles[0]) if behind[0] and behind[1:].mean() >= 0.75 else -1

    def room(self, feet: Floats, height: float, reach: float) -> Room:
        """Walks a body of this height outwards from each point, following the ground, for up to `reach` metres."""
        headings = np.tile(DIRECTIONS, (len(feet), 1))
        places = np.repeat(feet, len(DIRECTIONS), axis=0)
        distances = np.full(len(places), math.inf)
        bounds, triangles = np.zeros(len(places), np.int32), np.full(len(places), -1, np.int32)
        stride = self.settings.agent_radius / 4
        for count in range(math.ceil(reach / stride)):
            free = np.flatnonzero(bounds == Bound.NOTHING)
            places[free], bounds[free], triangles[free] = self._stride(places[free], headings[free], stride, height)
            distances[free[bounds[free] != Bound.NOTHING]] = count * stride
        stopped = np.flatnonzero(bounds != Bound.NOTHING)
        for _ in range(7):  # Halving the last stride finds a ledge as exactly as a wall.
            stride /= 2
            places[stopped], found, _ = self._stride(places[stopped], headings[stopped], stride, height)
            distances[stopped[found == Bound.NOTHING]] += stride
        shape = len(feet), len(DIRECTIONS)
        return Room((distances + stride / 2).reshape(shape), bounds.reshape(shape), triangles.reshape(shape))

    def _stride(
        self, feet: Floats, headings: Floats, length: float, height: float
    ) -> tuple[Floats, Integers, Integers]:
        """Where each walker is after one stride, what stopped it from taking it, and that thing's triangle."""
        knee = self.settings.max_climb + self.hair
        ahead = feet + length * headings + knee * UP
        fall, ground = self.cast(ahead, -UP, 2 * knee)
        ahead[:, 1] -= np.where(ground >= 0, fall, knee)
        wall = self.cast(feet + knee * UP, headings, length)[1]
        clearance, ceiling = self.headroom(ahead)
        ceiling[clearance >= height - self.hair] = -1
        for rise in np.linspace(knee, height - self.hair, 5)[1:]:
            ceiling = np.where(ceiling >= 0, ceiling, self.cast(feet + rise * UP, headings, length)[1])
        barred, steep = self.areas[ground] == core.UNWALKABLE_AREA, self.slopes(ground) > self.settings.max_slope
        stops = [wall >= 0, ground < 0, ceiling >= 0, steep, barred]
        bounds = np.select(stops, [Bound.WALL, Bound.LEDGE, Bound.OVERHANG, Bound.SLOPE, Bound.UNWALKABLE], 0)
        blamed = np.select(stops, [wall, ground, ceiling, ground, ground], -1)
        return np.where((bounds == 0)[:, None], ahead, feet), bounds.astype(np.int32), blamed.astype(np.int32)

    def nearest_shape(self, feet: Floats, shapes: list[Shape]) -> tuple[Shape | None, float]:
        """Of the shapes at the height of an agent on any of `feet`, the nearest, and its distance from above."""
        best: tuple[Shape | None, float] = None, math.inf
        for shape in shapes:
            volume = shape.volume
            beside = (feet[:, 1] <= volume.top + self.hair) & (feet[:, 1] + self.settings.agent_height >= volume.bottom)
            if beside.any() and (distance := _distance_to(volume.outline, feet[beside][:, ::2])) < best[1]:
                best = shape, distance
        return best


def _distance_to(outline: Floats, points: Floats) -> float:
    """From a convex outline to the nearest of some points; zero if one is inside."""
    sides, offsets = np.roll(outline, -1, axis=0) - outline, points[:, None] - outline
    if (sides[:, 0] * offsets[..., 1] >= sides[:, 1] * offsets[..., 0]).all(axis=1).any():
        return 0.0
    along = np.clip((offsets * sides).sum(axis=2) / (sides * sides).sum(axis=1), 0, 1)
    return float(np.linalg.norm(offsets - along[..., None] * sides, axis=2).min())
