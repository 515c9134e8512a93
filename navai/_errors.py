"""The exceptions that navai raises. What happens in a game (no path, off the mesh) is a status instead."""

from collections.abc import Iterator
from contextlib import contextmanager


class NavaiError(Exception):
    """Base of every error that navai raises on purpose."""


class ArgumentError(NavaiError, ValueError):
    """An argument or a setting has a value that cannot be used."""


class BadIndexError(ArgumentError, IndexError):
    """An index picks nothing that is there."""


class BadKeyError(ArgumentError, KeyError):
    """A dictionary of saved values has no such key."""

    __str__ = ArgumentError.__str__


class BadAttributeError(NavaiError, AttributeError):
    """An attribute does not exist, or cannot be set."""


class LevelError(NavaiError):
    """A level file is missing, damaged or past a stated limit."""


class BakeError(NavaiError):
    """A level cannot be baked with these settings."""


class FileError(NavaiError):
    """A navmesh, snapshot or picture cannot be read or written."""


class StaleHandleError(NavaiError):
    """A handle was used after its agent, obstacle or link had gone."""


class BehaviourError(NavaiError):
    """A behaviour is wrongly declared, or one of its hooks raised."""


class WorkerError(NavaiError):
    """An executor, its workers or its scheduler failed, or cannot be reached."""


class OutOfMemoryError(NavaiError, MemoryError):
    """There is not enough memory for what was asked."""


class NavaiWarning(UserWarning):
    """Something worked, but probably not as it was meant to."""


@contextmanager
def needing_memory(job: str, remedy: str) -> Iterator[None]:
    """Turns a lack of memory, in Python, numpy or the core, into an error that names the job. Also a decorator."""
    try:
        yield
    except OutOfMemoryError:
        raise
    except MemoryError:
        raise OutOfMemoryError(f"there is not enough memory to {job}; {remedy}") from None
