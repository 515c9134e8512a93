"""Where frames go: a window on the desktop, or nowhere. Each owns an OpenGL 3.3 context."""

import ctypes
import sys
import time
import warnings
from typing import Any

from navai.inspector.render._gamepad import feed_gamepad
from navai.inspector.render._libraries import SYSTEM_PACKAGES, DisplayError, glfw, imgui, moderngl

_HEADLESS_HINT = "to draw without a display, pass --headless (in Python, headless=True)"
_MOST_DEVICES = 8
_own_windows: set[int] = set()


class Offscreen:
    """No window. On Linux the context comes from EGL, which needs no display with Mesa or with NVIDIA's driver."""

    scale = 1.0

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = self.pixel_size = size
        self.closing = False
        self.context = _standalone_context()

    def attach(self) -> None:
        """Connect to the current ImGui context."""

    def enter(self) -> None:
        self.context.__enter__()  # type: ignore[no-untyped-call]

    def leave(self) -> None:
        self.context.__exit__(None, None, None)  # type: ignore[no-untyped-call]

    def poll(self) -> float:
        """Gather input, and return the seconds since the last frame: always a sixtieth, so that runs repeat."""
        io = imgui.get_io()
        io.display_size = imgui.ImVec2(*self.size)
        io.delta_time = 1 / 60
        return 1 / 60

    def printed_on(self, character: str) -> str:
        """There is no keyboard to have another layout."""
        return character

    def lock_pointer(self, locked: bool) -> None:
        """There is no pointer to hide."""

    def set_title(self, title: str) -> None:
        """There is no title bar."""

    def motion(self) -> tuple[float, float]:
        moved = imgui.get_io().mouse_delta
        return moved.x, moved.y

    def show(self, canvas: moderngl.Framebuffer) -> None:
        """There is nowhere to show it."""

    def close(self) -> None:
        self.leave()
        self.context.release()


def _standalone_context() -> moderngl.Context:
    choices: list[dict[str, Any]] = [{}]
    if sys.platform == "linux":
        libraries = {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
        choices = [{**libraries, "device_index": index} for index in range(_MOST_DEVICES)]
    failures = []
    for choice in choices:
        try:
            return moderngl.create_context(330, standalone=True, **choice)
        except Exception as cause:  # glcontext raises nothing narrower.
            failures.append(cause)
    raise DisplayError(f"cannot start OpenGL 3.3 ({failures[0]}); on Debian: {SYSTEM_PACKAGES}")


class _Loader:
    """Gives moderngl GLFW's functions, which suits X11 and Wayland alike and needs no development package."""

    def load_opengl_function(self, name: str) -> int:
        return int(glfw.get_proc_address(name) or 0)

    def release(self) -> None:
        """GLFW owns the context."""


class Desktop:
    """A GLFW window."""

    def __init__(self, title: str, size: tuple[int, int], vsync: bool) -> None:
        self._handle = _open_window(title, size)
        _own_windows.add(_address(self._handle))
        self.size = self.pixel_size = size
        self.scale = 1.0
        self.enter()
        glfw.swap_interval(int(vsync))
        moderngl.init_context(_Loader())
        self.context = moderngl.get_context()
        self._screen: moderngl.Framebuffer | None = None
        self._clock = time.perf_counter()
        self._pointer: tuple[float, float] | None = None
        self._motion = (0.0, 0.0)
        self._measure()

    @property
    def closing(self) -> bool:
        return bool(glfw.window_should_close(self._handle))

    @closing.setter
    def closing(self, closing: bool) -> None:
        glfw.set_window_should_close(self._handle, closing)

    def set_title(self, title: str) -> None:
        glfw.set_window_title(self._handle, title)

    def attach(self) -> None:
        imgui.backends.glfw_init_for_opengl(_address(self._handle), True)

    def enter(self) -> None:
        glfw.make_context_current(self._handle)

    def leave(self) -> None:
        glfw.make_context_current(None)  # type: ignore[arg-type]

    def poll(self) -> float:
        glfw.poll_events()
        self._measure()
        imgui.backends.glfw_new_frame()
        io = imgui.get_io()
        if not (io.display_size.x and io.display_size.y):  # The panels would be squeezed to nothing, and stay so.
            io.display_size = imgui.ImVec2(*self.size)
            io.display_framebuffer_scale = imgui.ImVec2(*[self.pixel_size[0] / self.size[0]] * 2)
        feed_gamepad()
        # ImGui rounds the pointer and may hold a move back for a frame, which aiming would feel.
        x, y = glfw.get_cursor_pos(self._handle)
        self._motion = (x - self._pointer[0], y - self._pointer[1]) if self._pointer else (0.0, 0.0)
        self._pointer = x, y
        before, self._clock = self._clock, time.perf_counter()
        return self._clock - before

    def printed_on(self, character: str) -> str:
        """What this keyboard's layout has on the key where a US one has a character."""
        return glfw.get_key_name(ord(character.upper()), 0) or character  # GLFW's codes for these keys are ASCII.

    def lock_pointer(self, locked: bool) -> None:
        glfw.set_input_mode(self._handle, glfw.CURSOR, glfw.CURSOR_DISABLED if locked else glfw.CURSOR_NORMAL)
        if glfw.raw_mouse_motion_supported():
            glfw.set_input_mode(self._handle, glfw.RAW_MOUSE_MOTION, locked)
        self._pointer, self._motion = None, (0.0, 0.0)  # A move to a button that was then clicked is no look.

    def motion(self) -> tuple[float, float]:
        return self._motion

    def show(self, canvas: moderngl.Framebuffer) -> None:
        # moderngl copies no more than the size that it last saw the window at.
        if self._screen is None or self._screen.size != canvas.size:
            self._screen = self.context.detect_framebuffer(0)
        self.context.copy_framebuffer(self._screen, canvas)
        glfw.swap_buffers(self._handle)

    def close(self) -> None:
        imgui.backends.glfw_shutdown()
        self.context.release()
        self.leave()
        _own_windows.remove(_address(self._handle))
        glfw.destroy_window(self._handle)

    def _measure(self) -> None:
        width, height = glfw.get_window_size(self._handle)
        across, down = glfw.get_framebuffer_size(self._handle)
        if not (width and height and across and down):  # Minimised, on Windows. It keeps the size that it had.
            return
        self.size, self.pixel_size = (width, height), (across, down)
        # Where the system scales the window's coordinates itself, as macOS and Wayland do, nothing is left to scale.
        self.scale = max(1.0, float(glfw.get_window_content_scale(self._handle)[0]) * self.size[0] / self.pixel_size[0])


def foreign_glfw_window() -> Any:
    """The window whose context GLFW holds to be current, if it is somebody else's."""
    with warnings.catch_warnings(action="ignore"):  # Nobody need have started GLFW.
        window = glfw.get_current_context()
    return window if window and _address(window) not in _own_windows else None


def _address(window: Any) -> int:
    return ctypes.cast(window, ctypes.c_void_p).value or 0


def _open_window(title: str, size: tuple[int, int]) -> Any:
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        if not glfw.init() or glfw.get_platform() == glfw.PLATFORM_NULL:
            raise DisplayError(f"there is no display to open a window on; {_HEADLESS_HINT}")
        glfw.default_window_hints()
        glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
        glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
        glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
        glfw.window_hint(glfw.OPENGL_FORWARD_COMPAT, True)
        glfw.window_hint(glfw.SCALE_TO_MONITOR, True)
        handle = glfw.create_window(*size, title, None, None)
    if not handle:
        reason = complaints[-1].message if complaints else "no reason was given"
        raise DisplayError(
            f"cannot open an OpenGL 3.3 window ({reason}); on Debian: {SYSTEM_PACKAGES}; {_HEADLESS_HINT}"
        )
    return handle
