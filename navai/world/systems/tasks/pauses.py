"""Pausing between the moves of a task."""

from typing import Any

from navai._arguments import Floats, Integers
from navai.world.state.clock import Clock
from navai.world.state.columns import any_of
from navai.world.systems.tasks.runner import WHEN_IT_ARRIVES, Tasks


def after_pause(tasks: Tasks, clock: Clock, slots: Integers, stops: Any, pauses: Floats) -> Integers:
    """Start a pause, between the shortest and the longest, for those that have just reached a stop. Return the rest."""
    due = tasks.due.task_due
    pausing = stops & (due[slots] == WHEN_IT_ARRIVES)
    if not any_of(pausing):
        return slots
    shortest, longest = pauses.compress(pausing, axis=0).T
    due[slots[pausing]] = clock.time + (shortest + (longest - shortest) * clock.random.random(len(shortest)))
    rest: Integers = slots[~pausing]
    return rest
