"""The few parts that every sound is built from. A signal is mono samples at `RATE`; pitches are in hertz."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

RATE = 32_000

Signal = NDArray[np.float64]
Random = np.random.Generator


def times(seconds: float) -> Signal:
    """The moment of each sample."""
    return np.arange(round(seconds * RATE)) / RATE


def curve(seconds: float, *values: float) -> Signal:
    """Straight lines through values that are evenly spaced in time."""
    return np.interp(times(seconds), np.linspace(0, seconds, len(values)), values)


def struck(signal: Signal, attack: float = 0.002) -> Signal:
    """Rise in `attack` seconds, and die away to nothing by the end."""
    share = np.linspace(0, 1, len(signal))
    shaped: Signal = signal * np.minimum(share * len(signal) / (attack * RATE), 1) * np.exp(-5 * share) * (1 - share**4)
    return shaped


def swelling(signal: Signal, peak: float = 0.5) -> Signal:
    """Rise smoothly until `peak` of the way through, then fall smoothly."""
    angle = np.interp(np.linspace(0, 1, len(signal)), (0, peak, 1), (0, np.pi / 2, np.pi))
    shaped: Signal = signal * np.sin(angle) ** 2
    return shaped


def tone(pitch: Signal, harmonics: Sequence[float] = (1,)) -> Signal:
    """A note that follows a curve of pitch, with these strengths of harmonics."""
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    wave = np.zeros(len(pitch))
    for number, strength in enumerate(harmonics, 1):
        if number * pitch.max() < RATE / 2:
            wave += strength * np.sin(number * phase)
    return wave


def filtered(signal: Signal, *bands: tuple[float, float]) -> Signal:
    """Keep bands of pitch, each (low, high), and scale the result to a steady loudness."""
    size = 1 << len(signal).bit_length()
    pitch = np.maximum(np.fft.rfftfreq(size, 1 / RATE), 1)
    gain = sum(1 / np.sqrt((1 + (low / pitch) ** 6) * (1 + (pitch / high) ** 6)) for low, high in bands)
    kept = np.fft.irfft(np.fft.rfft(signal, size) * gain)[: len(signal)]
    scaled: Signal = kept / (2 * kept.std())
    return scaled


def noise(random: Random, seconds: float, low: float, high: float) -> Signal:
    """Hiss or rumble between two pitches."""
    return filtered(random.standard_normal(round(seconds * RATE)), (low, high))


def burst(random: Random, seconds: float, low: float, high: float, attack: float = 0.001) -> Signal:
    """Struck noise: a crack, a scuff or a blast."""
    return struck(noise(random, seconds, low, high), attack)


def thump(seconds: float, pitch: float) -> Signal:
    """A drum-like blow, which starts above its pitch and drops to it."""
    return struck(tone(pitch * (1 + 1.5 * np.exp(-times(seconds) * 12 / seconds)), (1, 0.25)))


def ring(seconds: float, *pitches: float) -> Signal:
    """Struck metal or wood: partials, of which the later are weaker and die sooner."""
    partials = [struck(tone(curve(seconds / (1 + 0.5 * n), each, each)), 0.001) for n, each in enumerate(pitches)]
    return layered(*((0, 0.7**n, partial) for n, partial in enumerate(partials)))


def voice(random: Random, pitch: Signal, vowel: Sequence[float], rasp: float) -> Signal:
    """A throat: a wavering buzz and some breath, through the resonances of a vowel."""
    seconds = len(pitch) / RATE
    cycles = np.cumsum(pitch * (1 + 0.06 * rasp * noise(random, seconds, 3, 40))) / RATE
    buzz = (2 * (cycles % 1) - 1) * (1 + rasp * np.sin(np.pi * cycles))
    return filtered(buzz + 0.3 * rasp * noise(random, seconds, 200, 3000), *((0.8 * f, 1.2 * f) for f in vowel))


def layered(*parts: tuple[float, float, Signal]) -> Signal:
    """The sum of parts, each (start in seconds, gain, signal)."""
    whole = np.zeros(max(round(start * RATE) + len(signal) for start, _, signal in parts))
    for start, gain, signal in parts:
        whole[round(start * RATE) :][: len(signal)] += gain * signal
    return whole


def echoing(random: Random, signal: Signal, seconds: float, wet: float) -> Signal:
    """As heard in a room whose echo lasts so long."""
    room = burst(random, seconds, 150, 3500, attack=0.02)
    count = len(signal) + len(room)
    size = 1 << count.bit_length()
    echo = np.fft.irfft(np.fft.rfft(signal, size) * np.fft.rfft(room, size))[:count]
    return layered((0, 1, signal), (0, wet * np.abs(signal).max() / np.abs(echo).max(), echo))
