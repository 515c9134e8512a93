"""Which behaviour the Tuning and Mind panels are showing. It follows the selection until another is chosen."""

from collections import Counter
from dataclasses import dataclass

from imgui_bundle import imgui

import navai
from navai.inspector._recent import recent
from navai.inspector._session import Session
from navai.inspector._widgets import choice


@dataclass
class Subject:
    """The choice, and the selection when it was made."""

    behaviour: navai.AgentBehaviour | None = None
    selection: navai.Agent | None = None


def choose_behaviour(session: Session) -> navai.AgentBehaviour | None:
    """A drop-down list of the world's behaviours. Returns the one chosen, or None if there are none."""
    subject, selection, behaviours = session.state(Subject), session.selection, session.world.behaviours
    if selection != subject.selection:
        subject.selection = selection
        if selection and selection.behaviour is not None:
            subject.behaviour = selection.behaviour
    named = recent(session, "behaviours", lambda: _named(behaviours), behaviours)
    if not named:
        return None
    current = next((name for name, each in named.items() if each is subject.behaviour), next(iter(named)))
    imgui.set_next_item_width(-1)
    subject.behaviour = named[choice("##behaviour", current, list(named))]
    return subject.behaviour


def _named(behaviours: tuple[navai.AgentBehaviour, ...]) -> dict[str, navai.AgentBehaviour]:
    """Those that sense come first, having more to show."""
    seen, named = Counter[str](), {}
    for behaviour in sorted(behaviours, key=lambda each: (not each.senses, -len(type(each).Settings.model_fields))):
        name = type(behaviour).__name__
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = behaviour
    return named
