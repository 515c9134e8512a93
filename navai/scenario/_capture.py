"""Describing a live world's agents as a scenario's entries."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

import navai
from navai.scenario import _values
from navai.scenario._classes import class_name, differences
from navai.scenario._entries import Group, Player, RouteEntry, rounded
from navai.scenario._placing import AHEAD, Floats
from navai.scenario._scenario import Scenario
from navai.scenario._stand_in import StandIn

_STAND_INS_OWN = ("stance", "max_speed", "priority", "home", "times_caught", "way_of_moving")


@dataclass(frozen=True)
class Cast:
    """The agents that an entry was given, and how they were set up.

    Attributes:
        layout: The random draw that placed them.
        values: What `_values.read` gave then.
    """

    entry: Any
    agents: navai.Agents
    behaviour: navai.AgentBehaviour | None
    layout: int
    time: float
    set_up: object
    values: _values.Columns

    @classmethod
    def of(cls, entry: Group | Player, agents: navai.Agents, behaviour: Any, layout: int = 0) -> Self:
        """Note agents that have just been spawned."""
        left = agents[agents.exists]  # A behaviour's `start` may despawn.
        noted = _set_up(left), _values.read(left, behaviour)
        return cls(entry.model_copy(deep=True), left, behaviour, layout, agents.world.time, *noted)

    @property
    def present(self) -> list[int]:
        """The rows of those that are still there. After a restore, a stranger may have one's id."""
        rows = np.flatnonzero(self.agents.exists)
        return list(rows[self.agents[rows].has_behaviour(self.behaviour)].tolist())

    @property
    def intact(self) -> bool:
        """Whether the entry still says where they are."""
        return len(self.present) == len(self.agents) and _set_up(self.agents) == self.set_up

    def values_of(self, rows: list[int] | None = None) -> dict[str, Any]:
        """The values of an entry for all of them, or for some."""
        chosen = slice(None) if rows is None else rows
        written = self.entry.values if rows is None else _values.of_some(self.entry.values, rows)
        first = {name: column[chosen] for name, column in self.values.items()}
        played = self.agents.world.time != self.time
        return _values.captured(self.agents[chosen], self.behaviour, written, first, played)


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
        with suppress(navai.BehaviourError):  # During a step, this has been done already.
            world.snapshot()  # It hands tuned settings on to the agents, whose old values would look hand-set.
        self._route_names = {_key(route): name for name, route in reversed(self._routes.items())}

    def player(self, agent: navai.Agent | None, declared: Mapping[navai.Agent, Cast]) -> Player | None:
        """The stand-in's entry. An external agent becomes one that stands where it is now."""
        if agent is None:
            return None
        cast, values = declared.get(agent), {"team": agent.team, **self._patrol(agent, "route")}
        everybody = self._world.agents
        own = cast.values_of() if cast else self._values_of(everybody[everybody.id == agent.id], agent.behaviour)
        written = cast.entry.values if cast else {}
        values["values"] = {name: value for name, value in own.items() if name in written or name not in _STAND_INS_OWN}
        if not isinstance(agent.behaviour, StandIn):
            values["stance"] = agent.stance.name.lower()
            return Player(at=rounded(agent.position), facing=rounded(agent.facing), **values)
        values |= agent.behaviour.settings.model_dump()
        if values["moves"] == "route" and "route" not in values:
            values["moves"] = "still"
        if cast and np.array_equal(agent.home, agent.origin):
            return Player(at=cast.entry.at, facing=cast.entry.facing, **values)
        return Player(at=rounded(agent.home), facing=rounded(agent.origin_facing), **values)

    def groups(self, casts: Sequence[Cast], player: navai.Agent | None) -> list[Group]:
        """Each group, as it was written if it is intact; and then one for each kind of agent that is left."""
        everybody, groups = self._world.agents, list[Group]()
        owners = {number: cast for cast in casts for number in cast.agents[cast.present].id.tolist()}
        for cast in casts:
            present = cast.present
            ids = cast.agents[present].id.tolist()
            rows = [row for row, number in zip(present, ids, strict=True) if owners[number] is cast]
            if len(rows) == len(present) and cast.intact:
                moved = cast.entry.is_random and cast.layout != len(groups)
                layout = cast.layout if moved else cast.entry.layout
                groups.append(cast.entry.model_copy(update={"values": cast.values_of(), "layout": layout}))
                continue
            for group, part in self._kinds(cast.agents[rows], cast.entry.behaviour):
                group.values = cast.values_of([rows[index] for index in part])
                groups.append(group)
        rest = everybody[~np.isin(everybody.id, [*owners, *([] if player is None else [player.id])])]
        for name, behaviour in (*self._behaviours.items(), (None, None)):
            agents = rest[rest.has_behaviour(behaviour)]
            rest = rest[~rest.has_behaviour(behaviour)]  # One instance may have two names.
            for group, part in self._kinds(agents, name):
                group.values = self._values_of(agents[part], behaviour)
                groups.append(group)
        # Tuning is kept for a behaviour that has nobody for now. An empty group says that this is meant.
        used = {group.behaviour for group in groups}
        idle = [name for name, table in self.behaviours().items() if name not in used and table.keys() - {"class"}]
        return groups + [Group(behaviour=name, count=0) for name in idle]

    def _kinds(self, agents: navai.Agents, name: str | None) -> Iterator[tuple[Group, list[int]]]:
        """Groups that place these agents point by point, each with its rows."""
        kinds: dict[tuple[tuple[str, Any], ...], list[int]] = defaultdict(list)
        for index, agent in enumerate(agents):
            patrol = self._patrol(agent, "patrol").items()
            kinds[("team", agent.team), ("external", agent.external), *patrol].append(index)
        for kind, rows in kinds.items():
            at, facing = rounded(agents[rows].origin), _facings(agents[rows].origin_facing)
            yield Group(behaviour=name, at=at, facing=facing, **dict(kind)), rows

    def _values_of(self, agents: navai.Agents, behaviour: navai.AgentBehaviour | None) -> dict[str, Any]:
        return _values.captured(agents, behaviour, {}, None, self._world.time > 0)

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
