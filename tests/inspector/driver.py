"""Working the panels with mouse and key events, as a person would."""

from unittest import mock

from imgui_bundle import imgui

from navai.inspector import Panels

_WIDGETS = (
    *("button", "small_button", "invisible_button", "checkbox", "radio_button", "selectable", "combo", "begin_combo"),
    *(
        "slider_float",
        "slider_int",
        "drag_float",
        "drag_float2",
        "drag_float3",
        "drag_int",
        "input_float",
        "input_float3",
    ),
    *("input_int", "input_text", "input_text_with_hint", "tree_node", "tree_node_ex", "collapsing_header"),
    "begin_tab_item",
)
_TEXTS = ("text", "text_colored", "text_wrapped", "text_disabled", "text_unformatted", "separator_text", "bullet_text")


class Hands:
    """Finds widgets by label in the frames that `draw` makes, and sends ImGui real input events.

    A widget answers to the words on it, to what follows its "##", and to its whole label.
    """

    def __init__(self, draw):
        self._draw, self._wanted = draw, None
        self.boxes, self._texts = {}, []

    def frame(self, count=1):
        spies = {name: self._finding(getattr(imgui, name)) for name in _WIDGETS}
        spies |= {name: self._reading(getattr(imgui, name)) for name in _TEXTS}
        with mock.patch.multiple(imgui, **spies):
            for _ in range(count):
                self.boxes, self._texts = {}, []
                self._draw()

    def texts(self):
        """All the plain text on show, a line each."""
        self.frame(2)
        return "\n".join(self._texts)

    def point(self, label, across=0.5):
        """Scroll a widget into view, and give a pixel on it."""
        self._wanted = label
        self.frame(2)
        self._wanted = None
        self.frame()
        assert label in self.boxes, f"there is no widget {label!r} among {sorted(self.boxes)}"
        left, top, right, bottom = self.boxes[label]
        return left + (right - left) * across, (top + bottom) / 2

    def move(self, pixel):
        imgui.get_io().add_mouse_pos_event(*pixel)
        self.frame()

    def hold(self, down, button=0):
        imgui.get_io().add_mouse_button_event(button, down)
        self.frame()

    def click(self, where, button=0, across=0.5):
        """Click a widget, or a pixel."""
        self.move(self.point(where, across) if isinstance(where, str) else where)
        self.frame()
        self.hold(True, button)
        self.hold(False, button)
        self.frame()

    def drag(self, label, to_fraction):
        """Take hold of the middle of a widget, and let go some of the way across it."""
        start, end = self.point(label), self.point(label, to_fraction)
        self.move(start)
        self.hold(True)
        self.move(((start[0] + end[0]) / 2, end[1]))
        self.move(end)
        self.hold(False)
        self.frame()

    def press(self, *keys):
        """Press keys together, and let go."""
        for down in (True, False):
            for key in keys:
                imgui.get_io().add_key_event(getattr(imgui.Key, key), down)
            self.frame(2)

    def type(self, label, text):
        """Replace what is in a box or a slider, a letter at a time, and press Enter."""
        imgui.get_io().add_key_event(imgui.Key.mod_ctrl, True)
        self.click(label, across=0.2)
        self.press("mod_ctrl", "a")
        self.press("backspace")
        for letter in text:
            imgui.get_io().add_input_characters_utf8(letter)
            self.frame()
        self.press("enter")

    def choose(self, label, index):
        """Open a drop-down list and click its row of that number."""
        self.click(label, across=0.2)
        left, _, _, bottom = self.boxes[label]
        style, line = imgui.get_style(), self._line
        self.frame(2)
        self.click((left + 20, bottom + style.window_padding.y + index * (line + style.item_spacing.y) + line / 2))

    def _finding(self, widget):
        def spy(label, *arguments, **options):
            result = widget(label, *arguments, **options)
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            self._line = imgui.get_font_size()
            for name in {label, label.partition("##")[0], label.rpartition("#")[2]} - set(self.boxes):
                self.boxes[name] = (low.x, low.y, high.x, high.y)
                if name == self._wanted and widget.__name__ not in ("begin_combo", "begin_tab_item"):
                    imgui.set_scroll_here_y()
            return result

        return spy

    def _reading(self, widget):
        def spy(*arguments):
            self._texts.append(arguments[-1])
            return widget(*arguments)

        return spy


class Driver(Hands):
    """`Panels` in a bare ImGui context of its own, with no OpenGL. Use it in a `with` statement, or call `close`."""

    def __init__(self, world, owns_world=False, **options):
        super().__init__(self._host_frame)
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        io = imgui.get_io()
        io.set_ini_filename(None)
        io.display_size, io.delta_time = (1400, 1600), 1 / 30
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        io.mouse_double_click_time = 0
        self.panels = Panels(world, **options)
        self.session = self.panels._session
        self.session.owns_world = owns_world
        self.frame()

    def show(self, title):
        self.panels.show(title)
        self.frame(3)

    def play(self, seconds, dt=1 / 30):
        """Let real time pass in a host's loop, without drawing."""
        for _ in range(round(seconds / dt)):
            for _ in self.panels.steps(dt):
                self.session.timeline.step(dt)

    def close(self):
        self.panels.close()
        imgui.destroy_context(self._context)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _host_frame(self):
        imgui.new_frame()
        imgui.set_next_window_pos((20, 500))  # Clear of the messages.
        self.panels.draw()
        imgui.render()
