"""How the guards think."""

import navai
from navai.behaviours import Guard


class Sentry(Guard):
    """The stock guard, who patrols, investigates and fights; but he hurries once he has noticed something."""

    class Settings(Guard.Settings):
        hurry: float = navai.setting(1.6, 1, 3, doc="How many times as fast he moves when he is not on his round.")

    def update(self, agents: navai.Agents, dt: float) -> None:
        super().update(agents, dt)
        calm = (agents.state == "idle") | (agents.state == "returning")
        agents[calm].max_speed = self.settings.agent.speed
        agents[~calm].max_speed = self.settings.agent.speed * self.settings.hurry
