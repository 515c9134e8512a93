"""The Time panel: pausing, speed, breakpoints and the timeline."""

from functools import partial

from imgui_bundle import imgui

import navai
from navai.inspector._kinds import classes_in
from navai.inspector._panels._graph import lay_out
from navai.inspector._panels._scrubber import NO_PAST, draw_scrubber
from navai.inspector._saving import forget_unsaved, unless_unsaved
from navai.inspector._session import Panel, Session
from navai.inspector._widgets import (
    DIM,
    GRAB,
    WARN,
    beside,
    button,
    coloured,
    explain,
    heading,
    literal,
    note,
    toggle,
)

SLOWEST, FASTEST = 0.05, 16.0


def draw(session: Session) -> None:
    """Make the widgets."""
    with session.attempt():
        _transport(session)
    beside(7)
    _breakpoints(session)
    beside(10 if session.timeline.on_record else 7.5)
    _recording(session)
    if (replay := session.timeline.replay) and replay.divergence:
        note(f"The recording's {replay.divergence}.", WARN)
    draw_scrubber(session)


def take_step(session: Session) -> None:
    """Pause, and ask for one step."""
    session.paused = session.timeline.clock.step_wanted = True


def _transport(session: Session) -> None:
    timeline, now = session.timeline, session.world.time
    if toggle("Play###play" if session.paused else "Pause###play", session.paused, "Space", width=3.8):
        session.paused = not session.paused
    imgui.same_line()
    if button(
        "Back", "Go to the last moment that was kept." if timeline.rewinds else NO_PAST, enabled=timeline.rewinds
    ):
        timeline.go_to(now, direction=-1)
    imgui.same_line()
    if button("Step", "Take one step. Full stop"):
        take_step(session)
    imgui.same_line()
    imgui.set_next_item_width(6 * imgui.get_font_size())
    flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.always_clamp
    with coloured(imgui.Col_.slider_grab, GRAB):
        changed, speed = imgui.slider_float("##speed", timeline.clock.speed, SLOWEST, FASTEST, "speed %.2f", flags)
    explain("Steps keep their length, so the run is the same at any speed. Right-click for real time.")
    if changed or imgui.is_item_clicked(imgui.MouseButton_.right):
        timeline.clock.speed = speed if changed else 1.0


def _breakpoints(session: Session) -> None:
    timeline = session.timeline
    nodes = sorted(timeline.node_breakpoints, key=str)
    chosen = [*sorted(timeline.breakpoints), *(each.label for each in nodes)]
    many = f"{len(chosen)} {'nodes' if nodes else 'states'}"
    summary = f"Break on {chosen[0] if len(chosen) == 1 else many}" if chosen else "Break on..."
    if toggle(literal(summary) + "###break", bool(chosen), "Pause on entering a state, or at a node of a tree."):
        imgui.open_popup("breakpoints")
    if imgui.begin_popup("breakpoints"):
        _, timeline.selection_only = imgui.checkbox("Only the selected agent", timeline.selection_only)
        for kind in classes_in(session.world):
            if states := [node.label for node in _nodes_of(kind) if node.kind == "state"]:
                heading(kind.__name__)
            for state in states:
                if imgui.checkbox(f"{literal(state)}##{kind.__name__}", state in timeline.breakpoints)[0]:
                    timeline.breakpoints ^= {state}
        if nodes or any(node.kind != "state" for kind in classes_in(session.world) for node in _nodes_of(kind)):
            heading("Trees")
            imgui.text_colored(DIM, "Right-click a node in Mind to break on it.")
        for each in nodes:
            if imgui.checkbox(f"{literal(str(each))}##{each.occurrence}", True)[0]:
                timeline.node_breakpoints.remove(each)
        imgui.end_popup()


def _nodes_of(kind: type[navai.AgentBehaviour]) -> tuple[navai.DiagramNode, ...]:
    return lay_out(kind).diagram.nodes


def _recording(session: Session) -> None:
    timeline = session.timeline
    if timeline.replay and timeline.on_record:
        if button("Leave the recording", "Play on from here as an ordinary world."):
            timeline.leave_recording()
        beside(9)
        imgui.text_colored(DIM, f"step {timeline.replay.step:,} of {timeline.replay.steps:,}")
        return
    imgui.begin_disabled(not timeline.rewinds)
    _, timeline.keep_tuning = imgui.checkbox("Keep tuning", timeline.keep_tuning)
    imgui.end_disabled()
    keeping = "Keep what you have tuned when you rewind, as edits to the scene are. Otherwise settings go back."
    explain(keeping if timeline.rewinds else NO_PAST)
    if timeline.replay:
        beside(10)
        if button("Rejoin the recording"):
            with session.attempt():
                unless_unsaved(session, "going back to the recording", partial(_rejoin, session))


def _rejoin(session: Session) -> None:
    forget_unsaved(session)
    session.timeline.rejoin_recording()


PANEL = Panel("Time", draw, "bottom", throttled=True)
