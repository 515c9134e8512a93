"""The blackboard's values, as rows that can be edited."""

import json
from itertools import islice

from imgui_bundle import imgui

from navai.inspector._cache import cached
from navai.inspector._edits import Edit
from navai.inspector._session import Session
from navai.inspector._things import Value
from navai.inspector._widgets import button, explain, fact, heading, literal, note, row
from navai.inspector._wording import brief

_MOST_LINES, _LONGEST = 100, 240
_HOW = 'A number, true, false, text, [1, 2] or {"a": 1}. The scene is saved with it as its starting value.'


class Typed:
    """The key and the value for a new row, and the text of the row that is being typed in."""

    key = value = text = ""


def draw_blackboard(session: Session) -> None:
    """Make the widgets."""
    values, typed = session.world.blackboard, session.state(Typed)
    heading("Blackboard")

    def read() -> list[tuple[str, str]]:
        return [(key, json.dumps(value, ensure_ascii=False)) for key, value in islice(values.items(), _MOST_LINES)]

    width = imgui.get_frame_height() / imgui.get_font_size()
    for key, text in cached(session, "blackboard", read, session.edits.changes):
        if len(text) > _LONGEST:
            fact(key, brief(values.get(key)))
            continue
        row(key, key)
        imgui.set_next_item_width(-imgui.get_frame_height_with_spacing() - imgui.get_style().item_spacing.x)
        changed, text = imgui.input_text(f"##value {literal(key)}", text)
        explain(_HOW)
        typed.text = text if changed else typed.text
        if imgui.is_item_deactivated_after_edit():
            _set(session, key, typed.text)
        imgui.same_line()
        if button(f"x##forget {literal(key)}", "Remove it.", width=width):
            _set(session, key, None)
    if len(values) > _MOST_LINES:
        note(f"There are {len(values) - _MOST_LINES:,} more.")
    imgui.set_next_item_width(share := (imgui.get_content_region_avail().x - 4 * imgui.get_font_size()) / 2)
    typed.key = imgui.input_text_with_hint("##new value's key", "key", typed.key)[1]
    imgui.same_line()
    imgui.set_next_item_width(share)
    typed.value = imgui.input_text_with_hint("##new value", "value", typed.value)[1]
    explain(_HOW)
    imgui.same_line()
    ready = bool(typed.key.strip())
    if button("Add", "" if ready else "Type a key first.", enabled=ready):
        _set(session, typed.key.strip(), typed.value)
        typed.key = typed.value = ""


def _set(session: Session, key: str, typed: str | None) -> None:
    """What is not JSON is taken for text, unless it begins as a list, a table or quoted text does."""
    try:
        text = None if typed is None else json.dumps(json.loads(typed), allow_nan=False)
    except (ValueError, RecursionError) as error:
        if str(typed).lstrip().startswith(("[", "{", '"')):
            session.say(f"{key} is as it was, since that is not JSON: {error}.")
            return
        text = json.dumps(typed)
    old = Value.of(session.stage, key)
    if (new := old.but(now=text, start=text)) != old:
        session.edit(Edit.of(old, new))
