"""Tells PyInstaller, through an entry point, what it cannot learn from navai's imports."""

from pathlib import Path


def hook_folders() -> list[str]:
    """The folders that hold navai's hooks."""
    return [str(Path(__file__).parent)]
