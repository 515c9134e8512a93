"""A PettingZoo parallel environment: several thieves sneak past the same guards to one goal.

Importing this registers it as `navai/Sneak-v0`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai.integrations._sneaking import Source, StepResult, Task

try:
    from gymnasium.spaces import Box
    from gymnasium.utils.seeding import np_random
    from pettingzoo import ParallelEnv, register
except ImportError as error:
    raise ImportError(f'this environment needs PettingZoo ({error}): pip install "navai[learning]"') from error

__all__ = ["ParallelSneakEnv"]


class ParallelSneakEnv(ParallelEnv):  # type: ignore[misc]
    """`SneakEnv` for "thief_0", "thief_1" and so on. Each has its own reward, and leaves when it has finished.

    They observe each other and get in each other's way, and a guard that one has drawn off is gone for all.

    Args:
        thieves: How many, from 1 to 64. The other arguments are those of `SneakEnv`.

    Attributes:
        layout: Where each part of an observation is.
    """

    metadata = {"name": "navai_sneak_v0", "render_modes": ["rgb_array"], "render_fps": 5}  # noqa: RUF012

    def __init__(
        self, level: Source = None, *, thieves: int = 2, render_mode: str | None = None, **settings: Any
    ) -> None:
        self._task = Task(level, thieves, render_mode, settings)
        self.possible_agents, self.agents = list(self._task.names), list[str]()
        self._spaces = {name: self._task.spaces() for name in self.possible_agents}
        self._random, _ = np_random()
        self.layout: Mapping[str, slice] = dict(self._task.sensors.layout)
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": 1 / self._task.settings.step_time}

    @property
    def world(self) -> navai.World:
        """This episode's world."""
        return self._task.world

    def observation_space(self, agent: str) -> Box:
        """A thief's."""
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Box:
        """A thief's."""
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[dict[str, Any], ...]:
        """Begin an episode, and give the observations and infos. `options` may hold a "start" and a "goal"."""
        if isinstance(options, Mapping) and isinstance(options.get("options"), int):  # PettingZoo's checkers pass this.
            options = {name: value for name, value in options.items() if name != "options"}
        random = self._random if seed is None else np_random(seed)[0]
        given, self._random = self._task.checked(random, options), random
        observations, *_, infos = self._by_field(self._task.reset(random, given))
        return observations, infos

    def step(self, actions: Mapping[str, ArrayLike]) -> tuple[dict[str, Any], ...]:
        """Observations, rewards, terminations, truncations and infos, for each thief who was in `agents`."""
        return self._by_field(self._task.step(actions))

    def render(self) -> NDArray[np.uint8] | None:
        """A frame of shape (height, width, 3); None without a `render_mode`."""
        return self._task.render() if self.render_mode else None

    def _by_field(self, outcomes: Mapping[str, StepResult]) -> tuple[dict[str, Any], ...]:
        self.agents = list(self._task.playing)
        return tuple(dict(zip(outcomes, values, strict=True)) for values in zip(*outcomes.values(), strict=True))


register("parallel", "navai/Sneak-v0", f"{__name__}:ParallelSneakEnv")
