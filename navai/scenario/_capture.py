"""Describing a live world's agents as a scenario's entries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

import navai
from navai.scenario._classes import class_name, differences
from navai.scenario._entries import Group, Player, RouteEntry, rounded
from navai.scenario._placing import AHEAD, Floats
from navai.scenario._scenario import Scenario
from navai.scenario._stand_in import StandIn


@dataclass(frozen=True)
class Cast:
    """The agents that a group was given, and how they were set up."""

    group: Group
    agents: navai.Agents
    set_up: object

    @classmethod
    def of(cls, group: Group, agents: navai.Agents) -> Self:
        """Note agents that have just been spawned."""
        return cls(group, agents, _set_up(agents))

    @property
    def intact(self) -> bool:
        """Whether the group still describes them."""
        return bool(self.agents.exists.all()) and _set_up(self.agents) == self.set_up


def _set_up(agents: navai.Agents) -> object:
    patrols = [(agent.id, _key(agent.patrol_route), *agent.patrol_pause) for agent in agents[agents.has_patrol]]
    return agents.origin.tobytes(), agents.team.tolist(), patrols


def _key(route: navai.Route | None) -> object:
    return route and (route.points.tobytes(), route.stops.tobytes())


class Transcript:
    """One capture. It names the routes that have no name yet as it meets them."""

    def __init__(
        self,
        world: navai.World,
        old: Scenario,
        behaviours: Mapping[str, navai.AgentBehaviour],
        routes: Mapping[str, navai.Route],
    ) -> None:
        self._world, self._old, self._behaviours, self._routes = world, old, behaviours, dict(routes)
        self._route_names = {_key(route): name for name, route in reversed(self._routes.items())}

    def player(self, agent: navai.Agent | None, declared: Mapping[navai.Agent, Player]) -> Player | None:
        """The stand-in's entry. An external agent becomes one that stands where it is now."""
        if agent is None:
            return None
        old, values = declared.get(agent), {"team": agent.team, **self._patrol(agent, "route")}
        if not isinstance(agent.behaviour, StandIn):
            values["stance"] = agent.stance.name.lower()
            return Player(at=rounded(agent.position), facing=rounded(agent.facing), **values)
        values |= agent.behaviour.settings.model_dump()
        if values["moves"] == "route" and "route" not in values:
            values["moves"] = "still"
        if old and np.array_equal(agent.home, agent.origin):
            return Player(at=old.at, facing=old.facing, **values)
        return Player(at=rounded(agent.home), facing=rounded(agent.origin_facing), **values)

    def groups(self, casts: Sequence[Cast], player: navai.Agent | None) -> list[Group]:
        """The groups that are intact, and then one for each kind of agent that is left."""
        intact = [cast for cast in casts if cast.intact]
        done = np.concatenate([[] if player is None else [player.id], *(cast.agents.id for cast in intact)])
        groups, everybody = [cast.group for cast in intact], self._world.agents
        rest = everybody[~np.isin(everybody.id, done)]
        for name, behaviour in (*self._behaviours.items(), (None, None)):
            kinds: dict[tuple[tuple[str, Any], ...], list[int]] = defaultdict(list)
            agents = rest[rest.has_behaviour(behaviour)]
            for index, agent in enumerate(agents):
                kinds[("team", agent.team), *self._patrol(agent, "patrol").items()].append(index)
            for kind, rows in kinds.items():
                at, facing = rounded(agents[rows].origin), _facings(agents[rows].origin_facing)
                groups.append(Group(behaviour=name, at=at, facing=facing, **dict(kind)))
        return groups

    def behaviours(self) -> dict[str, dict[str, Any]]:
        """Each one's class, and those of its settings that are not their defaults or were written out before."""
        tables = {}
        for name, behaviour in self._behaviours.items():
            old, kind = self._old.behaviours.get(name), class_name(type(behaviour))
            values, defaults = (each.model_dump(mode="json") for each in (behaviour.settings, _defaults(behaviour)))
            table = differences({"class": kind} | values, {"class": name} | defaults, old)
            if table or old is not None:
                tables[name] = table
        return tables

    def routes(self) -> dict[str, RouteEntry]:
        """Every route that is not the level's own."""
        marked, entries = self._world.mesh.level.routes, {}
        for name, route in self._routes.items():
            if (old := self._old.routes.get(name)) and _key(old.route()) == _key(route):
                entries[name] = old
            elif _key(marked.get(name)) != _key(route):
                entries[name] = RouteEntry(points=rounded(route.points), stops=np.flatnonzero(route.stops).tolist())
        return entries

    def _patrol(self, agent: navai.Agent, key: str) -> dict[str, Any]:
        route = agent.patrol_route
        if route is None:
            return {}
        if _key(route) not in self._route_names:
            names = (f"Route {number}" for number in range(1, len(self._routes) + 2))
            name = self._route_names[_key(route)] = next(name for name in names if name not in self._routes)
            self._routes[name] = route
        return {key: self._route_names[_key(route)], "pause": tuple(agent.patrol_pause.tolist())}


def _defaults(behaviour: navai.AgentBehaviour) -> Any:
    """The settings that a file's would be laid over, which a constructor may have changed."""
    try:
        return type(behaviour)().settings
    except TypeError:
        return behaviour.Settings()


def _facings(directions: Floats) -> Any:
    """One for each, one for all, or None for the default."""
    rows = rounded(directions)
    if any(row != rows[0] for row in rows):
        return rows
    return None if tuple(rows[0]) == AHEAD else rows[0]
