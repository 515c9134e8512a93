"""Selecting things with the mouse, and moving, turning and reshaping them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui

from navai._arguments import Floats
from navai.debug._colours import AMBER, WHITE
from navai.inspector._commands import NOTCH, change, is_selected, selected, why_fixed
from navai.inspector._kinds import CROWD
from navai.inspector._lens import Lens
from navai.inspector._picking import nearest_point, thing_at
from navai.inspector._session import Pointer, Session, Sight, Tool
from navai.inspector._things import Area, Cast, Hazard, Occluder, Placeable, Route, Station
from navai.inspector._things.base import UP, point_of, spun, yaw_of

Drag = Callable[[Pointer], Placeable | None]
"""What a thing would become if the button came up now; None while the mouse is over nothing."""

_FAINT = (*AMBER[:3], 0.5)
_KNOB = -1


@dataclass
class Preview:
    """What the selection is about to become, as it is to be drawn in this frame."""

    thing: Placeable | None = None


class Selecting(Tool):
    """What the left button does when there is no other tool. A drag that takes hold of nothing turns the camera."""

    def __init__(self, lens: Lens, turn_camera: Callable[[float, float], None]) -> None:
        self._lens, self._turn_camera, self._dragged = lens, turn_camera, False
        self._thing: Placeable | None = None
        self._becomes: Placeable | None = None
        self._drag: Drag | None = None

    def hover(self, session: Session, pointer: Pointer) -> None:
        chosen = selected(session)
        if chosen and (grip := _grip_at(session, chosen, pointer.sight)):
            session.sketch.dot(grip[1], WHITE, 9)
            imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
        elif (thing := thing_at(session, pointer)) and not is_selected(session, thing):
            (seen := thing.as_seen(session.stage)).outline(session.sketch, WHITE)
            session.sketch.label(_label_point(seen, pointer), thing.title, WHITE)

    def press(self, session: Session, pointer: Pointer) -> None:
        self._dragged, self._becomes, self._drag = False, None, None
        chosen = selected(session)
        if chosen and (grip := _grip_at(session, chosen, pointer.sight)):
            self._thing = chosen
            self._drag = self._turning(session, chosen) if grip[0] == _KNOB else self._reshaping(session, chosen, *grip)
            return
        self._thing = thing = thing_at(session, pointer)
        if thing and not why_fixed(session, thing, *thing.PLACE) and _may_grab(session, thing):
            self._drag = self._moving(session, thing, pointer)

    def drag(self, session: Session, pointer: Pointer) -> None:
        if not (self._dragged or imgui.is_mouse_dragging(imgui.MouseButton_.left)):
            return
        if self._drag and not self._dragged:
            select(session, self._thing)
        self._dragged = True
        if self._drag:
            session.state(Preview).thing = self._becomes = self._drag(pointer) or self._becomes
        else:
            self._turn_camera(*imgui.get_io().mouse_delta)

    def release(self, session: Session, pointer: Pointer) -> None:
        if not self._dragged:
            select(session, self._thing)
        elif self._drag and self._thing and (new := self._drag(pointer) or self._becomes):
            change(session, self._thing, new)

    def _moving(self, session: Session, thing: Placeable, pointer: Pointer) -> Drag:
        seen = thing.as_seen(session.stage)
        is_wide = isinstance(thing, Route | Area | Hazard) and pointer.point is not None
        shift = self._following(session, pointer.point if is_wide and pointer.point is not None else seen.foot)
        return lambda _: None if (offset := shift()) is None else seen.moved(session.world.mesh, offset)

    def _reshaping(self, session: Session, thing: Placeable, handle: int, point: Floats) -> Drag:
        shift = self._following(session, point)
        return lambda _: (
            None if (offset := shift()) is None else thing.reshaped(session.world.mesh, handle, point + offset)
        )

    def _turning(self, session: Session, thing: Placeable) -> Drag:
        foot = thing.as_seen(session.stage).foot

        def turned(pointer: Pointer) -> Placeable | None:
            sight = pointer.sight
            if sight is None or (rise := foot[1] - sight.origin[1]) * sight.direction[1] <= 0:
                return None
            heading = yaw_of(sight.origin + sight.direction * rise / sight.direction[1] - foot)
            notch = NOTCH if pointer.shift else 1
            return thing.turned(session.world.mesh, round(heading / notch) * notch - thing.heading)

        return turned

    def _following(self, session: Session, point: Floats) -> Callable[[], Floats | None]:
        """How far the ground under a point has been dragged. Unless hidden, it keeps its place by the mouse."""
        lens, unit = self._lens, session.sketch.unit
        below = session.world.mesh.level.raycast(point + UP * unit, -UP)
        start = np.array(below.point) if below.hit else point
        beside = lens.pixel_of(start) - lens.mouse
        if (seen := lens.ground(session, lens.mouse + beside)) is None or math.dist(seen, start) > unit:
            beside = np.zeros(2)
        return lambda: None if (now := lens.ground(session, lens.mouse + beside)) is None else (now - start).round(2)


def select(session: Session, thing: Placeable | None) -> None:
    """Select a thing for the user, and show its properties. An agent's wait behind its tuning, unless editing."""
    session.chosen = thing
    if thing and (not isinstance(thing, Cast) or session.state(Editing).scene_shown):
        session.wanted_panels.add("Properties")


class Editing:
    """When the Scene panel was last drawn."""

    frame = -math.inf

    @property
    def scene_shown(self) -> bool:
        return imgui.get_frame_count() - self.frame <= 1


def mark_selection(session: Session) -> None:
    """Outline the selection, with its handles; or what it is about to become."""
    sketch, preview = session.sketch, session.state(Preview)
    becomes, preview.thing = preview.thing, None
    if (thing := selected(session)) is None:
        return
    seen = thing.as_seen(session.stage)
    seen.outline(sketch, _FAINT if becomes else AMBER)
    if becomes:
        if isinstance(becomes, Cast) and isinstance(thing, Cast) and becomes.points == thing.points:
            becomes = becomes.as_seen(session.stage)
        becomes.outline(sketch, WHITE)
        if not isinstance(becomes, Route):
            sketch.label(_label_point(becomes), _difference(seen, becomes))
        return
    if not isinstance(thing, Cast | Station | Hazard):  # Those have labels already.
        if not any(text.endswith(thing.title) for *_, text in sketch.labels):  # A tool may have named it.
            sketch.label(_label_point(thing), thing.title)
    elif isinstance(thing, Cast) and not thing.external and math.dist(seen.foot, thing.foot) > 2 * thing.reach:
        sketch.ring(thing.foot + UP * 0.1 * sketch.unit, thing.reach, _FAINT)
        sketch.label(thing.foot, "starts here", AMBER)
    if session.tool is None and (grips := _grips(session, thing)):
        sketch.ring(seen.foot + UP * 0.1 * sketch.unit, math.dist(grips[_KNOB][::2], seen.foot[::2]), _FAINT)
        for number, point in grips.items():
            adds = isinstance(thing, Route) and number >= len(thing.points)
            sketch.dot(point, AMBER if number == _KNOB else WHITE, 7 if number == _KNOB else 3 if adds else 5)


def _grips(session: Session, thing: Placeable) -> dict[int, Floats]:
    """Its handles by their numbers, and the knob that turns it."""
    if why_fixed(session, thing, *thing.PLACE):
        return {}
    unit = session.sketch.unit
    knob = thing.as_seen(session.stage).foot + spun((0, 0.1 * unit, thing.reach + 2.5 * unit), thing.heading)
    return {_KNOB: knob} | {number: np.array(point) for number, point in enumerate(thing.handles)}


def _grip_at(session: Session, thing: Placeable, sight: Sight | None) -> tuple[int, Floats] | None:
    """From far off, those that would cover the thing itself are passed over."""
    if sight is None:
        return None
    foot = thing.as_seen(session.stage).foot
    clear = 2 * (sight.width + sight.spread * math.dist(sight.origin, foot))
    grips = {number: point for number, point in _grips(session, thing).items() if math.dist(point, foot) > clear}
    index = nearest_point(sight, list(grips.values()))
    return None if index is None else list(grips.items())[index]


def _may_grab(session: Session, thing: Placeable) -> bool:
    """What covers much of the view must be selected first, or there would be nowhere to drag to turn the camera."""
    in_crowd = isinstance(thing, Cast) and len(session.world.agents) > CROWD
    return not (in_crowd or isinstance(thing, Route | Area | Hazard | Occluder)) or is_selected(session, thing)


def _label_point(thing: Placeable, pointer: Pointer | None = None) -> Floats:
    if isinstance(thing, Route):
        return pointer.point if pointer and pointer.point is not None else np.array(thing.points[0])
    height = 1.4 * thing.body[1] if isinstance(thing, Cast) else getattr(thing, "size", (0, 0, 0))[1]
    above: Floats = thing.foot + UP * height
    return above


def _difference(old: Placeable, new: Placeable) -> str:
    if (size := getattr(new, "size", None)) != getattr(old, "size", None) and isinstance(size, tuple):
        return " x ".join(f"{each:.2f}" for each in size) + " m"
    if math.dist(old.foot, new.foot) < 0.02 and old.heading != new.heading:
        return f"{new.heading:.0f} degrees"
    return ", ".join(f"{each:.2f}" for each in point_of(new.foot))
