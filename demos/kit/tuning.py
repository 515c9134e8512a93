"""Reading the tuning that the inspector saves: one behaviour's settings, or a scenario with everybody's."""

import difflib
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import navai
from navai.files import read_toml, tuning_stem
from navai.scenario import Scenario, load_scenario

FilePath = str | os.PathLike[str]
Values = Mapping[str, Any]
Named = Mapping[str, navai.Settings]
"""A game's settings by the name of their behaviour, with the crowd's under the empty name."""

_SCENARIO_KEYS = {"navai_scenario", "level", "behaviours", "crowd"}


@dataclass(frozen=True)
class Tuned:
    """Checked values for the settings of one name. `file` is theirs, if loading it gives just these settings."""

    name: str
    values: Values
    file: Path | None = None

    def changes(self, settings: navai.Settings) -> bool:
        """Whether any of its values is not what some settings have."""
        return _changed(settings, self.values).model_dump() != settings.model_dump()


def files_in(path: Path) -> list[Path]:
    """A folder's .toml files, but for hidden ones; or the path itself, if it is not a folder."""
    return sorted(path.glob("[!.]*.[tT][oO][mM][lL]")) if path.is_dir() else [path]


def read_tuning(paths: Iterable[FilePath], named: Named) -> Iterator[Tuned]:
    """What some files, or folders of .toml files, say. Raises `FileError` for any name or value that does not fit."""
    for path in map(Path, paths):
        if not (files := files_in(path)):
            raise navai.FileError(f"the folder {path} has no .toml file of tuning")
        for file in files:
            values = read_toml(file)
            try:
                yield from _of_tables(file, values, named) if _is_scenario(values) else _of_one(file, values, named)
            except navai.ArgumentError as error:
                raise navai.FileError(f"cannot tune this game with {file}: {error}") from None


def _is_scenario(values: Values) -> bool:
    """Even if it has a slip, such as "behaviors"."""
    return any(key in _SCENARIO_KEYS or difflib.get_close_matches(key, ["behaviours"], cutoff=0.85) for key in values)


def _of_tables(file: Path, written: Values, named: Named) -> Iterator[Tuned]:
    scenario = load_scenario(file) if written.keys() & {"level", "navai_scenario"} else Scenario(**written)
    placed = {group.behaviour for group in scenario.agents}
    for name, table in scenario.behaviours.items():
        values = {key: value for key, value in table.items() if key != "class"}
        if name in named:
            _changed(named[name], values, f"in behaviours.{name}, ")
            # A whole scenario leaves out what is at its class's default, which may not be the game's.
            yield Tuned(name, type(named[name])(**values).model_dump() if scenario.level else values)
        elif name not in placed:
            raise navai.ArgumentError(f"it has no behaviour {name!r}; {_advice(name, filter(None, named))}")
    yield Tuned("", scenario.crowd.model_dump(exclude_defaults=True))


def _of_one(file: Path, written: Values, named: Named) -> Iterator[Tuned]:
    values = {key: value for key, value in written.items() if key != "navai_settings"}
    name = _owner(file, values, named)
    settings, loaded = _changed(named[name], values), named[name].model_copy(deep=True)
    loaded.load(file)  # This checks the format's version too.
    yield Tuned(name, values, file.absolute() if loaded == settings else None)


def _owner(file: Path, values: Values, named: Named) -> str:
    """The one that the file is named after, as the inspector names it; or else the only one that it fits."""
    stems = {tuning_stem(name): name for name in named}
    if file.stem.lower() in stems:
        return stems[file.stem.lower()]
    distinct = {id(named[name]): stem for stem, name in reversed(stems.items())}.values()
    fits = {stem: _fit(values, named[stems[stem]]) for stem in distinct}
    best = sorted(stem for stem, fit in fits.items() if fit == max(fits.values()))
    # Of two that both have every key, one that has no others is the one that saved it.
    whole = [stem for stem in best if values.keys() == type(named[stems[stem]]).model_fields.keys()]
    if len(choices := whole or best) > 1:
        if len(best) < len(fits):
            _changed(named[stems[choices[0]]], values)
        raise navai.ArgumentError(
            f"it does not say whose settings it holds; {_advice(f'{file.stem}.toml', (f'{s}.toml' for s in choices))}, "
            "or put them under [behaviours.NAME]"
        )
    return stems[choices[0]]


def _fit(values: Values, settings: navai.Settings) -> int:
    """A key that is right counts for two, and one that is nearly right for one."""
    known = list(type(settings).model_fields)
    return sum((key in known) + bool(difflib.get_close_matches(key, known, cutoff=0.8)) for key in values)


def _changed(settings: navai.Settings, values: Values, place: str = "") -> navai.Settings:
    copy = settings.model_copy(deep=True)
    try:
        copy.assign(values)
    except navai.ArgumentError as error:
        raise navai.ArgumentError(f"{place}{error}") from None
    return copy


def _advice(name: str, names: Iterable[str]) -> str:
    choices = {each.lower(): each for each in names}
    close = difflib.get_close_matches(name.lower(), choices, 1, 0.75)
    return f"call it {choices[close[0]]!r}" if close else f"call it one of {', '.join(choices.values())}"
