"""Arena, as the kit runs it."""

from navai.demos._arena.bot import Hunter
from navai.demos._arena.game import LIVES, Arena
from navai.demos._arena.screen import ArenaScreen
from navai.demos._arena.waves import LAST_WAVE
from navai.demos.kit import Demo
from navai.demos.kit.demo import LEVELS

DEMO = Demo(
    title="Arena",
    byline="A navai demo",
    story=f"Clear {LAST_WAVE} waves of Shooters with {LIVES} lives. They take cover, peek and flank.\n"
    "Doors open only for you, the orb heals, and the course teaches the moves.",
    level=LEVELS / "arena.map",
    game=Arena,
    bot=Hunter,
    screen=ArenaScreen,
    controls={"Shift + C": "Slide", "W + Space": "Mantle", "Click": "Fire", "R": "Reload", "1 2 3": "Change gun"},
)
