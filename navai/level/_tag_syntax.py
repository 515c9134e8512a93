"""Finding tags in a name, as people type them and as exporters rewrite them."""

import difflib
import functools
import re
from typing import Any, NamedTuple

PREFIX = "nav_"
FLAGS = (
    "ignore",
    "unwalkable",
    "see_through",
    "clip",
    "volume",
    "door",
    "open",
    "link",
    "one_way",
    "single_file",
    "route",
    "stop",
    "queue",
    "hazard",
)
DOOR_RULES = ("opens_for", "key", "opening_time", "shuts_after")
VALUED = ("area", "to", "cost", "duration", "spawn", *DOOR_RULES, "station", "activity", "damage")

_KEYS = {key.replace("_", ""): key for key in FLAGS + VALUED}
_PLAIN_WORDS = ("key", "station", "activity", "damage", "hazard")  # Alone, as in `Chest [key]`, they are no tags.
_LONGEST_KEY = 24
_SIGNS = frozenset("[]{=")  # A name in ASCII with none of these has no tag, nor the remains of one.
_ANY_KEY = "|".join(key.replace("_", "_?") for key in FLAGS + VALUED)
# The full-width signs of East Asian keyboards, and the curled quotes of word processors.
_TO_ASCII = str.maketrans("\uff1d\uff1a\uff1b\uff0c\u201c\u201d\u201e\u2018\u2019", '=:;,"""\'\'')
_BRACKETS = re.compile(r"(_?)[\[\uff3b\u3010]([^\[\]\uff3b\uff3d\u3010\u3011]*)[\]\uff3d\u3011](_?)")
_TWO_WORDS = re.compile(
    r"(?<![^\s,;|])(see|one|single|opens|opening|shuts)\s(through|way|file|for|time|after)\b", re.IGNORECASE
)
_TAG = re.compile(r"""([^\s,;|=:]+)(?:\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|(\d+,\d+|[^\s,;|]*)))?""")
_STRAY = re.compile(
    rf"[\[{{](?:{_ANY_KEY})(?![a-z])[^\]]{{0,200}}$|(?<![a-z])(?:{'|'.join(VALUED)})\s?=|^[^\[]*(?<![a-z])(?:{_ANY_KEY})]",
    re.IGNORECASE,
)
# Underscores that can only have been spaces: beside a sign, before `key=`, or after an amount.
_SPACES = re.compile(
    rf"(?<=[=,;|:])_|_(?=[=,;|:])|(?<!nav)_(?=(?:nav_)?(?:{_ANY_KEY})_?[=:])",
    re.IGNORECASE,
)
_SPACE_AFTER_NUMBER = re.compile(
    rf"((?:cost|duration|time|after|damage)\s?[=:]\s?[\d.,]+)_(?=(?:{_ANY_KEY})(?![a-z]))", re.IGNORECASE
)
# After a name, only these are taken for tags: "bus_stop" and "back_door" are likelier names than two words.
_SPACE_AFTER_NAME = re.compile(
    r"_(?=(?:ignore|unwalkable|see_?through|clip|volume|one_?way|single_?file)(?![a-z]))", re.IGNORECASE
)


class SplitName(NamedTuple):
    """A name, taken apart."""

    plain: str
    written: dict[str, Any]  # The tags, with their values as text; True if there is none
    doubts: list[str]  # What looks like a tag and is not understood, in words


def split_name(name: str) -> SplitName:
    """A node's name without its tags, and the tags as they are written in it."""
    written: dict[str, Any] = {}
    doubts: list[str] = []
    if name.isascii() and _SIGNS.isdisjoint(name):
        return SplitName(name, written, doubts)

    def take(brackets: re.Match[str]) -> str:
        before, inside, after = brackets.groups()
        pairs = _pairs(inside, underscored=bool(before or after) and " " not in name)
        if all(value is True and key in _PLAIN_WORDS for key, value in pairs.items()):
            return brackets[0]
        if pairs.keys().isdisjoint(_KEYS.values()):  # Other tools put brackets in names too.
            if near := next(filter(None, (_near_miss(key, value is True) for key, value in pairs.items())), None):
                doubts.append(f"has [{inside}] in its name, which is no tag; did you mean {near!r}?")
            return brackets[0]
        written.update(pairs)
        return "_" if (before or after) and brackets.start() and name[brackets.end() :][:1].isalnum() else ""

    plain = _BRACKETS.sub(take, name)
    if written:
        stem, dot, number = plain.strip().rpartition(".")
        plain = f"{stem.rstrip() if number.isdecimal() else stem}{dot}{number}"
    if not doubts and not _SIGNS.isdisjoint(plain) and _STRAY.search(_BRACKETS.sub("", plain)):
        doubts.append("seems to have a tag in its name; it counts only between [ and ], so was the name cut short?")
    return SplitName(plain or name, written, doubts)


@functools.lru_cache(1024)  # A level has the same few keys on thousands of nodes.
def property_key(key: str) -> str | None:
    """The tag that a custom property names, known or not; None if the property is not navai's."""
    if key.lstrip()[:3].lower() != "nav":
        return None
    spelt = _spelling(key)
    return spelt if spelt in _KEYS.values() else spelt.removeprefix(PREFIX) if spelt.startswith(PREFIX) else None


def _pairs(text: str, underscored: bool) -> dict[str, Any]:
    """Keys and values. OBJ exporters, and some engines, have turned every space of an `underscored` name into `_`."""
    text = text.translate(_TO_ASCII)
    if " " not in text:
        text = _SPACE_AFTER_NUMBER.sub(r"\1 ", _SPACES.sub(" ", text))
        text = _SPACE_AFTER_NAME.sub(" ", text) if underscored else text
    pairs: dict[str, Any] = {}
    for tag in _TAG.finditer(_TWO_WORDS.sub(r"\1_\2", " ".join(text.split()))):
        value = next((value for value in tag.groups()[1:] if value is not None), True)
        keys = [_spelling(tag[1])]
        if keys[0] not in _KEYS.values():
            words = [_spelling(word) for word in _TWO_WORDS.sub(r"\1_\2", keys[0].replace("_", " ")).split()]
            known = [word in _KEYS.values() for word in words]
            keys = words if words and (all(known) or (underscored and known[0])) else keys
        pairs |= dict.fromkeys(keys[:-1], True) | {keys[-1]: value}
    return pairs


def _spelling(key: str) -> str:
    """A known key as navai spells it, whatever its case, prefix and joints; any other in lower case."""
    key = re.sub(r"[-.:\s]", "_", key.strip().lower())
    return _KEYS.get(key.replace("_", "").removeprefix("nav"), key)


@functools.lru_cache(1024)
def _near_miss(word: str, bare: bool) -> str | None:
    """The tag that a word is probably a slip for."""
    if not 3 <= len(word) <= _LONGEST_KEY:
        return None
    keys = [key for key in ((*FLAGS, "spawn") if bare else VALUED) if key[0] == word[0]]
    swapped = [key for key in keys if sorted(key) == sorted(word)]
    return next(iter(swapped or difflib.get_close_matches(word, keys, 1, 0.8)), None)
