"""What a brush is made of, by its textures' names, its Quake 2 flags and its entity's class."""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from navai._arguments import Booleans, Integers
from navai.level._quake._syntax import Entity, Faces


class Content(IntEnum):
    """Where a brush's faces differ, the highest decides."""

    NOTHING = 0
    SOLID = 1
    GLASS = 2  # Solid, and seen through.
    MIST = 3  # Only drawn.
    WATER = 4
    SLIME = 5
    LAVA = 6
    CLIP = 7


LIQUID_COSTS = {Content.WATER: 2, Content.SLIME: 10, Content.LAVA: 100}

# Matched against a texture's name without its folder, in lower case. The first to match counts.
_BY_TEXTURE = {
    r"(aaa)?trigger|hint|skip|hintskip|origin|areaportal|nodrop|clusterportal|weapon_?clip|\*\w+skip": Content.NOTHING,
    r"((player|monster|full|bot)_?)?clip": Content.CLIP,
    r"[*!#]lava.*": Content.LAVA,
    r"[*!#]slime.*": Content.SLIME,
    r"[*!#]tele.*": Content.MIST,
    r"[*!#].*": Content.WATER,
    r"\{.*": Content.GLASS,
    r".*": Content.SOLID,
}
_BY_CONTENT_FLAG = {
    0x2: Content.GLASS,
    0x40: Content.MIST,
    0x20: Content.WATER,
    0x10: Content.SLIME,
    0x8: Content.LAVA,
    0x30000: Content.CLIP,
    0x1008000: Content.NOTHING,  # An origin or an area portal.
}
_BY_CLASS = {
    r"trigger_.*|func_(areaportal|ladder|illusionary_visblocker)": Content.NOTHING,
    r"func_(detail_)?illusionary": Content.MIST,
    r"func_detail_fence": Content.GLASS,
    r"func_water": Content.WATER,
}
_SKY = re.compile(r"sky(?!l).*")  # Not a skylight.
_UNSEEN = re.compile(r"nodraw|caulk|null")
_SKY_FLAG, _TRANSLUCENT_FLAGS, _NO_DRAW_FLAG, _HINT_FLAGS = 0x4, 0x30, 0x80, 0x300


class Contents(NamedTuple):
    """A map's brushes and faces, sorted."""

    of_brush: Integers
    sky: Booleans  # For each face, as are those below
    drawn: Booleans
    translucent: Booleans


def sort_contents(entities: list[Entity], faces: Faces, brush_of_face: Integers) -> Contents:
    """Each brush's `Content`, and how each face is shown."""
    names = [re.split(r"[/\\]", name)[-1].lower() for name in faces.texture_names]
    of_face = np.array([_first_match(_BY_TEXTURE, name) for name in names], np.int32)[faces.textures]
    content_flags, surface_flags = faces.flags.T
    translucent = surface_flags & _TRANSLUCENT_FLAGS != 0
    of_face[translucent & (of_face == Content.SOLID)] = Content.GLASS
    of_face[surface_flags & _HINT_FLAGS != 0] = Content.NOTHING
    for bits, flagged in _BY_CONTENT_FLAG.items():
        of_face[content_flags & bits != 0] = flagged

    of_brush = np.zeros(len(faces.brush_sizes), np.int32)
    np.maximum.at(of_brush, brush_of_face, of_face)
    for entity in entities:
        if entity.brushes and (content := _first_match(_BY_CLASS, entity.classname)) is not None:
            own = of_brush[entity.brushes[0] : entity.brushes[-1] + 1]
            own[(own == Content.SOLID) | (own == Content.GLASS) | (content == Content.NOTHING)] = content

    sky, unseen = (np.array([bool(each.fullmatch(name)) for name in names], np.bool_) for each in (_SKY, _UNSEEN))
    sky = sky[faces.textures] | (surface_flags & _SKY_FLAG != 0)
    hidden = sky | unseen[faces.textures] | (surface_flags & _NO_DRAW_FLAG != 0) | (of_face == Content.NOTHING)
    hidden |= of_brush[brush_of_face] == Content.CLIP
    liquid = np.isin(of_brush, (Content.WATER, Content.SLIME))[brush_of_face]
    return Contents(of_brush, sky, ~hidden, translucent | liquid)


def _first_match(patterns: dict[str, Content], name: str) -> Content | None:
    return next((content for pattern, content in patterns.items() if re.fullmatch(pattern, name)), None)
