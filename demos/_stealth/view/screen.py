"""The heist's screen: its sky, its sounds, and the order in which the rest is drawn."""

import math
from dataclasses import replace

import numpy as np

import navai
from navai.demos._stealth.fallen import takedown_victim
from navai.demos._stealth.game import Heist
from navai.demos._stealth.light import MOON_DIRECTION, MOON_LUX
from navai.demos._stealth.loot import Loot
from navai.demos._stealth.view import models, panels, signs
from navai.demos._stealth.view.minimap import Minimap
from navai.demos._stealth.view.things import Things
from navai.demos.kit import STEP, Cue
from navai.demos.kit.sound import Voice
from navai.demos.kit.vectors import UP, approach, eased, length
from navai.demos.kit.view import Screen, Studio
from navai.demos.kit.view.hud import BLACK
from navai.inspector import Figures
from navai.inspector.render import Camera, Sky, transforms

_AMBIENT = 0.105
_UNIFORM = (0.36, 0.47, 0.72)
_STRIDE, _EARSHOT = 0.95, 14.0  # Metres.


class HeistScreen(Screen[Heist]):
    """Reads the game, and never changes it."""

    def __init__(self, game: Heist, studio: Studio) -> None:
        super().__init__(game, studio)
        night = replace(Sky.night(), sun_direction=MOON_DIRECTION, sun_intensity=MOON_LUX)
        self._sky = self.renderer.sky = replace(night, ambient_intensity=_AMBIENT, exposure=1.15)
        self._things, self._minimap = Things(game, studio), Minimap(game, self.hud)
        self._light, self._yaw, self._shouldered = game.light, game.player.yaw, 0.0
        self._walked: dict[int, float] = {}
        self._status, self._can_take_down = panels.status_of(game), False
        self._siren: Voice | None = None

    def make_figures(self) -> Figures:
        return Figures(self.game.world, colour_by="team", colours={"npc": _UNIFORM}, character=self.studio.figure)

    def unseen(self, *, first_person: bool) -> navai.Agents:
        agents = self.game.world.agents
        unseen: navai.Agents = agents[agents.external & (first_person | (agents.id != self.game.agent.id))]
        return unseen

    def stepped(self) -> None:
        super().stepped()
        game = self.game
        self._light = approach(self._light, game.light, 3 * STEP)
        self._shouldered = approach(self._shouldered, isinstance(game.hands.load, Loot), 4 * STEP)
        for event in game.happened(navai.EventKind.FIRED):
            self._shot_from(event.agent)
        if game.every(6, 3):
            self._status, self._can_take_down = (
                panels.status_of(game),
                takedown_victim(game, game.security.guards) is not None,
            )
        elif game.every(6, 5) and self.sound.audible:
            self._guards_footsteps(6 * STEP)

    def on_cue(self, cue: Cue) -> None:
        if cue.kind == "footstep" and self.game.player.stance != navai.Stance.RUN:
            self.sound.play(cue.kind, volume=0.55 - 0.35 * self.game.player.crouch)
            return
        super().on_cue(cue)
        if cue.kind == "takedown":
            self.shake += 2.2
        elif cue.kind == "coin" and cue.at is not None:
            sparks = self.effects.spray(5, UP, 1.6)
            self.effects.particles.emit(cue.at, sparks, life=0.4, size=0.03, colour=(1, 0.85, 0.4), glow=4, gravity=5)

    def submit(self, camera: Camera, blend: float, *, first_person: bool = True) -> None:
        super().submit(camera, blend, first_person=first_person)
        game, self._yaw = self.game, camera.yaw
        self._things.submit(camera, (1 - blend) * STEP)
        if first_person and self._shouldered and game.agent.alive:
            sway = math.sin(math.pi * game.player.stride)
            place = (-0.42 + 0.008 * sway, -0.95 + 0.42 * eased(self._shouldered) - 0.008 * abs(sway), -0.82)
            self.renderer.add_props(models.bag(), transforms(place, yaw=48, roll=10 + 2 * sway), in_view=True)
        if game.security.alarm_at is not None:
            glow = 0.5 + 0.5 * math.sin(5 * (game.time - game.security.alarm_at))
            red = (0.62 + 0.38 * glow, 0.72 - 0.42 * glow, 1 - 0.72 * glow)
            self.renderer.sky = replace(self._sky, ambient_colour=red, bounce_colour=red)

    def draw_hud(self) -> None:
        game, hud, goals = self.game, self.hud, signs.goals_of(self.game)
        if game.player.crouch:
            hud.vignette((*BLACK, 0.3 * game.player.crouch), 130)
        signs.draw_goals(hud, game, goals)
        super().draw_hud()
        panels.draw_objectives(hud, game)
        panels.draw_light(hud, self._light)
        panels.draw_hands(hud, game, can_take_down=self._can_take_down)
        self._minimap.draw(goals, self._yaw)
        panels.draw_status(hud, game, *self._status)
        signs.draw_meters(hud, game)
        if game.security.alarm_at is not None and (self._siren is None or self._siren.stopped):  # As a pause stops it.
            self._siren = self.sound.loop("alarm", volume=0.45)

    def draw_ending(self, shown: float) -> None:
        super().draw_ending(shown)
        if self._siren is not None:
            self._siren.stop()
        if self.game.outcome == "won":
            panels.draw_rating(self.hud, self.game, shown)

    def _shot_from(self, guard: navai.Agent) -> None:
        muzzle = guard.position + 1.3 * UP + 0.7 * guard.facing
        self.effects.tracer(muzzle, self.game.player.eye - 0.4 * UP, (1.0, 0.5, 0.25))
        self.effects.light(muzzle, (1.0, 0.7, 0.35), 3, 0.06)
        self.effects.particles.emit(muzzle, np.zeros(3), life=0.06, size=0.28, colour=(1.0, 0.75, 0.4), glow=6)
        self.sound.play("enemy_shot", muzzle)

    def _guards_footsteps(self, dt: float) -> None:
        """A thief listens for them."""
        guards = self.game.security.guards
        for guard in guards[guards.alive & (guards.distance_to(self.game.agent) < _EARSHOT)]:
            walked = self._walked.get(guard.id, 0.0) + dt * length(guard.velocity)
            self._walked[guard.id] = walked % _STRIDE
            if walked >= _STRIDE:
                self.sound.play("footstep", guard.position, volume=1.3, pitch=0.8)
