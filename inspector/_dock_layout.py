"""Docking the panels round the viewport."""

from collections.abc import Iterable
from typing import NamedTuple

from imgui_bundle import imgui

from navai.inspector._session import Panel
from navai.inspector._widgets import coloured

_LEFT, _RIGHT, _BOTTOM = 20.5, 23.0, 12.1  # In font sizes.
_LOWER_SHARE = 0.37
_DOCKING = (
    imgui.DockNodeFlags_.passthru_central_node.value
    | imgui.DockNodeFlags_.no_docking_over_central_node.value
    | imgui.internal.DockNodeFlagsPrivate_.no_window_menu_button.value
)


class Rectangle(NamedTuple):
    """In ImGui's pixels, from the top left."""

    x: float
    y: float
    width: float
    height: float


class DockLayout:
    """A dock space that fills the window, with a hole in the middle."""

    def __init__(self) -> None:
        self._docked: list[str] = []

    def reset(self) -> None:
        """Put the panels back where they started."""
        self._docked = []

    def begin(self, panels: Iterable[Panel]) -> Rectangle:
        """Call it before the panels are drawn. Returns the hole."""
        root, listed = imgui.get_id("navai's panels"), list(panels)
        if (titles := [panel.title for panel in listed]) != self._docked:
            self._docked = titles
            _build(root, listed)
        # Each panel paints its own background. Another behind them all would cost a software renderer 8 ms.
        with coloured(imgui.Col_.window_bg, (0, 0, 0, 0)):
            imgui.dock_space_over_viewport(root, None, _DOCKING)
        hole = imgui.internal.dock_builder_get_central_node(root)
        return Rectangle(hole.pos.x, hole.pos.y, max(hole.size.x, 1), max(hole.size.y, 1))

    @staticmethod
    def bring_forward(title: str) -> bool:
        """Choose a panel's tab, without taking the keyboard. Returns False if its tabs have yet to be made."""
        window = imgui.internal.find_window_by_name(title)
        if window.dock_node is None:
            imgui.set_window_focus(title)
        elif window.dock_node.tab_bar is None:
            return False
        else:
            window.dock_node.tab_bar.next_selected_tab_id = window.tab_id
        return True


def _build(root: int, panels: list[Panel]) -> None:
    builder, size, unit = imgui.internal, imgui.get_main_viewport().work_size, imgui.get_font_size()

    def split(node: int, side: imgui.Dir, share: float) -> tuple[int, int]:
        parts = builder.dock_builder_split_node(node, side, share)
        return parts.id_at_dir, parts.id_at_opposite_dir

    width, height = max(size.x, 1), max(size.y, 1)
    left_width, right_width = min(_LEFT * unit, 0.27 * width), min(_RIGHT * unit, 0.3 * width)
    builder.dock_builder_remove_node(root)
    builder.dock_builder_add_node(root, builder.DockNodeFlagsPrivate_.dock_space)
    builder.dock_builder_set_node_size(root, (width, height))
    left, middle = split(root, imgui.Dir.left, left_width / width)
    right, middle = split(middle, imgui.Dir.right, right_width / (width - left_width))
    bottom, _ = split(middle, imgui.Dir.down, min(_BOTTOM * unit / height, 0.35))
    lower, right = split(right, imgui.Dir.down, _LOWER_SHARE)
    nodes = {"left": left, "right": right, "lower right": lower, "bottom": bottom}
    for panel in panels:
        builder.dock_builder_dock_window(panel.title, nodes[panel.side])
    builder.dock_builder_finish(root)
