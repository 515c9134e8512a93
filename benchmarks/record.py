"""One machine's results, as `--json` keeps them."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.rows import Row, Target

_DIGITS = 4


class RecordError(ValueError):
    """A file is not a record of benchmarks."""


@dataclass(frozen=True)
class Result:
    """One run of one group, which took `seconds`."""

    quick: bool
    seconds: float
    rows: list[Row]
    notes: list[str]


@dataclass
class Record:
    """The latest result of each group. `device` is OpenGL's, if any group drew."""

    machine: str
    device: str = ""
    groups: dict[str, Result] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> "Record":
        """Read what `save` wrote."""
        try:
            data = json.loads(path.read_text(encoding="utf-8"))
            groups = {
                name: Result(group["quick"], group["seconds"], [_row(row) for row in group["rows"]], group["notes"])
                for name, group in data["groups"].items()
            }
            return cls(data["machine"], data["device"], groups)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise RecordError(f"{path} cannot be read as benchmark results: {error!r}") from None

    def save(self, path: Path) -> None:
        """Write JSON with a line for each row, so that a diff shows which figures moved."""
        groups = []
        for name, result in self.groups.items():
            head = json.dumps({"quick": result.quick, "seconds": round(result.seconds, 1), "notes": result.notes})
            rows = ",".join(f"\n    {json.dumps(_fields(row), allow_nan=False)}" for row in result.rows)
            groups.append(f'\n  {json.dumps(name)}: {head[:-1]}, "rows": [{rows}\n  ]}}')
        head = json.dumps({"machine": self.machine, "device": self.device})
        path.write_text(f'{head[:-1]}, "groups": {{{",".join(groups)}\n}}}}\n', encoding="utf-8")


def _fields(row: Row) -> dict[str, Any]:
    """JSON has no infinity, so a thing that never happened is null. Rounding never turns a miss into a pass."""
    fields: dict[str, Any] = {"label": row.label, "navai": _rounded(row.navai), "unit": row.unit}
    if row.peer is not None:
        fields |= {"peer": _rounded(row.peer), "peer_name": row.peer_name}
    if row.compare:
        fields["compare"] = row.compare
    if row.target:
        fields |= {"target": [row.target.relation, row.target.bound], "met": row.met}
    if _row(fields).met != row.met:
        fields |= {name: value for name, value in (("navai", row.navai), ("peer", row.peer)) if fields.get(name)}
    return fields


def _rounded(value: float) -> float | None:
    if isinstance(value, int):
        return value
    return float(f"{value:.{_DIGITS}g}") if math.isfinite(value) else None


def _row(fields: dict[str, Any]) -> Row:
    figures = {name: math.inf if fields[name] is None else fields[name] for name in ("navai", "peer") if name in fields}
    return Row(
        fields["label"],
        figures["navai"],
        figures.get("peer"),
        fields.get("peer_name", ""),
        fields.get("compare"),
        Target(*fields["target"]) if "target" in fields else None,
        fields["unit"],
    )
