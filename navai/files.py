"""Reading and writing files as navai does, for tools that are built on it. Every failure is a `FileError`."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

from navai._archive import reading
from navai._arguments import FilePath
from navai._errors import FileError, NavaiError
from navai._files import as_path, check_writable, read_file, write_file
from navai._text import decode

__all__ = ["check_writable", "read_toml", "rewrite_toml", "write_file"]


def read_toml(path: FilePath) -> dict[str, Any]:
    """A TOML file's values. It may be saved in any usual encoding, with any line endings."""
    content = read_file(path)
    with reading(path):
        return _values(decode(content)[0])


def rewrite_toml(path: FilePath, edit: Callable[[str], str]) -> None:
    """Replace a TOML file's text with `edit(text)`, atomically, keeping its line endings. A new file's text is empty.

    A Unicode file becomes UTF-8, and one in a Windows code page stays in it.
    If the file is not TOML, or `edit` raises one of navai's errors, it is left as it was.
    """
    content = read_file(path) if as_path(path).is_file() else b""
    try:
        old, encoding = decode(content)
        _values(old)
        edited = _encoded(edit(old), encoding, content)
    except (NavaiError, RecursionError, TypeError, ValueError) as error:
        raise FileError(f"cannot write {path}, which is left as it was: {error}") from None
    write_file(path, edited)


def _encoded(text: str, encoding: str, old: bytes) -> bytes:
    """A code page is only a guess. Written back in it, the user's letters keep their bytes even if it is wrong."""
    if encoding.startswith("utf"):
        return (text.replace("\n", "\r\n") if "\r\n" in old.decode(encoding) else text).encode()
    edited = (text.replace("\n", "\r\n") if b"\r\n" in old else text).encode(encoding, "replace")
    known = set(before := old.decode(encoding, "replace"))
    if before.encode(encoding, "replace") != old or not all(letter.isascii() or letter in known for letter in text):
        raise FileError("its encoding can only be guessed, so letters could be damaged; save the file as UTF-8")
    return edited


def _values(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]
        raise FileError(f"it is not valid TOML: {error}, in {line[:80]!r}") from None  # Invisible letters show.
