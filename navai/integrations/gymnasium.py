"""A Gymnasium environment: sneak past the guards to a goal. Importing this registers it as `navai/Sneak-v0`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai.integrations._sneaking import SneakSettings, Source, Task

import gymnasium  # isort: skip  # After `Task`, which says what to install if this is missing.

__all__ = ["SneakEnv", "SneakSettings"]


class SneakEnv(gymnasium.Env[NDArray[np.float32], ArrayLike]):
    """Reach the goal before any guard's meter fills.

    An action is (x, z, stance), each from -1 to 1: a velocity in the world as a share of the stance's speed; and
    crouch, walk or run by thirds of the range.

    Args:
        level: A level's or a scenario's file, a `Level`, a `NavMesh` or a `Scenario`. By default, a small yard.
        render_mode: "rgb_array" draws from above, with no OpenGL.
        settings: Any of `SneakSettings`.

    Attributes:
        layout: Where each part of an observation is: `observation[env.layout["rays"]]`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 5}  # noqa: RUF012

    def __init__(self, level: Source = None, *, render_mode: str | None = None, **settings: Any) -> None:
        self._task = Task(level, 1, render_mode, settings)
        self.observation_space, self.action_space = self._task.spaces()
        self.layout: Mapping[str, slice] = dict(self._task.sensors.layout)
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": 1 / self._task.settings.step_time}

    @property
    def world(self) -> navai.World:
        """This episode's world, for rewards and observations of your own."""
        return self._task.world

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """Begin an episode. `options` may hold a "start" and a "goal" for it."""
        random = self.np_random if seed is None else gymnasium.utils.seeding.np_random(seed)[0]
        given = self._task.checked(random, options)
        super().reset(seed=seed)
        (outcome,) = self._task.reset(self.np_random, given).values()
        return outcome.observation, outcome.info

    def step(self, action: ArrayLike) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        """The observation, the reward, whether it has arrived or been detected, whether time is up, and the info."""
        (outcome,) = self._task.step({self._task.names[0]: action}).values()
        return (*outcome,)

    def render(self) -> Any:
        """A frame of shape (height, width, 3); None without a `render_mode`."""
        return self._task.render() if self.render_mode else None


gymnasium.register("navai/Sneak-v0", f"{__name__}:SneakEnv")
