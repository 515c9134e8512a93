"""What the kit needs to know to run a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from navai.demos.kit.bot import Bot
from navai.demos.kit.game import Game
from navai.demos.kit.scene import Scene

LEVELS = Path(__file__).parents[1] / "levels"


@dataclass(frozen=True)
class Demo:
    """A game, its autoplayer and its look.

    Attributes:
        story: A line or two for the title screen.
        level: The file of its own level, or of a scenario.
        game: Makes a playing from a scene.
        bot: Makes an autoplayer for that playing.
        screen: Makes the `Screen` that draws it, from the playing and a `Studio`.
        controls: Keys and what they do, for the title screen, beyond moving and looking.
        baking: Arguments of `navai.bake` for its own level.
        tuning: A file or a folder of its own tuning, which applies to every playing.
        byline: A few words above the title, such as its maker's name.
    """

    title: str
    story: str
    level: str | Path
    game: Callable[[Scene], Game]
    bot: Callable[[Any], Bot]
    screen: Callable[[Any, Any], Any]
    controls: Mapping[str, str] = field(default_factory=dict)
    baking: Mapping[str, Any] = field(default_factory=dict)
    tuning: Path | None = None
    byline: str = ""
