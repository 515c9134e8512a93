"""A damaged file is refused with a `NavaiError`, or gives something that works. It never crashes or hangs a program.

`NAVAI_LONG=1` gives each format a minute of CPU time, and `NAVAI_SEED` is the first seed. An input that finds a fault
is kept in `build/fuzz`.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from tests.effort import LONG
from tests.fuzz.formats import FORMATS

child = pytest.importorskip("tests.fuzz.child", reason="the caps on memory and time need POSIX")

CHECKOUT = Path(__file__).resolve().parents[2]
KEPT = CHECKOUT / "build" / "fuzz"
LONG_SECONDS = 60
MOST_FAULTS = 8


class Child:
    """One process for all the inputs, which is started again when one of them ends it."""

    def __init__(self, folder):
        self.folder, self._process = folder, None

    def attempt(self, name, seed):
        if self._process is None:
            self._start()
        print(name, seed, file=self._process.stdin, flush=True)
        if answer := self._process.stdout.readline():
            return json.loads(answer)
        code = self.close()
        cause = f"over {child.MOST_SECONDS} s of CPU time" if code == -signal.SIGPROF else f"a crash, with code {code}"
        detail = (self.folder / "log").read_text(errors="replace")[-6000:]
        return {"outcome": "fault", "cause": cause, "detail": detail, "seconds": child.MOST_SECONDS}

    def close(self):
        process, self._process = self._process, None
        if process is None:
            return None
        process.communicate()
        return process.returncode

    def _start(self):
        # navai is imported before the checkout is in sight, for the reason that the top conftest.py gives.
        script = (
            "import sys, navai; sys.path.insert(0, sys.argv[1]); import tests.fuzz.child as c; c.serve(sys.argv[2])"
        )
        cap = f":allocator_may_return_null=1:max_allocation_size_mb={child.MOST_MEGABYTES}"
        cap += f":hard_rss_limit_mb={2 * child.MOST_MEGABYTES}"
        options = {name: os.environ.get(name, "") + cap for name in ("ASAN_OPTIONS", "TSAN_OPTIONS")}
        with (self.folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", script, CHECKOUT, self.folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=os.environ | options | {"OPENBLAS_NUM_THREADS": "1"},
            )


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    with closing(Child(tmp_path_factory.mktemp("fuzz"))) as started:
        yield started


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seed"), [("nav_file", 11740), ("snapshot", 585)])
def test_damage_that_only_the_long_mode_reaches(process, name, seed):
    answer = process.attempt(name, seed)
    assert answer["outcome"] != "fault", answer["detail"]


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMATS)
def test_damage(process, name):
    sound = process.attempt(name, 0)
    assert sound["outcome"] == "used", sound["detail"]
    outcomes, faults, seconds, suffix = Counter(), {}, 0, FORMATS[name].suffix
    for seed in count(int(os.environ.get("NAVAI_SEED", "1"))):
        answer = process.attempt(name, seed)
        outcomes[answer["outcome"]] += 1
        seconds += answer["seconds"]
        if answer["outcome"] == "fault" and answer["cause"] not in faults:
            KEPT.mkdir(parents=True, exist_ok=True)
            kept = shutil.copy(process.folder / name / f"input{suffix}", KEPT / f"{name}-{seed}{suffix}")
            faults[answer["cause"]] = f"Seed {seed}, kept as {kept}: {answer['cause']}\n{answer['detail']}"
        spent = seconds > LONG_SECONDS if LONG else outcomes.total() == FORMATS[name].quick_count
        if spent or len(faults) == MOST_FAULTS:
            break
    print(f"{name}: {dict(outcomes)} in {seconds:.1f} s")
    if faults:
        pytest.fail("\n\n".join(faults.values()), pytrace=False)
    assert outcomes["used"], "no damage got past the checks, so nothing behind them was tried"
    assert outcomes["refused"], "the damage did no harm"
