"""Relations and the blackboard."""

import json
from typing import Any, Literal, Self

from navai.inspector._things.base import Thing
from navai.scenario import Stage


class Relation(Thing, frozen=True):
    """How one team regards another."""

    IN_PLACE = frozenset({"relation"})

    kind: Literal["relation"] = "relation"
    team: str
    other: str
    relation: str

    @property
    def title(self) -> str:
        return f"the relation of {self.team} and {self.other}"

    def find(self, stage: Stage) -> Any:
        return stage.world

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        found.set_relation(self.team, self.other, new.relation, mutual=False)


class Value(Thing, frozen=True):
    """A key of the blackboard, with its value `now` and at the scene's `start`: as JSON, or None if it has none."""

    IN_PLACE = frozenset({"now", "start"})

    kind: Literal["value"] = "value"
    key: str
    now: str | None
    start: str | None

    @classmethod
    def of(cls, stage: Stage, key: str) -> Self:
        tables = stage.world.blackboard, stage.blackboard
        now, start = (json.dumps(table[key]) if key in table else None for table in tables)
        return cls(key=key, now=now, start=start)

    @property
    def title(self) -> str:
        return f"the value {self.key}"

    def find(self, stage: Stage) -> Any:
        return stage.world

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        for table, text in ((found.blackboard, new.now), (stage.blackboard, new.start)):
            if text is None:
                table.pop(self.key, None)
            else:
                table[self.key] = json.loads(text)
