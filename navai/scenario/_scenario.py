"""A scenario: plain data that says what to bake and whom to put where."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import pydantic

import navai
from navai.behaviours import Guard, Zombie
from navai.scenario import _file
from navai.scenario._classes import differences, make_behaviours, scale_lengths
from navai.scenario._entries import (
    AUTOMATIC,
    BakeOptions,
    Group,
    LinkEntry,
    LoadOptions,
    ObstacleEntry,
    Player,
    RouteEntry,
    changes_nothing,
)
from navai.scenario._fixtures import furnish

if TYPE_CHECKING:
    from navai.scenario._stage import Stage

Progress = Callable[[int, int], object]

BAKED_SUFFIXES = (".nav", ".bin")
_SHAMBLING_SPEED = 1.4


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
    links: list[LinkEntry] = navai.setting([])
    doors: dict[str, Literal["open", "shut"]] = navai.setting({})

    @pydantic.field_validator("level")
    @classmethod
    def _from_anywhere(cls, level: Path | None) -> Path | None:
        """A worker process may have another working folder."""
        return level and level.absolute()

    def load(self, path: str | os.PathLike[str]) -> None:
        """Become the scenario in a file, as `load_scenario` reads it."""
        for name, value in load_scenario(path):
            setattr(self, name, value)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a TOML file, atomically. One that exists keeps its comments, and every line that is still right.

        Raises:
            FileError: The file cannot be written, or is not a scenario. It is left as it was.
        """
        _file.write(path, self)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with other values, named by dotted paths: `{"seed": 3, "agents.0.count": 50}`."""
        values = self.model_dump()
        for path, value in changes.items():
            _put(values, path.split("."), value, path)
        return type(self)(**values)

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
        """Load and bake the level, and give it the scenario's obstacles, links and doors.

        A .nav or .bin file is used as it is, unless `bake` is given: then the level in it is baked again.
        """
        if self.level is None:
            raise navai.ArgumentError("this scenario has no level; set its `level`, or give `build` a navmesh")
        if self.level.suffix.lower() not in BAKED_SUFFIXES:
            level = navai.load_level(self.level, **dict(self.loading))
        elif not changes_nothing(self.loading):
            raise navai.ArgumentError(f"{self.level.name} is baked already, so `loading` cannot apply; leave it out")
        else:
            mesh = navai.NavMesh.load(self.level, threads=threads)
            level = mesh.level
        if self.bake or self.level.suffix.lower() not in BAKED_SUFFIXES:
            mesh = navai.bake(level, **dict(self.bake or ()), threads=threads, progress=progress, executor=executor)
        furnish(mesh, self.obstacles, self.links, self.doors)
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
            mesh: By default, `open_mesh()`. It gains the obstacles and links that it lacks, and can be used again.
            behaviours: Instances by name, to be used as they are in place of those that the scenario describes.
        """
        from navai.scenario._stage import build  # A stage makes scenarios, too.

        return build(self, mesh, behaviours or {}, threads)


def load_scenario(path: str | os.PathLike[str]) -> Scenario:
    """Read a scenario file. No code is imported or run, and the level is not opened yet.

    Raises:
        FileError: The file cannot be read, or a name or a value in it is wrong.
    """
    return _file.read(path, Scenario)


def _put(table: Any, keys: list[str], value: Any, path: str) -> None:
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
