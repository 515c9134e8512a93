"""What lies over the viewport: the camera buttons, the legend and the hint."""

from collections.abc import Sequence
from dataclasses import dataclass

from imgui_bundle import imgui

from navai.inspector._commands import selected, why_fixed, why_kept, why_single
from navai.inspector._dock_layout import Rectangle
from navai.inspector._kinds import Rgb
from navai.inspector._messages import FLOATING
from navai.inspector._redraw_throttle import RedrawThrottle
from navai.inspector._session import Session
from navai.inspector._view_settings import CameraMode, ViewSettings, height_to_cut
from navai.inspector._widgets import CONTROL, DIM, TEXT, WARN, button, packed_colour, toggle

_CAMERAS: dict[CameraMode, str] = {
    "game": "The game's own view.",
    "orbit": "Drag to turn. The middle button, or W, A, S and D, slide. The wheel zooms.",
    "fly": "W, A, S, D, Q and E move. Drag to look. The wheel sets the speed.",
    "top": "From straight above, with no perspective.",
    "follow": "Keep to the selected agent. Whatever hides it is cut away.",
    "eye": "See what the selected agent sees.",
}
_HINT = "Click anything to select it, or drag it. Drag the ground to turn, middle-drag to slide; the wheel zooms."
_SHADE = (0.05, 0.06, 0.08, 0.78)
_LONGEST_LEGEND = 12


@dataclass
class PlayButton:
    """Whether there is one, and whether it has been pressed."""

    shown: bool = False
    pressed: bool = False


def draw_camera_buttons(session: Session, view: ViewSettings, area: Rectangle, *, over_game: bool) -> None:
    """In the top left corner."""
    unit = imgui.get_font_size()
    imgui.set_next_window_pos((area.x + unit / 2, area.y + unit / 2))
    imgui.set_next_window_bg_alpha(_SHADE[3])
    imgui.push_style_var(imgui.StyleVar_.window_padding, (unit / 4, unit / 4))
    wanted = session.state(RedrawThrottle).begin("navai's cameras", FLOATING)
    imgui.pop_style_var()
    if wanted:
        _camera_buttons(session, view, over_game=over_game)
    imgui.end()


def _camera_buttons(session: Session, view: ViewSettings, *, over_game: bool) -> None:
    unit = imgui.get_font_size()
    for mode, tooltip in _CAMERAS.items():
        if mode in ("follow", "eye") and session.selection is None:
            button(mode.title(), "Select an agent first.", enabled=False)
        elif (over_game or mode != "game") and toggle(mode.title(), view.camera == mode, tooltip):
            view.camera = mode
        imgui.same_line(0, unit / 4)
    imgui.same_line(0, unit)
    if toggle("Cut", view.cut_height is not None, "Take the roof off. The View panel sets the height."):
        view.cut_height = height_to_cut(session.world, session.selection) if view.cut_height is None else None
    if (play := session.state(PlayButton)).shown:
        imgui.same_line(0, unit)
        play.pressed |= button("Walk in", "Play the scene as it is now, in first person. F1 comes back to this moment.")


def draw_captions(session: Session, area: Rectangle, legend: Sequence[tuple[str, Rgb, int]]) -> float:
    """The agents' colours in the top right corner, and what the mouse does along the foot.

    Returns the left edge of those colours, in pixels.
    """
    canvas, unit = imgui.get_background_draw_list(), imgui.get_font_size()
    rows = [(f"{name}  {count:,}", colour) for name, colour, count in legend[:_LONGEST_LEGEND]]
    left = area.x + area.width
    if rows:
        right, top = area.x + area.width - unit / 2, area.y + unit / 2
        left = right - max(imgui.calc_text_size(text).x for text, _ in rows) - 2.1 * unit
        canvas.add_rect_filled(
            (left, top), (right, top + (len(rows) * 1.2 + 0.5) * unit), packed_colour(_SHADE), unit / 4
        )
        for number, (text, colour) in enumerate(rows):
            y = top + (0.35 + 1.2 * number) * unit
            canvas.add_circle_filled((left + 0.8 * unit, y + 0.55 * unit), 0.3 * unit, packed_colour(colour))
            canvas.add_text((left + 1.5 * unit, y), packed_colour(TEXT), text)
    tool = session.tool
    hint = f"{tool.hint} Escape stops." if tool else "Paused. Space plays on." if session.paused else ""
    text = hint if tool else f"{hint} {_what_can_be_done(session)}".strip() or _HINT
    width, height = imgui.calc_text_size(text, wrap_width=(wrap := max(area.width - 2 * unit, unit)))
    x, y = area.x + (area.width - width) / 2, area.y + area.height - 0.8 * unit - height
    canvas.add_rect_filled(
        (x - unit / 2, y - unit / 4), (x + width + unit / 2, y + height + 0.3 * unit), packed_colour(_SHADE), 4
    )
    canvas.add_text(imgui.get_font(), unit, (x, y), packed_colour(WARN if hint else DIM), text, wrap)
    return left


def _what_can_be_done(session: Session) -> str:
    if (thing := selected(session)) is None:
        return ""
    refusals = {
        "Drag moves it": (fixed := why_fixed(session, thing, *thing.PLACE)),
        "its knob or R turns it": fixed,
        f"{CONTROL}+D duplicates": why_single(thing),
        "Delete deletes": why_kept(session, thing),
        "F closes in": "",
    }
    return ", ".join(words for words, refusal in refusals.items() if not refusal) + "."
