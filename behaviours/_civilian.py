"""A bystander."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai import Agents, Stance

Mask = NDArray[np.bool_]

_SAME_THREAT = 2.0  # Metres that a threat may have moved since it was last sensed.
_RESOLVE = 3.0  # Seconds for which it runs from a threat that it no longer senses, in spite of others.


class Civilian(navai.AgentBehaviour):
    """Strolls near where it was spawned, runs from other teams, noises and pain, and calms down in time."""

    class Settings(navai.Settings):
        vision: navai.VisionSettings = navai.VisionSettings(near_detection_time=0.25, far_detection_time=2)
        agent: navai.AgentSettings = navai.AgentSettings(speed=1.3, time_gap=0.6)
        stroll_radius: float = navai.setting(8.0, 0.1, 1000, unit="m", doc="How far from home it strolls.")
        alarm: float = navai.setting(0.3, 0, 1, doc="The meter's level past which it runs.")
        running_speed: float = navai.setting(4.5, 0, 100, unit="m/s", doc="Its speed when fleeing.")
        safe_distance: float = navai.setting(20.0, 0.1, 1000, unit="m", doc="How far it runs from a threat.")
        calming_time: float = navai.setting(8.0, 0, 600, unit="s", doc="Time with no new fright before it calms down.")

    leaves_hazards = True
    last_health = navai.column("float64")
    frightened_at = navai.Timer()
    heeded_at = navai.Timer()
    danger = navai.column("float64", (0, 0, 0))

    calm = navai.State(initial=True)
    fleeing = navai.State()

    def start(self, agents: Agents) -> None:
        agents.last_health = agents.health

    def update(self, agents: Agents, dt: float) -> None:
        alarmed = agents.just_sensed & (agents.awareness > self.settings.alarm)
        scared = agents[alarmed | (agents.health < agents.last_health)]
        # One that is hurt by something unseen runs from the place where it happened.
        places = np.where(scared.awareness[:, None] > 0, scared.last_known_position, scared.position)
        # Threats go in and out of view as it turns, so it keeps to one for a while, unless another is clearly nearer.
        heeds = np.linalg.norm(places - scared.danger, axis=1) < _SAME_THREAT
        heeds |= scared.distance_to(places) < 0.75 * scared.distance_to(scared.danger)
        heeds |= self.heeded_at.since(scared) > _RESOLVE
        scared[heeds].danger = places[heeds]
        self.heeded_at.start(scared[heeds])
        # No distance is safe from what has just hurt it, so it takes that to be close by, in the same direction.
        hurt = scared[scared.time_unhurt <= self.settings.calming_time]
        nearness = 1 / np.maximum(hurt.distance_to(hurt.danger) / (self.settings.safe_distance / 2), 1)
        hurt.danger = hurt.position + (hurt.danger - hurt.position) * nearness[:, None]
        self.frightened_at.start(scared)
        self.run(scared[scared.state == self.fleeing])
        agents.last_health = agents.health

    @calm.to(fleeing)
    def frightened(self, agents: Agents) -> Mask:
        return self.frightened_at.since(agents) <= self.settings.calming_time

    @fleeing.to(calm)
    def calmed_down(self, agents: Agents) -> Mask:
        return ~self.frightened(agents)

    @calm.on_enter
    def stroll(self, agents: Agents) -> None:
        agents.stance, agents.max_speed = Stance.WALK, self.settings.agent.speed
        agents.wander(self.settings.stroll_radius, centre=agents.origin)

    @fleeing.on_enter
    def run(self, agents: Agents) -> None:
        agents.stance, agents.max_speed = Stance.RUN, self.settings.running_speed
        agents.flee(agents.danger, self.settings.safe_distance)
