"""Telling whether a file is still as it was when it was last read or written."""

import os
from pathlib import Path

Stamp = tuple[int, int]
Stamps = dict[Path, Stamp | None]


def stamp_of(file: Path) -> Stamp | None:
    """Its time and size, or None if it is not there."""
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def stamps_of(*files: Path) -> Stamps:
    """By real path, so that a file is known under any name."""
    return {Path(os.path.realpath(file)): stamp_of(file) for file in files}
