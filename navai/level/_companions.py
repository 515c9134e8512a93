"""The files that an OBJ or PLY file names. navai has no use for them, but must never replace one."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from navai._errors import LevelError
from navai._files import read_file
from navai.level._scene import Request
from navai.level._text import decode_text

_TEXTURE = re.compile(r"^[ \t]*(?:map_\w+|bump|disp|decal|refl|norm)[ \t]+(.+)", re.IGNORECASE | re.MULTILINE)
_LARGEST_LIBRARY = 50_000_000
_MOST_WORDS = 32


def material_files(statements: Iterable[str], request: Request) -> list[Path]:
    """The .mtl files that `mtllib` statements name, and their textures."""
    folder = request.path.parent
    # A statement may name several files, or one that has spaces in its name.
    libraries = named_files(folder, (name for rest in statements for name in (rest, *rest.split())))
    files, opened = list(libraries), set()
    for library in libraries:
        with suppress(LevelError, OSError):
            real = library.resolve()
            allowed = request.allow_outside or real.is_relative_to(folder.resolve())
            if allowed and real not in opened and real.stat().st_size <= _LARGEST_LIBRARY:
                opened.add(real)
                names = [
                    name for rest in _TEXTURE.findall(decode_text(read_file(real, LevelError))) for name in _tails(rest)
                ]
                files += [file for place in {library.parent, folder} for file in named_files(place, names)]
    return files


def named_files(folder: Path, names: Iterable[str]) -> list[Path]:
    """Those that exist. Exporters write their own machine's paths, and then viewers look beside the level."""
    paths = [name.strip().strip('"').replace("\\", "/") for name in dict.fromkeys(names)]
    spellings = (each for path in paths for each in (path, path.rpartition("/")[2]) if not each.startswith("//"))
    return [folder / each for each in dict.fromkeys(spellings) if os.path.isfile(folder / each)]  # noqa: PTH113


def _tails(arguments: str) -> Iterator[str]:
    """Options come before a texture's name, which may hold spaces; so any tail may be the name."""
    starts = [word.start() for word in re.finditer(r"\S+", arguments)]
    return (arguments[start:] for start in starts[-_MOST_WORDS:])
