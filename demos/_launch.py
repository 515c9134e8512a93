"""The list of games, and starting one."""

import importlib
import importlib.util
import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import navai
from navai.files import check_writable

if TYPE_CHECKING:
    from navai.demos.kit import Demo
    from navai.inspector.render import Window
    from navai.scenario import Stage

FilePath = str | os.PathLike[str]

# Each module has a `DEMO`.
_MODULES = {
    "zombies": "navai.demos._zombies.demo",
    "stealth": "navai.demos._stealth.demo",
    "arena": "navai.demos._arena.demo",
}
_ALIASES = {"payday": "stealth"}
_PACKAGES = ("rapier3d", "miniaudio", "imgui_bundle", "moderngl", "glfw")
_LONGEST_RUN, _USUAL_HEADLESS_RUN = 86_400, 900
_LARGEST_HORDE = 50_000

NAMES = tuple(_MODULES)


def require_packages() -> None:
    """Raise unless the demos' extra is installed."""
    if missing := [package for package in _PACKAGES if importlib.util.find_spec(package) is None]:
        raise navai.NavaiError(f'the demos need {", ".join(missing)}; install them with: pip install "navai[demos]"')


def known_name(name: object) -> str:
    """One of `NAMES`, from that or another name for it."""
    if not isinstance(name, str) or (known := _ALIASES.get(name, name)) not in _MODULES:
        raise navai.ArgumentError(f"there is no demo named {name!r}; choose from {', '.join(NAMES)}")
    return known


def find_demo(name: "str | Demo", horde: int | None = None, *, loud: bool = False) -> "Demo":
    """A game by name. With `horde`, the zombies' load test; with `loud`, stealth with its other bot."""
    if not isinstance(name, str) and horde is None and not loud:
        from navai.demos.kit import Demo

        if isinstance(name, Demo):
            return name
    known = known_name(name)
    require_packages()
    if horde is not None and known != "zombies":
        raise navai.ArgumentError(f"only zombies has a horde, not {name}; leave it out")
    if loud and known != "stealth":
        raise navai.ArgumentError(f"only stealth has a loud bot, not {name}; leave it out")
    if horde is not None and not (isinstance(horde, int) and 1 <= horde <= _LARGEST_HORDE):
        raise navai.ArgumentError(f"horde must be a whole number from 1 to {_LARGEST_HORDE:,}, not {horde!r}")
    module = importlib.import_module(_MODULES[known])
    demo: Demo = module.LOUD_DEMO if loud else module.DEMO if horde is None else module.horde_demo(horde)
    return demo


def play(
    name: "str | Demo",
    *,
    autoplay: bool = False,
    headless: bool = False,
    seconds: float | None = None,
    seed: int = 0,
    screenshot: FilePath | None = None,
    gif: FilePath | None = None,
    level: FilePath | None = None,
    tuning: FilePath | Iterable[FilePath] = (),
    loading: Mapping[str, Any] | None = None,
    baking: Mapping[str, Any] | None = None,
    character: FilePath | None = None,
    quality: str | None = None,
    size: tuple[int, int] = (1280, 720),
    horde: int | None = None,
    loud: bool = False,
) -> dict[str, Any]:
    """Play a game, as `navai demo` does. Returns its `outcome` ("won", "lost" or "running") and its own figures.

    Args:
        name: One of `NAMES`, or a `Demo` of your own.
        autoplay: A bot plays, through the same controls as a person.
        headless: Open no window, and run as fast as possible. Without `autoplay`, the player stands still.
        seconds: Stop when the game ends, or after this much of its time. Headless, it is 900 by default.
        screenshot: A PNG file for the last frame.
        gif: A GIF file for the last three seconds.
        level: A level or a scenario of your own. Whatever it does not mark is placed automatically.
        tuning: A file that the inspector has saved, a folder of them, or several.
        loading, baking: Arguments of `navai.load_level` and `navai.bake`.
        character: A glTF file with an animated figure to draw the agents as.
        quality: "low", "medium" or "high". By default, low without a GPU.
        size: The window's width and height.
        horde: For zombies: this many at once, in an open town.
        loud: For stealth: a bot plays, with the drill and its guns. It implies `autoplay`.
    """
    if seconds is not None and not (isinstance(seconds, int | float) and 0 <= seconds <= _LONGEST_RUN):
        raise navai.ArgumentError(f"seconds must be from 0 to {_LONGEST_RUN:,}, not {seconds!r}")
    demo = find_demo(name, horde, loud=loud)
    from navai.demos.kit.playing import Match, read_level

    limit = seconds if seconds is not None else _USUAL_HEADLESS_RUN if headless else math.inf
    scenario, mesh = read_level(demo, level, loading, baking)
    files = [tuning] if isinstance(tuning, str | os.PathLike) else tuning
    match = Match(demo, mesh, seed, autoplay=autoplay or loud, scenario=scenario, tuning=files)
    inputs = [*match.mesh.files, *([character] if character else [])]
    for picture in filter(None, (screenshot, gif)):  # A level's textures are pictures too.
        check_writable(picture, inputs=inputs)
    if headless and not (screenshot or gif or character):
        match.run(limit)
        return match.report()
    from navai.demos.kit.view.running import play_in_window, play_unwatched, staged
    from navai.inspector.render import Character, Window

    figure = None if character is None else Character(character)
    title = f"{demo.title} - navai"
    with Window(title, size, headless=headless) as window, staged(match, window, quality, figure) as show:
        report = (play_unwatched if headless else play_in_window)(
            match, show, window, limit, Path(gif) if gif else None
        )
        if screenshot:
            window.screenshot(screenshot, inputs=inputs)
    return report


def first_person(stage: "Stage", window: "Window") -> None:
    """Walk about in a copy of a world as it is now, until F1 is pressed. It is `Inspector`'s `play`."""
    require_packages()
    from navai.demos._visit import visit

    visit(stage, window)
