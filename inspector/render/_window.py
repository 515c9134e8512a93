"""The window: an OpenGL context, ImGui, input, and the picture that they make."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import navai
from navai._arguments import as_coordinates, as_number, as_type
from navai.files import write_file
from navai.inspector.render._displays import Desktop, Offscreen
from navai.inspector.render._input import Input
from navai.inspector.render._libraries import DisplayError, imgui, moderngl
from navai.inspector.render._theme import BACKGROUND, apply_theme, load_fonts
from navai.inspector.render._turns import Turn

_LARGEST_SIDE = 8192
_LONGEST_FRAME = 0.25
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Window:
    """A window with ImGui in it. Headless, it draws the very same frames with no display.

    Args:
        title: For the title bar.
        size: Width and height, from 16 to 8,192 pixels.
        headless: Open nothing on the desktop.
        vsync: Wait for the monitor at the end of each frame.
    """

    def __init__(
        self, title: str = "navai", size: tuple[int, int] = (1280, 720), *, headless: bool = False, vsync: bool = True
    ) -> None:
        as_type("title", title, str, "a string")
        width, height = (
            int(as_number("size", side, least=16, most=_LARGEST_SIDE)) for side in as_coordinates("size", size, 2)
        )
        self._title, self._turn, self._borrowings = title, Turn(), 0
        try:
            self._display = Offscreen((width, height)) if headless else Desktop(title, (width, height), vsync)
        except BaseException:
            self._turn.give_back()
            raise
        self._turn.begin(self._display)
        self._display.context.gc_mode = "context_gc"
        self._device = str(self._display.context.info["GL_RENDERER"])
        self._canvas: moderngl.Framebuffer | None = None
        self._open, self._in_frame, self._dt, self._scale = True, False, 1 / 60, 1.0
        self._start_imgui()
        self._input = Input(self._display)
        self._turn.give_back()

    @property
    def title(self) -> str:
        """What is in the title bar. It can be set."""
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        as_type("title", title, str, "a string")
        self._title = title
        if self._open:
            self._display.set_title(title)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in ImGui's coordinates, which every pixel argument uses."""
        return self._display.size

    @property
    def scale(self) -> float:
        """How much larger than usual things should be drawn, on a dense monitor. ImGui's style already is."""
        return self._display.scale

    @property
    def dt(self) -> float:
        """Seconds since the last frame began, up to 0.25, so that a stall is not played out; headless, always 1/60."""
        return self._dt

    @property
    def input(self) -> Input:
        """Keyboard, mouse and gamepad."""
        return self._input

    @property
    def fonts(self) -> Mapping[str, imgui.ImFont]:
        """For `imgui.push_font`: "regular", which has Font Awesome 6's icons, "bold" and "mono"."""
        return self._fonts

    @property
    def headless(self) -> bool:
        """Whether there is nothing on the desktop."""
        return isinstance(self._display, Offscreen)

    @property
    def device(self) -> str:
        """OpenGL's name for what draws."""
        return self._device

    @property
    def software(self) -> bool:
        """Whether the processor draws, for want of a GPU."""
        return any(name in self._device.lower() for name in _SOFTWARE)

    @property
    def closing(self) -> bool:
        """Whether the user has asked to close the window. Set it to ask, or clear it to refuse."""
        return not self._open or self._display.closing

    @closing.setter
    def closing(self, closing: bool) -> None:
        if self._open:
            self._display.closing = closing

    @property
    def context(self) -> moderngl.Context:
        """The moderngl context, made current, for drawing of your own."""
        if not self._open:
            raise DisplayError("the window has been closed; open a new one")
        self._turn.take()
        return self._display.context

    @contextmanager
    def borrow_context(self) -> Iterator[moderngl.Context]:
        """`context` for a `with` block, after which another library's window has its own again."""
        context = self.context
        self._borrowings += 1
        try:
            yield context
        finally:
            self._borrowings -= 1
            self._give_back()

    @property
    def canvas(self) -> moderngl.Framebuffer:
        """The framebuffer of the frame in progress. ImGui is drawn over it."""
        if not self._in_frame or self._canvas is None:
            raise DisplayError("no frame is in progress; draw between window.begin_frame() and window.end_frame()")
        return self._canvas

    def begin_frame(self) -> bool:
        """Gather input and start a frame. If the window is closing, return False and start none."""
        if self.closing:
            return False
        context = self.context
        if self._in_frame:
            raise DisplayError("a frame is in progress already; call window.end_frame() first")
        self._dt = min(self._display.poll(), _LONGEST_FRAME)
        if self._canvas is None or self._canvas.size != self._display.pixel_size:
            self._canvas = context.framebuffer(context.renderbuffer(self._display.pixel_size))
        if self._scale != self.scale:
            imgui.get_style().scale_all_sizes(self.scale / self._scale)
            imgui.get_style().font_scale_dpi = self._scale = self.scale
        self._canvas.viewport = (0, 0, *self._canvas.size)
        self._canvas.use()
        self._canvas.clear(color=BACKGROUND)
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()
        self._in_frame = True
        return True

    def end_frame(self) -> None:
        """Draw ImGui over the frame, and show it."""
        context, canvas = self.context, self.canvas
        self._in_frame = False
        imgui.render()
        canvas.use()
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())
        self._display.show(canvas)
        context.gc()
        self._give_back()

    def pixels(self) -> NDArray[np.uint8]:
        """The last finished frame as sRGB, shape (height, width, 3), top row first."""
        with self.borrow_context() as context:
            if self._canvas is None or self._in_frame:
                raise DisplayError("there is no finished frame to read; call window.end_frame() first")
            context.finish()
            (width, height), content = self._canvas.size, self._canvas.read(components=4)
        return np.frombuffer(content, np.uint8).reshape(height, width, 4)[::-1, :, :3].copy()

    def screenshot(self, path: str | os.PathLike[str], *, inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
        """Write the last finished frame to a .png file, atomically. None of `inputs`, such as textures, is replaced."""
        if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() != ".png":
            raise navai.ArgumentError(f"path must be a file name that ends in .png, not {path!r}")
        encoded = io.BytesIO()
        Image.fromarray(self.pixels()).save(encoded, "PNG")
        write_file(path, encoded.getvalue(), inputs=inputs)

    def close(self) -> None:
        """Close the window, and free everything that was drawn with it. Closing twice does no harm."""
        if self._open:
            self._turn.take()
            self._open = False
            imgui.backends.opengl3_shutdown()
            self._turn.end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _give_back(self) -> None:
        if not (self._in_frame or self._borrowings):
            self._turn.give_back()

    def _start_imgui(self) -> None:
        state = imgui.get_io()
        state.set_ini_filename(None)
        state.config_flags |= imgui.ConfigFlags_.docking_enable.value
        self._fonts = load_fonts()
        apply_theme()
        self._display.attach()
        imgui.backends.opengl3_init("#version 330 core")
        state.backend_flags |= imgui.BackendFlags_.has_gamepad.value
