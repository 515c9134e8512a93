"""Running a command, and turning every way that it can end into one message and an exit status."""

import os
import sys
import traceback
import warnings
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

import navai
from navai.cli._commands import bake, explain, path, simulate
from navai.cli._demo import command_for, demo, new
from navai.cli._inspect import inspect
from navai.cli._options import with_shared_options
from navai.cli._output import CommandResult, as_text, in_option_words, to_json
from navai.cli._sweep import sweep

if TYPE_CHECKING:
    from navai.demos.kit import Demo

FAILED, MISUSED, INTERRUPTED = 1, 2, 130

_CONTEXT = {"help_option_names": ["-h", "--help"]}
app = typer.Typer(add_completion=False, context_settings=_CONTEXT)
for _command in (bake, path, explain, simulate, sweep, inspect, demo, new):
    app.command()(with_shared_options(_command))


@app.callback(invoke_without_command=True)
def _overview(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Bake navmeshes from level files, find and explain paths, and run agents on them."""
    if version:
        print(f"navai {metadata.version('navai')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def run(arguments: Sequence[str] | None, game: "Demo | None" = None) -> int:
    """`navai.cli.main`."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    cautions: list[str] = []

    def caution(message: Warning | str, *_: object) -> None:
        cautions.append(" ".join(in_option_words(str(message)).split()))
        _print(f"navai: warning: {cautions[-1]}", sys.stderr)

    with warnings.catch_warnings():
        warnings.simplefilter("default", navai.NavaiWarning)
        warnings.showwarning = caution  # type: ignore[assignment]
        result = _run(words, game)
    if isinstance(result, int):
        return result
    if result.status not in (0, INTERRUPTED):
        _print(f"navai: error: {result.text}", sys.stderr)
    if "--json" in words or not result.status:
        text = to_json(result.data | {"warnings": cautions}) if "--json" in words else result.text
        if fault := _print(text, sys.stdout):
            _print(f"navai: error: cannot print the result: {fault}", sys.stderr)
            return FAILED
    return result.status


def _run(words: list[str], game: "Demo | None") -> CommandResult | int:
    """A command's outcome, or just the exit status if there is no more to say, as after `--help`."""
    commands = app
    if game is not None:
        commands = typer.Typer(add_completion=False, context_settings=_CONTEXT)
        commands.command()(with_shared_options(command_for(game)))
    try:
        result = typer.main.get_command(commands).main(words, None if game else "navai", standalone_mode=False)
    except typer.TyperException as error:
        return _failure(error.format_message(), MISUSED)
    except navai.FileError as error:  # What it names is in the file, and is no option.
        return _failure(str(error), FAILED)
    except navai.NavaiError as error:
        return _failure(in_option_words(str(error)), MISUSED if isinstance(error, navai.ArgumentError) else FAILED)
    except MemoryError:
        return _failure("out of memory; try a larger --cell-size, --bounds round a part, or fewer agents", FAILED)
    except OSError as error:
        place = f"cannot use {error.filename}: " if error.filename else ""
        return _failure(f"{place}{error.strerror or error}", FAILED)
    except Exception as error:  # From a user's code that navai does not wrap, or a fault of navai's own.
        if sys.flags.dev_mode:
            raise
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        return _failure(f"{type(error).__name__} at {place}: {error}; set PYTHONDEVMODE=1 for a traceback", FAILED)
    except KeyboardInterrupt:
        result = INTERRUPTED
    if result == INTERRUPTED:
        return _failure("interrupted", INTERRUPTED)
    return result if isinstance(result, CommandResult) else int(result or 0)


def _failure(message: str, status: int) -> CommandResult:
    return CommandResult(message, {"error": message}, status)


def _print(text: str, stream: TextIO | None) -> str | None:
    """Returns why it could not, if that matters."""
    if stream is None:
        return None
    encoding = stream.encoding or "utf-8"
    try:
        print(as_text(text).encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
    except OSError as error:
        # Python would complain on exit if anything were left to flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return None if isinstance(error, BrokenPipeError) else error.strerror  # A reader such as `head` has had enough.
    return None
