"""What the groups of one run share."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import navai
from benchmarks import scenes
from benchmarks.baseline import DetourMesh

Value = TypeVar("Value")

# The sizes that Recast's own sample levels were made for.
_RECAST_SIZES = {"agent_radius": 0.6, "agent_height": 2.0, "max_climb": 0.9, "cell_size": 0.3, "cell_height": 0.2}
_BAKE_OPTIONS: dict[str, dict[str, Any]] = {"nav_test.obj": _RECAST_SIZES, "dungeon.obj": _RECAST_SIZES}


@dataclass(frozen=True, eq=False)
class Meshes:
    """One level, baked by both sides with the same settings."""

    name: str
    ours: navai.NavMesh
    theirs: DetourMesh

    @classmethod
    def beside(cls, name: str, mesh: navai.NavMesh) -> "Meshes":
        """A navai mesh, and the baseline's of the same level."""
        return cls(name, mesh, DetourMesh.bake(mesh.level, mesh.settings))


@dataclass
class Run:
    """The options, and the meshes that several groups use. `notes` are printed under the current group's table."""

    quick: bool = False
    notes: list[str] = field(default_factory=list)
    device: str = ""
    """What OpenGL draws with. The groups that draw set it."""

    def choose(self, full: Value, quick: Value) -> Value:
        """One value for a full run and another for a quick one."""
        return quick if self.quick else full

    @cached_property
    def town(self) -> Meshes:
        """The 300 m town. Do not edit it."""
        return Meshes.beside("300 m town", scenes.bake_town(scenes.town()))

    def corpus_files(self, *names: str) -> Iterator[Path]:
        """Levels made by other people, if NAVAI_CORPUS says where they are."""
        folder = os.environ.get("NAVAI_CORPUS")
        if not folder:
            self.notes.append(f"Skipped {', '.join(names)}: NAVAI_CORPUS is not set.")
            return
        for name in names:
            path = Path(folder, "levels", name)
            if path.is_file():
                yield path
            else:
                self.notes.append(f"Skipped {name}: there is no {path}.")

    def corpus_meshes(self, *names: str) -> Iterator[Meshes]:
        """Those levels, baked in tiles."""
        for path in self.corpus_files(*names):
            yield Meshes.beside(path.name, navai.bake(path, mode="tiled", **_BAKE_OPTIONS.get(path.name, {})))
