"""The nodes that change what one child does."""

import numpy as np

from navai._arguments import as_integer, as_name
from navai.mind._trees.leaves import Duration
from navai.mind._trees.node import FAILURE, RUNNING, SUCCESS, Function, Node, Place, Slots, Statuses
from navai.mind._trees.tick import Tick

_INVERSE = np.array([0, FAILURE, SUCCESS, RUNNING], np.uint8)


class _Decorator(Node):
    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        statuses = self._answer(tick, place, place.children[0], slots)
        tick.mark(place, slots, statuses == RUNNING)
        return statuses

    def _answer(self, tick: Tick, place: Place, child: Place, slots: Slots) -> Statuses:
        return tick.visit(child, slots)


class _Invert(_Decorator):
    def _answer(self, tick: Tick, place: Place, child: Place, slots: Slots) -> Statuses:
        return _INVERSE.take(tick.visit(child, slots))


class _Repeat(_Decorator):
    _counts = True

    def __init__(self, child: Node, times: int | None) -> None:
        self._times = np.inf if times is None else as_integer("times", times, 1, 2**53)
        super().__init__("repeat", "" if times is None else f"{times} times", (child,))

    def _answer(self, tick: Tick, place: Place, child: Place, slots: Slots) -> Statuses:
        earlier = np.where(tick.marks(place, slots), tick.counters(place, slots), 0)
        statuses = tick.visit(child, slots)
        successes = earlier + (statuses == SUCCESS)
        tick.count(place, slots, successes)
        return np.where((statuses == SUCCESS) & (successes < self._times), RUNNING, statuses)


class _Timed(_Decorator):
    _counts = True

    def __init__(self, kind: str, duration: Duration, child: Node) -> None:
        super().__init__(kind, duration.label, (child,))
        self._duration = duration


class _Cooldown(_Timed):
    def _answer(self, tick: Tick, place: Place, child: Place, slots: Slots) -> Statuses:
        statuses = _visit_some(tick, child, slots, Duration.over(tick, place, slots).nonzero()[0])
        self._duration.start(tick, place, slots.compress(statuses == SUCCESS))
        return statuses


class _Timeout(_Timed):
    def _answer(self, tick: Tick, place: Place, child: Place, slots: Slots) -> Statuses:
        self._duration.start(tick, place, tick.idle(place, slots))
        late = Duration.over(tick, place, slots)
        tick.halt(child, slots.compress(late))
        return _visit_some(tick, child, slots, (~late).nonzero()[0])


def _visit_some(tick: Tick, child: Place, slots: Slots, rows: Slots) -> Statuses:
    """The rest fail."""
    statuses = np.full(len(slots), FAILURE)
    statuses[rows] = tick.visit(child, slots[rows])
    return statuses


def invert(child: Node) -> Node:
    """Swap the child's success and failure."""
    return _Invert("invert", "", (child,))


def repeat(child: Node, times: int | None = None) -> Node:
    """Run the child again, from the next tick, until it fails or has succeeded `times` times. None is no limit."""
    return _Repeat(child, times)


def cooldown(seconds: float | Function, child: Node) -> Node:
    """Once the child has succeeded, fail without ticking it for `seconds`, which are as for `wait`."""
    return _Cooldown("cooldown", Duration(seconds), child)


def timeout(seconds: float | Function, child: Node) -> Node:
    """Interrupt the child and fail once it has run for `seconds`, which are as for `wait`."""
    return _Timeout("timeout", Duration(seconds), child)


def subtree(name: str, child: Node) -> Node:
    """Give a branch a name in diagrams. Any node can be used in several places, and each keeps its own progress."""
    return _Decorator("subtree", as_name("name", name), (child,))
