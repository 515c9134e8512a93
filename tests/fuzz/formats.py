"""The formats that are fuzzed."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.fuzz import containers, samples, uses


@dataclass(frozen=True)
class Format:
    suffix: str
    write: Callable
    damage: Callable
    use: Callable
    quick_count: int


FORMATS = {
    "gltf": Format(".gltf", samples.gltf, containers.damage_gltf, uses.level_and_model, 40),
    "glb": Format(".glb", samples.gltf, containers.damage_glb, uses.level_and_model, 40),
    "obj": Format(".obj", samples.obj, containers.damage_text, uses.level, 150),
    "ply_text": Format(".ply", samples.text_ply, containers.damage_text, uses.level, 150),
    "ply_binary": Format(".ply", samples.binary_ply, containers.damage_binary_ply, uses.level, 150),
    "stl_text": Format(".stl", samples.text_stl, containers.damage_text, uses.level, 150),
    "stl_binary": Format(".stl", samples.binary_stl, containers.damage_binary_stl, uses.level, 150),
    "quake_map": Format(".map", samples.quake_map, containers.damage_text, uses.level, 60),
    "mset": Format(".bin", samples.exported, containers.damage_mset, uses.navmesh, 60),
    "table": Format(".bin.json", samples.mset_table, containers.damage_json, uses.mset_table, 30),
    "model_import": Format(".glb", samples.exported, containers.damage_exported_glb, uses.navmesh, 40),
    "text_import": Format(".obj", samples.exported, containers.damage_exported_obj, uses.navmesh, 40),
    "nav_file": Format(".nav", samples.nav, containers.damage_archive, uses.navmesh, 60),
    "snapshot": Format(".snapshot", samples.snapshot, containers.damage_archive, uses.snapshot, 40),
    "recording": Format(".recording", samples.recording, containers.damage_recording, uses.recording, 15),
}
