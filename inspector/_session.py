"""What the panels and the viewport share."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import navai
from navai.inspector._sketch import Floats, Sketch

_T = TypeVar("_T")
_MESSAGES_KEPT = 4


@dataclass(frozen=True)
class Message:
    """A notice. An error stays until it is dismissed; `details` is its traceback, if that would help."""

    text: str
    error: bool = False
    details: str = ""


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
    """

    title: str
    draw: Callable[["Session"], None]
    side: Literal["left", "right", "lower left", "bottom"] = "right"
    update: Callable[["Session"], None] | None = None


class Session:
    """One world being inspected.

    Attributes:
        owns_world: Whether the inspector made the world, and so may replace it. False in a game's own loop.
        paused: Whether the world is to be left as it is.
        tool: What the left button does in the viewport; None selects agents.
        sketch: Shapes for this frame.
    """

    def __init__(self, world: navai.World, *, owns_world: bool = False) -> None:
        self.world, self.owns_world = world, owns_world
        self.paused = False
        self.tool: Tool | None = None
        self.sketch = Sketch()
        self.messages: list[Message] = []
        self._selection: navai.Agent | None = None
        self._states: dict[type, Any] = {}

    @property
    def selection(self) -> navai.Agent | None:
        """The selected agent, if it exists now."""
        return self._selection if self._selection is not None and self._selection.exists else None

    @selection.setter
    def selection(self, agent: navai.Agent | None) -> None:
        self._selection = agent

    def state(self, kind: type[_T]) -> _T:
        """This session's one instance of a class, made with no arguments when first wanted: a panel's memory."""
        if kind not in self._states:
            self._states[kind] = kind()
        state: _T = self._states[kind]
        return state

    def replace_world(self, world: navai.World) -> None:
        """Inspect another world, as after a rebake. Spawn it with the same behaviours to keep their tuning."""
        self.world, self._selection = world, None

    def say(self, text: str) -> None:
        """Show a notice for a few seconds."""
        self._post(Message(text))

    def fail(self, error: BaseException) -> None:
        """Show an error until it is dismissed, and pause the world."""
        ours = isinstance(error, navai.NavaiError)
        cause = error.__cause__ if ours else error
        details = "".join(traceback.format_exception(cause)) if cause else ""
        self._post(Message(str(error) if ours else f"{type(error).__name__}: {error}", True, details))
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
