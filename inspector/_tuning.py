"""Changes to settings: undoing them, keeping them through a rewind or a restart, and following their files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path
from typing import Any

import navai
from navai.inspector._stamps import Stamp, stamp_of
from navai.inspector._undo import History, Step
from navai.scenario import Stage

Values = dict[str, Any]


@dataclass
class Record:
    """What is known of one set of settings.

    Attributes:
        original: Its values when the inspector first met it.
        tuned: The values that have been changed here, as they are now.
        stored: Its values when they were last in a file, its own or the scene's. At first, `original`.
        file, stamp: The file that it follows, and how that looked when last read.
        typed: The name that has been typed for its file.
    """

    settings: navai.Settings
    original: Values
    stored: Values
    tuned: Values = field(default_factory=dict)
    file: Path | None = None
    stamp: Stamp | None = None
    typed: str | None = None

    @property
    def unsaved(self) -> bool:
        """Whether anything that was tuned is in no file."""
        return _differs(self.tuned, self.stored)


def settings_by_name(stage: Stage) -> dict[str, navai.Settings]:
    """Each behaviour's, and the crowd's under the empty name."""
    return {name: behaviour.settings for name, behaviour in stage.behaviours.items()} | {"": stage.world.settings}


class Tuning:
    """Every change that the panels make to settings goes through here."""

    def __init__(self, history: History) -> None:
        self.changes, self._history = 0, history
        self._records: dict[int, Record] = {}
        self._waiting: dict[str, Record] = {}
        self._recovered: dict[str, Values] = {}
        self._editing: tuple[int, tuple[str, ...]] | None = None

    def record(self, settings: navai.Settings) -> Record:
        """Made when they are first met."""
        if id(settings) not in self._records:
            self._records[id(settings)] = Record(settings, settings.model_dump(), settings.model_dump())
        return self._records[id(settings)]

    def original(self, settings: navai.Settings) -> Values:
        """What resetting goes back to."""
        return self.record(settings).original

    def set(self, settings: navai.Settings, path: tuple[str, ...], value: Any) -> None:
        """Change one value. Until `finish_edit`, further changes to it are undone together, as a drag should be."""
        edit, changes = (id(settings), path), self.changes
        with self._changing(settings, None if edit == self._editing else f"tuning {'.'.join(path)}"):
            setattr(reduce(getattr, path[:-1], settings), path[-1], value)
        if self.changes != changes:
            self._editing = edit

    def finish_edit(self) -> None:
        """Let the next change be undone by itself."""
        self._editing = None

    def assign(self, settings: navai.Settings, values: Values) -> None:
        """Change many values, as one thing to undo."""
        with self._changing(settings, "tuning"):
            settings.assign(values)

    def reapply(self) -> None:
        """Put back what has been tuned, after a restore has brought back the settings of its own time."""
        for record in self._records.values():
            if record.tuned:
                record.settings.assign(record.tuned)

    def refit(self) -> None:
        """Follow classes of settings that have been reloaded, with other names or defaults. What was tuned stays."""
        for record in self._records.values():
            with suppress(navai.ArgumentError):  # It may have been tuned to just the old default.
                record.settings.assign(_overlaid(record.settings.model_dump(), record.tuned, record.tuned))
            now = record.settings.model_dump()
            record.original = _overlaid(now, record.original, record.tuned)
            record.stored = _overlaid(now, record.stored, record.tuned)
            record.tuned = _touched(now, now, record.tuned)

    def hand_over(self, stage: Stage) -> None:
        """Leave a world. What is known of its settings waits for those of the same names in the next."""
        for name, settings in settings_by_name(stage).items():
            if record := self._records.get(id(settings)):
                self._waiting[name] = record

    def take_over(self, stage: Stage) -> None:
        """Tune those that have been waited for. A game may spawn a behaviour's first agent at any time."""
        if not (self._waiting or self._recovered):
            return
        for name, settings in settings_by_name(stage).items():
            record = self._waiting.get(name)
            if record and type(record.settings) is type(settings):
                self._records.pop(id(self._waiting.pop(name).settings))
                record.settings, self._records[id(settings)] = settings, record
                settings.assign(record.tuned)
            if name in self._recovered:
                self.assign(settings, self._recovered.pop(name))

    def tuned(self, stage: Stage) -> dict[str, Values]:
        """All that has been tuned, by name, for `recover`."""
        return self._recovered | {name: record.tuned for name, record in self._named(stage) if record.tuned}

    def recover(self, tuned: dict[str, Values], stage: Stage) -> None:
        """Take up an earlier session's tuning."""
        self._recovered = dict(tuned)
        self.take_over(stage)

    def unsaved(self, stage: Stage) -> list[tuple[str, Record]]:
        """Each set of settings with changes that are in no file, once, with its name."""
        if not any(record.unsaved for record in self._records.values()):
            return []
        return list({id(record): (name, record) for name, record in self._named(stage) if record.unsaved}.values())

    def stored_with(self, stage: Stage) -> None:
        """Note that a scene has been saved, and with it its settings."""
        for settings in settings_by_name(stage).values():
            if record := self._records.get(id(settings)):
                record.stored = settings.model_dump()

    def give_up(self) -> None:
        """Forget all tuning, the history, and every file that is followed. The settings stay as they are."""
        self._records, self._waiting, self._recovered = {}, {}, {}
        self._history.clear()

    def load(self, settings: navai.Settings, file: Path) -> None:
        """Take a file's values, and follow it from now on."""
        with self._changing(settings, f"loading {file.name}"):
            settings.load(file)
        self._follow(settings, file)

    def save(self, settings: navai.Settings, file: Path) -> None:
        """Write a file, and follow it from now on."""
        settings.save(file)
        self._follow(settings, file)

    def edited_files(self) -> Iterator[tuple[navai.Settings, Path]]:
        """Each followed file that has changed, once. One that is missing, as while an editor saves, is waited for."""
        for record in list(self._records.values()):
            if record.file and (stamp := stamp_of(record.file)) not in (None, record.stamp):
                record.stamp = stamp
                yield record.settings, record.file

    def _named(self, stage: Stage) -> list[tuple[str, Record]]:
        records = {name: self._records.get(id(settings)) for name, settings in settings_by_name(stage).items()}
        return [*self._waiting.items(), *((name, record) for name, record in records.items() if record)]

    def _follow(self, settings: navai.Settings, file: Path) -> None:
        record = self.record(settings)
        record.file, record.stamp, record.stored = file, stamp_of(file), settings.model_dump()

    def _step(self, words: str, record: Record, values: Values) -> Step:
        return Step(words, partial(self._revert, words, record, values))

    def _revert(self, words: str, record: Record, values: Values) -> Step:
        later = record.settings.model_dump()
        with self._changing(record.settings, None):
            record.settings.assign({name: value for name, value in values.items() if name in later})
        return self._step(words, record, later)

    @contextmanager
    def _changing(self, settings: navai.Settings, words: str | None) -> Iterator[None]:
        """With words, it is something new to undo."""
        record, before = self.record(settings), settings.model_dump()
        yield
        if (after := settings.model_dump()) != before:
            record.tuned = _touched(before, after, record.tuned)
            self.changes += 1
            if words:
                self._history.add(self._step(words, record, before))


def _touched(before: Values, after: Values, earlier: Values) -> Values:
    """The values in `after` that differ from `before`, or are named in `earlier`."""
    return {
        name: _touched(before[name], value, earlier.get(name) or {})
        if isinstance(value, dict) and isinstance(before.get(name), dict)
        else value
        for name, value in after.items()
        if name in earlier or before.get(name) != value
    }


def _overlaid(whole: Values, values: Values, names: Values) -> Values:
    """`whole`, with `values` wherever `names` has one."""
    return whole | {
        name: _overlaid(value, values[name], names[name])
        if isinstance(value, dict) and isinstance(values[name], dict) and isinstance(names[name], dict)
        else values[name]
        for name, value in whole.items()
        if name in names and name in values
    }


def _differs(some: Values, whole: Values) -> bool:
    """Whether any of some nested values is not as it is in `whole`."""
    return any(
        _differs(value, whole[name])
        if isinstance(value, dict) and isinstance(whole.get(name), dict)
        else value != whole.get(name)
        for name, value in some.items()
    )
