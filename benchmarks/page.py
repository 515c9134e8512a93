"""Rewrite docs/benchmarks.md from benchmarks/results/cpu.json and gpu.json.

Each module of `benchmarks.groups` has a section: the first paragraph of its docstring, docs/images/GROUP.png if there
is one, and a table. A row labelled "subject: measure" goes in the subject's line and the measure's column.
"""

import argparse
import math
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.groups import GROUPS
from benchmarks.record import Record, RecordError
from benchmarks.report import digits, quantity
from benchmarks.rows import Row

PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmarks.md"
RESULTS = Path(__file__).resolve().parent / "results"

_RIVALS = ("Recast", "Detour", "embreex", "trimesh", "py_trees", "built-in")
_SIGNS = {"at least": "≥", "at most": "≤", "under": "<"}
_HEAD = """\
# Benchmarks

```sh
python -m benchmarks --json benchmarks/results/cpu.json                           # Every group.
python -m benchmarks drawing characters demos --json benchmarks/results/gpu.json  # Only these are replaced.
python -m benchmarks.page                                                         # Writes this page from the two.
```

{machines}

navai and its peer take turns in one process, on the same geometry, settings and points; times are medians. navai is \
called from Python and uses every core; Recast, Detour and DetourCrowd use one thread, and are timed inside C++. Trust \
ratios more than times, though they too move by 10 to 30% between machines. The town is generated: 300 m across, with \
225 buildings and 675 crates. Other levels are third parties', in `$NAVAI_CORPUS/levels`: `nav_test.obj` and \
`dungeon.obj` (recastnavigation), `proto_level.glb` (navcat), `zdm2.glb` (Godot's demos) and `lq_e1m1.map` (LibreQuake).

A cell gives navai's figure, then in brackets its peer's and a ratio. **Bold** misses its target. Figures are the CPU \
machine's unless marked. [The results](../benchmarks/results) have more rows, and \
[the groups' docstrings](../benchmarks/groups) more detail."""


class _Cell(NamedTuple):
    subject: str
    measure: str
    row: Row


def load() -> dict[str, Record]:
    """The published results, by the name that the page gives each machine."""
    return {name: Record.load(RESULTS / f"{name.lower()}.json") for name in ("CPU", "GPU")}


def render(records: Mapping[str, Record], images: Path = PAGE.parent / "images") -> str:
    """The whole page."""
    modules: dict[str, list[str]] = {}
    for name, measure in GROUPS.items():
        modules.setdefault(measure.__module__, []).append(name)
    head = _HEAD.format(machines="\n".join(_machine(name, record) for name, record in records.items()))
    return "\n\n".join([head, *(_section(module, names, records, images) for module, names in modules.items())]) + "\n"


def main(arguments: Sequence[str] | None = None) -> None:
    """Write the page."""
    parser = argparse.ArgumentParser("python -m benchmarks.page", description=__doc__)
    parser.parse_args(arguments)
    try:
        PAGE.write_text(render(load()), encoding="utf-8")
    except RecordError as error:
        parser.error(str(error))


def _machine(name: str, record: Record) -> str:
    line = f"- {name} machine: {record.machine}" + (f"; drawn by {record.device}." if record.device else ".")
    if quick := [f"`{group}`" for group, result in record.groups.items() if result.quick]:
        which = "Its figures" if len(quick) == len(record.groups) else f"Its figures for {', '.join(quick)}"
        line += f" **{which} are from a `--quick` run, on smaller scenes than described: do not quote them.**"
    return line


def _section(module: str, names: list[str], records: Mapping[str, Record], images: Path) -> str:
    text, cells = (sys.modules[module].__doc__ or "").partition("\n\n")[0].split(), []
    ran = {machine: record for machine, record in records.items() if record.groups.keys() & names}
    for machine, record in ran.items():
        mark = "" if list(ran) == ["CPU"] else f"{machine}: "
        results = [record.groups[name] for name in names if name in record.groups]
        text += dict.fromkeys(mark + note for result in results for note in result.notes)
        for row in (row for result in results for row in result.rows):
            subject, _, measure = row.label.rpartition(": ")
            cells.append(_Cell(mark + subject, measure, row))
    if missing := [f"`{name}`" for name in names if not any(name in record.groups for record in ran.values())]:
        text.append(f"Not measured: {', '.join(missing)}.")
    parts = [f"## {', '.join(names)}\n{' '.join(text)}"]
    parts += [f"![{name}](images/{name}.png)" for name in names if (images / f"{name}.png").is_file()]
    return "\n\n".join([*parts, _table(_shown(cells))] if cells else parts)


def _shown(cells: list[_Cell]) -> list[_Cell]:
    """Measures that have a target or a rival, whoever wins. A group with only one, or none, shows everything."""
    judged = {cell.measure for cell in cells if cell.row.target or cell.row.peer_name.startswith(_RIVALS)}
    shown = [cell for cell in cells if cell.measure in judged]
    return shown if len(shown) > 1 else cells


def _table(cells: list[_Cell]) -> str:
    """A column for each measure, unless the subjects share none, or a label is repeated."""
    subjects = list(dict.fromkeys(cell.subject for cell in cells))
    columns: dict[str, dict[str, Row]] = {}
    for subject, measure, row in cells:
        columns.setdefault(measure, {})[subject] = row
    repeated = sum(map(len, columns.values())) < len(cells)
    if repeated or (len(subjects) > 1 and len(columns) == len(cells)):
        subjects = [f"{subject}: {measure}" if subject else measure for subject, measure, _ in cells]
        columns = {"navai": {subject: cell.row for subject, cell in zip(subjects, cells, strict=True)}}
    written = [_column(measure, rows, subjects) for measure, rows in columns.items()]
    lines = [_line(line) for line in zip(*([["", *subjects]] if any(subjects) else []), *written, strict=True)]
    return "\n".join([lines[0], "|---" * lines[0].count(" |") + "|", *lines[1:]])


def _column(measure: str, rows: Mapping[str, Row], subjects: list[str]) -> list[str]:
    """The heading, which takes the peer and the target if the rows agree on them, and then a cell for each subject."""
    peers, targets = {row.peer_name for row in rows.values()} - {""}, {_target(row) for row in rows.values()}
    peer, target = peers.pop() if len(peers) == 1 else "", targets.pop() if len(targets) == 1 else ""
    heading = measure + (f" ({peer})" if peer else "") + target
    return [heading, *(_figures(rows[name], not peer, not target) if name in rows else "" for name in subjects)]


def _figures(row: Row, name_peer: bool, name_target: bool) -> str:
    text = quantity(row.navai, row.unit)
    if row.peer is not None:
        peer = (f"{row.peer_name}: " if name_peer else "") + quantity(row.peer, row.unit)
        if row.ratio is not None and 0 < row.ratio < math.inf:
            peer += f", {digits(row.ratio)}x {'speed' if row.compare == 'speed' else 'time'}"
        text += f" ({peer})"
    return (f"**{text}**" if row.met is False else text) + (_target(row) if name_target else "")


def _target(row: Row) -> str:
    if row.target is None:
        return ""
    return f", target {_SIGNS[row.target.relation]} {quantity(row.target.bound, 'times' if row.compare else row.unit)}"


def _line(cells: Sequence[str]) -> str:
    return re.sub(" +", " ", f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
