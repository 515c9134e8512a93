"""Drawing the ways into the vault, and what guards wear: safes, the drill, keycards and pagers."""

import math

import numpy as np

from navai.demos._stealth.game import Heist
from navai.demos._stealth.locks import Lock
from navai.demos._stealth.view import models
from navai.demos._stealth.view.symbols import ORANGE
from navai.demos.kit.vectors import UP, Vector, angles_of
from navai.demos.kit.view.effects import WARM, Effects
from navai.demos.kit.view.hud import GREEN, RED
from navai.inspector.render import Renderer, transforms

_ON_THE_BELT = np.array([0.07, 0.8, 0.155])  # Right, up and behind, in metres.
_DRILL_TRAVEL = 0.14
_SAFE_HINGE = np.array([-0.68, 0, 0, 1])


class Locks:
    """Call `stepped` after each step, and `submit` in each frame."""

    def __init__(self, game: Heist, renderer: Renderer, effects: Effects) -> None:
        self._game, self._renderer, self._effects = game, renderer, effects
        self._faces = {lock: _placed(lock.fixture.position, lock.fixture.facing) for lock in game.locks}
        models.drill(), models.drill_rig(), models.pager()  # Made now, and not in the middle of play.

    def stepped(self) -> None:
        """Sparks from a drill that is running, and smoke from one that has jammed."""
        emit, spray = self._effects.particles.emit, self._effects.spray
        for lock in self._game.locks if self._game.every(4) else ():
            at, out = lock.fixture.position, lock.fixture.facing
            if lock.state == "drilling":
                sparks = spray(5, 0.5 * out, 4)
                emit(at + 0.03 * out, sparks, life=0.5, size=0.014, colour=WARM, glow=5, gravity=7, trail=0.03)
            elif lock.state == "jammed" and self._game.every(12):
                emit(
                    at + 0.4 * out, spray(1, UP, 0.7, 0.2), life=1.6, size=0.2, colour=(0.6, 0.6, 0.6, 0.5), growth=0.3
                )

    def submit(self, behind: float) -> None:
        """Add them all, as they were some seconds before the last step."""
        game, renderer = self._game, self._renderer
        for lock, face in self._faces.items():
            if lock.door is None:
                self._safe(lock, face)
            if lock.state in ("drilling", "jammed"):
                self._drill(lock, face)
        for holder in (card.holder for card in game.keycards if card.holder.exists):
            if holder.alive:
                matrix = _placed(holder.position - behind * holder.velocity, holder.facing)
                matrix[:3, 3] += matrix[:3, :3] @ _ON_THE_BELT
            else:
                matrix = transforms(holder.position + 0.3 * UP, pitch=-90)[0]
            renderer.add_props(models.keycard(), matrix, emission=0.9)
        for pager in game.pagers.ringing:
            renderer.add_props(models.pager(), transforms(pager.position + 0.14 * UP, yaw=30))
            if math.sin(game.time * (9 if pager.left > 4 else 20)) > 0:
                renderer.add_particles(pager.position + 0.2 * UP, 0.2, ORANGE, glow=2)
                renderer.add_lights(pager.position + 0.6 * UP, colour=ORANGE, intensity=1.5, range=3)

    def _safe(self, lock: Lock, face: Vector) -> None:
        self._renderer.add_props(models.safe(), face)
        swung = transforms(_SAFE_HINGE[:3], yaw=110 * (lock.state == "open"))[0]
        self._renderer.add_props(models.safe_door(), face @ swung)

    def _drill(self, lock: Lock, face: Vector) -> None:
        renderer, time, running = self._renderer, self._game.time, lock.state == "drilling"
        motor, out = face.copy(), lock.fixture.facing
        motor[:3, 3] -= (_DRILL_TRAVEL * lock.drilled + 0.004 * running * math.sin(90 * time)) * out
        renderer.add_props(models.drill_rig(), face)
        renderer.add_props(models.drill(), motor, emission=0.06)
        lamp, blinking = motor[:3, 3] + 0.52 * out + 0.16 * UP, math.sin(9 * time) > 0
        if running or blinking:
            renderer.add_particles(lamp, 0.09, GREEN if running else RED, glow=3)
            colour, strength = (WARM, round(2 + math.sin(47 * time), 1)) if running else (RED, 2.0)
            renderer.add_lights(lamp + 0.3 * UP, colour=colour, intensity=strength, range=5)


def _placed(position: Vector, facing: Vector) -> Vector:
    matrix: Vector = transforms(position, yaw=angles_of(facing)[0])[0]
    return matrix
