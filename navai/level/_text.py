"""Text as editors and exporters save it."""

import re
import reprlib
from collections.abc import Callable, Sequence

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai._text import decode

# Exporters that print numbers in the user's own language write these. None of them marks thousands.
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")


def decode_text(content: bytes) -> str:
    """A level's text. Lines end in a bare newline."""
    # Some tools pad a file with zeros, or close it with the end-of-file mark of DOS.
    return decode(content)[0].rstrip("\0\x1a")


def parse_numbers(words: Sequence[str], place: Callable[[int], str], *, decimal_commas: bool = False) -> Floats:
    """Words as numbers, shape (n,); `place` says where the word at an index stands, for the message."""
    try:
        return np.fromiter(map(float, words), np.float64, len(words))
    except ValueError:
        if decimal_commas:
            words = [word.replace(",", ".") if _DECIMAL_COMMA.fullmatch(word) else word for word in words]
    index = next((index for index, word in enumerate(words) if not _is_number(word)), None)
    if index is None:
        return parse_numbers(words, place)
    remedy = "; write decimals with a point, and spaces between numbers" if "," in words[index] else ""
    raise LevelError(f"{place(index)}: {reprlib.repr(words[index])} is not a number{remedy}")


def _is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True
