"""The process in which damaged files are opened. It reads a format's name and a seed on each line, and answers each."""

import faulthandler
import json
import os
import random
import resource
import signal
import sys
import time
import traceback
import warnings
from pathlib import Path

import navai
from tests.fuzz.formats import FORMATS
from tests.fuzz.mutations import mutate_bytes

# A sanitiser reserves terabytes of addresses, so it is given the cap on memory as an option of its own.
SANITISED = "san." in os.environ.get("LD_PRELOAD", "")
MOST_MEGABYTES = 3000
MOST_SECONDS = 100 if SANITISED else 10  # Of CPU time, for one input.


def attempt(name, seed, folder):
    """Seed 0 is the sound file. The input is on disk before it is opened, so that it outlasts a crash."""
    kind, chance = FORMATS[name], random.Random(f"{name} {seed}")
    sample, path = (folder / name / (stem + kind.suffix) for stem in ("sample", "input"))
    if not sample.exists():
        sample.parent.mkdir(exist_ok=True)
        kind.write(sample)
    content = sample.read_bytes()
    path.write_bytes((mutate_bytes if chance.random() < 0.12 else kind.damage)(content, chance) if seed else content)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        kind.use(path)
    except navai.NavaiError as error:
        return {"outcome": "refused", "detail": str(error)}
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__} at {place.filename}:{place.lineno}"
        return {"outcome": "fault", "cause": cause, "detail": traceback.format_exc(-6)[-3000:]}
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return {"outcome": "used"}


def serve(folder):
    faulthandler.register(signal.SIGPROF, chain=True)
    if not SANITISED:
        faulthandler.enable()
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEGABYTES << 20, MOST_MEGABYTES << 20))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    warnings.simplefilter("error", RuntimeWarning)
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Decoders print their complaints.
    for line in sys.stdin:
        (name, seed), start = line.split(), time.process_time()
        answer = attempt(name, int(seed), Path(folder))
        print(json.dumps(answer | {"seconds": time.process_time() - start}), file=answers, flush=True)
