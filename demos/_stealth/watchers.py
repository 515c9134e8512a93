"""The two behaviours that keep watch."""

import numpy as np

import navai
from navai import Agents, Stance, tactics
from navai.behaviours import Guard
from navai.demos.kit.vectors import Vector

PAUSE = (4.0, 8.0)  # Seconds at a patrol's stop.
GLANCE = 28.0  # Degrees to either side that a standing guard looks.
CAMERA_ANGLES, CAMERA_SIZE = (50.0, 60.0), 0.24

_GLANCE_SECONDS = 7.0


class Watchman(Guard):
    """The stock guard, who also glances about at his stops, and in combat runs and ducks into cover."""

    class Settings(Guard.Settings):
        agent: navai.AgentSettings = navai.AgentSettings(damage=6)  # So that the thief outlives a call on the radio.
        running_speed: float = navai.setting(3.6, 0, 20, unit="m/s", doc="His speed in combat.")
        shooting_time: float = navai.setting(2.5, 0, 600, unit="s", doc="How long he shoots before he takes cover.")
        ducking_time: float = navai.setting(3.0, 0, 600, unit="s", doc="How long he has to get there, and stay.")

    rest_facing = navai.column("float64", (0, 0, 1))
    rested_for = navai.column("float64")
    shot_for = navai.column("float64")
    ducking_until = navai.Timer()

    def watch_the_way(self, agents: Agents, dt: float) -> None:
        super().watch_the_way(agents, dt)
        resting = agents.finished_moving | ~agents.has_patrol
        agents.rested_for = rested_for = (agents.rested_for + dt) * resting
        if len(settling := agents[resting & (rested_for < 1)]):
            settling.rest_facing = np.where(settling.has_patrol[:, None], settling.facing, settling.origin_facing)
        if len(glancing := agents[rested_for >= 1]):
            angles = GLANCE * np.sin(2 * np.pi * (glancing.rested_for - 1) / _GLANCE_SECONDS)
            glancing.face(_turned(glancing.rest_facing, angles))

    def shout(self, agents: Agents) -> None:
        super().shout(agents)
        agents.max_speed = self.settings.running_speed

    def fight(self, agents: Agents, dt: float) -> None:
        out = agents[self.ducking_until.is_up(agents)]
        out.stance, out.shot_for = Stance.WALK, out.shot_for + dt * out.sees_target
        spent = out[(out.shot_for > self.settings.shooting_time) & out.enemy.exists][:1]  # One in a turn.
        if len(spent):
            spent.shot_for = 0
            hiding = spent[tactics.find_cover(spent, spent.enemy, radius=7, keep_away=2)]
            hiding.move_to(hiding.claimed_point)
            self.ducking_until.start(hiding, self.settings.ducking_time)
        ducking = ~self.ducking_until.is_up(agents)
        agents[ducking & agents.finished_moving].stance = Stance.CROUCH
        super().fight(agents[~ducking], dt)


class SecurityCamera(navai.AgentBehaviour):
    """Only watches. It is deaf, and sees as far whatever the stance. `Security` turns it and reads its meter."""

    @classmethod
    def seeing(cls, reach: float) -> "SecurityCamera":
        """One with a range, in metres."""
        across, down = CAMERA_ANGLES
        sight = {"horizontal_angle": across, "vertical_angle": down, "range": reach, "radius": 0}
        vision = {"crouch": sight, "walk": sight, "run": sight, "near_detection_time": 0.8, "far_detection_time": 2.5}
        return cls(vision=vision, hearing={"sensitivity": 0}, agent={"health": 1})


def _turned(directions: Vector, degrees: Vector) -> Vector:
    """Directions of shape (n, 3), each turned to the left about the vertical."""
    (x, y, z), cosine, sine = directions.T, np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.stack([x * cosine + z * sine, y, z * cosine - x * sine], axis=1)
