"""Which game a map is for. They share a syntax, and differ in what its words mean."""

import re
from enum import Enum, auto

from navai.level._quake._faces import BrushFaces
from navai.level._quake._syntax import Entity


class Game(Enum):
    """Any other game follows the one that it is most like."""

    QUAKE = auto()
    QUAKE_2 = auto()
    QUAKE_3 = auto()
    HALF_LIFE = auto()
    OTHER = auto()  # Such as Godot's and Bevy's importers, which take after Quake.


_HEADER = re.compile(r"\s*//\s*Game:(.*)", re.IGNORECASE)  # TrenchBroom's first line.
_BY_HEADER = {
    r"quake ?(3|iii|live).*": Game.QUAKE_3,
    r"quake ?(2|ii).*|heretic ?2|daikatana|kingpin|digital paintball 2|d-day.*": Game.QUAKE_2,
    r"quake|hexen ?2": Game.QUAKE,
    r"half.?life.*|counter.?strike.*|sven.*": Game.HALF_LIFE,
}
_BY_TEXTURE = {
    r"(textures/)?common/(caulk|nodraw.*|lightgrid|.*portal|(weap|bot)?clip|hint|trigger|donotenter)": Game.QUAKE_3,
    r"e\du\d/.*": Game.QUAKE_2,
    r"aaatrigger": Game.HALF_LIFE,
}
_HALF_LIFE_WADS = re.compile(r"\b(halflife|cstrike|zhlt|sdhlt|xeno)\.wad", re.IGNORECASE)


def game_of(text: str, entities: list[Entity], faces: BrushFaces) -> Game:
    """The one that TrenchBroom names, or else the one whose forms, stock textures or keys are used."""
    header = _HEADER.match(text)
    for pattern, game in _BY_HEADER.items():
        if header and re.fullmatch(pattern, header[1].strip().lower()):
            return game
    if not faces.in_pixels.all():
        return Game.QUAKE_3
    for pattern, game in _BY_TEXTURE.items():
        if any(map(re.compile(pattern, re.IGNORECASE).fullmatch, faces.texture_names)):
            return game
    if any("rendermode" in each.keys or _HALF_LIFE_WADS.search(each.keys.get("wad", "")) for each in entities):
        return Game.HALF_LIFE
    return Game.OTHER
