import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imgui_bundle import imgui
from PIL import Image
from scipy.spatial.transform import Rotation

import navai
from navai.inspector import render
from navai.inspector.render import Camera, DisplayError, Window, transforms

CHECKOUT = Path(__file__).parents[2]
ANGLES = st.floats(-360, 360)


@pytest.fixture
def window():
    with Window(size=(200, 100), headless=True) as window:
        yield window


def frames(window, count=1):
    for _ in range(count):
        window.begin_frame()
        yield window.input
        window.end_frame()


def test_imgui_reaches_the_screenshot_and_leaves_no_other_file(tmp_path, monkeypatch, studio):
    monkeypatch.chdir(tmp_path)
    before = studio.shoot()
    for size in ((40, 30), (64, 20)):
        with Window(size=size, headless=True) as window:
            for _ in frames(window):
                imgui.get_foreground_draw_list().add_rect_filled((0, 0), (10, 5), 0xFF0000FF)
            window.screenshot("shot.png")
            with pytest.raises(navai.FileError, match="does not exist"):
                window.screenshot("missing/shot.png")
        red = (np.asarray(Image.open("shot.png")) == (255, 0, 0)).all(axis=2)
        assert (red.shape, red.sum(), red[:5, :10].all()) == (size[::-1], 50, True)
    assert [file.name for file in tmp_path.iterdir()] == ["shot.png"]
    assert (studio.shoot() == before).all()
    assert not window.begin_frame()
    with pytest.raises(DisplayError, match="closed"):
        window.pixels()


def test_events_fed_to_imgui_reach_input(window):
    io = imgui.get_io()
    io.add_key_event(imgui.Key.w, True)
    io.add_key_analog_event(imgui.Key.gamepad_l_stick_up, True, 1.0)
    io.add_key_analog_event(imgui.Key.gamepad_r_stick_left, False, 0.1)
    seen = [(keys.down("w"), keys.pressed("w"), keys.left_stick, keys.right_stick) for keys in frames(window, 2)]
    assert seen == [(True, True, (0, 1), (0, 0)), (True, False, (0, 1), (0, 0))]
    io.add_key_event(imgui.Key.w, False)
    assert [keys.released("w") for keys in frames(window, 2)] == [True, False]
    with pytest.raises(navai.ArgumentError, match="left_shift"):
        window.input.down("shift")


def drag(window, controller, button, by):
    io = imgui.get_io()
    io.add_mouse_pos_event(50, 50)
    io.add_mouse_button_event(button, True)
    list(frames(window, 2))
    io.add_mouse_pos_event(50 + by[0], 50 + by[1])
    return [controller.update(devices, window.dt) for devices in frames(window, 2)][-1]


def test_the_orbit_camera_turns_and_zooms_about_its_target(window):
    orbit = render.OrbitCamera((1, 2, 3), distance=10, yaw=0, pitch=-30)
    imgui.get_io().add_mouse_wheel_event(0, 1)
    (_,) = (orbit.update(devices, window.dt) for devices in frames(window))
    camera = drag(window, orbit, 1, (40, 0))
    assert camera.yaw < 0
    assert orbit.distance < 10
    assert camera.position + camera.forward * orbit.distance == pytest.approx((1, 2, 3))


def test_the_plan_moves_with_the_pointer(window):
    camera = drag(window, render.TopDownCamera(extent=50), 2, (20, -10))
    assert camera.position[::2] == pytest.approx((-10, 5))


def test_the_fly_camera_flies_where_it_looks_and_the_follower_catches_up(window):
    fly, follower = render.FlyCamera(Camera.facing((0, 0, 0), (3, 4, 0)), speed=5), render.FollowCamera()
    imgui.get_io().add_key_event(imgui.Key.w, True)
    follower.target = (9, 0, 0)
    for devices in frames(window, 2):
        flown, trailing = fly.update(devices, 0.5), follower.update(devices, 0.5)
    assert flown.position == pytest.approx((3, 4, 0))
    assert trailing.position + trailing.forward * follower.distance == pytest.approx((9, 0, 0), abs=0.01)


def test_a_shortcut_moves_no_camera_though_ctrl_comes_up_first(window):
    fly, keys, places = render.FlyCamera(Camera((0, 0, 0))), imgui.Key, []
    for key, down in [(keys.left_ctrl, 1), (keys.s, 1), (keys.left_ctrl, 0), (keys.s, 0), (keys.s, 1)]:
        imgui.get_io().add_key_event(key, bool(down))
        places += [fly.update(devices, 0.5).position for devices in frames(window)]
    assert [bool(np.any(place)) for place in places] == [False, False, False, False, True]


@given(ANGLES, ANGLES, ANGLES)
def test_cameras_and_transforms_turn_as_scipy_does(yaw, pitch, roll):
    expected = Rotation.from_euler("YXZ", (yaw, pitch, roll), degrees=True).as_matrix()
    assert np.allclose(Camera((0, 0, 0), yaw, pitch, roll).matrix[:3, :3], expected)
    (matrix,) = transforms((1, 2, 3), yaw=yaw, pitch=pitch, roll=roll, scale=(2, 3, 4))
    assert np.allclose(matrix @ (1, 1, 1, 1), [*(expected @ (2, 3, 4) + (1, 2, 3)), 1], atol=1e-4)


@pytest.mark.slow
@pytest.mark.posix("a process with no display")
def test_a_missing_extra_and_a_missing_display_say_what_to_do():
    script = """
import sys, navai
sys.modules["moderngl"] = None
try:
    import navai.inspector.render
except navai.NavaiError as error:
    print(error)
del sys.modules["moderngl"]
from navai.inspector.render import Window
Window()
"""
    without = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "XDG" not in name}
    result = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True, env=without)
    assert "navai[inspector]" in result.stdout
    assert "--headless" in result.stderr.splitlines()[-1]


@pytest.mark.slow
def test_the_manual_runs_as_written(tmp_path, monkeypatch):
    program = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/renderer.md").read_text("utf-8"), re.DOTALL)[0]
    monkeypatch.chdir(tmp_path)
    exec(program.replace("examples/", f"{CHECKOUT.as_posix()}/examples/").replace("(960, 540)", "(96, 54)"), {})
    assert np.asarray(Image.open("crowd.png")).std() > 20
