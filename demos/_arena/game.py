"""The rules of Arena."""

import math
from collections.abc import Mapping
from typing import Any

from navai.demos._arena.course import Course
from navai.demos._arena.gates import Gates
from navai.demos._arena.platforms import Platform
from navai.demos._arena.posts import Posts
from navai.demos._arena.waves import SHOOTERS, Waves
from navai.demos.kit import FULL_HEALTH, Game, Pistol, Rifle, Scene, Shotgun, kept, with_role
from navai.demos.kit.player import MOVEMENT_KIT
from navai.demos.kit.vectors import UP, Vector, angles_of

LIVES, RESPAWN_SECONDS = 3, 5.0
ORB_REACH, _HEALING = 3.0, 20.0  # Metres, and health a second.


class Arena(Game):
    """Clear the waves before the lives run out.

    Attributes:
        orb: Where the orb that heals is.
        respawn_at: When the player comes back, or None while alive.
    """

    lives, deaths, healing = kept(LIVES), kept(0), kept(False)
    respawn_at = kept[float | None](None)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, guns=[Rifle(), Shotgun(), Pistol()], moves=MOVEMENT_KIT)
        mesh = self.mesh
        self.orb = self._place_orb()
        self.waves = Waves(self, Posts(self, SHOOTERS))
        self.gates, self.course = Gates(self, self.waves), Course(self)
        self.platforms = [Platform(self, index, node) for index, node in with_role(mesh.level, "platform")]
        self.add_rules(self.gates.update, *(platform.update for platform in self.platforms), early=True)
        self.add_rules(self.waves.update, self.course.update, self._heal, self._respawn)

    def on_death(self) -> None:
        self.lives, self.deaths = self.lives - 1, self.deaths + 1
        if self.lives:
            self.respawn_at = self.time + RESPAWN_SECONDS
            self.cue("lose")
        else:
            self.finish("lost", f"The Shooters of wave {self.waves.number} took your last life.")

    def figures(self) -> Mapping[str, Any]:
        waves, best = self.waves, self.course.best
        return {
            "waves_cleared": waves.cleared,
            "kills": waves.kills,
            "deaths": self.deaths,
            **super().figures(),
            "wave": waves.number,
            "shooters": len(waves.shooters),
            "course_seconds": None if best is None else round(best, 2),
        }

    def _place_orb(self) -> Vector:
        """Where the level marks it, or else a little way ahead of the start."""
        if marks := with_role(self.mesh.level, "orb"):
            return marks[0][1].position
        start = self.placer.start
        return self.mesh.slide_point(start, start + 5 * self.placer.facing) + 1.4 * UP

    def _heal(self, dt: float) -> None:
        self.healing = math.dist(self.player.eye, self.orb) < ORB_REACH and 0 < self.agent.health < FULL_HEALTH
        if self.healing:
            self.agent.health = min(self.agent.health + _HEALING * dt, FULL_HEALTH)

    def _respawn(self, dt: float) -> None:
        if self.respawn_at is None or self.time < self.respawn_at:
            return
        self.respawn_at, self.agent.health = None, FULL_HEALTH
        self.player.teleport(self.placer.start, angles_of(self.placer.facing)[0])
        self.arsenal.resupply()
        for gun in self.arsenal.guns:
            gun.loaded = gun.magazine
        self.cue("round_start")
