"""Drawing, reshaping and handing out patrol routes."""

import numpy as np
from imgui_bundle import imgui

import navai
from navai._arguments import Floats
from navai.debug._colours import WHITE, Rgba
from navai.inspector._edits import GiveRoute, Loop, SetRoute
from navai.inspector._panels._tools import SceneTool, body, free_name
from navai.inspector._session import Pointer, Session
from navai.inspector._widgets import ACCENT, WARN, button, note


class RouteTool(SceneTool):
    hint = "Click out a loop, with Shift for a stop, and end on its first point. Or drag a point of any route."

    def __init__(self) -> None:
        self._points: list[Floats] = []
        self._stops: list[bool] = []
        self._held: tuple[str, int, navai.Route] | None = None

    def options(self, session: Session) -> None:
        if button("Finish", "Close the loop.", enabled=bool(self._points)):
            self._finish(session)
        imgui.same_line()
        if button("Undo a point", enabled=bool(self._points)):
            self._points, self._stops = self._points[:-1], self._stops[:-1]
        agent = session.selection
        note(f"Agent {agent.id} will walk it." if agent else "Select an agent first to have it walk the route.")

    def follow(self, session: Session) -> None:
        """While it is held, mark every route's points. Once it is put down, forget a loop that was not finished."""
        if session.tool is not self:
            self._points, self._stops = [], []
            return
        for name, route in session.stage.routes.items():
            mark(session, name, route, WHITE)
        if self._points:
            session.sketch.line(self._points, ACCENT)
            _dots(session, navai.Route(np.array(self._points), np.array(self._stops)), ACCENT)

    def hover(self, session: Session, pointer: Pointer) -> None:
        if pointer.point is not None and self._points:
            session.sketch.line([self._points[-1], pointer.point], ACCENT, 1.5)

    def press(self, session: Session, pointer: Pointer) -> None:
        self._held, reach = None, body(session)[1] / 3
        if (point := pointer.point) is None:
            return
        if self._points and np.linalg.norm(self._points[0] - point) < reach:
            self._finish(session)
            return
        for name, route in () if self._points else session.stage.routes.items():
            if (gaps := np.linalg.norm(route.points - point, axis=1)).min() < reach:
                self._held = name, int(gaps.argmin()), route
                return
        self._points.append(session.world.mesh.nearest(point).point.round(2))
        self._stops.append(pointer.shift)

    def drag(self, session: Session, pointer: Pointer) -> None:
        if self._held and pointer.point is not None:
            name, index, route = self._held
            points = route.points.copy()
            points[index] = session.world.mesh.nearest(pointer.point).point.round(2)
            session.stage.routes[name] = navai.Route(points, route.stops)

    def release(self, session: Session, pointer: Pointer) -> None:
        held, self._held = self._held, None
        if held and (loop := Loop.of(session.stage.routes[held[0]])) != (old := Loop.of(held[2])):
            session.edit(SetRoute(name=held[0], loop=loop, old=old))

    def _finish(self, session: Session) -> None:
        name = free_name("Route", set(session.stage.routes))
        session.edit(SetRoute(name=name, loop=Loop(points=np.array(self._points).tolist(), stops=self._stops)))
        self._points, self._stops = [], []
        if session.selection:
            give(session, session.selection, name)


def give(session: Session, agent: navai.Agent, name: str) -> None:
    """Start an agent, or the stand-in player, on a route."""
    stage = session.stage
    if session.edit(GiveRoute(agents=session.edits.numbers(stage, agent), loop=Loop.of(stage.routes[name]))):
        session.say(f"Agent {agent.id} walks {name}.")


def mark(session: Session, name: str, route: navai.Route, colour: Rgba) -> None:
    """Show a route in the view for this frame."""
    session.sketch.line([*route.points, route.points[0]], colour, 1.5)
    session.sketch.label(route.points[0], name, colour)
    _dots(session, route, colour)


def _dots(session: Session, route: navai.Route, colour: Rgba) -> None:
    for point, stop in zip(route.points, route.stops, strict=True):
        session.sketch.dot(point, WARN if stop else colour, 7 if stop else 5)
