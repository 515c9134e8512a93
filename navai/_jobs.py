"""Running jobs on any `concurrent.futures` executor, so that they can be watched and stopped, and outlive a worker."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import TypeVar

from navai._errors import ArgumentError, NavaiError, NavaiWarning, WorkerError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_TICK = 0.1
_FRUITLESS_POOLS = 3


def as_executor(value: object) -> Executor | None:
    """An executor, or None."""
    if value is None or isinstance(value, Executor):
        return value
    hint = "; give its get_executor()" if hasattr(value, "get_executor") else ""
    raise ArgumentError(f"executor must be a concurrent.futures.Executor, not {type(value).__name__}{hint}")


def run_jobs(
    work: Callable[[_Job], _Result],
    jobs: Iterable[_Job],
    keep: Callable[[_Job, _Result], object],
    tick: Callable[[], object],
    *,
    executor: Executor | None,
    processes: int,
    at_once: int,
) -> None:
    """Give `keep` each job's result, in the order that they end. It and `tick` are called on this thread.

    A pool that has lost a process can never be used again, so the rest of the jobs go to a new one of our own.

    Args:
        tick: Called about ten times a second.
        executor: Where to start. By default, on that many `processes`.
        at_once: How many jobs may be out at a time. `jobs` is read no further ahead than that.
    """
    waiting, fruitless = iter(jobs), 0
    from navai._processes import local_processes  # Slow to import, and a plain bake has no use for it.

    while True:
        with ExitStack() as stack:
            with _in_words():
                pool = executor or stack.enter_context(local_processes(processes))
            out: dict[Future[_Result], _Job] = {}
            try:
                finished, lost = _until_broken(pool, out, work, waiting, keep, tick, at_once)
            except BaseException:
                # Our own pool is about to be ended, and Python's pools trip over a cancelled job as they break.
                for future in out if executor else ():
                    future.cancel()
                raise
        if not lost:
            return
        fruitless = 0 if finished else fruitless + 1
        if fruitless == _FRUITLESS_POOLS:
            raise WorkerError(
                "worker processes keep dying. They may be out of memory, so use fewer. A script needs its work under "
                '`if __name__ == "__main__":`, and behaviours must be in a file that a new process can import'
            )
        warnings.warn("a worker died, so the work carries on in new local processes", NavaiWarning, 4)
        executor, waiting = None, chain(lost, waiting)


def _until_broken(
    pool: Executor,
    out: dict[Future[_Result], _Job],
    work: Callable[[_Job], _Result],
    jobs: Iterator[_Job],
    keep: Callable[[_Job, _Result], object],
    tick: Callable[[], object],
    at_once: int,
) -> tuple[int, list[_Job]]:
    """How many jobs ended, and those that were lost if the pool broke. `out` holds the jobs that are under way."""
    finished, lost = 0, list[_Job]()
    while not lost:
        for job in islice(jobs, at_once - len(out)):
            try:
                with _in_words():
                    out[pool.submit(work, job)] = job
            except BrokenExecutor:
                lost.append(job)
                break
        if not out:
            break
        ended = [future for future in out if future.done()]  # `wait` overlooks some that were cancelled.
        # Results are kept before any failure is raised.
        for future in sorted(ended, key=lambda future: future.cancelled() or bool(future.exception())):
            job = out.pop(future)
            try:
                with _in_words():
                    result = future.result()
            except BrokenExecutor:
                lost.append(job)
            else:
                keep(job, result)
                finished += 1
        tick()
        if not ended:
            wait(out, _TICK, FIRST_COMPLETED)
    return finished, [*lost, *out.values()]


@contextmanager
def _in_words() -> Iterator[None]:
    try:
        yield
    except (NavaiError, BrokenExecutor):
        raise
    except CancelledError as error:
        raise WorkerError("the executor dropped a job; it may have been shut down, or lost its scheduler") from error
    except Exception as error:
        raise WorkerError(f"the executor failed with {type(error).__name__}: {error}") from error
