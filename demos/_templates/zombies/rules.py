"""How the game is won and lost. What changes is `kept`, so that it is saved and rewound with the world."""

from collections.abc import Mapping
from typing import Any

import navai
from navai.demos.kit import FULL_HEALTH, Game, Rifle, Scene, Shotgun, kept

from .behaviours import Walker

ROUNDS, PAUSE_SECONDS, RISING_SECONDS = 3, 4.0, 1.0


class Siege(Game):
    """Survive the rounds."""

    round = kept(0)
    kills = kept(0)
    waiting = kept(0)  # This round's zombies that have not yet risen.
    next_at = kept(0.0)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, guns=[Rifle(), Shotgun()])
        self.walker = scene.cast("Walker", Walker())
        for door in self.doors.values():
            door.wanted = True
        self.graves = self.placer.spawns(40, "zombies")
        self.add_rules(self.count_kills, self.run_rounds)

    @property
    def zombies(self) -> navai.Agents:
        """The living and the fallen."""
        return self.world.agents[self.world.agents.has_behaviour(Walker)]

    def count_kills(self, dt: float) -> None:
        """A rule, called in every step."""
        self.kills += sum(event.other == self.agent for event in self.happened(navai.EventKind.DIED))

    def run_rounds(self, dt: float) -> None:
        """Another: it raises a round's zombies one by one, and begins the next round once all are dead."""
        if self.outcome != "running" or self.time < self.next_at:
            return
        if self.waiting:
            zombie = self.world.spawn(self.random.choice(self.graves), self.walker, team="zombies")
            zombie.haste = 0.9 + 0.1 * self.round
            self.waiting, self.next_at = self.waiting - 1, self.time + RISING_SECONDS
        elif not self.zombies.alive.any():
            self.end_round()

    def end_round(self) -> None:
        """Win, or patch the player up for the next."""
        if self.round == ROUNDS:
            self.finish("won", f"You survived all {ROUNDS} rounds.")
            return
        self.round += 1
        self.waiting, self.next_at = 3 + 3 * self.round, self.time + PAUSE_SECONDS
        self.agent.health = FULL_HEALTH
        self.arsenal.resupply()
        self.cue("round_start")
        self.cue("banner", text=f"ROUND {self.round}")

    def figures(self) -> Mapping[str, Any]:
        return {"round": self.round, "kills": self.kills, **super().figures()}
