"""How the zombies think."""

import numpy as np

import navai
from navai.behaviours import Zombie


class Walker(Zombie):
    """The stock zombie, which chases and strikes; but it lunges once it is near."""

    class Settings(Zombie.Settings):
        lunge_distance: float = navai.setting(4.0, 0, 20, unit="m", doc="How near it comes before it lunges.")
        lunge_speed: float = navai.setting(3.5, 0, 10, unit="m/s", doc="How fast it lunges.")

    haste = navai.column("float32", 1.0)

    def update(self, agents: navai.Agents, dt: float) -> None:
        super().update(agents, dt)
        hunting, settings = agents[agents.enemy.exists], self.settings
        near = np.linalg.norm(hunting.enemy.position - hunting.position, axis=1) < settings.lunge_distance
        hunting.max_speed = hunting.haste * np.where(near, settings.lunge_speed, settings.agent.speed)
