"""A zombie for hordes."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents

Mask = NDArray[np.bool_]


class Zombie(navai.AgentBehaviour):
    """Always knows where its `enemy` is, goes there, and strikes on contact. A blow can be dodged."""

    class Settings(navai.MeleeSettings):
        """Those of its blow."""

    senses = False
    leaves_hazards = True

    chasing = navai.State(initial=True)
    striking = navai.State()

    def update(self, agents: Agents, dt: float) -> None:
        agents.engage(agents.enemy, self.settings, self.settings.agent.damage)

    @chasing.to(striking)
    def in_reach(self, agents: Agents) -> Mask:
        return agents.winding_up

    @striking.to(chasing)
    def struck(self, agents: Agents) -> Mask:
        return ~agents.winding_up

    @striking.on_enter
    def rear_up(self, agents: Agents) -> None:
        enemies = agents.enemy
        agents[enemies.exists].look_at(enemies[enemies.exists])

    @striking.on_exit
    def recover(self, agents: Agents) -> None:
        agents.look_ahead()
