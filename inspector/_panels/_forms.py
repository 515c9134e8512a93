"""Rows of widgets for a thing's fields: in the Properties panel, and as a tool's options."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from imgui_bundle import imgui

from navai.inspector._commands import walking, why_fixed
from navai.inspector._session import Session
from navai.inspector._things import Area, Cast, Door, Hazard, Link, Loop, Obstacle, Occluder, Route, Solid, Station
from navai.inspector._things.base import grounded, point_of
from navai.inspector._things.solids import THINNEST
from navai.inspector._widgets import button, choice, explain, heading, listed, row, words
from navai.scenario import behaviour_classes

NONE = "(none)"
_OWN_LOOP = "(its own loop)"
_CLAMPED = imgui.SliderFlags_.always_clamp
_LONGEST, _FURTHEST = 1e6, 1e5


def behaviour_names(session: Session) -> list[str]:
    """Those in the scene, and then every class that has been imported."""
    return [*{**session.stage.behaviours, **behaviour_classes()}, NONE]


def names_in(text: str) -> frozenset[str]:
    """Those that were typed with commas between."""
    return frozenset(filter(None, map(str.strip, text.split(","))))


class Form:
    """Its widgets replace `thing` with a changed copy.

    Args:
        placed: What the scene holds now, which says what may be changed; None for a tool's options.
    """

    def __init__(self, session: Session, thing: Any, placed: Any = None) -> None:
        self.session, self.thing, self._placed = session, thing, placed

    def set(self, **values: Any) -> None:
        self.thing = self.thing.but(**values)

    @contextmanager
    def row(self, label: str, tooltip: str, *fields: str) -> Iterator[str]:
        """Gives a label for the widget, which is greyed if those fields cannot be changed."""
        reason = self._placed and why_fixed(self.session, self._placed, *fields)
        row(label, reason or tooltip)
        imgui.begin_disabled(bool(reason))
        yield f"##{'its' if self._placed else 'new'} {label.lower()}"
        imgui.end_disabled()
        explain(reason or tooltip)

    def text(self, field: str, tooltip: str = "", parse: Callable[[str], Any] = str.strip, hint: str = "") -> None:
        value = getattr(self.thing, field)
        with self.row(words(field), tooltip, field) as label:
            shown = ", ".join(sorted(value)) if isinstance(value, frozenset) else value or ""
            changed, typed = imgui.input_text_with_hint(label, hint, shown)
            if changed:
                self.set(**{field: parse(typed)})

    def flag(self, field: str, tooltip: str = "", title: str = "") -> None:
        with self.row(title or words(field), tooltip, field) as label:
            self.set(**{field: imgui.checkbox(label, getattr(self.thing, field))[1]})

    def number(self, field: str, unit: str, tooltip: str = "", *, least: float = 0.0, none: str = "") -> None:
        """With words for `none`, zero stands for that."""
        value = getattr(self.thing, field)
        with self.row(words(field), tooltip + (f" 0 is {none}." if none else ""), field) as label:
            form, speed = none if value is None else f"%.4g {unit}", max((value or 0) / 100, 0.02)
            changed, value = imgui.drag_float(label, value or 0, speed, least, _LONGEST, form, _CLAMPED)
            if changed:
                self.set(**{field: (round(value, 3) or None) if none else round(value, 3)})

    def span(self, field: str, tooltip: str) -> None:
        with self.row(words(field), tooltip, field) as label:
            old = getattr(self.thing, field)
            changed, new = imgui.drag_float2(label, list(old), 0.05, 0, _LONGEST, "%.4g s", _CLAMPED)
            if changed:
                low, high = (round(each, 2) for each in new)
                self.set(**{field: (low, max(low, high)) if low != round(old[0], 2) else (min(low, high), high)})

    def point(self, title: str, point: Any, field: str, tooltip: str = "", least: float = -_FURTHEST) -> Any:
        """Three lengths. Returns them if they were changed."""
        with self.row(title, tooltip, field) as label:
            changed, new = imgui.drag_float3(label, list(point), 0.02, least, _FURTHEST, "%.2f", _CLAMPED)
        # ImGui works in single precision, which must not shift the two that were left alone.
        return np.where(np.array(point, np.float32) == np.array(new, np.float32), point, new) if changed else None

    def option(
        self, field: str, current: str, options: Sequence[str], tooltip: str = "", title: str = ""
    ) -> str | None:
        """Returns another, if that was chosen."""
        with self.row(title or words(field), tooltip, field) as label:
            chosen = choice(label, current, options)
        return None if chosen == current else chosen


def place_rows(form: Form) -> None:
    """Where it is, which way it is turned, and how large."""
    thing, mesh = form.thing, form.session.world.mesh
    field = "centre" if isinstance(thing, Solid) else "points"
    tooltip = "Where it starts." if isinstance(thing, Cast) else "The middle of its foot."
    if (foot := form.point("Position", thing.foot, field, tooltip)) is not None:
        form.thing = thing.moved(mesh, foot - thing.foot)
    with form.row("Heading", "Its turn about the upright, from +Z.", *thing.PLACE) as label:
        changed, heading = imgui.drag_float(label, round(thing.heading, 1) + 0.0, 0.5, 0, 0, "%.1f degrees")
        if changed:
            form.thing = thing.turned(mesh, heading - thing.heading)
    if isinstance(thing, Solid) and (size := form.point("Size", thing.size, "size", least=THINNEST)) is not None:
        form.set(size=point_of(size), centre=point_of(np.add(thing.foot, (0, size[1] / 2, 0))))


def trait_rows(form: Form) -> None:
    """All but its name and its place."""
    match form.thing:
        case Cast():
            _agent(form)
        case Obstacle():
            form.flag("see_through", "Whether agents can see through it, as through a fence.", "See-through")
        case Occluder():
            form.flag("solid", "Whether it stops shots as well as sight.")
        case Area():
            form.number("cost", "", "What a metre of any area of this name counts as.", none="as it is")
        case Hazard():
            form.number("damage", "a second", "The health that it takes from each who is in it.")
            form.number("seconds", "s", "How long it lasts, from the scene's start.", none="for ever")
        case Door():
            _door(form)
        case Link():
            form.flag("bidirectional", title="Both ways")
            form.flag("single_file", "Whether only one agent may be on it at a time, as on a ladder.")
            form.flag("enabled", "Whether routes may use it.")
            form.number("cost", "m", "What taking it counts as.", none="its length")
            form.number("duration", "s", "How long an agent takes over it.", none="as walking")
        case Station():
            form.span("duration", "The shortest and longest turn.")
            form.text("activity", "What its users are said to be doing.", hint=form.thing.name)


def part_rows(form: Form) -> None:
    """A route's points, or a station's places."""
    thing, mesh = form.thing, form.session.world.mesh
    if isinstance(thing, Route):
        for index in listed("Points", range(len(thing.points))):
            _route_point(form, index)
    elif isinstance(thing, Station):
        heading("Places")
        with form.row("Count", "How many can use it at once. Drag each in the view.", "points") as label:
            changed, count = imgui.slider_int(label, len(thing.points), 1, 12, "%d", _CLAMPED)
        if changed:
            form.thing = with_places(form.session, thing, count)
    elif isinstance(thing, Link):
        for index, title in enumerate(("Start", "End")):
            if (point := form.point(title, thing.points[index], "points")) is not None:
                form.thing = thing.reshaped(mesh, index, point)


def with_places(session: Session, station: Station, count: int) -> Station:
    """A station with fewer places, or with more in a row beside its last."""
    side = np.cross((station.facings or [(0, 0, 1)])[-1], (0, 2.5 * session.sketch.unit, 0))
    more = [station.points[-1] + side * (step + 1) for step in range(count - len(station.points))]
    points = [*station.points[:count], *(grounded(session.world.mesh, more) if more else ())]
    return station.but(
        points=points, facings=station.facings and [*station.facings, *station.facings[-1:] * count][:count]
    )


def _route_point(form: Form, index: int) -> None:
    points, stops = form.thing.points, form.thing.stops
    changed, stop = imgui.checkbox(f"Stop###stop {index}", stops[index]) if index < len(stops) else (False, False)
    explain("Whether those who walk it pause here.")
    if changed:
        form.set(stops=[*stops[:index], stop, *stops[index + 1 :]])
    imgui.same_line()
    if button(f"Remove##point {index}", enabled=len(points) > 1):
        form.set(points=points[:index] + points[index + 1 :], stops=stops[:index] + stops[index + 1 :])
    for point in points[index : index + 1]:
        imgui.same_line()
        imgui.text(", ".join(f"{each:.2f}" for each in point))
        if imgui.is_mouse_hovering_rect(
            (imgui.get_window_pos().x, imgui.get_item_rect_min().y), imgui.get_item_rect_max()
        ):
            form.session.sketch.dot(point, size=10)


def _door(form: Form) -> None:
    form.flag("is_open", "Whether it starts open.", "Open")
    form.text("opens_for", "The teams that open it for themselves, with commas between.", names_in, "no team")
    form.text("key", "What an agent needs among its keys to open it.", lambda text: text.strip() or None, "none")
    form.number("opening_time", "s", "How long an agent takes to open it.")
    form.number("shuts_after", "s", "Once opened, the time with nobody near until it shuts.", none="never")
    form.flag("see_through", "Whether agents can see through it when it is shut.", "See-through")


def _agent(form: Form) -> None:
    session, cast = form.session, form.thing
    stage, sizes = session.stage, session.world.mesh.sizes
    if cast.kind == "agent":
        if name := form.option("behaviour", cast.behaviour or NONE, behaviour_names(session)):
            known = stage.behaviours.get(name)
            kind = None if name == NONE else name if known is None else Cast.class_of(known)
            form.set(behaviour=kind and name, behaviour_class=kind)
        if len(sizes) > 1 and (size := form.option("size", cast.size, list(sizes))):
            points = grounded(session.world.mesh.of_size(size), cast.points)
            form.set(size=size, points=points, body=(sizes[size].agent_radius, sizes[size].agent_height))
    form.text("team", "Agents sense the teams that theirs is hostile to.")
    form.text("keys", "The keys that it carries, with commas between.", names_in, "none")
    if cast.external:
        return
    walked = [name for name, route in stage.routes.items() if cast.loop and cast.loop.describes(route)]
    current = walked[0] if walked else _OWN_LOOP if cast.loop else NONE
    if name := form.option("loop", current, list(dict.fromkeys([NONE, current, *stage.routes])), title="Patrol"):
        form.thing = walking(form.thing, None if name == NONE else Loop.of(stage.routes[name]))
    if cast.loop:
        form.span("pause", "The shortest and longest wait at each stop.")
