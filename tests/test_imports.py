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


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def test_importing_navai_loads_no_command_line_picture_or_model_packages():
    script = "import sys, navai, navai.behaviours; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True, check=True).stdout
    assert "navai.world" in loaded.split()
    assert not {"typer", "rich", "PIL", "trimesh", "pygltflib", "glfw", "moderngl", "imgui_bundle"} & set(
        loaded.split()
    )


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
