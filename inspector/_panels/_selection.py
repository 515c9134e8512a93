"""One agent's body, senses, memory and past."""

import inspect
import math
from functools import cache
from typing import Any

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

import navai
from navai.debug._colours import Rgba
from navai.inspector._cache import cached
from navai.inspector._history import METER_INTERVAL, METER_SAMPLES
from navai.inspector._kinds import behaviour_name, colour_of
from navai.inspector._panels._leaves import draw_history, draw_leaf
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
from navai.inspector._wording import brief, called

Facts = list[tuple[str, str, Rgba]]

_USUAL_HEALTH = 100
_NEAREST = "its target, or the nearest enemy"
_MOST_CANDIDATES = 12
_COLUMNS = type(navai.column("int8")), type(navai.object_column())


class Question:
    """Whom the selection's sight is explained for. None leaves that to its target."""

    about: navai.Agent | None = None


def describe(session: Session, agent: navai.Agent) -> None:
    """Make the widgets."""
    body, memory, stimuli, columns, overrides, transitions, past = cached(
        session,
        "selection",
        lambda: (
            _body(agent) + _circumstances(agent),
            _memory(agent),
            _stimuli(agent),
            _columns(agent),
            [(name, brief(value), TEXT) for name, value in agent.overrides.items()],
            agent.transitions,
            session.timeline.meters.of(agent.id, session.world.time),
        ),
        agent,
    )
    _headline(agent)
    draw_leaf(session, agent)
    _facts(body)
    _movement(session, agent)
    draw_history(session, agent)
    if _senses(agent) or past.any():
        _meter(agent.awareness, past)
    _facts(memory)
    _sight(session, agent)
    _transitions(transitions)
    _stimulus_list(stimuli)
    for title, facts in (("Columns", columns), ("Overrides", overrides)):
        if facts:
            heading(title)
            _facts(facts)


def _facts(facts: Facts) -> None:
    for each in facts:
        fact(*each)


def _headline(agent: navai.Agent) -> None:
    name = f" ({agent.name})" if agent.name else ""
    heading(f"Agent {agent.id}{name}: {behaviour_name(agent)}, team {agent.team}")
    if state := agent.state:
        swatch(colour_of(state), state)
        imgui.same_line()
        imgui.text_colored(DIM, f"for {agent.time_in_state:.1f} s" if agent.alive else "when it died")
    health, behaviour = agent.health, agent.behaviour
    usual = _USUAL_HEALTH if behaviour is None else behaviour.settings.agent.health
    share = health / agent.overrides.get("agent.health", usual)
    bar(share, f"Health {health:.0f}" if agent.alive else "Dead", GOOD if share > 0.35 else BAD)


def _body(agent: navai.Agent) -> Facts:
    status = "moved by the game" if agent.external else agent.move_status.name.lower().replace("idle", "no order")
    trouble = agent.move_status in (navai.MoveStatus.STUCK, navai.MoveStatus.UNREACHABLE)
    status = status if agent.alive else "dead"
    speed = math.hypot(*agent.velocity.tolist())
    return [
        ("Movement", f"{status}, {speed:.1f} m/s, stance {agent.stance.name.lower()}", BAD if trouble else TEXT),
        ("Position", place(agent.position.tolist()), TEXT),
    ]


def _circumstances(agent: navai.Agent) -> Facts:
    """Its activity, and whatever else sets it apart."""
    facts: Facts = [("Activity", agent.activity + (", holding its position" if agent.holds_position else ""), TEXT)]
    if agent.size_name != "default":
        facts.append(("Size", agent.size_name, TEXT))
    if agent.hover_height or agent.altitude:
        facts.append(("Hovering", f"{agent.altitude:.1f} m up, of {agent.hover_height:.1f} m", TEXT))
    if agent.apparent_team != agent.team:
        facts.append(("Disguise", f"as {agent.apparent_team}", WARN))
    if agent.keys:
        facts.append(("Keys", ", ".join(sorted(agent.keys)), TEXT))
    if (station := agent.station) is not None:
        queue = station.waiting.id.tolist()
        turn = f"{queue.index(agent.id) + 1} of {len(queue)} in the queue" if agent.id in queue else "has a place"
        facts.append(("Station", f"{station.name}, {turn}", TEXT))
    if agent.in_hazard:
        facts.append(("Danger", "in a hazard", BAD))
    return facts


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


def _senses(agent: navai.Agent) -> bool:
    return agent.behaviour is not None and agent.behaviour.senses


def _memory(agent: navai.Agent) -> Facts:
    target, known, unseen = agent.target, agent.last_known_position.tolist(), agent.time_unseen
    if math.isnan(known[0]):
        if agent.behaviour is None:
            return []
        if not _senses(agent):
            return [("Senses", "off; it knows where others are", DIM)]
        return [("Memory", "it has nobody in mind" if agent.stimuli else "it has sensed nothing", DIM)]
    when = "never seen" if math.isinf(unseen) else f"seen {unseen:.1f} s ago"
    if target and agent.alive and agent.can_see(target):  # As it is now, like Sight, and not as it was on its turn.
        when = "in sight" if agent.sees_target else f"in view, {when}"
    age = f" ({agent.time_unsensed:.1f} s ago)" if 0.15 < agent.time_unsensed < math.inf else ""
    return [
        ("Target", f"{called(target)}, {when}" if target else "none", TEXT),
        ("Last known", place(known) + age, TEXT),
    ]


def _columns(agent: navai.Agent) -> Facts:
    kind: type = type(agent.behaviour)
    return [(name, _column(getattr(agent, name), numeric), TEXT) for name, numeric in columns_of(kind).items()]


def _column(value: Any, numeric: bool) -> str:
    if numeric:
        return ", ".join(str(round(each, 2) if isinstance(each, float) else each) for each in np.ravel(value).tolist())
    return "none" if value is None else called(value) if isinstance(value, navai.Agent) else brief(value)


def _stimuli(agent: navai.Agent) -> list[tuple[str, str]]:
    """When and what, newest first."""
    return [
        (f"{each.time:.1f} s", f"{each.kind}: {each.reason}" + (f", of {called(each.source)}" if each.source else ""))
        for each in reversed(agent.stimuli)
    ]


def _stimulus_list(stimuli: list[tuple[str, str]]) -> None:
    if stimuli:
        heading("Stimuli")
    for when, what in stimuli:
        imgui.text_colored(DIM, when)
        imgui.same_line(3.6 * imgui.get_font_size())
        note(what, TEXT)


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
    other = question.about or agent.target or _enemy(session, agent) or next(iter(enemies.values()), None)
    if other is None or not other.exists:
        note("There is nobody of another team to see.")
        return
    why = cached(session, "sight", lambda: session.world.explain_sight(agent, other), agent, other)
    if not question.about:
        note(f"Of {_title(other)}:")
    note(str(why), WARN if why.visible else TEXT)
    if agent.alive and agent.behaviour is not None and not _senses(agent):
        line = cached(session, "line", lambda: agent.can_shoot(other), agent, other)
        armed = hasattr(agent.behaviour.settings, "weapon")
        note("It does not go by sight." + armed * f" Its line of fire is {'clear' if line else 'blocked'}.")


def _enemy(session: Session, agent: navai.Agent) -> navai.Agent | None:
    """Whom one without senses fights: the nearest by foot, who need not be the nearest in a line."""
    fights = agent.alive and agent.behaviour is not None and not _senses(agent)
    return cached(session, "enemy", lambda: agent.enemy, agent, life=0.5) if fights else None


def _nearest_enemies(agent: navai.Agent) -> dict[str, navai.Agent]:
    others = agent.world.agents
    others = others[others.alive & (others.team != agent.team)]
    at_peace = [other for team, other in agent.world.relations if team == agent.team]
    order = np.lexsort((others.distance_to(agent), np.isin(others.team, at_peace)))  # Enemies come first.
    return {_title(other): other for other in others[order[:_MOST_CANDIDATES]]}


def _title(agent: navai.Agent) -> str:
    return f"{called(agent)}, {behaviour_name(agent)}"


@cache
def columns_of(kind: type) -> dict[str, bool]:
    """By name, whether each holds numbers."""
    members = inspect.getmembers_static(kind, lambda member: isinstance(member, _COLUMNS))
    return {name: isinstance(member, _COLUMNS[0]) for name, member in members}
