"""The Mind panel: a behaviour's states and trees, with who is where."""

from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui

import navai
from navai.inspector._cache import cached
from navai.inspector._kinds import colour_of
from navai.inspector._panels._graph import EXIT_HEIGHT, INDENT, NODE_HEIGHT, Graph, Wire, lay_out
from navai.inspector._panels._subject import choose_behaviour
from navai.inspector._session import Panel, Session
from navai.inspector._widgets import ACCENT, BAD, DIM, GOOD, TEXT, elided, note, packed_colour
from navai.tree import FAILURE, RUNNING, SUCCESS

_STATUS_COLOURS: dict[int, tuple[float, ...]] = {RUNNING: ACCENT, SUCCESS: GOOD, FAILURE: BAD}
_LANE_WIDTH = 0.75
_PLAIN = (1.0, 1.0, 1.0)


class Folding:
    """Whether a tree shows only the children of the selection's running nodes."""

    on = True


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
        folding = session.state(Folding)
        _, folding.on = imgui.checkbox("Fold branches that are not running", folding.on)
        if folding.on and RUNNING in statuses:
            graph = lay_out(type(behaviour), frozenset(np.flatnonzero(np.equal(statuses, RUNNING)).tolist()))
    if imgui.begin_child("graph"):
        corner, unit, width = imgui.get_cursor_screen_pos(), imgui.get_font_size(), imgui.get_content_region_avail().x
        right = corner.x + width - (graph.lanes + bool(graph.lanes)) * _LANE_WIDTH * unit
        sheet = Sheet(graph, imgui.get_window_draw_list(), corner.x, right, corner.y, unit)
        for wire in graph.wires:
            ends = (graph.diagram.nodes[index].label for index in (wire.source, wire.destination))
            _wire(sheet, wire, open_now=bool(statuses[wire.source]), taken=(*ends, wire.reason) == taken)
        for index in graph.tops:
            _node(session, sheet, index, statuses[index], counts[index])
        imgui.set_cursor_screen_pos(corner)
        imgui.dummy((width, graph.height * unit))
    imgui.end_child()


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
    return diagram.statuses(agent).tolist(), counts, last[0] if last else ()


def _node(session: Session, sheet: Sheet, index: int, status: int, count: int) -> None:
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
    canvas.add_text(
        (left + 0.5 * unit, middle - unit / 2), packed_colour(TEXT), elided(label, number_left - left - unit)
    )
    canvas.add_text((number_left, middle - unit / 2), packed_colour(TEXT if count else DIM), number)

    imgui.set_cursor_screen_pos((left, top))
    if imgui.invisible_button(f"##{node.label} {index}", (max(sheet.right - left, 1), bottom - top)) and count:
        _select_next(session, sheet.graph.diagram, index)
    answer = f" It answered {navai.tree.Status(status).name.lower()}." if status and not is_state else ""
    imgui.set_item_tooltip(f"{node.label} ({node.kind}).{answer}\n{count:,} here. Click to select the next of them.")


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


def _select_next(session: Session, diagram: navai.Diagram, index: int) -> None:
    agents = session.world.agents
    here = agents[np.isin(diagram.statuses(agents)[:, index], (RUNNING, SUCCESS)) & agents.alive]
    if len(here):
        later = np.flatnonzero(here.id == (session.selection.id if session.selection else 0)) + 1
        session.selection = here[later[0] % len(here) if len(later) else 0]


PANEL = Panel("Mind", draw, "lower right", throttled=True)
