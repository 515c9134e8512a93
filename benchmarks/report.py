"""Rows as text."""

import math
import os
import platform
from collections.abc import Sequence
from pathlib import Path

from benchmarks.rows import Row, Unit

_SCALES = {
    "s": ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")),
    "bytes": ((1e9, "GB"), (1e6, "MB"), (1e3, "KB"), (1.0, "B")),
}
_VERDICTS = {True: "met", False: "MISSED", None: ""}


def table(rows: Sequence[Row]) -> str:
    """Markdown, padded so that it also reads well in a terminal."""
    lines = [("", "navai", "peer", "ratio", "target", ""), *map(_cells, rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    padded = [[cell.ljust(width) for cell, width in zip(line, widths, strict=True)] for line in lines]
    padded.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


def machine() -> str:
    """The processor, the cores that navai will use, and the system."""
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    name = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{name}, {cores} cores, {platform.system()}, Python {platform.python_version()}"


def _cells(row: Row) -> tuple[str, str, str, str, str, str]:
    peer = "" if row.peer is None else f"{quantity(row.peer, row.unit)} ({row.peer_name})"
    ratio = target = ""
    if row.ratio is not None and 0 < row.ratio < math.inf:
        ratio = f"{digits(row.ratio)}x the {'speed' if row.compare == 'speed' else 'time'}"
    if row.target:
        target = f"{row.target.relation} {quantity(row.target.bound, 'times' if row.compare else row.unit)}"
    return row.label, quantity(row.navai, row.unit), peer, ratio, target, _VERDICTS[row.met]


def quantity(value: float, unit: Unit) -> str:
    """A figure with its unit, at a scale that suits it."""
    if math.isinf(value):
        return "not reached"
    if unit in _SCALES:
        scale, symbol = next((pair for pair in _SCALES[unit] if abs(value) >= pair[0]), _SCALES[unit][-1])
        return f"{digits(value / scale)} {symbol}"
    if unit == "share":
        return f"{round(100 * value, 2):g}%"
    if unit == "steps" and value == 1:
        return "1 step"
    if unit == "count":
        return f"{value:,.0f}"
    return digits(value) + {"times": "x", "number": ""}.get(unit, f" {unit}")


def digits(value: float) -> str:
    """Three significant digits, or a whole number."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
