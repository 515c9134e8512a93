"""One agent's body, senses, memory and past."""

import inspect
import math
from functools import cache

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

import navai
from navai.debug._colours import Rgba
from navai.inspector._cache import cached
from navai.inspector._history import METER_INTERVAL, METER_SAMPLES
from navai.inspector._kinds import behaviour_name, colour_of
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

Facts = list[tuple[str, str, Rgba]]

_USUAL_HEALTH = 100
_NEAREST = "its target, or the nearest enemy"
_MOST_CANDIDATES = 12
_COLUMN = type(navai.column("int8"))


class Question:
    """Whom the selection's sight is explained for. None leaves that to its target."""

    about: navai.Agent | None = None


def describe(session: Session, agent: navai.Agent) -> None:
    """Make the widgets."""
    body, memory, columns, transitions, past = cached(
        session,
        "selection",
        lambda: (
            _body(agent),
            _memory(agent),
            _columns(agent),
            agent.transitions,
            session.timeline.meters.of(agent.id, session.world.time),
        ),
        agent,
    )
    _headline(agent)
    _facts(body)
    _movement(session, agent)
    _meter(agent.awareness, past)
    _facts(memory)
    _sight(session, agent)
    _transitions(transitions)
    if columns:
        heading("Columns")
        _facts(columns)


def _facts(facts: Facts) -> None:
    for each in facts:
        fact(*each)


def _headline(agent: navai.Agent) -> None:
    heading(f"Agent {agent.id}: {behaviour_name(agent)}, team {agent.team}")
    if state := agent.state:
        swatch(colour_of(state), state)
        imgui.same_line()
        imgui.text_colored(DIM, f"for {agent.time_in_state:.1f} s")
    health, behaviour = agent.health, agent.behaviour
    share = health / (_USUAL_HEALTH if behaviour is None else behaviour.settings.agent.health)
    bar(share, f"Health {health:.0f}" if agent.alive else "Dead", GOOD if share > 0.35 else BAD)


def _body(agent: navai.Agent) -> Facts:
    status = "moved by the game" if agent.external else agent.move_status.name.lower()
    trouble = agent.move_status in (navai.MoveStatus.STUCK, navai.MoveStatus.UNREACHABLE)
    speed = math.hypot(*agent.velocity.tolist())
    return [
        ("Movement", f"{status}, {speed:.1f} m/s, {agent.stance.name.lower()}", BAD if trouble else TEXT),
        ("Position", place(agent.position.tolist()), TEXT),
    ]


def _movement(session: Session, agent: navai.Agent) -> None:
    if agent.alive and not agent.external:
        status = agent.move_status
        life = 5 if status == navai.MoveStatus.UNREACHABLE else 0.25  # Explaining that may take trial bakes.
        note(cached(session, "movement", lambda: str(session.world.explain_movement(agent)), agent, status, life=life))


def _meter(awareness: float, past: NDArray[np.float32]) -> None:
    heading(f"Meter: {awareness:.0%}, and its last {METER_SAMPLES * METER_INTERVAL:g} s")
    size = imgui.get_content_region_avail().x, 3.4 * imgui.get_font_size()
    with coloured(imgui.Col_.plot_histogram, WARN), coloured(imgui.Col_.frame_bg, WELL):
        imgui.plot_histogram("##meter", past, 0, None, 0, 1, size)


def _memory(agent: navai.Agent) -> Facts:
    target, known, unseen = agent.target, agent.last_known_position.tolist(), agent.time_unseen
    if math.isnan(known[0]):
        return [("Memory", "it has sensed nothing", DIM)]
    when = "in sight" if agent.sees_target else "never seen" if math.isinf(unseen) else f"seen {unseen:.1f} s ago"
    age = f" ({agent.time_unsensed:.1f} s ago)" if 0.15 < agent.time_unsensed < math.inf else ""
    return [
        ("Target", f"agent {target.id}, {when}" if target else "none", TEXT),
        ("Last known", place(known) + age, TEXT),
    ]


def _columns(agent: navai.Agent) -> Facts:
    kind: type = type(agent.behaviour)
    values = {name: np.ravel(getattr(agent, name)).tolist() for name in _columns_of(kind)}
    return [
        (name, ", ".join(str(round(each, 2) if isinstance(each, float) else each) for each in parts), TEXT)
        for name, parts in values.items()
    ]


def _transitions(transitions: tuple[navai.Transition, ...]) -> None:
    if transitions:
        heading("Transitions")
    for each in reversed(transitions):
        imgui.text_colored(DIM, f"{each.time:.1f} s")
        imgui.same_line(3.6 * imgui.get_font_size())
        swatch(colour_of(each.destination), each.destination)
        imgui.same_line()
        imgui.text_colored(DIM, each.reason)
        imgui.set_item_tooltip(str(each))


def _sight(session: Session, agent: navai.Agent) -> None:
    heading("Sight")
    question = session.state(Question)
    enemies = cached(session, "enemies", lambda: _nearest_enemies(agent), agent, life=0.5)
    if question.about and question.about.world is session.world and question.about.exists and question.about != agent:
        enemies = {_title(question.about): question.about} | enemies
    current = next((title for title, other in enemies.items() if other == question.about), _NEAREST)
    imgui.set_next_item_width(-1)
    question.about = enemies.get(choice("##sight of", current, [_NEAREST, *enemies]))
    other = question.about or agent.target or next(iter(enemies.values()), None)
    if other is None or not other.exists:
        note("There is nobody of another team to see.")
        return
    why = cached(session, "sight", lambda: session.world.explain_sight(agent, other), agent, other)
    note(str(why), WARN if why.visible else TEXT)


def _nearest_enemies(agent: navai.Agent) -> dict[str, navai.Agent]:
    others = agent.world.agents
    others = others[others.alive & (others.team != agent.team)]
    return {_title(other): other for other in others[np.argsort(others.distance_to(agent))[:_MOST_CANDIDATES]]}


def _title(agent: navai.Agent) -> str:
    return f"agent {agent.id}, {behaviour_name(agent)}"


@cache
def _columns_of(kind: type) -> list[str]:
    return [name for name, _ in inspect.getmembers_static(kind, lambda member: isinstance(member, _COLUMN))]
