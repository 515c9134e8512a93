"""Each engine's example is played in a real window, with real keys."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
NEEDS = {
    "panda3d_guard": "gltf",
    "panda3d_escort": "panda3d",
    "ursina_guards": "ursina",
    "bullet_physics": "panda3d",
    "pygame_tiles": "pygame",
    "pygame_village": "pygame",
    "raylib_horde": "pyray",
    "imgui_panels": "imgui_bundle",
}
SIGHTS = {"panda3d_guard": "the meter fills", "bullet_physics": "the host's line_of_sight"}


@pytest.mark.slow
@pytest.mark.parametrize("name", NEEDS)
def test_forward_and_right_go_the_same_way_on_the_screen_and_in_the_world(name, tmp_path):
    if not (shutil.which("Xvfb") and shutil.which("xdotool") and find_spec(NEEDS[name])):
        pytest.skip(f"Xvfb, xdotool or {NEEDS[name]} is not installed")
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", "960x600x24", "-nolisten", "tcp"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            display = {"DISPLAY": f":{server.stdout.readline().strip()}", "WAYLAND_DISPLAY": ""}
            played = subprocess.run(
                [sys.executable, "-P", Path(__file__).with_name("playing.py"), EXAMPLES / f"{name}.py", tmp_path],
                env=os.environ | display | {"XDG_CACHE_HOME": str(tmp_path)},
                cwd=tmp_path,
                capture_output=True,
                text=True,
                timeout=180,
            )
        finally:
            server.terminate()
    assert played.returncode == 0, played.stderr
    moves = json.loads((tmp_path / "moves.json").read_text())
    (east, _, south), (right, down) = moves["world"], moves["screen"]
    assert min(east, -south) > 0.5
    assert min(right, -down) > 3
    assert SIGHTS.get(name, "") in (tmp_path / "sight.txt").read_text()


def test_the_panda3d_chase_takes_under_40_lines():
    assert len((EXAMPLES / "panda3d_guard.py").read_text().splitlines()) < 40
