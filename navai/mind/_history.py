"""Each agent's latest changes of state."""

import zlib
from collections.abc import Iterable

import numpy as np

from navai.world import Agent, Agents, Transition
from navai.world.extension import own_columns, slots_of

FORCED = "forced"
_LENGTH = 8
_NAME = "_transitions"

Change = tuple[str, str, str]  # From, to and why.


class History:
    """Keeps a time and a code for each change, oldest first.

    A code is a checksum of the change's names, so a snapshot reads rightly after its behaviour has been edited.
    """

    def __init__(self, changes: Iterable[Change]) -> None:
        self._changes = {_code(change): change for change in changes}
        self.columns = {_NAME: (np.dtype(("f8", (_LENGTH, 2))), 0)} if self._changes else {}

    @staticmethod
    def add(agents: Agents, change: Change) -> None:
        """Note a change that some agents have just made."""
        column, slots = own_columns(agents)[_NAME], slots_of(agents)
        column[slots, :-1] = column[slots, 1:]
        column[slots, -1] = agents.world.time, _code(change)

    def of(self, agent: Agent) -> tuple[Transition, ...]:
        """One agent's changes."""
        if not self._changes:
            return ()
        rows = own_columns(agent)[_NAME][slots_of(agent)[0]].tolist()
        return tuple(Transition(time, *self._changes[code]) for time, code in rows if code in self._changes)


def _code(change: Change) -> float:
    return zlib.crc32(" ".join(change).encode()) + 1.0  # 0 is an empty row.
