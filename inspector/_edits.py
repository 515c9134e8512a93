"""Edits to the scene, as plain data that can be applied again: after a rewind, to a new game, or from a recovery file.

An edit names an agent by a number that outlasts a rewind, as its id may not: see `Placed`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

import numpy as np
import pydantic

import navai
from navai.scenario import Group, Player, Scenario, Stage, StandIn, behaviour_classes

Point = tuple[float, float, float]
_STAND_IN = 0
_TOLERANCE = 0.005  # Metres. A scenario's points are rounded.


@dataclass(frozen=True)
class Placed:
    """The agents that edits have spawned, numbered -1, -2 and so on. The stand-in is 0, and any other has its id."""

    ids: Mapping[int, int] = field(default_factory=dict)

    def numbers(self, stage: Stage, agents: navai.Agent | navai.Agents) -> tuple[int, ...]:
        """What an edit calls them."""
        known = {each: number for number, each in self.ids.items()}
        if player := stand_in(stage):
            known[player.id] = _STAND_IN
        return tuple(known.get(each, each) for each in np.atleast_1d(agents.id).tolist())

    def agents(self, stage: Stage, numbers: Iterable[int]) -> navai.Agents:
        """Those of them that exist now."""
        everybody = stage.world.agents
        return everybody[np.isin(self.numbers(stage, everybody), list(numbers))]


def stand_in(stage: Stage) -> navai.Agent | None:
    """The player, unless there is none or the game moves it."""
    player = stage.player
    return player if player is not None and isinstance(player.behaviour, StandIn) else None


def walks(agent: navai.Agent, route: navai.Route) -> bool:
    """Whether it is an agent's patrol."""
    return (own := agent.patrol_route) is not None and np.array_equal(own.points, route.points)


def walkers(world: navai.World, route: navai.Route) -> list[navai.Agent]:
    """Those whose patrol it is."""
    agents = world.agents
    return [agent for agent in agents[agents.has_patrol] if walks(agent, route)]


class _Data(pydantic.BaseModel, frozen=True):
    pass


class Loop(_Data, frozen=True):
    """A `Route` as plain data."""

    points: list[Point]
    stops: list[bool]

    @classmethod
    def of(cls, route: navai.Route) -> Self:
        return cls(points=route.points.tolist(), stops=route.stops.tolist())

    def route(self) -> navai.Route:
        return navai.Route(np.array(self.points), np.array(self.stops))


class Edit(_Data, frozen=True):
    """One change. Whatever it names may be missing from the world that it is applied to, and is then passed over."""

    def apply(self, stage: Stage, placed: Placed) -> Placed | None:
        """Make it. One that spawns agents returns `placed` with them added."""
        raise NotImplementedError


class Spawn(Edit, frozen=True):
    """Agents just as they were placed, so that nothing random is chosen twice."""

    kind: Literal["spawn"] = "spawn"
    behaviour: str | None
    behaviour_class: str | None
    team: str
    points: list[Point]
    facings: list[Point]
    patrols: list[tuple[Loop, tuple[float, float], list[int]]]

    @classmethod
    def of(cls, group: Group, agents: navai.Agents) -> Self:
        """Describe those that a group has just been given."""
        kind, rows = type(agents[0].behaviour), dict[bytes, tuple[navai.Route, list[int]]]()
        for row in np.flatnonzero(agents.has_patrol).tolist():
            if route := agents[row].patrol_route:
                rows.setdefault(route.points.tobytes() + route.stops.tobytes(), (route, []))[1].append(row)
        return cls(
            behaviour=group.behaviour,
            behaviour_class=next((name for name, each in behaviour_classes().items() if each is kind), None),
            team=group.team,
            points=agents.origin.tolist(),
            facings=agents.origin_facing.tolist(),
            patrols=[(Loop.of(route), group.pause, walking) for route, walking in rows.values()],
        )

    def apply(self, stage: Stage, placed: Placed) -> Placed:
        behaviour = None if self.behaviour is None else stage.behaviours.get(self.behaviour)
        if self.behaviour is not None and behaviour is None:
            name, scratch = self.behaviour_class or self.behaviour, Stage(navai.World(stage.world.mesh))
            scratch.add(Group(behaviour=name, at=self.points[:1]))  # A stage scales a new behaviour to its navmesh.
            behaviour = scratch.behaviours[name]
        agents = stage.world.spawn_many(self.points, behaviour, team=self.team, facing=self.facings)
        for loop, pause, rows in self.patrols:
            agents[rows].patrol(loop.route(), pause=pause)
        return self.numbered(placed, agents.id.tolist())

    def numbered(self, placed: Placed, ids: Iterable[int]) -> Placed:
        """`placed`, and then these."""
        first = -len(placed.ids) - 1
        return Placed({**placed.ids, **{first - row: each for row, each in enumerate(ids)}})


class Despawn(Edit, frozen=True):
    kind: Literal["despawn"] = "despawn"
    agents: tuple[int, ...]

    def apply(self, stage: Stage, placed: Placed) -> None:
        placed.agents(stage, self.agents).despawn()


class PlacePlayer(Edit, frozen=True):
    """Stand the stand-in somewhere, having added one if need be."""

    kind: Literal["place player"] = "place player"
    at: Point

    def apply(self, stage: Stage, placed: Placed) -> None:
        player, mesh = stand_in(stage), stage.world.mesh
        if player is None:
            scaled = Scenario().populated(mesh, guards=0).player or Player()
            scaled.assign({"at": np.round(self.at, 2), "moves": "still"})
            player = stage.add(scaled)[0]
        if player.behaviour.settings.moves != "still":
            player.behaviour.settings.moves = "still"
        if not player.alive:
            player.health = player.behaviour.settings.agent.health
        player.stop()
        player.teleport(mesh.nearest(self.at).point)
        player.home = player.ground_position


class SetPlayer(Edit, frozen=True):
    """Change the stand-in's settings."""

    kind: Literal["set player"] = "set player"
    values: dict[str, Any]

    def apply(self, stage: Stage, placed: Placed) -> None:
        if player := stand_in(stage):
            player.behaviour.settings.assign(self.values)
            if stance := self.values.get("stance"):
                player.stance = navai.Stance["WALK" if stance == "auto" else stance.upper()]  # Even while paused.


class SetRoute(Edit, frozen=True):
    """Add, reshape or remove a route. Those who walked its `old` shape take up the new one."""

    kind: Literal["route"] = "route"
    name: str
    loop: Loop | None
    old: Loop | None = None

    def apply(self, stage: Stage, placed: Placed) -> None:
        if self.loop is None:
            stage.routes.pop(self.name, None)
            return
        route = stage.routes[self.name] = self.loop.route()
        for agent in walkers(stage.world, self.old.route()) if self.old else ():
            _patrol(agent, route)


class GiveRoute(Edit, frozen=True):
    kind: Literal["give route"] = "give route"
    agents: tuple[int, ...]
    loop: Loop

    def apply(self, stage: Stage, placed: Placed) -> None:
        for agent in placed.agents(stage, self.agents):
            if isinstance(agent.behaviour, StandIn):
                agent.behaviour.settings.moves = "route"
            _patrol(agent, self.loop.route())


class AddObstacle(Edit, frozen=True):
    kind: Literal["obstacle"] = "obstacle"
    name: str
    centre: Point
    size: Point
    see_through: bool

    def apply(self, stage: Stage, placed: Placed) -> None:
        volume = navai.Volume.box(self.centre, self.size)
        stage.world.mesh.add_obstacle(volume, name=self.name, see_through=self.see_through)


class AddLink(Edit, frozen=True):
    kind: Literal["link"] = "link"
    name: str
    start: Point
    end: Point
    bidirectional: bool
    single_file: bool

    def apply(self, stage: Stage, placed: Placed) -> None:
        stage.world.mesh.add_link(**self.model_dump(exclude={"kind"}))


class Remove(Edit, frozen=True):
    """Take an obstacle or a link away. Names may be shared, so its place is given too."""

    kind: Literal["remove"] = "remove"
    name: str
    place: tuple[Point, Point]

    @classmethod
    def of(cls, fixture: navai.Obstacle | navai.Link) -> Self:
        return cls(name=fixture.name, place=_place(fixture))

    def apply(self, stage: Stage, placed: Placed) -> None:
        fixtures: list[navai.Obstacle | navai.Link] = [*stage.world.mesh.obstacles, *stage.world.mesh.links]
        for each in reversed(fixtures):
            if each.name == self.name and np.allclose(_place(each), self.place, 0, _TOLERANCE):
                each.remove()
                return


class SetDoor(Edit, frozen=True):
    kind: Literal["door"] = "door"
    name: str
    centre: Point
    is_open: bool

    @classmethod
    def toggling(cls, door: navai.Door) -> Self:
        return cls(name=door.name, centre=door.volume.centre.tolist(), is_open=not door.is_open)

    def apply(self, stage: Stage, placed: Placed) -> None:
        for door in stage.world.mesh.doors:
            if door.name == self.name and np.allclose(door.volume.centre, self.centre, 0, _TOLERANCE):
                door.is_open = self.is_open


class SetRelation(Edit, frozen=True):
    kind: Literal["relation"] = "relation"
    team: str
    other: str
    relation: str
    mutual: bool

    def apply(self, stage: Stage, placed: Placed) -> None:
        stage.world.set_relation(self.team, self.other, self.relation, mutual=self.mutual)


AnyEdit = Annotated[
    Spawn
    | Despawn
    | PlacePlayer
    | SetPlayer
    | SetRoute
    | GiveRoute
    | AddObstacle
    | AddLink
    | Remove
    | SetDoor
    | SetRelation,
    pydantic.Field(discriminator="kind"),
]


def _place(fixture: navai.Obstacle | navai.Link) -> Any:
    return np.array([fixture.start, fixture.end] if isinstance(fixture, navai.Link) else fixture.volume.bounds).tolist()


def _patrol(agent: navai.Agent, route: navai.Route) -> None:
    is_player = isinstance(agent.behaviour, StandIn)
    if agent.has_patrol or is_player:
        agent.patrol(route, pause=agent.patrol_pause if agent.has_patrol else Player().pause)
    else:
        agent.patrol(route)
    if is_player and agent.behaviour.settings.moves != "route":
        agent.stop()
