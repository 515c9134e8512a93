"""Arena's own HUD: the score, the way to the Shooters, the course's prompts, and the overlays between fights."""

import math
import re

import numpy as np

from navai.demos._arena.course import LESSONS
from navai.demos._arena.game import RESPAWN_SECONDS, Arena
from navai.demos._arena.waves import LAST_WAVE, REST_SECONDS, SHOOTERS
from navai.demos.kit.vectors import clamp, wrapped
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, GREEN, GREY, MARGIN, RED, RIGHT, WHITE, Colour, Hud, faded

_SKULL, _HEART, _TICK = "\uf54c", "\uf004", "\uf00c"
_CYAN: Colour = (0.5, 0.89, 1.0)
_COMPASS_HALF, _COMPASS_ANGLE = 170.0, 100.0


def draw_score(hud: Hud, game: Arena) -> None:
    """The wave and its Shooters in the top left corner, and kills and lives in the top right."""
    waves, right, left_alive = game.waves, hud.width - MARGIN, len(game.waves.shooters)
    width = hud.text((MARGIN, 44), f"WAVE {waves.number}", 34)
    if waves.number <= LAST_WAVE:
        hud.text((MARGIN + width + 8, 49), f"/ {LAST_WAVE}", 20, GREY)
    width = hud.text((MARGIN, 78), f"{_SKULL} " * left_alive, 18, RED, font="regular")
    hud.text((MARGIN + width, 78), f"{_SKULL} " * (SHOOTERS - left_alive), 18, faded(WHITE, 0.2), font="regular")
    width = hud.text((right, 44), str(waves.kills), 34, WHITE, RIGHT)
    hud.text((right - width - 10, 49), "KILLS", 17, GREY, RIGHT)
    hud.text((right, 78), f" {_HEART}" * game.lives, 18, WHITE, RIGHT, "regular")


def draw_compass(hud: Hud, game: Arena) -> None:
    """A mark for the orb and for each Shooter along the top: larger when near, and held at an end when it is behind."""
    x, y, yaw = hud.middle[0], 40, game.player.yaw
    hud.fade((x - _COMPASS_HALF, y - 1), (_COMPASS_HALF, 2), faded(WHITE, 0.05), faded(WHITE, 0.45), across=True)
    hud.fade((x, y - 1), (_COMPASS_HALF, 2), faded(WHITE, 0.45), faded(WHITE, 0.05), across=True)
    offsets = np.vstack([game.orb, game.waves.shooters.position]) - game.player.feet
    for number, (east, _, south) in enumerate(offsets.tolist()):
        bearing = wrapped(yaw + math.degrees(math.atan2(east, -south)))
        across = x + _COMPASS_HALF * clamp(bearing / _COMPASS_ANGLE, -1, 1)
        hud.disc((across, y), clamp(8 - math.hypot(east, south) / 9, 3, 7), RED if number else _CYAN)


def draw_lesson(hud: Hud, game: Arena) -> None:
    """The prompt of the zone that the player is in, with the clock and the speed."""
    course, (x, _), y = game.course, hud.middle, hud.height - 150
    if course.zone is None or (lesson := LESSONS.get(course.zone.lesson)) is None:
        return
    parts = [part.strip() for part in re.split(r"[\[\]]", lesson.advice)]  # Words and keys, by turns.
    widths = [
        max(hud.measure(part, 15) + 15, 26) if number % 2 else hud.measure(part, 19, "regular")
        for number, part in enumerate(parts)
    ]
    across, learnt = x - (sum(widths) + 8 * (len(parts) - 1)) / 2, course.zone.lesson in course.learnt
    hud.panel((across - 20, y - 26), (2 * (x - across) + 40, 84), rounding=8)
    width = hud.text((x, y), lesson.title, 24, GREEN if learnt else _CYAN, CENTRE)
    if learnt:
        hud.text((x + width / 2 + 10, y), _TICK, 20, GREEN, font="regular")
    for number, (part, width) in enumerate(zip(parts, widths, strict=True)):
        if number % 2:
            hud.key((across, y + 34), part)
        else:
            hud.text((across, y + 34), part, 19, font="regular")
        across += width + 8
    clock = "" if course.began_at is None else f"{game.time - course.began_at:5.1f} s   "
    hud.text((x, 44), f"{clock}{game.player.speed:4.1f} m/s", 24, WHITE, CENTRE, "mono")


def draw_death(hud: Hud, game: Arena, respawn_at: float) -> None:
    """The wait for another life."""
    left = respawn_at - game.time
    shown = clamp(2 * (RESPAWN_SECONDS - left))
    hud.vignette((0.35, 0.0, 0.0, 0.85 * shown))
    lives = "One life left" if game.lives == 1 else f"{game.lives} lives left"
    _card(
        hud, hud.middle[1] - 40, "YOU DIED", RED, f"{lives}. Back in {math.ceil(left)}", left / RESPAWN_SECONDS, shown
    )


def draw_victory(hud: Hud, game: Arena, next_at: float) -> None:
    """The rest after a wave."""
    left, number = next_at - game.time, game.waves.number
    detail = f"Wave {number + 1} in {math.ceil(left)}. The orb mends your wounds"
    _card(hud, 150, f"WAVE {number} CLEARED", GOLD, detail, left / REST_SECONDS, clamp(3 * (REST_SECONDS - left)))


def _card(hud: Hud, y: float, title: str, colour: Colour, detail: str, left: float, shown: float) -> None:
    x, dark, clear = hud.middle[0], faded(BLACK, 0.7 * shown), faded(BLACK, 0)
    hud.fade((x - 480, y - 44), (480, 130), clear, dark, across=True)
    hud.fade((x, y - 44), (480, 130), dark, clear, across=True)
    hud.text((x, y), title, 56, faded(colour, shown), CENTRE)
    hud.line((x - 170 * left, y + 38), (x + 170 * left, y + 38), faded(colour, shown), 3)
    hud.text((x, y + 61), detail, 20, faded(WHITE, shown), CENTRE, "regular")
