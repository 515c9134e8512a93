"""The heist's screen: its sky, its sounds, and the order in which the rest is drawn."""

import math
from dataclasses import replace

import numpy as np

import navai
from navai.demos._stealth.game import Heist
from navai.demos._stealth.light import MOON_DIRECTION, MOON_LUX
from navai.demos._stealth.loot import Loot
from navai.demos._stealth.view import models, panels
from navai.demos._stealth.view.briefing import Briefing
from navai.demos._stealth.view.cordons import cordons_of
from navai.demos._stealth.view.locks import Locks
from navai.demos._stealth.view.minimap import Minimap
from navai.demos._stealth.view.noises import Noises
from navai.demos._stealth.view.people import Wardrobe
from navai.demos._stealth.view.signs import Signs
from navai.demos._stealth.view.things import Things
from navai.demos.kit import STEP, Cue
from navai.demos.kit.vectors import UP, Vector, approach, clamp, eased
from navai.demos.kit.view import Screen, Studio
from navai.demos.kit.view.hud import BLACK, CENTRE, WHITE, faded
from navai.inspector import Figures
from navai.inspector.render import Camera, Sky, transforms

_AMBIENT, _ALARM_AMBIENT = 0.145, 0.19
_STEPS_A_LOOK = 6
_BLINK_SECONDS, _SHOUT_SECONDS = 0.45, 0.8


class HeistScreen(Screen[Heist]):
    """Reads the game, and never changes it."""

    def __init__(self, game: Heist, studio: Studio) -> None:
        super().__init__(game, studio)
        night = replace(Sky.night(), sun_direction=MOON_DIRECTION, sun_intensity=MOON_LUX)
        self._sky = self.renderer.sky = replace(night, ambient_intensity=_AMBIENT, exposure=1.15)
        self._things, self._minimap = Things(game, studio), Minimap(game, self.hud)
        self._light, self._yaw, self._shouldered = game.light, game.player.yaw, 0.0
        self._locks, self._cordons = Locks(game, self.renderer, self.effects), cordons_of(game.layout)
        self._briefing, self._signs, self._noises = Briefing(game), Signs(game, self.hud), Noises(game, self.sound)
        self._cued_at = {"mask": -math.inf, "shout": -math.inf}
        self._unseen: tuple[navai.Agents, bool, navai.Agents] | None = None
        self._briefed_on = game.world.agents
        models.mask()  # Made now, and not in the middle of play.

    def make_figures(self) -> Figures:
        return Wardrobe().figures(self.game.world, self.studio.figure)

    def unseen(self, *, first_person: bool) -> navai.Agents:
        agents = self.game.world.agents
        if self._unseen is None or self._unseen[0] is not agents or self._unseen[1] != first_person:
            external = agents[agents.external & (first_person | (agents.id != self.game.agent.id))]
            self._unseen = agents, first_person, external
        return self._unseen[2]

    def stepped(self) -> None:
        super().stepped()
        game = self.game
        self._light = approach(self._light, game.light, 3 * STEP)
        self._shouldered = approach(self._shouldered, isinstance(game.hands.load, Loot), 4 * STEP)
        self._locks.stepped()
        for event in game.happened(navai.EventKind.FIRED):
            if event.agent.exists:
                self._shot(event.agent, np.array(event.point))
        if game.every(_STEPS_A_LOOK, 3):
            self._briefing.update()
        elif game.every(_STEPS_A_LOOK, 4):
            self._signs.update()
        elif game.every(_STEPS_A_LOOK, 5):
            self._noises.update(_STEPS_A_LOOK * STEP)

    def on_cue(self, cue: Cue) -> None:
        if cue.kind == "footstep" and self.game.player.stance != navai.Stance.RUN:
            self.sound.play(cue.kind, volume=0.55 - 0.35 * self.game.player.crouch)
            return
        super().on_cue(cue)
        if cue.kind in self._cued_at:
            self._cued_at[cue.kind] = self.game.time
            self.shake += 0.6
        elif cue.kind == "takedown":
            self.shake += 2.2
        elif cue.kind == "coin" and cue.at is not None:
            sparks = self.effects.spray(5, UP, 1.6)
            self.effects.particles.emit(cue.at, sparks, life=0.4, size=0.03, colour=(1, 0.85, 0.4), glow=4, gravity=5)

    def submit(self, camera: Camera, blend: float, *, first_person: bool = True) -> None:
        super().submit(camera, blend, first_person=first_person)
        game, self._yaw = self.game, camera.yaw
        self._things.submit(camera, (1 - blend) * STEP)
        self._locks.submit((1 - blend) * STEP)
        if not game.mask.on:
            self.renderer.add_batch(self._cordons.batch)
            if first_person and game.mask.progress:
                self._raise_mask(game.mask.progress)
        if first_person and self._shouldered and game.agent.alive:
            sway = math.sin(math.pi * game.player.stride)
            place = (-0.42 + 0.008 * sway, -0.95 + 0.42 * eased(self._shouldered) - 0.008 * abs(sway), -0.82)
            self.renderer.add_props(models.bag(), transforms(place, yaw=48, roll=10 + 2 * sway), in_view=True)
        if game.security.alarm_at is not None:
            glow = (0.5 + 0.5 * math.sin(5 * (game.time - game.security.alarm_at))) / (1 + bool(game.police.squads))
            red = (0.62 + 0.38 * glow, 0.72 - 0.42 * glow, 1 - 0.72 * glow)
            self.renderer.sky = replace(
                self._sky, ambient_colour=red, bounce_colour=red, ambient_intensity=_ALARM_AMBIENT
            )

    def draw_hud(self) -> None:
        game, hud, briefing = self.game, self.hud, self._briefing
        if self._briefed_on is not game.world.agents:  # Somebody whom a goal follows may have gone.
            self._briefed_on = game.world.agents
            briefing.update()
        masked, quiet = game.mask.on, game.security.alarm_at is None
        if game.player.crouch:
            hud.vignette((*BLACK, 0.3 * game.player.crouch), 130)
        self._draw_cues()
        goals = briefing.goals if masked or game.mask.trespass else briefing.goals + self._cordons.signs
        places = [goal.position for goal in goals]
        self._signs.draw(goals, places)
        self.readouts.armed = masked
        super().draw_hud()
        panels.draw_objectives(hud, briefing)
        if not masked:
            panels.draw_casing(hud, game)
        if not quiet:
            panels.draw_assault(hud, game, briefing.officers)
        elif masked or game.mask.trespass:
            panels.draw_light(hud, self._light)
        panels.draw_hands(hud, game, briefing.move)
        self._minimap.draw(briefing.goals, places[: len(briefing.goals)], self._yaw)
        panels.draw_status(hud, game, *briefing.status)

    def draw_ending(self, shown: float) -> None:
        super().draw_ending(shown)
        if self.game.outcome == "won":
            panels.draw_rating(self.hud, self.game, shown)

    def _raise_mask(self, progress: float) -> None:
        """It comes up to be seen, turns over, and closes on the eyes."""
        up, turned, closed = eased(progress / 0.35), eased((progress - 0.45) / 0.35), eased((progress - 0.7) / 0.3)
        place = (0.1 * (1 - turned), -0.42 + 0.36 * up + 0.05 * turned, -0.46 + 0.36 * closed)
        matrix = transforms(place, yaw=-105 + 195 * turned)
        self.renderer.add_props(models.mask(), matrix, emission=0.25, in_view=True)

    def _draw_cues(self) -> None:
        """The dark as the mask goes on, and the words of a shout."""
        hud, now = self.hud, self.game.time
        if (dark := 1 - (now - self._cued_at["mask"]) / _BLINK_SECONDS) > 0:
            hud.panel((0, 0), (hud.width, hud.height), faded(BLACK, dark**2), 0)
            hud.vignette(faded(BLACK, dark), 260)
        if (left := 1 - (now - self._cued_at["shout"]) / _SHOUT_SECONDS) > 0:
            hud.text((hud.middle[0], hud.height - 190), "GET DOWN!", 40, faded(WHITE, clamp(3 * left)), CENTRE)

    def _shot(self, shooter: navai.Agent, end: Vector) -> None:
        muzzle = shooter.eye_position - 0.3 * UP + 0.7 * shooter.facing
        self.effects.tracer(muzzle, end, (1.0, 0.5, 0.25))
        self.effects.light(muzzle, (1.0, 0.7, 0.35), 3, 0.06)
        self.effects.particles.emit(muzzle, np.zeros(3), life=0.06, size=0.28, colour=(1.0, 0.75, 0.4), glow=6)
        self.sound.play("enemy_shot", muzzle)
