"""Showing notices, errors and questions."""

import math
from collections.abc import Callable

from imgui_bundle import imgui

from navai.inspector._session import Message, Session
from navai.inspector._widgets import ACCENT, BAD, TEXT, WARN, button, coloured, note

FLOATING = (
    imgui.WindowFlags_.no_decoration
    | imgui.WindowFlags_.always_auto_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_docking
    | imgui.WindowFlags_.no_saved_settings
    | imgui.WindowFlags_.no_focus_on_appearing
)
"""The flags of a window that sits over the view and fits its contents."""

_NOTICE_SECONDS = 5.0
_NARROWEST, _WIDEST = 14, 36  # Font sizes.
_DIALOG = "navai's question"


def draw_messages(session: Session, left: float, top: float, width: float, limit: float = math.inf) -> None:
    """Hang them from the middle of a line, in pixels. If there is room, they end to the left of `limit`."""
    for message in session.messages:
        message.age += imgui.get_io().delta_time
    session.messages = [each for each in session.messages if each.error or each.answers or each.age < _NOTICE_SECONDS]
    _draw_dialog(session)
    if not session.messages:
        return
    unit = imgui.get_font_size()
    wrap = min(_WIDEST * unit, width * 0.9)
    start = left + (width - wrap) / 2  # Whatever the limit, so that buttons do not slide about as it changes.
    wrap = min(wrap, max(limit - unit / 2 - start, _NARROWEST * unit))
    imgui.set_next_window_pos((start, top))
    imgui.set_next_window_size_constraints((wrap, 0), (wrap, 0.7 * imgui.get_main_viewport().size.y))
    imgui.push_style_var(imgui.StyleVar_.window_border_size, 1.5)
    with coloured(imgui.Col_.border, BAD if any(each.error for each in session.messages) else (1, 1, 1, 0.2)):
        imgui.begin("navai's messages", None, FLOATING)
    imgui.pop_style_var()
    if imgui.is_window_appearing():
        imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())
    for number, message in enumerate(list(session.messages)):
        imgui.push_id(number)
        if number:
            imgui.separator()
        _message(session, message)
        imgui.pop_id()
    imgui.end()


def _message(session: Session, message: Message) -> None:
    note(message.text, BAD if message.error else WARN if message.answers else TEXT)
    for number, (label, action) in enumerate(message.answers.items()):
        if number:
            imgui.same_line()
        if button(label, width=5.5):
            _answer(session, action)
    if not message.error:
        return
    if imgui.small_button("Dismiss"):
        session.messages.remove(message)
    if message.details:
        imgui.same_line()
        if imgui.tree_node("Traceback"):
            # The rows of carets line up only in a fixed-width font.
            note("\n".join(line for line in message.details.splitlines() if line.strip(" ^~")))
            imgui.tree_pop()


def _draw_dialog(session: Session) -> None:
    dialog, screen, unit = session.dialog, imgui.get_main_viewport(), imgui.get_font_size()
    if dialog is None:
        return
    width = min(30 * unit, 0.9 * screen.size.x)
    if not imgui.is_popup_open(_DIALOG):
        imgui.open_popup(_DIALOG)
    imgui.set_next_window_pos(screen.get_center(), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size_constraints((width, 0), (width, screen.size.y))
    imgui.push_style_var(imgui.StyleVar_.window_padding, (unit, unit))
    imgui.push_style_var(imgui.StyleVar_.popup_border_size, 1.5)
    with coloured(imgui.Col_.border, ACCENT), coloured(imgui.Col_.modal_window_dim_bg, (0, 0, 0, 0.55)):
        shown = imgui.begin_popup_modal(_DIALOG, None, FLOATING & ~imgui.WindowFlags_.no_focus_on_appearing.value)[0]
    imgui.pop_style_var(2)
    if not shown:
        return
    note(dialog.question, TEXT)
    imgui.spacing()
    for line in dialog.lines:
        imgui.bullet()
        note(line)
    imgui.dummy((0, unit / 2))
    chosen: Callable[[], object] | None = None
    for label, action in dialog.answers.items():
        chosen = action if button(label, width=6) else chosen
        imgui.same_line()
    escaped = imgui.is_key_pressed(imgui.Key.escape, repeat=False) and not imgui.is_window_appearing()
    if button("Cancel##question", width=6) or escaped or chosen:
        session.dialog = None
        imgui.close_current_popup()
    imgui.end_popup()
    if chosen:
        _answer(session, chosen)


def _answer(session: Session, action: Callable[[], object]) -> None:
    try:
        action()
    except Exception as error:  # Saving and restoring run a user's constructors.
        session.fail(error)
