"""The game as the kit runs it."""

from pathlib import Path

from navai.demos.kit import Demo

from .bot import Survivor
from .rules import Siege
from .screen import SiegeScreen

HERE = Path(__file__).parent

GAME = Demo(
    title=HERE.name.replace("_", " ").title(),
    story="Survive three rounds. Each is larger and quicker than the last.",
    level=HERE / "level" / "manor.glb",
    tuning=HERE / "tuning",
    game=Siege,
    bot=Survivor,
    screen=SiegeScreen,
    controls={"Click": "Fire", "R": "Reload", "1 2": "Change gun"},
)
