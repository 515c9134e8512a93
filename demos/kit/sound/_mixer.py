"""Adds up the sounds that are playing, as heard from one place."""

import math
import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float, float]
Samples = NDArray[np.float32]

_MOST_VOICES = 24
_FAINTEST = 0.02  # A gain below which a sound is not worth starting.
_WIDEST_PAN = 0.85  # The far ear always hears something.
_FROM_BEHIND = 0.75
_KNEE = 0.7  # Louder than this, the mix is bent towards 1 and so never clips.


@dataclass(eq=False)
class Voice:
    """A sound that is playing. Its `at` and `volume` can be changed."""

    name: str
    samples: Samples
    at: Point | None
    volume: float
    pitch: float
    reach: float
    loops: bool
    stopped: bool = False
    cursor: float = 0.0
    gains: tuple[float, float] = (0.0, 0.0)

    def stop(self) -> None:
        """Fade out at once."""
        self.stopped = True


class Mixer:
    """The game's thread adds voices and moves the listener, and the device's thread calls `mix`."""

    def __init__(self) -> None:
        self.volume = 1.0
        self.listener: tuple[Point, float] = ((0.0, 0.0, 0.0), 0.0)
        self._voices: list[Voice] = []
        self._lock = threading.Lock()

    def add(self, voice: Voice, most: int) -> None:
        """Start a voice. Past `most` of its name, or too many in all, the least audible gives way."""
        voice.gains = self._gains(voice)
        if max(voice.gains) < _FAINTEST and not voice.loops:
            return
        with self._lock:
            playing = [each for each in self._voices if not each.stopped and not each.loops]
            alike = [each for each in playing if each.name == voice.name]
            rivals = alike if len(alike) >= most else playing if len(playing) >= _MOST_VOICES else []
            if rivals and not voice.loops:
                weakest = min([*rivals, voice], key=_prominence)
                if weakest is voice:
                    return
                weakest.stop()
                if not weakest.cursor:
                    self._voices.remove(weakest)
            self._voices.append(voice)

    def stop_all(self) -> None:
        """Fade everything out."""
        with self._lock:
            for voice in self._voices:
                voice.stop()

    def mix(self, frames: int) -> Samples:
        """The next samples, left and right, shape (frames, 2)."""
        with self._lock:
            voices = self._voices[:]
        block, ticks = np.zeros((2, frames), np.float32), np.arange(frames, dtype=np.float32)
        finished = [voice for voice in voices if not self._render(voice, ticks, block)]
        with self._lock:
            self._voices = [voice for voice in self._voices if voice not in finished]
        over = np.maximum(np.abs(block) - _KNEE, 0)
        block -= np.sign(block) * (over - (1 - _KNEE) * np.tanh(over / (1 - _KNEE)))
        return np.ascontiguousarray(block.T)

    def _render(self, voice: Voice, ticks: Samples, block: Samples) -> bool:
        """Add a voice's share to a block, and return whether it has more to play."""
        stopped, count = voice.stopped, len(voice.samples)
        first = int(voice.cursor)
        places = (voice.cursor - first) + ticks * voice.pitch
        needed = np.arange(first, first + int(len(ticks) * voice.pitch) + 3)
        wave = np.interp(places, needed - first, voice.samples.take(needed, mode="wrap" if voice.loops else "clip"))
        # Gains glide across the block, since a jump in one would click.
        before, voice.gains = voice.gains, (0.0, 0.0) if stopped else self._gains(voice)
        for ear, old, new in zip(block, before, voice.gains, strict=True):
            ear += wave * (old if old == new else old + (new - old) / len(ticks) * ticks)
        voice.cursor += len(ticks) * voice.pitch
        if voice.loops:
            voice.cursor %= count
        return not stopped and voice.cursor < count

    def _gains(self, voice: Voice) -> tuple[float, float]:
        gain, pan = voice.volume * self.volume, 0.0
        if (at := voice.at) is not None:
            (x, y, z), yaw = self.listener
            sine, cosine = math.sin(math.radians(yaw)), math.cos(math.radians(yaw))
            distance = math.dist(at, (x, y, z))
            # Within a metre, direction fades out, so that a sound underfoot does not leap from ear to ear.
            across, along = (at[0] - x) / max(distance, 1), (at[2] - z) / max(distance, 1)
            pan, behind = _WIDEST_PAN * (across * cosine - along * sine), max(across * sine + along * cosine, 0)
            gain *= voice.reach / max(distance, voice.reach) * (1 - (1 - _FROM_BEHIND) * behind)
        return gain * math.sqrt(1 - pan), gain * math.sqrt(1 + pan)


def _prominence(voice: Voice) -> float:
    return max(voice.gains) * (1 - voice.cursor / len(voice.samples))
