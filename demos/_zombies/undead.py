"""The stock zombie, with two more states."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents
from navai.behaviours import Zombie

Mask = NDArray[np.bool_]

_RISING_SECONDS = 0.7


class Ghoul(Zombie):
    """Rises from the ground, and is moved over windows and ledges by the game's `Crossings`."""

    rising, crossing = navai.State(), navai.State()

    def start(self, agents: Agents) -> None:
        agents.animates_links = True
        agents.force_state("rising")

    def update(self, agents: Agents, dt: float) -> None:
        super().update(agents[agents.state != "rising"], dt)

    @rising.on_enter
    def break_ground(self, agents: Agents) -> None:
        agents.stance = navai.Stance.CROUCH

    @rising.to(Zombie.chasing)
    def risen(self, agents: Agents) -> Mask:
        return agents.time_in_state > _RISING_SECONDS

    @rising.on_exit
    def stand(self, agents: Agents) -> None:
        agents.stance = navai.Stance.WALK

    @Zombie.chasing.to(crossing)
    def at_link(self, agents: Agents) -> Mask:
        return agents.on_link

    @crossing.to(Zombie.chasing)
    def across(self, agents: Agents) -> Mask:
        return ~agents.on_link
