"""Reading and writing whole files, with errors in words."""

import gc
import os
import secrets
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from weakref import WeakSet

from navai._arguments import FilePath
from navai._errors import ArgumentError, FileError, NavaiError

# Replacing one of these would lose the steps that it has, and all to come.
OPEN_RECORDINGS: WeakSet[BinaryIO] = WeakSet()

# Windows replaces no file that is open, and a virus scanner or a game that reloads it may have it for a moment.
_PAUSES = (0.01, 0.03, 0.1, 0.3) if sys.platform == "win32" else ()


def as_path(path: FilePath) -> Path:
    """A path from a string or a path-like object."""
    try:
        return Path(path)
    except TypeError:
        raise ArgumentError(f"path must be a file name, not {type(path).__name__}") from None


def read_file(path: FilePath, error: type[NavaiError] = FileError) -> bytes:
    """A regular file's bytes. Pipes and devices are refused, since reading one may never end."""
    file = as_path(path)
    with file_errors("read", file, error):
        _refuse_irregular(file)
        return file.read_bytes()


def check_writable(path: FilePath, *, inputs: Iterable[FilePath] = ()) -> None:
    """Raise the `FileError` that `write_file` would, before any time is spent on the content. Nothing is written."""
    file = as_path(path)
    with file_errors("write", file):
        # Not with `tempfile`, which on Windows tries other names almost for ever in a folder that it may not write to.
        draft = _draft_for(_target(file, inputs))
        draft.touch(exist_ok=False)
        draft.unlink()


def write_file(path: FilePath, content: bytes, *, inputs: Iterable[FilePath] = ()) -> None:
    """Replace a file atomically: a failure or a crash leaves the old content whole.

    The file keeps its permissions, and a link to it stays a link. One that is read-only is refused.

    Args:
        inputs: The files that the content was made from, such as `mesh.files`. None is replaced, under any name.
    """
    file = as_path(path)
    with file_errors("write", file):
        target = _target(file, inputs)
        old = target.stat() if target.exists() else None
        draft = _draft_for(target)
        try:
            # A private file's new content is private from its first byte.
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)) as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if old:
                _copy_permissions(old, draft)
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def file_errors(verb: str, file: object, error: type[NavaiError] = FileError) -> Iterator[None]:
    """Turns the operating system's refusals into one error that names the file."""
    try:
        yield
    except NavaiError:
        raise
    except MemoryError:
        raise error(f"cannot {verb} {file}: there is not enough memory") from None
    except (OSError, RuntimeError, ValueError) as cause:  # Before Python 3.13, a loop of links is a RuntimeError.
        raise error(f"cannot {verb} {file}: {getattr(cause, 'strerror', None) or cause}") from None


def _refuse_irregular(file: Path) -> None:
    if file.exists() and not file.is_file():
        raise OSError(f"it is {'a folder' if file.is_dir() else 'not a regular file'}")


def _target(file: Path, inputs: Iterable[FilePath]) -> Path:
    """The file behind any links, if it may be written."""
    target = file.resolve()
    _refuse_irregular(target)
    if not target.parent.is_dir():
        raise OSError(f"the folder {file.parent} does not exist")
    if target.exists():
        if any(os.path.exists(each) and target.samefile(each) for each in inputs):  # noqa: PTH110, which may raise
            raise OSError("it is the input, or a file that the input uses; choose another name")
        if not target.stat().st_mode & 0o222 or not os.access(target, os.W_OK):
            raise OSError("it is read-only; make it writable, or choose another name")
        if _is_being_recorded(target):
            gc.collect()  # A game that starts again may have dropped its last world without closing the recorder.
            if _is_being_recorded(target):
                raise OSError("it is being recorded to; close that recorder, or choose another name")
    return target


def _draft_for(target: Path) -> Path:
    return target.with_name(f".navai-{secrets.token_hex(6)}.tmp")


def _replace(draft: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _is_being_recorded(file: Path) -> bool:
    for stream in list(OPEN_RECORDINGS):
        with suppress(ValueError):  # The stream has been closed.
            if os.path.samestat(file.stat(), os.fstat(stream.fileno())):
                return True
    return False


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    mode = stat.S_IMODE(old.st_mode)
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):  # Only root can give a file away.
                os.chown(draft, owner, group)
        if draft.stat().st_gid != old.st_gid:
            mode &= ~stat.S_IRWXG  # The rights were those of another group.
    with suppress(PermissionError):  # FAT has no modes.
        draft.chmod(mode)
