"""After a death: who saw the player, and why."""

import numpy as np

import navai
from navai.demos.kit.game import Game
from navai.demos.kit.vectors import UP, Vector, flat, length, unit
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, GREY, MARGIN, RED, WHITE, Colour, Hud, faded
from navai.demos.kit.view.menus import draw_choices
from navai.demos.kit.witnesses import Sighting
from navai.inspector.render import Camera, Renderer

SECONDS = 10.0

_YOU: Colour = (0.35, 0.85, 1.0)
_VERBS = {"sight": "saw you", "nearness": "noticed you", "hearing": "heard you", "": "attacked you"}
_SENSES = {
    "sight": "Sight",
    "nearness": "Too close: at this distance it notices from any side",
    "hearing": "Hearing, or an ally's call",
    "": "None: it always knows where you are",
}
_STANCES = {"crouch": "Crouching", "walk": "Upright", "run": "Running"}
_MOST_OTHERS = 2
_WIDTH = 470.0


class LookBack:
    """Make it before the game is rewound, since that forgets what it tells of.

    Attributes:
        goal: The time to go back to.
        sighting: The one most to blame, or None if nobody noticed the player.
        at_sighting: Set it while the game is at that moment instead.
    """

    def __init__(self, game: Game, earliest: float) -> None:
        self._game, self.ended_at = game, game.witnesses.died_at if not game.agent.alive else game.ended_at
        self._what = "you died" if not game.agent.alive else "the end"
        self.goal, self.at_sighting = max(self.ended_at - SECONDS, earliest), False
        blamed = [each for each in game.witnesses.to_blame(self.goal) if each.time <= self.ended_at]
        self.sighting, self._others = next(iter(blamed), None), blamed[1 : 1 + _MOST_OTHERS]
        first = game.witnesses.earliest
        self._first = first if first and self.sighting and first.time < self.sighting.time else None
        self._others = [each for each in self._others if each != self._first]
        self.can_show_sighting = self.sighting is not None and self.sighting.time >= earliest

    def camera(self) -> Camera:
        """Over the watcher's shoulder, or else over the player's."""
        game, watcher = self._game, self._watcher()
        eye, ahead = (
            (game.player.eye, game.player.forward) if watcher is None else (watcher.eye_position, watcher.facing)
        )
        if watcher is not None and (self.at_sighting or game.in_the_open(eye[None])[0]):
            ahead = game.player.feet - watcher.position
        ahead = unit(flat(ahead)) if length(flat(ahead)) > 0.01 else game.placer.facing
        places = [-3.2 * ahead + rise * UP + side * np.cross(ahead, UP) for rise in (1.5, 0.6) for side in (-1, 1)]
        reaches = np.linalg.norm(places, axis=1)
        hits = game.world.raycasts(eye, places, max_distance=reaches, agents=False)
        free = np.where(hits.hit, np.maximum(np.nan_to_num(hits.distances) - 0.3, 0.05) / reaches, 1)
        return Camera.looking_at(eye + free.max() * places[free.argmax()], eye + 5 * ahead - UP, fov=65, near=0.08)

    def submit(self, renderer: Renderer) -> None:
        """Mark the watcher, the ground that it sees, and the line along which it noticed the player."""
        if (sighting := self.sighting) is None:
            return
        if self._game.time <= sighting.time or self.at_sighting:
            place = np.array(sighting.place)
            renderer.add_lines([(sighting.eye, place + UP)], RED, width=3, xray=0.5)
            renderer.add_lines(_ring(place, 0.45), _YOU, width=3, xray=0.5)
        if (watcher := self._watcher()) is None:
            return
        renderer.add_lines(_ring(watcher.position, 0.55), RED, width=4, xray=0.7)
        seen = watcher.visible_ground(navai.Stance[sighting.stance.upper()])
        if sighting.sense and len(seen.triangles):
            renderer.add_triangles(seen.triangles + 0.04 * UP, faded(RED, 0.25), xray=0.15)
            renderer.add_lines(seen.outline.ends + 0.04 * UP, RED, xray=0.35)

    def label(self, hud: Hud, *, first_person: bool) -> None:
        """Name the watcher and the player, through walls."""
        game, sighting = self._game, self.sighting
        if sighting and (watcher := self._watcher()) is not None:
            _tag(hud, watcher.eye_position + 0.35 * UP, sighting.name.upper(), RED)
        if sighting and game.time < sighting.time and length(game.player.feet - sighting.place) > 2:
            _tag(hud, np.array(sighting.place) + UP, f"NOTICED HERE IN {sighting.time - game.time:.1f} s", GOLD)
        if not first_person:
            _tag(hud, game.player.eye + 0.35 * UP, "YOU", _YOU)

    def draw(self, hud: Hud) -> None:
        """The account, and the keys."""
        self.label(hud, first_person=False)
        rows, left = self._rows(), MARGIN + 20
        hud.panel((MARGIN, MARGIN), (_WIDTH, 104 + 27 * len(rows)), faded(BLACK, 0.82), 8)
        before = round(max(self.ended_at - self._game.time, 0))
        hud.text((left, MARGIN + 26), f"{before} SECOND{'S' * (before != 1)} BEFORE {self._what.upper()}", 15, GOLD)
        title = f"{self.sighting.name} {_VERBS[self.sighting.sense]}" if self.sighting else "Nobody saw you"
        hud.text((left, MARGIN + 60), title, min(34, 34 * (_WIDTH - 40) / hud.measure(title, 34)))
        for number, (name, words) in enumerate(rows):
            hud.text((left, y := MARGIN + 102 + 27 * number), name.upper(), 13, GREY)
            size = min(17, 17 * (_WIDTH - 122) / hud.measure(words, 17, "regular"))
            hud.text((left + 86, y), words, size, WHITE, font="regular")
        choices = {"Enter": f"Play on from {self.ended_at - self.goal:.0f} s before"}
        if self.can_show_sighting:
            choices["Tab"] = "Back again" if self.at_sighting else "See it happen"
        hud.panel((0, hud.height - 78), (hud.width, 56), faded(BLACK, 0.75), 0)
        draw_choices(hud, None, hud.height - 50, choices | {"R": "Play again", "Q": "Quit"})

    def _rows(self) -> list[tuple[str, str]]:
        if (sighting := self.sighting) is None:
            return [("Why", "No agent noticed you or hurt you")]
        reach = f", and it sees {sighting.reach:g} m in that stance" if sighting.sense == "sight" else ""
        rows = [
            ("When", self._when(sighting)),
            ("Sense", _SENSES[sighting.sense]),
            ("From", f"{sighting.distance:.1f} m away"),
            ("Stance", _STANCES[sighting.stance] + reach),
            ("Visibility", f"{sighting.visibility:.0%}"),
        ]
        rows += [("Earlier", _briefly(self._first))] if self._first else []
        return rows + [("" if number else "Others", _briefly(each)) for number, each in enumerate(self._others)]

    def _when(self, sighting: Sighting) -> str:
        return f"At {_clock(sighting.time)}, {self.ended_at - sighting.time:.1f} s before {self._what}"

    def _watcher(self) -> navai.Agent | None:
        world, sighting = self._game.world, self.sighting
        watcher = world.agent(sighting.agent) if sighting and sighting.agent in world else None
        return watcher if watcher is not None and watcher.alive else None


def _briefly(sighting: Sighting) -> str:
    return f"{sighting.name} {_VERBS[sighting.sense]} at {_clock(sighting.time)}, from {sighting.distance:.0f} m"


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def _ring(centre: Vector, radius: float) -> Vector:
    angles = np.linspace(0, 2 * np.pi, 25)
    points = centre + np.stack([radius * np.cos(angles), np.full(25, 0.06), radius * np.sin(angles)], axis=1)
    return np.stack([points[:-1], points[1:]], axis=1)


def _tag(hud: Hud, point: Vector, words: str, colour: Colour) -> None:
    places, shown = hud.project(point[None])
    for x, y in places[shown].tolist():
        width = hud.measure(words, 15) + 16
        hud.panel((x - width / 2, y - 34), (width, 24), faded(BLACK, 0.75), outline=colour)
        hud.polygon([(x - 6, y - 10), (x + 6, y - 10), (x, y)], colour)
        hud.text((x, y - 22), words, 15, colour, CENTRE)
