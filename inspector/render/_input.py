"""Keyboard, mouse and gamepad, read from ImGui, so that events fed to it reach a game as real ones do."""

import difflib
import math
from collections.abc import Iterable

import navai
from navai.inspector.render._displays import Desktop, Offscreen
from navai.inspector.render._libraries import imgui

_KEYS = {
    name.lstrip("_"): key
    for name, key in imgui.Key.__members__.items()
    if not name.startswith(("none", "named_key", "mod_", "reserved"))
} | {"tab": imgui.Key.tab}
_PUNCTUATION = "grave_accent minus equal left_bracket right_bracket backslash comma semicolon apostrophe period slash"
_CHARACTERS = {name: name for name in _KEYS if len(name) == 1}
_CHARACTERS |= zip(_PUNCTUATION.split(), "`-=[]\\,;'./", strict=True)
_BY_CHARACTER = {character: _KEYS[name] for name, character in _CHARACTERS.items()}
_SWAPPED_ON_MACOS = {
    f"{side}_{one}": f"{side}_{other}"
    for side in ("left", "right")
    for one, other in (("ctrl", "super"), ("super", "ctrl"))
}
_DEAD_ZONE = 0.15


class Input:
    """The state of the devices in this frame: `window.input`.

    Buttons are named as in `imgui.Key`: "w", "1", "space", "left_shift", "f1", "mouse_left", "gamepad_face_down".
    A name is a place on a US keyboard, so "w" is the key marked Z on a French one, and "left_ctrl" is never Cmd.
    """

    def __init__(self, display: Desktop | Offscreen) -> None:
        self._display = display
        self._io, self._locked, self._macos = imgui.get_io(), False, False
        self._spoken_for: set[str] = set()

    def down(self, name: str) -> bool:
        """Whether a key or button is held."""
        return imgui.is_key_down(self._key(name))

    def pressed(self, name: str) -> bool:
        """Whether it went down in this frame."""
        return imgui.is_key_pressed(self._key(name), repeat=False)

    def released(self, name: str) -> bool:
        """Whether it came up in this frame."""
        return imgui.is_key_released(self._key(name))

    def label(self, name: str) -> str:
        """What is printed on a key, to show to the player."""
        self._key(name)
        return self._display.printed_on(_CHARACTERS[name]).upper() if name in _CHARACTERS else _words(name)

    @property
    def pointer(self) -> tuple[float, float]:
        """Pixels from the window's top left corner; far outside the window when the pointer is."""
        position = imgui.get_io().mouse_pos
        return position.x, position.y

    @property
    def motion(self) -> tuple[float, float]:
        """How far the mouse moved in this frame, right and down. While locked it is raw, with no acceleration."""
        return self._display.motion()

    @property
    def wheel(self) -> float:
        """Notches turned in this frame; positive is away from the user."""
        return imgui.get_io().mouse_wheel

    @property
    def pointer_locked(self) -> bool:
        """Set it to hide the pointer and hold it in the window, for mouse look. Panels then ignore the mouse."""
        return self._locked

    @pointer_locked.setter
    def pointer_locked(self, locked: bool) -> None:
        if bool(locked) != self._locked:
            self._locked = bool(locked)
            self._display.lock_pointer(self._locked)
            io = self._io
            flags = imgui.ConfigFlags_.no_mouse.value | imgui.ConfigFlags_.no_mouse_cursor_change.value
            io.config_flags = io.config_flags | flags if locked else io.config_flags & ~flags
            # On macOS ImGui takes Ctrl and a click for a right click, so nobody could fire while crouching.
            self._macos = io.config_mac_osx_behaviors if locked else self._macos
            if self._macos:
                for key in (*map(_KEYS.__getitem__, _SWAPPED_ON_MACOS), imgui.Key.mod_ctrl, imgui.Key.mod_super):
                    io.add_key_event(key, False)  # One that is held would be let go under its other name.
                io.config_mac_osx_behaviors = not locked

    @property
    def left_stick(self) -> tuple[float, float]:
        """Right and up, within the unit circle; zero inside the dead zone."""
        return _stick("gamepad_l_stick")

    @property
    def right_stick(self) -> tuple[float, float]:
        """As `left_stick`."""
        return _stick("gamepad_r_stick")

    @property
    def triggers(self) -> tuple[float, float]:
        """Left and right, from 0 to 1."""
        return _amount("gamepad_l2"), _amount("gamepad_r2")

    @property
    def over_panel(self) -> bool:
        """Whether ImGui is using the mouse, so that the view should not."""
        return not self._locked and imgui.get_io().want_capture_mouse

    @property
    def typing(self) -> bool:
        """Whether a text field has the keyboard."""
        return imgui.get_io().want_text_input

    def _held_alone(self, names: Iterable[str]) -> set[str]:
        """Those that are held, bar any that is part of a shortcut or of typing, even if Ctrl has come up before it."""
        held = set(filter(self.down, names))
        taken = self.typing or any(map(self.down, ("left_ctrl", "right_ctrl", "left_super", "right_super")))
        self._spoken_for = held if taken else held & self._spoken_for
        return held - self._spoken_for

    def _key(self, name: str) -> imgui.Key:
        """ImGui's key for a place. Its backend goes by the layout's character, if it has a key for that."""
        if name not in _KEYS:
            near = difflib.get_close_matches(str(name).lower(), _KEYS, cutoff=0.4) or ["w", "space", "mouse_left"]
            raise navai.ArgumentError(f"there is no key named {name!r}; try {', '.join(map(repr, near))}")
        if name in _CHARACTERS:
            return _BY_CHARACTER.get(self._display.printed_on(_CHARACTERS[name]).lower(), _KEYS[name])
        return _KEYS[_SWAPPED_ON_MACOS.get(name, name) if self._io.config_mac_osx_behaviors else name]


def _words(name: str) -> str:
    return name.replace("_", " ").title()


def _amount(name: str) -> float:
    return imgui.internal.get_key_data(_KEYS[name]).analog_value


def _stick(name: str) -> tuple[float, float]:
    x, y = _amount(f"{name}_right") - _amount(f"{name}_left"), _amount(f"{name}_up") - _amount(f"{name}_down")
    length = math.hypot(x, y)
    if length <= _DEAD_ZONE:
        return 0.0, 0.0
    scale = (min(length, 1.0) - _DEAD_ZONE) / (1 - _DEAD_ZONE) / length
    return x * scale, y * scale
