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
    ready_at = navai.column("float64")

    chasing = navai.State(initial=True)
    striking = navai.State()

    def update(self, agents: Agents, dt: float) -> None:
        enemies = agents.nearest_enemy
        found = enemies.exists
        if not found.all():
            agents[~found].stop()
            agents, enemies = agents[found], enemies[found]
        agents.follow(enemies)

    @chasing.to(striking)
    def in_reach(self, agents: Agents) -> Mask:
        ready: Mask = agents.ready_at <= agents.world.time + 1e-9
        return ready & self._touching(agents, agents.nearest_enemy)

    @striking.to(chasing)
    def wound_up(self, agents: Agents) -> Mask:
        wind_up: float = self.settings.wind_up
        return agents.time_in_state >= wind_up - 1e-9

    @striking.on_enter
    def rear_up(self, agents: Agents) -> None:
        enemies = agents.nearest_enemy
        agents[enemies.exists].look_at(enemies[enemies.exists])

    @striking.on_exit
    def strike(self, agents: Agents) -> None:
        agents.ready_at = agents.world.time + self.settings.cooldown
        agents.look_ahead()
        enemies = agents.nearest_enemy
        landed = self._touching(agents, enemies)
        enemies[landed].take_damage(self.settings.agent.damage, source=agents[landed])

    def _touching(self, agents: Agents, enemies: Agents) -> Mask:
        touching = np.array(enemies.exists)
        touching[touching] = agents[touching].can_touch(enemies[touching], self.settings.reach)
        return touching
