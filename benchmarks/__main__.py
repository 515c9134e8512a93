"""Run navai beside its peers, on the same geometry, settings and points, and print a table for each group.

navai is called from Python and uses every core unless a row says otherwise. The Recast and Detour baseline uses one
thread and is timed inside C++. The sides take turns, and times are medians. Set NAVAI_CORPUS to add third-party levels.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks import report
from benchmarks.baseline import BaselineError
from benchmarks.groups import GROUPS
from benchmarks.record import Record, RecordError, Result
from benchmarks.run import Run


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status. A missed target is a result, not an error."""
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"groups to run, by default all: {', '.join(GROUPS)}")
    parser.add_argument(
        "--quick", action="store_true", help="fewer repeats and smaller scenes: a check, not figures to quote"
    )
    parser.add_argument(
        "--json", type=Path, metavar="FILE", help="also keep the rows here, in seconds and bytes; its other groups stay"
    )
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]!r}; choose from {', '.join(GROUPS)}")
    if options.json and not options.json.parent.is_dir():
        parser.error(f"there is no folder {options.json.parent} to write {options.json.name} in")

    run, machine, verdicts = Run(options.quick), report.machine(), []
    try:
        record = Record.load(options.json) if options.json and options.json.exists() else Record(machine)
    except RecordError as error:
        parser.error(str(error))
    if record.machine != machine:
        parser.error(f"{options.json} is from another machine ({record.machine}); delete it, or name another file")
    print(machine + (". A quick run: the targets are set for the full one." if run.quick else ""), flush=True)
    for name in options.names or GROUPS:
        run.notes, start = [], time.perf_counter()
        try:
            rows = list(GROUPS[name](run))
        except BaselineError as error:
            print(f"{name}: {error}", file=sys.stderr)
            return 1
        print(f"\n## {name}", *([report.table(rows)] if rows else []), *run.notes, sep="\n\n", flush=True)
        verdicts += [row.met for row in rows if row.target]
        record.groups[name] = Result(run.quick, time.perf_counter() - start, rows, run.notes)
        record.device = run.device or record.device
        if options.json:  # After each group, so that an interrupted run keeps what it has.
            record.save(options.json)
    if run.device:
        print(f"\nDrawn by {run.device}.")
    print(f"\n{verdicts.count(True)} of {len(verdicts)} targets met.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
