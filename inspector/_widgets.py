"""Small pieces that the panels share. Sizes follow the font's, so they suit any display."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

from imgui_bundle import imgui

from navai.debug._colours import AMBER, GREEN, RED, Rgba

TEXT: Rgba = (0.93, 0.94, 0.96, 1.0)
DIM: Rgba = (0.60, 0.64, 0.71, 1.0)
ACCENT: Rgba = (0.33, 0.66, 1.0, 1.0)
GOOD, WARN, BAD = GREEN, AMBER, RED
GRAB: Rgba = (0.33, 0.66, 1.0, 0.38)  # Faint enough to read a slider's value through.
WELL: Rgba = (0.0, 0.0, 0.0, 0.25)
CONTROL = "Cmd" if sys.platform == "darwin" else "Ctrl"

_T = TypeVar("_T")
_LABEL_SHARE = 0.5
_CHOSEN: Rgba = (0.18, 0.42, 0.74, 1.0)


@lru_cache(512)
def packed_colour(colour: tuple[float, ...], opacity: float = 1.0) -> int:
    """A colour as draw lists take it."""
    return imgui.color_convert_float4_to_u32([*colour[:3], opacity * (colour[3] if len(colour) > 3 else 1)])


def elided(text: str, room: float) -> str:
    """Text cut short, if need be, to fit a width in pixels."""
    width = imgui.calc_text_size(text).x
    return text if width <= room else text[: max(int(len(text) * room / max(width, 1)) - 2, 1)] + "..."


def literal(text: str) -> str:
    """A name as part of a widget's label, in which ImGui would hide whatever follows "##"."""
    return re.sub("#(?=#|$)", "#\N{ZERO WIDTH SPACE}", text) if "#" in text else text


def row(label: str, tooltip: str = "", colour: Rgba | None = None) -> None:
    """Put a label on the left. The next widget fills the right."""
    start = imgui.get_cursor_pos_x()
    split = max((start + imgui.get_content_region_avail().x) * _LABEL_SHARE, start)
    imgui.align_text_to_frame_padding()
    if colour:
        imgui.text_colored(colour, elided(label, split - start))
    else:
        imgui.text(elided(label, split - start))
    explain(tooltip)
    imgui.same_line(split)
    imgui.set_next_item_width(-1)


def fact(label: str, value: str, colour: Rgba | None = None) -> None:
    """A dim label, and a value beside it."""
    imgui.text_colored(DIM, label)
    imgui.same_line(max(6.5 * imgui.get_font_size(), imgui.get_item_rect_size().x + 1.2 * imgui.get_font_size()))
    note(value, colour or TEXT)


def explain(tooltip: str) -> None:
    """Give the last widget a tooltip, if there are any words for one."""
    if tooltip and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(24 * imgui.get_font_size())
        imgui.text(tooltip)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()


def beside(width: float) -> None:
    """Stay on the same line, if there is room for something so many font sizes wide."""
    imgui.same_line()
    if imgui.get_content_region_avail().x < width * imgui.get_font_size():
        imgui.new_line()


def heading(text: str) -> None:
    """Begin a section."""
    imgui.separator_text(literal(text))


def listed(title: str, things: Sequence[_T]) -> Iterator[_T]:
    """A heading, if there are any, and then each whose line is in view."""
    if not things:
        return
    heading(title)
    imgui.push_id(title)
    clipper = imgui.ListClipper()
    clipper.begin(len(things), imgui.get_frame_height_with_spacing())
    while clipper.step():
        for index in range(clipper.display_start, clipper.display_end):
            imgui.push_id(index)
            yield things[index]
            imgui.pop_id()
    imgui.pop_id()


def note(text: str, colour: Rgba = DIM) -> None:
    """Wrapped text."""
    imgui.push_style_color(imgui.Col_.text, colour)
    imgui.text_wrapped(text)
    imgui.pop_style_color()


def button(label: str, tooltip: str = "", *, enabled: bool = True, width: float = 0.0) -> bool:
    """Whether it was clicked. Its width is in font sizes, and by default fits the label."""
    imgui.begin_disabled(not enabled)
    clicked = imgui.button(label, (width * imgui.get_font_size(), 0))
    imgui.end_disabled()
    explain(tooltip)
    return clicked


def toggle(label: str, on: bool, tooltip: str = "", *, width: float = 0.0) -> bool:
    """A button that is lit while `on`. Returns whether it was clicked."""
    if not on:
        return button(label, tooltip, width=width)
    with coloured(imgui.Col_.button, _CHOSEN):
        return button(label, tooltip, width=width)


def choice(label: str, current: str, options: Sequence[str]) -> str:
    """A drop-down list. Returns what is chosen now."""
    changed, index = imgui.combo(
        label, options.index(current) if current in options else -1, list(map(literal, options))
    )
    return options[index] if changed else current


def bar(fraction: float, text: str, colour: Rgba) -> None:
    """A bar across the rest of the line, with words on it."""
    corner, width, height = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x, imgui.get_font_size()
    canvas, bottom = imgui.get_window_draw_list(), corner.y + height + 2
    canvas.add_rect_filled(corner, (corner.x + width, bottom), packed_colour(WELL), 3)
    if fraction > 0:
        canvas.add_rect_filled(corner, (corner.x + width * min(fraction, 1), bottom), packed_colour(colour, 0.55), 3)
    canvas.add_text((corner.x + 0.4 * height, corner.y + 1), packed_colour(TEXT), text)
    imgui.dummy((width, height + 2))


def swatch(colour: tuple[float, ...], text: str) -> None:
    """A dot of colour, and what it stands for."""
    corner, size = imgui.get_cursor_screen_pos(), imgui.get_font_size()
    centre = (corner.x + 0.3 * size, corner.y + 0.55 * size)
    imgui.get_window_draw_list().add_circle_filled(centre, 0.27 * size, packed_colour(colour[:3]))
    imgui.set_cursor_screen_pos((corner.x + 0.9 * size, corner.y))
    imgui.text(text)


@contextmanager
def coloured(part: int, colour: Rgba) -> Iterator[None]:
    """Change one of the style's colours for the widgets inside."""
    imgui.push_style_color(part, colour)
    yield
    imgui.pop_style_color()


def words(name: str) -> str:
    """An identifier as a label."""
    return name.replace("_", " ").capitalize()


def place(point: Sequence[float]) -> str:
    """A point, to the decimetre."""
    return ", ".join(f"{round(value, 1) + 0:.1f}" for value in point)
