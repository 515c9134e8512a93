"""The first-person controller, and the moves that a game may add to it."""

from navai.demos.kit.player._controls import Button, Controls
from navai.demos.kit.player._head import CameraPose
from navai.demos.kit.player._hops import Hops
from navai.demos.kit.player._mantle import Mantle
from navai.demos.kit.player._motor import Move, PlayerEvent
from navai.demos.kit.player._platforms import Platforms
from navai.demos.kit.player._player import Player
from navai.demos.kit.player._settings import STEALTH, PlayerSettings
from navai.demos.kit.player._slide import Slide

MOVEMENT_KIT: tuple[type[Move], ...] = (Platforms, Mantle, Slide, Hops)

__all__ = [
    "MOVEMENT_KIT",
    "STEALTH",
    "Button",
    "CameraPose",
    "Controls",
    "Hops",
    "Mantle",
    "Move",
    "Platforms",
    "Player",
    "PlayerEvent",
    "PlayerSettings",
    "Slide",
]
