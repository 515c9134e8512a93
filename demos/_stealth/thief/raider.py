"""The loud way."""

import numpy as np

import navai
from navai.demos._stealth.game import Heist
from navai.demos._stealth.locks import Handle
from navai.demos._stealth.thief.errands import Errand, Errands
from navai.demos.kit import Bot, Usable
from navai.demos.kit.player import Button
from navai.demos.kit.vectors import UP, Vector, flat, length, unit

STEPS_A_GLANCE = 6

_FIGHTING_RANGE, _LADEN_RANGE = 24.0, 11.0  # Metres within which he stops to shoot; and drops a bag to.
_SHAKEN, _STEADY = 50.0, 90.0  # Health at which he hides, and comes out again.
_COVER_RADIUS, _COVER_SAMPLES, _COVER_SECONDS = 8.0, 40, 1.5
_MASKING_RANGE = 5.0


class Raider(Bot):
    """Walks in as far as a visitor may, masks up, shouts the public down, drills the vault and shoots his way out."""

    game: Heist

    def __init__(self, game: Heist) -> None:
        super().__init__(game)
        self.areas, self.chart, self.errands = game.layout.no_drops, game.layout.blueprint, Errands(game)
        self.thing: Usable | None = None
        self.place = game.player.feet
        self.enemy: navai.Agent | None = None
        self._cover: Vector | None = None
        self._cover_until, self._hiding = 0.0, False

    def think(self) -> None:
        game = self.game
        if game.every(STEPS_A_GLANCE, 4):
            self._look_about()
        if not game.mask.on:
            near = self.thing is not None and length(self.place - self.player.feet) < _MASKING_RANGE
            if game.mask.trespass or near or game.security.calls:
                self.hold(Button.FIRE)
            else:
                self.run_errand()
            return
        self._ready_the_gun()
        enemy = self.enemy if self.enemy is not None and self.enemy.exists and self.enemy.alive else None
        if self._cover is not None and self.go_to(self._cover):
            self.hold(Button.CROUCH)
        if enemy is not None and game.hands.load is None:
            self._fire_on(enemy)
        elif enemy is not None and length(enemy.position - self.player.feet) < _LADEN_RANGE:
            self.tap(Button.THROW)
        elif self._cover is None:
            self.hold(Button.SPRINT)
            self.run_errand()

    def errand(self) -> Errand:
        """What to do next."""
        return self.errands.next(self.thing)

    def run_errand(self) -> None:
        """Straight there, opening any door on the way."""
        if (handle := self._door_ahead()) is not None:
            self.use(handle, self.player.feet)
        elif self.thing is not None:
            self.use(self.thing, self.place)
        else:
            self.go_to(self.place)

    def _door_ahead(self) -> Handle | None:
        game, feet = self.game, self.player.feet
        for handle in game.handles:
            if not (handle.door.wanted or handle.locked) and length(handle.position - self.player.eye) < 1.8:
                corners = self.chart.find_path(feet, self.place).points[:5]
                if len(corners) > 1 and not game.mesh.walk_lines(corners[:-1], corners[1:]).clear.all():
                    return handle
        return None

    def _look_about(self) -> None:
        game = self.game
        self.thing, self.place = self.errand()
        if not game.mask.on:
            return
        enemies = navai.Agents.of([game.security.guards, game.police.officers])
        enemies = enemies[enemies.alive & (enemies.distance_to(game.agent) < _FIGHTING_RANGE)]
        in_sight = enemies[game.in_the_open(enemies.sight_points[:, 0])] if len(enemies) else enemies
        if self.enemy is None or self.enemy not in in_sight:
            self.enemy = in_sight[int(in_sight.distance_to(game.agent).argmin())] if len(in_sight) else None
        self._hiding = game.agent.health < (_STEADY if self._hiding else _SHAKEN)
        waiting = self.thing is None and game.hands.load is None and bool(game.wanted)
        if not (len(enemies) and (self._hiding or (waiting and length(self.place - self.player.feet) < _COVER_RADIUS))):
            self._cover = None
        elif game.time >= self._cover_until:
            self._cover, self._cover_until = self._find_cover(enemies), game.time + _COVER_SECONDS
        if game.security.alarm_at is None and (game.crowd.in_earshot().state != "cowering").any():
            self.tap(Button.MELEE)

    def _find_cover(self, enemies: navai.Agents) -> Vector:
        """A near place at which few of them could shoot him while he crouches."""
        game, feet, seed = self.game, self.player.feet, int(self.random.integers(2**31))
        places = game.mesh.random_points(_COVER_SAMPLES, seed=seed, centre=feet, radius=_COVER_RADIUS)
        places = np.vstack([feet if self._cover is None else self._cover, places])
        heads = np.repeat(places + 0.95 * UP, len(enemies), axis=0)
        ways = np.tile(enemies.eye_position, (len(places), 1)) - heads + 1e-6
        reaches = np.linalg.norm(ways, axis=1)
        shielded = game.world.raycasts(heads, ways, max_distance=reaches, agents=False).hit
        danger = (12 * ~shielded + np.maximum(8 - reaches, 0)).reshape(len(places), -1).sum(axis=1)
        best: Vector = places[(danger + game.mesh.distances(feet, places, max_distance=2 * _COVER_RADIUS)).argmin()]
        return best

    def _ready_the_gun(self) -> None:
        arsenal = self.game.arsenal
        pistol, rifle = arsenal.guns
        if arsenal.gun is not (gun := rifle if rifle.loaded or rifle.spare else pistol):
            self.tap(Button.GUN_2 if gun is rifle else Button.GUN_1)
        elif self.enemy is None and gun.loaded < gun.magazine / 2:
            self.tap(Button.RELOAD)

    def _fire_on(self, enemy: navai.Agent) -> None:
        """But never through a visitor."""
        game, eye = self.game, self.player.eye
        way, visitors = enemy.position - self.player.feet, game.crowd.visitors
        offsets = visitors[visitors.alive & (visitors.stance != navai.Stance.CROUCH)].position - self.player.feet
        along = offsets @ unit(way)
        off = np.linalg.norm(offsets - along[:, None] * unit(way), axis=1)
        if game.arsenal.lowered or ((along > 0) & (along < length(way) + 8) & (off < 0.8)).any():
            self.look_at(enemy.eye_position)
            self.move(np.cross(flat(enemy.position - eye), UP))
        else:
            self.shoot_at(enemy)
