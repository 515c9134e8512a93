"""Every edit that has been made to the scene, in order."""

from dataclasses import dataclass

import navai
from navai.inspector._edits import Edit
from navai.scenario import Stage


@dataclass(frozen=True)
class Applied:
    """How many of the log's edits a world holds. One is kept with each snapshot."""

    count: int = 0


class EditLog:
    """A world always holds the first so many edits. One that has gone back is brought up to date by `catch_up`.

    The log only grows: undoing an edit adds its inverse.

    Attributes:
        changes: Goes up whenever the scene is changed.
        version: Stands for the scene as it is. Undoing brings an earlier one back.
    """

    def __init__(self) -> None:
        self.edits: list[Edit] = []
        self.applied = Applied()
        self.changes = self.version = self._saved = 0

    @property
    def unsaved(self) -> bool:
        """Whether the scene differs from its file, also by what was done before the log was last cleared."""
        return self.version != self._saved

    @unsaved.setter
    def unsaved(self, unsaved: bool) -> None:
        self._saved = -1 if unsaved else self.version

    def keep(self, edit: Edit) -> None:
        """Note an edit that has just been applied."""
        self.edits.append(edit)
        self.applied = Applied(len(self.edits))
        self.changes = self.version = self.changes + 1

    def catch_up(self, stage: Stage, applied: Applied) -> list[navai.NavaiError]:
        """Apply the edits that a world lacks. Returns the refusals, which do not hold up the rest."""
        refusals = []
        for edit in self.edits[applied.count :]:
            try:
                edit.apply(stage)
            except navai.NavaiError as error:
                refusals.append(error)
        self.applied = Applied(len(self.edits))
        return refusals

    def touch(self) -> None:
        """Note a change to the scene that cannot be undone."""
        self.unsaved, self.changes = True, self.changes + 1

    def clear(self) -> None:
        """Start again, for a world that was built with the edits in it or is to be without them."""
        self.edits, self.applied = [], Applied()
