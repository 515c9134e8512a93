"""Navigation and AI middleware: navmeshes from level files, and agents that see, decide and move on them."""

from navai._errors import (
    ArgumentError,
    BakeError,
    BehaviourError,
    FileError,
    LevelError,
    NavaiError,
    StaleHandleError,
)

__all__ = [
    "ArgumentError",
    "BakeError",
    "BehaviourError",
    "FileError",
    "LevelError",
    "NavaiError",
    "StaleHandleError",
]
