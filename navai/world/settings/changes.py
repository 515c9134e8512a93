"""Which settings have changed lately, in all of the process, so that a world looks again at those alone."""

from collections import deque

Mark = tuple[int]  # One change, as the id of what changed. Marks are told apart by identity.

LATEST: deque[Mark] = deque([(0,)], maxlen=1024)  # Appending and copying are atomic, so threads need no lock.


def note_change(changed: object) -> None:
    """Say that a group of settings has a new value, or that a behaviour has new settings."""
    LATEST.append((id(changed),))


def changed_since(seen: Mark) -> tuple[Mark, set[int] | None]:
    """The latest mark, and the ids of what has changed after an earlier one; None if that is too long ago to know."""
    marks, ids = LATEST.copy(), set[int]()
    for mark in reversed(marks):
        if mark is seen:
            return marks[-1], ids
        ids.add(mark[0])
    return marks[-1], None
