"""The stealth game, as the kit runs it."""

from dataclasses import replace

from navai.demos._stealth.game import Heist
from navai.demos._stealth.thief import Raider, Thief
from navai.demos._stealth.view import HeistScreen
from navai.demos.kit import Demo
from navai.demos.kit.demo import LEVELS

DEMO = Demo(
    title="Stealth",
    byline="A navai demo",
    story="Case the gallery, mask up, and get the marked paintings to the van.\nLift the keycard, or drill the vault.",
    level=LEVELS / "gallery.glb",
    game=Heist,
    bot=Thief,
    screen=HeistScreen,
    controls={
        "E": "Steal, open, tie",
        "G": "Throw a coin or bag",
        "F": "Takedown, shout",
        "Click": "Mask up (hold), fire",
    },
)
LOUD_DEMO = replace(DEMO, bot=Raider)
