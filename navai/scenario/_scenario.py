"""A scenario, which says what to bake and whom to put where."""

import json
import os
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import pydantic

import navai
from navai._arguments import as_instance
from navai.behaviours import Guard, Zombie
from navai.scenario import _file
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
from navai.scenario._furnishing import RunWatcher, carry_over, ledger_of
from navai.scenario._hazards import add_hazards
from navai.scenario._rebaking import options_of
from navai.scenario._relations import pairs_in, set_relations
from navai.scenario._stations import add_stations
from navai.scenario._warnings import idle_settings, misspelt_teams, twin_teams, warn_if_crowded

if TYPE_CHECKING:
    from navai.scenario._stage import Stage

Progress = Callable[[int, int], object]

_FLAT_TABLES = ("doors.", "level_links.", "area_costs.")
_SHAMBLING_SPEED = 1.4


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
        ledger.source = source_of(self)
        ledger.furnish(mesh, edits_in(self))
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
        from navai.scenario._stage import Stage  # Each makes the other.

        made = make_behaviours(self.behaviours, self.agents, behaviours or {})  # First, so a slip costs no bake.
        ground = self.open_mesh(threads=threads) if mesh is None else as_instance("mesh", mesh, navai.NavMesh)
        ledger, source = ledger_of(ground), source_of(self)
        if ledger.source and ledger.source[0] == source[0] and ledger.source != source:
            raise navai.ArgumentError(
                "this navmesh was opened with another `loading` or `bake`, so the scenario's cannot apply; "
                "leave `mesh` out, or give its own `open_mesh()`"
            )
        ledger.furnish(ground, edits_in(self))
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


def edits_in(scenario: Scenario) -> Edits:
    """The part of it that changes the navmesh."""
    return Edits(**{name: getattr(scenario, name) for name in Edits.model_fields})


def _teams_named_in(scenario: Scenario) -> dict[str, list[str]]:
    doors = (*scenario.doors.values(), *scenario.added_doors)
    return {
        "relations": [team for team, _ in pairs_in(scenario.relations)],
        "a door's opens_for": [team for door in doors for team in attributes_in(door).get("opens_for", ())],
    }


def source_of(scenario: Scenario) -> tuple[Any, ...]:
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
