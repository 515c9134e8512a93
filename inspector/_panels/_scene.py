"""The Scene panel: who and what is in the level."""

import re

from imgui_bundle import imgui

import navai
from navai.debug._colours import WHITE
from navai.inspector._cache import cached
from navai.inspector._commands import (
    GAME_S_OWN,
    change,
    delete,
    despawn,
    is_selected,
    removable,
    toggle_door,
    undo_buttons,
    why_kept,
)
from navai.inspector._panels import _ground_tools, _routes
from navai.inspector._panels._agent_tools import NoiseTool, PlayerTool, SpawnTool
from navai.inspector._panels._scene_file import draw_file
from navai.inspector._panels._tools import SceneTool, tool_button
from navai.inspector._picking import fixtures
from navai.inspector._selecting import Editing, select
from navai.inspector._session import Panel, Session
from navai.inspector._things import FIXTURES, Cast, Door, Placeable, Route, stand_in
from navai.inspector._widgets import button, choice, elided, explain, heading, listed, literal, note, row, toggle
from navai.inspector._wording import who_opens

_TOOLS: dict[str, type[SceneTool]] = {
    "Spawn": SpawnTool,
    "Player": PlayerTool,
    "Route": _routes.RouteTool,
    "Station": _ground_tools.StationTool,
    "Obstacle": _ground_tools.ObstacleTool,
    "Door": _ground_tools.DoorTool,
    "Link": _ground_tools.LinkTool,
    "Occluder": _ground_tools.OccluderTool,
    "Area": _ground_tools.AreaTool,
    "Hazard": _ground_tools.HazardTool,
    "Noise": NoiseTool,
    "Erase": _ground_tools.EraseTool,
}
_ACROSS = 4
_BUTTON = 4.2  # Font sizes.
_PLAIN = "No behaviour"
_WAYS = {"stands still": "still", "roams": "roaming"}


def draw(session: Session) -> None:
    """Make the widgets."""
    session.state(Editing).frame = imgui.get_frame_count()
    draw_file(session)
    heading("Tools")
    _palette(session)
    if imgui.begin_child("contents"):
        if isinstance(session.tool, SceneTool):
            session.tool.options(session)
        heading("Player")
        _player(session)
        _agents(session)
        things = fixtures(session).things
        for kind in FIXTURES:
            own = [each for each in things if isinstance(each, kind)]
            for index in listed(f"{kind.__name__}s", range(len(own))):
                _fixture(session, own[index], own[index].name or f"{index + 1}, with no name")
    imgui.end_child()


def update(session: Session) -> None:
    """Keep the route tool's marks in the view."""
    session.state(_routes.RouteTool).follow(session)


def _share(count: int) -> float:
    """The width, in font sizes, of each of some buttons that fill a line."""
    gaps = (count - 1) * imgui.get_style().item_spacing.x
    return max(imgui.get_content_region_avail().x - gaps, count) / count / imgui.get_font_size()


def _palette(session: Session) -> None:
    width = _share(_ACROSS)
    imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 0)  # Or a narrow panel would clip the longest name.
    imgui.begin_disabled(not session.has_viewport)
    if toggle("Select", session.has_viewport and session.tool is None, "Select, move and turn. Escape", width=width):
        session.tool = None
    imgui.end_disabled()
    imgui.same_line()
    imgui.dummy((width * imgui.get_font_size(), 0))
    imgui.same_line()
    undo_buttons(session, width)
    for index, (label, kind) in enumerate(_TOOLS.items()):
        if index % _ACROSS:
            imgui.same_line()
        tool_button(session, label, kind, width)
    imgui.pop_style_var()
    if not session.has_viewport:
        note("The tools work in the inspector's own view of the level.")


def _player(session: Session) -> None:
    player = stand_in(session.stage)
    if player is None:
        whose = "The game moves its own" if session.stage.player else "There is none"
        note(f"{whose}. The Player tool adds a stand-in.")
        return
    settings, width = player.behaviour.settings, _share(_ACROSS)
    routes = {each.name: each for each in fixtures(session).things if isinstance(each, Route) and each.name}
    for index, stance in enumerate(("auto", "crouch", "walk", "run")):
        if index:
            imgui.same_line()
        tooltip = "It walks, and runs from enemies." if stance == "auto" else ""
        if toggle(stance.capitalize(), settings.stance == stance, tooltip, width=width):
            _set_player(session, player, stance=stance)
    walked = next((name for name, route in routes.items() if route.loop.describes(player.patrol_route)), "a route")
    current = next((words for words, way in _WAYS.items() if way == settings.moves), f"walks {walked}")
    row("Movement")
    chosen = choice("##moves", current, [*_WAYS, *(f"walks {name}" for name in routes)])
    caught = {0: "Never caught", 1: "Caught once"}.get(player.times_caught, f"Caught {player.times_caught:,} times")
    note(f"{caught}. Health {player.health:,.0f}.")
    if chosen == current:
        return
    if chosen in _WAYS:
        _set_player(session, player, moves=_WAYS[chosen])
    else:
        _routes.give(session, player, routes[chosen.removeprefix("walks ")])


def _set_player(session: Session, player: navai.Agent, **values: str) -> None:
    old = Cast.one(session.stage, player)
    change(session, old, old.but(settings=player.behaviour.settings.model_dump() | values))


def _agents(session: Session) -> None:
    def census() -> list[tuple[str, navai.Agents, int]]:
        return [(name, agents, len(removable(session, agents))) for name, agents in _kinds(session).items()]

    for name, agents, free in listed("Agents", cached(session, "kinds", census, session.world.agents, life=0.5)):
        if _entry(f"{name} ({len(agents):,})", 1, False, "Click to select each in turn."):
            ids = agents.id.tolist()
            now = ids.index(session.selection.id) if session.selection and session.selection.id in ids else -1
            select(session, Cast.one(session.stage, agents[(now + 1) % len(ids)]))
        tooltip = "" if free == len(agents) else f"Remove the {free:,} placed here." if free else GAME_S_OWN
        if button(f"Remove##remove {name}", tooltip, enabled=bool(free), width=_BUTTON):
            despawn(session, removable(session, agents))


def _kinds(session: Session) -> dict[str, navai.Agents]:
    """The agents of each behaviour that has any. Instances that only a number tells apart are listed as one."""
    everybody = session.world.agents
    kinds = {_PLAIN: everybody.has_behaviour(None) & ~everybody.external}
    behaviours = session.stage.behaviours
    stems = {name: re.sub(r"\d+$", "", name) or name for name in behaviours}
    for name, behaviour in behaviours.items():
        shown = stems[name] if list(stems.values()).count(stems[name]) > 1 else name
        kinds[shown] = everybody.has_behaviour(behaviour) | kinds.get(shown, False)
    return {name: everybody[theirs] for name, theirs in kinds.items() if theirs.any()}


def _fixture(session: Session, thing: Placeable, words: str) -> None:
    agent = session.selection
    if isinstance(thing, Door) and (rules := who_opens(thing.opens_for, thing.key)):
        words = f"{words} ({rules})"
    is_chosen = is_selected(session, thing)
    if _entry(words, 1 + isinstance(thing, Route | Door), is_chosen):
        select(session, thing)
    if imgui.is_item_hovered() and not is_chosen:
        thing.outline(session.sketch, WHITE)
    if isinstance(thing, Route):
        able = agent is not None and not agent.external
        tooltip = f"Have agent {agent.id} walk it." if agent and able else "Select an agent to have it walk this route."
        if button(f"Assign##assign {thing.name}", tooltip, enabled=able, width=_BUTTON) and agent:
            _routes.give(session, agent, thing)
        imgui.same_line()
    elif isinstance(thing, Door):
        if button(f"{'Shut' if thing.is_open else 'Open'}###door {thing.name}", width=_BUTTON):
            toggle_door(session, thing)
        imgui.same_line()
    kept = why_kept(session, thing)
    if button(f"Remove##remove {thing.name}", kept, enabled=not kept, width=_BUTTON):
        delete(session, thing)


def _entry(text: str, buttons: int, is_chosen: bool, tooltip: str = "") -> bool:
    """Begin a line of a list, leaving room for its buttons. Returns whether its words were clicked."""
    taken = buttons * (_BUTTON * imgui.get_font_size() + imgui.get_style().item_spacing.x)
    room = max(imgui.get_content_region_avail().x - taken, 1)
    imgui.align_text_to_frame_padding()
    clicked = imgui.selectable(f"{literal(shown := elided(text, room))}##entry", is_chosen, 0, (room, 0))[0]
    explain(tooltip if shown == text else text)
    imgui.same_line(room + imgui.get_style().item_spacing.x)
    return clicked


PANEL = Panel("Scene", draw, "left", update)
