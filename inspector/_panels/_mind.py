"""The Mind panel: a behaviour's states and trees, with who is where."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui

import navai
from navai.inspector._cache import cached
from navai.inspector._kinds import colour_of
from navai.inspector._node_breakpoints import WHENS, NodeBreakpoint
from navai.inspector._panels._graph import EXIT_HEIGHT, INDENT, NODE_HEIGHT, Graph, Wire, lay_out
from navai.inspector._panels._subject import choose_behaviour
from navai.inspector._redraw_throttle import RedrawThrottle
from navai.inspector._session import Panel, Session
from navai.inspector._widgets import ACCENT, BAD, DIM, GOOD, TEXT, elided, explain, heading, note, packed_colour
from navai.tree import FAILURE, RUNNING, SUCCESS

_STATUS_COLOURS: dict[int, tuple[float, ...]] = {RUNNING: ACCENT, SUCCESS: GOOD, FAILURE: BAD}
_LANE_WIDTH = 0.75
_PLAIN = (1.0, 1.0, 1.0)


class Following:
    """How the view keeps to the selection.

    Attributes:
        folds: Whether a tree shows only the branches that it took on its last turn.
        shown: The agent, the leaf and the leaf's place that the view was last scrolled to.
    """

    folds = True
    shown: tuple[object, ...] = ()


class Menu:
    """The node that was last right-clicked, and the breakpoints that it may have. A state has none of those."""

    label, wanted = "", False
    points: Sequence[NodeBreakpoint] = ()


@dataclass(frozen=True)
class Sheet:
    """Where a graph is being drawn, in pixels. Boxes run from `left` to `right`, and lanes lie beyond."""

    graph: Graph
    canvas: imgui.ImDrawList
    left: float
    right: float
    top: float
    unit: float

    def box(self, index: int) -> tuple[float, float, float]:
        """A node's left, top and bottom."""
        top = self.top + self.graph.tops[index] * self.unit
        return self.left + self.graph.depths[index] * INDENT * self.unit, top, top + NODE_HEIGHT * self.unit


def draw(session: Session) -> None:
    """Make the widgets."""
    behaviour = choose_behaviour(session)
    if behaviour is None or not (graph := lay_out(type(behaviour))).tops:
        note("No agent has a behaviour." if behaviour is None else "It has no states and no tree: only a plain update.")
        return
    agent = session.selection if session.selection and session.selection.behaviour is behaviour else None
    statuses, counts, taken = cached(
        session, "mind", lambda: _activity(session.world, behaviour, agent), behaviour, agent
    )
    if agent and any(graph.depths.values()):
        following = session.state(Following)
        _, following.folds = imgui.checkbox("Fold branches that are not running", following.folds)
        if following.folds and any(statuses):
            unfolded = np.equal(statuses, RUNNING) if RUNNING in statuses else statuses
            graph = lay_out(type(behaviour), frozenset(np.flatnonzero(unfolded).tolist()))
    if imgui.begin_child("graph"):
        corner, unit, width = imgui.get_cursor_screen_pos(), imgui.get_font_size(), imgui.get_content_region_avail().x
        right = corner.x + width - (graph.lanes + bool(graph.lanes)) * _LANE_WIDTH * unit
        sheet = Sheet(graph, imgui.get_window_draw_list(), corner.x, right, corner.y, unit)
        for wire in graph.wires:
            ends = (graph.diagram.nodes[index].label for index in (wire.source, wire.destination))
            _wire(sheet, wire, open_now=bool(statuses[wire.source]), taken=(*ends, wire.reason) == taken)
        for index in graph.tops:
            _node(session, sheet, behaviour, agent, index, statuses[index], counts[index])
        if agent:
            _keep_in_sight(session, sheet, agent, statuses)
        imgui.set_cursor_screen_pos(corner)
        imgui.dummy((width, graph.height * unit))
    imgui.end_child()
    _menu(session)


def _activity(
    world: navai.World, behaviour: navai.AgentBehaviour, agent: navai.Agent | None
) -> tuple[list[int], list[int], tuple[str, ...]]:
    """The agent's status at each node, how many of the living are at each, and the agent's last transition."""
    diagram, agents = lay_out(type(behaviour)).diagram, world.agents
    everyone = diagram.statuses(agents[agents.has_behaviour(behaviour) & agents.alive])
    counts = np.count_nonzero((everyone == RUNNING) | (everyone == SUCCESS), axis=0).tolist()
    if agent is None:
        return [0] * len(counts), counts, ()
    last = [(each.source, each.destination, each.reason) for each in agent.transitions[-1:]]
    return (diagram.statuses(agent) * agent.alive).tolist(), counts, last[0] if last else ()


def _keep_in_sight(session: Session, sheet: Sheet, agent: navai.Agent, statuses: list[int]) -> None:
    """Scroll to its leaf, or its state, when that changes. In between, the view can be scrolled freely."""
    graph, following = sheet.graph, session.state(Following)
    above = {node.parent for index, node in enumerate(graph.diagram.nodes) if statuses[index] and index in graph.tops}
    ends = [index for index in graph.tops if statuses[index] and index not in above]
    index = next((each for each in ends if statuses[each] == RUNNING), ends[-1] if ends else None)
    if index is None or following.shown == (shown := (agent, index, graph.tops[index], imgui.get_window_height())):
        return
    _, top, bottom = sheet.box(index)
    start, height = imgui.get_window_pos().y, imgui.get_window_height()
    if top < start or bottom > start + height:
        imgui.set_scroll_from_pos_y((top + bottom) / 2 - start, 0.7)
        session.state(RedrawThrottle).wake()
    else:
        following.shown = shown


def _node(
    session: Session,
    sheet: Sheet,
    behaviour: navai.AgentBehaviour,
    agent: navai.Agent | None,
    index: int,
    status: int,
    count: int,
) -> None:
    node, canvas, unit = sheet.graph.diagram.nodes[index], sheet.canvas, sheet.unit
    left, top, bottom = sheet.box(index)
    is_state, middle = node.kind == "state", (top + bottom) / 2
    colour = colour_of(node.label) if is_state else _STATUS_COLOURS.get(status, _PLAIN)
    if node.parent is not None:
        above, _, start = sheet.box(node.parent)
        stem = above + INDENT * unit / 2
        _line(canvas, [(stem, start), (stem, middle), (left, middle)], DIM, 0.5, 1)
    if not imgui.is_rect_visible((left, top), (sheet.right, bottom)):
        return
    fill = 0.16 if status == FAILURE else 0.45 if status else 0.14 if is_state else 0.06
    canvas.add_rect_filled((left, top), (sheet.right, bottom), packed_colour(colour, fill), 0.3 * unit)
    if status == RUNNING or is_state:
        canvas.add_rect(
            (left, top), (sheet.right, bottom), packed_colour(colour, 1 if status else 0.4), 0.3 * unit, 1.5
        )
    number = f"{count:,}"
    number_left = sheet.right - imgui.calc_text_size(number).x - 0.5 * unit
    label = node.label + ("  (initial)" if index == sheet.graph.diagram.initial else "")
    label += "  +" if index in sheet.graph.folded else ""
    timeline, text_left = session.timeline, left + 0.5 * unit
    points = (
        [] if is_state else [NodeBreakpoint.at(type(behaviour), sheet.graph.diagram, index, when) for when in WHENS]
    )
    if node.label in timeline.breakpoints if is_state else timeline.node_breakpoints.intersection(points):
        canvas.add_circle_filled((text_left + 0.25 * unit, middle), 0.3 * unit, packed_colour(BAD))
        text_left += 0.85 * unit
    label = elided(label, number_left - text_left - unit / 2)
    canvas.add_text((text_left, middle - unit / 2), packed_colour(TEXT), label)
    why = ""
    if agent and status == FAILURE:
        why = cached(session, f"why {index}", lambda: timeline.trace.why(agent, index), agent)
        why_left = text_left + imgui.calc_text_size(label).x + 0.7 * unit
        if (room := number_left - why_left - unit / 2) > 4 * unit:
            canvas.add_text((why_left, middle - unit / 2), packed_colour(DIM), elided(why, room))
    canvas.add_text((number_left, middle - unit / 2), packed_colour(TEXT if count else DIM), number)

    imgui.set_cursor_screen_pos((left, top))
    if imgui.invisible_button(f"##{node.label} {index}", (max(sheet.right - left, 1), bottom - top)) and count:
        _select_next(session, behaviour, index)
    answer = f" It answered {navai.tree.Status(status).name.lower()}." if status and not is_state else ""
    answer += f"\nWhy: {why}." if why else ""
    advice = f"{'Click to select the next of them. ' if count else ''}Right-click for a breakpoint."
    explain(f"{node.label} ({node.kind}).{answer}\n{count:,} here. {advice}")
    if imgui.is_item_clicked(imgui.MouseButton_.right):
        session.state(Menu).points, session.state(Menu).label, session.state(Menu).wanted = points, node.label, True


def _menu(session: Session) -> None:
    """It outlasts its node, which may be folded away while it is open."""
    menu, timeline = session.state(Menu), session.timeline
    if menu.wanted:
        menu.wanted = False
        imgui.open_popup("node")
    if not imgui.begin_popup("node"):
        return
    heading(menu.label)
    if not menu.points and imgui.checkbox("Break when it is entered", menu.label in timeline.breakpoints)[0]:
        timeline.breakpoints ^= {menu.label}
    for each in menu.points:
        if imgui.checkbox(f"Break when it {each.when}", each in timeline.node_breakpoints)[0]:
            timeline.node_breakpoints ^= {each}
    _, timeline.selection_only = imgui.checkbox("Only the selected agent", timeline.selection_only)
    imgui.end_popup()


def _wire(sheet: Sheet, wire: Wire, *, open_now: bool, taken: bool) -> None:
    canvas, unit = sheet.canvas, sheet.unit
    colour = colour_of(sheet.graph.diagram.nodes[wire.destination].label)
    row = sheet.top + (wire.top + EXIT_HEIGHT / 2) * unit
    label = elided(wire.reason, sheet.right - sheet.left - 2 * unit)
    text_left = sheet.right - imgui.calc_text_size(label).x - 0.9 * unit
    canvas.add_text(
        (text_left, row - unit * 0.52), packed_colour(colour if taken else TEXT if open_now else DIM), label
    )
    lane = sheet.right + (wire.lane + 1.5) * _LANE_WIDTH * unit
    end, head = sum(sheet.box(wire.destination)[1:]) / 2, 0.45 * unit
    bend = 0.3 * unit * (1 if end > row else -1)
    corners = [(lane - abs(bend), row), (lane, row + bend), (lane, end - bend), (lane - abs(bend), end)]
    route = [(sheet.right - head, row), *corners, (sheet.right + head, end)]
    _line(canvas, route, colour, 1 if taken or open_now else 0.5, 3 if taken else 1.5)
    canvas.add_circle_filled(route[0], 0.17 * unit, packed_colour(colour))
    tail = sheet.right + head + 1
    canvas.add_triangle_filled(
        (sheet.right + 1, end), (tail, end - head * 0.6), (tail, end + head * 0.6), packed_colour(colour)
    )


def _line(
    canvas: imgui.ImDrawList, points: list[tuple[float, float]], colour: tuple[float, ...], opacity: float, width: float
) -> None:
    canvas.add_polyline(list(points), packed_colour(colour, opacity), width, 0)


def _select_next(session: Session, behaviour: navai.AgentBehaviour, index: int) -> None:
    agents, diagram = session.world.agents, behaviour.diagram()
    agents = agents[agents.has_behaviour(behaviour)]
    here = agents[np.isin(diagram.statuses(agents)[:, index], (RUNNING, SUCCESS)) & agents.alive]
    if len(here):
        later = np.flatnonzero(here.id == (session.selection.id if session.selection else 0)) + 1
        session.selection = here[later[0] % len(here) if len(later) else 0]


PANEL = Panel("Mind", draw, "lower right", throttled=True)
