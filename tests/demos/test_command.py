"""`navai demo`, headless and in a real window."""

import json
import sys

import numpy as np
import pytest
from PIL import Image

import navai.demos
from navai.cli import main

pytestmark = pytest.mark.slow

FLOOR = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n"
PROGRAM = """
import json, os, sys
from navai.cli import main
from navai.demos.kit.view.show import Show

def frame(show, until, frame=Show.frame):
    shown, game = frame(show, until), show._match.game
    state = {"menu": show.menu, "time": game.time, "seed": game.seed, "yaw": game.player.yaw}
    state |= {"feet": game.player.feet.tolist(), "loaded": game.arsenal.gun.loaded}
    state |= {"locked": show._window.input.pointer_locked, "inspecting": show._inspector.visible}
    with open("next.json", "w") as file:
        json.dump(state, file)
    os.replace("next.json", "state.json")
    return shown

Show.frame = frame
sys.exit(main("demo zombies --size 320x200 --json --screenshot last.png".split()))
"""


@pytest.fixture
def demo(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "floor.obj").write_text(FLOOR)

    def run(line):
        status = main(["demo", *line.split(), "--json"])
        return status, json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("name", navai.demos.NAMES)
def test_every_game_autoplays_on_a_bare_floor_and_is_drawn(demo, name):
    options = "--autoplay --headless --seconds 0.2 --seed 3 --size 160x90 --screenshot a.png"
    status, report = demo(f"{name} --level floor.obj --scale 2 {options}")
    assert (status, report["outcome"], report["seconds"], report["seed"]) == (0, "running", 0.2, 3)
    picture = Image.open(report["screenshot"])
    assert picture.size == (160, 90)
    assert np.asarray(picture).std() > 5


def test_a_game_that_ends_early_is_still_filmed(demo):
    status, report = demo("zombies --level floor.obj --scale 0.4 --headless --size 64x36 --gif a.gif")
    assert (status, report["outcome"], report["health"]) == (0, "lost", 0)
    assert 20 < Image.open("a.gif").n_frames <= 36


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("quake", "choose from zombies"),
        ("zombies --seconds -1", "seconds must be from 0"),
        ("zombies --seconds nan", "seconds must be from 0"),
        ("zombies --horde 0", "from 1 to 50,000"),
        ("arena --loud", "only stealth has a loud bot"),
        ("payday --horde 9", "only zombies has a horde"),
        ("zombies --gif a.mp4", "must end in .gif"),
        ("zombies --screenshot nowhere/a.png", "does not exist"),
        ("zombies --level missing.glb", "missing.glb"),
        ("zombies --level floor.obj --character floor.obj", "floor.obj"),
        ("zombies --size big", "1600x900"),
    ],
)
def test_bad_options_are_explained(demo, line, words):
    status, report = demo(f"{line} --headless")
    assert status != 0
    assert words in report["error"]


def test_a_missing_extra_is_named(demo, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapier3d", None)
    status, report = demo("zombies")
    assert status == 1
    assert 'pip install "navai[demos]"' in report["error"]


def test_zombies_is_played_in_a_real_window_with_real_keys_and_mouse(desktop, tmp_path):
    press, until = desktop.xdotool, desktop.wait_for
    desktop.start(PROGRAM)
    start = until(lambda state: state["menu"] == "title")
    press("search", "--name", "Zombies", "windowfocus", "mousemove", "--window", "%1", 160, 100, "click", 1)
    assert until(lambda state: state["locked"] and state["time"] > 0.2)["loaded"] == 12
    press("keydown", "w")
    until(lambda state: state["feet"][2] < start["feet"][2] - 0.5)
    press("keyup", "w", "mousemove_relative", 100, 0)
    assert until(lambda state: state["yaw"] != start["yaw"])["yaw"] == pytest.approx(start["yaw"] - 11, abs=0.5)
    press("click", 1)
    until(lambda state: state["loaded"] == 11)
    press("key", "F1")
    opened = until(lambda state: state["inspecting"] and not state["locked"])
    until(lambda state: state["time"] > opened["time"])
    press("key", "F1")
    assert until(lambda state: state["locked"])["yaw"] == opened["yaw"]
    press("key", "Escape")
    until(lambda state: state["menu"] == "pause" and not state["locked"])
    press("key", "r")
    assert until(lambda state: state["seed"] == 1)["loaded"] == 12
    press("key", "Escape")
    until(lambda state: state["menu"] == "pause")
    press("key", "q")
    assert json.loads(desktop.finish())["outcome"] == "running"
    assert Image.open(tmp_path / "last.png").size == (320, 200)
