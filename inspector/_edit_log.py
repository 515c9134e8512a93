"""Every edit that has been made to the scene, in order."""

from dataclasses import dataclass, field

import navai
from navai.inspector._edits import AddLink, AddObstacle, AnyEdit, Placed, Spawn
from navai.scenario import Group, Stage


@dataclass(frozen=True)
class Applied:
    """How many of the log's edits a world holds, and whom they spawned in it. One is kept with each snapshot."""

    count: int = 0
    placed: Placed = field(default_factory=Placed)


class EditLog:
    """A world always holds the first so many edits. One that has gone back is brought up to date by `catch_up`.

    Attributes:
        unsaved: Whether the scene differs from its file, also by what was done before the log was last cleared.
        changes: Goes up whenever the scene is changed.
    """

    def __init__(self) -> None:
        self.edits: list[AnyEdit] = []
        self.applied = Applied()
        self.unsaved, self.changes = False, 0

    def make(self, stage: Stage, edit: AnyEdit) -> None:
        """Apply an edit and, unless it is refused, keep it."""
        self._keep(edit, edit.apply(stage, self.applied.placed))

    def spawn(self, stage: Stage, group: Group) -> navai.Agents:
        """Add a group, which the stage then saves as it was written."""
        edit = Spawn.of(group, agents := stage.add(group))
        self._keep(edit, edit.numbered(self.applied.placed, agents.id.tolist()))
        return agents

    def catch_up(self, stage: Stage, applied: Applied) -> list[navai.NavaiError]:
        """Apply the edits that a world lacks. Returns the refusals, which do not hold up the rest."""
        placed, refusals = applied.placed, []
        for edit in self.edits[applied.count :]:
            try:
                placed = edit.apply(stage, placed) or placed
            except navai.NavaiError as error:
                refusals.append(error)
                if isinstance(edit, Spawn):  # Later agents keep their numbers.
                    placed = edit.numbered(placed, [0] * len(edit.points))
        self.applied = Applied(len(self.edits), placed)
        return refusals

    def numbers(self, stage: Stage, agents: navai.Agent | navai.Agents) -> tuple[int, ...]:
        """What an edit calls some agents."""
        return self.applied.placed.numbers(stage, agents)

    def added(self, fixture: navai.Obstacle | navai.Link) -> bool:
        """Whether an edit put it there."""
        kind = AddLink if isinstance(fixture, navai.Link) else AddObstacle
        return any(isinstance(edit, kind) and edit.name == fixture.name for edit in self.edits)

    def touch(self) -> None:
        """Note a change to the scene."""
        self.unsaved, self.changes = True, self.changes + 1

    def clear(self) -> None:
        """Start again, for a world that was built with the edits in it or is to be without them."""
        self.edits, self.applied = [], Applied()

    def _keep(self, edit: AnyEdit, placed: Placed | None) -> None:
        self.edits.append(edit)
        self.applied = Applied(len(self.edits), placed or self.applied.placed)
        self.touch()
