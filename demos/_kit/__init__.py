"""The first-person kit. This is its rules, which need no window; `view` draws them."""

from navai.demos._kit.bot import Bot
from navai.demos._kit.cues import Cue
from navai.demos._kit.demo import LEVELS, Demo
from navai.demos._kit.doors import MovingDoor
from navai.demos._kit.game import FULL_HEALTH, STEP, Game
from navai.demos._kit.guns import GUNS, Gun, Pistol, Rifle, Shotgun, Wielder
from navai.demos._kit.interaction import Prompt, Usable
from navai.demos._kit.markup import facing_of, number_of, with_role
from navai.demos._kit.playing import Match, open_level

__all__ = [
    "FULL_HEALTH",
    "GUNS",
    "LEVELS",
    "STEP",
    "Bot",
    "Cue",
    "Demo",
    "Game",
    "Gun",
    "Match",
    "MovingDoor",
    "Pistol",
    "Prompt",
    "Rifle",
    "Shotgun",
    "Usable",
    "Wielder",
    "facing_of",
    "number_of",
    "open_level",
    "with_role",
]
