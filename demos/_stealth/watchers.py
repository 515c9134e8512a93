"""The two behaviours that keep watch."""

import numpy as np

import navai
from navai import Agents
from navai.behaviours import Guard
from navai.demos._stealth.layout import Mount
from navai.demos.kit.vectors import Vector

PAUSE = (4.0, 8.0)  # Seconds at a patrol's stop.
GLANCE = 28.0  # Degrees to either side that a standing guard looks.
CAMERA_ANGLES = (50.0, 60.0)

_GLANCE_SECONDS = 7.0


class Watchman(Guard):
    """The stock guard, who also glances about at his stops, and runs once he is in combat."""

    class Settings(Guard.Settings):
        agent: navai.AgentSettings = navai.AgentSettings(damage=8)  # So that the thief outlives a call on the radio.
        running_speed: float = navai.setting(3.6, 0, 20, unit="m/s", doc="His speed in combat.")

    rest_facing = navai.column("float64", (0, 0, 1))
    rested_for = navai.column("float64")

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


class SecurityCamera(navai.AgentBehaviour):
    """Only watches. It is deaf, and sees as far whatever the stance. `Security` turns it and reads its meter."""

    @classmethod
    def on(cls, mount: Mount) -> "SecurityCamera":
        """One with a mount's range."""
        across, down = CAMERA_ANGLES
        sight = {"horizontal_angle": across, "vertical_angle": down, "range": mount.range, "radius": 0}
        vision = {"crouch": sight, "walk": sight, "run": sight, "near_detection_time": 0.8, "far_detection_time": 2.5}
        return cls(vision=vision, hearing={"sensitivity": 0}, agent={"health": 1})


def _turned(directions: Vector, degrees: Vector) -> Vector:
    """Directions of shape (n, 3), each turned to the left about the vertical."""
    (x, y, z), cosine, sine = directions.T, np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.stack([x * cosine + z * sine, y, z * cosine - x * sine], axis=1)
