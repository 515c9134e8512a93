"""Keyboard, mouse and gamepad, gathered between steps into one `Controls`."""

from navai.demos.kit.player import Button, Controls
from navai.demos.kit.vectors import clamp
from navai.inspector.render import Input

_MOUSE_DEGREES = 0.11  # For each count of the mouse.
_STICK_DEGREES = 220.0  # A second, at full tilt.
_BINDINGS = {
    Button.JUMP: ("space", "gamepad_face_down"),
    Button.CROUCH: ("c", "left_ctrl", "gamepad_face_right"),
    Button.SPRINT: ("left_shift", "gamepad_l3"),
    Button.FIRE: ("mouse_left", "gamepad_r2"),
    Button.RELOAD: ("r", "gamepad_r1"),
    Button.INTERACT: ("e", "gamepad_face_left"),
    Button.THROW: ("g", "mouse_right", "gamepad_l1"),
    Button.MELEE: ("f", "gamepad_r3"),
    Button.NEXT_GUN: ("tab", "gamepad_face_up"),
    Button.GUN_1: ("1",),
    Button.GUN_2: ("2",),
    Button.GUN_3: ("3",),
}


class Devices:
    """Frames and steps do not keep pace, so looks add up and taps are kept until a step takes them.

    Attributes:
        turn, tilt: Degrees that no step has taken yet. The camera shows them at once.
    """

    def __init__(self, devices: Input) -> None:
        self._input = devices
        self.release()

    def release(self) -> None:
        """Forget everything, as when a menu is up. What is down now, such as a click on it, waits to be let go."""
        self.turn = self.tilt = self._forward = self._right = 0.0
        self._down = self._tapped = Button.NONE
        self._ignored = Button.FIRE | Button.JUMP

    def read(self, dt: float) -> None:
        """Call once in each frame of play."""
        devices = self._input
        (across, down), (stick_right, stick_up) = devices.motion, devices.right_stick
        # Squaring gives fine aim near the stick's middle.
        self.turn -= _MOUSE_DEGREES * across + _STICK_DEGREES * dt * stick_right * abs(stick_right)
        self.tilt += 0.7 * _STICK_DEGREES * dt * stick_up * abs(stick_up) - _MOUSE_DEGREES * down
        right, forward = devices.left_stick
        self._right = clamp(right + self._axis("d", "a") + self._axis("right_arrow", "left_arrow"), -1, 1)
        self._forward = clamp(forward + self._axis("w", "s") + self._axis("up_arrow", "down_arrow"), -1, 1)
        held = Button.NEXT_GUN if devices.wheel else Button.NONE
        for button, names in _BINDINGS.items():
            if any(map(devices.down, names)):
                held |= button
        self._ignored &= held
        self._down = held & ~self._ignored
        self._tapped |= self._down

    def controls(self) -> Controls:
        """The input for the next step."""
        held = self._down | self._tapped
        controls = Controls(self._forward, self._right, self.turn, self.tilt, held)
        self.turn, self.tilt, self._tapped = 0.0, 0.0, Button.NONE
        return controls

    def _axis(self, more: str, less: str) -> int:
        return self._input.down(more) - self._input.down(less)
