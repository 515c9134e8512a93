"""`--scheduler`: a Dask cluster as an executor."""

import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Annotated

import typer

import navai

Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on a Dask cluster, such as tcp://HOST:8786.")
]

_PATIENCE = 3  # Seconds.


@contextmanager
def cluster(address: str | None) -> Iterator[Executor | None]:
    """The workers of the scheduler at an address; None if there is no address."""
    if address is None:
        yield None
        return
    try:
        import distributed
    except ImportError as error:
        raise navai.WorkerError(f"--scheduler needs Dask ({error}): pip install 'navai[dask]'") from None
    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65_536):
        raise navai.ArgumentError(f"--scheduler must be an address such as tcp://HOST:8786, not {address!r}")
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise navai.WorkerError(
            f"cannot reach a Dask scheduler at {address} ({error}); start one with `dask scheduler`, or leave out "
            "--scheduler to work on this machine"
        ) from None
    with client:
        if not client.nthreads():
            warnings.warn(f"{address} has no workers yet; waiting for one to join", navai.NavaiWarning, stacklevel=1)
        yield client.get_executor(pure=False)  # Dask would otherwise hash each job's geometry, to name it.
