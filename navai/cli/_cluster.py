"""`--scheduler`: a Dask cluster as an executor."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Annotated, Any

import typer

import navai

Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on a Dask cluster, such as tcp://HOST:8786.")
]

_PATIENCE = 3  # Seconds.


@contextmanager
def cluster(address: str | None, imports: Iterable[str] = ()) -> Iterator[Executor | None]:
    """The workers of the scheduler at an address; None if there is no address. They are sent any .py `imports`."""
    if address is None:
        yield None
        return
    try:
        import distributed
    except ImportError as error:
        raise navai.WorkerError(f'--scheduler needs Dask ({error}): pip install "navai[dask]"') from None
    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65_536):
        raise navai.ArgumentError(f"--scheduler must be an address such as tcp://HOST:8786, not {address!r}")
    connect: Any = distributed.Client  # Most of its methods are untyped.
    try:
        client = connect(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise navai.WorkerError(
            f"cannot reach a Dask scheduler at {address} ({error}); start one with `dask scheduler`, or leave out "
            "--scheduler to work on this machine"
        ) from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # It would repeat our error as a traceback.
    with client:
        for file in (name for name in imports if name.endswith(".py")):
            try:
                client.upload_file(file)
            except Exception as error:
                raise navai.WorkerError(f"the cluster cannot import {file}: {type(error).__name__}: {error}") from None
        if not client.nthreads():
            warnings.warn(f"{address} has no workers yet; waiting for one to join", navai.NavaiWarning, stacklevel=1)
        yield client.get_executor(pure=False)  # Dask would otherwise hash each job's geometry, to name it.
