"""Attack tokens: a limit on how many agents run a branch at once."""

from typing import Any

import numpy as np

from navai._arguments import as_integer, suggest
from navai._errors import BehaviourError
from navai.mind._trees.node import FAILURE, RUNNING, Function, Node, Place, Slots, Statuses, name_of
from navai.mind._trees.tick import Answer, Tick
from navai.world import Agents
from navai.world.extension import team_numbers

_KEY = Answer("whole numbers or Agents", "iu", np.float64(-1))


def _target(behaviour: Any, agents: Agents) -> Any:
    """Whom it fights, which a `Fighter` may choose for itself."""
    return getattr(behaviour, "enemies", lambda agents: agents.enemy)(agents).id


_KEYS: dict[str, Function] = {
    "target": _target,
    "team": lambda behaviour, agents: team_numbers(agents),
    "world": lambda behaviour, agents: 0,
}


class _Limit(Node):
    """Whoever is running the child holds a token, so none can leak. Its number is then its key; at other times, when it
    last held one.
    """

    _counts = _has_exit = True

    def __init__(self, count: int, child: Node, per: str | Function) -> None:
        if not callable(per) and per not in tuple(_KEYS):
            raise BehaviourError(
                f"per must be a function or one of three names, not {per!r}; {suggest(str(per), _KEYS)}"
            )
        self._count, self._per = as_integer("count", count, 0, 2**31), per if callable(per) else _KEYS[per]
        super().__init__("limit", f"{self._count} per {name_of(per) if callable(per) else per}", (child,))

    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        child, keys = place.children[0], tick.ask(self._keys, False, slots, _KEY)
        holding = tick.marks(place, slots) != 0
        if (moved := holding & (tick.counters(place, slots) != keys)).any():
            tick.halt(place, slots[moved])
            holding &= ~moved
        holding[self._granted(tick, place, slots, keys, np.flatnonzero(~holding & (keys >= 0)))] = True
        tick.mark(place, slots[holding], 1)
        tick.count(place, slots[holding], keys[holding])
        statuses = np.full(len(slots), FAILURE)
        statuses[holding] = tick.visit(child, slots[holding])
        self._exit(tick, place, slots[holding & (statuses != RUNNING)])
        return statuses

    def _exit(self, tick: Tick, place: Place, slots: Slots) -> None:
        tick.mark(place, slots, 0)
        tick.count(place, slots, tick.now)

    def _keys(self, behaviour: Any, agents: Agents) -> Any:
        keys = self._per(behaviour, agents)
        return np.where(keys.exists, keys.id, -1) if isinstance(keys, Agents) else keys

    def _granted(self, tick: Tick, place: Place, slots: Slots, keys: Any, asking: Slots) -> Slots:
        """The rows of those who get a free token. Whoever has gone longest without one comes first."""
        if not len(asking):
            return asking
        holders = np.flatnonzero(tick.columns[tick.tree.marks][:, place.index])
        held = np.sort(tick.counters(place, holders))
        asking = asking[np.lexsort((tick.counters(place, slots[asking]), keys[asking]))]
        distinct, firsts, rows = np.unique(keys[asking], return_index=True, return_inverse=True)
        taken = np.searchsorted(held, distinct, side="right") - np.searchsorted(held, distinct)
        return asking.compress(np.arange(len(asking)) - firsts[rows] + taken[rows] < self._count)


def limit(count: int, child: Node, per: str | Function = "target") -> Node:
    """Let only `count` agents of this behaviour's class run the child at once, and fail for the rest: attack tokens.

    One is given up when the child ends or is interrupted, as by death, and goes to whoever has waited longest.

    Args:
        per: What each lot of tokens is for: "target", which is an agent's `enemy`; "team"; "world"; or a function of
            (behaviour, agents) that gives `Agents` or numbers. One with no target, or a number below 0, gets none.
    """
    return _Limit(count, child, per)
