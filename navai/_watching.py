"""Noticing that files have been edited."""

from collections.abc import Iterable
from pathlib import Path

from navai._arguments import FilePath
from navai._files import as_path

_Stamp = tuple[int, int, int] | None


class FileWatcher:
    """Tells which of some files have been saved. One that is missing, empty or still being written is waited for."""

    def __init__(self) -> None:
        self._reported: dict[Path, _Stamp] = {}
        self._seen: dict[Path, _Stamp] = {}

    def add(self, files: Iterable[FilePath], *, changed: bool = False) -> None:
        """Watch some more, from how they are now; or, with `changed`, as if they had just been saved."""
        for file in map(as_path, files):
            if file not in self._reported:
                self._reported[file] = self._seen[file] = None if changed else _stamp(file)

    def changed(self) -> list[Path]:
        """Those that have changed, once none has since the last call. Call it a few times a second."""
        before, self._seen = self._seen, {file: _stamp(file) for file in self._seen}
        if before != self._seen:
            return []
        changed = [file for file, stamp in self._seen.items() if stamp not in (None, self._reported[file])]
        self._reported.update({file: self._seen[file] for file in changed})
        return changed


def _stamp(file: Path) -> _Stamp:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_size, status.st_ino) if status.st_size else None
