"""The Tuning panel: every setting of every behaviour."""

from dataclasses import dataclass
from pathlib import Path

from imgui_bundle import imgui

import navai
from navai.inspector._cache import cached
from navai.inspector._commands import undo_buttons
from navai.inspector._error_boundary import draw_in_boundary
from navai.inspector._fields import edit_settings
from navai.inspector._panels._subject import Subject, choose_behaviour
from navai.inspector._saving import save_tuning, tuning_name
from navai.inspector._session import Panel, Session
from navai.inspector._tuning import Tuning
from navai.inspector._widgets import DIM, WARN, button, explain, heading, note


@dataclass
class Changes:
    """How many the timeline knows of."""

    seen: int = 0


def draw(session: Session) -> None:
    """Make the widgets."""
    behaviour = choose_behaviour(session)
    if behaviour is None:
        note("No agent has a behaviour.")
    else:
        _commands(session, behaviour)
        _file(session, behaviour.settings, session.state(Subject).name.partition(" (")[0])
    if imgui.begin_child("settings"):
        if behaviour is not None:
            imgui.push_id(type(behaviour).__name__)
            _own_widgets(session, behaviour)
            edit_settings(session, behaviour.settings)
            imgui.pop_id()
        if imgui.tree_node_ex("Crowd (the whole world)", imgui.TreeNodeFlags_.framed):
            _file(session, session.world.settings, "")
            edit_settings(session, session.world.settings)
            imgui.tree_pop()
    imgui.end_child()
    _leave_recording_if_tuned(session)


def update(session: Session) -> None:
    """Tune behaviours that have come back since a restart, and reload files that have been edited outside."""
    tuning = session.state(Tuning)

    def reload() -> None:
        for settings, file in tuning.edited_files():
            with session.attempt():
                tuning.load(settings, file)
                session.say(f"Reloaded {file}.")

    with session.attempt():
        tuning.take_over(session.stage)
    cached(session, "reload", reload)
    _leave_recording_if_tuned(session)


def _leave_recording_if_tuned(session: Session) -> None:
    """A recording's next step would put the old settings back."""
    known, changes = session.state(Changes), session.state(Tuning).changes
    if changes != known.seen and session.timeline.on_record:
        session.timeline.leave_recording()
        session.say("Left the recording, to play on with these settings.")
    known.seen = changes


def _commands(session: Session, behaviour: navai.AgentBehaviour) -> None:
    tuning, settings = session.state(Tuning), behaviour.settings
    others = [each for each in session.world.behaviours if type(each) is type(behaviour) and each is not behaviour]
    with session.attempt():
        undo_buttons(session)
        imgui.same_line()
        if button("Reset", "Go back to the values that it had when the inspector first showed it."):
            tuning.assign(settings, tuning.original(settings))
        if others:
            imgui.same_line()
            if button("Copy to all", f"Give these values to the {len(others):,} other instances of this class."):
                for other in others:
                    tuning.assign(other.settings, settings.model_dump())
    record = tuning.record(settings)
    if record.unsaved or record.file:
        imgui.same_line()
        imgui.text_colored(WARN if record.unsaved else DIM, "unsaved" if record.unsaved else "saved")


def _file(session: Session, settings: navai.Settings, behaviour: str) -> None:
    tuning = session.state(Tuning)
    record = tuning.record(settings)
    imgui.set_next_item_width(-7.6 * imgui.get_font_size())
    changed, name = imgui.input_text("##file", tuning_name(record, behaviour))
    explain("A TOML file. Once loaded or saved, it is reloaded whenever it is edited.")
    if changed:
        record.typed = name
    imgui.same_line()
    if button("Load", width=3.2):
        with session.attempt():
            tuning.load(settings, Path(name))
            session.say(f"Loaded {Path(name).absolute()}.")
    imgui.same_line()
    if button("Save", width=3.2):
        with session.attempt():
            save_tuning(session, record, behaviour)


def _own_widgets(session: Session, behaviour: navai.AgentBehaviour) -> None:
    if draw_widgets := getattr(behaviour, "draw_widgets", None):
        agents = session.world.agents
        name = f"{type(behaviour).__name__}.draw_widgets"
        draw_in_boundary(session, name, lambda _: draw_widgets(agents[agents.has_behaviour(behaviour)]))
        heading("Settings")


PANEL = Panel("Tuning", draw, "right", update, throttled=True)
