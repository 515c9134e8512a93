"""Three policies in the Gymnasium environment. Run it with a level or a scenario, or with neither for a small yard."""

import sys
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from navai.integrations.gymnasium import SneakEnv

CROUCH, RUN = -1, 1


def score(env: gymnasium.Env[Any, Any], policy: Callable[[Any], Any], episodes: int) -> tuple[float, float]:
    """The mean return, and the share of episodes that reach the goal."""
    total, arrivals = 0.0, 0
    for seed in range(episodes):
        observation, info = env.reset(seed=seed)
        terminated = truncated = False
        while not (terminated or truncated):
            observation, reward, terminated, truncated, info = env.step(policy(observation))
            total += float(reward)
        arrivals += info["is_success"]
    return total / episodes, arrivals / episodes


def policies(env: SneakEnv) -> dict[str, Callable[[Any], Any]]:
    """Each is a function from an observation to an action."""
    way, random = env.layout["direction"], np.random.default_rng(0)
    return {
        "random": lambda observation: random.uniform(-1, 1, 3),
        "rush": lambda observation: [*observation[way], RUN],
        "sneak": lambda observation: [*observation[way], CROUCH],
    }


if __name__ == "__main__":
    env = SneakEnv(*sys.argv[1:2])
    for name, policy in policies(env).items():
        mean, share = score(env, policy, episodes=10)
        print(f"{name:>6}: return {mean:5.2f}, arrives in {share:.0%}")
