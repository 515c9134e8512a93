"""Bytes become text."""

import codecs
import math

# charset-normalizer's `best()` is made for prose, and a level is a few names among many numbers. It misreads valid
# UTF-8 ("Ação"), so that is tried first. It breaks a tie in favour of multi-byte text ("Tür" becomes Chinese), so here
# the first of these wins. They are what Windows saves.
_ENCODINGS = ["cp1252", "cp1251", "cp932", "gb18030", "utf_16", "utf_32"]


def decode(content: bytes) -> tuple[str, str]:
    """The text, whose lines end in a bare newline, and its encoding. Any but a Unicode one is a guess."""
    content, encoding = content.removeprefix(codecs.BOM_UTF8), "utf_8"
    try:
        text = content.decode()
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        matches = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
        chaos = {name: match.chaos for match in matches for name in match.could_be_from_charset}
        encoding = min(_ENCODINGS, key=lambda name: chaos.get(name, math.inf))
        text = content.decode(encoding, "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding
