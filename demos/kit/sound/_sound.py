"""What a game calls to be heard."""

import math
import threading
import weakref

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.demos.kit.sound._device import open_device
from navai.demos.kit.sound._mixer import Mixer, Point, Voice
from navai.demos.kit.sound._palette import PALETTE, look_up, synthesise

_PITCH_SPREAD = 0.06


class Sound:
    """Plays sounds by name. Where there is no device, or `enabled` is False, it takes every call and does nothing.

    `backends` names the miniaudio backends to try, such as `("ALSA",)`; by default, all that make a noise.
    """

    def __init__(self, enabled: bool = True, backends: tuple[str, ...] | None = None) -> None:
        self._mixer, self._random = Mixer(), np.random.default_rng()
        self._turns = dict.fromkeys(PALETTE, 0)
        stop = open_device(self._mixer.mix, backends) if enabled else None
        # The device's thread calls Python, so it must stop before the interpreter does.
        self._stop = stop and weakref.finalize(self, stop)
        if stop:
            threading.Thread(target=_synthesise_all).start()

    @property
    def audible(self) -> bool:
        """Whether a device is playing."""
        return bool(self._stop and self._stop.alive)

    @property
    def volume(self) -> float:
        """From 0 to 1, for everything. It can be set."""
        return self._mixer.volume

    @volume.setter
    def volume(self, value: float) -> None:
        self._mixer.volume = _within("volume", value, 0, 1)

    def listen(self, position: ArrayLike, yaw: float) -> None:
        """Put the ears somewhere. `yaw` is in degrees, as a camera's is."""
        self._mixer.listener = _as_point("position", position), _within("yaw", yaw, -1e9, 1e9)

    def play(self, name: str, at: ArrayLike | None = None, volume: float = 1.0, pitch: float = 1.0) -> None:
        """Play a sound once: from a point, or in the listener's head. `pitch` 2 is an octave up."""
        self._start(name, at, volume, pitch, loops=False)

    def loop(self, name: str, at: ArrayLike | None = None, volume: float = 1.0) -> Voice:
        """Play a sound over and over, until the result's `stop`."""
        return self._start(name, at, volume, 1.0, loops=True)

    def stop_all(self) -> None:
        """Silence all that is playing, loops too."""
        self._mixer.stop_all()

    def close(self) -> None:
        """Let go of the device."""
        if self._stop:
            self._stop()

    def _start(self, name: str, at: ArrayLike | None, volume: float, pitch: float, *, loops: bool) -> Voice:
        entry, place = look_up(name), None if at is None else _as_point("at", at)
        volume, pitch = _within("volume", volume, 0, 100), _within("pitch", pitch, 0.1, 10)
        voice = Voice(name, np.zeros(1, np.float32), place, volume, pitch, entry.reach, loops)
        if self.audible:
            self._turns[name] = (self._turns[name] + 1) % entry.variants
            voice.samples = synthesise(str(name), self._turns[name])
            if entry.variants > 1:
                voice.pitch *= 1 + self._random.uniform(-_PITCH_SPREAD, _PITCH_SPREAD)
            self._mixer.add(voice, entry.voices)
        return voice


def _synthesise_all() -> None:
    """Made ahead on a spare thread, so that neither the first frame nor the first shot waits."""
    for name, entry in PALETTE.items():
        for variant in range(entry.variants):
            synthesise(name, variant)


def _within(name: str, value: float, least: float, most: float) -> float:
    if not least <= value <= most:
        raise navai.ArgumentError(f"{name} must be from {least:g} to {most:g}, not {value!r}")
    return float(value)


def _as_point(name: str, value: ArrayLike) -> Point:
    point = np.asarray(value, np.float64)
    if point.shape != (3,) or not math.isfinite(point.sum()):
        raise navai.ArgumentError(f"{name} must be a finite point (x, y, z), not {value!r}")
    x, y, z = point.tolist()
    return x, y, z
