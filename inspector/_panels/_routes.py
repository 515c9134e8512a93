"""Drawing, reshaping and handing out patrol routes."""

import numpy as np
from imgui_bundle import imgui

import navai
from navai.inspector._panels._tools import SceneTool, body, editing, free_name
from navai.inspector._session import Pointer, Session
from navai.inspector._sketch import WHITE, Colour, Floats
from navai.inspector._widgets import ACCENT, WARN, button, note
from navai.scenario import Player, StandIn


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
        if held:
            with editing(session):
                for agent in walkers(session, held[2]):
                    _patrol(agent, session.stage.routes[held[0]])

    def _finish(self, session: Session) -> None:
        routes = session.stage.routes
        name = free_name("Route", set(routes))
        routes[name] = navai.Route(np.array(self._points), np.array(self._stops))
        self._points, self._stops = [], []
        if session.selection:
            give(session, session.selection, name)


def give(session: Session, agent: navai.Agent, name: str) -> None:
    """Start an agent, or the stand-in player, on a route."""
    with editing(session):
        if isinstance(agent.behaviour, StandIn):
            agent.behaviour.settings.moves = "route"
        _patrol(agent, session.stage.routes[name])
        session.say(f"Agent {agent.id} walks {name}.")


def walkers(session: Session, route: navai.Route) -> list[navai.Agent]:
    """Those whose patrol it is."""
    agents = session.world.agents
    return [agent for agent in agents[agents.has_patrol] if walks(agent, route)]


def walks(agent: navai.Agent, route: navai.Route) -> bool:
    """Whether it is an agent's patrol."""
    return (own := agent.patrol_route) is not None and np.array_equal(own.points, route.points)


def mark(session: Session, name: str, route: navai.Route, colour: Colour) -> None:
    """Show a route in the view for this frame."""
    session.sketch.line([*route.points, route.points[0]], colour, 1.5)
    session.sketch.label(route.points[0], name, colour)
    _dots(session, route, colour)


def _dots(session: Session, route: navai.Route, colour: Colour) -> None:
    for point, stop in zip(route.points, route.stops, strict=True):
        session.sketch.dot(point, WARN if stop else colour, 7 if stop else 5)


def _patrol(agent: navai.Agent, route: navai.Route) -> None:
    is_player = isinstance(agent.behaviour, StandIn)
    if agent.has_patrol or is_player:
        agent.patrol(route, pause=agent.patrol_pause if agent.has_patrol else Player().pause)
    else:
        agent.patrol(route)
    if is_player and agent.behaviour.settings.moves != "route":
        agent.stop()
