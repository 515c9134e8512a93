"""Keeping a copy of unsaved work, and offering it again after a crash.

Each session has a private folder in the user's state folder, which it keeps locked. The system frees the lock
however the process ends, so a folder that can be locked was left behind.
"""

import hashlib
import logging
import shutil
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal

import filelock
import platformdirs
import pydantic
from pydantic_core import to_jsonable_python

import navai
from navai.files import write_file
from navai.inspector._edits import Edit
from navai.inspector._panels import _baking
from navai.inspector._saving import Action, unless_unsaved, unsaved_work
from navai.inspector._session import Session
from navai.inspector._stamps import Stamps
from navai.inspector._tuning import Tuning
from navai.scenario import BakeOptions, Scenario

_INTERVAL = 1.0  # The least seconds between copies, so that dragging a slider does not write on every frame.
_WORK = "work.json"


class Work(pydantic.BaseModel):
    """The file. A world that the inspector owns is built again from `scene`; a game's has `edits` applied to it."""

    model_config = pydantic.ConfigDict(ser_json_inf_nan="constants")

    version: Literal[1] = 1
    what: list[str]
    scene: dict[str, Any] | None
    edits: list[Edit]
    tuning: dict[str, dict[str, Any]]
    trial: dict[str, Any] | None
    file: Path | None
    stamps: Stamps


class Folder:
    """One session's, locked. Raises `OSError` if another has it."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, filelock.FileLock(path / "lock", thread_local=False)
        self._lock.acquire(blocking=False)

    def leave(self) -> None:
        self._lock.release()

    def remove(self) -> None:
        with suppress(OSError):  # First, so that nobody is offered it in the moment that it is unlocked.
            (self.path / _WORK).unlink()
        self.leave()
        shutil.rmtree(self.path, ignore_errors=True)


class Recovery:
    """A session's copy, and the one that it is offering."""

    def __init__(self) -> None:
        self._own: Folder | None = None
        self._offered: list[Folder] = []
        self._searched: navai.World | None = None
        self._copied: tuple[object, ...] = ()
        self._due = 0.0

    def update(self, session: Session) -> None:
        """Call it on each frame."""
        if self._searched is not session.world:
            self._searched = session.world
            self._offer(session)
        state = session.edits.changes, session.state(Tuning).changes, session.trial_mesh, session.notices
        if state != self._copied and (self._own is None or time.monotonic() >= self._due or not unsaved_work(session)):
            self._copy(session)
            self._copied, self._due = state, time.monotonic() + _INTERVAL

    def close(self, session: Session) -> None:
        """Leave a copy behind if, and only if, something is unsaved."""
        if self._searched is not None:
            self._copy(session)
        if self._own:
            logging.getLogger("navai.inspector").warning(
                "The inspector closed with unsaved work. It will be offered when this level is next inspected."
            )
        for folder in filter(None, [self._own, *self._offered]):
            folder.leave()
        self._own, self._offered, self._searched = None, [], None

    def _copy(self, session: Session) -> None:
        if not (what := [each.what for each in unsaved_work(session)]):
            self._own_instead(None)
            return
        old, prefix = self._own, _prefix(session)
        try:
            content = _describe(session, what).model_dump_json().encode()
            if old is None or not old.path.name.startswith(prefix):
                _root().mkdir(0o700, parents=True, exist_ok=True)
                self._own_instead(Folder(Path(tempfile.mkdtemp(prefix=prefix, dir=_root()))))
            if self._own:
                write_file(self._own.path / _WORK, content)
        except (OSError, ValueError, navai.NavaiError) as error:
            session.say(f"No copy of your unsaved work can be kept, so save it often: {error}")

    def _own_instead(self, folder: Folder | None) -> None:
        if self._own:
            self._own.remove()
        self._own = folder

    def _offer(self, session: Session) -> None:
        for path in sorted(_root().glob(f"{_prefix(session)}*")):
            with suppress(OSError, ValueError):  # It is in use, or is a later navai's. Either way it is left alone.
                work, moment = Work.model_validate_json((path / _WORK).read_bytes()), (path / _WORK).stat().st_mtime
                self._offered.append(folder := Folder(path))
                when = time.strftime("%Y-%m-%d at %H:%M:%S", time.localtime(moment))
                of = f" ({work.file.name})" if work.file else ""
                text = f"Unsaved work was left on {when}{of}: {', '.join(work.what)}."
                restore = partial(self._restore, session, work, partial(self._adopt, session, folder, text))
                session.offer(text, {"Restore": restore, "Delete": partial(self._delete, session, folder, text)})

    def _restore(self, session: Session, work: Work, adopt: Action) -> None:
        def finish() -> None:
            session.state(Tuning).recover(work.tuning, session.stage)
            session.stage.file, session.scene_stamps = work.file, work.stamps
            adopt()

        if work.scene is not None:
            scenario = Scenario(**work.scene)
            scenario.loading.allow_outside = session.stage.scenario.loading.allow_outside  # No file has a say in it.

            def rebuilt() -> None:
                session.edits.touch()
                finish()

            unless_unsaved(session, "the other is restored", partial(_baking.open_scenario, session, scenario, rebuilt))
            return
        if session.edits.edits and work.edits:
            raise navai.ArgumentError("this scene has been edited since it opened; open it again to restore that work")
        if work.edits:
            session.timeline.leave_recording()
            session.edits.edits = list(work.edits)
            session.edits.touch()
            session.catch_up(session.edits.applied)
        if work.trial is not None:
            _baking.rebake(session, BakeOptions(**work.trial))
        finish()

    def _adopt(self, session: Session, folder: Folder, text: str) -> None:
        self._copy(session)
        self._delete(session, folder, text)
        session.say("Restored. It is still to be saved.")

    def _delete(self, session: Session, folder: Folder, text: str) -> None:
        session.messages = [each for each in session.messages if each.text != text]
        self._offered.remove(folder)
        folder.remove()


def _describe(session: Session, what: list[str]) -> Work:
    stage, trial, scene = session.stage, _baking.trial_options(session), None
    if session.owns_world:
        scenario = stage.capture()
        scenario.bake = scenario.bake if scenario.level else stage.bake_options
        scene = scenario.model_dump(mode="json")
        scene["bake"] = scenario.bake and scenario.bake.model_dump(mode="json", exclude_unset=True)
    return Work(
        what=what,
        scene=scene,
        edits=[] if session.owns_world else session.edits.edits,
        tuning=to_jsonable_python(session.state(Tuning).tuned(stage), inf_nan_mode="constants"),
        trial=None if trial is None else trial.model_dump(mode="json"),
        file=stage.file and stage.file.absolute(),
        stamps=session.scene_stamps,
    )


def _root() -> Path:
    return platformdirs.user_state_path("navai", appauthor=False) / "recovery"


def _prefix(session: Session) -> str:
    """The same for every session on a level and, if a game holds the world, in that game."""
    level = session.world.mesh.level
    file = session.stage.scenario.level or next(iter(session.world.mesh.files), None)
    subject = file.resolve() if file else (len(level.triangles), level.bounds.tolist())
    game = None if session.owns_world else session.title
    return hashlib.sha256(repr((subject, game)).encode()).hexdigest()[:16] + "-"
