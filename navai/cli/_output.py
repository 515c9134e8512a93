"""What commands print."""

import json
import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import Progress

from navai.cli._options import Baking, Loading, flag

_QUIET_SECONDS = 1.0
_LOG_INTERVAL = 5.0
_ARGUMENTS = "|".join(field.name for group in (Loading, Baking) for field in fields(group)) + "|threads"
_MENTION = re.compile(rf"""(?<![\w/'".-])({_ARGUMENTS})(=True\b|="\w+"|=| must\b|(?![\w/'"]|\.\w))""")
_BETWEEN_OPTIONS = re.compile(r"(--[\w-]+ [\d.]+), (?=--)")  # Without the commas, they can be pasted.
# Control codes, and the marks that reorder text.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class CommandResult:
    """How a command ended: in words, as data for `--json`, and as an exit status."""

    text: str
    data: dict[str, Any]
    status: int = 0


def in_option_words(message: str) -> str:
    """One of the library's messages, with `max_climb=0.5` spelt as `--max-climb 0.5`."""

    def respell(mention: re.Match[str]) -> str:
        name, tail = mention.groups()
        if not tail and "_" not in name:
            return name  # Alone, "up" and "scale" are only words.
        return flag(name) + ("" if tail == "=True" else tail.replace("=", " ").replace('"', ""))

    return _BETWEEN_OPTIONS.sub(r"\1 ", _MENTION.sub(respell, message)).replace("; explain_path ", "; navai explain ")


def as_text(message: str) -> str:
    """With whatever a terminal would obey, bar line breaks, spelt out. Names come from strangers' files."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), message)


def one_line(name: str) -> str:
    """A name that cannot pass for further lines of a report."""
    return name.replace("\n", "\\n")


def to_json(data: dict[str, Any]) -> str:
    """Strict JSON, in which a number that is not finite is null."""
    return json.dumps(_plain(data), allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@contextmanager
def progress(activity: str) -> Iterator[Callable[[int, int], None]]:
    """A function of (done, total) that reports long work on stderr: a bar in a terminal, or else an odd line."""
    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, redirect_stdout=False)
    task, due = bar.add_task(activity), time.monotonic() + (_QUIET_SECONDS if console.is_terminal else _LOG_INTERVAL)

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        if console.is_terminal:
            bar.update(task, completed=done, total=total)
            bar.start()
        else:
            console.print(f"{activity}: {done / max(total, 1):.0%}", highlight=False)
            due = time.monotonic() + _LOG_INTERVAL

    try:
        yield report
    finally:
        if console.is_terminal:
            bar.stop()
