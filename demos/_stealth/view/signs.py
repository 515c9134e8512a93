"""What the HUD pins on the world: a meter over each watcher, and a mark on each goal."""

import math
from dataclasses import dataclass

import numpy as np

import navai
from navai.demos._stealth.game import Heist
from navai.demos._stealth.loot import Loot
from navai.demos._stealth.security import RADIO_SECONDS
from navai.demos.kit.vectors import UP, Vector, clamp
from navai.demos.kit.view import bearing_to
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, GREEN, RED, WHITE, Colour, Hud, Point, faded

BLUE: Colour = (0.45, 0.78, 1.0)
ORANGE: Colour = (1.0, 0.52, 0.14)
PAINTING, BAG, VAN, CAMERA = "\uf03e", "\uf81d", "\uf0d1", "\uf03d"

_TORCHLIGHT: Colour = (1.0, 0.96, 0.62)
_ARROW_RADIUS = 215.0


@dataclass(frozen=True, eq=False)
class Goal:
    """Somewhere to go. One that is not `pressing` is shown only on the minimap."""

    position: Vector
    icon: str
    colour: Colour
    pressing: bool


def goals_of(game: Heist) -> list[Goal]:
    """The van, and whatever is still to be fetched or turned off."""
    laden = isinstance(game.hands.load, Loot)
    goals = [Goal(game.layout.van + 1.2 * UP, VAN, GREEN, laden)]
    for loot in game.loot:
        if loot.place in ("wall", "ground"):
            hung = loot.place == "wall"
            goals.append(Goal(loot.position + (1.0 if hung else 0.9) * UP, PAINTING if hung else BAG, GOLD, not laden))
    if game.console.prompt():
        goals.append(Goal(game.console.position + 0.7 * UP, CAMERA, BLUE, not laden))
    return goals


def mood_of(state: str, meter: float, is_camera: bool) -> Colour:
    """The colour of a watcher's meter and cone."""
    if state == "in_combat" or meter >= 1:
        return RED
    if state == "investigating" or meter > 0.5:
        return ORANGE
    return GOLD if meter > 0 else BLUE if is_camera else _TORCHLIGHT


def draw_goals(hud: Hud, game: Heist, goals: list[Goal]) -> None:
    """Marks that show through walls, with their distances when they are looked at."""
    if not (goals := [goal for goal in goals if goal.pressing]):
        return
    points = np.array([goal.position for goal in goals])
    places, shown = hud.project(points)
    distances = np.linalg.norm(points - game.player.eye, axis=1).tolist()
    for goal, (x, y), on_screen, distance in zip(goals, places.tolist(), shown, distances, strict=True):
        if not on_screen or distance < 2:
            continue
        attention = clamp(1.6 - math.dist((x, y), hud.middle) / 110)
        hud.disc((x, y), 13, faded(BLACK, 0.35 + 0.3 * attention))
        hud.text((x, y), goal.icon, 14, faded(goal.colour, 0.6 + 0.4 * attention), CENTRE, "regular")
        if attention:
            hud.text((x, y + 23), f"{distance:.0f} m", 13, faded(WHITE, attention), CENTRE)


def draw_meters(hud: Hud, game: Heist) -> None:
    """Over each watcher who has noticed something; or, for one who is off the screen and on to the thief, an arrow."""
    watchers = game.security.watchers
    busy = (watchers.state == "investigating") | (watchers.state == "in_combat")
    if not len(watchers := watchers[watchers.alive & (busy | (watchers.awareness > 0.01))]):
        return
    places, shown = hud.project(watchers.eye_position + 0.3 * UP)
    for watcher, (x, y), on_screen in zip(watchers, places.tolist(), shown, strict=True):
        meter = 1.0 if watcher.state == "in_combat" else watcher.awareness
        colour, calling = mood_of(watcher.state, meter, False), watcher in game.security.calls
        if on_screen and (watcher.sees_target or game.security.alarm_at is None):
            _meter(hud, game, watcher, (x, max(y - 20, 26)), meter, colour)
        elif not on_screen and (calling or (watcher.has_target and watcher.time_unsensed < 1)):
            bearing = bearing_to(game, watcher.position)
            hud.arc(hud.middle, _ARROW_RADIUS, faded(BLACK, 0.55), bearing - 13, 26, 10)
            hud.arc(hud.middle, _ARROW_RADIUS, colour, bearing - 12.5 * meter, 25 * meter, 6)
            hud.arrow(bearing, _ARROW_RADIUS + 7, colour, 17)
            hud.text(hud.around(bearing, _ARROW_RADIUS - 22), "!" if meter >= 1 else "?", 24, colour, CENTRE)


def _meter(hud: Hud, game: Heist, watcher: navai.Agent, at: Point, meter: float, colour: Colour) -> None:
    full = meter >= 1
    hud.disc(at, 19, faded(RED if full else BLACK, 0.9 if full else 0.65))
    hud.arc(at, 17, faded(WHITE, 0.22), width=4)
    hud.arc(at, 17, colour, 0, 360 * meter, 4.5)
    hud.text(at, "!" if full else "?", 26, WHITE if full else colour, CENTRE)
    if (call := game.security.calls.get(watcher)) is not None:
        hud.arc(at, 24, WHITE, 0, 360 * clamp((call[0] - game.time) / RADIO_SECONDS), 3)
