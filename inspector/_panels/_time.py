"""The Time panel: pausing, speed, breakpoints and the timeline."""

import math

from imgui_bundle import imgui

from navai.inspector._history import LANES
from navai.inspector._kinds import classes_in
from navai.inspector._panels._graph import lay_out
from navai.inspector._recent import recent
from navai.inspector._session import Panel, Session
from navai.inspector._widgets import (
    ACCENT,
    BAD,
    DIM,
    GRAB,
    TEXT,
    WARN,
    WELL,
    beside,
    button,
    coloured,
    explain,
    heading,
    ink,
    note,
    toggle,
)

SLOWEST, FASTEST = 0.05, 16.0
_LANE_COLOURS = dict(zip(LANES, (ACCENT, WARN, BAD, (0.72, 0.55, 0.95, 1.0)), strict=True))
_CLEAR = (0.0, 0.0, 0.0, 0.0)
_SPAN_STEP = 5.0  # The timeline grows by this many seconds at a time, so that its marks hold still.


def draw(session: Session) -> None:
    """Make the widgets."""
    with session.attempt():
        _transport(session)
    beside(7)
    _breakpoints(session)
    beside(9)
    _recording(session)
    if (replay := session.timeline.replay) and replay.divergence:
        note(f"The recording's {replay.divergence}.", WARN)
    _timeline(session)


def take_step(session: Session) -> None:
    """Pause, and ask for one step."""
    session.paused = session.timeline.clock.step_wanted = True


def _transport(session: Session) -> None:
    timeline, now = session.timeline, session.world.time
    if toggle("Play###play" if session.paused else "Pause###play", session.paused, "Space", width=3.8):
        session.paused = not session.paused
    imgui.same_line()
    if button("Back", "Go to the last moment that was kept."):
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
    chosen = sorted(timeline.breakpoints)
    summary = "Break on..." if not chosen else f"Break on {chosen[0] if len(chosen) == 1 else f'{len(chosen)} states'}"
    if toggle(summary + "###break", bool(chosen), "Pause when an agent enters a state."):
        imgui.open_popup("breakpoints")
    if imgui.begin_popup("breakpoints"):
        _, timeline.selection_only = imgui.checkbox("Only the selected agent", timeline.selection_only)
        for kind in classes_in(session.world):
            if states := [node.label for node in lay_out(kind).diagram.nodes if node.kind == "state"]:
                heading(kind.__name__)
            for state in states:
                if imgui.checkbox(f"{state}##{kind.__name__}", state in chosen)[0]:
                    timeline.breakpoints ^= {state}
        imgui.end_popup()


def _recording(session: Session) -> None:
    timeline = session.timeline
    if timeline.replay and timeline.on_record:
        if button("Leave the recording", "Play on from here as an ordinary world."):
            timeline.leave_recording()
        beside(9)
        imgui.text_colored(DIM, f"step {timeline.replay.step:,} of {timeline.replay.steps:,}")
        return
    _, timeline.keep_tuning = imgui.checkbox("Keep tuning", timeline.keep_tuning)
    explain("Keep what you have tuned when you rewind. Otherwise settings go back with everything else.")
    if timeline.replay:
        beside(10)
        if button("Rejoin the recording"):
            with session.attempt():
                timeline.rejoin_recording()


def _timeline(session: Session) -> None:
    timeline, now, unit = session.timeline, session.world.time, imgui.get_font_size()
    moments = timeline.moments
    start, last = (float(moments[0]), max(float(moments[-1]), now)) if len(moments) else (now, now)
    span = last - start if timeline.on_record else math.ceil((last - start) / _SPAN_STEP) * _SPAN_STEP
    span = span or _SPAN_STEP
    corner, room, canvas = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail(), imgui.get_window_draw_list()
    left, width = corner.x + 4.6 * unit, max(room.x - 4.6 * unit, unit)
    top, lane = corner.y + 1.2 * unit, min(max((room.y - 1.3 * unit) / len(LANES), 0.85 * unit), 1.3 * unit)
    bottom, scale = top + lane * len(LANES), width / span

    imgui.set_cursor_screen_pos((left, corner.y))
    imgui.invisible_button("##timeline", (width, bottom - corner.y))
    if imgui.is_item_active():
        with session.attempt():
            timeline.go_to(start + (imgui.get_mouse_pos().x - left) / scale)
    else:
        explain("Drag to rewind. Playing on from there replaces what came after.")
    canvas.add_rect_filled((left, top), (left + width, bottom), ink(WELL), 3)
    canvas.add_rect_filled((left, top), (left + (last - start) * scale, bottom), ink(TEXT, 0.05), 3)

    bins = max(int(width / 3), 1)
    marks = recent(
        session,
        "marks",
        lambda: [timeline.marks.present(name, start, start + span, bins) for name in LANES],
        span,
        bins,
    )
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (0, 0.15 * lane))
    for number, (name, colour) in enumerate(_LANE_COLOURS.items()):
        canvas.add_text((corner.x, top + (number + 0.5) * lane - unit / 2), ink(colour, 0.9), name)
        imgui.set_cursor_screen_pos((left, top + number * lane))
        with coloured(imgui.Col_.plot_histogram, colour), coloured(imgui.Col_.frame_bg, _CLEAR):
            imgui.plot_histogram(f"##{name}", marks[number], 0, None, 0, 1, (width, lane))
    imgui.pop_style_var()

    head, label = left + (now - start) * scale, f"{now:.2f} s"
    label_width = imgui.calc_text_size(label).x
    label_left = min(max(head - label_width / 2, left), left + width - label_width)
    gap = _tick_gap(5 * unit / scale)
    for tick in range(math.ceil(start / gap), math.floor((start + span) / gap) + 1):
        x = left + (tick * gap - start) * scale
        canvas.add_line((x, top), (x, bottom), ink(TEXT, 0.08))
        if not label_left - 2.5 * unit < x < label_left + label_width + unit / 2 and x < left + width - 2 * unit:
            canvas.add_text((x, corner.y), ink(DIM), f"{tick * gap:g}")
    canvas.add_line((head, top - 0.15 * unit), (head, bottom), ink(TEXT), 2)
    canvas.add_text((label_left, corner.y), ink(TEXT), label)


def _tick_gap(least: float) -> float:
    """The smallest round number that is no less."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)


PANEL = Panel("Time", draw, "bottom")
