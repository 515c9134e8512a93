"""The `navai` command."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from navai.demos.kit import Demo

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None, *, game: "Demo | None" = None) -> int:
    """Run the command line, by default the process's own, and return its exit status.

    Given a `game` of your own, it plays that instead, with the options of `navai demo`.
    """
    try:
        from navai.cli._main import run  # Here, because Ctrl-C may come during the second that this takes.

        return run(arguments, game)
    except KeyboardInterrupt:
        return 130
