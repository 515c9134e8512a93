"""Which behaviour the Tuning and Mind panels are showing. It follows the selection until another is chosen."""

from dataclasses import dataclass

from imgui_bundle import imgui

import navai
from navai.inspector._cache import cached
from navai.inspector._session import Session
from navai.inspector._widgets import choice


@dataclass
class Subject:
    """The choice, the selection when it was made, and its name in the list."""

    behaviour: navai.AgentBehaviour | None = None
    selection: navai.Agent | None = None
    name: str = ""


def choose_behaviour(session: Session) -> navai.AgentBehaviour | None:
    """A drop-down list of the world's behaviours. Returns the one chosen, or None if there are none."""
    subject, selection, behaviours = session.state(Subject), session.selection, session.world.behaviours
    if selection != subject.selection:
        subject.selection = selection
        if selection and selection.behaviour is not None:
            subject.behaviour = selection.behaviour
    named = cached(session, "behaviours", lambda: _named(session), behaviours, life=1)
    if not named:
        return None
    current = next((name for name, each in named.items() if each is subject.behaviour), next(iter(named)))
    imgui.set_next_item_width(-1)
    subject.name = choice("##behaviour", current, list(named))
    subject.behaviour = named[subject.name]
    return subject.behaviour


def _named(session: Session) -> dict[str, navai.AgentBehaviour]:
    """By the scenario's names for them. Those that sense come first, having more to show."""
    present, named = set(map(id, session.world.behaviours)), {}
    for name, behaviour in sorted(
        session.stage.behaviours.items(), key=lambda pair: (not pair[1].senses, -len(pair[1].Settings.model_fields))
    ):
        if id(behaviour) in present:
            kind = type(behaviour).__name__
            named[name if kind.lower() in name.lower() else f"{name} ({kind})"] = behaviour
    return named
