"""Top-down pictures of levels, navmeshes, paths and agents. They need no window and no OpenGL."""

from navai.debug._islands import main_floor
from navai.debug._picture import Picture

__all__ = ["Picture", "main_floor"]
