"""A stage: a world with the names and entries from which its scenario can be written again."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy as shallow_copy
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

import navai
from navai._arguments import as_instance, as_number
from navai.scenario._capture import SpawnedGroup, Transcript, Written, values_of
from navai.scenario._classes import make_behaviours, scale_lengths
from navai.scenario._entries import (
    BAKED_SUFFIXES,
    BakeOptions,
    Group,
    OccluderEntry,
    Player,
    chosen_in,
)
from navai.scenario._fixtures import entries_of
from navai.scenario._furnishing import RunWatcher, edits_of, geometry_of, ledger_of
from navai.scenario._hazards import hazards_of
from navai.scenario._placing import Placer
from navai.scenario._rebaking import describes, options_of, without_usual_sizes
from navai.scenario._relations import relations_of
from navai.scenario._scenario import Progress, Scenario, edits_in, source_of
from navai.scenario._spawning import place_group, spawn_group, spawn_player
from navai.scenario._stand_in import StandIn
from navai.scenario._stations import stations_of

_STEP = 1 / 60
_LONGEST_PLAY = 86_400


class Stage:
    """A world, with names for its behaviours and routes. `Scenario.build` makes one, and `Stage(world)` wraps any.

    It keeps nothing that the run depends on, so its world may be stepped, rewound and recorded like any other.

    Args:
        scenario: What the world cannot tell about itself: its level's file, its options and its seed.
        behaviours: Names for instances. Any others are called after their classes.

    Attributes:
        routes: Patrol routes by name: the level's, and the scenario's own. Add to it to have a route saved.
        blackboard: The values that its blackboard starts with. Change it to have one saved after time has passed.
        file: Where a tool should offer to save it, if that is known.
    """

    def __init__(
        self,
        world: navai.World,
        scenario: Scenario | None = None,
        behaviours: Mapping[str, navai.AgentBehaviour] | None = None,
    ) -> None:
        if not (isinstance(world, navai.World) and isinstance(scenario, Scenario | None)):
            raise navai.ArgumentError(f"a stage takes a World and a Scenario, not {world!r:.60} and {scenario!r:.60}")
        self.world, self.scenario = world, Scenario() if scenario is None else scenario.model_copy(deep=True)
        self.routes = {**world.mesh.level.routes, **{name: each.route() for name, each in self.scenario.routes.items()}}
        self.file: Path | None = None
        self._behaviours = dict(behaviours or {})
        self._spawned: list[SpawnedGroup] = []
        self._players: dict[navai.Agent, SpawnedGroup] = {}
        ledger_of(world.mesh)  # From now on, it can tell what has been taken away.
        self.blackboard: dict[str, Any] = deepcopy(world.blackboard)
        self.mark_start()

    def mark_start(self) -> None:
        """Have `capture` leave out what code has put in the blackboard so far, since it will put it there again."""
        self._started = self.world.time, deepcopy(self.world.blackboard)

    def _starting_blackboard(self) -> dict[str, Any]:
        """The values that it began with, as they have been changed by hand before any time has passed."""
        (time, started), first, now = self._started, self.blackboard, self.world.blackboard
        if self.world.time != time:
            return first
        changed = {key: value for key, value in now.items() if repr(value) != repr(started.get(key, ...))}
        return {key: value for key, value in first.items() if key in now or key not in started} | changed

    @cached_property
    def placer(self) -> Placer:
        """What chooses the places that its entries leave open."""
        player = self.scenario.player
        return Placer(self.world.mesh, seed=self.scenario.seed, start=player.at if player else None)

    @property
    def behaviours(self) -> dict[str, navai.AgentBehaviour]:
        """Behaviours by name, bar the player's."""
        named = self._behaviours
        known = {id(each) for each in named.values()}
        for behaviour in self.world.behaviours:
            if id(behaviour) not in known and not (isinstance(behaviour, StandIn) and self._is_players(behaviour)):
                stem = type(behaviour).__name__
                names = (stem if number == 1 else f"{stem}{number}" for number in range(1, len(named) + 2))
                named[next(name for name in names if name not in named)] = behaviour
        return dict(named)

    def add_behaviour(self, name: str, behaviour: navai.AgentBehaviour) -> None:
        """Give an instance a name, which it may have before any agent has it."""
        self._behaviours[as_instance("name", name, str)] = as_instance("behaviour", behaviour, navai.AgentBehaviour)

    def _is_players(self, stand_in: StandIn) -> bool:
        everybody, player = self.world.agents, self.player
        return all(agent == player for agent in everybody[everybody.has_behaviour(stand_in)])

    @property
    def player(self) -> navai.Agent | None:
        """The stand-in; failing that, the first external agent, one with no behaviour for choice; or None."""
        everybody = self.world.agents
        external = everybody.external
        for kind in (everybody.has_behaviour(StandIn), external & everybody.has_behaviour(None), external):
            if kind.any():
                return everybody[int(kind.argmax())]
        return None

    @property
    def placed(self) -> navai.Agents:
        """The agents that its entries have spawned, rather than a game's own code."""
        everybody, entries = self.world.agents, (*self._spawned, *self._players.values())
        return everybody[np.isin(everybody.id, [n for each in entries for n in each.agents[each.present].id.tolist()])]

    def values_of(self, agents: navai.Agents) -> dict[str, Any]:
        """The `values` of a group that would spawn these agents again. They must share a behaviour."""
        if as_instance("agents", agents, navai.Agents).world is not self.world:
            raise navai.ArgumentError("agents must be of this stage's world")
        return values_of(agents, self._spawned)

    @property
    def bake_options(self) -> BakeOptions:
        """The scenario's; or, where it does not say, those that can be told from the navmesh."""
        bake, mesh = self.scenario.bake, self.world.mesh
        if bake and describes(bake, mesh) and not self._is_baked:
            return bake.model_copy(deep=True)
        if ledger_of(mesh).source == source_of(self.scenario) and not self._is_baked:
            return BakeOptions(max_climb=mesh.settings.max_climb)
        told = without_usual_sizes(options_of(mesh))
        return BakeOptions(**dict(told) | chosen_in(bake)) if bake and self._is_baked else told

    @property
    def _is_baked(self) -> bool:
        return self.scenario.level is not None and self.scenario.level.suffix.lower() in BAKED_SUFFIXES

    def add(self, entry: Group | Player) -> navai.Agents:
        """Spawn a group or a stand-in player now. A behaviour that is new here is scaled to the bake's height."""
        if isinstance(entry, Player):
            agents = spawn_player(self.world, entry, self.placer, self.routes)
            self._players[agents[0]] = SpawnedGroup.of(entry, agents, agents[0].behaviour)
            return agents
        if not isinstance(entry, Group):
            raise navai.ArgumentError(f"entry must be a Group or a Player, not {entry!r:.60}")
        name, behaviour = entry.behaviour, None
        if name is not None and (behaviour := self.behaviours.get(name)) is None:
            behaviour = make_behaviours({}, [entry], {})[name]
            scale_lengths(behaviour.settings, self.world.mesh.settings.agent_height)
        layout = len(self._spawned) if entry.layout is None else entry.layout
        # Each group has random numbers of its own, so that a change to one moves no other.
        places = place_group(self.world, entry, self.placer.branch(layout, entry.size_name), self.routes)
        agents = spawn_group(self.world, entry, behaviour, places, self.routes)
        if name is not None and behaviour is not None:
            self._behaviours[name] = behaviour
        self._spawned.append(SpawnedGroup.of(entry, agents, behaviour, layout, places))
        return agents

    def play(self, seconds: float) -> Iterator[navai.Events]:
        """Step the world at 60 steps a second, giving each step's events: `for events in stage.play(30): ...`"""
        seconds = as_number("seconds", seconds, least=0, most=_LONGEST_PLAY)
        return (self.world.step(_STEP) for _ in range(round(seconds / _STEP)))

    def capture(self) -> Scenario:
        """The set-up as it is now, with each agent where it was spawned. What has not changed is kept as written.

        Raises:
            ArgumentError: Geometry has been added to its level or removed, which only a .nav file can hold.
        """
        old, mesh, player = self.scenario, self.world.mesh, self.player
        ledger = ledger_of(mesh)
        saved_since = self._is_baked and (ledger.source or [None])[0] != old.level
        if old.level and not saved_since and ledger.geometry != geometry_of(mesh):
            raise navai.ArgumentError(
                f"geometry has been added to {old.level.name} or removed, and a scenario cannot hold that; "
                "save the navmesh as a new .nav file, and set `stage.scenario.level` to it and its `bake` to None"
            )
        if player and player.behaviour is not None and not isinstance(player.behaviour, StandIn):
            player = None  # A stand-in could not take its place.
        written = Written(old.seed, old.behaviours, old.routes, edits_in(old))
        edits = edits_of(mesh, written.edits)
        stations, edits.removed.stations = stations_of(self.world, old.stations)
        hazards, edits.removed.hazards = hazards_of(self.world, old.hazards)
        has_new_hazards = any(each not in old.hazards for each in hazards)
        transcript = Transcript(self.world, written, self.behaviours, self.routes, edits, has_new_hazards)
        is_played = player is not None and player.external and old.player is not None  # In the stand-in's place.
        players_entry = old.player if is_played else transcript.player(player, self._players)
        parts: dict[str, Any] = {
            "bake": old.bake if self._bakes_as_written() else options_of(mesh),
            "crowd": self.world.settings,
            "player": players_entry,
            "agents": transcript.groups(self._spawned, player, players_entry.at if players_entry else None),
            "behaviours": transcript.behaviours(),
            "routes": transcript.routes(),  # After the agents, who may add to them.
            "occluders": entries_of(OccluderEntry, self.world.occluders, old.occluders),
            "stations": stations,
            "hazards": hazards,
            "relations": relations_of(self.world, old.relations),
            "blackboard": self._starting_blackboard(),
        }
        return old.model_copy(update=parts | dict(edits)).model_copy(deep=True)

    @property
    def level_files(self) -> tuple[Path, ...]:
        """The files that `rebaker` would read."""
        return (self.scenario.level,) if self.scenario.level and self._is_baked else self.world.mesh.files

    def rebaker(self) -> Callable[[Progress | None], navai.NavMesh]:
        """A function that opens its level as the file is now, for `carried_to`. Another thread may call it."""
        old, mesh, options = self.scenario, self.world.mesh, self.bake_options
        if old.level and self._bakes_as_written():
            bare = Scenario(level=old.level, loading=old.loading, bake=old.bake)
        elif stored := [file for file in mesh.files if file.suffix.lower() in BAKED_SUFFIXES]:
            bare = Scenario(level=stored[-1])
        else:
            level = mesh.level
            return lambda progress: navai.bake(level.reloaded(), **dict(options), progress=progress)
        return lambda progress: bare.open_mesh(progress=progress)

    def carried_to(self, mesh: navai.NavMesh) -> tuple["Stage", navai.Adaptations]:
        """A stage whose world carries on from this moment on another bake of the level, and what had to be adapted.

        It has the same behaviours and systems, and its agents have the same ids. This one is left as it is.
        """
        old, world = self.world, navai.World(mesh, seed=self.scenario.seed)
        ledger_of(mesh)  # First, so that it can tell what the restore adds and takes away.
        adaptations = world.restore(old.snapshot(), behaviours=old.behaviours, adapt=True)
        for system in old.systems:
            world.add_system(system)
        world.add_observer(RunWatcher(mesh))
        stage = shallow_copy(self)
        stage._follow_agents_to(world)
        return stage, adaptations

    def _follow_agents_to(self, world: navai.World) -> None:
        marked = self.world.mesh.level.routes
        own = {name: route for name, route in self.routes.items() if route is not marked.get(name)}
        self._behaviours = self.behaviours
        self._spawned = [each.carried_to(world) for each in self._spawned if each.present]
        players = [each.carried_to(world) for each in self._players.values() if each.present]
        self._players = {each.agents[0]: each for each in players}
        self.world, self.routes = world, {**world.mesh.level.routes, **own}
        vars(self).pop("placer", None)

    def _bakes_as_written(self) -> bool:
        scenario, mesh = self.scenario, self.world.mesh
        if scenario.level is None or ledger_of(mesh).source == source_of(scenario):
            return True
        return scenario.bake is None if self._is_baked else bool(scenario.bake and describes(scenario.bake, mesh))

    def __repr__(self) -> str:
        return f"<Stage of {self.world!r}>"
