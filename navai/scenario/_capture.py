"""Describing a live world's agents as a scenario's entries."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats
from navai.scenario import _values
from navai.scenario._classes import class_name, differences
from navai.scenario._entries import DoorRules, Edits, Group, Player, RouteEntry, rounded
from navai.scenario._placing import AHEAD, Placer
from navai.scenario._spawning import Places, place_group
from navai.scenario._stand_in import PRIORITY, StandIn, has_own_speed

_STAND_INS_OWN = ("stance", "home", "times_caught", "way_of_moving", "pace", "walking_pace")
_SAME_PLACE = 2e-3  # Metres. Points are written to the millimetre.


@dataclass(frozen=True)
class SpawnedGroup:
    """The agents that an entry was given, and how they were set up.

    Attributes:
        layout: The random draw that placed them.
        places: What that gave, for a group.
        values: What `_values.read` gave then.
    """

    entry: Any
    agents: navai.Agents
    behaviour: navai.AgentBehaviour | None
    layout: int
    places: Places | None
    time: float
    set_up: tuple[object, ...]
    values: _values.Columns

    @classmethod
    def of(
        cls, entry: Group | Player, agents: navai.Agents, behaviour: Any, layout: int = 0, places: Places | None = None
    ) -> Self:
        """Note agents that have just been spawned."""
        left = agents[agents.exists]  # A behaviour's `start` may despawn.
        noted = _set_up(left), _values.read(left, behaviour)
        return cls(entry.model_copy(deep=True), left, behaviour, layout, places, agents.world.time, *noted)

    @property
    def present(self) -> list[int]:
        """The rows of those that are still there. After a restore, a stranger may have one's id."""
        rows = np.flatnonzero(self.agents.exists)
        return list(rows[self.agents[rows].has_behaviour(self.behaviour)].tolist())

    @property
    def intact(self) -> bool:
        """Whether the entry still says where they are."""
        return len(self.present) == len(self.agents) and _set_up(self.agents) == self.set_up

    def carried_to(self, world: navai.World) -> Self:
        """The same, in another world that has been restored from a snapshot of theirs."""
        rows, everybody = self.present, world.agents
        order = np.argsort(everybody.id, kind="stable")
        agents = everybody[order[np.searchsorted(everybody.id, self.agents[rows].id, sorter=order)]]
        if len(rows) == len(self.agents):
            return replace(self, agents=agents)
        entry = self.entry.model_copy(update={"values": _values.of_some(self.entry.values, rows)})
        values = {name: column[rows] for name, column in self.values.items()}
        return replace(self, entry=entry, agents=agents, values=values)  # Its `set_up` is of more, so it is not intact.

    def values_of(self, rows: list[int] | None = None) -> dict[str, Any]:
        """The values of an entry for all of them, or for some."""
        chosen = slice(None) if rows is None else rows
        written = self.entry.values if rows is None else _values.of_some(self.entry.values, rows)
        first = {name: column[chosen] for name, column in self.values.items()}
        played = self.agents.world.time != self.time
        return _values.captured(self.agents[chosen], self.behaviour, written, first, played)


def _set_up(agents: navai.Agents) -> tuple[object, ...]:
    patrols = [(agent.id, _key(agent.patrol_route), *agent.patrol_pause) for agent in agents[agents.has_patrol]]
    return _posts(agents), agents.team.tolist(), patrols


def _posts(agents: navai.Agent | navai.Agents) -> bytes:
    return agents.origin.tobytes() + agents.origin_facing.tobytes()


def _key(route: navai.Route | None) -> object:
    return route and (route.points.tobytes(), route.stops.tobytes())


def values_of(agents: navai.Agents, spawned_groups: Sequence[SpawnedGroup]) -> dict[str, Any]:
    """The values of an entry for some agents of one behaviour, whichever entries they came from."""
    with suppress(navai.BehaviourError):
        agents.world.snapshot()  # As for a `Transcript`.
    left, parts = {number: index for index, number in enumerate(agents.id.tolist())}, []
    for spawned in reversed(spawned_groups):
        present = spawned.present
        rows = {
            row: each for row, each in zip(present, spawned.agents[present].id.tolist(), strict=True) if each in left
        }
        if rows:
            parts.append(([left.pop(each) for each in rows.values()], spawned.values_of(list(rows))))
    if rest := list(left.values()):
        parts.append((rest, _values.captured(agents[rest], agents[0].behaviour, {}, None, agents.world.time > 0)))
    return _values.joined(parts, len(agents))


@dataclass(frozen=True)
class Written:
    """The parts of the old scenario that a capture compares the world with."""

    seed: int
    behaviours: Mapping[str, dict[str, Any]]
    routes: Mapping[str, RouteEntry]
    edits: Edits


class Transcript:
    """One capture. It names the routes that have no name yet as it meets them."""

    def __init__(
        self,
        world: navai.World,
        old: Written,
        behaviours: Mapping[str, navai.AgentBehaviour],
        routes: Mapping[str, navai.Route],
        edits: Edits,
        has_new_hazards: bool,
    ) -> None:
        self._has_new_shapes = has_new_hazards or not _shapes(edits) <= _shapes(old.edits)
        self._world, self._old, self._behaviours, self._routes = world, old, behaviours, dict(routes)
        with suppress(navai.BehaviourError):  # During a step, this has been done already.
            world.snapshot()  # It hands tuned settings on to the agents, whose old values would look hand-set.
        self._route_names = {_key(route): name for name, route in reversed(self._routes.items())}

    def player(self, agent: navai.Agent | None, declared: Mapping[navai.Agent, SpawnedGroup]) -> Player | None:
        """The stand-in's entry. An external agent becomes one that stands where it is now."""
        if agent is None:
            return None
        spawned, values = declared.get(agent), {"team": agent.team, **self._patrol(agent, "route")}
        everybody = self._world.agents
        own = spawned.values_of() if spawned else self._values_of(everybody[everybody.id == agent.id], agent.behaviour)
        written = spawned.entry.values if spawned else {}
        values["values"] = {name: value for name, value in own.items() if name in written or name not in _STAND_INS_OWN}
        if not isinstance(agent.behaviour, StandIn):
            values["stance"] = agent.stance.name.lower()
            return Player(at=rounded(agent.ground_position), facing=rounded(agent.facing), **values)
        if has_own_speed(agent, agent.behaviour.settings.agent.speed):
            values["values"]["max_speed"] = _values.plain("max_speed", np.float32(agent.max_speed))
        else:
            values["values"].pop("max_speed", None)
        if "priority" not in written and agent.priority == PRIORITY:
            values["values"].pop("priority", None)
        values |= agent.behaviour.settings.model_dump()
        if values["moves"] == "route" and "route" not in values:
            values["moves"] = "still"
        if spawned and np.array_equal(agent.home, agent.origin) and _posts(agent) == spawned.set_up[0]:
            at = spawned.entry.at if self._starts_at(spawned.entry.at, agent.origin) else rounded(agent.origin)
            return Player(at=at, facing=spawned.entry.facing, **values)
        return Player(at=rounded(agent.home), facing=rounded(agent.origin_facing), **values)

    def _starts_at(self, written: ArrayLike | None, origin: Floats) -> bool:
        """Whether a player's `at` still gives this place."""
        try:
            return self._same_places(Placer(self._world.mesh, start=written).start[None], origin[None])
        except navai.ArgumentError:  # There is no open ground.
            return written is not None

    def _places_alike(self, spawned: SpawnedGroup, start: ArrayLike | None) -> bool:
        """Whether a build would place a group as it was placed. That depends on the ground and the player's start."""
        then, world = spawned.places, self._world
        assert then
        if not len(then.points):
            return True
        # A new shape is rounded as it is written. That can change the polygons, and with them every random point,
        # so the entry must then give these places whatever is drawn.
        layouts = (spawned.layout, abs(spawned.layout - 1)) if self._has_new_shapes else (spawned.layout,)
        try:
            with warnings.catch_warnings(action="ignore", category=navai.NavaiWarning):
                placer = Placer(world.mesh, seed=self._old.seed, start=start)
                tries = [
                    place_group(world, spawned.entry, placer.branch(each, spawned.entry.size_name), self._routes)
                    for each in layouts
                ]
        except navai.ArgumentError:  # There is no open ground, or its route has gone.
            return False
        loops = list(map(_key, then.loops))
        return all(list(map(_key, now.loops)) == loops and self._same_places(now.points, then.points) for now in tries)

    def _same_places(self, now: Floats, then: Floats) -> bool:
        """Where a place has been built over, the nearest ground is the best that any entry could give."""
        return np.allclose(now, then, rtol=0, atol=_SAME_PLACE) or np.allclose(
            now, self._world.mesh.nearest_points(then).points, rtol=0, atol=_SAME_PLACE
        )

    def groups(
        self, spawned_groups: Sequence[SpawnedGroup], player: navai.Agent | None, start: ArrayLike | None
    ) -> list[Group]:
        """Each group, as it was written if that still describes it; and then one for each kind of agent that is left.

        Args:
            start: The `at` of the player's new entry.
        """
        everybody, groups = self._world.agents, list[Group]()
        owners = {
            number: spawned for spawned in spawned_groups for number in spawned.agents[spawned.present].id.tolist()
        }
        for spawned in spawned_groups:
            present = spawned.present
            ids = spawned.agents[present].id.tolist()
            rows = [row for row, number in zip(present, ids, strict=True) if owners[number] is spawned]
            if len(rows) == len(present) and spawned.intact and self._places_alike(spawned, start):
                moved = spawned.entry.is_random and spawned.layout != len(groups)
                layout = spawned.layout if moved else spawned.entry.layout
                groups.append(spawned.entry.model_copy(update={"values": spawned.values_of(), "layout": layout}))
                continue
            for group, part in self._kinds(spawned.agents[rows], spawned.entry.behaviour):
                group.values = spawned.values_of([rows[index] for index in part])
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
            kinds[("team", agent.team), ("external", agent.external), ("size_name", agent.size_name), *patrol].append(
                index
            )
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


def _shapes(edits: Edits) -> set[str]:
    shapes = (*edits.obstacles, *edits.areas, *edits.added_doors)
    return {each.model_dump_json(exclude={"is_open", *DoorRules.model_fields}) for each in shapes}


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
