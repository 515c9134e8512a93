"""The parts of the HUD that every game has: sights, health, ammunition, the prompt, harm and messages."""

import math
from collections import deque

from navai.demos.kit.cues import Cue
from navai.demos.kit.game import FULL_HEALTH, STEP, Game
from navai.demos.kit.vectors import Vector, angles_of, approach, clamp, wrapped
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, GREY, MARGIN, RED, RIGHT, WHITE, Hud, faded

_MARKER_SECONDS, _HURT_SECONDS, _BANNER_SECONDS, _NOTICE_SECONDS = 0.22, 1.1, 3.0, 3.5
_MOST_PIPS, _MOST_ARCS = 30, 8
_HEART = "\uf004"


def bearing_to(game: Game, point: Vector) -> float:
    """Degrees clockwise from straight ahead."""
    return wrapped(game.player.yaw - angles_of(point - game.player.feet)[0])


class Readouts:
    """Remembers recent cues, and draws each part of the HUD.

    Attributes:
        armed: Whether the guns are shown.
    """

    def __init__(self, game: Game, hud: Hud) -> None:
        self._game, self._hud, self.armed = game, hud, True
        self._latest = {kind: (-math.inf, Cue(kind)) for kind in ("hit", "kill", "banner")}
        self._wounds: deque[tuple[float, Cue]] = deque(maxlen=6)
        self._notices: deque[tuple[float, Cue]] = deque(maxlen=4)
        self._health_trail = 1.0

    def stepped(self) -> None:
        """Take in a step's cues."""
        game = self._game
        for cue in game.cues:
            if cue.kind in self._latest:
                self._latest[cue.kind] = game.time, cue
            elif cue.kind in ("hurt", "notice"):
                (self._wounds if cue.kind == "hurt" else self._notices).append((game.time, cue))
        health = game.agent.health / FULL_HEALTH
        self._health_trail = max(approach(self._health_trail, health, 0.3 * STEP), health)

    def draw(self) -> None:
        """All the parts."""
        self.harm()
        self.sights()
        self.health()
        self.ammunition()
        self.prompt()
        self.messages()

    def harm(self) -> None:
        """Red edges, which beat when health is low, and an arc on the side that each blow came from."""
        game, hud = self._game, self._hud
        fresh = [(1 - (game.time - when) / _HURT_SECONDS, cue) for when, cue in self._wounds]
        weakness = clamp(1 - game.agent.health / (0.55 * FULL_HEALTH)) * (0.75 + 0.25 * math.sin(7 * game.time))
        blows = [min(0.15 + cue.value / 40, 0.55) * max(left, 0) ** 2 for left, cue in fresh]
        if (strength := max([0.7 * weakness, *blows])) > 0.01:
            hud.vignette((0.55, 0.0, 0.0, strength))
        for left, cue in fresh:
            if left > 0 and cue.towards is not None:
                bearing = bearing_to(game, cue.towards)
                hud.arc(hud.middle, 130, faded(RED, 1.5 * left), bearing - 20, 40, width=7)
                hud.arrow(bearing, 133, faded(RED, 1.5 * left))

    def awareness(self) -> None:
        """An arc towards each agent that has noticed the player, which fills with its meter. `draw` leaves it out."""
        game, hud, agents = self._game, self._hud, self._game.world.agents
        noticing = agents[agents.alive & (agents.awareness > 0.01)]
        for agent in noticing[(-noticing.awareness).argsort()[:_MOST_ARCS]]:
            if agent.target in (None, game.agent):
                bearing, meter = bearing_to(game, agent.position), agent.awareness
                hud.arc(hud.middle, 190, faded(BLACK, 0.55), bearing - 13, 26, 10)
                hud.arc(hud.middle, 190, RED if meter >= 1 else GOLD, bearing - 12.5 * meter, 25 * meter, 6)

    def sights(self) -> None:
        """A cross that opens with the gun's spread and recoil, and a mark for each hit."""
        hud, arsenal = self._hud, self._game.arsenal
        hud.disc(hud.middle, 2.6, faded(BLACK, 0.5))
        hud.disc(hud.middle, 1.6, WHITE)
        if arsenal.gun and not (arsenal.lowered or arsenal.reloading):
            gap = 5 + 4.5 * arsenal.gun.spread + 3 * arsenal.kick
            for angle in (0, 90, 180, 270):
                hud.line(hud.around(angle, gap), hud.around(angle, gap + 7), faded(WHITE, 0.85))
        for kind, colour, reach in (("hit", WHITE, 16), ("kill", RED, 22)):
            if (left := 1 - (self._game.time - self._latest[kind][0]) / _MARKER_SECONDS) > 0:
                for angle in (45, 135, 225, 315):
                    hud.line(hud.around(angle, 9), hud.around(angle, reach + 4 * left), faded(colour, 2 * left), 3)

    def health(self) -> None:
        """In the bottom left corner."""
        hud, health = self._hud, self._game.agent.health
        y, colour = hud.height - MARGIN - 8, WHITE if health > 0.35 * FULL_HEALTH else RED
        hud.text((MARGIN, y), _HEART, 22, RED, font="regular")
        hud.bar((MARGIN + 34, y - 6), (200, 12), health / FULL_HEALTH, colour, self._health_trail)
        hud.text((MARGIN + 246, y), str(math.ceil(health)), 24, colour)

    def ammunition(self) -> None:
        """In the bottom right corner, with a pip for each round and the other guns above."""
        hud, arsenal = self._hud, self._game.arsenal
        if (gun := arsenal.gun) is None or not self.armed:
            return
        right, y = hud.width - MARGIN, hud.height - MARGIN - 34
        spare = "\u221e" if math.isinf(gun.spare) else f"{gun.spare:.0f}"
        x = right - hud.text((right, y + 5), f" / {spare}", 24, GREY if gun.spare else RED, RIGHT)
        x -= hud.text((x, y), str(gun.loaded), 44, WHITE if gun.loaded > gun.magazine / 4 else RED, RIGHT)
        hud.text((x - 14, y + 7), gun.name.upper(), 17, GREY, RIGHT)
        pips = min(gun.magazine, _MOST_PIPS)
        pitch = min(180 / pips, 15)
        full = min(math.ceil(pips * gun.loaded / gun.magazine), pips)
        colours = [GOLD] * full + [faded(WHITE, 0.18)] * (pips - full)
        hud.pips((right - pitch + 2, y + 26), (pitch - 2, 9), -pitch, colours)
        others = [(slot, other) for slot, other in enumerate(arsenal.guns, 1) if other is not gun]
        for row, (slot, other) in enumerate(reversed(others)):
            width = hud.key((right, y - 42 - 26 * row), str(slot), 12, RIGHT)
            hud.text((right - width - 8, y - 42 - 26 * row), other.name.upper(), 14, GREY, RIGHT)
        if arsenal.reloading:
            hud.arc(hud.middle, 15, faded(WHITE, 0.8), 0, 360 * (1 - arsenal.reloading / gun.reload_seconds))

    def prompt(self) -> None:
        """What the interact button would do. The key is left out if it would be refused."""
        hud, interaction = self._hud, self._game.interaction
        if interaction.target is None or (prompt := interaction.prompt) is None:
            return
        key = "Hold E" if interaction.target.hold else "E"
        width = hud.measure(prompt.text, 20) + hud.measure(prompt.detail, 20) + 12
        width += hud.measure(key, 15) + 32 if prompt.allowed else 0
        x, y = hud.middle[0] - width / 2, hud.middle[1] + 110
        hud.panel((x - 12, y - 22), (width + 24, 44), rounding=8)
        if prompt.allowed:
            x += hud.key((x, y), key) + 12
        x += hud.text((x, y), prompt.text, 20, WHITE if prompt.allowed else GREY) + 12
        hud.text((x, y), prompt.detail, 20, GOLD if prompt.allowed else RED)
        if interaction.progress:
            hud.arc(hud.middle, 26, faded(BLACK, 0.5), width=7)
            hud.arc(hud.middle, 26, GOLD, 0, 360 * interaction.progress, width=5)

    def messages(self) -> None:
        """The latest banner, whose second line is smaller, and recent notices."""
        hud, now = self._hud, self._game.time
        when, cue = self._latest["banner"]
        if (alpha := _showing(now - when, _BANNER_SECONDS)) > 0:
            title, _, detail = cue.text.partition("\n")
            hud.text((hud.middle[0], 150 + 14 * alpha), title, 56, faded(WHITE, alpha), CENTRE)
            hud.line((hud.middle[0] - 130 * alpha, 200), (hud.middle[0] + 130 * alpha, 200), faded(RED, alpha), 3)
            hud.text((hud.middle[0], 224), detail, 20, faded(WHITE, alpha), CENTRE, "regular")
        for row, (when, cue) in enumerate(reversed(self._notices)):
            if (alpha := _showing(now - when, _NOTICE_SECONDS)) > 0:
                hud.text((hud.middle[0], hud.height - 130 + 24 * row), cue.text, 19, faded(WHITE, alpha), CENTRE)


def _showing(age: float, life: float) -> float:
    return clamp(min(age / 0.25, (life - age) / 0.6))
