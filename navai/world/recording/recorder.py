"""Writing a recording."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np

from navai._archive import Arrays
from navai._arguments import FilePath, as_integer
from navai._errors import ArgumentError, BehaviourError, FileError, NavaiError, needing_memory
from navai._files import OPEN_RECORDINGS, as_path, write_file
from navai.navmesh import _storage
from navai.world.recording.answers import stored_answers
from navai.world.recording.changes import attach, difference, whole
from navai.world.recording.frames import HEADING, Kind, framed, packed
from navai.world.recording.roles import Roles
from navai.world.recording.state import State
from navai.world.recording.values import UnstorableError, encoded
from navai.world.snapshots.recorded import SET
from navai.world.state.selection import Selection
from navai.world.state.table import OWN, STORE
from navai.world.step import Simulation

# Logging a call takes two passes over the state. Past this many between two steps, one difference stands for the rest.
_MOST_CALLS = 16


class Recorder:
    """A recording in progress, from `world.record(path)`. Close it, or use it in a `with` statement."""

    _path: Path
    _behind: bool

    @needing_memory("start a recording", "record a smaller world")
    def __init__(self, simulation: Simulation, path: FilePath, hash_every: int, keyframe_every: int) -> None:
        self._hash_every = as_integer("hash_every", hash_every, 1, 2**62)
        self._keyframe_every = as_integer("keyframe_every", keyframe_every, 1, 2**62)
        if simulation.recorder is not None:
            raise ArgumentError(f"this world is already recording to {simulation.recorder._path}; close that first")
        self._simulation, self._path, self._roles = simulation, as_path(path), Roles()
        self._steps = 0
        self._by_systems: list[dict[str, Any]] = []  # For each short step of the one that is under way.
        self._in_doubt = False  # Logging was cut short, so `_logged` may not be what the log leads to.
        self._inside = False  # A step or a call is running, and a replay will repeat whatever that does.
        self._begin_frame()
        self._logged = self._present().copy()  # The state that the log so far leads to.
        navmesh = framed(Kind.NAVMESH, simulation.clock.time, _storage.pack(simulation.mesh._live))
        write_file(path, HEADING + navmesh + self._keyframe(), inputs=simulation.mesh.files)
        self._place = self._path.resolve()  # The program may change its folder.
        try:
            self._stream = self._path.open("ab")
        except OSError as cause:
            raise FileError(f"cannot write {self._path}: {cause.strerror or cause}") from None
        simulation.recorder = self
        OPEN_RECORDINGS.add(self._stream)

    @property
    def steps(self) -> int:
        """How many steps the file holds."""
        return self._steps

    def close(self) -> None:
        """Finish the file, which ends with the last step. Closing it again does nothing.

        Raises:
            FileError: The file cannot be written, or another has taken its place.
        """
        if not self._stream.closed:
            self._write(framed(Kind.END, self._simulation.clock.time, b""))
            replaced = False
            with suppress(OSError):  # It has been moved or deleted, which is its owner's affair.
                written = os.fstat(self._stream.fileno())
                replaced = not os.path.samestat(self._place.stat(), written) and not written.st_nlink
            self._stop()
            if replaced:
                raise FileError(f"{self._path} was replaced while it was being recorded to, so the recording is lost")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Recorder: {self._steps:,} steps in {self._path}{', closed' if self._stream.closed else ''}>"

    def _take(
        self, name: str, method: Callable[..., Any], subject: Any, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        """Run a call from outside, and log it. If it is not logged, the next comparison finds what it did."""

        def run() -> Any:
            return method(subject, *arguments, **options)

        try:
            self._inside, self._simulation.visibility.host.answers = True, {}
            if self._in_doubt:
                self._log_state()
            if name == "step":
                return self._step(run, [*arguments, *options.values()])
            if name in ("restore", "replace_behaviour"):
                return self._restore(run)
            column = _plain_column(subject, arguments[0]) if name == SET else None
            if self._calls >= _MOST_CALLS and (column is None or self._behind):
                self._behind = True
                return run()
            return self._call(run, name, subject, arguments, options, column)
        except BaseException as error:  # A Ctrl-C or a lack of memory can come between any two lines.
            self._in_doubt |= not isinstance(error, NavaiError) or isinstance(error, MemoryError)
            raise
        finally:
            self._inside, self._simulation.visibility.host.answers = False, None

    def _call(
        self,
        run: Callable[[], Any],
        name: str,
        subject: Any,
        arguments: tuple[Any, ...],
        options: dict[str, Any],
        column: str | None,
    ) -> Any:
        mirror = None if column is None else self._mirror(subject, column)
        if mirror is None:
            self._calls += 1
            self._log_changes()
        try:
            values = [subject if isinstance(subject, Selection) else None, list(arguments), list(options.values())]
            agents, listed, named = encoded(values, self._simulation, self._roles, self._attached)
        except UnstorableError:
            return run()
        result = run()
        self._entries.append(
            {"call": name, "agents": agents, "arguments": listed, "options": dict(zip(options, named, strict=True))}
            | stored_answers(self._simulation.visibility.host, self._attached)
        )
        if mirror is None or column is None:
            self._logged = self._present().copy()
        else:
            table = self._simulation.table
            written = table.own[column[len(OWN) :]] if column.startswith(OWN) else table.columns[column]
            mirror[subject._where] = written[subject._where]
        return result

    def _mirror(self, agents: Selection, column: str) -> Any:
        """A column in the logged state. A plain assignment is repeated there, which spares it both passes."""
        types, arrays, slots = self._simulation.table.types, self._logged.arrays, np.atleast_1d(agents._where)
        store = next(name for name, kind in types.items() if column in (kind.names or (name,)))
        ids = arrays[STORE + "body"].view(types["body"])["id"]
        if STORE + store not in arrays or slots.max(initial=0) >= len(ids) or (ids[slots] != agents._ids).any():
            return None  # The log has yet to hear of them.
        rows = arrays[STORE + store].view(types[store].base).reshape(-1, *types[store].shape)
        return rows if store == column else rows[column]

    def _restore(self, run: Callable[[], Any]) -> Any:
        report = run()
        self._log_state()
        return report

    def _log_state(self) -> None:
        self._begin_frame()  # What came before it no longer matters.
        self._logged = self._present().copy()
        self._entries.append({"state": whole(self._logged, self._attached)})
        self._in_doubt = False

    def _step(self, run: Callable[[], Any], arguments: list[Any]) -> Any:
        self._log_changes()
        self._by_systems = []
        started = self._simulation.clock.time
        try:
            events = run()
        except BehaviourError:
            self._log_step(arguments[0], raised=True)
            raise
        if self._simulation.clock.time != started:
            try:
                self._log_step(arguments[0], raised=False)
            except FileError:
                self._simulation.log.put_back(events._rows)
                raise
        return events

    def _take_systems(self, run: Callable[[], None] | None) -> None:
        """Run the game's systems, if it has any, and log what they changed. So a replay has no need of their code."""
        if run is None or not self._inside:
            self._by_systems.append({})
            return run() if run else None
        host, clock = self._simulation.visibility.host, self._simulation.clock
        before, failure, answers, host.answers = self._present().copy(), clock.failure, host.answers, None
        try:
            run()
        finally:
            host.answers = answers
        if not self._stream.closed:
            change = difference(before, self._present(), self._attached)
            self._by_systems.append(
                ({"change": change} if change else {}) | ({} if clock.failure is failure else {"raised": True})
            )

    def _log_changes(self) -> None:
        """Store whatever has changed that the log does not explain."""
        present = self._present()
        if stored := difference(self._logged, present, self._attached):
            self._entries.append({"change": stored})
            self._logged = present.copy()

    def _log_step(self, dt: Any, *, raised: bool) -> None:
        if self._stream.closed:  # By a hook.
            return
        step, self._logged = self._steps + 1, self._present().copy()
        fields = {"before": self._entries, "dt": float(dt), "raised": raised}
        fields |= stored_answers(self._simulation.visibility.host, self._attached)
        if any(self._by_systems):
            fields["systems"] = self._by_systems
        if step % self._hash_every == 0:
            fields["hashes"] = attach(self._attached, np.array([*self._logged.hashes().values()], np.uint32))
        content = packed(Kind.STEP, self._simulation.clock.time, fields, self._attached)
        self._begin_frame()
        self._write(content + self._keyframe() if step % self._keyframe_every == 0 else content)
        self._steps = step

    def _begin_frame(self) -> None:
        self._entries: list[dict[str, Any]] = []
        self._attached: Arrays = {}
        self._calls = 0
        self._behind = False  # Some call has been left for the next difference.

    def _present(self) -> State:
        return State.of(self._simulation, self._roles)

    def _keyframe(self) -> bytes:
        attached: Arrays = {}
        return packed(Kind.KEYFRAME, self._simulation.clock.time, whole(self._logged, attached), attached)

    def _write(self, content: bytes) -> None:
        try:
            self._stream.write(content)
            self._stream.flush()  # Once the system has it, it outlasts this process.
        except OSError as cause:
            self._stop()
            raise FileError(
                f"cannot write {self._path}: {cause.strerror or cause}; the recording ends at step {self._steps}"
            ) from None

    def _stop(self) -> None:
        self._simulation.recorder = None
        self._logged = State({}, {})
        with suppress(OSError):  # Only bytes that a write has already failed on can be left to flush.
            self._stream.close()


def _plain_column(agents: Selection, attribute: str) -> str | None:
    """The column that setting an attribute writes, if that is all that it does."""
    table = agents._table
    if attribute in table.settable or (
        attribute == "position" and np.all(agents._present()) and np.all(table.body.external[agents._where])
    ):
        return attribute
    return OWN + attribute if attribute in table.own else None
