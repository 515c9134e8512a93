"""Tools that place and remove obstacles and links, and work doors."""

import numpy as np
from imgui_bundle import imgui

import navai
from navai._arguments import Floats
from navai.inspector._edits import AddLink, AddObstacle, Despawn, Remove, SetDoor
from navai.inspector._panels._tools import (
    GAME_S_OWN,
    SceneTool,
    StrokeTool,
    body,
    free_name,
    may_remove,
    metres,
    removable,
)
from navai.inspector._session import Pointer, Session
from navai.inspector._widgets import ACCENT, BAD, WARN, row

_UP = np.array([0.0, 1.0, 0.0])


class ObstacleTool(StrokeTool):
    hint = "Click to place a crate, or drag out a footprint."

    def __init__(self) -> None:
        self._height, self._see_through = 0.0, False

    def options(self, session: Session) -> None:
        self._height = metres("Height", self._height or body(session)[1], "A crate is as wide as it is high.")
        row("See-through", "Whether agents can see through it, as through a fence.")
        self._see_through = imgui.checkbox("##see-through", self._see_through)[1]

    def preview(self, session: Session, start: Floats, end: Floats) -> None:
        session.sketch.box(*self._box(session, start, end), WARN)

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        mesh = session.world.mesh
        name = free_name("Obstacle", {each.name for each in mesh.obstacles})
        centre, size = (each.tolist() for each in self._box(session, start, end))
        session.edit(AddObstacle(name=name, centre=centre, size=size, see_through=self._see_through))

    def _box(self, session: Session, start: Floats, end: Floats) -> tuple[Floats, Floats]:
        radius, height = body(session)[0], self._height or body(session)[1]
        if np.array_equal(start, end):
            return start + _UP * height / 2, np.full(3, height)
        return (start + end + _UP * height) / 2, np.maximum(abs(end - start) + _UP * height, radius / 2)


class LinkTool(StrokeTool):
    hint = "Drag from one place to another to join them."

    def __init__(self) -> None:
        self._both_ways, self._single_file = True, False

    def options(self, session: Session) -> None:
        row("Both ways")
        self._both_ways = imgui.checkbox("##both ways", self._both_ways)[1]
        row("Single file", "Whether only one agent may be on it at a time, as on a ladder.")
        self._single_file = imgui.checkbox("##single file", self._single_file)[1]

    def preview(self, session: Session, start: Floats, end: Floats) -> None:
        session.sketch.line([start, end], ACCENT)
        for point in (start, end):
            session.sketch.dot(point, ACCENT)

    def act(self, session: Session, start: Floats, end: Floats) -> None:
        if np.array_equal(start, end):
            session.say("A link has two ends: hold the button down, and drag from one to the other.")
            return
        mesh = session.world.mesh
        name = free_name("Link", {each.name for each in mesh.links})
        edit = AddLink(
            name=name,
            start=start.tolist(),
            end=end.tolist(),
            bidirectional=self._both_ways,
            single_file=self._single_file,
        )
        if session.edit(edit) and (problem := mesh.links[-1].problem):
            session.say(f"{name} did not attach: {problem}.")


class DoorTool(SceneTool):
    hint = "Click a door, or its doorway, to open or shut it."

    def hover(self, session: Session, pointer: Pointer) -> None:
        if door := _door_at(session, pointer):
            low, high = door.volume.bounds
            session.sketch.box((low + high) / 2, high - low, ACCENT)
            session.sketch.label(door.volume.centre, f"{'Shut' if door.is_open else 'Open'} {door.name}")

    def press(self, session: Session, pointer: Pointer) -> None:
        if door := _door_at(session, pointer):
            session.edit(SetDoor.toggling(door))


class EraseTool(SceneTool):
    hint = "Click an agent, the foot of an obstacle or the end of a link to remove it."

    def hover(self, session: Session, pointer: Pointer) -> None:
        found = _removable(session, pointer)
        if isinstance(found, navai.Agent):
            session.sketch.ring(found.position, 1.5 * found.radius, BAD)
        elif isinstance(found, navai.Link):
            session.sketch.line([found.start, found.end], BAD, 5)
        elif found:
            low, high = found.volume.bounds
            session.sketch.box((low + high) / 2, high - low, BAD)

    def press(self, session: Session, pointer: Pointer) -> None:
        found = _removable(session, pointer)
        if isinstance(found, navai.Agent):
            session.edit(Despawn(agents=session.edits.numbers(session.stage, found)))
        elif found:
            session.edit(Remove.of(found))
        elif pointer.agent is not None:
            session.say(GAME_S_OWN)


def _gap(point: Floats, volume: navai.Volume) -> float:
    return float(np.linalg.norm(point - np.clip(point, *volume.bounds)))


def _door_at(session: Session, pointer: Pointer) -> navai.Door | None:
    if (point := pointer.point) is None:
        return None
    door = min(session.world.mesh.doors, key=lambda door: _gap(point, door.volume), default=None)
    return door if door and _gap(point, door.volume) < body(session)[1] else None


def _removable(session: Session, pointer: Pointer) -> navai.Agent | navai.Obstacle | navai.Link | None:
    """The level's own obstacles and links are not offered, nor is anything of a game's."""
    if pointer.agent is not None:
        agents = session.world.agents
        return next(iter(removable(session, agents[agents.id == pointer.agent.id])), None)
    if (point := pointer.point) is None:
        return None
    mesh, reach = session.world.mesh, body(session)[1] / 2
    gaps: dict[navai.Obstacle | navai.Link, float] = {each: _gap(point, each.volume) for each in mesh.obstacles}
    gaps |= {each: float(np.linalg.norm([each.start - point, each.end - point], axis=1).min()) for each in mesh.links}
    near = [each for each, gap in gaps.items() if gap < reach and may_remove(session, each)]
    return min(near, key=gaps.__getitem__, default=None)
