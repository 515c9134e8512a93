"""What the panels and the viewport share."""

import logging
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

import navai
from navai._arguments import Floats
from navai.inspector._edit_log import Applied, EditLog
from navai.inspector._edits import Edit
from navai.inspector._sketch import Sketch
from navai.inspector._stamps import Stamps
from navai.inspector._things import Cast, Placeable
from navai.inspector._timeline import Timeline
from navai.inspector._tuning import Tuning
from navai.inspector._undo import History, Step
from navai.scenario import Stage

_T = TypeVar("_T")
Answers = Mapping[str, Callable[[], object]]
_MESSAGES_KEPT = 4
MEMORY = 256 * 2**20
"""The bytes kept for rewinding, by default."""


@dataclass
class Message:
    """A notice. An error stays until it is dismissed, and an offer until it is withdrawn. `details` is a traceback."""

    text: str
    error: bool = False
    details: str = ""
    age: float = 0.0
    answers: Answers = field(default_factory=dict)


@dataclass(frozen=True)
class Dialog:
    """A question that holds everything else up. Cancel is always an answer, and does nothing."""

    question: str
    lines: Sequence[str]
    answers: Answers


@dataclass(frozen=True)
class Sight:
    """The ray through the mouse. So far along it, a near miss is one of up to `width + spread * distance` metres."""

    origin: Floats
    direction: Floats
    width: float
    spread: float = 0.0


@dataclass(frozen=True)
class Pointer:
    """What is under the mouse: a point on the level and an agent. Either may be None."""

    point: Floats | None
    agent: navai.Agent | None = None
    shift: bool = False
    sight: Sight | None = None


class Tool:
    """Takes over the viewport's left button while it is `session.tool`. Escape puts it down."""

    hint = ""
    """Shown at the foot of the viewport: what a click will do."""

    def hover(self, session: "Session", pointer: Pointer) -> None:
        """Called on each frame that the mouse is over the viewport with its button up."""

    def press(self, session: "Session", pointer: Pointer) -> None:
        """The button has gone down."""

    def drag(self, session: "Session", pointer: Pointer) -> None:
        """Called on each later frame that it stays down."""

    def release(self, session: "Session", pointer: Pointer) -> None:
        """It has come up."""


@dataclass(frozen=True)
class Panel:
    """A window of widgets.

    Attributes:
        title: Its tab's name.
        draw: Makes its widgets. Called only while it can be seen.
        side: Where it is docked at first.
        update: Called on every frame, seen or not.
        close: Called when the inspector closes.
        throttled: Whether `draw` does nothing but make widgets, so that frames may show the last ones again.
    """

    title: str
    draw: Callable[["Session"], None]
    side: Literal["left", "right", "lower right", "bottom"] = "right"
    update: Callable[["Session"], None] | None = None
    close: Callable[["Session"], None] | None = None
    throttled: bool = False


class Session:
    """One world being inspected.

    Attributes:
        owns_world: Whether the inspector made the world, and so may replace it. False in a game's own loop.
        has_viewport: False where only the panels are drawn, so that tools and the sketch do nothing.
        paused: Whether the world is to be left as it is.
        tool: What the left button does in the viewport; None selects and moves things.
        sketch: Shapes for this frame.
        trial_mesh: A navmesh that is drawn in place of the world's, when the world cannot be replaced.
        edits: What has been done to the scene.
        history: What can be undone, of that and of tuning.
        wanted_panels: Titles of those to bring to the front, where they are docked round a viewport.
        scene_stamps: The scene's files, as they were when they were last read or written here.
        other_inputs: Files that were read and that the world does not know of, such as a character's.
        title: The window's, which tells one game from another on the same level.
        notices: How many have been shown. Every save shows one.
    """

    def __init__(self, world: navai.World, *, owns_world: bool = False, memory: int = MEMORY) -> None:
        self.world, self.owns_world = world, owns_world
        self._stage: Stage | None = None
        self.paused = self.has_viewport = False
        self.tool: Tool | None = None
        self.sketch = Sketch()
        self.trial_mesh: navai.NavMesh | None = None
        self.messages: list[Message] = []
        self.dialog: Dialog | None = None
        self.edits, self.title, self.notices = EditLog(), "", 0
        self.scene_stamps: Stamps = {}
        self.other_inputs: list[Path] = []
        self._selection: navai.Agent | None = None
        self._chosen: Placeable | None = None
        self.history, self.wanted_panels = History(), set[str]()
        self._states: dict[type, Any] = {Tuning: Tuning(self.history)}
        self.timeline = Timeline(self, memory)

    @property
    def selection(self) -> navai.Agent | None:
        """The selected agent, if it exists now."""
        return self._selection if self._selection is not None and self._selection.exists else None

    @selection.setter
    def selection(self, agent: navai.Agent | None) -> None:
        self._selection, self._chosen = agent, None

    @property
    def chosen(self) -> Placeable | None:
        """What is selected, if that is no agent, as it was when last read. Set it to any thing that has a place."""
        return self._chosen

    @chosen.setter
    def chosen(self, thing: Placeable | None) -> None:
        if isinstance(thing, Cast):
            self.selection = (found := thing.find(self.stage)) and found[0]
        else:
            self._selection, self._chosen = None, thing

    @property
    def stage(self) -> Stage:
        """The world with its scenario, and names for its behaviours and routes. If none was set, an empty one."""
        if self._stage is None or self._stage.world is not self.world:
            self._stage = Stage(self.world)
        return self._stage

    @stage.setter
    def stage(self, stage: Stage) -> None:
        self._stage = stage

    def state(self, kind: type[_T]) -> _T:
        """This session's one instance of a class, made with no arguments when first wanted: a panel's memory."""
        if kind not in self._states:
            self._states[kind] = kind()
        state: _T = self._states[kind]
        return state

    def replace_stage(self, stage: Stage) -> None:
        """Inspect another world, as after a rebake. Tuning passes to its behaviours of the same names."""
        tuning = self.state(Tuning)
        tuning.hand_over(self.stage)
        self.world.remove_observer(self.timeline)
        self.trial_mesh = self.trial_mesh if stage.world.mesh is self.world.mesh else None
        self.world, self._stage, self._selection = stage.world, stage, None
        self.timeline.restart()
        tuning.take_over(stage)

    def edit(self, *edits: Edit, words: str = "", applied: bool = False) -> bool:
        """Change the scene, as one thing to undo. Returns False if that is refused.

        Args:
            words: What to call it, in place of the last edit's own.
            applied: Whether the caller has made them in the world already.
        """
        version, made = self.edits.version, self._make(edits, applied)
        if made:
            self.history.add(self._step(words or made[-1].words, made, version))
        return len(made) == len(edits)

    def _make(self, edits: Sequence[Edit], applied: bool = False) -> list[Edit]:
        """Returns those that were made. The last of them decides what is selected."""
        made = []
        with self.editing():
            for edit in edits:
                if applied or edit.apply(self.stage):
                    self.edits.keep(edit)
                    made.append(edit)
                elif edit.old:
                    self.say(f"Nothing was done to {edit.old.title}, which is no longer there.")
        if made and isinstance(made[-1].new, Placeable):
            self.chosen = made[-1].new
        return made

    def _step(self, words: str, made: Sequence[Edit], version: int) -> Step:
        return Step(words, partial(self._revert, words, made, version))

    def _revert(self, words: str, made: Sequence[Edit], version: int) -> Step:
        later, inverses = self.edits.version, self._make([edit.inverse for edit in reversed(made)])
        self.edits.version = version
        return self._step(words, inverses, later)

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Put it round a change to the world. A recording is left, and errors and warnings are shown."""
        self.timeline.leave_recording()
        with self.attempt(), self.telling():
            yield

    def catch_up(self, applied: Applied) -> None:
        """Apply the edits that the world lacks, since it is from before them."""
        for refusal in self.edits.catch_up(self.stage, applied):
            self.fail(refusal)

    def say(self, text: str) -> None:
        """Show a notice for a few seconds."""
        self.notices += 1
        self._post(Message(text))

    def offer(self, text: str, answers: Answers) -> None:
        """Show a notice with buttons, until one of their functions takes it out of `messages`."""
        self._post(Message(text, answers=answers))

    def fail(self, error: BaseException) -> None:
        """Show an error, and pause the world."""
        self.show_error(error)
        self.paused = True

    def show_error(self, error: BaseException) -> Message:
        """Show an error until it is dismissed."""
        ours = isinstance(error, navai.NavaiError)
        cause = error.__cause__ if isinstance(error, navai.BehaviourError) else None if ours else error
        details = "".join(traceback.format_exception(cause)) if cause else ""
        text = str(error) if ours else f"{type(error).__name__}: {error}"
        if details and all(each.text != text for each in self.messages):
            logging.getLogger("navai.inspector").error("%s\n%s", text, details.rstrip())
        self._post(message := Message(text, True, details))
        return message

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Pass any of navai's errors to `fail`. Put it round the call to navai, and not round ImGui's begin and end."""
        try:
            yield
        except navai.NavaiError as error:
            self.fail(error)

    @contextmanager
    def telling(self) -> Iterator[None]:
        """Show navai's warnings in the window."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", navai.NavaiWarning)
            yield
        for warning in caught:
            self.say(f"Warning: {warning.message}.")

    def _post(self, message: Message) -> None:
        messages = [*(each for each in self.messages if each.text != message.text), message]
        self.messages = [each for each in messages[:-_MESSAGES_KEPT] if each.answers] + messages[-_MESSAGES_KEPT:]
