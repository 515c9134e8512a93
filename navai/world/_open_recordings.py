"""The files that this process is recording to. Replacing one would lose the steps that it has, and all to come."""

import gc
import os
from contextlib import suppress
from typing import BinaryIO
from weakref import WeakSet

from navai._arguments import FilePath
from navai._errors import FileError
from navai._files import as_path

OPEN: WeakSet[BinaryIO] = WeakSet()


def refuse_open_recording(path: FilePath) -> None:
    """Raise if a recorder that is still in use has this file, under any name."""
    if _is_open(path):
        gc.collect()  # A game that starts again may have dropped its last world without closing the recorder.
        if _is_open(path):
            raise FileError(
                f"cannot write {path}: it is being recorded to; close that recorder, or choose another name"
            )


def _is_open(path: FilePath) -> bool:
    file = as_path(path)
    for stream in list(OPEN):
        with suppress(OSError, ValueError):  # There is no such file, or the stream has been closed.
            if os.path.samestat(file.stat(), os.fstat(stream.fileno())):
                return True
    return False
