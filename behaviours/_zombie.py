"""A zombie for hordes."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents

Mask = NDArray[np.bool_]


class Zombie(navai.AgentBehaviour):
    """Always knows where its nearest enemy is, goes there, and strikes on contact. A blow can be dodged."""

    class Settings(navai.Settings):
        reach: float = navai.setting(0.4, 0, 10, unit="m", doc="How far past its own body a blow lands.")
        wind_up: float = navai.setting(0.4, 0, 10, unit="s", doc="Time from contact to the blow.")
        cooldown: float = navai.setting(1.0, 0, 60, unit="s", doc="Time from a blow to the next wind-up.")

    senses = False

    chasing = navai.State(initial=True)
    striking = navai.State()

    def update(self, agents: Agents, dt: float) -> None:
        enemies = agents.nearest_enemy
        found = enemies.exists
        if not found.all():
            agents[~found].stop()
            agents, enemies = agents[found], enemies[found]
        agents.follow(enemies)
        own = self.settings
        agents.strike(enemies, own.agent.damage, reach=own.reach, wind_up=own.wind_up, cooldown=own.cooldown)

    @chasing.to(striking)
    def in_reach(self, agents: Agents) -> Mask:
        return agents.winding_up

    @striking.to(chasing)
    def struck(self, agents: Agents) -> Mask:
        return ~agents.winding_up

    @striking.on_enter
    def rear_up(self, agents: Agents) -> None:
        enemies = agents.nearest_enemy
        agents[enemies.exists].look_at(enemies[enemies.exists])

    @striking.on_exit
    def recover(self, agents: Agents) -> None:
        agents.look_ahead()
