"""What a brush is made of, by its textures' names, its flags and its entity."""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from navai._arguments import Booleans, Integers
from navai.level._quake import _flags as flags
from navai.level._quake._faces import BrushFaces
from navai.level._quake._folder import Folder
from navai.level._quake._games import Game
from navai.level._quake._syntax import Entity


class Content(IntEnum):
    """Where a brush's faces differ, the highest decides."""

    NOTHING = 0
    SOLID = 1
    GLASS = 2  # Solid, and seen through.
    MIST = 3  # Only drawn.
    DO_NOT_ENTER = 4  # Quake 3's bots keep out if they can.
    WATER = 5
    SLIME = 6
    LAVA = 7
    CLIP = 8


AREA_COSTS = {Content.WATER: 2, Content.SLIME: 10, Content.LAVA: 100, Content.DO_NOT_ENTER: 100}

# Matched against the end of a texture's name in lower case, from a folder on. The first to match counts.
_TOOLS = {
    r"(aaa)?trigger|hint(skip|local)?|skip|origin|(area|cluster|anti)portal|nodrop|weapon_?clip": Content.NOTHING,
    r"lightgrid|nodrawnonsolid|boundingbox|contentempty|splitface": Content.NOTHING,
    r"((player|monster|full|bot|metal|missile|ladder)_?)?clip|clip(hull\d|bevel(brush)?)": Content.CLIP,
    r"common/(ladder|cushion)": Content.CLIP,
    r"common/(weapclip|invisible|slick)": Content.GLASS,
    r"donotenter": Content.DO_NOT_ENTER,
    r"caulk|nodraw|null|bevel(hint)?|solidhint": Content.SOLID,
    r"\*lavaskip|lavacaulk": Content.LAVA,
    r"\*slimeskip|slimecaulk": Content.SLIME,
    r"\*waterskip|watercaulk|contentwater": Content.WATER,
}
_BY_PREFIX = {
    r"[*!#]lava.*": Content.LAVA,
    r"[*!#]slime.*": Content.SLIME,
    r"[*!#]tele.*": Content.MIST,
    r"[*!#].*": Content.WATER,
    r"\{.*": Content.GLASS,
}
# The games' own textures, for when the files that describe them are not at hand.
_STOCK = {
    r"liquids?/.*lava.*|e\du\d/t?lava.*": Content.LAVA,
    r"liquids?/.*slime.*|e\du\d/sewer\d*": Content.SLIME,
    r"liquids?/.*|e\du\d/(blu|br)?wa?ter\d*": Content.WATER,
    r"sfx/.*(fog|beam|flame).*": Content.NOTHING,
}
_BY_FLAG = {
    flags.WINDOW: Content.GLASS,
    flags.MIST: Content.MIST,
    flags.NO_CONTENT: Content.NOTHING,
    flags.WATER: Content.WATER,
    flags.SLIME: Content.SLIME,
    flags.LAVA: Content.LAVA,
    flags.CLIP: Content.CLIP,
}
_BY_CLASS = {
    r"trigger_.*|func_(areaportal|ladder|illusionary_visblocker|killbox|episodegate|friction)": Content.NOTHING,
    r"func_(\w+controls|\w+zone|bomb_target|hostage_rescue|mortar_field)|env_bubbles|game_zone_player": Content.NOTHING,
    r"func_(detail_)?illusionary": Content.MIST,
    r"func_detail_fence": Content.GLASS,
    r"func_(monster|player)?clip": Content.CLIP,
    r"func_water": Content.WATER,
}
# Half-Life: the spawnflag that lets all pass through each class, and the contents that `skin` gives.
_PASSABLE = {"func_door": 8, "func_door_rotating": 8, "func_train": 8, "func_tracktrain": 8, "func_pendulum": 8}
_PASSABLE |= {"func_rotating": 64, "func_conveyor": 2, "func_rot_button": 1}
_BY_SKIN = {-1.0: Content.MIST, -3.0: Content.WATER, -4.0: Content.SLIME, -5.0: Content.LAVA}
_BLENDED_MODES, _ADDED_MODE = (1, 2, 3), 5

_SKY = r"sky(?!l)[^/]*|skies/.*"  # Not a skylight.
_LADDER = r"ladder_?clip|common/ladder"
_EFFECTS = r"(common|sfx|liquids?)/.*"  # Where Quake 3 keeps the shaders that are not plain walls.


class BrushContents(NamedTuple):
    """A map's brushes and faces, sorted."""

    of_brush: Integers
    ladders: Booleans  # For each brush
    sky: Booleans  # For each face, as are the next two
    drawn: Booleans
    translucent: Booleans
    doubts: list[str]


def sort_contents(
    entities: list[Entity], faces: BrushFaces, brush_of_face: Integers, game: Game, folder: Folder
) -> BrushContents:
    """Each brush's `Content`, and how each face is shown."""
    names = [name.replace("\\", "/").lower() for name in faces.texture_names]
    face_flags, unknown = flags.read_flags(faces, game, folder)
    content_flags, surface_flags = face_flags.T

    def named(pattern: str) -> Booleans:
        match = re.compile(f"(?:.*/)?(?:{pattern})").fullmatch
        return np.array([bool(match(name)) for name in names], np.bool_)

    def any_face(chosen: Booleans) -> Booleans:
        return np.bincount(brush_of_face[chosen], minlength=len(faces.brush_sizes)) > 0

    of_texture = np.full(len(names), Content.SOLID, np.int32)
    guessed = unknown & (game in (Game.QUAKE_2, Game.QUAKE_3))
    for table, applies in ((_STOCK, guessed), (_BY_PREFIX, True), (_TOOLS, True)):
        for pattern, content in reversed(table.items()):
            of_texture[named(pattern) & applies] = content
    of_texture[named("nodraw") & (game == Game.QUAKE_3)] = Content.NOTHING
    tools, sky = named("|".join(_TOOLS)), named(_SKY)

    of_face = of_texture[faces.textures]
    if game in (Game.QUAKE, Game.OTHER):
        # Here skip only hides a face, though it may also be the rest of a hint brush.
        hints = any_face(named("hint.*")[faces.textures])[brush_of_face]
        of_face[named("skip")[faces.textures] & ~hints & (~faces.flagged | (game == Game.QUAKE))] = Content.SOLID
    translucent = surface_flags & flags.TRANSLUCENT != 0
    of_face[translucent & (of_face == Content.SOLID)] = Content.GLASS
    by_flags = ~tools[faces.textures] | (game != Game.QUAKE_3)
    for bits, content in _BY_FLAG.items():
        of_face[by_flags & (content_flags & bits != 0)] = content
    of_face[(surface_flags & flags.HINT != 0) & (of_face <= Content.MIST)] = Content.NOTHING

    of_brush = np.zeros(len(faces.brush_sizes), np.int32)
    np.maximum.at(of_brush, brush_of_face, of_face)
    of_brush[faces.is_patch & np.isin(of_brush, list(AREA_COSTS))] = Content.MIST  # A sheet holds no liquid.
    ladders = any_face((content_flags & flags.LADDER != 0) | named(_LADDER)[faces.textures])
    for entity in entities:
        if entity.brushes and (whole := _of_entity(entity, game)) is not None:
            own = of_brush[entity.brushes[0] : entity.brushes[-1] + 1]
            own[(own == Content.SOLID) | (own == Content.GLASS) | (whole == Content.NOTHING)] = whole
            if whole in (Content.SLIME, Content.LAVA):
                own[own == Content.WATER] = whole
        if entity.classname in ("func_ladder", "trigger_ladder"):
            ladders[entity.brushes] = True

    sky_faces = sky[faces.textures] | (surface_flags & flags.SKY != 0)
    hidden = sky_faces | tools[faces.textures] | (surface_flags & flags.NO_DRAW != 0) | (of_face == Content.NOTHING)
    hidden |= of_brush[brush_of_face] == Content.CLIP
    liquid = np.isin(of_brush, (Content.WATER, Content.SLIME))[brush_of_face]
    guessed &= ~tools & ~sky & (named(_EFFECTS) | (game == Game.QUAKE_2))
    doubts = _doubts([faces.texture_names[texture] for texture in np.flatnonzero(guessed)], game)
    return BrushContents(of_brush, ladders, sky_faces, ~hidden, translucent | liquid, doubts)


def _of_entity(entity: Entity, game: Game) -> Content | None:
    """What an entity makes of its brushes when the game starts."""
    name = entity.classname
    if name in ("func_water", "func_illusionary") and entity.number("skin") in _BY_SKIN:
        return _BY_SKIN[entity.number("skin")]
    if game == Game.QUAKE_2 and name in ("func_wall", "func_explosive", "func_object"):
        waits = entity.has_flags(1) or (name == "func_wall" and entity.has_flags(2))
        if waits and not (name == "func_wall" and entity.has_flags(4)):
            return Content.NOTHING
    if name == "func_wall_toggle" and entity.has_flags(1):
        return Content.NOTHING
    if game == Game.HALF_LIFE and name in _PASSABLE and entity.has_flags(_PASSABLE[name]):
        return Content.MIST
    mode = entity.number("rendermode")
    clear = mode == _ADDED_MODE or (mode in _BLENDED_MODES and entity.number("renderamt") < 255)
    usual = Content.MIST if entity.number("zhlt_noclip") else Content.GLASS if clear else None
    return next((content for pattern, content in _BY_CLASS.items() if re.fullmatch(pattern, name)), usual)


def _doubts(names: list[str], game: Game) -> list[str]:
    if not names:
        return []
    files = "textures/NAME.wal" if game == Game.QUAKE_2 else "scripts/*.shader"
    more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return [
        f"a brush of {', '.join(repr(name[:80]) for name in names[:3])}{more} may be solid, liquid or neither, and "
        f"is guessed from the name, as {files} is not beside the map; put it there, or pass allow_outside=True to look "
        "in the folder above"
    ]
