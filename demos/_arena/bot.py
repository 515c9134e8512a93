"""An autoplayer that hunts the nearest Shooter, strafes as it fires bursts, and goes to the orb when it is hurt."""

import math

import numpy as np

import navai
from navai.demos._arena.game import ORB_REACH, Arena
from navai.demos.kit import FULL_HEALTH, Bot
from navai.demos.kit.player import Button
from navai.demos.kit.vectors import UP, Vector, flat, length, unit

_DECIDE_SECONDS, _REACTION_SECONDS, _STRAFE_SECONDS = 0.15, 0.45, 1.3
_BURST_ENDS, _BETWEEN_BURSTS = 0.6, (0.25, 0.6)  # The chance at each shot, and seconds.
_RANGE, _CLOSES_TO = 22.0, 12.0  # Metres.
_WEAK = 0.35 * FULL_HEALTH
_STRIDE = 2.0  # The room that a sidestep needs.


class Hunter(Bot):
    """Decides a few times a second, and acts on that in every step."""

    def __init__(self, game: Arena) -> None:
        super().__init__(game)
        self._game = game
        self._target: navai.Agent | None = None
        self._goal_place: Vector | None = None
        self._sidestep, self._side, self._mending = np.zeros(3), 1, False
        self._decide_at = self._fire_at = self._turn_at = 0.0

    def think(self) -> None:
        game, target = self._game, self._target
        if not game.agent.alive:
            return
        if game.time >= self._decide_at or (target is not None and not (target.exists and target.alive)):
            self._decide()
        if self._target is not None:
            self._fight(self._target)
        elif self._goal_place is not None and not self.go_to(self._goal_place, within=1.0):
            self.hold(Button.SPRINT if length(self._goal_place - self.player.feet) > _RANGE else Button.NONE)
        self._tend_guns()

    def _fight(self, target: navai.Agent) -> None:
        if self._mending and self._goal_place is not None:
            self.go_to(self._goal_place, within=1.0)
        elif target.distance_to(self.game.agent) > _CLOSES_TO:
            self.go_to(target.position, pace=0.8)
        elif self._sidestep.any():
            self.move(self._sidestep, 0.7)
        if self.game.time < self._fire_at:
            self.look_at(target.position + 0.7 * (target.eye_position - target.position))
        else:
            self.shoot_at(target)
        if any(cue.kind == "tracer" for cue in self.game.cues) and self.random.random() < _BURST_ENDS:
            self._fire_at = self.game.time + self.random.uniform(*_BETWEEN_BURSTS)

    def _decide(self) -> None:
        game, shooters = self._game, self._game.waves.shooters
        self._decide_at = game.time + _DECIDE_SECONDS
        self._mending = game.agent.health < (FULL_HEALTH if self._mending or not len(shooters) else _WEAK)
        self._choose_target(shooters)
        if self._mending or not len(shooters):
            beside = game.orb + ORB_REACH / 2 * unit(flat(self.player.feet - game.orb))
            self._goal_place = self.chart.nearest(beside - 1.5 * UP).point
        elif self._target is None:
            walks = self.chart.distances(self.player.feet, shooters.position)
            self._goal_place = shooters.position[walks.argmin()]
        if self._target is not None:
            self._sidestep = self._choose_sidestep(self._target)

    def _choose_target(self, shooters: navai.Agents) -> None:
        """The nearest in view, though it stays with the one that it has. A new one takes a moment to react to."""
        eye, last = self.player.eye, self._target
        offsets = shooters.position + 0.8 * (shooters.eye_position - shooters.position) - eye
        distances = np.linalg.norm(offsets, axis=1)
        seen = ~self.game.world.raycasts(eye, offsets, max_distance=distances, agents=False).hit & (distances < _RANGE)
        keeping = shooters.id == (last.id if last is not None and last.exists else 0)
        self._target = shooters[int(np.where(seen, distances * ~keeping, math.inf).argmin())] if seen.any() else None
        if self._target != last:
            self._fire_at = self.game.time + _REACTION_SECONDS

    def _choose_sidestep(self, target: navai.Agent) -> Vector:
        """Left and right by turns, where there is ground."""
        feet = self.game.mesh.nearest(self.player.feet).point
        across = self._side * _STRIDE * np.cross(unit(flat(target.position - feet)), UP)
        blocked = length(self.game.mesh.slide_point(feet, feet + across) - feet - across) > 0.5
        if blocked or self.game.time >= self._turn_at:
            self._side, self._turn_at = -self._side, self.game.time + self.random.uniform(0.5, 1) * _STRAFE_SECONDS
        return np.zeros(3) if blocked else across

    def _tend_guns(self) -> None:
        arsenal = self.game.arsenal
        slot, gun = next((slot, gun) for slot, gun in enumerate(arsenal.guns) if gun.loaded or gun.spare)
        if gun is not arsenal.gun:
            self.tap((Button.GUN_1, Button.GUN_2, Button.GUN_3)[slot])
        elif self._target is None and gun.loaded < gun.magazine / 2:
            self.tap(Button.RELOAD)
