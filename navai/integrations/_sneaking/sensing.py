"""What a thief observes, as one flat array."""

import itertools

import numpy as np
from numpy.typing import NDArray

import navai
from navai._arguments import Floats
from navai.integrations._sneaking.settings import SneakSettings

_GUARD_FIELDS, _ALLY_FIELDS = 7, 3
_RAY_HEIGHT = 0.5  # Of the agent's: what stops these rays is high enough to crouch behind.


class Sensors:
    """Every number is from -1 to 1, and directions are (x, z) in the world. docs/learning.md lists them."""

    def __init__(self, settings: SneakSettings, thieves: int, mesh: navai.NavMesh, scale: float) -> None:
        self._settings, self._scale = settings, scale
        self._span = float(np.linalg.norm(np.ptp(mesh.vertices, axis=0)))
        self._lift = np.array([0, _RAY_HEIGHT * mesh.settings.agent_height, 0])
        angles = np.arange(settings.rays) * 2 * np.pi / settings.rays
        self._directions = np.stack([np.cos(angles), np.zeros(settings.rays), np.sin(angles)], axis=1)
        sizes = {
            "distance": 1,
            "direction": 2,
            "awareness": 1,
            "time_left": 1,
            "rays": settings.rays,
            "guards": settings.guards_observed * _GUARD_FIELDS,
            "allies": (thieves - 1) * _ALLY_FIELDS,
        }
        ends = list(itertools.accumulate(sizes.values()))
        self.size = ends[-1]
        self.layout = {name: slice(end - size, end) for (name, size), end in zip(sizes.items(), ends, strict=True)}

    def observe(
        self,
        thief: navai.Agent,
        distance: float,
        direction: Floats,
        guards: navai.Agents,
        meters: navai.Recollection,
        allies: Floats,
    ) -> NDArray[np.float32]:
        """`meters` are the guards' for this thief, and `allies` the positions of the others who are still playing."""
        settings, layout, world, position = self._settings, self.layout, thief.world, thief.position
        reach, sight = settings.ray_range * self._scale, settings.guard_range * self._scale
        values = np.zeros(self.size, np.float32)
        values[layout["distance"]] = distance / (distance + self._span)
        values[layout["direction"]] = direction
        values[layout["awareness"]] = np.max(meters.awareness, initial=0)
        values[layout["time_left"]] = max(1 - world.time / settings.time_limit, 0)
        hits = world.raycasts(position + self._lift, self._directions, max_distance=reach, agents=False)
        values[layout["rays"]] = np.minimum(hits.distances / reach, 1)

        offsets = (guards.position - position) / sight
        near = _nearest(offsets)[: settings.guards_observed]
        rows = values[layout["guards"]].reshape(-1, _GUARD_FIELDS)[: len(near)]
        rows[:, 0], rows[:, 1:3], rows[:, 3:5] = 1, offsets[near, ::2], guards.facing[near, ::2]
        rows[:, 5], rows[:, 6] = np.take(meters.awareness, near), np.take(meters.visible, near)
        if len(allies):
            offsets = (allies - position) / sight
            near = _nearest(offsets)
            rows = values[layout["allies"]].reshape(-1, _ALLY_FIELDS)[: len(near)]
            rows[:, 0], rows[:, 1:] = 1, offsets[near, ::2]
        return values.clip(-1, 1)


def _nearest(offsets: Floats) -> NDArray[np.intp]:
    """The rows that are no longer than 1, shortest first."""
    squares = (offsets * offsets).sum(axis=1)
    return np.argsort(squares, kind="stable")[: np.count_nonzero(squares <= 1)]
