"""Ready-made behaviours. They use only navai's public names, and are meant to be read and subclassed."""

from navai.behaviours._guard import Guard
from navai.behaviours._zombie import Zombie

__all__ = ["Guard", "Zombie"]
