"""Ready-made behaviours. They use only navai's public names, and are meant to be read and subclassed."""

from navai.behaviours._civilian import Civilian
from navai.behaviours._fighter import Fighter
from navai.behaviours._guard import Guard
from navai.behaviours._shooter import Shooter
from navai.behaviours._zombie import Zombie

__all__ = ["Civilian", "Fighter", "Guard", "Shooter", "Zombie"]
