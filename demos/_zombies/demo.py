"""Zombies, as the kit runs it."""

import dataclasses

from navai.demos._zombies.bot import Gunner, Survivor
from navai.demos._zombies.game import Zombies
from navai.demos._zombies.horde import HOLD_SECONDS, Horde
from navai.demos._zombies.rounds import LAST_ROUND
from navai.demos._zombies.screen import HordeScreen, ZombiesScreen
from navai.demos.kit import Demo
from navai.demos.kit.demo import LEVELS

DEMO = Demo(
    title="Zombies",
    byline="A navai demo",
    story=f"Survive {LAST_ROUND} rounds. Kills earn points, and points buy guns and doors.\n"
    "Board up the windows, aim for the head, and never get cornered.",
    level=LEVELS / "manor.glb",
    game=Zombies,
    bot=Survivor,
    screen=ZombiesScreen,
    controls={"Click": "Fire", "R": "Reload", "E": "Buy, or board up", "1 2 3": "Change gun"},
)


def horde_demo(count: int) -> Demo:
    """The load test."""
    return dataclasses.replace(
        DEMO,
        title="Horde",
        story=f"{count:,} zombies, and every one knows where you are.\n"
        f"Hold out for {HOLD_SECONDS} seconds. Your rounds go through several.",
        level=LEVELS / "town.glb",
        baking={"cell_size": 0.4},
        game=lambda scene: Horde(scene, count),
        bot=Gunner,
        screen=HordeScreen,
        controls={"Click": "Fire", "R": "Reload"},
    )
