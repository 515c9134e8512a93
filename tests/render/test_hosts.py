"""Our window beside another library's, and devices and systems as they really report themselves."""

import shutil
from types import SimpleNamespace

import pytest
from imgui_bundle import imgui

from navai.inspector.render import Window, _gamepad
from navai.inspector.render._libraries import glfw
from tests.render.test_window import frames, window  # noqa: F401

# ruff: noqa: F811

# Each defines `draw(red)`, which fills the host's window and returns the red that it then holds.
HOSTS = {
    "panda3d": """
from panda3d.core import PNMImage, load_prc_file_data
load_prc_file_data("", "win-size 64 64\\naudio-library-name null\\nnotify-level-display fatal")
from direct.showbase.ShowBase import ShowBase
base = ShowBase()
base.loader.load_model("box").reparent_to(base.render)
def draw(red):
    base.set_background_color(red / 255, 0, 0)
    base.task_mgr.step(), base.task_mgr.step()
    base.win.get_screenshot(picture := PNMImage())
    return round(255 * picture.get_red(1, 1))
""",
    "pyray": """
import pyray
pyray.set_trace_log_level(pyray.LOG_NONE)
pyray.init_window(64, 64, "host")
def draw(red):
    pyray.begin_drawing()
    pyray.clear_background((red, 0, 0, 255))
    seen = pyray.get_image_color(pyray.load_image_from_screen(), 1, 1).r
    pyray.end_drawing()
    return seen
""",
    "pygame": """
import pygame
pygame.display.set_mode((64, 64), pygame.OPENGL | pygame.DOUBLEBUF)
def draw(red):
    seen = clear(red)
    pygame.display.flip()
    return seen
""",
    "glfw": """
from imgui_bundle import imgui
import glfw
glfw.init()
glfw.make_context_current(host := glfw.create_window(64, 64, "host", None, None))
own = imgui.create_context()
def draw(red):
    assert imgui.get_current_context() is own and glfw.get_current_context()
    seen = clear(red)
    glfw.swap_buffers(host), glfw.poll_events()
    return seen
""",
}
BESIDE = """
import ctypes
gl = ctypes.CDLL("libGL.so.1")
def clear(red):
    gl.glClearColor(*map(ctypes.c_float, (red / 255, 0, 0, 1)))
    gl.glClear(0x4000)
    gl.glReadPixels(1, 1, 1, 1, 0x1908, 0x1401, pixel := (ctypes.c_ubyte * 4)())
    return pixel[0]
{host}
import navai
from navai.inspector import Inspector
floor = navai.Level([(-9, 0, -9), (-9, 0, 9), (9, 0, 9), (9, 0, -9)], [(0, 1, 2), (0, 2, 3)])
world = navai.World(navai.bake(floor))
assert draw(10) == 10
for headless in (False, True):
    with Inspector(world, size=(160, 120), quality="low", headless=headless) as inspector:
        for red in (50, 100, 150):
            assert draw(red) == red
            assert inspector.sync()
            world.step(0.1)
        assert inspector._window.pixels().std() > 5
        assert draw(200) == 200
    assert draw(250) == 250
print("both drew")
"""
KEYBOARD = """
import json, os
from navai.inspector.render import Window
with Window("keys", (64, 64)) as window:
    while window.begin_frame():
        state = {"down": [name for name in "wasdqz" if window.input.down(name)], "label": window.input.label("w")}
        window.end_frame()
        with open("next.json", "w") as file:
            json.dump(state, file)
        os.replace("next.json", "state.json")
"""
MINIMISED = """
from navai.inspector import Inspector
from navai.inspector.render._libraries import glfw, imgui
import navai
floor = navai.Level([(-9, 0, -9), (-9, 0, 9), (9, 0, 9), (9, 0, -9)], [(0, 1, 2), (0, 2, 3)])
with Inspector(navai.World(navai.bake(floor)), size=(320, 200), quality="low") as inspector:
    def state():
        for _ in range(4):
            inspector._frame()
        return inspector._window.size, tuple(imgui.internal.find_window_by_name("Tuning").size)

    def new_frame(real=imgui.backends.glfw_new_frame):
        real()
        imgui.get_io().display_size = (0, 0)

    inspector.view.camera = "top"
    before = state()
    glfw.get_window_size = glfw.get_framebuffer_size = lambda window: (0, 0)
    imgui.backends.glfw_new_frame = new_frame
    print(state() == before, inspector.errors)
"""


@pytest.mark.slow
@pytest.mark.parametrize("host", HOSTS)
def test_the_inspector_and_a_host_s_window_both_draw(desktop, host):
    pytest.importorskip(host)
    desktop.start(BESIDE.format(host=HOSTS[host]))
    assert "both drew" in desktop.finish()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="setxkbmap is not installed")
def test_keys_go_by_their_place_on_a_french_keyboard(desktop):
    desktop.start(KEYBOARD)
    desktop.wait_for(lambda state: state["label"] == "W")
    desktop.xdotool("search", "--name", "keys", "windowfocus", "key", "shift")
    desktop.set_layout("fr")
    desktop.wait_for(lambda state: state["label"] == "Z")
    desktop.xdotool("keydown", "z", "keydown", "q")
    desktop.wait_for(lambda state: state["down"] == ["w", "a"])


@pytest.mark.slow
def test_a_window_of_no_size_changes_nothing(desktop):
    desktop.start(MINIMISED)
    assert desktop.finish() == "True ()\n"


def test_on_macos_ctrl_is_ctrl_and_does_not_turn_a_shot_into_a_right_click(window):
    def held():
        *_, devices = frames(window, 3)
        return [name for name in ("left_ctrl", "left_super", "mouse_left", "mouse_right") if devices.down(name)]

    def hold_ctrl():
        io.add_key_event(imgui.Key.mod_ctrl, True)
        io.add_key_event(imgui.Key.left_ctrl, True)

    io = imgui.get_io()
    io.config_mac_osx_behaviors = True
    hold_ctrl()
    assert held() == ["left_ctrl"]
    window.input.pointer_locked = True
    hold_ctrl()
    held()
    io.add_mouse_button_event(0, True)
    assert held() == ["left_ctrl", "mouse_left"]
    window.input.pointer_locked = False
    assert (held(), io.config_mac_osx_behaviors) == (["mouse_left"], True)


@pytest.mark.parametrize(("axes", "triggers"), [((0, 0), (0, 0)), ((-1, 1), (0, 1)), ((0.5, -1), (0.75, 0))])
def test_a_pad_in_the_last_slot_is_read_beside_an_idle_one_and_may_lack_triggers(window, monkeypatch, axes, triggers):
    pads = {0: [0, 0, 0, 0, -1, -1], 15: [1, 0, 0, 0, *axes]}
    monkeypatch.setattr(glfw, "joystick_is_gamepad", pads.__contains__)
    monkeypatch.setattr(glfw, "get_gamepad_state", lambda slot: SimpleNamespace(buttons=[0] * 15, axes=pads[slot]))
    _gamepad.feed_gamepad()
    *_, devices = frames(window, 2)
    assert (devices.left_stick, devices.triggers, devices.down("gamepad_r2")) == ((1, 0), triggers, triggers[1] == 1)


def test_a_host_s_imgui_context_is_current_between_our_frames():
    imgui.set_current_context(own := imgui.create_context())
    try:
        with Window(size=(32, 32), headless=True) as window:
            assert [imgui.get_current_context() is own for _ in frames(window)] == [False]
            assert imgui.get_current_context() is own
        assert imgui.get_current_context() is own
    finally:
        imgui.destroy_context(own)
