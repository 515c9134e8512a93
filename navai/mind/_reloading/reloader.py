"""Watching the source of behaviours, and reloading it."""

import gc
import importlib
import linecache
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from navai._errors import BehaviourError, NavaiError
from navai._interrupts import Uninterrupted
from navai.files import FileWatcher
from navai.mind._behaviour import AgentBehaviour
from navai.mind._reloading.instances import carry_over, in_memory
from navai.mind._reloading.modules import ImportGraph, edited_since_import, is_own, own_modules, scripts
from navai.mind._reloading.revision import Revision

_LIBRARY = Path(__file__).parents[2]
_RELOADED: set[str] = set()  # Modules whose byte code no longer tells what is running.


@dataclass(frozen=True)
class Reload:
    """What `Reloader.poll` has done. `str()` puts it into words.

    Attributes:
        files: The edited files that were run again.
        notes: What could not be carried over as it was, and any edit that needs a restart.
    """

    files: tuple[Path, ...]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        done = [f"Reloaded {', '.join(file.name for file in self.files)}"] if self.files else []
        return f"{'; '.join([*done, *self.notes])}."


class Reloader:
    """Reloads the source of behaviours when it is edited, into every world of this program. The inspector has one.

    Classes, functions, instances and their settings stay the objects that they were, so whatever a game holds goes on
    working. Agents keep their states and columns. The main script is never run again.
    """

    def __init__(self) -> None:
        self._watcher, self._count = FileWatcher(), 0
        self._files: dict[str, Path] = {}
        self._edited: set[Path] = set()  # Since they were last run without an error.
        self._last: tuple[Revision, set[Path], set[Path]] | None = None  # With the files edited, and those run.
        self._meet_modules()

    def poll(self) -> Reload | None:
        """Call this between steps, a few times a second. A file is read once two calls have found it the same.

        Raises:
            BehaviourError: The new code cannot be run. The message has the file and the line, and the old code stays.
        """
        self._meet_modules()
        if not (edited := self._watcher.changed()):
            return None
        self._edited.update(edited)
        graph, fixed = ImportGraph(self._files), scripts(self._files)
        homes = {kind.__module__ for kind in AgentBehaviour._kinds()}.intersection(self._files)
        names = {name for name, file in self._files.items() if file in self._edited}
        notes = [
            f"{self._files[name].name} is the running script, so its behaviours cannot be reloaded; "
            "move them to a module of their own"
            for name in sorted(homes & fixed)
            if self._files[name] in edited
        ]
        stale = [name for name in graph.stale(graph.used_by(homes), names - fixed) if name not in fixed]
        files = {self._files[name] for name in stale}
        notes += [
            f"{self._files[name].name} is not used by a behaviour, so its edit waits for a restart"
            for name in sorted(names.difference(homes, stale))
            if self._files[name] in edited
        ]
        self._edited &= files
        if stale:
            with Uninterrupted():
                revision, adapted = self._reload(graph, stale)
            _RELOADED.update(stale)
            self._last, self._edited = (revision, self._edited, files), set()
            return Reload(tuple(sorted(self._last[1])), (*adapted, *notes))
        return Reload((), tuple(notes)) if notes else None

    def blames(self, error: BaseException) -> bool:
        """Whether an error from a step was raised in code that the last reload brought, which `revert` takes back."""
        return self._last is not None and not self._last[2].isdisjoint(file for file, _ in _places(error))

    def revert(self, error: BaseException) -> BehaviourError:
        """Go back to the code from before the last reload, between steps. Returns the error, with its file and line."""
        located = _located(error, self._last[1] if self._last else ())
        if self._last:
            (revision, edited, _), self._last = self._last, None
            self._edited |= edited
            with Uninterrupted():
                carry_over(revision, *in_memory())
        return located

    def _meet_modules(self) -> None:
        if len(sys.modules) != self._count:
            known, self._count, self._files = self._files, len(sys.modules), own_modules()
            for name in self._files.keys() - known.keys():
                file = self._files[name]
                self._watcher.add([file], changed=name not in _RELOADED and edited_since_import(name, file))

    def _reload(self, graph: ImportGraph, stale: list[str]) -> tuple[Revision, list[str]]:
        importlib.invalidate_caches()
        linecache.checkcache()
        revision, (behaviours, worlds) = Revision(), in_memory()
        try:
            try:
                for name in graph.used_by(self._files):
                    if name in stale:
                        revision.run(name, self._files[name])
                    else:
                        revision.follow(name, graph.imports(name))
                revision.declare_subclasses()
            finally:
                revision.swap()
            serving = {base for world in worlds for each in world.behaviours for base in type(each).__mro__}
            for kind in serving.intersection(revision.lost):
                file = self._files[kind.__module__].name
                raise BehaviourError(f"{file} no longer defines {kind.__name__}, which has agents")
            return revision, carry_over(revision, behaviours, worlds)
        except (Exception, SystemExit) as error:
            self._watcher.add(file for file, _ in _places(error))  # It may be in a module that was not imported before.
            failure = _located(error, self._edited)
        gc.collect()  # Or its half-made classes would be found by name.
        raise failure


def _places(error: BaseException) -> list[tuple[Path, int]]:
    """The lines of the user's own files that an error passed through, innermost last."""
    cause = error.__cause__ if isinstance(error, BehaviourError) and error.__cause__ else error
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(cause.__traceback__)]
    if isinstance(cause, SyntaxError) and cause.filename:
        places.append((cause.filename, cause.lineno or 1))
    own = [(Path(file).absolute(), line) for file, line in places if is_own(file)]
    return [(file, line) for file, line in own if not file.is_relative_to(_LIBRARY)]


def _located(error: BaseException, edited: Iterable[Path]) -> BehaviourError:
    places, edited = _places(error), sorted(edited)
    what = error.msg if isinstance(error, SyntaxError) else str(error)
    what = what if isinstance(error, NavaiError) else f"{type(error).__name__}: {what}"
    where = f"{places[-1][0].name}, line {places[-1][1]}" if places else ", ".join(file.name for file in edited)
    failure = BehaviourError(what if what.startswith(where) else f"{where}: {what}")
    if places and not isinstance(error, SyntaxError):
        failure.__cause__ = error.__cause__ if isinstance(error, BehaviourError) and error.__cause__ else error
    return failure
