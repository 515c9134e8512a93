"""The inspector: panels round a view of the world."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from imgui_bundle import imgui
from numpy.typing import ArrayLike

import navai
from navai._arguments import as_coordinates, as_number, as_type
from navai.inspector._commands import obey_shortcuts
from navai.inspector._controls import Controls, Subject
from navai.inspector._dock_layout import DockLayout
from navai.inspector._dynamic_resolution import DynamicResolution
from navai.inspector._error_boundary import draw_in_boundary
from navai.inspector._hud import PlayButton
from navai.inspector._kinds import CROWD
from navai.inspector._messages import draw_messages
from navai.inspector._panels import _viewing
from navai.inspector._panels._profile import Frames
from navai.inspector._redraw_throttle import RedrawThrottle
from navai.inspector._saving import inputs_of
from navai.inspector._session import MEMORY, Panel
from navai.inspector._view_settings import ViewSettings
from navai.inspector._viewport import Viewport
from navai.inspector.render import Camera, Character, Quality, Renderer, Window
from navai.scenario import Stage

_CHARACTER_TINT = 0.6  # Enough to tell an agent's state by, and still to see its textures.
_UNSAVED = "* "
_SETTLING_FRAMES = 4  # ImGui sizes windows and chooses tabs from the frame before.


class Inspector(Controls):
    """Watch, tune, question and rewind a world.

    `with Inspector(world) as inspector: while inspector.sync(): world.step(dt)`

    Args:
        world: A `World`, a `Replay` or a scenario's `Stage`.
        renderer: A game's own. The inspector then opens no window, starts hidden, and is drawn by `draw`.
        title, size, headless: For its own `Window`.
        quality: For its own `Renderer`. With none given, a slow software window also lowers its resolution.
        character: A `Character` to draw the agents as, or the glTF file of one.
        memory: The most bytes to keep for rewinding. Zero turns that off.
        play: What a "Walk in" button does, such as `navai.demos.first_person`. It has the window until it returns.

    Attributes:
        visible: Whether `draw` draws the inspector, or only the game. An error or a breakpoint sets it, and clearing
            it lets a paused game play on.

    Raises:
        DisplayError: There is no display, and `headless` is false.
    """

    def __init__(
        self,
        world: Subject,
        *,
        renderer: Renderer | None = None,
        title: str = "navai",
        size: tuple[int, int] = (1600, 900),
        headless: bool = False,
        quality: Quality | str | None = None,
        character: Character | str | os.PathLike[str] | None = None,
        memory: int = MEMORY,
        play: Callable[[Stage, Window], object] | None = None,
    ) -> None:
        as_type("renderer", renderer, (Renderer, type(None)), "a Renderer or None")
        if play is not None and not (callable(play) and renderer is None):
            raise navai.ArgumentError("play must be a function, and needs the inspector's own window")
        figure = character if isinstance(character, Character | None) else Character(character, tint=_CHARACTER_TINT)
        super().__init__(world, memory)
        self._over_game, self.visible = renderer is not None, renderer is None
        with ExitStack() as stack:
            stack.callback(super().close)
            if renderer is None:
                renderer = Renderer(stack.enter_context(Window(title, size=size, headless=headless)), quality=quality)
            self._renderer, self._window = renderer, renderer.window
            self._viewport = Viewport(self._session, self._window, renderer, over_game=self._over_game, figure=figure)
            stack.callback(self._viewport.close)
            self._closing = stack.pop_all()
        self._session.has_viewport, self._session.title = True, self._window.title
        if isinstance(character, str | os.PathLike):
            self._session.other_inputs.append(Path(character).absolute())
        if self._window.headless:  # Nobody could answer an offer, and it would be in the screenshot.
            self._recovery = None
        self._session.timeline.catches_errors = not (self._over_game and self._window.headless)
        self._panels["View"] = Panel("View", partial(_viewing.draw, renderer=renderer))
        self._front += {panel.side: panel.title for panel in reversed(self._panels.values())}.values()
        self._session.timeline.trace.explained = self.visible and len(self.world.agents) <= CROWD
        self._due: Iterator[None] = iter(())
        self._borrowed: tuple[bool, float | None] | None = None
        self._open, self._play, self._marked = True, play, False
        self._session.state(PlayButton).shown = play is not None
        adapts = quality is None and self._window.software and not (self._over_game or self._window.headless)
        self._dynamic_resolution = DynamicResolution() if adapts else None
        self.view.camera = "game" if self._over_game else "orbit"

    @property
    def view(self) -> ViewSettings:
        """Settings for the viewport: `camera`, `layers`, `cut_height`, `agent_colours` and `navmesh_colours`."""
        return self._session.state(ViewSettings)

    def sync(self) -> bool:
        """Draw until a step is due, and return True; or False once the window is closed. Step once after each call.

        It keeps the world to real time, so it may draw no frame or many, and waits while the world is paused. A
        headless inspector has nobody to resume it, so it returns False instead of waiting.
        """
        self._need_own_window("sync")
        while next(self._due, False) is False:
            if not self._frame() or (self._window.headless and self.paused and not self._step_wanted()):
                return False
            self._due = self.steps(self._window.dt)
        return True

    def run(self, dt: float = 1 / 60, *, seconds: float = math.inf) -> None:
        """Step the world, or play the recording, until the window is closed or `seconds` have been simulated.

        With the loop in its hands the inspector can also rebake and load scenarios, which replaces `world`.
        """
        self._need_own_window("run")
        step = as_number("dt", dt, least=1e-4, most=10)
        left = math.inf if seconds == math.inf else as_number("seconds", seconds, least=0)
        if self._window.headless and left == math.inf:
            raise navai.ArgumentError("nobody can close a headless inspector, so give run some seconds")
        self._session.owns_world = True
        while left > 1e-9 and self.sync():
            with self._session.attempt():
                self._session.timeline.step(step)
            left -= self._session.timeline.clock.step_length

    def draw(self, camera: Camera) -> None:
        """Call this in a game's frame in place of `renderer.draw(camera)`, which is all that it does when hidden."""
        if not self._over_game:
            raise navai.ArgumentError("draw is for an Inspector that was given a renderer; call sync instead")
        session, controls, renderer = self._session, self._window.input, self._renderer
        self._hold_open()
        if session.dialog or any(message.answers and not message.age for message in session.messages):
            self.paused = self.visible = True
        if self.paused and any(not message.age for message in session.messages):
            self.visible = True  # An error or a breakpoint has stopped the game, which would seem to have hung.
        if self.visible:
            self._borrowed = self._borrowed or (controls.pointer_locked, renderer.cut_height)
            controls.pointer_locked = False
            self._draw_all(camera)
            return
        if self._borrowed:
            self._viewport.let_go()
            (controls.pointer_locked, renderer.cut_height), self._borrowed = self._borrowed, None
            self.paused = False
        self._update_panels(shown=False)
        if self._reloading.has_news:
            screen = imgui.get_main_viewport().size
            draw_messages(session, 0, screen.y / 8, screen.x)
        renderer.draw(camera)

    def look(self, at: ArrayLike | None = None, start: ArrayLike | None = None) -> None:
        """Point the orbit camera at a place, from another. With neither, it takes in all the agents."""
        target = None if at is None else as_coordinates("at", at)
        self._viewport.cameras.look(self.world, target, None if start is None else as_coordinates("start", start))

    def screenshot(self, path: str | os.PathLike[str]) -> None:
        """Draw the world as it is now, panels included, and save that as a PNG file."""
        self._need_own_window("screenshot")
        self._session.state(RedrawThrottle).wake()
        scaler, self._dynamic_resolution, self._renderer.resolution = self._dynamic_resolution, None, 1.0
        closing, self._window.closing = self._window.closing, False
        for _ in range(_SETTLING_FRAMES):
            self._frame()
        self._dynamic_resolution, self._window.closing = scaler, closing or self._window.closing
        self._window.screenshot(path, inputs=inputs_of(self._session))

    def close(self) -> None:
        """Stop following the world, and close the window if it is the inspector's own."""
        if self._marked:
            self._mark(False)
        self._open = False
        self._closing.close()

    def _update_panels(self, *, shown: bool = True) -> None:
        super()._update_panels(shown=shown)
        self._front += self._session.wanted_panels
        self._session.wanted_panels.clear()
        if self._marked != bool(self.unsaved):
            self._mark(not self._marked)

    def _mark(self, unsaved: bool) -> None:
        """Put the mark for unsaved work in the window's title, or take it out."""
        title, self._marked = self._window.title, unsaved
        self._window.title = _UNSAVED + title if unsaved else title.removeprefix(_UNSAVED)

    def _need_own_window(self, name: str) -> None:
        if self._over_game:
            raise navai.ArgumentError(f"{name} needs the inspector's own window; over a game, use steps and draw")

    def _step_wanted(self) -> bool:
        return self._session.timeline.clock.step_wanted

    def _hold_open(self) -> None:
        """Turn a wish to close the window into a question, if that would lose work."""
        if self._window.closing and self.unsaved:
            self._window.closing = False
            self.ask_to_close(partial(setattr, self._window, "closing", True))

    def _frame(self) -> bool:
        if not self._open:
            return False
        self._hold_open()
        if not self._window.begin_frame():
            return False
        self._draw_all(None)
        self._window.end_frame()
        if self._play and (button := self._session.state(PlayButton)).pressed:
            button.pressed = False
            self._lend_window(self._play)
        return True

    def _lend_window(self, play: Callable[[Stage, Window], object]) -> None:
        try:
            play(self._session.stage, self._window)
        except Exception as error:  # It runs a user's behaviours.
            self._session.fail(error)
        self._window.input.pointer_locked, self.paused = False, True
        self._session.state(RedrawThrottle).wake()

    def _draw_all(self, game: Camera | None) -> None:
        session, started = self._session, time.perf_counter()
        area = session.state(DockLayout).begin(self._panels.values())
        self._update_panels()
        self._listen()
        throttle = session.state(RedrawThrottle)
        throttle.note(session, area, *self._front)
        for title, panel in self._panels.items():
            if throttle.begin(title, throttled=panel.throttled):
                draw_in_boundary(session, title, panel.draw)
            imgui.end()
        self._front = [title for title in self._front if not DockLayout.bring_forward(title)]
        camera = self._viewport.compose(session, area, game)
        draw_messages(session, area.x, area.y + 3 * imgui.get_font_size(), area.width, self._viewport.legend_left)
        session.state(Frames).append(time.perf_counter() - started)
        if self._dynamic_resolution:
            self._renderer.resolution = self._dynamic_resolution.choose(
                self._renderer.stats.gpu_ms, camera, paused=self.paused
            )
        self._renderer.draw(camera, viewport=area)

    def _listen(self) -> None:
        if self._session.dialog:
            return
        try:
            self._viewport.listen(self._session)
            if not self._viewport.busy:
                obey_shortcuts(self._session)
        except Exception as error:  # A tool may spawn an agent, and so run a user's code.
            self._session.fail(error)
