"""The `navai` command."""

from navai.cli._main import main

__all__ = ["main"]
