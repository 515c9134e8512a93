"""Saving, loading and restarting the scene."""

import os
from dataclasses import dataclass
from pathlib import Path

from imgui_bundle import imgui

import navai
from navai.inspector._panels import _baking
from navai.inspector._session import Session
from navai.inspector._widgets import WARN, button, explain, note

_NOT_OURS = "The game's own loop holds this world, so the inspector cannot replace it."


@dataclass
class SceneFile:
    """The name that has been typed, and the file about which the question "replace it?" is on show."""

    name: str | None = None
    doubt: Path | None = None


def draw_file(session: Session) -> None:
    """Make the widgets."""
    state, stage = session.state(SceneFile), session.stage
    usual = stage.file or f"{Path(stage.world.mesh.level.source or 'level').stem}-scene.toml"
    imgui.set_next_item_width(-1)
    changed, name = imgui.input_text("##scenario file", str(usual) if state.name is None else state.name)
    explain("A TOML scenario, which navai inspect and navai simulate both open.")
    if changed:
        state.name = name
    if _baking.draw_progress(session):
        return
    file, ours = Path(name), session.owns_world
    with session.attempt():
        if button("Save", "Save the set-up, with each agent where it was spawned.", width=4.5):
            state.doubt = file if file != stage.file and os.path.lexists(file) else None
            if state.doubt is None:
                _save(session, file)
    imgui.same_line()
    with session.attempt():
        if button("Load", "Open that file in place of this scene." if ours else _NOT_OURS, enabled=ours, width=4.5):
            _baking.open_scenario(session, file)
    imgui.same_line()
    with session.attempt():
        if button("Restart", "Play this set-up from the start." if ours else _NOT_OURS, enabled=ours, width=4.5):
            _baking.play(session, stage.capture(), stage.world.mesh, stage.behaviours, stage.file)
    if state.doubt == file:
        note(f"{file.name} exists, and is not where this scene came from.", WARN)
        if button("Replace it"):
            state.doubt = None
            with session.attempt():
                _save(session, file)


def _save(session: Session, file: Path) -> None:
    stage, beside = session.stage, ""
    scenario = stage.capture()
    if file.suffix.lower() != ".toml":
        raise navai.ArgumentError(f"a scenario's name must end in .toml, not {str(file)!r}")
    if scenario.level is None:  # The game made the navmesh, from we know not what.
        scenario.level, scenario.bake = file.with_suffix(".scene.nav"), None
        stage.world.mesh.save(scenario.level)
        beside = f", and its navmesh as {scenario.level.name}"
    scenario.save(file)
    stage.file = file
    session.say(f"Saved {file.absolute()}{beside}.")
