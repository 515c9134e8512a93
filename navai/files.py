"""Reading and writing files as navai does, for tools that are built on it. Every failure is a `FileError`."""

import codecs
import re
import tomllib
from collections.abc import Callable
from typing import Any

from navai._archive import reading
from navai._arguments import FilePath
from navai._errors import FileError, NavaiError
from navai._files import as_path, check_writable, read_file, write_file

__all__ = ["check_writable", "read_toml", "rewrite_toml", "write_file"]


def read_toml(path: FilePath) -> dict[str, Any]:
    """A TOML file's values. It may have a byte order mark and any line endings."""
    content = read_file(path)
    with reading(path):
        return _values(_text(content))


def rewrite_toml(path: FilePath, edit: Callable[[str], str]) -> None:
    """Replace a TOML file's text with `edit(text)`, atomically, keeping its line endings. A new file's text is empty.

    If the file is not TOML, or `edit` raises one of navai's errors, it is left as it was.
    """
    content = read_file(path) if as_path(path).is_file() else b""
    try:
        old = _text(content)
        _values(old)
        text = edit(old)
        edited = (text.replace("\n", "\r\n") if b"\r\n" in content else text).encode()
    except (NavaiError, RecursionError, TypeError, ValueError) as error:
        raise FileError(f"cannot write {path}, which is left as it was: {error}") from None
    write_file(path, edited)


def _text(content: bytes) -> str:
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # As Windows PowerShell writes.
    try:
        return content.decode("utf-16" if wide else "utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        raise FileError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None


def _values(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]
        raise FileError(f"it is not valid TOML: {error}, in {line[:80]!r}") from None  # Invisible letters show.
