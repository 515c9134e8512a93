"""Things that are points on the ground: routes, links and stations."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

import navai
from navai._arguments import Floats
from navai.debug._colours import AMBER, Rgba
from navai.inspector._sketch import Sketch
from navai.inspector._things.agents import stand_in
from navai.inspector._things.base import Loop, Placeable, Point, alike, grounded, points_of, spun, yaw_of
from navai.scenario import Stage

_MOST_UNNAMED = 256
_LINK_TRAITS = ("name", "bidirectional", "single_file", "area", "cost", "duration", "enabled")


class Points(Placeable, frozen=True):
    """Each of its points is a handle, and keeps to the navmesh."""

    PLACE = frozenset({"points"})

    points: list[Point] = Field(default=[])

    @property
    def foot(self) -> Floats:
        middle: Floats = np.mean(self.points, axis=0)
        return middle

    @property
    def reach(self) -> float:
        return float(np.linalg.norm((self.points - self.foot)[:, ::2], axis=1).max())

    @property
    def heading(self) -> float:
        return yaw_of(self.points[-1] - self.foot)

    @property
    def strokes(self) -> Floats:
        """The segments by which it is picked; shape (n, 2, 3)."""
        return np.stack([self.points, np.roll(self.points, -1, axis=0)], axis=1)

    def moved(self, mesh: navai.NavMesh, offset: Floats) -> Self:
        return self.but(points=grounded(mesh, offset + self.points))

    def turned(self, mesh: navai.NavMesh, degrees: float) -> Self:
        return self.but(points=grounded(mesh, spun(self.points, degrees, self.foot)))

    @property
    def handles(self) -> Sequence[Point]:
        return self.points

    def reshaped(self, mesh: navai.NavMesh, handle: int, to: Floats) -> Self:
        return self.but(points=[*self.points[:handle], *grounded(mesh, [to]), *self.points[handle + 1 :]])


class Route(Points, frozen=True):
    """A patrol. One that agents walk may have no name. Those who walk it take up its new shape."""

    IN_PLACE = frozenset({"name", "points", "stops"})

    kind: Literal["route"] = "route"
    stops: list[bool] = Field(default=[])

    @classmethod
    def of(cls, stage: Stage, name: str, route: navai.Route) -> Self:
        return cls(name=name, of_level=name in stage.world.mesh.level.routes, **dict(Loop.of(route)))

    @classmethod
    def all(cls, stage: Stage) -> Iterator[Self]:
        named = [cls.of(stage, *each) for each in stage.routes.items()]
        yield from named
        loops = [each.loop for each in named]
        for route in stage.world.patrols[:_MOST_UNNAMED]:
            if not any(loop.describes(route) for loop in loops):
                yield cls.of(stage, "", route)

    @property
    def title(self) -> str:
        return self.name or "unnamed route"

    @property
    def loop(self) -> Loop:
        return Loop(points=self.points, stops=self.stops)

    def walkers(self, stage: Stage) -> list[navai.Agent]:
        """Those whose patrol it is."""
        agents, loop = stage.world.agents, self.loop
        return [agent for agent in agents[agents.has_patrol] if loop.describes(agent.patrol_route)]

    def current(self, stage: Stage) -> Self | None:
        if self.name:
            return self.of(stage, self.name, stage.routes[self.name]) if self.name in stage.routes else None
        return self if any(map(self.loop.describes, stage.world.patrols)) else None

    def find(self, stage: Stage) -> Any:
        """Its name, which a restart may have given it. A rewind leaves the names be, so it is never taken for gone."""
        return self.name or next((name for name, each in stage.routes.items() if self.loop.describes(each)), "")

    def add(self, stage: Stage) -> None:
        if self.name:
            stage.routes[self.name] = self.loop.route()

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        route, name = new.loop.route(), found if new.name == self.name else new.name
        if name != found:
            self.remove(stage, found)
        if name:
            stage.routes[name] = route
        for agent in self.walkers(stage) if new.loop != self.loop else ():
            agent.patrol(route, pause=agent.patrol_pause)
            if agent == stand_in(stage) and agent.behaviour.settings.moves != "route":
                agent.stop()

    def remove(self, stage: Stage, found: Any) -> None:
        stage.routes.pop(found, None)

    @property
    def handles(self) -> Sequence[Point]:
        """Its points, and then the middle of each leg, from which a new point is drawn out."""
        return [*self.points, *points_of(self.strokes.mean(axis=1))]

    def reshaped(self, mesh: navai.NavMesh, handle: int, to: Floats) -> Self:
        if handle < len(self.points):
            return super().reshaped(mesh, handle, to)
        index = handle - len(self.points) + 1
        return self.but(
            points=[*self.points[:index], *grounded(mesh, [to]), *self.points[index:]],
            stops=[*self.stops[:index], False, *self.stops[index:]],
        )

    def outline(self, sketch: Sketch, colour: Rgba) -> None:
        sketch.line([*self.points, self.points[0]], colour)
        for point, stop in zip(self.points, self.stops, strict=True):
            sketch.dot(point, AMBER if stop else colour, 8 if stop else 4)


class Link(Points, frozen=True):
    """From the first of its two points to the second."""

    IN_PLACE = frozenset({"enabled"})

    kind: Literal["link"] = "link"
    bidirectional: bool = True
    single_file: bool = False
    area: str = "ground"
    cost: float | None = None
    duration: float | None = None
    enabled: bool = True

    @classmethod
    def of(cls, link: navai.Link) -> Self:
        traits = {name: getattr(link, name) for name in _LINK_TRAITS}
        return cls(points=[link.start.tolist(), link.end.tolist()], **traits)

    @classmethod
    def all(cls, stage: Stage) -> Iterator[Self]:
        return (cls.of(link) for link in stage.world.mesh.links if not link.baked)

    def find(self, stage: Stage) -> Any:
        named = (each for each in reversed(stage.world.mesh.links) if each.name == self.name)
        return next((each for each in named if alike([each.start, each.end], self.points)), None)

    def current(self, stage: Stage) -> Self | None:
        return None if (found := self.find(stage)) is None else self.of(found)

    def add(self, stage: Stage) -> None:
        traits = self.model_dump(include=set(_LINK_TRAITS) - {"enabled"})
        stage.world.mesh.add_link(self.points[0], self.points[1], **traits).enabled = self.enabled

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        found.enabled = new.enabled

    def outline(self, sketch: Sketch, colour: Rgba) -> None:
        sketch.line(self.points, colour, 4)
        for point in self.points:
            sketch.dot(point, colour, 4)


class Station(Points, frozen=True):
    """Its points are its places. With no `facings` its users face any way, and with no `queue` it chooses one."""

    PLACE = frozenset({"points", "facings", "queue"})

    kind: Literal["station"] = "station"
    facings: list[Point] | None = None
    queue: list[Point] | None = None
    duration: tuple[float, float] = (5.0, 5.0)
    activity: str = ""

    @classmethod
    def of(cls, station: navai.Station) -> Self:
        return cls(
            name=station.name,
            points=station.places.tolist(),
            facings=station.facing.tolist() if station.facing.any() else None,
            queue=station.queue.tolist(),
            duration=station.duration,
            activity="" if station.activity == station.name else station.activity,
        )

    @classmethod
    def all(cls, stage: Stage) -> Iterator[Self]:
        return map(cls.of, stage.world.stations)

    def find(self, stage: Stage) -> Any:
        named = [each for each in stage.world.stations if each.name == self.name]
        for points in (self.points, grounded(stage.world.mesh, self.points)):
            if found := next((each for each in reversed(named) if alike(each.places, points)), None):
                return found
        return None

    def current(self, stage: Stage) -> Self | None:
        return None if (found := self.find(stage)) is None else self.of(found)

    def add(self, stage: Stage) -> None:
        world = stage.world
        places, queue = grounded(world.mesh, self.points), self.queue and grounded(world.mesh, self.queue)
        activity = self.activity or None
        world.add_station(self.name, places, self.duration, facing=self.facings, queue=queue, activity=activity)

    @property
    def heading(self) -> float:
        return yaw_of(self.facings[0]) if self.facings else 0.0

    def moved(self, mesh: navai.NavMesh, offset: Floats) -> Self:
        return super().moved(mesh, offset).but(queue=self.queue and grounded(mesh, offset + self.queue))

    def turned(self, mesh: navai.NavMesh, degrees: float) -> Self:
        facings = points_of(spun(self.facings or [(0, 0, 1)] * len(self.points), degrees))
        queue = self.queue and grounded(mesh, spun(self.queue, degrees, self.foot))
        return super().turned(mesh, degrees).but(facings=facings, queue=queue)

    @property
    def handles(self) -> Sequence[Point]:
        """Its places, if it has several, and its queue."""
        return [*(self.points if len(self.points) > 1 else ()), *(self.queue or ())]

    def reshaped(self, mesh: navai.NavMesh, handle: int, to: Floats) -> Self:
        queue = list(self.queue or ())
        if (index := handle - len(self.handles) + len(queue)) < 0:
            return super().reshaped(mesh, handle, to)
        queue[index] = grounded(mesh, [to])[0]
        return self.but(queue=queue)

    def outline(self, sketch: Sketch, colour: Rgba) -> None:
        for index, point in enumerate(self.points):
            sketch.ring(np.add(point, (0, 0.05 * sketch.unit, 0)), sketch.unit, colour)
            if self.facings:
                sketch.arrow(point, np.multiply(self.facings[index], 2 * sketch.unit), colour)
        if self.queue:
            sketch.line(np.vstack([self.foot, self.queue]), colour, 1)
