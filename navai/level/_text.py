"""Text as editors and exporters save it."""

import codecs
import reprlib
from collections.abc import Callable, Sequence

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError


def decode_text(content: bytes) -> str:
    """UTF-8, UTF-16 with its byte order mark, or else Windows' Western encoding. Lines end in a bare newline."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", "replace")
    else:
        content = content.removeprefix(codecs.BOM_UTF8)
        try:
            text = content.decode()
        except UnicodeDecodeError:
            text = content.decode("cp1252", "replace")
    # Some tools pad a file with zeros, or close it with the end-of-file mark of DOS.
    return text.rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")


def parse_numbers(words: Sequence[str], place: Callable[[int], str]) -> Floats:
    """Words as numbers, shape (n,); `place` says where the word at an index stands, for the message."""
    try:
        return np.fromiter(map(float, words), np.float64, len(words))
    except ValueError:
        index = next(index for index, word in enumerate(words) if not _is_number(word))
    remedy = "; write decimals with a point, and spaces between numbers" if "," in words[index] else ""
    raise LevelError(f"{place(index)}: {reprlib.repr(words[index])} is not a number{remedy}")


def _is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True
