"""One agent's body, senses, memory and past."""

import inspect
import math
from functools import cache

import numpy as np
from imgui_bundle import imgui

import navai
from navai.inspector._history import METER_INTERVAL, METER_SAMPLES
from navai.inspector._kinds import behaviour_name, colour_of
from navai.inspector._recent import recent
from navai.inspector._session import Session
from navai.inspector._widgets import (
    BAD,
    DIM,
    GOOD,
    TEXT,
    WARN,
    WELL,
    bar,
    choice,
    coloured,
    fact,
    heading,
    note,
    place,
    swatch,
)

_USUAL_HEALTH = 100
_NEAREST = "its target, or the nearest enemy"
_MOST_CANDIDATES = 12
_COLUMN = type(navai.column("int8"))


class Question:
    """Whom the selection's sight is explained for. None leaves that to its target."""

    about: navai.Agent | None = None


def describe(session: Session, agent: navai.Agent) -> None:
    """Make the widgets."""
    _body(agent)
    _meter(session, agent)
    _sight(session, agent)
    if transitions := recent(session, "transitions", lambda: agent.transitions, agent, agent.state):
        heading("Transitions")
        for each in reversed(transitions):
            imgui.text_colored(DIM, f"{each.time:.1f} s")
            imgui.same_line(3.6 * imgui.get_font_size())
            swatch(colour_of(each.destination), each.destination)
            imgui.same_line()
            imgui.text_colored(DIM, each.reason)
            imgui.set_item_tooltip(str(each))
    if agent.behaviour is not None and (names := _columns_of(type(agent.behaviour))):
        heading("Columns")
        for name in names:
            value = getattr(agent, name)
            fact(name, place(value.ravel()) if isinstance(value, np.ndarray) else f"{value:g}")


def _body(agent: navai.Agent) -> None:
    name, state = behaviour_name(agent), agent.state
    heading(f"Agent {agent.id}: {name}, team {agent.team}")
    if state:
        swatch(colour_of(state), state)
        imgui.same_line()
        imgui.text_colored(DIM, f"for {agent.time_in_state:.1f} s")
    share = agent.health / (_USUAL_HEALTH if agent.behaviour is None else agent.behaviour.settings.agent.health)
    bar(share, f"Health {agent.health:.0f}" if agent.alive else "Dead", GOOD if share > 0.35 else BAD)
    status = "moved by the game" if agent.external else agent.move_status.name.lower()
    trouble = agent.move_status in (navai.MoveStatus.STUCK, navai.MoveStatus.UNREACHABLE)
    speed = math.hypot(*agent.velocity.tolist())
    fact("Movement", f"{status}, {speed:.1f} m/s, {agent.stance.name.lower()}", BAD if trouble else None)
    fact("Position", place(agent.position.tolist()))


def _meter(session: Session, agent: navai.Agent) -> None:
    heading(f"Meter: {agent.awareness:.0%}")
    past = recent(session, "meter", lambda: session.timeline.meters.of(agent.id, session.world.time), agent)
    size = (imgui.get_content_region_avail().x, 3.2 * imgui.get_font_size())
    with (
        coloured(imgui.Col_.plot_histogram, BAD if agent.awareness >= 1 else WARN),
        coloured(imgui.Col_.frame_bg, WELL),
    ):
        imgui.plot_histogram("##meter", past, 0, f"last {METER_SAMPLES * METER_INTERVAL:g} s", 0, 1, size)
    target, known = agent.target, agent.last_known_position.tolist()
    if target:
        unseen = agent.time_unseen
        when = "in sight" if agent.sees_target else "never seen" if math.isinf(unseen) else f"seen {unseen:.1f} s ago"
        fact("Target", f"agent {target.id}, {when}")
    if math.isnan(known[0]):
        fact("Memory", "it has sensed nothing", DIM)
    else:
        fact("Last known", place(known))
        if 0.15 < agent.time_unsensed < math.inf:
            fact("Sensed", f"{agent.time_unsensed:.1f} s ago")


def _sight(session: Session, agent: navai.Agent) -> None:
    heading("Sight")
    question = session.state(Question)
    enemies = recent(session, "enemies", lambda: _nearest_enemies(agent), agent)
    if question.about and question.about.world is session.world and question.about.exists and question.about != agent:
        enemies = {_title(question.about): question.about} | enemies
    current = next((title for title, other in enemies.items() if other == question.about), _NEAREST)
    imgui.set_next_item_width(-1)
    question.about = enemies.get(choice("##sight of", current, [_NEAREST, *enemies]))
    other = question.about or agent.target or next(iter(enemies.values()), None)
    if other is None or not other.exists:
        note("There is nobody of another team to see.")
        return
    why = recent(session, "sight", lambda: session.world.explain_sight(agent, other), agent, other)
    note(str(why), WARN if why.visible else TEXT)
    if agent.behaviour is None or not agent.behaviour.senses:
        note("It does not use its senses, so this is only what it could see.")


def _nearest_enemies(agent: navai.Agent) -> dict[str, navai.Agent]:
    others = agent.world.agents
    others = others[others.alive & (others.team != agent.team)]
    return {_title(other): other for other in others[np.argsort(others.distance_to(agent))[:_MOST_CANDIDATES]]}


def _title(agent: navai.Agent) -> str:
    return f"agent {agent.id}, {behaviour_name(agent)}"


@cache
def _columns_of(kind: type) -> list[str]:
    return [name for name, _ in inspect.getmembers_static(kind, lambda member: isinstance(member, _COLUMN))]
