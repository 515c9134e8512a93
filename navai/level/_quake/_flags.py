"""Quake 2's flags, and the files in which it and Quake 3 keep those of a texture."""

import json
import re
import struct
from pathlib import Path
from typing import Any

import numpy as np

from navai._arguments import Booleans, Integers
from navai._errors import LevelError
from navai._files import read_file
from navai.level._quake._faces import BrushFaces
from navai.level._quake._folder import Folder
from navai.level._quake._games import Game
from navai.level._quake._textures import IMAGE_SUFFIXES

WINDOW, LAVA, SLIME, WATER, MIST, CLIP, LADDER = 0x2, 0x8, 0x10, 0x20, 0x40, 0x30000, 0x20000000
NO_CONTENT = 0x1008000  # An origin or an area portal.
SKY, TRANSLUCENT, NO_DRAW, HINT = 0x4, 0x30, 0x80, 0x300

# A shader's surfaceparms, and the words of a .wal_json.
_CONTENT_WORDS = {"window": WINDOW, "trans": WINDOW, "lava": LAVA, "slime": SLIME, "water": WATER, "ladder": LADDER}
_CONTENT_WORDS |= dict.fromkeys(("mist", "nonsolid"), MIST)
_CONTENT_WORDS |= dict.fromkeys(("playerclip", "monsterclip", "botclip"), CLIP)
_CONTENT_WORDS |= dict.fromkeys(("origin", "areaportal", "fog"), NO_CONTENT)
_SURFACE_WORDS = {"sky": SKY, "trans33": 0x10, "trans66": 0x20, "nodraw": NO_DRAW, "hint": HINT, "skip": HINT}
_WAL_FLAGS = struct.Struct("<88xii")  # After its name, its size, four offsets and the next frame's name.
_SHADER_WORD = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)|([{}]|[^\s{}]+)")


def read_flags(faces: BrushFaces, game: Game, folder: Folder) -> tuple[Integers, Booleans]:
    """Each face's contents and surface flags, and for each texture whether its own were needed and not found."""
    names, known = faces.texture_names, dict[str, tuple[int, int]]()
    # Quake 3's editors write flags too, but its compiler goes by the shader alone.
    written = faces.flagged & (game != Game.QUAKE_3)
    needed = np.bincount(faces.textures[~written], minlength=len(names)) > 0
    if game == Game.QUAKE_3:
        for script in folder.shader_scripts():
            known = _read_shaders(script) | known
    elif game in (Game.QUAKE_2, Game.OTHER) and folder.has_textures():
        for name in np.array(names, object)[needed]:
            if (flags := _texture_flags(name, folder)) is not None:
                known[name.lower()] = flags
    found = [known.get(name.lower()) for name in names]
    usual = np.array([each or (0, 0) for each in found], np.int64).astype(np.int32).reshape(-1, 2)
    unknown = needed & np.array([each is None for each in found], np.bool_)
    return np.where(written[:, None], faces.flags, usual[faces.textures]), unknown


def _texture_flags(name: str, folder: Folder) -> tuple[int, int] | None:
    try:
        file = folder.texture(name, (".wal_json", ".wal", ".tga", *IMAGE_SUFFIXES))
    except LevelError:
        return None
    if file is None or not file.suffix.lower().startswith(".wal"):
        return None if file is None else (0, 0)
    content = read_file(file, LevelError)
    try:
        if file.suffix.lower() == ".wal":
            surface, contents = _WAL_FLAGS.unpack_from(content)
            return contents, surface
        keys = json.loads(content)
        return _bits(keys.get("contents", 0), _CONTENT_WORDS), _bits(keys.get("flags", 0), _SURFACE_WORDS)
    except (struct.error, ValueError, AttributeError, RecursionError):
        raise LevelError(f"the texture file {file.name} is damaged; replace it or remove it") from None


def _bits(value: Any, words: dict[str, int]) -> int:
    """From a number, a word, or a list of them."""
    bits = 0
    for item in value if isinstance(value, list) else [value]:
        bits |= item & 0xFFFFFFFF if isinstance(item, int) else words.get(item.lower(), 0)
    return bits


def _read_shaders(script: Path) -> dict[str, tuple[int, int]]:
    parameters: dict[str, list[str]] = {}
    depth, last, own = 0, "", list[str]()
    for word in filter(
        None, _SHADER_WORD.findall(read_file(script, LevelError).decode("utf-8-sig", "replace").lower())
    ):
        if word == "{" and not depth:
            parameters.setdefault(last.removeprefix("textures/"), own := [])
        elif last == "surfaceparm":
            own.append(word)
        depth, last = max(depth + (word == "{") - (word == "}"), 0), word
    return {name: (_bits(own, _CONTENT_WORDS), _bits(own, _SURFACE_WORDS)) for name, own in parameters.items()}
