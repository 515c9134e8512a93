"""Positioned sound, made from arithmetic: there are no audio files."""

from navai.demos._kit.sound._mixer import Voice
from navai.demos._kit.sound._palette import SOUNDS, synthesise
from navai.demos._kit.sound._signals import RATE
from navai.demos._kit.sound._sound import Sound

__all__ = ["RATE", "SOUNDS", "Sound", "Voice", "synthesise"]
