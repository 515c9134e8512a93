"""How Arena looks and sounds."""

import dataclasses
from collections import deque

import numpy as np

import navai
from navai.demos._arena import display
from navai.demos._arena.appearance import ORB_COLOUR, DoorLamps, Flames, Orb
from navai.demos._arena.game import Arena
from navai.demos.kit import STEP, Cue
from navai.demos.kit.vectors import UP, Vector
from navai.demos.kit.view import Screen, Studio
from navai.inspector import Figures
from navai.inspector.render import Camera, Sky

_UNIFORMS = np.array([(1.0, 0.85, 0.1), (0.3, 1.0, 0.35), (0.8, 0.4, 1.0)])  # None is of brick or steel.
_BOLT, _EMBER = (1.0, 0.25, 0.15), (1.0, 0.5, 0.12)
_BEAM_SECONDS = 0.25  # The trace that a bolt leaves, which shows where it came from.
_INDOORS = dataclasses.replace(Sky.night(), ambient_intensity=0.2, sun_intensity=0.9, sun_direction=(0.3, 0.9, -0.25))


class ArenaScreen(Screen[Arena]):
    """Fire, lamps and tracers in a dark place."""

    def __init__(self, game: Arena, studio: Studio) -> None:
        super().__init__(game, studio)
        if studio.level.appearance().lights:
            self.renderer.sky = _INDOORS
        self._flames, self._lamps, self._orb = Flames(game), DoorLamps(game), Orb(game.orb)
        self._fell_at = -np.inf
        self._beams: deque[tuple[float, Vector, Vector]] = deque(maxlen=8)

    def make_figures(self) -> Figures:
        return Figures(self.game.world, colour_by=self._uniforms, character=self.studio.figure)

    def stepped(self) -> None:
        super().stepped()
        game, effects = self.game, self.effects
        for event in game.happened(navai.EventKind.FIRED):
            if event.agent.exists:
                self._shot(event.agent, np.array(event.point))
        if game.healing:
            towards = game.player.eye - 0.5 * UP - game.orb
            motes = effects.spray(1, towards, 3, 0.3)
            effects.particles.emit(game.orb, motes, life=0.5, size=0.03, colour=ORB_COLOUR, glow=3, trail=0.04)

    def on_cue(self, cue: Cue) -> None:
        super().on_cue(cue)
        effects = self.effects
        if cue.kind == "arrival" and cue.at is not None:
            sparks = effects.spray(40, UP, 3.5)
            effects.particles.emit(cue.at, sparks, life=0.8, size=0.03, colour=_BOLT, glow=4, drag=2, trail=0.06)
        elif cue.kind == "fall":
            self._fell_at = self.game.time
            self.sound.play("hurt")

    def submit(self, camera: Camera, blend: float, *, first_person: bool = True) -> None:
        super().submit(camera, blend, first_person=first_person)
        time, eye = self.game.time - (1 - blend) * STEP, np.asarray(camera.position)
        self._flames.submit(self.renderer, time, eye)
        self._lamps.submit(self.renderer, eye)
        self._orb.submit(self.renderer, time, camera)
        for fired_at, *ends in self._beams:
            if (left := 1 - (self.game.time - fired_at) / _BEAM_SECONDS) > 0:
                self.renderer.add_lines([ends], (1.0, 0.45, 0.3, left), width=1 + 2 * left)
        for platform in self.game.platforms:
            matrix = np.eye(4)
            matrix[:3, 3] = platform.offset((1 - blend) * STEP)
            self.studio.set_node(platform.node, transform=matrix)

    def draw_hud(self) -> None:
        game, hud = self.game, self.hud
        if game.respawn_at is not None:
            display.draw_death(hud, game, game.respawn_at)
            return
        if (burn := 1 - 2 * (game.time - self._fell_at)) > 0:
            hud.panel((0, 0), (hud.width, hud.height), (*_EMBER, 0.8 * burn), 0)
        if game.healing:
            hud.vignette((*ORB_COLOUR, 0.16), 130)
        super().draw_hud()
        display.draw_score(hud, game)
        if game.course.zone is None:
            display.draw_compass(hud, game)
        display.draw_lesson(hud, game)
        if game.waves.next_at is not None and game.waves.number:
            display.draw_victory(hud, game, game.waves.next_at)

    def _uniforms(self, agents: navai.Agents) -> Vector:
        return np.tile(_UNIFORMS[(self.game.waves.number - 1) % len(_UNIFORMS)], (len(agents), 1))

    def _shot(self, shooter: navai.Agent, end: Vector) -> None:
        """A flash at the muzzle, and a bolt that lights the walls on its way."""
        muzzle = shooter.eye_position - 0.4 * UP + 0.8 * shooter.facing
        self.sound.play("enemy_shot", muzzle)
        self.effects.particles.emit(muzzle, np.zeros((1, 3)), life=0.07, size=0.26, colour=_EMBER, glow=3)
        self.effects.light(muzzle + 0.5 * shooter.facing, _EMBER, 4, 0.07)
        self.effects.tracer(muzzle, end, _BOLT, glow=3)
        self._beams.append((self.game.time, muzzle, end))
