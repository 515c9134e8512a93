"""Starting a game of one's own from a template."""

import importlib.util
import keyword
import os
import shutil
import sys
from pathlib import Path
from string import Template

import navai
from navai.demos._launch import known_name, require_packages

_HERE = Path(__file__).parent
_LEVELS = {"stealth": "gallery.glb", "zombies": "manor.glb", "arena": "arena.map"}


def new_project(folder: str | os.PathLike[str], kind: str = "stealth") -> list[Path]:
    """Write a small game, as `navai new` does, and return its files. `python -m NAME` runs it from beside the folder.

    Args:
        folder: Its name is the game's, and so must be one that Python can import.
        kind: One of `NAMES`.

    Raises:
        FileError: Something is there already, or it cannot be written. Nothing is left behind.
    """
    kind, target = known_name(kind), Path(folder)
    if os.path.lexists(target):
        raise navai.FileError(f"{target} exists already, and a new project replaces nothing; choose another name")
    _check_name(target.name)
    require_packages()
    try:
        target.mkdir(parents=True)
    except OSError as error:
        raise navai.FileError(f"cannot make the folder {target}: {error.strerror}") from None
    try:
        _fill(target, kind)
    except BaseException:
        shutil.rmtree(target)
        raise
    return sorted(file for file in target.rglob("*") if file.is_file())


def _check_name(name: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("__"):
        plain = "".join(letter if letter.isalnum() else "_" for letter in name).strip("_")
        usable = plain if plain.isidentifier() and not keyword.iskeyword(plain) else f"game_{plain}".rstrip("_")
        raise navai.ArgumentError(f"Python cannot import a game called {name!r}; try {usable}")
    if name in sys.stdlib_module_names or ((found := importlib.util.find_spec(name)) and found.origin):
        raise navai.ArgumentError(f"{name!r} is the name of a module that is installed; try {name}_game")


def _fill(target: Path, kind: str) -> None:
    for source in (_HERE / "_templates" / "common", _HERE / "_templates" / kind):
        _copy(source, target)
    (target / "level").mkdir()
    shutil.copyfile(_HERE / "levels" / _LEVELS[kind], target / "level" / _LEVELS[kind])
    if (textures := _HERE / "levels" / "textures" / kind).is_dir():
        _copy(textures, target / "level" / "textures" / kind)
    readme = target / "README.md"
    readme.write_text(Template(readme.read_text("utf-8")).substitute(name=target.name, level=_LEVELS[kind]), "utf-8")


def _copy(source: Path, target: Path) -> None:
    """Contents only, since an installed package's files may be read-only."""
    for file in source.rglob("*"):
        if file.is_file() and "__pycache__" not in file.parts[len(source.parts) :]:
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
