"""The nodes that ask and act."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import as_flag, as_number
from navai.mind._trees.node import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Function,
    Node,
    Place,
    Slots,
    Statuses,
    as_function,
    name_of,
)
from navai.mind._trees.tick import FLAG, SECONDS, STATUS, Tick
from navai.world.extension import ROUNDING


class Duration:
    """Seconds: a number, or a function that gives them when they are needed."""

    def __init__(self, seconds: float | Function) -> None:
        self._seconds = seconds if callable(seconds) else as_number("seconds", seconds, least=0)
        self.label = name_of(seconds) if callable(seconds) else f"{self._seconds:g} s"

    def start(self, tick: Tick, place: Place, slots: Slots) -> None:
        """Set a node's deadline, counting from now."""
        if len(slots):
            seconds = tick.ask(self._seconds, False, slots, SECONDS) if callable(self._seconds) else self._seconds
            tick.count(place, slots, tick.now + seconds)

    @staticmethod
    def over(tick: Tick, place: Place, slots: Slots) -> NDArray[np.bool_]:
        """Whose deadline has come."""
        return tick.counters(place, slots) <= tick.now + ROUNDING


class _Leaf(Node):
    def __init__(self, kind: str, function: Function, name: str | None, each: bool) -> None:
        self._function, self._each = as_function(f"what {kind}() is given", function), as_flag("each", each)
        super().__init__(kind, name or name_of(function))


class _Condition(_Leaf):
    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        statuses: Statuses = FAILURE - tick.ask(self._function, self._each, slots, FLAG)
        return statuses


class _WaitUntil(_Leaf):
    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        return _waiting(tick, place, slots, tick.ask(self._function, self._each, slots, FLAG))


class Deed(_Leaf):
    """What `do` makes."""

    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        tick.make_way(slots)
        tick.tell(self._function, self._each, slots)
        return np.full(len(slots), SUCCESS)


class Action(_Leaf):
    """What `action` makes."""

    def __init__(
        self,
        function: Function,
        on_enter: Function | None,
        on_exit: Function | None,
        name: str | None,
        each: bool,
        kind: str = "action",
    ) -> None:
        super().__init__(kind, function, name, each)
        self._on_enter = None if on_enter is None else as_function("on_enter", on_enter)
        self.on_exit = None if on_exit is None else as_function("on_exit", on_exit)
        self._has_exit = on_exit is not None

    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        if len(entering := tick.idle(place, slots)):
            tick.make_way(entering)
            self._cross(tick, place, entering, 1, self._on_enter)
        statuses = tick.ask(self._function, self._each, slots, STATUS, tick.dt)
        if len(finished := slots.compress(statuses != RUNNING)):
            self._exit(tick, place, finished)
        return statuses

    def _exit(self, tick: Tick, place: Place, slots: Slots) -> None:
        self._cross(tick, place, slots, 0, self.on_exit)

    def _cross(self, tick: Tick, place: Place, slots: Slots, mark: int, hook: Function | None) -> None:
        # Each is marked just before its own call, so entries and exits pair up whomever the hook despawns.
        for group in slots[:, None] if hook and self._each else (slots,):
            tick.mark(place, group, mark)
            if hook:
                tick.tell(hook, self._each, group)


class _Wait(Node):
    _counts = True

    def __init__(self, duration: Duration) -> None:
        super().__init__("wait", duration.label)
        self._duration = duration

    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        self._duration.start(tick, place, tick.idle(place, slots))
        return _waiting(tick, place, slots, Duration.over(tick, place, slots))


def _waiting(tick: Tick, place: Place, slots: Slots, done: NDArray[np.bool_]) -> Statuses:
    tick.mark(place, slots, ~done)
    return RUNNING - done * (RUNNING - SUCCESS)


def condition(test: Function, *, each: bool = False, name: str | None = None) -> Node:
    """Succeed where `test(behaviour, agents)` is true, and fail elsewhere. It returns a mask, or one flag for all.

    Args:
        each: Call it with one `Agent` at a time, so that it can use ordinary `if`s.
        name: What diagrams call it, in place of the function's name.
    """
    return _Condition("condition", test, name, each)


def action(
    work: Function,
    *,
    on_enter: Function | None = None,
    on_exit: Function | None = None,
    each: bool = False,
    name: str | None = None,
) -> Node:
    """Call `work(behaviour, agents, dt)` on each tick. It returns a `Status` for all or for each; None is success.

    Entering it interrupts any other branch that a reactive node above it is running, even if it then fails.

    Args:
        on_enter: Called as `(behaviour, agents)` before their first tick.
        on_exit: Called likewise, once for each entry: on success, failure, interruption, death or despawning.
        each: Call all three with one `Agent` at a time.
        name: What diagrams call it, in place of the function's name.
    """
    return Action(work, on_enter, on_exit, name, each)


def task(give: Function, *, each: bool = False, name: str | None = None) -> Node:
    """Call `give(behaviour, agents)` once, to give a task or an order, and then answer with `agents.task_status`.

    When it ends, or is interrupted, the agents stop. `each` and `name` are as for `condition`.
    """
    label = name or name_of(as_function("what task() is given", give))
    return Action(_task_status, give, _drop_task, label, each, kind="task")


def _task_status(behaviour: object, agents: Any, dt: float) -> Any:
    return agents.task_status


def _drop_task(behaviour: object, agents: Any) -> None:
    agents.stop()


def do(deed: Function, *, each: bool = False, name: str | None = None) -> Node:
    """Call `deed(behaviour, agents)`, and succeed at once. `each` and `name` are as for `condition`."""
    return Deed("do", deed, name, each)


def wait(seconds: float | Function) -> Node:
    """Run for some simulated seconds, and then succeed. They may be a function of `(behaviour, agents)`."""
    return _Wait(Duration(seconds))


def wait_until(test: Function, *, each: bool = False, name: str | None = None) -> Node:
    """Run until `test(behaviour, agents)` is true, and then succeed. `each` and `name` are as for `condition`."""
    return _WaitUntil("wait_until", test, name, each)
