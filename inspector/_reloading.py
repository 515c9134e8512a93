"""Following the files of behaviours and of the level, and bringing their edits into the running world."""

import logging
from pathlib import Path

from imgui_bundle import imgui

import navai
from navai.files import FileWatcher
from navai.inspector._cache import Cache
from navai.inspector._error_boundary import Broken
from navai.inspector._panels._baking import Baking
from navai.inspector._panels._graph import lay_out
from navai.inspector._panels._jobs import Job
from navai.inspector._panels._selection import columns_of
from navai.inspector._session import Message, Session
from navai.inspector._tuning import Tuning

_INTERVAL = 0.2
_MOST_NOTES = 4


class Reloading:
    """One session's watch. What goes wrong is a message that pauses nothing, and goes when its file is mended."""

    def __init__(self, session: Session) -> None:
        self._session, self._code = session, navai.Reloader()
        self._due = 0.0
        self._raised: navai.BehaviourError | None = None
        self._posted: dict[str, Message] = {}
        self._bake: Job[navai.NavMesh] | None = None
        self._watch_level()
        session.timeline.excuses = self._excuse

    @property
    def has_news(self) -> bool:
        """Whether any of its messages is on show."""
        return any(each is message for each in self._posted.values() for message in self._session.messages)

    def update(self, session: Session) -> None:
        """Call it on every frame, between steps."""
        if self._raised:
            error, self._raised = self._raised, None
            self._complain("code", self._code.revert(error), "The code from before the edit runs on.")
            self._forget_classes()
        if session.world.mesh is not self._mesh:
            self._watch_level()
        if self._bake and self._bake.done:
            self._finish_bake(self._bake)
        if not self._due - _INTERVAL <= imgui.get_time() < self._due:
            self._due = imgui.get_time() + _INTERVAL
            self._reload_code()
            if not session.state(Baking).job and (files := self._level.changed()):
                self._start_bake(files[0])

    def close(self) -> None:
        """Stop the bake, if there is one."""
        if self._bake:
            self._bake.cancel()
            self._bake = None

    def _excuse(self, error: navai.BehaviourError) -> bool:
        if blamed := self._code.blames(error):
            self._raised = self._raised or error
        return blamed

    def _reload_code(self) -> None:
        session = self._session
        try:
            done = self._code.poll()
        except navai.BehaviourError as error:
            self._complain("code", error, "The old code runs on.")
            return
        if done and done.files:
            session.timeline.leave_recording()
            self._forget_classes()
            named = [f'"{file}"' for file in done.files]  # As a traceback has them.
            session.messages = [each for each in session.messages if not any(name in each.details for name in named)]
        if done:
            self._say("code" if done.files else "script", str(done))

    def _forget_classes(self) -> None:
        """They are the same objects with other contents."""
        lay_out.cache_clear()
        columns_of.cache_clear()
        self._session.state(Cache).clear()
        self._session.state(Broken).clear()
        self._session.state(Tuning).refit()

    def _watch_level(self) -> None:
        self.close()
        self._mesh, self._level = self._session.world.mesh, FileWatcher()
        self._level.add(self._session.stage.level_files)

    def _start_bake(self, file: Path) -> None:
        self.close()
        self._file, self._bake = file, Job(self._session.stage.rebaker())
        self._say("level", f"{file.name} has changed. Baking it again...")

    def _finish_bake(self, job: Job[navai.NavMesh]) -> None:
        session, self._bake = self._session, None
        try:
            mesh = job.result()
            if session.owns_world:
                notes = self._move_to(mesh)
            else:
                session.trial_mesh, session.state(Baking).trial_options = mesh, session.stage.bake_options
        except Exception as error:  # Restoring runs a user's hooks.
            self._complain("level", error, "The old level runs on.")
            return
        if session.owns_world:
            more = [f"and {len(notes) - _MOST_NOTES} more"] if notes[_MOST_NOTES:] else []
            self._say("level", "; ".join([f"Reloaded {self._file.name}", *notes[:_MOST_NOTES], *more]) + ".")
        else:
            self._say(
                "level",
                f"{self._file.name} bakes, and the inspector shows its new navmesh. The program holds the world, "
                "so agents stay on the old level until it is started again.",
            )

    def _move_to(self, mesh: navai.NavMesh) -> list[str]:
        session = self._session
        selected = session.selection.id if session.selection else 0
        with session.telling():
            stage, adaptations = session.stage.carried_to(mesh)
        session.replace_stage(stage)
        session.selection = next(iter(stage.world.agents[stage.world.agents.id == selected]), None)
        self._mesh = mesh  # With the same watcher, or an edit during the bake would be missed.
        self._level.add(stage.level_files)
        return [str(each) for each in adaptations if each.kind != "level"]

    def _say(self, topic: str, text: str) -> None:
        self._withdraw(topic)
        self._session.say(text)
        self._posted[topic] = self._session.messages[-1]

    def _complain(self, topic: str, error: Exception, outcome: str) -> None:
        self._withdraw(topic)
        message = self._posted[topic] = self._session.show_error(error)
        if not message.details:  # One that has any is in the log already.
            logging.getLogger("navai.inspector").error("%s", message.text)
        message.text = f"{message.text}{'' if message.text.endswith(('.', '?', '!')) else '.'} {outcome}"

    def _withdraw(self, topic: str) -> None:
        old = self._posted.pop(topic, None)
        self._session.messages = [each for each in self._session.messages if each is not old]
