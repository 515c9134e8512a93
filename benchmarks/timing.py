"""Timing on a machine whose speed drifts."""

import time
from collections.abc import Callable
from statistics import median

Trial = Callable[[], float]
"""Does some work and returns the seconds that it took."""


def seconds(work: Callable[[], object]) -> float:
    """The wall time of one call."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def clocked(work: Callable[[], object]) -> Trial:
    """A trial timed from Python."""
    return lambda: seconds(work)


def medians(repeats: int, *trials: Trial) -> list[float]:
    """Each trial's median. They take turns, so that a slow spell falls on all alike."""
    rounds = [[trial() for trial in trials] for _ in range(repeats)]
    return [median(times) for times in zip(*rounds, strict=True)]
