"""Agents' names, and finding an agent by its name or its id."""

from collections import Counter

from navai._arguments import Integers, as_integer, as_name
from navai._errors import ArgumentError
from navai.world.state.kept import KeptDict
from navai.world.state.saved import Part, Saved, require
from navai.world.state.table import Table


class Names(Part):
    """No two agents have one name.

    Attributes:
        slots: By name.
    """

    _by_id: dict[int, int] | None
    _saved: KeptDict | None

    def __init__(self, table: Table) -> None:
        self._table = table
        self._hold({})

    def of(self, slot: int) -> str | None:
        """An agent's name, if it has one."""
        return self._names.get(slot)

    def slot_of(self, number: int) -> int | None:
        """Where the agent with an id is. The index is made on first use, and then kept up."""
        if self._by_id is None:
            taken = self._table.taken()
            self._by_id = dict(zip(self._table.body.id[taken].tolist(), taken.tolist(), strict=True))
        return self._by_id.get(number)

    def check_free(self, names: list[str | None], slots: list[int]) -> None:
        """Raise unless some agents, or new ones, could have these names."""
        renamed = set(slots)
        for name, count in Counter(filter(None, names)).items():
            if count > 1:
                raise ArgumentError(f"{count:,} agents cannot all be named {name!r}; give each a name of its own")
            if name in self.slots and self.slots[name] not in renamed:
                holder = self._table.body.id[self.slots[name]]
                raise ArgumentError(f"agent {holder} is already named {name!r}; rename or despawn that one first")

    def give(self, slots: list[int], names: list[str | None]) -> None:
        """Name agents, or raise and change nothing."""
        self.check_free(names, slots)
        for slot in slots:
            self.slots.pop(self._names.pop(slot, ""), None)
        for slot, name in dict(zip(slots, names, strict=True)).items():
            if name is not None:
                self._names[slot], self.slots[name] = name, slot
        self._saved = None

    def spawn(self, slots: Integers) -> None:
        """Note new agents."""
        if self._by_id is not None:
            self._by_id.update(zip(self._table.body.id[slots].tolist(), slots.tolist(), strict=True))

    def despawn(self, slots: Integers) -> None:
        """Forget agents that are about to go."""
        if self._names:
            self.give(slots.tolist(), [None] * len(slots))
        if self._by_id is not None:
            for number in self._table.body.id[slots].tolist():
                self._by_id.pop(number, None)

    def save(self, saved: Saved) -> None:
        self._saved = self._saved or KeptDict(rows=[list(row) for row in sorted(self._names.items())])
        saved.fields["names"] = self._saved

    def load(self, saved: Saved) -> None:
        rows, last = saved.fields.get("names", {"rows": []})["rows"], self._table.last_slot
        self._hold({as_integer("a name's slot", slot, 0, last): as_name("a name", name) for slot, name in rows})

    def validate(self) -> None:
        require(len(self.slots) == len(self._names) and self._table.body.id[list(self._names)].all(), "agent's name")

    def _hold(self, names: dict[int, str]) -> None:
        self._names, self.slots = names, {name: slot for slot, name in names.items()}
        self._by_id = None
        self._saved = None
