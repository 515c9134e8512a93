"""The game as the kit runs it."""

from pathlib import Path

from navai.demos.kit import Demo

from .bot import Gunner
from .rules import Skirmish
from .screen import SkirmishScreen

HERE = Path(__file__).parent

GAME = Demo(
    title=HERE.name.replace("_", " ").title(),
    story="Hunt down every raider. They take cover when they are hurt.",
    level=HERE / "level" / "arena.map",
    tuning=HERE / "tuning",
    game=Skirmish,
    bot=Gunner,
    screen=SkirmishScreen,
    controls={"Click": "Fire", "R": "Reload", "1 2": "Change gun"},
)
