"""Which task each agent has, how it is going, and when it next needs attention."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, TypeVar

import numpy as np

from navai._arguments import Integers
from navai._native import core
from navai.world.state.clock import ROUNDING, Clock
from navai.world.state.columns import Columns, Where, any_of, field
from navai.world.state.kinds import Order
from navai.world.state.profiles import Profiles
from navai.world.state.saved import Part, Saved, require
from navai.world.state.table import Table
from navai.world.systems.combat.aftermath import Aftermath
from navai.world.systems.movement import Movement

MOST = 1e6  # Metres or seconds, in a task.
WHEN_IT_ARRIVES = math.inf  # For `task_due`.
_FAILED = 255  # In the column `task`: it has none, and its last one failed.
_TaskT = TypeVar("_TaskT", bound="Task")


# These two are scanned on every step, so each lies by itself.
class _Kind(Columns, store="task"):
    task = field("u1", 0, _FAILED)


class _Due(Columns, store="task_due"):
    task_due = field("f8", most=math.inf)


class Shared(Columns, store="tasks"):
    """The core's `TaskRow`. An agent has one task at a time, so these mean whatever that task likes."""

    task_point = field("3f8")
    task_sizes = field("3f8", 0, MOST)
    task_target = field("i4", holds_slot=True)
    task_target_id = field("i4")
    advanced_at = field("f8")
    looking_since = field("f8", most=math.inf, start=math.inf)
    task_looks = field("?")  # The task has turned its head, and so turns it back when it ends.


class Task(Part, ABC):
    """One kind of task, in one world. Every subclass that has been imported is in every world.

    Its constructor is given `tasks`, and whichever other parts of the step it names.

    Attributes:
        number: What the column `task` holds for it. Files keep it, so it never changes.
    """

    number: ClassVar[int]
    name: ClassVar[str]

    @abstractmethod
    def advance(self, slots: Integers) -> Iterable[Aftermath] | None:
        """Attend to agents whose `task_due` has come. It may yield what they did in combat, for the step to pass on."""


class Tasks(Part):
    """Every movement order goes through this, since a new order ends the task that an agent had."""

    def __init__(self, table: Table, clock: Clock, profiles: Profiles, movement: Movement, threads: int) -> None:
        self._threads = threads
        self._table, self._clock, self._profiles, self._movement = table, clock, profiles, movement
        (self._kinds, self.kinds), (self.due, _) = table.declare(_Kind), table.declare(_Due)
        self.shared, _ = table.declare(Shared)  # Like `due`, it is for the tasks to write.
        self._all: dict[type, Any] = {}
        self._by_number: dict[int, Task] = {}
        self._names = [""] * (_FAILED + 1)

    def make_all(self, **parts: object) -> None:
        """Make one of each kind of task, from the parts that it names."""
        parts["tasks"] = self
        for kind in sorted(Task.__subclasses__(), key=lambda kind: kind.number):
            assert not self._names[kind.number], f"two tasks have the number {kind.number}"
            make: Any = kind
            self._all[kind] = make(*(parts[name] for name in inspect.getargs(kind.__init__.__code__).args[1:]))
            self._names[kind.number] = kind.name
        self._names_array, self._by_number = np.array(self._names), {task.number: task for task in self._all.values()}

    def __getitem__(self, kind: type[_TaskT]) -> _TaskT:
        return self._all[kind]  # type: ignore[no-any-return]

    def stores(self) -> tuple[memoryview, memoryview, memoryview, memoryview]:
        """What the core makes its `Tasks` of."""
        return self._table.bodies, self._kinds.memory, self.due.memory, self.shared.memory

    def order(self, where: Where, kind: int, goals: Any = (0.0, 0.0, 0.0), targets: Where = 0) -> None:
        """Give a plain `Order`, in place of any task."""
        running = self._kinds.task
        if running.item(where) if type(where) is int else any_of(running[where]):
            core.end_tasks(*self.stores(), where, True)
        self._movement.order(where, kind, goals, targets)

    def stop(self, where: Where) -> None:
        """Leave agents standing. Whatever that cuts short has failed."""
        if (busy := core.cut_tasks_short(*self.stores(), where)) is not None:
            self._movement.order(busy, Order.NONE)

    def begin(self, task: Task, slots: Integers) -> None:
        """Put the living among some agents on a task, in place of any other."""
        core.begin_tasks(*self.stores(), slots, task.number, self._clock.time)

    def finish(self, slots: Integers, succeeded: Any) -> None:
        """End some agents' tasks, with one outcome for all or one for each, and leave them standing."""
        if len(slots):
            core.end_tasks(*self.stores(), slots, succeeded)
            self._movement.order(slots, Order.NONE)

    def has(self, task: Task | type[Task], where: Where) -> Any:
        """Whether each is on a task of that kind."""
        return self._kinds.task[where] == task.number

    def all_on(self, task: Task) -> Integers:
        """The slots of those who are on a task of that kind."""
        return np.flatnonzero(self.has(task, slice(self._table.used))).astype(np.int32)

    def wait_a_turn(self, slots: Integers) -> Any:
        """Be due again with each agent's next turn to sense. Returns the seconds since it was last attended to."""
        now = self._clock.time
        return core.postpone_tasks(*self.stores(), slots, now, now - ROUNDING, self._profiles.intervals(slots))

    def release_gaze(self, where: Where) -> None:
        """Note that agents have been told where to look, which then outlasts their task."""
        self.shared.task_looks[where] = False

    def name_of(self, where: Where) -> Any:
        """The name of each one's task; empty if it has none."""
        numbers = self._kinds.task[where]
        return self._names[numbers] if type(where) is int else self._names_array[numbers]

    def status(self, where: Where) -> Any:
        """The `Status` of each one's task or, if it has none, of its plain order."""
        return core.task_statuses(*self.stores(), where, self._threads)

    def time_looking(self, where: Where) -> Any:
        """Seconds for which each one's task has been looking round, or searching."""
        return np.maximum(self._clock.time - self.shared.looking_since[where], 0)

    def advance(self) -> Iterator[Aftermath]:
        """Attend to the tasks that are due."""
        for number, slots in core.due_tasks(*self.stores(), self._clock.time, self._threads):
            task = self._by_number[number]
            # Asked afresh, since what an earlier task did may have killed some.
            if len(own := slots[self.has(task, slots)]):
                yield from task.advance(own) or ()

    def save(self, saved: Saved) -> None:
        for task in self._all.values():
            task.save(saved)

    def load(self, saved: Saved) -> None:
        for task in self._all.values():
            task.load(saved)

    def validate(self) -> None:
        require(np.isin(self._kinds.task, [0, _FAILED, *(task.number for task in self._all.values())]), "task")
        for task in self._all.values():
            task.validate()
