"""Scenarios as TOML."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar, cast

import navai
from navai._arguments import as_integer
from navai.files import Keys, TomlEditor, read_toml
from navai.scenario._classes import differences
from navai.scenario._entries import BAKED_SUFFIXES, chosen_in
from navai.scenario._nulls import as_meant, as_written

_ScenarioT = TypeVar("_ScenarioT", bound=navai.Settings)
_VERSION_KEY, _VERSION = "navai_scenario", 1


def read(path: str | os.PathLike[str], kind: type[_ScenarioT], allow_outside: bool) -> _ScenarioT:
    """The scenario in a file."""
    values = read_toml(path)
    try:
        scenario: Any = _parsed(values, kind, Path(path))
        if not allow_outside and str(values["level"]).replace("\\", "/").startswith("//"):
            raise navai.ArgumentError(f"its level is on another computer, {values['level']!r}; set allow_outside=True")
    except (navai.ArgumentError, RecursionError) as error:
        raise navai.FileError(f"cannot load {path}: {error}") from None
    scenario.loading.allow_outside = allow_outside  # Whatever the file says: it grants itself nothing.
    return cast(_ScenarioT, scenario)


def write(path: str | os.PathLike[str], scenario: navai.Settings) -> None:
    """Bring a file up to date."""
    if not (isinstance(path, str | os.PathLike) and Path(path).suffix.lower() == ".toml"):
        raise navai.ArgumentError(f"path must be a file name that ends in .toml, not {path!r}")
    file, kind = Path(path), type(scenario)
    if dict(scenario)["level"] is None:
        raise navai.ArgumentError("this scenario has no level; save its navmesh, and set `level` to that file")

    def meaning(written: dict[str, Any]) -> dict[str, Any]:
        return _values(_parsed(written, kind, file), file) if written else {}

    new, defaults = _values(scenario, file), _defaults(scenario)
    if Path(new["level"]).suffix.lower() in BAKED_SUFFIXES:
        defaults["bake"] = {}
    TomlEditor(_VERSION_KEY, _VERSION, meaning, _has_heading).save(file, new, defaults)


def _has_heading(keys: Keys) -> bool:
    """Each behaviour and each route reads best on lines of its own."""
    return len(keys) <= (2 if keys[0] in ("behaviours", "routes") else 1)


def _parsed(values: Mapping[str, Any], kind: type[_ScenarioT], file: Path) -> _ScenarioT:
    fields = _with_free_values(values, as_meant)
    version = fields.pop(_VERSION_KEY, _VERSION)  # A file written by hand need not say.
    if as_integer(_VERSION_KEY, version, 1, 10**6) > _VERSION:
        raise navai.ArgumentError(f"its version is {version}, and this navai reads version {_VERSION}; upgrade navai")
    if isinstance(level := fields.get("level"), str):
        if not (level.strip() and level.isprintable()):
            raise navai.ArgumentError(f"level cannot be {level!r}; give a file's name, with / between folders")
        fields["level"] = os.path.normpath(file.resolve().parent / PureWindowsPath(level).as_posix())
    scenario = kind(**fields)
    if level is None:
        raise navai.ArgumentError('it names no level; add a line such as level = "town.glb", above every [table]')
    return scenario


def _values(scenario: navai.Settings, file: Path) -> dict[str, Any]:
    """What a new file would hold."""
    level = Path(os.path.realpath(dict(scenario)["level"]))
    with suppress(ValueError):  # They may be on different drives.
        level = Path(os.path.relpath(level, file.resolve().parent))
    values, bake = _with_free_values(_sparse(scenario), as_written), dict(scenario)["bake"]
    values["level"] = level.as_posix()
    values.get("loading", {}).pop("allow_outside", None)
    if bake and level.suffix.lower() in BAKED_SUFFIXES:  # There, a key that is left out is the file's own.
        values["bake"] = bake.model_dump(mode="json", include=set(chosen_in(bake)), exclude_none=True)
    return {name: value for name, value in values.items() if (name, value) != ("loading", {})}


def _with_free_values(fields: Mapping[str, Any], convert: Callable[[Any], Any]) -> dict[str, Any]:
    """A scenario's fields, with those converted that may hold anything: the blackboard, and agents' `values`."""

    def entry(table: Any) -> Any:
        has_values = isinstance(table, Mapping) and "values" in table
        return {**table, "values": convert(table["values"])} if has_values else table

    def entries(tables: Any) -> Any:
        return list(map(entry, tables)) if isinstance(tables, list) else tables

    ways = {"blackboard": convert, "player": entry, "agents": entries}
    return {name: ways[name](value) if name in ways else value for name, value in fields.items()}


def _sparse(model: navai.Settings) -> dict[str, Any]:
    """The values that are not defaults."""
    values, defaults = model.model_dump(mode="json"), _defaults(model)
    for name, value in model:
        if isinstance(value, list) and value and isinstance(value[0], navai.Settings):
            values[name] = [_sparse(entry) for entry in value]
        elif isinstance(value, dict):
            values[name] = {
                key: _sparse(entry) if isinstance(entry, navai.Settings) else values[name][key]
                for key, entry in value.items()
            }
    sparse = differences(values, defaults)
    # A table that may be absent says something even when it is empty.
    return sparse | {name: _sparse(value) for name, value in model if _is_optional_table(model, name)}


def _defaults(model: navai.Settings) -> dict[str, Any]:
    defaults = {}
    for name, field in type(model).model_fields.items():
        default = type(getattr(model, name))() if _is_optional_table(model, name) else field.default
        if not field.is_required():
            plain = list(default) if isinstance(default, tuple) else default
            defaults[name] = default.model_dump(mode="json") if isinstance(default, navai.Settings) else plain
    return defaults


def _is_optional_table(model: navai.Settings, name: str) -> bool:
    return isinstance(getattr(model, name), navai.Settings) and type(model).model_fields[name].default is None
