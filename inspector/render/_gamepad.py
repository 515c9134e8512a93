"""Feeds gamepads to ImGui. Its own backend does so only while a pad also steers the panels."""

from collections.abc import Sequence

from navai.inspector.render._libraries import glfw, imgui

# In GLFW's order.
_BUTTONS = "face_down face_right face_left face_up l1 r1 back start - l3 r3 dpad_up dpad_right dpad_down dpad_left"
_STICKS = "l_stick_left l_stick_right l_stick_up l_stick_down r_stick_left r_stick_right r_stick_up r_stick_down"
_KEYS = [getattr(imgui.Key, f"gamepad_{name}", None) for name in f"{_BUTTONS} {_STICKS} l2 r2".split()]


def feed_gamepad() -> None:
    """Queue the state of every button and axis, from whichever pad pushes it furthest; with no pad, all are at rest."""
    slots = (slot for slot in range(glfw.JOYSTICK_LAST + 1) if glfw.joystick_is_gamepad(slot))
    pads = [_values(state.buttons, state.axes) for state in map(glfw.get_gamepad_state, slots) if state]
    io = imgui.get_io()
    for key, value in zip(_KEYS, map(max, zip([0.0] * len(_KEYS), *pads, strict=True)), strict=True):
        if key is not None:
            io.add_key_analog_event(key, value > 0.4, value)


def _values(buttons: Sequence[int], axes: Sequence[float]) -> list[float]:
    halves = [max(0.0, sign * axis) for axis in axes[:4] for sign in (-1, 1)]
    # A trigger rests at -1, but GLFW gives exactly 0 for an axis that the pad does not have.
    return [*buttons, *halves, *((axis + 1) / 2 if axis else 0.0 for axis in axes[4:])]
