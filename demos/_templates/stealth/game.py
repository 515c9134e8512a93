"""The game as the kit runs it."""

from pathlib import Path

from navai.demos.kit import Demo

from .bot import Burglar
from .rules import Burglary
from .screen import BurglaryScreen

HERE = Path(__file__).parent

GAME = Demo(
    title=HERE.name.replace("_", " ").title(),
    story="Take every painting, and get back to where you began.",
    level=HERE / "level" / "gallery.glb",
    tuning=HERE / "tuning",
    game=Burglary,
    bot=Burglar,
    screen=BurglaryScreen,
    controls={"E": "Take, open", "Click": "Fire"},
)
