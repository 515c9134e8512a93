"""Where everything in a heist is: as the level marks it, or else placed round the player's start."""

from navai.demos._stealth.layout.fixtures import Artwork, Fixture, Mount, PrivateRoom, Strongroom
from navai.demos._stealth.layout.job import HeistLayout

__all__ = ["Artwork", "Fixture", "HeistLayout", "Mount", "PrivateRoom", "Strongroom"]
