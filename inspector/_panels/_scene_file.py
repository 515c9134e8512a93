"""Saving, loading and restarting the scene."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from navai.inspector._panels import _baking
from navai.inspector._saving import Destinations, save_scene, scene_name, unless_unsaved, unsaved_work
from navai.inspector._session import Session
from navai.inspector._widgets import CONTROL, WARN, button, explain

_NOT_OURS = "The game's own loop holds this world, so the inspector cannot replace it."


def draw_file(session: Session) -> None:
    """Make the widgets."""
    imgui.set_next_item_width(-1)
    changed, name = imgui.input_text("##scenario file", scene_name(session))
    explain("A TOML scenario, which navai inspect and navai simulate both open.")
    if changed:
        session.state(Destinations).scene = name
    if _baking.draw_progress(session):
        return
    ours = session.owns_world
    with session.attempt():
        if button("Save", f"Save the set-up and its tuning, with each agent where it starts. {CONTROL}+S", width=3.2):
            save_scene(session)
    imgui.same_line()
    with session.attempt():
        if button("Load", "Open that file in place of this scene." if ours else _NOT_OURS, enabled=ours, width=3.2):
            unless_unsaved(session, "another scene is loaded", partial(_baking.load, session, Path(name)))
    imgui.same_line()
    with session.attempt():
        if button("Restart", "Play this set-up from the start." if ours else _NOT_OURS, enabled=ours, width=4):
            _baking.restart(session)
    if unsaved_work(session):
        imgui.same_line()  # On a line of its own, it would move the tools from under the mouse.
        imgui.text_colored(WARN, "unsaved")
