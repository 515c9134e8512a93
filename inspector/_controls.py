"""What `Inspector` and `Panels` have in common."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self, get_args

import navai
from navai._arguments import as_number, as_type
from navai.inspector._edit_log import Applied
from navai.inspector._error_boundary import run_in_boundary
from navai.inspector._kinds import CROWD, matching
from navai.inspector._panels import PANELS
from navai.inspector._panels._time import FASTEST, SLOWEST
from navai.inspector._recovery import Recovery
from navai.inspector._reloading import Reloading
from navai.inspector._saving import Destinations, forget_unsaved, unless_unsaved, unsaved_work
from navai.inspector._session import Panel, Session
from navai.inspector._stamps import stamps_of
from navai.inspector._tuning import Tuning
from navai.scenario import Stage

Subject = navai.World | navai.Replay | Stage

_STEPPING_SECONDS = 1 / 30  # After this long a frame is drawn, however far behind the world is.


class Controls:
    """Time, the selection and the panels."""

    def __init__(self, subject: Subject, memory: int) -> None:
        as_type("world", subject, get_args(Subject), "a navai.World, a Replay or a Stage")
        world = subject if isinstance(subject, navai.World) else subject.world
        self._session = Session(world, memory=int(as_number("memory", memory, least=0, most=2**48)))
        if isinstance(subject, navai.Replay):
            self._session.timeline.restart(subject)
        elif isinstance(subject, Stage):
            self._session.stage = subject
            self._session.scene_stamps = stamps_of(subject.file) if subject.file else {}
        self._recovery: Recovery | None = Recovery()
        self._reloading = Reloading(self._session)
        self._panels = {panel.title: panel for panel in PANELS}
        self._front: list[str] = []
        self._saved = b"", Applied()

    @property
    def world(self) -> navai.World:
        """The world being inspected."""
        return self._session.world

    @property
    def paused(self) -> bool:
        """Whether the world is to be left as it is. An error, a breakpoint and rewinding all set it."""
        return self._session.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._session.paused = bool(paused)

    @property
    def speed(self) -> float:
        """Simulated seconds in each real one, from 0.05 to 16."""
        return self._session.timeline.clock.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._session.timeline.clock.speed = as_number("speed", speed, least=SLOWEST, most=FASTEST)

    @property
    def blend(self) -> float:
        """How far the present is from the step before last to the last, from 0 to 1, for drawing smoothly."""
        return self._session.timeline.clock.blend(self.paused)

    @property
    def errors(self) -> tuple[str, ...]:
        """The errors that are on show."""
        return tuple(message.text for message in self._session.messages if message.error)

    @property
    def unsaved(self) -> tuple[str, ...]:
        """What has been changed in the panels and is in no file, in words such as "the scene"."""
        return tuple(each.what for each in unsaved_work(self._session))

    @property
    def selection(self) -> navai.Agent | None:
        """The selected agent. Set it to an agent, to None, or to the list's filter words for the most aware match."""
        return self._session.selection

    @selection.setter
    def selection(self, wanted: navai.Agent | str | None) -> None:
        if isinstance(wanted, str):
            if not len(found := matching(self._session.stage, wanted)):
                raise navai.ArgumentError(f"no agent fits {wanted!r}; give an id, a behaviour, a team or a state")
            wanted = found[found.awareness.argmax()]
        if wanted is not None and not (isinstance(wanted, navai.Agent) and wanted.world is self.world):
            raise navai.ArgumentError(f"selection must be an agent of this world, words or None, not {wanted!r:.60}")
        self._session.selection = wanted

    def steps(self, elapsed: float) -> Iterator[None]:
        """Yield for each step that is due after `elapsed` real seconds. Step the world once each time.

        This is a fixed-step loop that obeys pausing, single steps, speed and breakpoints.
        """
        session, clock = self._session, self._session.timeline.clock
        clock.advance(as_number("elapsed", elapsed, least=0), session.paused)
        deadline = time.perf_counter() + _STEPPING_SECONDS
        while clock.due(session.paused):
            before = session.world.time
            yield
            if session.world.time == before or time.perf_counter() > deadline:
                return

    @property
    def earliest(self) -> float:
        """The first time that `go_to` can reach."""
        times = self._session.timeline.times
        return float(times[0]) if len(times) else self.world.time

    def go_to(self, time: float, *, later: bool = False) -> None:
        """Pause at the kept moment nearest to a time, as a click on the timeline does; or at the first one `later`."""
        self._session.timeline.go_to(as_number("time", time), direction=int(bool(later)))

    def snapshot(self) -> navai.Snapshot:
        """The world's, for `restore`, which can then tell which of the edits to the scene it holds."""
        snapshot = self.world.snapshot()
        self._saved = _digest(snapshot), self._session.edits.applied
        return snapshot

    def restore(self, snapshot: navai.Snapshot) -> navai.Adaptations:
        """Load a game's save, adapting it if need be. Tuning and edits are applied to it, and the past is forgotten."""
        session = self._session
        report = self.world.restore(snapshot, behaviours=session.stage.behaviours.values(), adapt=True)
        session.timeline.restart()
        session.catch_up(self._saved[1] if self._saved[0] == _digest(snapshot) else Applied())
        if session.timeline.keep_tuning:
            session.state(Tuning).reapply()
        return report

    def show(self, title: str) -> None:
        """Bring a panel to the front of its tabs."""
        self._front.append(self._panel(title).title)

    def add_panel(self, title: str, draw: Callable[[], None]) -> None:
        """Add a tab. `draw` makes its ImGui widgets."""
        if not (isinstance(title, str) and title and callable(draw)) or title in self._panels:
            raise navai.ArgumentError(f"a panel needs a new title and a function, not {title!r} and {draw!r:.60}")
        self._panels[title] = Panel(title, lambda _: draw())

    def watch(self, settings: navai.Settings, path: str | os.PathLike[str]) -> None:
        """Load a TOML file into some settings now, and again whenever it is edited."""
        if not isinstance(settings, navai.Settings) or not isinstance(path, str | os.PathLike):
            raise navai.ArgumentError("watch takes a behaviour's settings and a path: watch(guard.settings, 'a.toml')")
        settings.load(path)  # First, so that this is not counted as tuning.
        self._session.state(Tuning).load(settings, Path(path))

    def suggest_file(self, settings: navai.Settings, path: str | os.PathLike[str]) -> None:
        """Fill in the name under which the Tuning panel saves some settings. The file need not exist."""
        as_type("settings", settings, navai.Settings, "a behaviour's settings")
        as_type("path", path, (str, os.PathLike), "a path")
        self._session.state(Tuning).record(settings).typed = str(Path(path))

    def suggest_scene_file(self, path: str | os.PathLike[str]) -> None:
        """Fill in the name under which the Scene panel saves. The file need not exist."""
        as_type("path", path, (str, os.PathLike), "a path")
        self._session.state(Destinations).scene = str(Path(path))

    def report(self, error: Exception) -> None:
        """Show an error from the game's own code as a behaviour's is shown, and pause."""
        as_type("error", error, Exception, "an exception")
        self._session.fail(error)

    def switch_to(self, world: navai.World | Stage) -> None:
        """Inspect a game's next world, after it has restarted. Tuning and edits to the scene are applied to that."""
        as_type("world", world, (navai.World, Stage), "a navai.World or a Stage")
        session, stage = self._session, world if isinstance(world, Stage) else Stage(world)
        if stage.world is not session.world:
            stage.file = stage.file or session.stage.file
            with session.attempt():
                session.replace_stage(stage)
            session.catch_up(Applied())

    def ask_to_close(self, close: Callable[[], object]) -> None:
        """Call a function that ends the program, as soon as any unsaved work has been saved or discarded."""
        if not callable(close):
            raise navai.ArgumentError(f"close must be a function, not {close!r:.60}")

        def leave() -> None:
            forget_unsaved(self._session)
            close()

        unless_unsaved(self._session, "closing", leave)

    def close(self) -> None:
        """Stop following the world. Unsaved work is kept, to be offered when its level is next inspected."""
        if self._recovery:
            self._recovery.close(self._session)
        self.world.remove_observer(self._session.timeline)
        self._session.timeline.trace.close()
        self._reloading.close()
        for panel in self._panels.values():
            if panel.close:
                panel.close(self._session)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _panel(self, title: str) -> Panel:
        for name, panel in self._panels.items():
            if name.lower() == str(title).lower():
                return panel
        raise navai.ArgumentError(f"there is no panel {title!r}; choose from {', '.join(self._panels)}")

    def _update_panels(self, *, shown: bool = True) -> None:
        self._session.sketch.clear()
        run_in_boundary(self._session, "Reloading", self._reloading.update)
        timeline = self._session.timeline
        timeline.snapshots.watched = shown
        wanted = shown or bool(timeline.node_breakpoints)
        timeline.trace.explained = wanted and (len(self.world.agents) <= CROWD or self.selection or False)
        self._session.sketch.unit = self.world.mesh.settings.agent_radius
        for title, panel in self._panels.items():
            if panel.update:
                run_in_boundary(self._session, title, panel.update)
        if self._recovery:
            run_in_boundary(self._session, "Recovery", self._recovery.update)


def _digest(snapshot: navai.Snapshot) -> bytes:
    return hashlib.sha256(snapshot.to_bytes()).digest()
