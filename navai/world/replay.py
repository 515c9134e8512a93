"""Playing a recording."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from navai._archive import Arrays, reading
from navai._arguments import FilePath, Floats, as_integer, as_number, as_threads, read_only
from navai._errors import ArgumentError, BehaviourError, FileError, NavaiError
from navai._files import as_path, read_file
from navai.navmesh import NavMesh, _storage
from navai.world.api.agents import Agent, Agents
from navai.world.api.events import Events
from navai.world.api.observer_states import load_states
from navai.world.api.world import World
from navai.world.recording.answers import RecordedHost
from navai.world.recording.changes import changed, from_whole, without_routes
from navai.world.recording.divergence import Divergence, compare
from navai.world.recording.edits import edited
from navai.world.recording.frames import Frame, Kind, whole_frames
from navai.world.recording.layout import RecordedLayout
from navai.world.recording.roles import MissingBehaviourError, RolePlayers
from navai.world.recording.state import State
from navai.world.recording.values import decoded
from navai.world.snapshots.recorded import SET, is_recorded
from navai.world.state.behaviour import Behaviour, as_behaviours
from navai.world.state.saved import Saved

_LONGEST_STEP_IN_VERSION_1 = 10.0  # Seconds. It stored the length that was asked for, and advanced by at most this.


class Replay:
    """A recording, played in a world of its own. It opens at step 0, and no code is run from the file.

    Args:
        path: A file from `world.record`. One that was cut short opens up to its last whole step.
        behaviours: Instances for the recording's behaviours, matched by class in the order that they first appear.
            Any not given are made from the class of that name, if it has been imported. Each takes the saved settings.
        threads: How many a step may use. By default, all cores.

    Raises:
        FileError: The file is missing, damaged or from a newer navai.
    """

    def __init__(self, path: FilePath, *, behaviours: Iterable[Behaviour] = (), threads: int | None = None) -> None:
        self._path, self._players = path, RolePlayers(as_behaviours(behaviours))
        content, count = read_file(path), as_threads(threads)
        self._frames: list[Frame] = []
        self._keyframes: dict[int, Frame] = {}
        with reading(path):
            frames = list(whole_frames(content))
            if len(frames) < 2:
                raise FileError("it is cut short before the end of its first snapshot")
            if [frame.kind for frame in frames[:2]] != [Kind.NAVMESH, Kind.KEYFRAME]:
                raise FileError("it does not begin with a navmesh and a snapshot")
            mesh = NavMesh(_storage.unpack(frames[0].content(), count))
        mesh._live.files = (as_path(path).resolve(),)
        for frame in frames:
            if frame.kind == Kind.STEP:
                self._frames.append(frame)
            elif frame.kind == Kind.KEYFRAME:
                self._keyframes[len(self._frames)] = frame
        self._times = read_only(np.array([frame.time for frame in (frames[1], *self._frames)]))
        self._complete = frames[-1].kind == Kind.END
        self._world = World(mesh, threads=count)
        self._simulation = self._world._simulation
        self._divergence: Divergence | None = None
        with reading(path):
            first = from_whole(*self._keyframes[0].unpack())
            self._layout = RecordedLayout(first, self._present(), self._simulation.table.fields)
        self._load_keyframe(0)

    @property
    def world(self) -> World:
        """The world, just after step number `step`. It may be changed and stepped; the next `seek` undoes that."""
        return self._world

    @property
    def step(self) -> int:
        """How many of the recording's steps have been played."""
        return self._step

    @property
    def steps(self) -> int:
        """How many steps the recording holds."""
        return len(self._frames)

    @property
    def times(self) -> Floats:
        """The recording's `world.time` at the start and after each step, in seconds; shape (steps + 1,)."""
        return self._times

    @property
    def complete(self) -> bool:
        """Whether its recorder was closed. False for a file that was cut short, or is still being written."""
        return self._complete

    @property
    def divergence(self) -> Divergence | None:
        """The earliest difference from the recording in the steps played so far, or None."""
        return self._divergence

    def seek(self, step: int) -> None:
        """Go forwards or backwards to just after a step, from 0 to `steps`, by way of the last keyframe before it."""
        wanted, starts = as_integer("step", step, 0, self.steps), list(self._keyframes)
        start = starts[bisect_right(starts, wanted) - 1]
        if not start <= self._step <= wanted or self._disturbed():
            self._load_keyframe(start)
        while self._step < wanted:
            self._play()

    def advance(self) -> Events:
        """Play the next step, and return its events."""
        if self._step == self.steps:
            raise ArgumentError(f"the recording ends at step {self.steps}; seek to an earlier one first")
        self.seek(self._step)
        return self._play()

    def first_divergence(self) -> Divergence | None:
        """Play from the start, with no help from keyframes, and stop after the first step that differs, if any does."""
        self._load_keyframe(0)
        self._divergence = None
        while self._step < self.steps and self._divergence is None:
            self._play()
        return self._divergence

    def __repr__(self) -> str:
        return f"<Replay of {self._path}: step {self._step:,} of {self.steps:,}>"

    def _present(self) -> State:
        return State.of(self._simulation, self._players)

    def _handle(self, where: Any, ids: Any) -> Agent | Agents:
        return (Agent if type(where) is int else Agents)(self._simulation, where, ids)

    def _disturbed(self) -> bool:
        return self._present().hashes() != self._hashes

    def _load_keyframe(self, step: int) -> None:
        with self._reading():
            from_whole(*self._keyframes[step].unpack()).load_into(self._simulation, self._players)
        self._simulation.clock.failure = None  # It is of a run that has been left.
        self._step, self._hashes = step, self._present().hashes()
        load_states(self._world._observers, {})
        for observer in self._world._observers:
            observer.restored()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """`reading`, but a behaviour that must be given is the caller's to mend, and no fault of the file."""
        missing = None
        with reading(self._path):
            try:
                yield
            except MissingBehaviourError as error:
                missing = ArgumentError(*error.args)
        if missing:
            raise missing

    def _play(self) -> Events:
        """Repeat one step and what came before it. If that raises, `_hashes` shows that the world is out of place."""
        events = Events(self._simulation, self._simulation.log.rows()[:0])
        with self._reading():
            frame = self._frames[self._step]
            fields, attached = frame.unpack()
            reasons = [self._repeat(entry, attached) for entry in fields["before"]]
            dt, raised = as_number("a step's length", fields["dt"], above=0), fields["raised"]
            dt = min(dt, _LONGEST_STEP_IN_VERSION_1) if frame.version == 1 else dt
            recorded = attached[fields["hashes"]].ravel().tolist() if "hashes" in fields else None
            host, by_systems = RecordedHost(fields, attached), iter(list(fields.get("systems", ())))
        if not raised:  # What a hook raised between two steps is no part of either.
            self._simulation.clock.failure = None
        try:
            self._simulation.stand_in = lambda: reasons.append(self._repeat_systems(next(by_systems, {}), attached))
            with host.standing_in(self._simulation.visibility.host):
                events = self._world.step(dt)
            reasons.append("a hook raised in the recording, and none does now" if raised else None)
        except BehaviourError as error:
            reasons.append(None if raised else str(error))
        except ArgumentError as error:
            raise FileError(f"cannot load {self._path}: {error}") from None
        finally:
            self._simulation.stand_in = None
        self._step, self._hashes = self._step + 1, (present := self._present()).hashes()
        if recorded is not None:
            same = self._layout.is_current
            reasons.append(compare(self._hashes if same else self._layout.as_recorded(present).hashes(), recorded))
        reason = next(filter(None, reasons), None)
        if reason and host.guessed:
            reason += "; it also wants lines of sight that the host was not asked for, and takes them as clear"
        if reason and (self._divergence is None or self._step < self._divergence.step):
            self._divergence = Divergence(self._step, float(self._times[self._step]), reason)
        return events

    def _repeat_systems(self, entry: dict[str, Any], attached: Arrays) -> str | None:
        """Make the changes that the game's systems made."""
        with self._reading():
            if entry.get("raised"):
                self._simulation.clock.defer(BehaviourError("one of the game's systems raised here"))
            if "change" not in entry:
                return None
            traces, change = self._simulation.traces, entry["change"]
            if list(change["fields"]) == ["blackboard"] and not change["arrays"]:  # It spares loading all the rest.
                saved = Saved()
                self._simulation.blackboard.save(saved)
                saved.fields["blackboard"] = edited(dict(saved.fields["blackboard"]), change["fields"]["blackboard"])
                self._simulation.blackboard.load(saved)
                return None
            recent = traces.noises, traces.shots
            reason = self._repeat({"change": change}, attached)
            traces.noises, traces.shots = recent
            return reason

    def _repeat(self, entry: dict[str, Any], attached: Arrays) -> str | None:
        """Do one thing that was done between steps. Returns why it could not be done, if so."""
        if "call" in entry:
            values = [entry["agents"], entry["arguments"], list(entry["options"].values())]
            agents, arguments, named = decoded(values, self._handle, self._players, attached)
            method = _allowed(self._world if agents is None else agents, entry["call"], arguments)
            try:
                with RecordedHost(entry, attached).standing_in(self._simulation.visibility.host):
                    method(*arguments, **dict(zip(entry["options"], named, strict=True)))
            except (NavaiError, AttributeError) as error:  # The latter is for a column that has gone.
                return f"the call {entry['call']!r} before it now fails: {error}"
            return None
        if "state" in entry:
            from_whole(entry["state"], attached).load_into(self._simulation, self._players)
            return None
        present = self._present()
        state, exact = changed(self._layout.as_recorded(present), entry["change"], attached)
        with suppress(FileError):  # A restore that fails changes nothing.
            with reading(self._path):
                state = self._layout.completed(state if exact else without_routes(state), present)
            state.load_into(self._simulation, self._players)
            if exact:
                return None
            self._simulation.movement.replan_all()
        return "a change that was made before it no longer fits the world"


def _allowed(subject: object, name: str, arguments: list[Any]) -> Callable[..., Any]:
    """The method that a stored call names. Raises unless it is one that a recording logs as a call."""
    if isinstance(subject, Agent | Agents) and name == SET and not arguments[0].startswith("_"):
        return subject.__setattr__  # A handle takes only its attributes and its behaviours' columns.
    if name == "restore" or not is_recorded(type(subject), name):
        raise FileError(f"it holds the call {name!r}, which this navai does not replay")
    method: Callable[..., Any] = getattr(subject, name)
    return method
