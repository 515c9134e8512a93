"""Tools that place things on the ground, and one that takes anything away."""

from typing import Any, ClassVar

import numpy as np

from navai._arguments import Floats
from navai.debug._colours import WHITE
from navai.inspector._commands import change, delete, free_name, toggle_door, why_kept
from navai.inspector._panels._forms import Form, trait_rows
from navai.inspector._panels._tools import SceneTool, StrokeTool, body, metres
from navai.inspector._picking import fixtures, thing_at
from navai.inspector._session import Pointer, Session
from navai.inspector._things import Area, Door, Hazard, Link, Obstacle, Occluder, Placeable, Station
from navai.inspector._things.base import UP, grounded, point_of, points_of, yaw_of
from navai.inspector._widgets import BAD, DIM


class PlacingTool(StrokeTool):
    """Places copies of a thing whose fields are its options. With no name, each gets a number."""

    first: ClassVar[Placeable]

    def __init__(self) -> None:
        self.template: Any = self.first

    def options(self, session: Session) -> None:
        form = Form(session, self.template)
        form.text("name", hint=self._name(session))
        trait_rows(form)
        self.template = form.thing

    def shaped(self, session: Session, start: Floats, end: Floats) -> Placeable:
        """The template, where a stroke puts it."""
        raise NotImplementedError

    def preview(self, session: Session, start: Floats, end: Floats) -> None:
        self.shaped(session, start, end).outline(session.sketch, WHITE)

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        if change(session, None, self.shaped(session, start, end).but(name=self._name(session))):
            session.wanted_panels.add("Properties")

    def _name(self, session: Session) -> str:
        taken = {each.name for each in fixtures(session).things}
        return self.template.name or free_name(self.template.kind.capitalize(), taken)


class BoxTool(PlacingTool):
    """A click gives a box that is as wide as it is high."""

    _height = 0.0

    def options(self, session: Session) -> None:
        super().options(session)
        self._height = metres("Height", self._height or body(session)[1])

    def shaped(self, session: Session, start: Floats, end: Floats) -> Placeable:
        radius, height = body(session)[0], self._height or body(session)[1]
        size = np.maximum(abs(end - start) + UP * height, radius / 2) if (start != end).any() else np.full(3, height)
        box: Placeable = self.template.but(centre=point_of((start + end + UP * height) / 2), size=point_of(size))
        return box


class ObstacleTool(BoxTool):
    hint = "Click to place a crate, or drag out a footprint."
    first = Obstacle()


class OccluderTool(BoxTool):
    hint = "Click or drag to place something that blocks sight, but not the way."
    first = Occluder()


class GroundTool(BoxTool):
    """Its box reaches a little below the ground, so as to hold all of that."""

    def shaped(self, session: Session, start: Floats, end: Floats) -> Placeable:
        return super().shaped(session, start, end).moved(session.world.mesh, -UP * body(session)[0] / 2)


class AreaTool(GroundTool):
    hint = "Drag out ground with a name and a cost of its own."
    first = Area(name="mud", cost=3)


class HazardTool(GroundTool):
    hint = "Click or drag to mark ground that hurts, and that routes go round."
    first = Hazard(damage=10)


class LinkTool(PlacingTool):
    hint = "Drag from one place to another to join them."
    first = Link()

    def shaped(self, session: Session, start: Floats, end: Floats) -> Placeable:
        link: Placeable = self.template.but(points=points_of([start, end]))
        return link

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        if np.array_equal(start, end):
            session.say("A link has two ends: hold the button down, and drag from one to the other.")
        else:
            super().act(session, start, end)


class StationTool(PlacingTool):
    hint = "Click to place something that agents take turns at. Drag to say which way they face."
    first = Station(name="bench")

    def shaped(self, session: Session, start: Floats, end: Floats) -> Placeable:
        ahead = (end - start) * (1, 0, 1)
        facings = points_of([ahead / np.linalg.norm(ahead)]) if ahead.any() else None
        station: Placeable = self.template.but(points=grounded(session.world.mesh, [start]), facings=facings)
        return station


class DoorTool(BoxTool):
    hint = "Drag across a doorway to fit a door. Click a door to open or shut it."
    first = Door()

    def hover(self, session: Session, pointer: Pointer) -> None:
        if pointer.point is not None and (door := _door_near(session, pointer.point)):
            door.outline(session.sketch, WHITE)
            session.sketch.label(door.centre, f"{'Shut' if door.is_open else 'Open'} {door.name}")
        elif pointer.point is not None:
            session.sketch.dot(pointer.point, WHITE)

    def shaped(self, session: Session, start: Floats, end: Floats) -> Placeable:
        radius, height = body(session)[0], self._height or body(session)[1]
        across, middle = (end - start) * (1, 0, 1), (start + end) / 2
        (ground,) = grounded(session.world.mesh, [middle])  # The pointer may be on the jambs, or on top of the wall.
        centre = middle[0], min(start[1], end[1], ground[1]) + height / 2, middle[2]
        size = max(float(np.linalg.norm(across)), radius / 2), height, radius / 2
        yaw = round(yaw_of(across) % 180 - 90, 2)
        door: Placeable = self.template.but(centre=point_of(centre), size=point_of(size), yaw=yaw)
        return door

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        if not np.array_equal(start, end):
            super().act(session, start, end)
        elif door := _door_near(session, start):
            toggle_door(session, door)
        else:
            session.say("To fit a door, hold the button down, and drag from one side of the doorway to the other.")


class EraseTool(SceneTool):
    hint = "Click anything that was placed to delete it."

    def hover(self, session: Session, pointer: Pointer) -> None:
        if thing := thing_at(session, pointer):
            thing.as_seen(session.stage).outline(session.sketch, DIM if why_kept(session, thing) else BAD)

    def press(self, session: Session, pointer: Pointer) -> None:
        if thing := thing_at(session, pointer):
            delete(session, thing)


def _door_near(session: Session, point: Floats) -> Door | None:
    def gap(door: Door) -> float:
        return float(np.linalg.norm(point - np.clip(point, *door.volume().bounds)))

    doors = [each for each in fixtures(session).solids if isinstance(each, Door)]
    near = [
        door for door in doors if np.linalg.norm(point - door.centre) < door.reach + door.size[1] + body(session)[0]
    ]
    return min((door for door in near if gap(door) < 2 * body(session)[0]), key=gap, default=None)
