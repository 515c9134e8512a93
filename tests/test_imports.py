import ast
import subprocess
import sys
from pathlib import Path

import pytest

import navai
from tests.scenes import floor, level

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[1]
USERS = {
    "behaviours": "navai.behaviours",
    "demos": "navai.demos",
    "navai/integrations": "navai.integrations",
    "inspector": "navai.inspector",
    "navai/debug": "navai.debug",
    "navai/scenario": "navai.scenario",
    "navai/cli": "navai.cli",
}
LEFT_OUT = [
    *("charset_normalizer", "DracoPy", "mapbox_earcut", "meshopt", "pygltflib", "tomlkit", "trimesh"),
    *("rich", "typer"),
    *("glfw", "imgui_bundle", "matplotlib", "moderngl", "PIL"),
]
GAME = """
import navai
from navai.behaviours import Civilian, Guard, Shooter, Zombie

world = navai.World(navai.NavMesh.load("level.nav"))
player = world.spawn((21, 3, 0), team="player")
for kind in (Civilian, Guard, Shooter, Zombie):
    world.spawn_many(world.mesh.random_points(5), kind())
saved = world.snapshot().to_bytes()
for _ in range(30):
    world.step(1 / 30)
world.restore(navai.Snapshot.from_bytes(saved))
"""
IN_PANDA3D = """
from panda3d.core import NodePath
from navai.debug import LAYERS, Overlay
from navai.integrations.panda3d import Adapter

adapter = Adapter(world, scene := NodePath("scene"))
adapter.spawn(scene.attach_new_node("guard"), Guard())
adapter.step(1 / 30)
adapter.draw(Overlay(world, layers=LAYERS))
"""


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


@pytest.mark.parametrize("host", ["", "panda3d"])
def test_a_game_that_plays_a_nav_file_needs_no_importer_command_line_or_drawing_library(host, tmp_path):
    if host:
        pytest.importorskip(host)
    navai.bake(CHECKOUT / "examples/levels/courtyard.glb").save(tmp_path / "level.nav")
    script = f"import sys; sys.modules.update(dict.fromkeys({LEFT_OUT}))\n{GAME}{IN_PANDA3D if host else ''}"
    done = subprocess.run([sys.executable, "-P", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("folder", "package"), USERS.items())
def test_what_is_built_on_navai_uses_only_its_public_names(folder, package):
    nodes = [node for file in (CHECKOUT / folder).rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    attributes = [node for node in nodes if isinstance(node, ast.Attribute) and is_private(node.attr)]
    attributes = [node for node in attributes if node.attr not in own]
    assert [ast.unparse(node) for node in attributes if ast.unparse(node.value) not in ("self", "cls")] == []
    imported = [
        f"{node.module}.{name.name}" for node in nodes if isinstance(node, ast.ImportFrom) for name in node.names
    ]
    allowed = f"{package}.", "navai._arguments."  # import-linter keeps the second from behaviours and demos.
    allowed += ("navai.debug._colours.",) if folder == "inspector" else ()  # The one palette.
    assert [name for name in imported if "._" in name and not name.startswith(allowed)] == []


def test_agents_are_loaded_when_first_used():
    script = (
        "import sys, navai; assert 'World' in dir(navai) and not hasattr(navai, 'Wrold');"
        "assert not {'navai.world', 'pydantic'} & set(sys.modules);"
        "from navai import *; print(World.__name__, tree.wait)"
    )
    said = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True, check=True).stdout
    assert said.startswith("World <function wait")


@pytest.mark.parametrize("folder", ["navai/mind", "navai/tactics"])
def test_minds_and_tactics_touch_no_private_name_of_a_handle(folder):
    nodes = [node for file in (CHECKOUT / folder).rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes()))]
    agent = navai.World(navai.bake(level(floor(0, 0, 5, 5)))).spawn((2, 0, 2))
    private = {name for name in dir(agent) if is_private(name)}
    used = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr in private]
    assert [ast.unparse(node) for node in used if ast.unparse(node.value) != "self"] == []
