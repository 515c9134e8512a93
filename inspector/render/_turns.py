"""OpenGL and ImGui each have one current context, so our windows take turns with each other and with a host's."""

from typing import ClassVar

from navai.inspector.render._contexts import NativeContext, current_context, through_glfw
from navai.inspector.render._displays import Desktop, Offscreen, foreign_glfw_window
from navai.inspector.render._libraries import imgui


class Turn:
    """One window's two contexts. Making it puts aside whatever is current, so that they can be created."""

    _open: ClassVar[list["Turn"]] = []
    host_opengl: ClassVar[NativeContext | None] = None
    host_imgui: ClassVar[imgui.internal.Context | None] = None

    def __init__(self) -> None:
        self._put_aside(current_context())

    def begin(self, display: Desktop | Offscreen) -> None:
        """Take charge of a display that has just been opened, and make an ImGui context for it."""
        native = current_context()
        self.display, self.address, self.imgui = display, native and native.address, imgui.create_context()
        self._open.append(self)
        imgui.set_current_context(self.imgui)

    def take(self) -> None:
        """Make both current."""
        native = current_context()
        if native is None or native.address != self.address:
            self._put_aside(native)
            self.display.enter()
        self._note_host_imgui()
        imgui.set_current_context(self.imgui)

    def give_back(self) -> None:
        """Make a host's current again. With no host, ours stay."""
        if Turn.host_opengl:
            self._put_aside(current_context())
            Turn.host_opengl.restore()
        if Turn.host_imgui:
            imgui.set_current_context(Turn.host_imgui)
        Turn.host_opengl = Turn.host_imgui = None

    def end(self) -> None:
        """Destroy both, which must be current."""
        self._open.remove(self)
        self.display.close()
        imgui.destroy_context(self.imgui)
        self.give_back()

    def _put_aside(self, native: NativeContext | None) -> None:
        self._note_host_imgui()
        if native is None:
            return
        if ours := next((each for each in self._open if each.address == native.address), None):
            ours.display.leave()
            return
        window = foreign_glfw_window()
        Turn.host_opengl = through_glfw(native, window) if window else native
        Turn.host_opengl.release()  # GLX and EGL each refuse to take over from the other.

    def _note_host_imgui(self) -> None:
        current = imgui.get_current_context()
        if current is not None and not any(each.imgui is current for each in self._open):
            Turn.host_imgui = current
