"""What the panels and the viewport share."""

import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import navai
from navai.inspector._sketch import Floats, Sketch
from navai.inspector._timeline import Timeline
from navai.scenario import Stage

_T = TypeVar("_T")
_MESSAGES_KEPT = 4
MEMORY = 256 * 2**20
"""The bytes kept for rewinding, by default."""


@dataclass
class Message:
    """A notice. An error stays until it is dismissed; `details` is its traceback, if that would help."""

    text: str
    error: bool = False
    details: str = ""
    age: float = 0.0


@dataclass(frozen=True)
class Pointer:
    """What is under the mouse: a point on the level and an agent. Either may be None."""

    point: Floats | None
    agent: navai.Agent | None = None
    shift: bool = False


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
        may_rest: Whether `draw` does nothing but make widgets, so that frames may show the last ones again.
    """

    title: str
    draw: Callable[["Session"], None]
    side: Literal["left", "right", "lower right", "bottom"] = "right"
    update: Callable[["Session"], None] | None = None
    close: Callable[["Session"], None] | None = None
    may_rest: bool = False


class Session:
    """One world being inspected.

    Attributes:
        owns_world: Whether the inspector made the world, and so may replace it. False in a game's own loop.
        has_viewport: False where only the panels are drawn, so that tools and the sketch do nothing.
        paused: Whether the world is to be left as it is.
        tool: What the left button does in the viewport; None selects agents.
        sketch: Shapes for this frame.
        trial_mesh: A navmesh that is drawn in place of the world's, when the world cannot be replaced.
    """

    def __init__(self, world: navai.World, *, owns_world: bool = False, memory: int = MEMORY) -> None:
        self.world, self.owns_world = world, owns_world
        self._stage: Stage | None = None
        self.paused = self.has_viewport = False
        self.tool: Tool | None = None
        self.sketch = Sketch()
        self.trial_mesh: navai.NavMesh | None = None
        self.messages: list[Message] = []
        self._selection: navai.Agent | None = None
        self._states: dict[type, Any] = {}
        self.timeline = Timeline(self, memory)

    @property
    def selection(self) -> navai.Agent | None:
        """The selected agent, if it exists now."""
        return self._selection if self._selection is not None and self._selection.exists else None

    @selection.setter
    def selection(self, agent: navai.Agent | None) -> None:
        self._selection = agent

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

    def replace_world(self, world: navai.World) -> None:
        """Inspect another world, as after a rebake. Spawn it with the same behaviours to keep their tuning."""
        self.world.remove_observer(self.timeline)
        self.world, self._selection, self.trial_mesh = world, None, None
        self.timeline.restart()

    def say(self, text: str) -> None:
        """Show a notice for a few seconds."""
        self._post(Message(text))

    def fail(self, error: BaseException) -> None:
        """Show an error until it is dismissed, and pause the world."""
        ours = isinstance(error, navai.NavaiError)
        cause = error.__cause__ if isinstance(error, navai.BehaviourError) else None if ours else error
        details = "".join(traceback.format_exception(cause)) if cause else ""
        text = str(error) if ours else f"{type(error).__name__}: {error}"
        if details and all(each.text != text for each in self.messages):
            logging.getLogger("navai.inspector").error("%s\n%s", text, details.rstrip())
        self._post(Message(text, True, details))
        self.paused = True

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Pass any of navai's errors to `fail`. Put it round the call to navai, and not round ImGui's begin and end."""
        try:
            yield
        except navai.NavaiError as error:
            self.fail(error)

    def _post(self, message: Message) -> None:
        self.messages = [*(each for each in self.messages if each.text != message.text), message][-_MESSAGES_KEPT:]
