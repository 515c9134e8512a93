"""How the game is won and lost. What changes is `kept`, so that it is saved and rewound with the world."""

import math
from collections.abc import Mapping
from typing import Any

import navai
from navai.behaviours import Shooter
from navai.demos.kit import FULL_HEALTH, MOVEMENT_KIT, Game, Rifle, Scene, Shotgun, kept

from .behaviours import Raider

RAIDERS, DOOR_REACH, HEALTH_A_KILL = 8, 5.0, 25.0


class Skirmish(Game):
    """Hunt down every raider."""

    kills = kept(0)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, guns=[Rifle(), Shotgun()], moves=MOVEMENT_KIT)
        raider = scene.cast("Raider", Raider())
        if not scene.placed.has_behaviour(Shooter).any():
            marks = [mark.position for mark in self.placer.marked("shooters")]
            self.world.spawn_many(marks[:RAIDERS] or self.placer.spawns(RAIDERS), raider, team="raiders")
        self.add_rules(self.open_doors, self.reward_kills)

    @property
    def raiders(self) -> navai.Agents:
        """Those that are alive."""
        agents = self.world.agents
        return agents[agents.has_behaviour(Shooter) & agents.alive]

    def open_doors(self, dt: float) -> None:
        """A rule, called in every step."""
        feet = self.player.feet
        for door in self.doors.values():
            if math.dist(door.centre, feet) < DOOR_REACH:
                door.wanted = True

    def reward_kills(self, dt: float) -> None:
        """Another."""
        for event in self.happened(navai.EventKind.DIED):
            if event.agent != self.agent and self.agent.alive:
                self.kills += 1
                self.agent.health = min(self.agent.health + HEALTH_A_KILL, FULL_HEALTH)
                self.arsenal.resupply()
                if not len(self.raiders):
                    self.finish("won", "The arena is yours.")

    def figures(self) -> Mapping[str, Any]:
        return {"kills": self.kills, **super().figures()}
