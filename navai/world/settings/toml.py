"""Settings as TOML."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pydantic

from navai._archive import reading
from navai._arguments import FilePath, as_integer, suggest
from navai._errors import FileError
from navai.files import Keys, TomlEditor, read_toml

_VERSION_KEY, _VERSION = "navai_settings", 1


def read(path: FilePath) -> dict[str, Any]:
    """A file's values, not yet checked."""
    values = read_toml(path)
    with reading(path):
        return _without_version(values)


def write(path: FilePath, settings: pydantic.BaseModel, values: Mapping[str, Any]) -> None:
    """Bring a file up to date, leaving alone every line whose value is right."""

    def meaning(written: dict[str, Any]) -> dict[str, Any]:
        _check(own := _without_version(written), settings, values, "")
        return own

    editor = TomlEditor(_VERSION_KEY, _VERSION, meaning, note=partial(_note, settings), keeps_orphans=True)
    editor.save(path, _without_none(settings, values))


def _without_version(written: Mapping[str, Any]) -> dict[str, Any]:
    values = dict(written)
    version = values.pop(_VERSION_KEY, _VERSION)  # A file written by hand need not say.
    if as_integer(_VERSION_KEY, version, 1, 10**6) > _VERSION:
        raise FileError(f"its {_VERSION_KEY} is {version!r}, and this navai reads version {_VERSION}; upgrade navai")
    return values


def _check(written: Any, settings: pydantic.BaseModel, values: Mapping[str, Any], prefix: str) -> None:
    """Refuse a file that holds something else, and a value that no file can hold."""
    table = written if isinstance(written, Mapping) else {}
    for name in table:
        if name not in values:
            raise FileError(f"it holds {prefix + name!r}, which is not one of these settings; {suggest(name, values)}")
    for name, value in values.items():
        if value is None and type(settings).model_fields[name].get_default(call_default_factory=True) is not None:
            raise FileError(f"{prefix}{name} is None, which TOML can say only by leaving a default of None alone")
        if isinstance(group := getattr(settings, name), pydantic.BaseModel):
            _check(table.get(name), group, value, f"{prefix}{name}.")


def _without_none(settings: pydantic.BaseModel, values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _without_none(group, value) if isinstance(group := getattr(settings, name), pydantic.BaseModel) else value
        for name, value in values.items()
        if value is not None
    }


def _note(settings: pydantic.BaseModel, keys: Keys) -> str:
    """A setting's description and unit. A group has none, and nor has a key inside a setting's value."""
    name, inner = keys[0], keys[1:]
    if isinstance(group := getattr(settings, name), pydantic.BaseModel):
        return _note(group, inner) if inner else ""
    field = type(settings).model_fields[name]
    unit = field.json_schema_extra.get("unit") if isinstance(field.json_schema_extra, dict) else None
    return "" if inner else f"{field.description or ''} {f'({unit})' if unit else ''}"
