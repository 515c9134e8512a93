"""A pool of local processes that cannot outlive its owner."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

_MOST_ON_WINDOWS = 61  # It can wait on no more, and `ProcessPoolExecutor` refuses them.


@contextmanager
def local_processes(count: int) -> Iterator[Executor]:
    """A pool whose processes end at once when it is left, or when this process dies."""
    context = multiprocessing.get_context("spawn")  # A fork would copy other threads' locks as they stand.
    theirs, ours = context.Pipe(duplex=False)
    size = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
    pool = ProcessPoolExecutor(size, context, _follow, (theirs,))
    try:
        yield pool
    finally:
        ours.close()
        pool.shutdown()
        theirs.close()


def _follow(lifeline: Connection) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal sends Ctrl-C to the whole group.
    threading.Thread(target=watch, daemon=True).start()
