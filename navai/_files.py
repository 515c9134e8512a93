"""Reading and writing whole files, with errors in words."""

import os
import secrets
from pathlib import Path

from navai._arguments import FilePath
from navai._errors import ArgumentError, FileError, NavaiError


def as_path(path: FilePath) -> Path:
    """A path from a string or a path-like object."""
    try:
        return Path(path)
    except TypeError:
        raise ArgumentError(f"path must be a file name, not {type(path).__name__}") from None


def read_file(path: FilePath, error: type[NavaiError] = FileError) -> bytes:
    """A regular file's bytes. Pipes and devices are refused, since reading one may never end."""
    file = as_path(path)
    try:
        if file.exists() and not file.is_file():
            raise error(f"cannot read {file}: it is {'a folder' if file.is_dir() else 'not a regular file'}")
        return file.read_bytes()
    except (OSError, ValueError) as cause:
        raise error(f"cannot read {file}: {getattr(cause, 'strerror', None) or cause}") from None


def write_file(path: FilePath, content: bytes) -> None:
    """Replace a file atomically: a failure or a crash leaves the old content whole."""
    file = as_path(path)
    try:
        target = file.resolve()
        if target.exists() and not target.is_file():
            raise FileError(f"cannot write {file}: it is {'a folder' if target.is_dir() else 'not a regular file'}")
        if not target.parent.is_dir():
            raise FileError(f"cannot write {file}: the folder {file.parent} does not exist")
        draft = target.with_name(f".navai-{secrets.token_hex(6)}.tmp")
        try:
            with draft.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as cause:
        raise FileError(f"cannot write {file}: {getattr(cause, 'strerror', None) or cause}") from None
