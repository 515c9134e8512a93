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
_MINIATURE = {"agent_radius": 0.1, "agent_height": 0.5, "max_climb": 0.15}
CORPUS_LEVELS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "nav_test.obj": ({}, _RECAST_SIZES),
    "dungeon.obj": ({}, _RECAST_SIZES),
    "undulating.obj": ({}, _RECAST_SIZES),
    "bridge.obj": ({}, {}),
    "bridges.glb": ({}, _MINIATURE | {"agent_radius": 0.15}),
    "tower_meshopt.glb": ({}, _MINIATURE),
    "proto_level.glb": ({}, {}),
    "dive_arena.glb": ({}, {}),
    "zdm2.glb": ({}, {}),
    "redeclipse_auster.obj": ({"scale": 0.125}, {"agent_radius": 0.5, "agent_height": 2, "max_climb": 0.52}),
    "truck_town/town_model.gltf": ({"exclude": "OuterGround*"}, {}),
    "bevy_quake2_valve.map": ({}, {}),
    "qodot_standard.map": ({}, {}),
    "lq_e1m1.map": ({}, {}),
}
"""Every level of the corpus, with the options of `load_level` and of `bake` that suit it."""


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

    def corpus_files(self, *names: str, folder: str = "levels") -> Iterator[Path]:
        """Levels made by other people, if NAVAI_CORPUS says where they are."""
        corpus = os.environ.get("NAVAI_CORPUS")
        if not corpus:
            self.notes.append(f"Skipped {', '.join(names)}: NAVAI_CORPUS is not set.")
            return
        for name in names:
            path = Path(corpus, folder, name)
            if path.is_file():
                yield path
            else:
                self.notes.append(f"Skipped {name}: there is no {path}.")

    def corpus_meshes(self, *names: str) -> Iterator[Meshes]:
        """Those levels, baked in tiles."""
        for path in self.corpus_files(*names):
            loading, baking = next(options for name, options in CORPUS_LEVELS.items() if path.match(name))
            yield Meshes.beside(path.name, navai.bake(navai.load_level(path, **loading), mode="tiled", **baking))
