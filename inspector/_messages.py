"""Showing notices and errors."""

from imgui_bundle import imgui

from navai.inspector._session import Message, Session
from navai.inspector._widgets import BAD, TEXT, coloured, note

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


def draw_messages(session: Session, left: float, top: float, width: float) -> None:
    """Hang them from the middle of a line, in pixels."""
    for message in session.messages:
        message.age += imgui.get_io().delta_time
    session.messages = [each for each in session.messages if each.error or each.age < _NOTICE_SECONDS]
    if not session.messages:
        return
    wrap = min(36 * imgui.get_font_size(), width * 0.9)
    imgui.set_next_window_pos((left + width / 2, top), imgui.Cond_.always, (0.5, 0))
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
    note(message.text, BAD if message.error else TEXT)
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
