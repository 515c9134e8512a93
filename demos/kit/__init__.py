"""The first-person kit. This is its rules, which need no window; `view` draws them."""

from navai.demos.kit.bot import Bot
from navai.demos.kit.cues import Cue
from navai.demos.kit.demo import Demo
from navai.demos.kit.doors import MovingDoor
from navai.demos.kit.game import FULL_HEALTH, STEP, Game
from navai.demos.kit.guns import Gun, Pistol, Rifle, Shotgun, Wielder
from navai.demos.kit.interaction import Prompt, Usable
from navai.demos.kit.markup import number_of, with_role
from navai.demos.kit.player import MOVEMENT_KIT, Button, Controls, Player, PlayerSettings
from navai.demos.kit.playing import Match
from navai.demos.kit.scene import Scene
from navai.demos.kit.state import Part, kept

__all__ = [
    "FULL_HEALTH",
    "MOVEMENT_KIT",
    "STEP",
    "Bot",
    "Button",
    "Controls",
    "Cue",
    "Demo",
    "Game",
    "Gun",
    "Match",
    "MovingDoor",
    "Part",
    "Pistol",
    "Player",
    "PlayerSettings",
    "Prompt",
    "Rifle",
    "Scene",
    "Shotgun",
    "Usable",
    "Wielder",
    "kept",
    "number_of",
    "with_role",
]
