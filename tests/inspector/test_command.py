from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.cli.conftest import run  # noqa: F401
from tests.world.stage import STEP

SHOT = "--headless --screenshot shot.png --size 640x400 --quality low"
STUMBLER = """
import navai

class Stumbler(navai.AgentBehaviour):
    def update(self, agents, dt):
        assert agents.world.time < 0.5, "tripped"
"""


@pytest.fixture
def command(run):  # noqa: F811
    return run


@pytest.mark.slow
def test_a_headless_screenshot_shows_the_same_run_as_simulate(command):
    cast = "floors.obj --zombies 3 --guards 1 --seconds 1 --json"
    data = command(f"inspect {cast} {SHOT} --select guard --camera follow --panel profile --layers navmesh,vision").data
    assert (data["agents"], data["state_hash"]) == (5, command(f"simulate {cast}").data["state_hash"])
    picture = np.asarray(Image.open("shot.png").convert("RGB"))
    assert picture.shape == (400, 640, 3)
    assert picture[:, :120].mean() < picture[100:200, 250:400].mean()  # Dark panels beside a lit view.


@pytest.mark.slow
def test_a_recording_opens_whatever_its_name_and_stops_at_its_end(command, watch):
    world = watch[0]
    with world.record("run.dat"):
        for _ in range(20):
            world.step(STEP)
    assert command(f"inspect run.dat --seconds 60 --json {SHOT}").data["state_hash"] == world.state_hash()
    assert "--zombies cannot apply" in command(f"inspect run.dat --zombies 3 {SHOT}").err


def test_a_users_behaviour_that_raises_fails_the_command_and_still_leaves_the_picture(command):
    Path("stumbler.py").write_text(STUMBLER)
    result = command(f"inspect floors.obj --import stumbler.py --spawn Stumbler=2 --seconds 5 {SHOT}")
    assert (result.status, Path("shot.png").exists()) == (1, True)
    assert "Stumbler.update raised AssertionError: tripped" in result.err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--headless", "--screenshot"),
        ("--screenshot shot.jpg", ".png"),
        ("--size big", "1600x900"),
        ("--seconds -1", "--seconds"),
        ("--camera eye", "--select"),
        (f"{SHOT} --panel Brain", "Agents, "),
        (f"{SHOT} --select elk", "no agent fits 'elk'"),
    ],
)
def test_misuse_is_named(command, options, words):
    result = command(f"inspect floors.obj {options}")
    assert (result.status, words in result.err) == (2, True), result.err
