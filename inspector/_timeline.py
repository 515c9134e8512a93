"""Following a world as it is stepped, and taking it back."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

import numpy as np

import navai
from navai.inspector._clock import Clock
from navai.inspector._edit_log import Applied, EditLog
from navai.inspector._history import HORIZON, Marks, Meters, Snapshots
from navai.inspector._node_breakpoints import NodeBreakpoint, first_hit
from navai.inspector._tuning import Tuning
from navai.inspector._undo import History

_TIMINGS_KEPT = 120
_T = TypeVar("_T")


class Followed(Protocol):
    """What a timeline needs of the `Session` that owns it."""

    world: navai.World
    edits: EditLog
    history: History
    paused: bool
    selection: navai.Agent | None

    def state(self, kind: type[_T]) -> _T: ...
    def catch_up(self, applied: Applied) -> None: ...
    def say(self, text: str) -> None: ...
    def fail(self, error: BaseException) -> None: ...


class Timeline(navai.Observer):
    """A session's past and its pace.

    Attributes:
        replay: The recording that the world came from, if any.
        on_record: Whether that is being played. False once the world has gone its own way.
        breakpoints: The states whose entry pauses the world.
        node_breakpoints: What pauses it in trees.
        selection_only: Whether it must be the selected agent that sets one off.
        trace: The past of the world's trees.
        keep_tuning: Whether settings changed in the panels stay as they are when the world is taken back.
        catches_errors: Whether a hook's error is kept from whoever steps the world. Somebody must be there to see it.
        excuses: Whether such an error has been dealt with elsewhere, so that it need not pause the world.
        timings: Each phase's seconds, for the last steps.
    """

    def __init__(self, session: Followed, memory: int) -> None:
        self._session, self._memory = session, memory
        self.clock = Clock()
        self.breakpoints: set[str] = set()
        self.node_breakpoints: set[NodeBreakpoint] = set()
        self.selection_only, self.keep_tuning, self.catches_errors = False, True, True
        self.excuses: Callable[[navai.BehaviourError], bool] = lambda _: False
        self._seeking = False
        self.trace = navai.TreeTrace(session.world)
        self.restart()

    def restart(self, replay: navai.Replay | None = None) -> None:
        """Forget the past, and follow the session's world."""
        self.replay, self.on_record = replay, replay is not None
        self.snapshots, self.marks, self.meters = Snapshots(self._memory), Marks(), Meters()
        self.timings: deque[dict[str, float]] = deque(maxlen=_TIMINGS_KEPT)
        self._time, self._jumped = self._session.world.time, False
        self._began = self._time
        self._session.world.remove_observer(self)
        self.trace.close()
        self.trace = navai.TreeTrace(self._session.world)  # First, so that it has heard of each step before this does.
        self.trace.explained = False
        self._session.world.add_observer(self)

    @property
    def times(self) -> Sequence[float]:
        """The times that the world can be taken to, in order."""
        return self.replay.times if self.replay and self.on_record else self.snapshots.times  # type: ignore[return-value]

    @property
    def rewinds(self) -> bool:
        """Whether there is any going back: not without a recording, or memory to keep the past in."""
        return self.on_record or self._memory > 0

    @property
    def extent(self) -> tuple[float, float]:
        """The first and last times to show. Events are marked even where no snapshots are kept."""
        times, now = self.times, self._session.world.time
        if len(times):
            return float(times[0]), max(float(times[-1]), now)
        return min(max(self._began, now - HORIZON), now), now

    def step(self, dt: float) -> None:
        """Play the recording's next step, or else advance by `dt` seconds."""
        if not (self.replay and self.on_record):
            self._session.world.step(dt)
        elif self.replay.step < self.replay.steps:
            self.replay.advance()
        else:
            self._session.paused, self.clock.step_wanted = True, False

    def go_to(self, time: float, *, direction: int = 0) -> None:
        """Pause at the moment nearest to a time or, given a direction of 1 or -1, at the next one that way."""
        session = self._session
        session.paused = True
        if not self.on_record:
            self.snapshots.note(session.world, session.edits.applied, now=True)  # To come back to the present.
        offsets = np.asarray(self.times) - time
        distances = np.where(offsets * direction > 0, abs(offsets), np.inf) if direction else abs(offsets)
        if np.isfinite(distances).any() and self.times[index := int(distances.argmin())] != session.world.time:
            self._seek(index)

    def leave_recording(self) -> None:
        """Let the world go its own way from here."""
        if self.on_record:
            self.on_record, self._jumped = False, True
            self.snapshots = Snapshots(self._memory)
            self.snapshots.note(self._session.world, self._session.edits.applied)

    def rejoin_recording(self) -> None:
        """Go back to what was recorded, as near to this time as it goes."""
        if self.replay:
            self._session.edits.clear()
            self._session.history.clear()
            self.on_record, self.marks, self._session.paused = True, Marks(), True
            self._seek(int(abs(self.replay.times - self._session.world.time).argmin()))

    def stepped(self, events: navai.Events) -> None:
        world = self._session.world
        if self._jumped:
            self._forget_after(self._time)
        if len(events):
            self.marks.note(world.time, events)
        if any(turn.moved for turn in self.trace.turns):
            self.marks.mark("tree", world.time)
        self.meters.note(world)
        if not self.on_record:
            self.snapshots.note(world, self._session.edits.applied)
            self.marks.keep(world.time - HORIZON, math.inf)
        if not self._seeking:
            self.clock.stepped(world.time - self._time)
            self.timings.append(world.timings)
            if self.breakpoints and len(events):
                self._break_on(events.of(navai.EventKind.STATE_CHANGED).agents)
            if self.node_breakpoints:
                self._break_in_trees()
        self._time = world.time

    def restored(self) -> None:
        self._time, self._jumped = self._session.world.time, True

    def failed(self, error: navai.BehaviourError) -> bool:
        if self.catches_errors and self.excuses(error):
            return True
        self._session.fail(error)
        # A replay has to see the error, to compare it with what was recorded.
        return self.catches_errors and not self.on_record

    def _seek(self, index: int) -> None:
        session, self._seeking = self._session, True
        try:
            if self.replay and self.on_record:
                self.replay.seek(index)
            else:
                session.world.restore(self.snapshots.at(index))
                session.catch_up(self.snapshots.applied(index))
                if self.keep_tuning:
                    session.state(Tuning).reapply()
        finally:
            self._seeking = False

    def _forget_after(self, time: float) -> None:
        self._jumped = False
        self.meters.forget_after(time)
        if not self.on_record:
            self.snapshots.forget_after(time)
            self.marks.keep(-math.inf, time)

    def _break_in_trees(self) -> None:
        session = self._session
        only = (session.selection.id if session.selection else 0) if self.selection_only else None
        if hit := first_hit(self.node_breakpoints, session.world, self.trace, only):
            session.paused, (session.selection, words) = True, hit
            session.say(f"Paused: {words}.")

    def _break_on(self, changed: navai.Agents) -> None:
        session = self._session
        changed = changed[changed.exists]
        stopped = changed[np.isin(changed.state, list(self.breakpoints))]
        if self.selection_only:
            stopped = stopped[stopped.id == (session.selection.id if session.selection else 0)]
        if len(stopped):
            session.paused, session.selection = True, (agent := stopped[0])
            why = f" ({agent.transitions[-1].reason})" if agent.transitions else ""
            session.say(f"Paused: agent {agent.id} entered {agent.state}{why}.")
