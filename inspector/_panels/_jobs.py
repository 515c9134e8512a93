"""Slow work on another thread, so that the window stays alive."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

_T = TypeVar("_T")
Progress = Callable[[int, int], None]


class _CancelledError(Exception):
    """Raised in the worker, out of its next report of progress."""


class Job(Generic[_T]):
    """Starts `work(progress)` at once. Only its own thread runs `work`; ask from any whether it is `done`."""

    def __init__(self, work: Callable[[Progress], _T]) -> None:
        self.fraction = 0.0
        self._cancelled = False
        self._outcome: list[_T | Exception] = []
        threading.Thread(target=self._run, args=(work,), name="navai inspector").start()

    @property
    def done(self) -> bool:
        """Whether `result` is ready."""
        return bool(self._outcome)

    def result(self) -> _T:
        """What the work returned. What it raised is raised here."""
        if isinstance(outcome := self._outcome[0], Exception):
            raise outcome
        return outcome

    def cancel(self) -> None:
        """Have the work stop when it next reports progress."""
        self._cancelled = True

    def _run(self, work: Callable[[Progress], _T]) -> None:
        try:
            self._outcome.append(work(self._report))
        except Exception as error:
            self._outcome.append(error)

    def _report(self, done: int, total: int) -> None:
        if self._cancelled:
            raise _CancelledError
        self.fraction = done / max(total, 1)
