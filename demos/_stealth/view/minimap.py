"""The map in the corner, which turns with the thief."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import navai
from navai.demos._stealth.game import Heist
from navai.demos._stealth.view.briefing import Goal
from navai.demos._stealth.view.chart import draw_charts
from navai.demos._stealth.view.signs import mood_of
from navai.demos._stealth.view.symbols import CROSS, ORANGE, POLICE_BLUE
from navai.demos.kit.vectors import Vector
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, GREEN, GREY, MARGIN, RED, WHITE, Colour, Hud, faded

SIDE = 224.0

_UNITS_A_METRE = 7.0
_BELOW_MIDDLE = 22.0  # The thief is drawn this far down, to show more of what lies ahead.
_SHOWN, _IN_RANGE, _SAME_STOREY = 24.0, 36.0, 4.2  # Metres.
_TURN_SECONDS, _STALEST = 0.075, 1.2  # Between one cone's being worked out and the next; and the same one's.
_LEAST_AREA = 0.04  # Square metres. Less would not fill a pixel.
_VISITORS = {"calm": GREEN, "cowering": WHITE, "tied": GREY}


class _Blip(NamedTuple):
    """A watcher, as last looked at. `lead` is the place that he is looking into."""

    time: float
    cone: Vector
    colour: Colour
    lead: Vector | None


class Minimap:
    """The floor and its light, the people, the guards' rounds, and where each watcher would see the thief now."""

    def __init__(self, game: Heist, hud: Hud) -> None:
        self._game, self._hud, self._charts = game, hud, draw_charts(game)
        self._blips: dict[int, _Blip] = {}
        jambs = [(door.centre - door.slide / 2, door.centre + door.slide / 2) for door in game.doors.values()]
        self._doors = np.reshape(jambs, (-1, 2, 3))
        self._refreshed_at, self._agents = -math.inf, game.world.agents

    def draw(self, goals: list[Goal], places: list[Vector], yaw: float) -> None:
        """For a view with this yaw. The goals are at `places`."""
        hud, game, feet = self._hud, self._game, self._game.player.feet
        left, top = hud.width - MARGIN - SIDE, MARGIN
        x, y = left + SIDE / 2, top + SIDE / 2
        cosine, sine = (_UNITS_A_METRE * turn(math.radians(yaw)) for turn in (math.cos, math.sin))
        self._turn, self._feet = np.array([[cosine, sine], [0, 0], [-sine, cosine]]), feet
        self._shift = (x, y + _BELOW_MIDDLE) - feet @ self._turn
        if abs(game.time - self._refreshed_at) >= _TURN_SECONDS or game.world.agents is not self._agents:
            self._refresh()
        hud.panel((left - 3, top - 3), (SIDE + 6, SIDE + 6), faded(BLACK, 0.8), 6, faded(WHITE, 0.25))
        with hud.clipped((left, top), (SIDE, SIDE)):
            self._floor()
            self._people()
        for goal, (across, down) in zip(goals, (self._place(np.array(places)) - (x, y)).tolist(), strict=True):
            beyond = max(abs(across), abs(down), SIDE / 2 - 10) / (SIDE / 2 - 10)  # It is held at the edge.
            at = round(x + across / beyond, 1), round(y + down / beyond, 1)
            hud.disc(at, 9.5, faded(BLACK, 0.8))
            hud.text(at, goal.icon, 12, goal.colour, CENTRE, "regular")
        y += _BELOW_MIDDLE
        hud.polygon([(x, y - 9), (x + 7, y + 7), (x - 7, y + 7)], BLACK)
        hud.polygon([(x, y - 6), (x + 4.5, y + 5), (x - 4.5, y + 5)], WHITE)

    def _place(self, points: Vector) -> Vector:
        places: Vector = (points.reshape(-1, 3) @ self._turn + self._shift).reshape(*points.shape[:-1], 2)
        return places

    def _floor(self) -> None:
        hud = self._hud
        if self._chart is not None:
            hud.picture(self._chart.pixels, self._place(self._chart.corners).tolist())
        for start, end in self._place(self._shut_doors).tolist():
            hud.line(start, end, GOLD, 3)

    def _people(self) -> None:
        hud = self._hud
        for colour, cones in self._cones.items():
            hud.triangles(self._place(cones), faded(colour, 0.36 if self._game.mask.on else 0.22))
        places = self._place(self._agents.position).tolist()
        for index, colour, radius in self._spots:
            if radius:
                hud.disc(places[index], radius + 1.4, BLACK)
                hud.disc(places[index], radius, colour)
            else:
                hud.text(places[index], CROSS, 12, colour, CENTRE, "regular")
        for blip in self._blips.values():
            if blip.lead is not None:
                radius = 5 + 1.5 * math.sin(6 * self._game.time)
                hud.arc(self._place(blip.lead).tolist(), radius, blip.colour, width=1.5)

    def _refresh(self) -> None:
        """Choose what is on the map. Between times, only its places are worked out."""
        game, height = self._game, self._feet[1]
        self._refreshed_at, self._agents = game.time, game.world.agents
        self._chart = min(self._charts, key=lambda chart: abs(chart.height - height), default=None)
        quiet = game.security.alarm_at is None
        shut = [not door.wanted and abs(door.centre[1] - height) < _SAME_STOREY for door in game.doors.values()]
        self._shut_doors = self._doors[np.array(shut, np.bool_)]
        agents, watchers = self._agents, game.security.watchers
        self._take_turns(watchers[watchers.alive & self._on_the_map(watchers.position, _IN_RANGE) & quiet])
        colours = {blip.colour for blip in self._blips.values()}
        self._cones = {
            colour: np.concatenate([blip.cone for blip in self._blips.values() if blip.colour == colour])
            for colour in colours
        }
        visitors = game.crowd.visitors
        moods = {
            n: _VISITORS.get(s, ORANGE) for n, s in zip(visitors.id.tolist(), visitors.state.tolist(), strict=True)
        }
        police, shown = set(game.police.officers.id.tolist()), self._on_the_map(agents.position, _SHOWN).tolist()
        self._spots: list[tuple[int, Colour, float]] = []  # An agent's index, and a radius; 0 for a cross.
        rows = zip(agents.id.tolist(), agents.alive.tolist(), agents.external.tolist(), shown, strict=True)
        for index, (number, alive, external, near) in enumerate(rows):
            if number in self._blips:
                self._spots.append((index, self._blips[number].colour, 3.8))
            elif near and not external and not alive:
                self._spots.append((index, faded(WHITE, 0.7), 0))
            elif near and number in moods:
                self._spots.append((index, moods[number], 2.6))
            elif near and not external:
                flashing = number in police and math.sin(8 * game.time) < 0
                self._spots.append((index, POLICE_BLUE if flashing else RED, 3.8))

    def _on_the_map(self, points: Vector, reach: float) -> NDArray[np.bool_]:
        x, y, z = (points - self._feet).T
        near: NDArray[np.bool_] = (abs(y) < _SAME_STOREY) & (np.hypot(x, z) < reach)
        return near

    def _take_turns(self, watchers: navai.Agents) -> None:
        """One watcher's cone is worked out anew, a near one's more often; and any that has waited long."""
        now, feet, ids = self._game.time, self._feet.tolist(), watchers.id.tolist()
        self._blips = {number: self._blips[number] for number in ids if number in self._blips}
        ages = [now - self._blips[number].time if number in self._blips else math.inf for number in ids]
        claims = [age / (math.dist(at, feet) + 3) for age, at in zip(ages, watchers.position.tolist(), strict=True)]
        for index, (number, age, claim) in enumerate(zip(ids, ages, claims, strict=True)):
            if age > _STALEST or claim == max(claims):
                self._blips[number] = self._blip(watchers[index])

    def _blip(self, watcher: navai.Agent) -> _Blip:
        state, cone = watcher.state, watcher.visible_ground(self._game.player.stance).triangles
        (x, _, z), (other_x, _, other_z) = (cone[:, 1:] - cone[:, :1]).transpose(1, 2, 0)
        nearest = np.hypot(*(cone - self._feet).T[::2]).min(axis=0)
        kept = (abs(x * other_z - z * other_x) > 2 * _LEAST_AREA) & (nearest < _SHOWN)
        lead = watcher.last_known_position if state == "investigating" else None
        colour = mood_of(state, watcher.awareness, watcher.external)
        return _Blip(self._game.time, cone[kept], colour, lead if lead is not None and np.isfinite(lead[0]) else None)
