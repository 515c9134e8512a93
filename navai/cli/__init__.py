"""The `navai` command."""

from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, by default the process's own, and return its exit status."""
    try:
        from navai.cli._main import run  # Here, because Ctrl-C may come during the second that this takes.

        return run(arguments)
    except KeyboardInterrupt:
        return 130
