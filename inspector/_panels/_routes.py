"""Drawing patrol routes, and handing them out."""

import numpy as np
from imgui_bundle import imgui

import navai
from navai.debug._colours import AMBER, WHITE
from navai.inspector._commands import change, free_name, walking
from navai.inspector._edits import Edit
from navai.inspector._panels._tools import SceneTool, body
from navai.inspector._session import Pointer, Session
from navai.inspector._things import Cast, Route
from navai.inspector._things.base import point_of
from navai.inspector._widgets import button, note


class RouteTool(SceneTool):
    hint = "Click out a loop, with Shift for a stop, and end on its first point. Or drag a point of any route."

    def __init__(self) -> None:
        self._loop = Route()
        self._held: tuple[Route, int, Route] | None = None

    def options(self, session: Session) -> None:
        loop = self._loop
        if button("Finish", "Close the loop.", enabled=bool(loop.points)):
            self._finish(session)
        imgui.same_line()
        if button("Undo a point", enabled=bool(loop.points)):
            self._loop = loop.but(points=loop.points[:-1], stops=loop.stops[:-1])
        agent = session.selection
        note(f"Agent {agent.id} will walk it." if agent else "Select an agent first to have it walk the route.")

    def follow(self, session: Session) -> None:
        """While it is held, mark every route's points. Once it is put down, forget a loop that was not finished."""
        if session.tool is not self:
            self._loop = Route()
            return
        for route in _named(session):
            route.outline(session.sketch, WHITE)
            session.sketch.label(route.points[0], route.name)
        if self._loop.points:
            self._loop.outline(session.sketch, AMBER)

    def hover(self, session: Session, pointer: Pointer) -> None:
        if pointer.point is not None and self._loop.points:
            session.sketch.line(np.vstack([self._loop.points[-1], pointer.point]), AMBER, 1.5)

    def press(self, session: Session, pointer: Pointer) -> None:
        self._held, reach, loop = None, body(session)[1] / 3, self._loop
        if (point := pointer.point) is None:
            return
        if loop.points and np.linalg.norm(loop.points[0] - point) < reach:
            self._finish(session)
            return
        for route in () if loop.points else _named(session):
            if (gaps := np.linalg.norm(route.points - point, axis=1)).min() < reach:
                self._held = route, int(gaps.argmin()), route
                return
        point = session.world.mesh.nearest(point).point.round(2)
        self._loop = loop.but(points=[*loop.points, point_of(point)], stops=[*loop.stops, pointer.shift])

    def drag(self, session: Session, pointer: Pointer) -> None:
        if self._held and pointer.point is not None:
            route, index, _ = self._held
            self._held = route, index, route.reshaped(session.world.mesh, index, pointer.point)
            self._held[2].outline(session.sketch, AMBER)

    def release(self, session: Session, pointer: Pointer) -> None:
        held, self._held = self._held, None
        if held:
            change(session, held[0], held[2])

    def _finish(self, session: Session) -> None:
        route, self._loop = self._loop.but(name=free_name("Route", session.stage.routes)), Route()
        edits = [Edit.of(None, route)]
        if (agent := session.selection) and not agent.external:
            edits.append(Edit.of(old := Cast.one(session.stage, agent), walking(old, route.loop)))
        session.edit(*edits, words=edits[0].words)


def give(session: Session, agent: navai.Agent, route: Route) -> None:
    """Start an agent, or the stand-in player, on a route."""
    if change(session, old := Cast.one(session.stage, agent), walking(old, route.loop)):
        session.say(f"Agent {agent.id} walks {route.title}.")


def _named(session: Session) -> list[Route]:
    return [Route.of(session.stage, *each) for each in session.stage.routes.items()]
