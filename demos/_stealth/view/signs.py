"""What the HUD pins on the world: a mark on each goal, and a meter over each watcher who has noticed something."""

import math
from typing import NamedTuple

import numpy as np

import navai
from navai.demos._stealth.game import Heist
from navai.demos._stealth.security import RADIO_SECONDS
from navai.demos._stealth.view.briefing import Goal
from navai.demos._stealth.view.symbols import BLUE, ORANGE
from navai.demos.kit.vectors import UP, Vector, clamp
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, RED, WHITE, Colour, Hud, Point, faded
from navai.demos.kit.view.readouts import bearing_to

_TORCHLIGHT: Colour = (1.0, 0.96, 0.62)
_ARROW_RADIUS, _URGENT_GAP = 215.0, 44.0
_AT_HAND = 3.0  # Metres.
_OVERHEAD = 0.3 * UP


class _Meter(NamedTuple):
    watcher: navai.Agent
    level: float
    colour: Colour
    radio_ends: float | None
    on_to_thief: bool


def mood_of(state: str, meter: float, is_camera: bool) -> Colour:
    """The colour of a watcher's meter and cone."""
    if state == "in_combat" or meter >= 1:
        return RED
    if state == "investigating" or meter > 0.5:
        return ORANGE
    return GOLD if meter > 0 else BLUE if is_camera else _TORCHLIGHT


class Signs:
    """Call `update` a few times a second, and `draw` in each frame."""

    def __init__(self, game: Heist, hud: Hud) -> None:
        self._game, self._hud = game, hud
        self.update()

    def update(self) -> None:
        """Read the meters. After the alarm there is nothing left to notice."""
        game, watchers, visitors = self._game, self._game.security.watchers, self._game.crowd.visitors
        self._meters: list[_Meter] = []
        if game.security.alarm_at is not None:
            return
        states, calls = watchers.state, game.security.calls
        busy = (states == "investigating") | (states == "in_combat") | (watchers.awareness > 0.01)
        curious = visitors[visitors.alive & (visitors.awareness > 0.01) & (visitors.state == "calm")]
        for each in (*watchers[watchers.alive & busy], *curious):
            level, call = 1.0 if each.state == "in_combat" or each in calls else each.awareness, calls.get(each)
            on_to_thief = call is not None or (each.has_target and each.time_unsensed < 1)
            self._meters.append(_Meter(each, level, mood_of(each.state, level, False), call and call[0], on_to_thief))

    def draw(self, goals: list[Goal], places: list[Vector]) -> None:
        """Goals, which are at `places`, show through walls."""
        eye, meters = self._game.player.eye.tolist(), [each for each in self._meters if each.watcher.exists]
        metered = [each.watcher for each in meters]
        marks = [
            (goal, place, distance)
            for goal, place in zip(goals, places, strict=True)
            if (distance := math.dist(place.tolist(), eye)) < goal.reach
            and not (isinstance(goal.place, navai.Agent) and goal.place in metered)
        ]
        if not (points := [mark[1] for mark in marks] + [each.eye_position + _OVERHEAD for each in metered]):
            return
        pixels, shown = (array.tolist() for array in self._hud.project(np.array(points)))
        looked_at = min(
            (index for index in range(len(marks)) if shown[index]),
            key=lambda index: math.dist(pixels[index], self._hud.middle),
            default=None,
        )
        taken: list[Point] = []
        for index, (goal, place, distance) in enumerate(marks):
            if goal.urgent:
                bearing = None if shown[index] else self._way_to(place, distance)
                at = pixels[index] if bearing is None else self._hud.around(bearing, _ARROW_RADIUS - 32)
                if all(math.dist(at, other) > _URGENT_GAP for other in taken):  # The most pressing come first.
                    taken.append(at)
                    self._urgent(goal, at, bearing)
            elif shown[index] and distance > 1.6:
                self._mark(goal, pixels[index], distance, named=index == looked_at)
        for meter, (x, y), on_screen in zip(meters, pixels[len(marks) :], shown[len(marks) :], strict=True):
            if on_screen:
                self._meter(meter, (x, max(y - 20, 26)))
            elif meter.on_to_thief:
                self._warning(meter)

    def _way_to(self, place: Vector, distance: float) -> float:
        """Degrees clockwise from the top: the way to walk, or the way to look for what is at one's feet."""
        if distance > _AT_HAND:
            return bearing_to(self._game, place)
        turn, tilt = self._game.player.aim(place)
        return math.degrees(math.atan2(-turn, tilt))

    def _mark(self, goal: Goal, at: Point, distance: float, *, named: bool) -> None:
        """Only the one nearest to the middle of the screen says what it is."""
        hud, (x, y) = self._hud, at
        attention = round(clamp(5 - math.dist(at, hud.middle) / 60), 1) * named
        hud.disc(at, 14, faded(BLACK, 0.5 + 0.25 * attention))
        hud.text(at, goal.icon, 15, faded(goal.colour, 0.8 + 0.2 * attention), CENTRE, "regular")
        if goal.share > 0:
            hud.arc(at, 15, goal.colour, 0, 360 * min(goal.share, 1))
        if attention:
            words = goal.label if goal.share or distance < 4 else f"{goal.label}  {distance:.0f} m"
            hud.text((x, y - 26), words, 15, faded(WHITE, attention), CENTRE)

    def _urgent(self, goal: Goal, at: Point, bearing: float | None) -> None:
        """One that is off the screen has a bearing, and an arrow."""
        hud = self._hud
        if bearing is not None:
            hud.arrow(bearing, _ARROW_RADIUS - 5, goal.colour, 13)
        hud.disc(at, 20 + 1.5 * math.sin(9 * self._game.time), faded(BLACK, 0.75))
        hud.arc(at, 20, goal.colour, 0, 360 * (min(goal.share, 1) if goal.share > 0 else 1), 4)
        hud.text(at, goal.icon, 19, goal.colour, CENTRE, "regular")
        hud.text(
            (at[0], at[1] + (34 if bearing is not None and abs(bearing) < 90 else -34)), goal.label, 17, WHITE, CENTRE
        )

    def _meter(self, meter: _Meter, at: Point) -> None:
        hud, full = self._hud, meter.level >= 1
        hud.disc(at, 19, faded(RED if full else BLACK, 0.9 if full else 0.65))
        hud.arc(at, 17, faded(WHITE, 0.22), width=4)
        hud.arc(at, 17, meter.colour, 0, 360 * meter.level, 4.5)
        hud.text(at, "!" if full else "?", 26, WHITE if full else meter.colour, CENTRE)
        if meter.radio_ends is not None:
            hud.arc(at, 24, WHITE, 0, 360 * clamp((meter.radio_ends - self._game.time) / RADIO_SECONDS), 3)

    def _warning(self, meter: _Meter) -> None:
        hud, level, bearing = self._hud, meter.level, bearing_to(self._game, meter.watcher.position)
        hud.arc(hud.middle, _ARROW_RADIUS, faded(BLACK, 0.55), bearing - 13, 26, 10)
        hud.arc(hud.middle, _ARROW_RADIUS, meter.colour, bearing - 12.5 * level, 25 * level, 6)
        hud.arrow(bearing, _ARROW_RADIUS + 7, meter.colour, 17)
        hud.text(hud.around(bearing, _ARROW_RADIUS - 22), "!" if level >= 1 else "?", 24, meter.colour, CENTRE)
