"""Positioned sound, made from arithmetic: there are no audio files."""

from navai.demos.kit.sound._mixer import Voice
from navai.demos.kit.sound._palette import SOUNDS, synthesise
from navai.demos.kit.sound._signals import RATE
from navai.demos.kit.sound._sound import Sound

__all__ = ["RATE", "SOUNDS", "Sound", "Voice", "synthesise"]
