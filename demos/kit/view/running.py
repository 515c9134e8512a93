"""Running a match for whoever wants to see it: in a window, or as pictures."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from navai.demos.kit.game import STEP
from navai.demos.kit.playing import Match
from navai.demos.kit.sound import Sound
from navai.demos.kit.view import film
from navai.demos.kit.view.show import ENDING_SECONDS, Show
from navai.demos.kit.view.studio import Studio
from navai.inspector.render import Renderer, Window

# Figures begin to fall or strike when they are next drawn, so the last frame needs a few before it, this many steps.
_RUN_UP = (15, 35, 55)
_SOFTWARE_ROWS = 400


@contextmanager
def staged(match: Match, window: Window, quality: str | None = None, figure: Any = None) -> Iterator[Show]:
    """A match, ready to be drawn in a window."""
    with closing(Sound(enabled=not window.headless)) as sound:
        studio = Studio(window, Renderer(window, quality), sound, match.mesh.level, figure)
        if window.software and not window.headless:  # A processor cannot fill a whole window quickly enough to play.
            studio.renderer.resolution = 1.0 if quality else min(_SOFTWARE_ROWS / window.size[1], 1.0)
        with closing(Show(match, studio)) as show:
            yield show


def play_in_window(match: Match, show: Show, window: Window, seconds: float, gif: Path | None) -> dict[str, Any]:
    """Until the window is closed. Given a finite time, it stops then, or as soon as the game has ended."""
    reel = film.Film()
    while show.frame(until=seconds - STEP / 2):
        game = match.game
        if gif and reel.due(game.time):
            reel.add(window.pixels(), game.time)
        over = game.outcome != "running" and game.time > game.ended_at + ENDING_SECONDS
        if game.time >= seconds - STEP / 2 or (over and math.isfinite(seconds)):
            break
    if gif:
        reel.save(gif, match.mesh.files)
    return match.report()


def play_unwatched(match: Match, show: Show, window: Window, seconds: float, gif: Path | None) -> dict[str, Any]:
    """As fast as it will go, drawing only the GIF's frames and the last."""
    reel = film.Film()

    def after_step() -> None:
        show.screen.stepped()
        time = match.game.time
        if gif and time > seconds - film.SECONDS and reel.due(time):
            show.still()
            reel.add(window.pixels(), time)
        elif round((seconds - time) / STEP) in _RUN_UP:
            show.still()

    game = match.run(seconds, after_step)
    if gif and game.time < seconds - 1:
        # Nobody knew when it would end. Games repeat exactly, so play it again to film the end.
        show.restart(game.seed)
        return play_unwatched(match, show, window, game.time, gif)
    report = match.report()
    for _ in range(0 if game.outcome == "running" else round(ENDING_SECONDS / STEP)):
        match.step()
        after_step()
    show.still()
    if gif:
        reel.add(window.pixels(), game.time)
        reel.save(gif, match.mesh.files)
    return report
