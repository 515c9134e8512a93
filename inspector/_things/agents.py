"""Agents, and the stand-in player."""

from collections import defaultdict
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

import navai
from navai._arguments import Floats
from navai.debug._colours import Rgba
from navai.inspector._sketch import Sketch
from navai.inspector._things.base import TOLERANCE, UP, Loop, Placeable, Point, grounded, points_of, spun, yaw_of
from navai.scenario import Group, Player, Stage, StandIn, behaviour_classes


def stand_in(stage: Stage) -> navai.Agent | None:
    """The player, unless there is none or the game moves it."""
    player = stage.player
    return player if player is not None and isinstance(player.behaviour, StandIn) else None


class Cast(Placeable, frozen=True):
    """Agents that are alike but for their places. They are known by their class and their origins.

    Attributes:
        behaviour: The stage's name for it. Where a stage has none such, one of `behaviour_class` is made.
        ids: Those that they had, which tell apart any that share an origin.
        name, keys: For a single agent. Those of several are among the `values`, which `in_full` reads.
        body: The radius and height of its outline.
    """

    PLACE = frozenset({"points", "facings"})
    IN_PLACE = PLACE | {"name", "team", "keys", "loop", "pause", "ids"}

    kind: Literal["agent"] = "agent"
    behaviour: str | None = None
    behaviour_class: str | None = None
    team: str = "npc"
    size: str = "default"
    external: bool = False
    points: list[Point] = Field(default=[(0, 0, 0)])
    facings: list[Point] = Field(default=[(0, 0, 1)])
    loop: Loop | None = None
    pause: tuple[float, float] = (4.0, 8.0)
    keys: frozenset[str] = frozenset()
    values: dict[str, Any] = Field(default={})
    ids: list[int] = Field(default=[])
    body: tuple[float, float] = (0.4, 1.8)

    @staticmethod
    def one(stage: Stage, agent: navai.Agent) -> "Cast":
        """An agent, without its `values`."""
        own = _alike(stage, agent, [agent]).but(name=agent.name or "", keys=frozenset(agent.keys))
        if agent != stand_in(stage):
            return own
        where = {"kind": "player", "points": [agent.home.tolist()], "settings": agent.behaviour.settings.model_dump()}
        return StandInPlayer(**vars(own) | where)

    @staticmethod
    def many(stage: Stage, agents: navai.Agents) -> list["Cast"]:
        """Some agents in full, as few casts as will do."""
        if len(agents) == 1:
            return [Cast.one(stage, agents[0]).in_full(stage)]
        kinds = defaultdict(list)
        for row, agent in enumerate(agents):
            route = agent.patrol_route
            patrol = route and (route.points.tobytes(), route.stops.tobytes(), *agent.patrol_pause)
            kinds[id(agent.behaviour), agent.team, agent.size_name, agent.external, patrol].append(row)
        parts = (agents[rows] for rows in kinds.values())
        return [_alike(stage, part[0], part).but(values=stage.values_of(part)) for part in parts]

    @staticmethod
    def class_of(behaviour: navai.AgentBehaviour) -> str:
        """The name by which a scenario finds its class."""
        kind = type(behaviour)
        return next((name for name, each in behaviour_classes().items() if each is kind), kind.__name__)

    @property
    def title(self) -> str:
        called = self.behaviour or "agent"
        return self.name or called if len(self.points) == 1 else f"{len(self.points):,} of {called}"

    def find(self, stage: Stage) -> Any:
        world, wanted = stage.world, (self.behaviour_class or "").rpartition(".")[2]
        everybody = world.agents
        fits = everybody.has_behaviour(None) & (not wanted)
        for kind in {type(each) for each in world.behaviours if type(each).__name__ == wanted}:
            fits = fits | everybody.has_behaviour(kind)
        candidates = everybody[fits]
        origins, free = np.array(candidates.origin), np.ones(len(candidates), np.bool_)
        ids = self.ids or [0] * len(self.points)
        by_id = {each: row for row, each in enumerate(candidates.id.tolist())}
        by_place = {place: row for row, place in enumerate(points_of(origins))} if len(ids) > 1 else {}
        for point, place, known in zip(self.points, points_of(self.points), ids, strict=True) if len(free) else ():
            guesses = (each for each in (by_id.get(known), by_place.get(place)) if each is not None and free[each])
            row = next((each for each in guesses if abs(origins[each] - point).max() <= TOLERANCE), None)
            if row is None:
                gaps = np.where(free, np.linalg.norm(origins - point, axis=1), np.inf)
                row = len(gaps) - 1 - int(gaps[::-1].argmin())
                if gaps[row] > self.body[0] / 2:  # A rebake may have shifted the ground a little.
                    continue
            free[row] = False
        return None if free.all() else candidates[~free]

    def in_full(self, stage: Stage) -> Self:
        if (found := self.find(stage)) is None:
            return self
        return self.but(
            values={key: each for key, each in stage.values_of(found).items() if key not in ("name", "keys")}
        )

    def as_seen(self, stage: Stage) -> Self:
        return self if (found := self.find(stage)) is None else self.but(points=points_of(found.position))

    def add(self, stage: Stage) -> None:
        group = Group(
            behaviour=self.behaviour if self.behaviour in stage.behaviours else self.behaviour_class,
            team=self.team,
            size_name=self.size,
            external=self.external,
            at=self.points,
            facing=self.facings,
            values=self._all_values(),
        )
        agents = stage.add(group)
        if len(agents) == len(self.points):  # A behaviour's `start` may despawn.
            agents.origin = self.points
        if self.loop:
            agents.patrol(self.loop.route(), pause=self.pause)

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        agent, changed = found[0], self.differences(new)
        if "name" in changed:
            agent.name = new.name or None
        for name in sorted(changed & {"team", "keys"}):
            setattr(agent, name, getattr(new, name))
        if "facings" in changed:
            agent.origin_facing = new.facings[0]
        if "points" in changed:
            agent.position = (
                new.points[0] if agent.external else grounded(_ground(stage.world.mesh, new), new.points)[0]
            )
            agent.origin = new.points[0]
        if changed & {"loop", "pause"} or ("points" in changed and agent.task_name == "patrol"):
            agent.patrol(new.loop and new.loop.route(), pause=new.pause)
        if changed & self.PLACE:
            agent.facing = agent.origin_facing
            if agent.task_done and agent.alive:
                agent.look_ahead()  # Or it would turn back to what it was last told to face.

    def remove(self, stage: Stage, found: Any) -> None:
        found.despawn()

    @property
    def foot(self) -> Floats:
        return np.array(self.points[0])

    @property
    def reach(self) -> float:
        return self.body[0]

    @property
    def heading(self) -> float:
        return yaw_of(self.facings[0])

    def moved(self, mesh: navai.NavMesh, offset: Floats) -> Self:
        points = offset + self.points
        return self.but(points=points_of(points) if self.external else grounded(_ground(mesh, self), points))

    def turned(self, mesh: navai.NavMesh, degrees: float) -> Self:
        return self.but(facings=points_of(spun(self.facings, degrees)))

    def outline(self, sketch: Sketch, colour: Rgba) -> None:
        radius, height = self.body
        sketch.prism(navai.Volume.cylinder(self.foot + UP * height / 2, radius, height), colour, uprights=False)
        sketch.arrow(self.foot, np.multiply(self.facings[0], 2.5 * radius), colour)

    def _all_values(self) -> dict[str, Any]:
        return self.values | {key: each for key, each in (("name", self.name), ("keys", sorted(self.keys))) if each}


class StandInPlayer(Cast, frozen=True):
    """Its point is its `home`."""

    IN_PLACE = Cast.IN_PLACE | {"settings"}

    kind: Literal["player"] = "player"  # type: ignore[assignment]
    team: str = "player"
    pause: tuple[float, float] = (0.0, 0.0)
    settings: dict[str, Any]

    @property
    def title(self) -> str:
        return self.name or "the player"

    def find(self, stage: Stage) -> Any:
        everybody, player = stage.world.agents, stand_in(stage)
        return player and everybody[everybody.id == player.id]

    def in_full(self, stage: Stage) -> Self:
        entry = stage.capture().player
        return (
            self.but(values={key: each for key, each in entry.values.items() if key not in ("name", "keys")})
            if entry
            else self
        )

    def add(self, stage: Stage) -> None:
        where: dict[str, Any] = {
            "at": self.points[0],
            "facing": self.facings[0],
            "team": self.team,
            "values": self._all_values(),
            "moves": "still",
        }
        player = stage.add(Player(**self.settings | where))[0]
        if self.loop:
            player.patrol(self.loop.route(), pause=self.pause)
            player.stop()  # It sets off by itself, if that is how it moves.
        player.behaviour.settings.moves = self.settings["moves"]

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        player, settings = found[0], found[0].behaviour.settings
        settings.assign({name: each for name, each in new.settings.items() if each != self.settings.get(name)})
        if settings.stance != self.settings["stance"]:  # Even while paused.
            player.stance = navai.Stance["WALK" if settings.stance == "auto" else settings.stance.upper()]
        super().alter(stage, found, new)
        if new.points != self.points:
            player.home = new.points[0]
            if not player.alive:
                player.health = settings.agent.health
        if settings.moves != "route":
            player.stop()


def _alike(stage: Stage, first: navai.Agent, agents: Any) -> Cast:
    behaviour, route = first.behaviour, first.patrol_route
    return Cast(
        behaviour=next((name for name, each in stage.behaviours.items() if each is behaviour), None),
        behaviour_class=None if behaviour is None else Cast.class_of(behaviour),
        team=first.team,
        size=first.size_name,
        external=first.external,
        points=[each.origin.tolist() for each in agents],
        facings=[each.origin_facing.tolist() for each in agents],
        loop=Loop.of(route) if route else None,
        pause=first.patrol_pause.tolist() if route else (0, 0) if isinstance(behaviour, StandIn) else Group().pause,
        ids=[each.id for each in agents],
        body=(first.radius, first.height),
    )


def _ground(mesh: navai.NavMesh, cast: Cast) -> navai.NavMesh:
    return mesh.of_size(cast.size)
