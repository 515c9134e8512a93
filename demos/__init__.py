"""First-person games built on navai's public names. They need the extra `navai[demos]`."""

from navai.demos._launch import NAMES, first_person, play
from navai.demos._projects import new_project

__all__ = ["NAMES", "first_person", "new_project", "play"]
