"""The panels alone, in somebody else's ImGui frame."""

import time

from imgui_bundle import imgui

import navai
from navai.inspector._controls import Controls, Subject
from navai.inspector._error_boundary import draw_in_boundary
from navai.inspector._messages import draw_messages
from navai.inspector._panels._profile import Frames
from navai.inspector._session import MEMORY, Panel


class Panels(Controls):
    """The inspector's panels for a host that has its own window and imgui-bundle context. They use no OpenGL.

    Args:
        world: A `World`, a `Replay` or a scenario's `Stage`.
        memory: The most bytes to keep for rewinding. Zero turns that off.
    """

    def __init__(self, world: Subject, *, memory: int = MEMORY) -> None:
        super().__init__(world, memory)
        self._frame = -1

    def draw(self, title: str | None = None) -> None:
        """Make one window with a tab for each panel or, given a title, put that panel in the host's current window."""
        if imgui.get_current_context() is None or not imgui.get_current_context().within_frame_scope:
            raise navai.ArgumentError("draw must be called between imgui.new_frame() and imgui.render()")
        started, frames = time.perf_counter(), self._session.state(Frames)
        if first := self._frame != imgui.get_frame_count():
            self._frame = imgui.get_frame_count()
            frames.append(0.0)
            self._update_panels()
        if title is None:
            self._draw_tabs()
        else:
            self._draw_enclosed(self._panel(title))
        if first:  # Last, or its window would use up a host's `set_next_window_pos`.
            screen = imgui.get_main_viewport()
            draw_messages(self._session, screen.work_pos.x, screen.work_pos.y + imgui.get_font_size(), screen.size.x)
        frames[-1] += time.perf_counter() - started

    def _draw_enclosed(self, panel: Panel) -> None:
        if imgui.begin_child(panel.title):
            draw_in_boundary(self._session, panel.title, panel.draw)
        imgui.end_child()

    def _draw_tabs(self) -> None:
        shown = imgui.begin("navai")[0]
        # Coming after `begin`, this gives way to a host's own `set_next_window_size`.
        imgui.set_window_size((38 * imgui.get_font_size(), 42 * imgui.get_font_size()), imgui.Cond_.first_use_ever)
        if shown and imgui.begin_tab_bar("panels"):
            for title, panel in self._panels.items():
                flags = imgui.TabItemFlags_.set_selected if title in self._front[-1:] else 0
                if imgui.begin_tab_item(title, None, flags)[0]:
                    self._draw_enclosed(panel)
                    imgui.end_tab_item()
            self._front.clear()
            imgui.end_tab_bar()
        imgui.end()
