"""The Scene panel: who and what is in the level."""

from imgui_bundle import imgui

import navai
from navai.inspector._cache import cached
from navai.inspector._edits import Despawn, Remove, SetDoor, SetPlayer, SetRoute, stand_in, walkers, walks
from navai.inspector._panels import _routes
from navai.inspector._panels._agent_tools import NoiseTool, PlayerTool, SpawnTool
from navai.inspector._panels._ground_tools import DoorTool, EraseTool, LinkTool, ObstacleTool
from navai.inspector._panels._scene_file import draw_file
from navai.inspector._panels._tools import GAME_S_OWN, SceneTool, may_remove, removable, tool_button
from navai.inspector._session import Panel, Session
from navai.inspector._widgets import (
    ACCENT,
    TEXT,
    WARN,
    button,
    choice,
    elided,
    explain,
    heading,
    listed,
    note,
    row,
    toggle,
)
from navai.inspector._wording import who_opens

_TOOLS: dict[str, type[SceneTool]] = {
    "Spawn": SpawnTool,
    "Player": PlayerTool,
    "Route": _routes.RouteTool,
    "Noise": NoiseTool,
    "Obstacle": ObstacleTool,
    "Link": LinkTool,
    "Door": DoorTool,
    "Erase": EraseTool,
}
_ACROSS = 4
_BUTTON = 4.2  # Font sizes.
_PLAIN = "No behaviour"
_WAYS = {"stands still": "still", "roams": "roaming"}


def draw(session: Session) -> None:
    """Make the widgets."""
    draw_file(session)
    heading("Tools")
    _palette(session)
    heading("Player")
    _player(session)
    if imgui.begin_child("contents"):
        _agents(session)
        _route_list(session)
        _doors(session)
        _fixtures(session)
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
    for index, (label, kind) in enumerate(_TOOLS.items()):
        if index % _ACROSS:
            imgui.same_line()
        tool_button(session, label, kind, width)
    imgui.pop_style_var()
    if isinstance(session.tool, SceneTool):
        session.tool.options(session)
    elif not session.has_viewport:
        note("The tools work in the inspector's own view of the level.")


def _player(session: Session) -> None:
    player = stand_in(session.stage)
    if player is None:
        whose = "The game moves its own" if session.stage.player else "There is none"
        note(f"{whose}. The Player tool adds a stand-in.")
        return
    settings, routes, width = player.behaviour.settings, session.stage.routes, _share(_ACROSS)
    for index, stance in enumerate(("auto", "crouch", "walk", "run")):
        if index:
            imgui.same_line()
        tooltip = "It walks, and runs from enemies." if stance == "auto" else ""
        if toggle(stance.capitalize(), settings.stance == stance, tooltip, width=width):
            session.edit(SetPlayer(values={"stance": stance}))
    walked = next((name for name, route in routes.items() if walks(player, route)), "a route")
    current = next((words for words, way in _WAYS.items() if way == settings.moves), f"walks {walked}")
    row("Movement")
    chosen = choice("##moves", current, [*_WAYS, *(f"walks {name}" for name in routes)])
    caught = {0: "Never caught", 1: "Caught once"}.get(player.times_caught, f"Caught {player.times_caught:,} times")
    note(f"{caught}. Health {player.health:,.0f}.")
    if chosen == current:
        return
    if chosen in _WAYS:
        session.edit(SetPlayer(values={"moves": _WAYS[chosen]}))
    else:
        _routes.give(session, player, chosen.removeprefix("walks "))


def _agents(session: Session) -> None:
    behaviours, total = session.stage.behaviours, len(session.world.agents)

    def members(name: str) -> navai.Agents:
        agents = session.world.agents
        theirs = agents.has_behaviour(behaviours.get(name))
        return agents[theirs if name in behaviours else theirs & ~agents.external]

    def counts(name: str) -> tuple[int, int]:
        def count() -> tuple[int, int]:
            return len(agents := members(name)), len(removable(session, agents))

        return cached(session, f"count of {name}", count, total)

    for name in listed("Agents", [*behaviours, *([_PLAIN] if counts(_PLAIN)[0] else [])]):
        count, free = counts(name)
        _entry(f"{name} ({count:,})", 1)
        tooltip = "" if free == count else f"Remove the {free:,} placed here." if free else GAME_S_OWN
        if button(f"Remove##remove {name}", tooltip, enabled=bool(free), width=_BUTTON):
            session.edit(Despawn(agents=session.edits.numbers(session.stage, removable(session, members(name)))))


def _route_list(session: Session) -> None:
    routes, agent, marked = session.stage.routes, session.selection, session.world.mesh.level.routes
    for name in listed("Routes", list(routes)):
        if _entry(name, 2):
            _routes.mark(session, name, routes[name], ACCENT)
        tooltip = f"Have agent {agent.id} walk it." if agent else "Select an agent to have it walk this route."
        if button(f"Assign##assign {name}", tooltip, enabled=agent is not None, width=_BUTTON) and agent:
            _routes.give(session, agent, name)
        imgui.same_line()
        if button(f"Remove##remove {name}", enabled=name not in marked, width=_BUTTON):
            if walking := walkers(session.world, routes[name]):
                session.say(f"Agent {walking[0].id} walks {name}. Give it another route, or remove it, first.")
            else:
                session.edit(SetRoute(name=name, loop=None))


def _doors(session: Session) -> None:
    for door in listed("Doors", session.world.mesh.doors):
        words = f"{door.name} ({rules})" if (rules := who_opens(door)) else door.name
        if _entry(words, 1):
            session.sketch.label(door.volume.centre, words, ACCENT)
        if button(f"{'Shut' if door.is_open else 'Open'}###door {door.name}", width=_BUTTON):
            session.edit(SetDoor.toggling(door))


def _fixtures(session: Session) -> None:
    mesh = session.world.mesh

    def added() -> list[navai.Obstacle | navai.Link]:
        everything: list[navai.Obstacle | navai.Link] = [*mesh.obstacles, *mesh.links]
        return [each for each in everything if not each.baked]

    for each in listed("Obstacles and links", cached(session, "fixtures", added, mesh.revision)):
        problem = each.problem if isinstance(each, navai.Link) else None
        if _entry(each.name, 1, problem and f"It did not attach: {problem}."):
            session.sketch.label(each.start if isinstance(each, navai.Link) else each.volume.centre, each.name, ACCENT)
        ours = may_remove(session, each)
        if button(f"Remove##remove {each.name}", "" if ours else GAME_S_OWN, enabled=ours, width=_BUTTON):
            session.edit(Remove.of(each))


def _entry(text: str, buttons: int, warning: str | None = None) -> bool:
    """Begin a line of a list, leaving room for its buttons. Returns whether the mouse is on its words."""
    taken = buttons * (_BUTTON * imgui.get_font_size() + imgui.get_style().item_spacing.x)
    room = imgui.get_content_region_avail().x - taken
    imgui.align_text_to_frame_padding()
    imgui.text_colored(WARN if warning else TEXT, shown := elided(text, room))
    hovered = imgui.is_item_hovered()
    explain(warning or ("" if shown == text else text))
    imgui.same_line(room + imgui.get_style().item_spacing.x)
    return hovered


PANEL = Panel("Scene", draw, "left", update)
