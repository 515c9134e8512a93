"""A body that a policy moves."""

import math
import reprlib
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai import Stance
from navai._arguments import Floats, as_floats
from navai.scenario import Player

_STANCES = (Stance.CROUCH, Stance.WALK, Stance.RUN)
_ACTION = "three finite numbers (x, z, stance)"


def as_action(name: str, action: ArrayLike) -> Floats:
    """Three numbers, cut to the range from -1 to 1, as a Gaussian policy's need to be."""
    values = as_floats(name, action, _ACTION)
    if values.shape != (3,):
        raise navai.ArgumentError(f"{name} must be {_ACTION}, not {reprlib.repr(action)}")
    return values.clip(-1, 1)


class Thief:
    """An agent, and its way to the goal.

    Attributes:
        distance: Metres of walking to the goal. While there is no way, it stays as it last was.
        direction: The unit (x, z) in which that way sets off.
    """

    def __init__(self, agent: navai.Agent, goal: Floats, player: Player) -> None:
        self.agent, self._goal = agent, goal
        self._speeds = player.crouch_speed, player.agent.speed, player.run_speed
        self._link_end: Floats | None = None
        self.distance, self.direction = math.inf, np.zeros(2)
        agent.health, agent.acceleration = player.agent.health, player.agent.acceleration
        self.look_ahead()
        self.first_distance = self.distance

    def saved(self) -> dict[str, Any]:
        """All of it, with no handle to its world."""
        return vars(self) | {"agent": self.agent.id}

    @classmethod
    def restored(cls, world: navai.World, saved: dict[str, Any]) -> Self:
        """The same thief in a copy of its world."""
        thief, everybody = cls.__new__(cls), world.agents
        vars(thief).update(saved, agent=everybody[everybody.id == saved["agent"]][0])
        return thief

    def act(self, action: Floats) -> None:
        """Set off. Pushing along the way at the foot of a link takes it, and nothing stops a crossing."""
        agent, (x, z, posture) = self.agent, action.tolist()
        if agent.on_link:
            return
        choice = (posture > -1 / 3) + (posture > 1 / 3)
        agent.stance, agent.max_speed = _STANCES[choice], self._speeds[choice]
        if self._link_end is not None and action[:2] @ self.direction > 0:
            agent.move_to(self._link_end)
        else:
            agent.steer(np.array([x, 0, z]) * self._speeds[choice] / max(math.hypot(x, z), 1))

    def halt(self) -> None:
        """Stand still, having finished while others play on."""
        if self.agent.alive and not self.agent.on_link:
            self.agent.stop()

    def is_detected(self, meters: ArrayLike) -> bool:
        """Whether it is dead, or one of the guards' meters for it is full."""
        return bool(np.max(meters, initial=0) >= 1 or not self.agent.alive)

    def is_within(self, walk: float) -> bool:
        """Whether the goal is at most so many metres' walk away. No path is sought from further off."""
        if math.dist(self.agent.position[::2], self._goal[::2]) > walk:
            return False
        self.look_ahead()
        return self.distance <= walk

    def look_ahead(self) -> None:
        """Find the way from where it is now."""
        agent = self.agent
        if agent.on_link:
            return
        position, mesh = agent.position, agent.world.mesh
        path = mesh.find_path(position, self._goal)
        self._link_end = None
        if not path.complete:
            self.direction = np.zeros(2)
            return
        self.distance, radius = path.length, mesh.settings.agent_radius
        offsets = (path.points - position)[:, ::2]
        gaps = np.hypot(*offsets.T)
        if (leg := min(path.links, default=2)) <= 1 and gaps[leg] < 3 * radius:
            self._link_end = path.points[leg + 1]
        ahead = np.flatnonzero(gaps > radius / 8)
        self.direction = offsets[ahead[0]] / gaps[ahead[0]] if len(ahead) else np.zeros(2)
