"""How Zombies looks and sounds."""

import dataclasses
import math
from collections import deque
from typing import Generic, TypeVar

import numpy as np

import navai
from navai.demos._zombies.game import Survival, Zombies
from navai.demos._zombies.horde import HOLD_SECONDS, Horde
from navai.demos._zombies.planks import Planks
from navai.demos._zombies.racks import Racks
from navai.demos._zombies.rounds import LAST_ROUND, RUNS_FROM
from navai.demos.kit import STEP, Cue
from navai.demos.kit.vectors import UP, Vector, clamp, length
from navai.demos.kit.view import Screen, Studio
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, GREEN, GREY, MARGIN, RED, RIGHT, WHITE, Colour, faded
from navai.demos.kit.view.readouts import bearing_to
from navai.inspector import Figures
from navai.inspector.render import Camera, Sky

SurvivalT = TypeVar("SurvivalT", bound=Survival)

_RAGS = np.array(
    [
        (0.36, 0.40, 0.50),
        (0.48, 0.38, 0.27),
        (0.33, 0.43, 0.36),
        (0.62, 0.60, 0.54),
        (0.42, 0.30, 0.42),
        (0.26, 0.27, 0.30),
        (0.58, 0.48, 0.26),
    ]
)
_RUNNER = (0.72, 0.16, 0.12)
_EARTH, _BILE = (0.25, 0.19, 0.13), (0.45, 0.95, 0.15)
_GAIN_SECONDS = 1.0
_LISTENING_STEPS = 10
_STRAGGLERS = 2
_HAMMER, _SKULL = "\uf6e3", "\uf54c"


def _clothes(agents: navai.Agents) -> Vector:
    return np.where((agents.max_speed > RUNS_FROM)[:, None], _RUNNER, _RAGS[agents.id % len(_RAGS)])


class SurvivalScreen(Screen[SurvivalT], Generic[SurvivalT]):
    """What the rounds and the horde share."""

    def __init__(self, game: SurvivalT, studio: Studio) -> None:
        super().__init__(game, studio)
        self._planks, self._racks = Planks(game, studio), Racks(game, studio)
        self._gains: deque[tuple[float, int]] = deque(maxlen=6)
        self._nearest, self._threatened = game.zombies[:0], False

    def make_figures(self) -> Figures:
        return Figures(self.game.world, colour_by=_clothes, character=self.studio.figure)

    def stepped(self) -> None:
        super().stepped()
        game = self.game
        self._planks.stepped()
        for zombie in game.crossings.tearing:
            self.figures.attack(zombie)
        for event in game.happened(navai.EventKind.SWUNG):
            self.sound.play("swipe", event.agent.position + UP)
        if round(game.time / STEP) % _LISTENING_STEPS == 0:
            self._listen()
        if len(bile := game.world.projectiles):
            drips = self.effects.spray(len(bile), -UP, 0.5)
            self.effects.particles.emit(bile, drips, life=0.3, size=0.16, colour=_BILE, glow=1.5, growth=-0.4)

    def on_cue(self, cue: Cue) -> None:
        super().on_cue(cue)
        emit, spray = self.effects.particles.emit, self.effects.spray
        if cue.kind == "points":
            merges = self._gains and self.game.time - self._gains[-1][0] < 0.3
            when, points = self._gains.pop() if merges else (self.game.time, 0)
            self._gains.append((when, points + round(cue.value)))
        elif cue.kind == "rise" and cue.at is not None:
            emit(cue.at, spray(26, UP, 5, 0.35), life=0.9, size=0.09, colour=_EARTH, gravity=10)
            emit(cue.at + UP / 2, spray(8, UP, 1.2), life=1.4, size=0.9, colour=(*_EARTH, 0.7), drag=1, growth=0.6)
        elif cue.kind == "plank_break" and cue.at is not None and cue.towards is not None:
            splinters = spray(14, -0.3 * cue.towards, 3.5)
            emit(cue.at, splinters, life=0.8, size=0.025, colour=(0.7, 0.55, 0.35), gravity=9, trail=0.03)

    def submit(self, camera: Camera, blend: float, *, first_person: bool = True) -> None:
        super().submit(camera, blend, first_person=first_person)
        self._planks.submit()
        self._racks.submit()

    def draw_hud(self) -> None:
        super().draw_hud()
        hud, game = self.hud, self.game
        right = hud.width - MARGIN
        width = hud.text((right, MARGIN + 18), f"{game.wallet.points:,}", 40, GOLD, RIGHT)
        hud.text((right, MARGIN + 50), f"SCORE {game.wallet.score:,}    KILLS {game.kills:,}", 14, GREY, RIGHT)
        for when, points in self._gains:
            if (age := (game.time - when) / _GAIN_SECONDS) < 1:
                place = right - width - 14 - 230 * age, MARGIN + 18
                hud.text(place, f"+{points}", 19, faded(GOLD if points > 10 else WHITE, 2 - 2 * age), RIGHT)
        self._warn_of_those_behind()
        self._racks.label()

    def _listen(self) -> None:
        """Find the nearest few, and let one of them groan."""
        zombies, random = self.game.zombies, self.effects.random
        self._nearest = zombies[np.argsort(zombies.distance_to(self.game.agent))[:8]]
        self._threatened = bool(self.game.in_the_open(self._nearest.eye_position).any())
        if len(zombies) and random.random() < _LISTENING_STEPS * STEP * min(0.3 + 0.15 * len(zombies), 2.5):
            zombie = self._nearest[int(random.integers(len(self._nearest)))]
            self.sound.play("groan", zombie.eye_position, pitch=(1.8 / zombie.height) ** 1.5)

    def _warn_of_those_behind(self) -> None:
        game = self.game
        for position in self._nearest[self._nearest.exists].position:
            nearness = (3.5 - length(position - game.player.feet)) / 2.5
            if nearness > 0 and abs(bearing := bearing_to(game, position)) > 55:
                self.hud.arrow(bearing, 175, faded(WHITE, nearness), 11)


class ZombiesScreen(SurvivalScreen[Zombies]):
    """Night, by torchlight, with marks on the nearest window under attack and on a round's last zombies."""

    def submit(self, camera: Camera, blend: float, *, first_person: bool = True) -> None:
        super().submit(camera, blend, first_person=first_person)
        # From behind the head, it does not dazzle on what is close.
        torch = camera.position + 0.1 * camera.up - 1.2 * camera.forward
        self.renderer.add_lights(
            torch, colour=(1, 0.95, 0.85), intensity=7, range=22, direction=camera.forward, cone=44
        )

    def draw_hud(self) -> None:
        super().draw_hud()
        hud, rounds = self.hud, self.game.rounds
        x = MARGIN + hud.text((MARGIN, MARGIN + 26), str(max(rounds.number, 1)), 76, RED) + 14
        hud.text((x, MARGIN + 8), "ROUND" + (f" OF {LAST_ROUND}" if rounds.number <= LAST_ROUND else ""), 16, GREY)
        status = f"Next in {math.ceil(rounds.pause)}" if rounds.pause else f"{rounds.left} left"
        hud.text((x, MARGIN + 36), status, 26, GREEN if rounds.pause else WHITE)
        eye = self.game.player.eye
        windows = [barricade.position for barricade in self.game.crossings.barricades.values() if barricade.attacked]
        # With zombies in the room, a window is the lesser worry.
        if windows and not self._threatened:
            self._mark(min(windows, key=lambda point: length(point - eye)), _HAMMER, faded(GOLD, 0.9))
        if not rounds.waiting and len(zombies := self.game.zombies) <= _STRAGGLERS:
            for head in (heads := zombies.eye_position)[~self.game.in_the_open(heads)]:
                self._mark(head, _SKULL, faded(RED, 0.85))

    def _mark(self, point: Vector, icon: str, colour: Colour) -> None:
        """An icon over a place, through walls; or towards it, if it is out of view."""
        if length(point - self.game.player.eye) < 5:
            return
        (place,), (shown,) = self.hud.project(point)
        if not shown:
            bearing = bearing_to(self.game, point)
            place = self.hud.around(bearing, 235)
            self.hud.arrow(bearing, 256, colour, 10)
        self.hud.disc((place[0], place[1]), 17, faded(BLACK, 0.6 * colour[3]))
        self.hud.text((place[0], place[1]), icon, 18, colour, CENTRE, "regular")


class HordeScreen(SurvivalScreen[Horde]):
    """Dusk, so that the whole crowd can be seen."""

    def __init__(self, game: Horde, studio: Studio) -> None:
        super().__init__(game, studio)
        self.renderer.sky = dataclasses.replace(Sky.dusk(), fog_distance=260)

    def draw_hud(self) -> None:
        super().draw_hud()
        hud, game = self.hud, self.game
        hud.panel((MARGIN - 12, MARGIN - 10), (290, 78), faded(BLACK, 0.55), 8)
        figures = (f"{len(game.world.agents):,}", "AGENTS"), (f"{1000 * game.step_seconds:.1f} ms", "WORLD STEP")
        for column, (value, name) in enumerate(figures):
            hud.text((MARGIN + 4 + 130 * column, MARGIN + 18), value, 38)
            hud.text((MARGIN + 5 + 130 * column, MARGIN + 50), name, 14, GREY)
        if game.holding:
            hud.text((hud.middle[0], MARGIN + 8), f"HOLD OUT  {math.ceil(HOLD_SECONDS - game.time)}", 24, WHITE, CENTRE)
            hud.bar((hud.middle[0] - 110, MARGIN + 28), (220, 5), clamp(game.time / HOLD_SECONDS), GOLD)
