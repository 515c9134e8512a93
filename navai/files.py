"""Reading and writing files as navai does, for tools that are built on it. Every failure is a `FileError`."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial, reduce
from operator import getitem
from typing import Any, TypeAlias

from navai._archive import reading
from navai._arguments import FilePath
from navai._errors import FileError, NavaiError
from navai._files import as_path, check_writable, read_file, write_file
from navai._text import decode
from navai._watching import FileWatcher

__all__ = ["FileWatcher", "check_writable", "merged", "read_toml", "rewrite_toml", "tuning_stem", "write_file"]

Keys: TypeAlias = tuple[str, ...]  # A dotted key. Indices into arrays are left out.
_Finder: TypeAlias = Callable[..., Any]  # Gives a table or, with names, what is under them in it.

_LONGEST_ROW = 100
# tomlkit counts the comments above a heading as the end of the table before. While the document is edited they are
# kept below the heading instead, marked with a character of private use, so that they stay with what they describe.
_MARK = "#\ue000"
_ABOVE = re.compile(r"((?:^[ \t]*#.*\n)+)(^[ \t]*\[\[?[^\[\]\n,]+\]\]?[ \t]*(?:#.*)?\n)", re.MULTILINE)
_BELOW = re.compile(rf"(^.*\n)((?:^{_MARK}.*\n)+)", re.MULTILINE)
_UNSPACED_HEADING = re.compile(r"^([^#\n].*\n)((?:#.*\n)*\[)", re.MULTILINE)
# TOML's four kinds of string, so that a `#` in one is passed over, and then a comment.
_COMMENT = re.compile(r"""(?s)"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(#[^\n]*)""")


def read_toml(path: FilePath) -> dict[str, Any]:
    """A TOML file's values. It may be saved in any usual encoding, with any line endings."""
    content = read_file(path)
    with reading(path):
        return _values(decode(content)[0])


def merged(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Nested tables, such as those of `read_toml`, with some values replaced. Neither argument is changed."""
    return dict(values) | {
        name: merged(old, new) if isinstance(old := values.get(name), Mapping) and isinstance(new, Mapping) else new
        for name, new in changes.items()
    }


def tuning_stem(behaviour: str) -> str:
    """What the file of a behaviour's settings is called, without its suffix. The empty name stands for the crowd."""
    return "".join(letter if letter.isalnum() else "-" for letter in behaviour.lower()) or "crowd"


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


@dataclass(frozen=True)
class TomlEditor:
    """A comment-preserving TOML editor, for navai's own formats. It changes only the lines that are wrong.

    Attributes:
        version_key, version: The first line of a file that lacks one.
        meaning: A file's values in the form that `save` takes. It raises if they are not of this format.
        has_heading: Whether a new table gets a heading, or is written inline.
        note: The comment for a new key.
        keeps_orphans: Whether a comment whose value has gone moves to the end of the file, or goes with it.
    """

    version_key: str
    version: int
    meaning: Callable[[dict[str, Any]], Mapping[str, Any]]
    has_heading: Callable[[Keys], bool] = lambda keys: True
    note: Callable[[Keys], str] = lambda keys: ""
    keeps_orphans: bool = False

    def save(self, path: FilePath, new: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> None:
        """Make a file mean `new`. A key that `new` lacks is set to its value in `defaults`, or else deleted."""
        rewrite_toml(path, lambda text: self._revised(text, new, defaults))

    def _revised(self, text: str, new: Mapping[str, Any], defaults: Mapping[str, Any] | None) -> str:
        import tomlkit  # Here, as below, since most programs never save.

        written = tomllib.loads(text)
        old, ended = self.meaning(written), text if text.endswith("\n") or not text else text + "\n"
        marked = _ABOVE.sub(lambda found: found[2] + re.sub(r"(?m)^(?=.)", _MARK, found[1]), ended)
        # Among dotted keys, a new table's heading would capture the lines after it. Inline tables do not.
        for headings in (True, False):
            document = tomlkit.parse(marked)
            self._update(partial(_at, document), old, new, defaults, (), headings, False)
            plain = _BELOW.sub(lambda found: found[2].replace(_MARK, "") + found[1], tomlkit.dumps(document))
            if self.version_key not in written:
                plain = f"{self.version_key} = {self.version}  # The version of this file's format.\n{plain}"
            spaced = plain if old == new else _UNSPACED_HEADING.sub(r"\1\n\2", plain).rstrip("\n") + "\n"
            for revised in (spaced, plain):  # What looks like a heading may be inside a string.
                with suppress(NavaiError, tomllib.TOMLDecodeError):
                    if self.meaning(tomllib.loads(revised)) == new:
                        return _with_comments_of(text, revised) if self.keeps_orphans else revised
        raise FileError("its layout cannot be kept; save to a new file")

    def _update(
        self, find: _Finder, old: Any, new: Mapping[str, Any], defaults: Any, keys: Keys, headings: bool, inline: bool
    ) -> None:
        """The table is found afresh for each change: tomlkit's view of dotted keys goes stale once a line has gone."""
        from tomlkit.items import AoT, InlineTable

        usual, inline = defaults if isinstance(defaults, Mapping) else {}, inline or isinstance(find(), InlineTable)
        for name in [name for name in old if name not in new and name in find()]:
            if isinstance(usual.get(name), Mapping) and usual[name]:
                self._update(partial(find, name), old[name], {}, usual[name], (*keys, name), headings, inline)
            elif isinstance(usual.get(name), int | float | str):
                find()[name] = usual[name]  # The line may have a comment.
            else:
                del find()[name]
        for name, value in _tables_last(new):
            if name in old and _same(old[name], value):
                continue
            item, inner = (table := find()).get(name), (*keys, name)
            if isinstance(value, Mapping) and isinstance(item, Mapping):
                self._update(partial(find, name), old.get(name, {}), value, usual.get(name), inner, headings, inline)
            elif isinstance(item, AoT) and _is_array_of_tables(value):
                self._update_entries(item, old[name], value, inner, headings)
            elif _is_as_long(item, value) and not isinstance(item, AoT):
                self._update_array(item, value, inner)
            else:
                noted = name not in table and not inline
                table[name] = self._item(value, inner, headings and not inline, noted)

    def _update_entries(self, tables: Any, old: list[Any], new: list[Any], keys: Keys, headings: bool) -> None:
        matcher = SequenceMatcher(None, [repr(entry) for entry in old], [repr(entry) for entry in new], autojunk=False)
        for _, first, last, start, stop in reversed(matcher.get_opcodes()):
            paired = min(last - first, stop - start)
            for at in range(paired):
                entry = partial(_at, tables[first + at])
                self._update(entry, old[first + at], new[start + at], None, keys, headings, False)
            for index in reversed(range(first + paired, last)):
                del tables[index]
            for at in range(paired, stop - start):
                tables.insert(first + at, self._table(new[start + at], keys, headings, False))

    def _update_array(self, array: Any, new: list[Any], keys: Keys) -> None:
        """Item by item, so that the comments among them stay where they are."""
        for index, (old, value) in enumerate(zip(array.unwrap(), new, strict=True)):
            if _is_as_long(old, value):
                self._update_array(array[index], value, keys)
            elif not _same(old, value):
                array[index] = self._item(value, keys, False, False)

    def _item(self, value: Any, keys: Keys, headings: bool, noted: bool) -> Any:
        import tomlkit
        from tomlkit.items import AoT

        if value is None:
            raise FileError(f"{'.'.join(keys)} is None, which TOML can say only by leaving a default of None alone")
        headed = headings and self.has_heading(keys)
        if isinstance(value, Mapping):
            item = self._table(value, keys, headed, not headed)
        elif headed and _is_array_of_tables(value):
            item = AoT([self._table(entry, keys, True, False) for entry in value])
        elif isinstance(value, list):
            item = tomlkit.array()
            item.extend(self._item(entry, keys, False, False) for entry in value)
            item.multiline(len(item.as_string()) > _LONGEST_ROW)
        else:
            item = tomlkit.item(value)
        if noted and (note := "".join(filter(str.isprintable, " ".join(self.note(keys).split())))):
            item.comment(note)
        return item

    def _table(self, values: Mapping[str, Any], keys: Keys, headings: bool, inline: bool) -> Any:
        import tomlkit

        table = tomlkit.inline_table() if inline else tomlkit.table()
        self._update(partial(_at, table), {}, values, None, keys, headings, inline)
        return table


def _at(table: Any, *names: str) -> Any:
    return reduce(getitem, names, table)


def _tables_last(values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    return sorted(values.items(), key=lambda pair: isinstance(pair[1], Mapping) or _is_array_of_tables(pair[1]))


def _is_array_of_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(entry, Mapping) for entry in value)


def _is_as_long(old: Any, new: Any) -> bool:
    return isinstance(old, list) and isinstance(new, list) and len(old) == len(new)


def _same(old: Any, new: Any) -> bool:
    """Equality by which `true` is not 1."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return old.keys() == new.keys() and all(_same(old[name], new[name]) for name in old)
    if _is_as_long(old, new):
        return all(map(_same, old, new))
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)


def _with_comments_of(old: str, text: str) -> str:
    before, after = (Counter(filter(None, _COMMENT.findall(each))) for each in (old, text))
    lost = list((before - after).elements())
    return "\n".join([text.rstrip("\n"), "", *lost, ""]) if lost else text
