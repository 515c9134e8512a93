"""Settings as TOML."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import pydantic

from navai._archive import reading
from navai._arguments import FilePath, as_integer, suggest
from navai._errors import FileError
from navai.files import read_toml, rewrite_toml

_VERSION_KEY, _VERSION = "navai_settings", 1
# TOML's four kinds of string, so that a `#` in one is passed over, and then a comment.
_COMMENT = re.compile(r"""(?s)"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(#[^\n]*)""")


def read(path: FilePath) -> dict[str, Any]:
    """A file's values, not yet checked."""
    values = read_toml(path)
    with reading(path):
        return _without_version(values)


def write(path: FilePath, settings: pydantic.BaseModel, values: Mapping[str, Any]) -> None:
    """Bring a file up to date, leaving alone every line whose value is right."""
    import tomlkit

    def edit(old: str) -> str:
        _without_version(tomllib.loads(old))
        # Among dotted keys, a new table's heading would capture the lines after it. Inline tables do not.
        for headings in (True, False):
            document = tomlkit.parse(old)
            _update(document, values, settings, "", headings)
            text = tomlkit.dumps(document)
            if _VERSION_KEY not in document:
                text = f"{_VERSION_KEY} = {_VERSION}  # The version of this file's format.\n\n{text}"
            with suppress(tomllib.TOMLDecodeError):
                if _without_version(tomllib.loads(text)) == _without_none(values):
                    return _with_comments_of(old, text)
        raise FileError("its layout cannot be kept; save to a new file")

    rewrite_toml(path, edit)


def _with_comments_of(old: str, text: str) -> str:
    """A comment whose value has gone, as one that is now None has, moves to the end."""
    before, after = (Counter(filter(None, _COMMENT.findall(each))) for each in (old, text))
    lost = list((before - after).elements())
    return "\n".join([text.rstrip("\n"), "", *lost, ""]) if lost else text


def _without_version(values: dict[str, Any]) -> dict[str, Any]:
    version = values.pop(_VERSION_KEY, _VERSION)  # A file written by hand need not say.
    if as_integer(_VERSION_KEY, version, 1, 10**6) > _VERSION:
        raise FileError(f"its {_VERSION_KEY} is {version!r}, and this navai reads version {_VERSION}; upgrade navai")
    return values


def _update(table: Any, values: Mapping[str, Any], settings: pydantic.BaseModel, prefix: str, headings: bool) -> None:
    import tomlkit
    from tomlkit.items import InlineTable

    for name in table:
        if name not in values and prefix + name != _VERSION_KEY:
            raise FileError(f"it holds {prefix + name!r}, which is not one of these settings; {suggest(name, values)}")
    for name, value in sorted(values.items(), key=lambda pair: isinstance(pair[1], dict)):  # Tables go last.
        own, field = getattr(settings, name), type(settings).model_fields[name]
        inline = isinstance(table, InlineTable)
        if value is None:
            if field.get_default(call_default_factory=True) is not None:
                raise FileError(f"{prefix}{name} is None, which TOML can say only by leaving a default of None alone")
            table.pop(name, None)
        elif isinstance(own, pydantic.BaseModel):
            if isinstance(table.get(name), Mapping):
                _update(table[name], value, own, f"{prefix}{name}.", headings)
            else:
                group = tomlkit.inline_table() if inline or not headings else tomlkit.table()
                _update(group, value, own, f"{prefix}{name}.", headings)
                table[name] = group
        elif name not in table:
            item = tomlkit.item(value)
            unit = field.json_schema_extra.get("unit") if isinstance(field.json_schema_extra, dict) else None
            if not inline and (note := f"{field.description or ''} {f'({unit})' if unit else ''}".split()):
                item.comment("".join(filter(str.isprintable, " ".join(note))))
            table[name] = item
        else:
            _replace(table, name, value)


def _replace(holder: Any, key: str | int, value: Any) -> None:
    """Change only the items that differ, so that the comments among them stay where they are."""
    old = holder[key]
    if isinstance(old, Mapping) and isinstance(value, dict) and old.keys() == value.keys():
        for name, item in value.items():
            _replace(old, name, item)
    elif isinstance(old, list) and isinstance(value, list) and len(old) == len(value):
        for index, item in enumerate(value):
            _replace(old, index, item)
    elif old != value or isinstance(old, bool) != isinstance(value, bool):
        holder[key] = value


def _without_none(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _without_none(value) if isinstance(value, dict) else value
        for name, value in values.items()
        if value is not None
    }
