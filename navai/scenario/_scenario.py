"""A scenario, which says what to bake and whom to put where, and a stage, its world. Each makes the other."""

import json
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from copy import copy as shallow_copy
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pydantic

import navai
from navai._arguments import as_instance, as_number
from navai.behaviours import Guard, Zombie
from navai.scenario import _file
from navai.scenario._capture import SpawnedGroup, Transcript, Written, values_of
from navai.scenario._classes import differences, make_behaviours, scale_lengths
from navai.scenario._doors import attributes_in
from navai.scenario._entries import (
    AUTOMATIC,
    BAKED_SUFFIXES,
    AreaEntry,
    BakeOptions,
    DoorChange,
    DoorEntry,
    DoorState,
    Edits,
    Group,
    HazardEntry,
    LinkEntry,
    LoadOptions,
    ObstacleEntry,
    OccluderEntry,
    Player,
    Relations,
    Removed,
    RouteEntry,
    StationEntry,
    changes_nothing,
    chosen_in,
)
from navai.scenario._fixtures import entries_of
from navai.scenario._furnishing import RunWatcher, carry_over, edits_of, geometry_of, ledger_of
from navai.scenario._hazards import add_hazards, hazards_of
from navai.scenario._placing import Placer
from navai.scenario._rebaking import describes, options_of, without_usual_sizes
from navai.scenario._relations import pairs_in, relations_of, set_relations
from navai.scenario._spawning import place_group, spawn_group, spawn_player
from navai.scenario._stand_in import StandIn
from navai.scenario._stations import add_stations, stations_of
from navai.scenario._warnings import idle_settings, misspelt_teams, twin_teams, warn_if_crowded

Progress = Callable[[int, int], object]

_FLAT_TABLES = ("doors.", "level_links.", "area_costs.")
_SHAMBLING_SPEED = 1.4
_STEP = 1 / 60
_LONGEST_PLAY = 86_400


@dataclass(frozen=True)
class _Origin:
    """Where a scenario was read from, which does not make it a different one."""

    file: Path | None = field(default=None, compare=False)


class Scenario(navai.Settings):
    """A level and all that is set up in it. Its fields are its file's keys, and each table may be given as a dict.

    It holds no navmesh and no code, so it is small to pickle. `load_scenario` reads one, and `build` makes its world.
    """

    level: Path | None = None
    seed: int = navai.setting(0, 0, 2**63 - 1)
    loading: LoadOptions = LoadOptions()
    bake: BakeOptions | None = None
    crowd: navai.CrowdSettings = navai.CrowdSettings()
    player: Player | None = None
    behaviours: dict[str, dict[str, Any]] = navai.setting({})
    agents: list[Group] = navai.setting([])
    routes: dict[str, RouteEntry] = navai.setting({})
    obstacles: list[ObstacleEntry] = navai.setting([])
    areas: list[AreaEntry] = navai.setting([])
    added_doors: list[DoorEntry] = navai.setting([])
    links: list[LinkEntry] = navai.setting([])
    occluders: list[OccluderEntry] = navai.setting([])
    stations: list[StationEntry] = navai.setting([])
    hazards: list[HazardEntry] = navai.setting([])
    relations: Relations = navai.setting({})
    blackboard: dict[str, Any] = navai.setting({})
    doors: dict[str, DoorState] = navai.setting({})
    level_links: dict[str, Literal["on", "off"]] = navai.setting({})
    area_costs: dict[str, float] = navai.setting({})
    removed: Removed = Removed()

    _origin: _Origin = pydantic.PrivateAttr(_Origin())

    @pydantic.field_validator("level")
    @classmethod
    def _from_anywhere(cls, level: Path | None) -> Path | None:
        """A worker process may have another working folder."""
        return level and level.absolute()

    @pydantic.field_validator("blackboard")
    @classmethod
    def _as_json(cls, values: dict[str, Any]) -> dict[str, Any]:
        try:
            return dict(json.loads(json.dumps(values, allow_nan=False)))
        except (TypeError, ValueError):
            raise ValueError("it takes flags, finite numbers, text, lists and tables; put a date in quotes") from None

    @property
    def files(self) -> tuple[Path, ...]:
        """The file that it was read from, and its level's. No output made from it may replace them."""
        return tuple(file for file in (self._origin.file, self.level) if file)

    def load(self, path: str | os.PathLike[str], *, allow_outside: bool = False) -> None:
        """Become the scenario in a file, as `load_scenario` reads it."""
        for name, value in _file.read(path, Scenario, allow_outside):
            setattr(self, name, value)
        self._origin = _Origin(Path(path).absolute())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a TOML file, atomically. One that exists keeps its comments, and every line that is still right.

        Raises:
            FileError: The file cannot be written, or is not a scenario. It is left as it was.
        """
        _file.write(path, self)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with other values, named by dotted paths: `{"seed": 3, "agents.0.count": 50}`."""
        values = self.model_dump()
        values["bake"] = self.bake and chosen_in(self.bake)
        for path, value in changes.items():
            door, _, field = path.removeprefix("doors.").rpartition(".")
            if path.startswith("doors.") and door and field in DoorChange.model_fields:
                state = values["doors"].get(door, {})
                values["doors"][door] = ({"is_open": state == "open"} if isinstance(state, str) else state) | {
                    field: value
                }
            else:
                _put(values, path.split("."), deepcopy(value), path)
        copy = type(self)(**values)
        copy._read_from(self._origin)
        return copy

    def _read_from(self, origin: _Origin) -> None:
        self._origin = origin

    def populated(self, mesh: navai.NavMesh, *, zombies: int = 0, guards: int = 4) -> Self:
        """A copy with guards on patrol, zombies and, if it has none, a roaming player. They suit any level.

        Their speeds and ranges are scaled by the height that `mesh` was baked for.
        """
        copy, height = self.model_copy(deep=True), mesh.settings.agent_height
        if copy.player is None:
            copy.player = Player(moves="roaming")
            scale_lengths(copy.player, height)
        for behaviour, group in (
            (Guard(), Group(behaviour="Guard", count=guards, patrol=AUTOMATIC, pause=(1, 3))),
            (Zombie(agent={"speed": _SHAMBLING_SPEED}), Group(behaviour="Zombie", count=zombies, spawn="zombies")),
        ):
            if group.count:
                scale_lengths(behaviour.settings, height)
                table = differences(behaviour.settings.model_dump(), behaviour.Settings().model_dump())
                if table and all(other.behaviour != group.behaviour for other in copy.agents):
                    copy.behaviours.setdefault(type(behaviour).__name__, table)
                copy.agents.append(group)
        return copy

    def check(self) -> None:
        """Raise `ArgumentError` if a behaviour is unknown or a setting of one is wrong, without opening the level."""
        make_behaviours(self.behaviours, self.agents, {})

    def open_mesh(
        self, *, threads: int | None = None, progress: Progress | None = None, executor: Executor | None = None
    ) -> navai.NavMesh:
        """Load and bake the level, and give it the scenario's obstacles, areas, links and doors.

        A .nav or .bin file is used as it is, unless `bake` is given: then the level in it is baked again, with the
        file's own edits, and its own settings for those that `bake` leaves out.
        """
        if self.level is None:
            raise navai.ArgumentError("this scenario has no level; set its `level`, or give `build` a navmesh")
        how: dict[str, Any] = {"threads": threads, "progress": progress, "executor": executor}
        if self.level.suffix.lower() not in BAKED_SUFFIXES:
            mesh = navai.bake(navai.load_level(self.level, **dict(self.loading)), **dict(self.bake or ()), **how)
        elif not changes_nothing(self.loading):
            raise navai.ArgumentError(f"{self.level.name} is baked already, so `loading` cannot apply; leave it out")
        else:
            mesh = navai.NavMesh.load(self.level, threads=threads)
            if self.bake:
                mesh = carry_over(mesh, navai.bake(mesh.level, **dict(options_of(mesh, self.bake)), **how))
        ledger = ledger_of(mesh)
        ledger.source = _source_of(self)
        ledger.furnish(mesh, _edits_in(self))
        return mesh

    def build(
        self,
        mesh: navai.NavMesh | None = None,
        *,
        behaviours: Mapping[str, navai.AgentBehaviour] | None = None,
        threads: int | None = None,
    ) -> "Stage":
        """Make its world, at time 0. Stepping that world plays the scenario.

        Args:
            mesh: By default, `open_mesh()`. It can be used again: what the last scenario on it placed, and what that
                one's run changed, are undone first.
            behaviours: Instances by name, to be used as they are in place of those that the scenario describes.
        """
        made = make_behaviours(self.behaviours, self.agents, behaviours or {})  # First, so a slip costs no bake.
        ground = self.open_mesh(threads=threads) if mesh is None else as_instance("mesh", mesh, navai.NavMesh)
        ledger, source = ledger_of(ground), _source_of(self)
        if ledger.source and ledger.source[0] == source[0] and ledger.source != source:
            raise navai.ArgumentError(
                "this navmesh was opened with another `loading` or `bake`, so the scenario's cannot apply; "
                "leave `mesh` out, or give its own `open_mesh()`"
            )
        ledger.furnish(ground, _edits_in(self))
        world = navai.World(ground, seed=self.seed, threads=threads, settings=self.crowd.model_copy())
        world.add_observer(RunWatcher(ground))
        for occluder in self.occluders:
            world.add_occluder(occluder.volume(), name=occluder.name, solid=occluder.solid)
        ledger.note_hazards(ground, add_hazards(world, self.hazards, self.removed.hazards))
        add_stations(world, self.stations, self.removed.stations)
        set_relations(world, self.relations)
        world.blackboard = self.blackboard
        stage = Stage(world, self, made)
        for words in (*idle_settings(self.behaviours, self.agents, self.player), *twin_teams(self.agents, self.player)):
            warnings.warn(words, navai.NavaiWarning, stacklevel=2)
        if (unplaced := sum(group.size for group in self.agents if not group.at)) > 1:
            warn_if_crowded(unplaced, stage.placer.capacity())
        entries = {"player": self.player, **{f"agents.{index}": each for index, each in enumerate(self.agents)}}
        for place, entry in entries.items():
            try:
                if entry is not None:
                    stage.add(entry)
            except navai.ArgumentError as error:
                raise navai.ArgumentError(f"in {place}, {error}") from None
        for words in misspelt_teams(_teams_named_in(self), world):
            warnings.warn(words, navai.NavaiWarning, stacklevel=2)
        stage.mark_start()
        return stage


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
        if ledger_of(mesh).source == _source_of(self.scenario) and not self._is_baked:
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
        written = Written(old.seed, old.behaviours, old.routes, _edits_in(old))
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
        if scenario.level is None or ledger_of(mesh).source == _source_of(scenario):
            return True
        return scenario.bake is None if self._is_baked else bool(scenario.bake and describes(scenario.bake, mesh))

    def __repr__(self) -> str:
        return f"<Stage of {self.world!r}>"


def load_scenario(path: str | os.PathLike[str], *, allow_outside: bool = False) -> Scenario:
    """Read a scenario file. No code is imported or run, and the level is not opened yet.

    Args:
        allow_outside: Whether its level may use files outside its own folder. The file itself has no say in this.

    Raises:
        FileError: The file cannot be read, or a name or a value in it is wrong.
    """
    scenario = Scenario()
    scenario.load(path, allow_outside=allow_outside)
    return scenario


def _edits_in(scenario: Scenario) -> Edits:
    """The part of it that changes the navmesh."""
    return Edits(**{name: getattr(scenario, name) for name in Edits.model_fields})


def _teams_named_in(scenario: Scenario) -> dict[str, list[str]]:
    doors = (*scenario.doors.values(), *scenario.added_doors)
    return {
        "relations": [team for team, _ in pairs_in(scenario.relations)],
        "a door's opens_for": [team for door in doors for team in attributes_in(door).get("opens_for", ())],
    }


def _source_of(scenario: Scenario) -> tuple[Any, ...]:
    """Its level, and then the options that make a navmesh of that."""
    loading, bake = scenario.loading.model_dump(exclude={"allow_outside"}), scenario.bake or BakeOptions()
    return scenario.level, loading, bake.model_dump()


def _put(table: Any, keys: list[str], value: Any, path: str) -> None:
    if isinstance(table, dict):  # A name may hold dots, as Blender's "Door.001" does.
        lengths = [length for length in range(2, len(keys) + 1) if ".".join(keys[:length]) in table]
        length = len(keys) if path.startswith(_FLAT_TABLES) and path != ".".join(keys) else max(lengths, default=1)
        keys = [".".join(keys[:length]), *keys[length:]]
    key: int | str = keys[0]
    if isinstance(table, list) and keys[0].isdecimal() and int(key) < len(table):
        key = int(key)
    elif not isinstance(table, dict):
        reason = f"there are {len(table)} entries, counted from 0" if isinstance(table, list) else "that is no table"
        raise navai.ArgumentError(f"{path!r} cannot be changed at {key!r}: {reason}")
    if len(keys) == 1:
        table[key] = value
        return
    if isinstance(table, dict) and table.get(key) is None:
        table[key] = {}
    _put(table[key], keys[1:], value, path)
