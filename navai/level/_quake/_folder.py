"""The files round a map."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from navai._errors import LevelError


class Folder:
    """Finds the files that a map names, in any case and with either slash, as on the Windows that it was made on.

    Attributes:
        found: Every file that was asked for and is there.
    """

    def __init__(self, map_file: Path, allow_outside: bool) -> None:
        self._root, self._allow_outside = map_file.parent.resolve(), allow_outside
        self._listings: dict[Path, dict[str, str]] = {}
        self.found: dict[Path, None] = {}
        # A game keeps maps/, textures/ and scripts/ side by side.
        self._game_folders = ("", "../") if allow_outside else ("",)

    def find(self, name: str) -> Path | None:
        """The file at a path from the map's folder, if any. Raises `LevelError` for one that it may not have."""
        path = self._checked(name)
        try:
            file = self._walk(path)
            if file is None or not file.is_file():
                return None
            if not file.resolve().is_relative_to(self._root):
                self._check_leave(name)
        except (OSError, RuntimeError, ValueError):
            return None  # No file can have such a name.
        self.found[file] = None
        return file

    def has_textures(self) -> bool:
        """Whether there is a `textures` folder to look in."""
        return any(self._walk(f"{game}textures") for game in self._game_folders)

    def texture(self, name: str, endings: tuple[str, ...]) -> Path | None:
        """The first of `texture_files`, if any."""
        return next(self.texture_files(name, endings), None)

    def texture_files(self, name: str, endings: tuple[str, ...]) -> Iterator[Path]:
        """Files in `textures`. Windows allows no star in a file's name, so tools write a liquid's as a hash."""
        within, _, stem = name.replace("*", "#").replace("\\", "/").rpartition("/")
        for path in (f"{game}textures/{within}" for game in self._game_folders):
            if folder := self._walk(self._checked(path)):
                listing = self._listing(folder)
                there = (f"{path}/{stem}{ending}" for ending in endings if stem.lower() + ending in listing)
                yield from filter(None, map(self.find, there))

    def shader_scripts(self) -> list[Path]:
        """The files `scripts/*.shader`."""
        paths = [
            f"{game}scripts/{name}"
            for game in self._game_folders
            if (folder := self._walk(f"{game}scripts"))
            for name in sorted(set(self._listing(folder).values()))
            if name.lower().endswith(".shader")
        ]
        return list(filter(None, map(self.find, paths)))

    def _checked(self, name: str) -> str:
        """A path in its shortest form. Nothing on the disc is touched before it is known to be allowed."""
        path = posixpath.normpath(name.replace("\\", "/"))
        if path.startswith(("/", "..")) or PureWindowsPath(path).drive:
            whole = Path(os.path.normpath(self._root / path))
            if whole.is_relative_to(self._root) and not PureWindowsPath(whole.relative_to(self._root)).drive:
                return whole.relative_to(self._root).as_posix()
            self._check_leave(name)
        return path

    def _check_leave(self, name: str) -> None:
        if not self._allow_outside:
            raise LevelError(
                f"{name[:200]!r} leads outside the level's folder; pass allow_outside=True if you trust the level"
            )

    def _walk(self, path: str) -> Path | None:
        anchor = Path(path).anchor
        here = self._root / anchor
        for part in Path(path).parts[bool(anchor) :]:
            if part == "..":
                here = here.parent
            elif name := (listing := self._listing(here)).get(part) or listing.get(part.lower()):
                here /= name
            else:
                return None
        return here

    def _listing(self, folder: Path) -> dict[str, str]:
        """A folder's names, by themselves and in lower case."""
        if folder not in self._listings:
            try:
                names = sorted(entry.name for entry in folder.iterdir())
            except (OSError, ValueError):
                names = []
            self._listings[folder] = {name.lower(): name for name in names} | {name: name for name in names}
        return self._listings[folder]
