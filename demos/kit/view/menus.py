"""The title, pause and end screens."""

import textwrap
from collections.abc import Mapping

from navai.demos.kit.demo import Demo
from navai.demos.kit.game import Game
from navai.demos.kit.view.hud import BLACK, CENTRE, GOLD, GREY, RED, RIGHT, WHITE, Hud, faded

LOOK_BACK = {"Backspace": "Go back 10 s, and see who saw you"}

_LEFT = 72
_BASICS = {"W A S D": "Move", "Mouse": "Look", "Shift": "Sprint", "Space": "Jump", "C": "Crouch"}
_META = {"F5 F9": "Save, load", "Backspace": "Undo a death", "F1": "Inspector", "Esc": "Pause"}
_MOST_FIGURES = 6


def draw_title(hud: Hud, demo: Demo, *, paused: bool) -> None:
    """The game's name and its controls. The pause screen is the same, with other choices."""
    hud.panel((0, 0), (420, hud.height), faded(BLACK, 0.86), 0)
    hud.fade((420, 0), (520, hud.height), faded(BLACK, 0.86), faded(BLACK, 0.0), across=True)
    hud.text((_LEFT + 3, 92), (demo.title if paused else demo.byline).upper(), 16, GOLD)
    hud.text((_LEFT, 146), "PAUSED" if paused else demo.title.upper(), 88)
    hud.panel((_LEFT + 3, 196), (96, 5), RED, 0)
    for row, line in enumerate(demo.story.splitlines()):
        hud.text((_LEFT + 3, 232 + 26 * row), line, 20, WHITE, font="regular")
    controls = _BASICS | dict(demo.controls) | _META
    rows = (len(controls) + 1) // 2
    for number, (key, action) in enumerate(controls.items()):
        x, y = _LEFT + 86 + 250 * (number // rows), 340 + 33 * (number % rows)
        hud.key((x, y), key, 14, RIGHT)
        hud.text((x + 12, y), action, 17, GREY, font="regular")
    choices = {"Enter": "Resume", "R": "Restart", "Q": "Quit"} if paused else {"Enter": "or click to play", "Q": "Quit"}
    draw_choices(hud, _LEFT + 3, hud.height - 84, choices)


def draw_ending(hud: Hud, game: Game, shown: float) -> None:
    """The outcome and the game's figures, `shown` from 0 to 1 as it fades in."""
    won, (x, y) = game.outcome == "won", hud.middle
    hud.vignette((*BLACK, 0.7 * shown) if won else (0.35, 0.0, 0.0, 0.8 * shown))
    hud.panel((0, y - 140), (hud.width, 290), faded(BLACK, 0.72 * shown), 0)
    hud.text((x, y - 82), "VICTORY" if won else "GAME OVER", 76, faded(GOLD if won else RED, shown), CENTRE)
    hud.text((x, y - 24), game.ending, 22, faded(WHITE, shown), CENTRE, "regular")
    counts = {name: f"{value:,}" for name, value in game.figures().items() if type(value) is int}
    minutes, seconds = divmod(int(game.ended_at), 60)
    columns = [("time", f"{minutes}:{seconds:02}"), *counts.items()][:_MOST_FIGURES]
    for number, (name, value) in enumerate(columns):
        across = x + 140 * (number - (len(columns) - 1) / 2)
        hud.text((across, y + 30), value, 34, faded(WHITE, shown), CENTRE)
        hud.text((across, y + 60), name.replace("_", " ").upper(), 13, faded(GREY, shown), CENTRE)
    if shown >= 1:
        choices = ({} if won else LOOK_BACK) | ({"Enter": "Carry on"} if game.may_carry_on else {})
        draw_choices(hud, None, y + 114, choices | {"F9": "Load", "R": "Play again", "Q": "Quit"})


def draw_notice(hud: Hud, words: str, shown: float) -> None:
    """A line or a few about saving or loading, over whatever else is there."""
    for row, line in enumerate(textwrap.wrap(words, 90)):
        width, y = hud.measure(line, 18, "regular") + 28, 96 + 30 * row
        hud.panel((hud.middle[0] - width / 2, y - 15), (width, 30), faded(BLACK, 0.8 * shown))
        hud.text((hud.middle[0], y), line, 18, faded(GOLD, shown), CENTRE, "regular")


def draw_choices(hud: Hud, x: float | None, y: float, choices: Mapping[str, str]) -> None:
    """A row of keys and what they do. With no `x`, it is in the middle."""
    if x is None:
        widths = (max(hud.measure(key, 17), 12) + hud.measure(action, 20) + 57 for key, action in choices.items())
        x = hud.middle[0] - (sum(widths) - 30) / 2
    for key, action in choices.items():
        x += hud.key((x, y), key, 17) + 10
        x += hud.text((x, y), action, 20) + 30
