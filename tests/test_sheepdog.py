import runpy
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from imgui_bundle import imgui
from PIL import Image

from navai.inspector.render import Window


@pytest.fixture(scope="module")
def game():
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "examples/sheepdog.py")))


@pytest.mark.slow
def test_the_autopilot_pens_the_flock_in_time_and_the_gate_shuts_on_it(game):
    trial = game.Trial(seed=3)
    while not trial.over:
        trial.step()
    assert trial.world.time < game.TIME_LIMIT
    assert (trial.flock.position[:, 0] > game.GATEWAY[0]).all()
    assert not trial.world.mesh.are_reachable(trial.flock.position, trial.dog.position).any()


@pytest.mark.slow
def test_the_keys_run_the_dog_start_again_and_open_the_inspector(game, tmp_path):
    trial = game.Trial()
    with Window(size=(320, 180), headless=True) as window, closing(game.play(window, trial)) as frames:

        def press(key, count=2):
            imgui.get_io().add_key_event(key, True)
            inspector = [next(frames) for _ in range(count)][-1]
            imgui.get_io().add_key_event(key, False)
            return inspector

        start = trial.dog.position
        assert not press(imgui.Key.d, 8).visible
        assert trial.dog.position[0] > start[0] + 0.05
        window.screenshot(tmp_path / "field.png")
        played = trial.world.time
        press(imgui.Key.r, 1)
        assert trial.world.time < played
        assert press(imgui.Key.f1).visible
    red, green, blue = np.asarray(Image.open(tmp_path / "field.png").convert("RGB"), int).T
    assert ((green > red + 10) & (green > blue + 10)).mean() > 0.5  # Grass.
