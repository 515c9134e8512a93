"""Feeds the first gamepad to ImGui. Its own backend does so only while the pad also steers the panels."""

from navai.inspector.render._libraries import glfw, imgui

# In GLFW's order.
_BUTTONS = "face_down face_right face_left face_up l1 r1 back start - l3 r3 dpad_up dpad_right dpad_down dpad_left"
_STICKS = "l_stick_left l_stick_right l_stick_up l_stick_down r_stick_left r_stick_right r_stick_up r_stick_down"
_KEYS = [getattr(imgui.Key, f"gamepad_{name}", None) for name in f"{_BUTTONS} {_STICKS} l2 r2".split()]


def feed_gamepad() -> None:
    """Queue the state of every button and axis; with no pad, all are at rest."""
    pad = next((pad for pad in range(4) if glfw.joystick_is_gamepad(pad)), None)
    state = None if pad is None else glfw.get_gamepad_state(pad)
    values = [0.0] * len(_KEYS)
    if state:
        halves = [max(0.0, sign * axis) for axis in state.axes[:4] for sign in (-1, 1)]
        values = [*state.buttons, *halves, *((axis + 1) / 2 for axis in state.axes[4:])]
    io = imgui.get_io()
    for key, value in zip(_KEYS, values, strict=True):
        if key is not None:
            io.add_key_analog_event(key, value > 0.4, value)
