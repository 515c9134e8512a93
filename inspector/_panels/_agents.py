"""The Agents panel: a list to choose from, and all about the one chosen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui

import navai
from navai.inspector._cache import cached
from navai.inspector._kinds import behaviour_name, colour_of, matching
from navai.inspector._panels._leaves import leaf_of, short
from navai.inspector._panels._selection import describe
from navai.inspector._session import Panel, Session
from navai.inspector._widgets import DIM, WARN, elided, explain, note, packed_colour, swatch

_LIST_SHARE = 0.27
_COLUMNS = {"Id": 0.8, "Who": 1.5, "Doing": 2.7, "Health": 1.1}
_TABLE = imgui.TableFlags_.scroll_y | imgui.TableFlags_.row_bg | imgui.TableFlags_.pad_outer_x
_WHOLE_ROW = imgui.SelectableFlags_.span_all_columns.value


class Row(NamedTuple):
    """An agent, in words."""

    agent: navai.Agent
    label: str
    who: str
    state: str
    colour: tuple[float, ...]
    health: str
    awareness: float


@dataclass
class Listing:
    """The filter, and the selection that the list was last scrolled to."""

    query: str = ""
    shown: navai.Agent | None = None


def draw(session: Session) -> None:
    """Make the widgets."""
    listing, world = session.state(Listing), session.world
    imgui.set_next_item_width(-6.5 * imgui.get_font_size())
    _, listing.query = imgui.input_text_with_hint("##filter", "Filter: guard, idle, 12...", listing.query)
    explain('Words that must all fit: an id, "dead", "alive", or part of a name, a behaviour, team, state or leaf.')
    agents = world.agents
    total = len(agents)
    if listing.query:
        agents = cached(session, "matching", lambda: matching(session.stage, listing.query), listing.query)
        agents = agents[agents.exists]
    imgui.same_line()
    imgui.text_colored(DIM, f"{len(agents):,} of {total:,}" if listing.query else f"{total:,} in all")

    height = max(imgui.get_content_region_avail().y * _LIST_SHARE, 5 * imgui.get_frame_height())
    if imgui.begin_table("agents", len(_COLUMNS), _TABLE, (0, height)):
        _list(session, listing, agents)
        imgui.end_table()
    if imgui.begin_child("selection"):
        if agent := session.selection:
            describe(session, agent)
        else:
            note("Select an agent to see what it senses and why it acts." if total else "There are no agents yet.")
    imgui.end_child()


def _list(session: Session, listing: Listing, agents: navai.Agents) -> None:
    """Only the rows in view are made."""
    for name, weight in _COLUMNS.items():
        imgui.table_setup_column(name, imgui.TableColumnFlags_.width_stretch, weight)
    imgui.table_setup_scroll_freeze(0, 1)
    imgui.table_headers_row()
    selection, clipper = session.selection, imgui.ListClipper()
    clipper.begin(len(agents))
    scroll_to = np.flatnonzero(agents.id == selection.id).tolist() if selection and selection != listing.shown else []
    for index in scroll_to:
        clipper.include_item_by_index(index)
    listing.shown = selection
    while clipper.step():
        for row in _rows(session, agents, clipper.display_start, clipper.display_end):
            if _draw_row(row, row.agent == selection):
                session.selection = listing.shown = row.agent
            if scroll_to and row.agent == selection:
                imgui.set_scroll_here_y()


def _rows(session: Session, agents: navai.Agents, start: int, end: int) -> list[Row]:
    def read() -> list[Row]:
        return [
            Row(
                agent,
                f"{agent.id}##agent",
                agent.name or (agent.team if agent.behaviour is None else behaviour_name(agent)),
                _doing(agent, state) if agent.alive else "dead",
                colour_of(state or behaviour_name(agent)) if agent.alive else DIM,
                f"{agent.health:.0f}",
                agent.awareness,
            )
            for agent, state in zip(some, some.state.tolist(), strict=True)
        ]

    # The clipper asks for the first row alone, to measure it, and then for the rest.
    some = agents[start:end]
    return cached(session, "later rows" if start else "first rows", read, some.id.tobytes())


def _draw_row(row: Row, selected: bool) -> bool:
    imgui.table_next_column()
    clicked, _ = imgui.selectable(row.label, selected, _WHOLE_ROW)
    if row.awareness:
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        top = high.y - (high.y - low.y) * row.awareness
        imgui.get_window_draw_list().add_rect_filled((low.x, top), (low.x + 3, high.y), packed_colour(WARN))
    imgui.table_next_column()
    imgui.text(name := elided(row.who, imgui.get_content_region_avail().x))
    explain("" if name == row.who else row.who)
    imgui.table_next_column()
    swatch(row.colour, state := elided(row.state, imgui.get_content_region_avail().x - imgui.get_font_size()))
    explain("" if state == row.state else row.state)
    imgui.table_next_column()
    imgui.text(row.health)
    return clicked


PANEL = Panel("Agents", draw, "left", throttled=True)


def _doing(agent: navai.Agent, state: str) -> str:
    """Its state and its leaf; with neither, how it moves."""
    if words := ": ".join(filter(None, (state, short(leaf_of(agent))))):
        return words
    if agent.external:
        return "moving" if agent.velocity.any() else "standing"
    return "standing" if agent.move_status == navai.MoveStatus.IDLE else agent.move_status.name.lower()
