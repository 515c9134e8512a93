"""The map in the corner, which turns with the thief."""

import math
from typing import NamedTuple

import numpy as np

import navai
from navai.demos._stealth.game import Heist
from navai.demos._stealth.view.chart import draw_charts
from navai.demos._stealth.view.signs import Goal, mood_of
from navai.demos.kit.vectors import Vector
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, MARGIN, WHITE, Colour, Hud, faded

SIDE = 224.0

_UNITS_A_METRE = 7.0
_BELOW_MIDDLE = 22.0  # The thief is drawn this far down, to show more of what lies ahead.
_IN_RANGE, _SAME_STOREY = 36.0, 4.2
_STALEST = 0.4
_DOT_GAP = 1.3
_CROSS = "\uf00d"


class _Blip(NamedTuple):
    """A watcher, as last looked at. `lead` is the place that he is looking into, or NaN."""

    agent: navai.Agent
    time: float
    cone: Vector
    colour: Colour
    lead: Vector


class Minimap:
    """The floor and its light, the guards' rounds, and the ground on which each watcher would see the thief now."""

    def __init__(self, game: Heist, hud: Hud) -> None:
        self._game, self._hud, self._charts = game, hud, draw_charts(game)
        self._blips: dict[int, _Blip] = {}
        jambs = [(door.centre - door.slide / 2, door.centre + door.slide / 2) for door in game.doors.values()]
        self._doors = np.reshape(jambs, (-1, 2, 3))
        self._rounds = np.concatenate([np.zeros((0, 3)), *map(self._dots, game.world.patrols)])

    def draw(self, goals: list[Goal], yaw: float) -> None:
        """For a view with this yaw."""
        hud, feet = self._hud, self._game.player.feet
        corner = hud.width - MARGIN - SIDE, MARGIN
        self._middle = np.add(corner, SIDE / 2)
        cosine, sine = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
        self._turn, self._feet = _UNITS_A_METRE * np.array([[cosine, sine], [0, 0], [-sine, cosine]]), feet
        self._shift = self._middle + np.array([0, _BELOW_MIDDLE]) - feet @ self._turn
        hud.panel((corner[0] - 3, corner[1] - 3), (SIDE + 6, SIDE + 6), faded(BLACK, 0.8), 6, faded(WHITE, 0.25))
        with hud.clipped(corner, (SIDE, SIDE)):
            self._floor()
            self._watchers()
            for fallen in self._game.fallen:
                hud.text(self._place(fallen.position).tolist(), _CROSS, 12, faded(WHITE, 0.7), CENTRE, "regular")
        offsets = self._place(np.array([goal.position for goal in goals])) - self._middle
        offsets /= np.maximum(np.abs(offsets).max(axis=1, keepdims=True) / (SIDE / 2 - 10), 1)  # Held at the edge.
        for goal, at in zip(goals, (self._middle + offsets).tolist(), strict=True):
            hud.disc(at, 9.5, faded(BLACK, 0.8))
            hud.text(at, goal.icon, 12, goal.colour, CENTRE, "regular")
        x, y = self._place(feet).tolist()
        hud.polygon([(x, y - 9), (x + 7, y + 7), (x - 7, y + 7)], BLACK)
        hud.polygon([(x, y - 6), (x + 4.5, y + 5), (x - 4.5, y + 5)], WHITE)

    def _place(self, points: Vector) -> Vector:
        places: Vector = (points.reshape(-1, 3) @ self._turn + self._shift).reshape(*points.shape[:-1], 2)
        return places

    def _floor(self) -> None:
        hud, height = self._hud, self._feet[1]
        if self._charts:
            chart = min(self._charts, key=lambda chart: abs(chart.height - height))
            hud.picture(chart.pixels, self._place(chart.corners).tolist())
        dots = self._place(self._rounds[np.abs(self._rounds[:, 1] - height) < _SAME_STOREY])
        dots = dots[(np.abs(dots - self._middle) < SIDE / 2).all(axis=1)]
        hud.triangles(dots[:, None] + np.array([(0, -1.5), (1.5, 1), (-1.5, 1)]), faded(WHITE, 0.4))
        for door, (start, end) in zip(self._game.doors.values(), self._place(self._doors).tolist(), strict=True):
            if not door.wanted and abs(door.centre[1] - height) < _SAME_STOREY:
                hud.line(start, end, GOLD, 3)

    def _watchers(self) -> None:
        game, hud = self._game, self._hud
        self._refresh()
        if not (blips := list(self._blips.values())):
            return
        for colour in {blip.colour for blip in blips}:
            corners = self._place(np.concatenate([blip.cone for blip in blips if blip.colour == colour]))
            hud.triangles(corners, faded(colour, 0.36))
        places = self._place(np.array([(blip.agent.position, blip.lead) for blip in blips])).tolist()
        for blip, (at, lead) in zip(blips, places, strict=True):
            hud.disc(at, 5.2, BLACK)
            hud.disc(at, 3.8, blip.colour)
            if math.isfinite(lead[0]):
                hud.arc(lead, 5 + 1.5 * math.sin(6 * game.time), blip.colour, width=1.5)

    def _refresh(self) -> None:
        """Watchers take turns, and the nearer ones get more. None waits for long, however few frames there are."""
        game, now = self._game, self._game.time
        watchers = game.security.watchers
        offsets = watchers.position - self._feet
        distances = np.hypot(offsets[:, 0], offsets[:, 2])
        near = np.flatnonzero(watchers.alive & (np.abs(offsets[:, 1]) < _SAME_STOREY) & (distances < _IN_RANGE))
        ids = watchers.id[near].tolist()
        self._blips = {number: self._blips[number] for number in ids if number in self._blips}
        ages = np.array([now - self._blips[number].time if number in self._blips else np.inf for number in ids])
        due = ages > _STALEST
        if len(ages) and ages.max() > 0:
            due[(ages / (distances[near] + 5)).argmax()] = True
        for index in near[due].tolist():
            self._blips[watchers[index].id] = self._blip(watchers[index])

    def _blip(self, watcher: navai.Agent) -> _Blip:
        state, cone = watcher.state, watcher.visible_ground(self._game.player.stance).triangles
        places = self._place(cone) - self._middle
        on_the_map = ((places.min(axis=1) < 0.6 * SIDE) & (places.max(axis=1) > -0.6 * SIDE)).all(axis=1)
        lead = watcher.last_known_position if state == "investigating" else None
        colour = mood_of(state, watcher.awareness, watcher.external)
        return _Blip(watcher, self._game.time, cone[on_the_map], colour, np.full(3, np.nan) if lead is None else lead)

    def _dots(self, route: navai.Route) -> Vector:
        paths = self._game.layout.blueprint.find_paths(np.roll(route.points, 1, axis=0), route.points)
        corners = np.concatenate([route.points[-1:], *(paths[leg].points for leg in range(len(route.points)))])
        reached = np.append(0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1)))
        gone = np.arange(0, reached[-1], _DOT_GAP)
        return np.stack([np.interp(gone, reached, corners[:, axis]) for axis in range(3)], axis=1)
