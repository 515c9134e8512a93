"""navai's crowd, DetourCrowd and RVO2 behind one interface, with the same bodies and the same orders."""

import time
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

import navai
from benchmarks import timing
from benchmarks.baseline import DetourCrowd, DetourMesh
from benchmarks.scenes import BLOCK, Floats

STEP = 1 / 60
MAX_SPEED = 3.5
ACCELERATION = 8.0

_TARGET_SPEED = 3.0
_STEPS_BETWEEN_REQUESTS = 60


class Quarry:
    """A target that runs round the block nearest the middle of a town."""

    def __init__(self, mesh: navai.NavMesh) -> None:
        corner = mesh.level.bounds[1] // (2 * BLOCK) * BLOCK * (1, 0, 1)
        crossings = corner + BLOCK * np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)])
        legs = mesh.find_paths(crossings, np.roll(crossings, -1, axis=0))
        points = np.concatenate([leg.points for leg in legs])
        along = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
        samples = np.arange(0, along[-1], _TARGET_SPEED * STEP)
        self._lap = np.column_stack([np.interp(samples, along, axis) for axis in points.T])

    def at(self, step: int) -> Floats:
        """Where it is after that many steps, shape (3,)."""
        point: Floats = self._lap[step % len(self._lap)]
        return point


class Crowd(Protocol):
    """Agents under orders from the start: a goal each, shape (n, 3), or one `Quarry` to follow."""

    position: Floats

    @property
    def has_route(self) -> NDArray[np.bool_]:
        """Whether each agent knows its whole way."""

    def step(self) -> float:
        """Advance by `STEP` and read the positions out. Returns the seconds taken; the first includes the order's."""


class NavaiCrowd:
    """navai's side, timed from Python."""

    def __init__(
        self,
        mesh: navai.NavMesh,
        starts: Floats,
        order: Floats | Quarry,
        speed: float = MAX_SPEED,
        threads: int | None = None,
    ) -> None:
        self._world, self._order, self._steps = navai.World(mesh, seed=1, threads=threads), order, 0
        self._agents = self._world.spawn_many(starts)
        self._agents.radius = mesh.settings.agent_radius
        self._agents.max_speed, self._agents.acceleration = speed, ACCELERATION
        if isinstance(order, Quarry):
            self._quarry = self._world.spawn(order.at(0), team="player", external=True)
        self.position: Floats = self._agents.position

    @property
    def has_route(self) -> NDArray[np.bool_]:
        return np.asarray(self._agents.has_route, np.bool_)

    def step(self) -> float:
        start = time.perf_counter()
        if isinstance(self._order, Quarry):
            self._quarry.position = self._order.at(self._steps)
            if not self._steps:
                self._agents.follow(self._quarry)
        elif not self._steps:
            self._agents.move_to(self._order)
        self._world.step(STEP)
        self.position = self._agents.position
        self._steps += 1
        return time.perf_counter() - start


class BaselineCrowd:
    """DetourCrowd's side, timed inside C++.

    It has no order to follow, and each request restarts an agent's search. So agents take turns to ask for the
    target's latest place, each once a second, which costs it far less than asking every step.
    """

    def __init__(
        self,
        mesh: DetourMesh,
        settings: navai.BakeSettings,
        starts: Floats,
        order: Floats | Quarry,
        speed: float = MAX_SPEED,
    ) -> None:
        self._crowd = DetourCrowd(
            mesh,
            starts,
            radius=settings.agent_radius,
            height=settings.agent_height,
            max_speed=speed,
            acceleration=ACCELERATION,
        )
        self._order, self._steps = order, 0
        self.position: Floats = self._crowd.position

    @property
    def has_route(self) -> NDArray[np.bool_]:
        return self._crowd.has_route

    def step(self) -> float:
        seconds = 0.0
        if isinstance(self._order, Quarry):
            stride = _STEPS_BETWEEN_REQUESTS if self._steps else 1
            seconds += self._crowd.move_some(self._order.at(self._steps), self._steps % stride, stride)
        elif not self._steps:
            seconds += self._crowd.move_each(self._order)
        seconds += self._crowd.step(STEP)
        self.position = self._crowd.position
        self._steps += 1
        return seconds


class Rvo2Crowd:
    """RVO2 on open ground, with 10 neighbours within 5 m and a horizon of 2 s. It steps once in every `stride`.

    Only its own step is timed, and not the calls from Python that give it each agent's way and read its position.
    """

    def __init__(self, starts: Floats, goals: Floats, speed: float, stride: int) -> None:
        import pyrvo

        self._crowd, self._goals, self._speed, self._stride = pyrvo.RVOSimulator(), goals[:, ::2], speed, stride
        self._steps, self.position = 0, starts
        self._crowd.set_time_step(stride * STEP)
        self._crowd.set_agent_defaults(5, 10, 2, 2, 0.4, speed)
        for x, _, z in starts.tolist():
            self._crowd.add_agent((x, z))

    @property
    def has_route(self) -> NDArray[np.bool_]:
        return np.ones(len(self._goals), np.bool_)

    def step(self) -> float:
        self._steps += 1
        if self._steps % self._stride:
            return 0.0
        offsets = self._goals - self.position[:, ::2]
        wanted = offsets * (self._speed / np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), 0.5))
        for number, (x, z) in enumerate(wanted.tolist()):
            self._crowd.set_agent_pref_velocity(number, (x, z))
        taken = timing.seconds(self._crowd.do_step)
        places = map(self._crowd.get_agent_position, range(len(wanted)))
        self.position = np.array([(each.x, 0, each.y) for each in places])
        return taken
