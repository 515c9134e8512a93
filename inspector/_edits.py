"""An edit as plain data, which can be applied again: after a rewind, to a new game, or from a recovery file."""

from typing import Any, Self

import pydantic

import navai
from navai.inspector._things import AnyThing, Cast, Placeable, Thing
from navai.scenario import Stage


class Edit(pydantic.BaseModel, frozen=True):
    """One thing becomes another. With no `old` it is added, and with no `new` it is removed."""

    old: AnyThing | None
    new: AnyThing | None

    @classmethod
    def of(cls, old: Thing | None, new: Thing | None) -> Self:
        sides: dict[str, Any] = {"old": old, "new": new}
        return cls(**sides)

    @property
    def inverse(self) -> Self:
        return self.of(self.new, self.old)

    @property
    def words(self) -> str:
        """Such as "moving Crate"."""
        old: Any = self.old
        if old is None or self.new is None:
            return f"adding {self.new.title}" if self.new else f"deleting {old.title}"
        changed = old.differences(self.new)
        if isinstance(old, Placeable) and changed <= old.PLACE:
            turns = changed <= {"yaw", "facings"} or ("facings" in changed and not isinstance(old, Cast))
            return f"{'turning' if turns else 'moving'} {old.title}"
        return f"changing {old.title}"

    def apply(self, stage: Stage) -> bool:
        """Make it, or change nothing and raise. Returns False if `old` is not in this world."""
        old: Any = self.old
        if old is not None:
            if (found := old.find(stage)) is None:
                return False
            if self.new is not None and old.differences(self.new) <= old.IN_PLACE:
                old.alter(stage, found, self.new)
                return True
            old.remove(stage, found)
        try:
            if self.new is not None:
                self.new.add(stage)
        except navai.NavaiError:
            if old is not None:
                old.add(stage)
            raise
        return True
