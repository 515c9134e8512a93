"""The stealth game, as the kit runs it."""

from navai.demos._stealth.game import Heist
from navai.demos._stealth.thief import Thief
from navai.demos._stealth.view import HeistScreen
from navai.demos.kit import LEVELS, Demo

DEMO = Demo(
    title="Stealth",
    story="Steal the marked paintings, and get the bags to the van.\nStay low, keep to the dark, and watch the cones.",
    level=LEVELS / "gallery.glb",
    game=Heist,
    bot=Thief,
    screen=HeistScreen,
    controls={"E": "Steal, open, drag", "G": "Throw a coin or bag", "F": "Takedown", "Click": "Draw, and fire"},
)
