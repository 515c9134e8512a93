"""`sweep`: seeds times settings."""

import math
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

import navai
from navai._arguments import FilePath, as_integer, as_number, as_threads
from navai._errors import ArgumentError
from navai._files import as_path
from navai._jobs import as_executor, run_jobs
from navai.scenario import Scenario, load_scenario
from navai.sweeps._grid import MOST_RUNS, as_seeds, as_varied, fingerprints, make_cases, words
from navai.sweeps._journal import Heading, append_run, check_folder, open_journal, own_files
from navai.sweeps._playing import Job, Run, build_stage, play
from navai.sweeps._results import Sweep

_BYTES_AT_ONCE = 2**30  # Each job carries its navmesh, and a scheduler holds those that are waiting.
_JOBS_AT_ONCE = 1024


def sweep(
    scenario: Scenario | FilePath,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    seeds: int | Iterable[int] = 20,
    seconds: float = 60.0,
    folder: FilePath | None = None,
    mesh: navai.NavMesh | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Sweep:
    """Play a scenario once for each seed and each combination of settings, and measure what becomes of its player.

    The results are the same on any executor. New processes import the main script, so a script must call this under
    `if __name__ == "__main__":`.

    Args:
        scenario: A `Scenario` with a player, or its file.
        vary: Values for settings, which are named as in `Scenario.changed`: `{"player.stance": ["crouch", "run"]}`.
        seeds: How many, counting up from the scenario's own; or the seeds themselves.
        seconds: Simulated time in each run.
        folder: Where to keep each run as it ends. Given the same folder, the same sweep plays only what is missing.
        mesh: In place of the scenario's level. It is not changed.
        executor: Where to play the runs. Its workers need navai and your behaviours' modules, but none of the files.
        workers: How many local processes to use if there is no executor. By default, one for each core.
        progress: Called about ten times a second with the runs done and the total.

    Raises:
        ArgumentError: A setting is wrong, or reaches nobody.
        FileError: The folder holds a different sweep, or other files.
        WorkerError: The executor failed. The runs that had ended are in the folder.
    """
    base = load_scenario(scenario) if isinstance(scenario, str | os.PathLike) else scenario
    if not isinstance(base, Scenario):
        raise ArgumentError(f"scenario must be a Scenario or its file, not {reprlib.repr(scenario)}")
    if progress is not None and not callable(progress):
        raise ArgumentError(f"progress must be a function of (done, total), not {progress!r}")
    varied, chosen = as_varied({} if vary is None else vary), as_seeds(seeds, base.seed)
    length, pool = as_number("seconds", seconds, above=0, most=86_400), as_executor(executor)
    processes = as_threads(None) if workers is None else as_integer("workers", workers, 1, 256)
    if (total := len(chosen) * math.prod(map(len, varied.values()))) > MOST_RUNS:
        raise ArgumentError(f"a sweep can have {MOST_RUNS:,} runs, not {total:,}; give fewer seeds or values")
    home = None if folder is None else as_path(folder)
    if home:
        check_folder(home)

    cases = make_cases(base, varied, mesh, processes)
    shown = build_stage(cases[0].scenario, cases[0].mesh.content).world.mesh
    heading = Heading(varied, length, fingerprints(cases))
    stored = open_journal(home, heading, shown) if home else {}
    # Seed by seed, so that a sweep which is cut short has tried every case about equally.
    wanted = [(case, seed) for seed in chosen for case in range(len(cases))]
    runs = [stored[key] for key in wanted if key in stored]

    def job(index: int, seed: int) -> Job:
        case = cases[index]
        label = words(case.settings | {"seed": seed})
        return Job(index, seed, label, case.scenario, case.mesh.content, case.classes, length)

    def keep(_: Job, run: Run) -> None:
        if home:
            append_run(home, run)
        runs.append(run)

    def report() -> None:
        if progress:
            progress(len(runs), total)

    report()
    run_jobs(
        play,
        (job(*key) for key in wanted if key not in stored),
        keep,
        report,
        executor=pool,
        processes=processes,
        at_once=min(max(_BYTES_AT_ONCE // max(len(case.mesh.content) for case in cases), processes), _JOBS_AT_ONCE),
    )
    inputs = {file for case in cases for file in (*case.scenario.files, *case.mesh.files)}
    return Sweep(heading, runs, shown, [*inputs, *(own_files(home) if home else ())])
