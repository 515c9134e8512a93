"""First-person games built on navai's public names. They need the extra `navai[demos]`."""

from navai.demos._launch import NAMES, play

__all__ = ["NAMES", "play"]
