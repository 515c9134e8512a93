"""Behaviours that go wrong in a worker. A worker imports this module in order to play them."""

import os
import signal
from pathlib import Path

import navai


class Saboteur(navai.AgentBehaviour):
    """Kills the worker that it is in, once for each file that it finds in a folder."""

    class Settings(navai.Settings):
        folder: str = ""

    def update(self, agents, dt):
        for fuse in Path(self.settings.folder).glob("*.fuse"):
            try:
                fuse.unlink()
            except FileNotFoundError:
                continue
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))  # On Windows that is as sudden.


class Bungler(navai.AgentBehaviour):
    def update(self, agents, dt):
        raise KeyError("ladder")


class Builder(navai.AgentBehaviour):
    """Walls the player off after half a second, for good."""

    def update(self, agents, dt):
        if agents.world.time > 0.5 and not agents.world.mesh.obstacles:
            agents.world.mesh.add_box_obstacle((4, 1.5, 1), (0.5, 3, 10))


def with_saboteur(scenario, folder):
    copy = scenario.changed({"behaviours.Saboteur.folder": str(folder)})
    copy.agents += [{"behaviour": "Saboteur", "team": "player", "at": (9, 0, -3)}]
    return copy
