"""Capsules for the few agents that are near enough to touch something."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import navai
from navai._arguments import Floats
from navai.integrations.rapier import _engine
from navai.integrations.rapier._engine import Engine, Handle, Layer
from navai.integrations.rapier._vectors import FASTEST, Rectangle

_MARGIN = 0.1  # Metres beyond touching, and beyond a step's approach, within which an agent has a body.
_APPROACH = 24.0  # Metres a second.
_SMALLEST_CELL = 0.1
_MOST_CELLS = 256
_FEW_PAIRS = 200  # Up to this many, trying every pair is quicker than a grid.
_OFF_CENTRE = np.array([1e-9, 0, 0])  # Gives a way out to one who stands exactly on an agent.


class Crowd:
    """Gives and takes away agents' bodies, and keeps them where the agents are."""

    def __init__(self, engine: Engine, world: navai.World) -> None:
        self._engine, self._world = engine, world
        self._handles: dict[tuple[int, float, float], Handle] = {}
        self.agents = world.agents[:0]
        self._feet, self._radii, self._heights = np.zeros((0, 3)), np.zeros(0), np.zeros(0)

    def follow(self, bounds: list[Rectangle], dt: float) -> None:
        """Embody those near an external agent, or near one of `bounds`."""
        everyone = self._world.agents
        feet, radii, alive, external = everyone.position, everyone.radius, everyone.alive, everyone.external
        hosted = zip(feet[external].tolist(), radii[external].tolist(), strict=True)
        bounds = bounds + [square(centre, radius) for centre, radius in hosted]
        reach = float(radii.max(initial=0)) + _MARGIN + _APPROACH * min(dt, 0.1)
        near = _within(feet, [(x0 - reach, z0 - reach, x1 + reach, z1 + reach) for x0, z0, x1, z1 in bounds])
        chosen = near[alive[near] & ~external[near]]
        if not (len(chosen) or self._handles):
            return
        self.agents = everyone[chosen]
        self._feet, self._radii, self._heights = feet[chosen], radii[chosen], self.agents.height
        self._embody(self.agents.id.tolist(), dt)

    def save(self) -> list[list[Any]]:
        """Each capsule's agent, radius, height and feet. An agent may have changed or gone since the last step."""
        return [[*key, *feet] for key, feet in zip(self._handles, self._feet.tolist(), strict=True)]

    def load(self, state: list[list[Any]]) -> None:
        """The reverse of `save`."""
        rows, everyone = np.array(state, np.float64).reshape(-1, 6), self._world.agents
        self.agents = everyone[np.isin(everyone.id, rows[:, 0])]
        self._radii, self._heights, self._feet = rows[:, 1], rows[:, 2], rows[:, 3:]
        self._embody([row[0] for row in state], 0.0)

    def pressure(self, feet: Floats, radius: float, height: float) -> Floats:
        """The level move, shape (3,), that would take a capsule out of the agents that it overlaps."""
        push = np.zeros(3)
        if len(self._feet):
            away = feet - self._feet + _OFF_CENTRE
            distances = np.hypot(away[:, 0], away[:, 2])
            depths = self._radii + radius - distances
            touching = (depths > 0) & (away[:, 1] < self._heights) & (away[:, 1] > -height)
            push[::2] = (touching * depths / distances) @ away[:, ::2]
        return push

    def _embody(self, ids: list[int], dt: float) -> None:
        old, self._handles = self._handles, {}
        keys = zip(ids, self._radii.tolist(), self._heights.tolist(), strict=True)
        for key, feet in zip(keys, self._feet.tolist(), strict=True):
            if (handle := old.pop(key, None)) is None:
                _, radius, height = key
                # The round end is under the floor, where it cannot tread a small thing through it.
                shape = _engine.capsule(radius, -radius, height)
                handle = self._engine.add_driven(shape, np.array(feet), Layer.AGENTS)
            else:
                self._engine.drive(handle, feet, FASTEST * dt)
            self._handles[key] = handle
        for handle in old.values():
            self._engine.remove(handle)


def square(centre: list[float], radius: float) -> Rectangle:
    """The rectangle round a circle about (x, y, z)."""
    x, _, z = centre
    return x - radius, z - radius, x + radius, z + radius


def _within(points: Floats, rectangles: list[Rectangle]) -> NDArray[np.intp]:
    """The indices of points in or almost in a rectangle. A grid costs points plus rectangles, not their product."""
    if not rectangles:
        return np.zeros(0, np.intp)
    if len(points) * len(rectangles) <= _FEW_PAIRS:
        places = enumerate(points[:, ::2].tolist())
        within = [i for i, (x, z) in places if any(a <= x <= c and b <= z <= d for a, b, c, d in rectangles)]
        return np.array(within, np.intp)
    lefts, tops, rights, bottoms = zip(*rectangles, strict=True)
    left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
    x, z = points[:, 0], points[:, 2]
    near = ((x >= left) & (x <= right) & (z >= top) & (z <= bottom)).nonzero()[0]
    scale = 1 / max(_SMALLEST_CELL, max(right - left, bottom - top) / _MOST_CELLS)
    marked = np.zeros((int((right - left) * scale) + 1, int((bottom - top) * scale) + 1), np.bool_)
    for x0, z0, x1, z1 in rectangles:
        across = slice(int((x0 - left) * scale), int((x1 - left) * scale) + 1)
        marked[across, int((z0 - top) * scale) : int((z1 - top) * scale) + 1] = True
    inside: NDArray[np.intp] = near[
        marked[((x[near] - left) * scale).astype(int), ((z[near] - top) * scale).astype(int)]
    ]
    return inside
