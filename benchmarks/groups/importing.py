"""Importing navai in a new process, beside numpy, which it includes. Python's own start is left out."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.rows import Row, Target, cost_row
from benchmarks.run import Run
from benchmarks.timing import medians


def measure(run: Run) -> Iterator[Row]:
    trials = [partial(_seconds, code) for code in ("import numpy", "import navai", "from navai import World")]
    trials[-1]()  # This writes any bytecode that is missing.
    numpy, bare, with_agents = medians(run.choose(15, 1), *trials)
    yield Row("import navai", bare, numpy, "numpy", target=Target("under", 0.4))
    yield cost_row("the same, and the first use of an agent's class", with_agents, numpy, "numpy")


def _seconds(code: str) -> float:
    timed = f"from time import perf_counter; start = perf_counter(); {code}; print(perf_counter() - start)"
    caching = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return float(subprocess.check_output([sys.executable, "-P", "-c", timed], env=caching))
