"""The one history of edits and tuning."""

from collections.abc import Callable
from dataclasses import dataclass

_MOST_STEPS = 500


@dataclass(frozen=True)
class Step:
    """Something that was done. `revert` takes it back, and returns the step that takes that back."""

    words: str
    revert: Callable[[], "Step"]


class History:
    """What can be undone and redone, the next of each last."""

    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def add(self, step: Step) -> None:
        """Note something new, after which nothing can be redone."""
        self.done, self.undone = [*self.done[-_MOST_STEPS:], step], []

    def undo(self) -> None:
        self.undone.append(self.done.pop().revert())

    def redo(self) -> None:
        self.done.append(self.undone.pop().revert())

    def clear(self) -> None:
        self.done, self.undone = [], []
