"""Changing a TOML document as a person would: only where it is wrong, and with its comments left in place."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable

import navai

_LONGEST_ROW = 100
# tomlkit counts the comments above a heading as the end of the table before. While the document is edited they are
# kept below the heading instead, marked with a character of private use, so that they stay with what they describe.
_MARK = "#\ue000"
_ABOVE = re.compile(r"((?:^[ \t]*#.*\n)+)(^[ \t]*\[\[?[^\[\]\n,]+\]\]?[ \t]*(?:#.*)?\n)", re.MULTILINE)
_BELOW = re.compile(rf"(^.*\n)((?:^{_MARK}.*\n)+)", re.MULTILINE)


def revise(
    text: str, old: Mapping[str, Any], new: Mapping[str, Any], defaults: Mapping[str, Any], headings: bool
) -> str:
    """A document that meant `old`, made to mean `new`. Both leave out what is as in `defaults`.

    Args:
        headings: Whether new tables get headings. Among dotted keys, one would capture the lines after it.
    """
    ended = text if text.endswith("\n") or not text else text + "\n"
    document = tomlkit.parse(_ABOVE.sub(lambda found: found[2] + re.sub(r"(?m)^(?=.)", _MARK, found[1]), ended))
    _Editor(headings).update(document, old, new, defaults, 0)
    revised = _BELOW.sub(lambda found: found[2].replace(_MARK, "") + found[1], tomlkit.dumps(document))
    if old == new:
        return revised
    return re.sub(r"(?m)^([^#\n].*\n)((?:#.*\n)*\[)", r"\1\n\2", revised).rstrip("\n") + "\n"


class _Editor:
    def __init__(self, headings: bool) -> None:
        self._headings = headings

    def update(self, table: Any, old: Mapping[str, Any], new: Mapping[str, Any], defaults: Any, depth: int) -> None:
        usual = defaults if isinstance(defaults, Mapping) else {}
        for name in [name for name in old if name not in new and name in table]:
            if isinstance(usual.get(name), Mapping) and usual[name]:
                self.update(table[name], old[name], {}, usual[name], depth + 1)
            elif isinstance(usual.get(name), int | float | str):
                table[name] = usual[name]  # The line may have a comment.
            else:
                del table[name]
        for name, value in sorted(new.items(), key=lambda pair: _is_table(pair[1])):  # Tables go last.
            if name in old and old[name] == value:
                continue
            if isinstance(value, Mapping) and isinstance(table.get(name), Mapping):
                self.update(table[name], old.get(name, {}), value, usual.get(name), depth + 1)
            elif isinstance(table.get(name), AoT):
                self._update_entries(table[name], old[name], value)
            else:
                inline = isinstance(table, InlineTable) or not self._headings or depth > 1
                table[name] = self._item(name, value, inline, depth)

    def _update_entries(self, tables: AoT, old: list[Any], new: list[Any]) -> None:
        matcher = SequenceMatcher(None, [repr(entry) for entry in old], [repr(entry) for entry in new], autojunk=False)
        for _, first, last, start, stop in reversed(matcher.get_opcodes()):
            paired = min(last - first, stop - start)
            for offset in range(paired):
                self.update(tables[first + offset], old[first + offset], new[start + offset], None, 2)
            for index in reversed(range(first + paired, last)):
                del tables[index]
            for offset in range(paired, stop - start):
                tables.insert(first + offset, self._item("", new[start + offset], False, 1))

    def _item(self, name: str, value: Any, inline: bool, depth: int) -> Any:
        if value is None:
            raise navai.FileError(f"{name} is None, which TOML can say only by leaving a default of None alone")
        if isinstance(value, Mapping):
            table = tomlkit.inline_table() if inline else tomlkit.table()
            for key, inner in sorted(value.items(), key=lambda pair: _is_table(pair[1])):
                # The settings of a behaviour or the player read best on lines of their own.
                table[key] = self._item(
                    key, inner, inline or depth > 0 or name not in ("behaviours", "routes"), depth + 1
                )
            return table
        if not isinstance(value, list):
            return value
        if _is_table(value) and not inline:
            return AoT([self._item(name, entry, False, 1) for entry in value])
        array = tomlkit.array()
        array.extend(self._item(name, entry, True, depth + 1) for entry in value)
        return array.multiline(len(array.as_string()) > _LONGEST_ROW)


def _is_table(value: Any) -> bool:
    return isinstance(value, Mapping) or (isinstance(value, list) and any(isinstance(row, Mapping) for row in value))
