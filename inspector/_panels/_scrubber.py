"""The timeline: events in lanes, a ruler, and a head to drag."""

import math
from dataclasses import dataclass

from imgui_bundle import imgui

from navai.debug._colours import LIME, TEAL, VIOLET
from navai.inspector._cache import cached
from navai.inspector._history import LANES
from navai.inspector._panels._leaves import history_of
from navai.inspector._session import Session
from navai.inspector._widgets import ACCENT, BAD, DIM, TEXT, WARN, WELL, coloured, explain, packed_colour

NO_PAST = "This program keeps no past, so it cannot be rewound."

_LANE_COLOURS = dict(zip(LANES, (ACCENT, LIME, WARN, BAD, TEAL, VIOLET), strict=True))
_CLEAR = (0.0, 0.0, 0.0, 0.0)
_SPAN_STEP = 5.0  # The timeline grows by this many seconds at a time, so that its marks hold still.
_NAMES, _RULER = 4.6, 1.2  # In font sizes: the room beside the lanes, and above them.


@dataclass(frozen=True)
class Strip:
    """The lanes' box in pixels, and the seconds that it stands for."""

    left: float
    top: float
    width: float
    height: float
    start: float
    span: float

    def x(self, time: float) -> float:
        """Where a time falls."""
        return self.left + (time - self.start) / self.span * self.width


def draw_scrubber(session: Session) -> None:
    """Fill what is left of the panel."""
    timeline, now, unit = session.timeline, session.world.time, imgui.get_font_size()
    start, last = timeline.extent
    span = last - start if timeline.on_record else math.ceil((last - start) / _SPAN_STEP) * _SPAN_STEP
    corner, room, canvas = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail(), imgui.get_window_draw_list()
    left, top, width = corner.x + _NAMES * unit, corner.y + _RULER * unit, max(room.x - _NAMES * unit, unit)
    height = min(max(room.y - _RULER * unit - 2, 0.85 * unit * len(LANES)), 1.3 * unit * len(LANES))
    strip = Strip(left, top, width, height, start, span if span > 0 else _SPAN_STEP)

    imgui.set_cursor_screen_pos((left, corner.y))
    imgui.invisible_button("##timeline", (width, _RULER * unit + height))
    if not timeline.rewinds:
        explain(NO_PAST)
    elif imgui.is_item_active():
        with session.attempt():
            timeline.go_to(start + (imgui.get_mouse_pos().x - left) / width * strip.span)
    else:
        explain("Drag to rewind. Playing on from there replaces what came after.")
    canvas.add_rect_filled((left, top), (left + width, top + height), packed_colour(WELL), 3)
    canvas.add_rect_filled((left, top), (strip.x(last), top + height), packed_colour(TEXT, 0.05), 3)
    _lanes(session, strip)
    _own_steps(session, strip)
    _ruler(strip, now)


def _lanes(session: Session, strip: Strip) -> None:
    """Each is a histogram, so that ImGui and not Python loops over its marks."""
    marks, unit, lane = session.timeline.marks, imgui.get_font_size(), strip.height / len(LANES)
    start, end, bins = strip.start, strip.start + strip.span, max(int(strip.width / 3), 1)
    rows = cached(session, "marks", lambda: [marks.present(name, start, end, bins) for name in LANES], strip)
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (0, 0.15 * lane))
    with coloured(imgui.Col_.frame_bg, _CLEAR):
        for number, (name, colour) in enumerate(_LANE_COLOURS.items()):
            top = strip.top + number * lane
            imgui.get_window_draw_list().add_text(
                (strip.left - _NAMES * unit, top + (lane - unit) / 2), packed_colour(colour), name
            )
            imgui.set_cursor_screen_pos((strip.left, top))
            with coloured(imgui.Col_.plot_histogram, colour):
                imgui.plot_histogram(f"##{name}", rows[number], 0, None, 0, 1, (strip.width, lane))
    imgui.pop_style_var()


def _own_steps(session: Session, strip: Strip) -> None:
    """The selection's marks in the lane for trees, over everybody's."""
    lane, canvas = strip.height / len(LANES), imgui.get_window_draw_list()
    top = strip.top + list(LANES).index("tree") * lane
    for step in history_of(session, session.selection) if session.selection else ():
        if (x := strip.x(step.time)) >= strip.left:
            canvas.add_line((x, top - 1), (x, top + lane + 1), packed_colour(BAD if step.failed else TEXT), 2)


def _ruler(strip: Strip, now: float) -> None:
    canvas, unit, head, label = imgui.get_window_draw_list(), imgui.get_font_size(), strip.x(now), f"{now:.2f} s"
    above, right, bottom = strip.top - _RULER * unit, strip.left + strip.width, strip.top + strip.height
    label_width = imgui.calc_text_size(label).x
    label_left = min(max(head - label_width / 2, strip.left), right - label_width)
    gap = _tick_gap(5 * unit * strip.span / strip.width)
    for tick in range(math.ceil(strip.start / gap), math.floor((strip.start + strip.span) / gap) + 1):
        x = strip.x(tick * gap)
        canvas.add_line((x, strip.top), (x, bottom), packed_colour(TEXT, 0.08))
        if not label_left - 2.5 * unit < x < label_left + label_width + unit / 2 and x < right - 2 * unit:
            canvas.add_text((x, above), packed_colour(DIM), f"{tick * gap:g}")
    canvas.add_line((head, strip.top - 0.15 * unit), (head, bottom), packed_colour(TEXT), 2)
    canvas.add_text((label_left, above), packed_colour(TEXT), label)


def _tick_gap(least: float) -> float:
    """The smallest round number that is no less."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
