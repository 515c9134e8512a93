"""Capsules for the few agents that are near enough to touch something."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai.integrations.rapier import _engine
from navai.integrations.rapier._engine import Engine, Handle, Layer
from navai.integrations.rapier._values import Floats

_MARGIN = 0.5  # Metres beyond touching, and beyond a step's travel, within which an agent has a body.
_FASTEST = 30.0  # Metres a second. An agent that moves faster has been teleported.
_SMALLEST_CELL = 0.25
_MOST_CELLS = 256


class Crowd:
    """Gives and takes away agents' bodies, and keeps them where the agents are."""

    def __init__(self, engine: Engine, world: navai.World) -> None:
        self._engine, self._world = engine, world
        self._handles: dict[tuple[int, float, float], Handle] = {}
        self.agents = world.agents[:0]
        self._feet, self._radii, self._heights = np.zeros((0, 3)), np.zeros(0), np.zeros(0)

    def follow(self, bounds: list[tuple[float, float, float, float]], dt: float) -> None:
        """Embody those near an external agent or one of some rectangles: least x and z, then greatest."""
        everyone = self._world.agents
        feet, radii, alive, external = everyone.position, everyone.radius, everyone.alive, everyone.external
        hosted = np.flatnonzero(external)
        around = np.tile(feet[hosted, ::2], 2) + radii[hosted, None] * (-1, -1, 1, 1)
        reach = float(radii.max(initial=0)) + _MARGIN + _FASTEST * min(dt, 0.1)
        rectangles = np.vstack([np.reshape(bounds, (-1, 4)), around]) + np.array([-reach, -reach, reach, reach])
        chosen = np.flatnonzero(_within(feet, rectangles) & alive & ~external)
        self.agents = everyone[chosen]
        self._feet, self._radii, self._heights = feet[chosen], radii[chosen], self.agents.height
        self._embody(dt)

    def pressure(self, feet: Floats, radius: float, height: float) -> Floats:
        """The level move, shape (3,), that would take a capsule out of the agents that it overlaps."""
        push = np.zeros(3)
        if len(self._feet):
            away = feet - self._feet
            distances = np.hypot(away[:, 0], away[:, 2])
            depths = self._radii + radius - distances
            for index in np.flatnonzero((depths > 0) & (away[:, 1] < self._heights) & (away[:, 1] > -height)):
                push[::2] += depths[index] * (away[index, ::2] / distances[index] if distances[index] else np.eye(2)[0])
        return push

    def _embody(self, dt: float) -> None:
        old, self._handles = self._handles, {}
        keys = zip(self.agents.id.tolist(), self._radii.tolist(), self._heights.tolist(), strict=True)
        for key, feet in zip(keys, self._feet.tolist(), strict=True):
            if (handle := old.pop(key, None)) is None:
                _, radius, height = key
                # The round end is under the floor, where it cannot tread a small thing through it.
                shape = _engine.capsule(radius, -radius, height)
                handle = self._engine.add_driven(shape, np.array(feet), Layer.AGENTS)
            else:
                self._engine.drive(handle, feet, _FASTEST * dt)
            self._handles[key] = handle
        for handle in old.values():
            self._engine.world.remove_body(handle)


def _within(points: Floats, rectangles: Floats) -> NDArray[np.bool_]:
    """Which points lie in a rectangle, or nearly so. Marking a grid costs points plus rectangles, not their product."""
    inside = np.zeros(len(points), np.bool_)
    if not len(rectangles):
        return inside
    low, high = rectangles[:, :2].min(axis=0), rectangles[:, 2:].max(axis=0)
    x, z = points[:, 0], points[:, 2]
    near = np.flatnonzero((x >= low[0]) & (x <= high[0]) & (z >= low[1]) & (z <= high[1]))
    cell = max(_SMALLEST_CELL, float((high - low).max()) / _MOST_CELLS)
    marked = np.zeros(((high - low) / cell).astype(int) + 1, np.bool_)
    for x0, z0, x1, z1 in ((rectangles - np.tile(low, 2)) / cell).astype(int).tolist():
        marked[x0 : x1 + 1, z0 : z1 + 1] = True
    inside[near] = marked[((x[near] - low[0]) / cell).astype(int), ((z[near] - low[1]) / cell).astype(int)]
    return inside
