"""Changes to settings: undoing them, keeping them through a rewind, and following their files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

import navai

Values = dict[str, Any]
_MOST_UNDONE = 200


@dataclass
class Record:
    """What is known of one set of settings.

    Attributes:
        original: Its values when the inspector first met it.
        tuned: The values that have been changed here, as they are now.
        file, stamp, saved: The file that it follows, how that looked when last read, and the values in it.
    """

    settings: navai.Settings
    original: Values
    tuned: Values = field(default_factory=dict)
    file: Path | None = None
    stamp: tuple[int, int] | None = None
    saved: Values | None = None


class Tuning:
    """Every change that the panels make to settings goes through here."""

    def __init__(self) -> None:
        self.undoable: list[tuple[navai.Settings, Values]] = []
        self.redoable: list[tuple[navai.Settings, Values]] = []
        self.changes = 0
        self._records: dict[int, Record] = {}
        self._editing: tuple[int, tuple[str, ...]] | None = None

    def record(self, settings: navai.Settings) -> Record:
        """Made when they are first met."""
        if id(settings) not in self._records:
            self._records[id(settings)] = Record(settings, settings.model_dump())
        return self._records[id(settings)]

    def original(self, settings: navai.Settings) -> Values:
        """What resetting goes back to."""
        return self.record(settings).original

    def set(self, settings: navai.Settings, path: tuple[str, ...], value: Any) -> None:
        """Change one value. Until `finish_edit`, further changes to it are undone together, as a drag should be."""
        edit, changes = (id(settings), path), self.changes
        with self._changing(settings, None if edit == self._editing else self.undoable):
            setattr(reduce(getattr, path[:-1], settings), path[-1], value)
        if self.changes != changes:
            self._editing, self.redoable = edit, []

    def finish_edit(self) -> None:
        """Let the next change be undone by itself."""
        self._editing = None

    def assign(self, settings: navai.Settings, values: Values) -> None:
        """Change many values, as one thing to undo."""
        with self._changing(settings, self.undoable):
            settings.assign(values)
        self.redoable = []

    def undo(self) -> None:
        """Take back the last change."""
        self._revert(self.undoable, self.redoable)

    def redo(self) -> None:
        """Make the last change that was taken back."""
        self._revert(self.redoable, self.undoable)

    def reapply(self) -> None:
        """Put back what has been tuned, after a restore has brought back the settings of its own time."""
        for record in self._records.values():
            if record.tuned:
                record.settings.assign(record.tuned)

    def load(self, settings: navai.Settings, file: Path) -> None:
        """Take a file's values, and follow it from now on."""
        with self._changing(settings, self.undoable):
            settings.load(file)
        self._follow(settings, file)

    def save(self, settings: navai.Settings, file: Path) -> None:
        """Write a file, and follow it from now on."""
        settings.save(file)
        self._follow(settings, file)

    def edited_files(self) -> Iterator[tuple[navai.Settings, Path]]:
        """Each followed file that has changed, once. One that is missing, as while an editor saves, is waited for."""
        for record in list(self._records.values()):
            if record.file and (stamp := _stamp(record.file)) not in (None, record.stamp):
                record.stamp = stamp
                yield record.settings, record.file

    def _follow(self, settings: navai.Settings, file: Path) -> None:
        record = self.record(settings)
        record.file, record.stamp, record.saved = file, _stamp(file), settings.model_dump()

    def _revert(self, source: list[tuple[navai.Settings, Values]], other: list[tuple[navai.Settings, Values]]) -> None:
        settings, values = source.pop()
        with self._changing(settings, other):
            settings.assign(values)

    @contextmanager
    def _changing(self, settings: navai.Settings, stack: list[tuple[navai.Settings, Values]] | None) -> Iterator[None]:
        record, before = self.record(settings), settings.model_dump()
        yield
        if (after := settings.model_dump()) != before:
            record.tuned = _touched(before, after, record.tuned)
            self.changes += 1
            if stack is not None:
                stack[:] = [*stack[-_MOST_UNDONE:], (settings, before)]


def _touched(before: Values, after: Values, earlier: Values) -> Values:
    """The values in `after` that differ from `before`, or are named in `earlier`."""
    return {
        name: _touched(before[name], value, earlier.get(name) or {})
        if isinstance(value, dict) and isinstance(before.get(name), dict)
        else value
        for name, value in after.items()
        if name in earlier or before.get(name) != value
    }


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
