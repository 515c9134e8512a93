"""Tags as version 1 of the .nav file means them. Its tiles, doors and areas were baked from this reading."""

import re
from collections.abc import Mapping
from typing import Any

from navai.level._tags import PREFIX, valid_values

_KEYS = {
    *("ignore", "unwalkable", "see_through", "clip", "volume", "door", "open", "link", "one_way", "single_file"),
    *("route", "stop", "area", "to", "cost", "duration", "spawn"),
}
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")


def version_1_tags(name: str, extras: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A node's name without its tags, and the tags."""
    written: dict[str, Any] = {}

    def take(brackets: re.Match[str]) -> str:
        words = "=".join(side.strip() for side in brackets[1].split("=")).replace(",", " ").split()
        pairs = {_spelling(key): value if sign else True for key, sign, value in (w.partition("=") for w in words)}
        if not pairs.keys() & _KEYS:
            return brackets[0]
        written.update(pairs)
        return ""

    plain = re.sub(r"(?<!\s)\s+(?=\.\d+$)", "", _BRACKETS.sub(take, name).strip()) if "[" in name else name
    for key, value in extras.items():
        if (spelt := _spelling(key)).startswith(PREFIX):
            written[spelt.removeprefix(PREFIX)] = value
    return plain or name, valid_values({key: value for key, value in written.items() if key in _KEYS})


def _spelling(key: str) -> str:
    return key.strip().lower().replace("-", "_")
