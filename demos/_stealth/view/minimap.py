"""The map in the corner, which turns with the thief."""

import math

import numpy as np

import navai
from navai.demos._kit.vectors import Vector
from navai.demos._kit.view.hud import BLACK, CENTRE, GOLD, MARGIN, WHITE, Colour, Hud, faded
from navai.demos._stealth.game import Heist
from navai.demos._stealth.view.chart import draw_charts
from navai.demos._stealth.view.signs import Goal, mood_of

SIDE = 224.0

_UNITS_A_METRE = 7.0
_BELOW_MIDDLE = 22.0  # The thief is drawn this far down, to show more of what lies ahead.
_IN_RANGE, _SAME_STOREY = 42.0, 4.2
_CONES_A_FRAME = 3
_DOT_GAP = 1.3


class Minimap:
    """The floor and its light, the guards' rounds, and the ground on which each watcher would see the thief now."""

    def __init__(self, game: Heist, hud: Hud) -> None:
        self._game, self._hud, self._charts = game, hud, draw_charts(game)
        self._cones: dict[int, tuple[float, Vector]] = {}
        self._rounds = np.concatenate([np.zeros((0, 3)), *map(self._dots, game.world.patrols)])

    def draw(self, goals: list[Goal], yaw: float) -> None:
        """For a view with this yaw."""
        hud, feet = self._hud, self._game.player.feet
        corner = hud.width - MARGIN - SIDE, MARGIN
        self._middle = np.add(corner, SIDE / 2)
        cosine, sine = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
        self._turn, self._feet = _UNITS_A_METRE * np.array([[cosine, sine], [-sine, cosine]]), feet
        hud.panel((corner[0] - 3, corner[1] - 3), (SIDE + 6, SIDE + 6), faded(BLACK, 0.8), 6, faded(WHITE, 0.25))
        with hud.clipped(corner, (SIDE, SIDE)):
            self._floor()
            self._watchers()
        for goal in goals:
            offset = self._place(goal.position) - self._middle
            at = self._middle + offset * min(1, (SIDE / 2 - 10) / max(np.abs(offset).max(), 1))
            hud.disc(tuple(at), 9.5, faded(BLACK, 0.8))
            hud.text(tuple(at), goal.icon, 12, goal.colour, CENTRE, "regular")
        x, y = self._place(feet).tolist()
        hud.polygon([(x, y - 9), (x + 7, y + 7), (x - 7, y + 7)], BLACK)
        hud.polygon([(x, y - 6), (x + 4.5, y + 5), (x - 4.5, y + 5)], WHITE)

    def _place(self, points: Vector) -> Vector:
        places: Vector = (points - self._feet)[..., ::2] @ self._turn + self._middle + (0, _BELOW_MIDDLE)
        return places

    def _floor(self) -> None:
        hud, height = self._hud, self._feet[1]
        if self._charts:
            chart = min(self._charts, key=lambda chart: abs(chart.height - height))
            corners = chart.corner + chart.size * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
            hud.picture(chart.pixels, self._place(np.insert(corners, 1, 0, axis=1)).tolist())
        dots = self._place(self._rounds[np.abs(self._rounds[:, 1] - height) < _SAME_STOREY])
        dots = dots[(np.abs(dots - self._middle) < SIDE / 2).all(axis=1)]
        hud.triangles(dots[:, None] + np.array([(0, -1.5), (1.5, 1), (-1.5, 1)]), faded(WHITE, 0.4))
        for door in self._game.doors.values():
            if not door.wanted and abs(door.centre[1] - height) < _SAME_STOREY:
                start, end = self._place(door.centre + np.array([[0.5], [-0.5]]) * door.slide).tolist()
                hud.line(start, end, GOLD, 3)

    def _watchers(self) -> None:
        game, hud, watchers = self._game, self._hud, self._game.security.watchers
        offsets = np.abs(watchers.position - self._feet)
        watchers = watchers[watchers.alive & (offsets[:, 1] < _SAME_STOREY) & (offsets.max(axis=1) < _IN_RANGE)]
        self._refresh(watchers)
        ids, states, meters = watchers.id.tolist(), watchers.state.tolist(), watchers.awareness.tolist()
        inks = list(map(mood_of, states, meters, watchers.external.tolist()))
        for number, ink in zip(ids, inks, strict=True):
            hud.triangles(self._place(self._cones[number][1]), faded(ink, 0.36))
        leads, places = self._place(watchers.last_known_position).tolist(), self._place(watchers.position).tolist()
        for at, lead, state, ink in zip(places, leads, states, inks, strict=True):
            self._dot(at, ink)
            if state == "investigating" and math.isfinite(lead[0]):
                hud.arc(lead, 5 + 1.5 * math.sin(6 * game.time), ink, width=1.5)
        for fallen in game.fallen:
            hud.text(tuple(self._place(fallen.position)), "\uf00d", 12, faded(WHITE, 0.7), CENTRE, "regular")

    def _dot(self, at: tuple[float, float], ink: Colour) -> None:
        self._hud.disc(at, 5.2, BLACK)
        self._hud.disc(at, 3.8, ink)

    def _refresh(self, watchers: navai.Agents) -> None:
        """The cones take turns, the stalest first, except that a new one is wanted at once."""
        game, ids = self._game, watchers.id.tolist()
        ages = np.array([game.time - self._cones[number][0] if number in self._cones else np.inf for number in ids])
        turns = np.argsort(-ages, kind="stable")[: max(_CONES_A_FRAME, int((ages > 0.2).sum()))]
        if len(turns := turns[ages[turns] > 0]):
            ground = watchers[turns].visible_ground(game.player.stance)
            for owner, index in enumerate(turns.tolist()):
                self._cones[ids[index]] = game.time, ground.triangles[ground.owners == owner]

    def _dots(self, route: navai.Route) -> Vector:
        paths = self._game.layout.blueprint.find_paths(np.roll(route.points, 1, axis=0), route.points)
        corners = np.concatenate([route.points[-1:], *(paths[leg].points for leg in range(len(route.points)))])
        reached = np.append(0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1)))
        gone = np.arange(0, reached[-1], _DOT_GAP)
        return np.stack([np.interp(gone, reached, corners[:, axis]) for axis in range(3)], axis=1)
