"""Materials, and the stock of them that the props and levels share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from scripts.levels.workshop import patterns, pictures
from scripts.levels.workshop.patterns import Pattern


def linear(colour: str) -> list[float]:
    """An sRGB colour such as "#ffcc80" in the linear values that glTF stores."""
    parts = [byte / 255 for byte in bytes.fromhex(colour[1:])]
    return [round(part / 12.92 if part < 0.04045 else ((part + 0.055) / 1.055) ** 2.4, 4) for part in parts]


@dataclass(frozen=True)
class Material:
    """A surface.

    Attributes:
        colour: sRGB. It multiplies the pattern.
        pattern: Called when a level that uses the material is written.
        size: Metres across one repeat of the pattern.
        glow: How strongly it gives off its own colour and pattern.
    """

    name: str
    colour: str = "#ffffff"
    pattern: Callable[[], Pattern] | None = None
    size: float = 1.0
    roughness: float = 0.85
    metallic: float = 0.0
    glow: float = 0.0
    opacity: float = 1.0

    def dyed(self, name: str, colour: str) -> "Material":
        return replace(self, name=name, colour=colour)


BRICK = Material("brick", "#a8664f", partial(patterns.masonry, 6, 18, 0.62, 0.12), 1.6)
ASHLAR = Material("ashlar", "#c4bdae", partial(patterns.masonry, 3, 6, 0.62, 0.055), 2.6)
PAVING = Material("paving", "#a9a69f", partial(patterns.masonry, 4, 4, 0.55, 0.06), 2.8)
COBBLES = Material("cobbles", "#8f8d8a", patterns.cobbles, 2.2, roughness=0.6)
STONE = Material("stone", "#b5b1a6", partial(patterns.mottle, 0.05), 2.0)
ASPHALT = replace(STONE, name="asphalt", colour="#55575d", size=3.0, roughness=0.7)
PLASTER = Material("plaster", "#e6dfd0", patterns.mottle, 3.0)
MARBLE = Material("marble", "#e6e1d6", patterns.marble, 2.4, roughness=0.25)
CHEQUER = Material("chequer", "#ddd6c6", partial(patterns.marble, True), 1.6, roughness=0.3)
ROOF_TILES = Material("roof tiles", "#e08552", patterns.roof_tiles, 2.6)
SLATE = replace(PAVING, name="slate", colour="#565d6b", size=1.3, roughness=0.5)
GRASS = Material("grass", "#86ad52", patterns.turf, 4.0, roughness=1.0)
HEDGE = Material("hedge", "#7dae50", pictures.thicket, 1.5)
LEAVES = Material("leaves", "#94c056", pictures.spray)

BOARDS = Material("boards", "#a07a52", patterns.boards, 2.0, roughness=0.5)
OAK = Material("oak", "#96693f", patterns.grain, 1.2, roughness=0.6)
WALNUT = OAK.dyed("walnut", "#60402a")
DEAL = replace(OAK, name="deal", colour="#c2a174", roughness=0.9)
BARK = replace(OAK, name="bark", colour="#65543f", roughness=1.0)
PANELLING = Material("panelling", "#6e4a30", patterns.panelling, 1.1, roughness=0.5)
WALLPAPER = Material("wallpaper", "#66806a", patterns.damask, 1.5)
BOOKS = Material("books", pattern=patterns.books, size=2.0)
CARPET = Material("carpet", pattern=patterns.carpet, roughness=1.0)
CANVAS = Material("canvas", "#d9cfb8", patterns.cloth, 2.0)

PAINT = Material("white paint", "#d8d4c8", roughness=0.5)
CHINA = Material("china", "#e8e6df", roughness=0.3)
VELVET = Material("velvet", "#6e1f24", roughness=1.0)
LINEN = Material("linen", "#bdb6a3", roughness=1.0)
SOOT = Material("soot", "#141416")
IRON = Material("iron", "#33363b", roughness=0.5, metallic=0.3)
STEEL = Material("steel", "#9aa0a6", roughness=0.35, metallic=0.6)
BRASS = Material("brass", "#c79c48", roughness=0.35, metallic=0.6)
BRONZE = Material("bronze", "#55806f", roughness=0.4, metallic=0.4)
TERRACOTTA = Material("terracotta", "#b4653f")
GLASS = Material("glass", "#a8c8d8", roughness=0.05, opacity=0.16)
DARK_GLASS = Material("dark glass", "#1b2733", roughness=0.1)
WATER = Material("water", "#58b4c8", patterns.mottle, 1.5, roughness=0.08)

BLOOD = Material("blood", "#5c0c04", pictures.splash, roughness=0.7)

BULB = Material("bulb", "#ffd9a0", glow=4.0)
LAMPSHADE = Material("lampshade", "#ffbe78", glow=1.2)
FLAME = Material("flame", "#ff6a10", glow=2.2)
TUBE = Material("tube light", "#d8f0ff", glow=3.0)
RED_LAMP = Material("red lamp", "#ff2a1a", glow=2.0)


def sign(text: str, ink: str, ground: str, glow: float = 0.0, aspect: int = 4) -> Material:
    """Lettering for a `card` that is `aspect` times as wide as it is high."""
    return Material(f"sign {text}", pattern=partial(pictures.lettering, text, ink, ground, aspect), glow=glow)
