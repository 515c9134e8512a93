"""The report of a restore, or of a behaviour's replacement."""

from collections.abc import Iterator
from dataclasses import dataclass

from navai.world.api.agents import Agents
from navai.world.snapshots.notes import Kind


@dataclass(frozen=True, eq=False)
class Adaptation:
    """One thing that could not be carried over as it was.

    Attributes:
        kind: "level", "moved", "door", "link", "shape", "behaviour", "state", "column", "value", "setting" or "action".
        text: What was done, as a sentence.
        agents: Those that it concerns, who may be none.
    """

    kind: Kind
    text: str
    agents: Agents

    def __str__(self) -> str:
        count = len(self.agents)
        return f"{self.text} ({count:,} agent{'s' * (count > 1)})" if count else self.text


class Adaptations:
    """What `restore` or `replace_behaviour` had to adapt. Print it, or loop over it. It is false if it is empty."""

    def __init__(self, items: tuple[Adaptation, ...]) -> None:
        self._items = items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Adaptation]:
        return iter(self._items)

    def __getitem__(self, index: int) -> Adaptation:
        return self._items[index]

    def __str__(self) -> str:
        return "\n".join(map(str, self._items)) or "Nothing was adapted."

    def __repr__(self) -> str:
        return f"<Adaptations: {', '.join(each.kind for each in self._items) or 'none'}>"
