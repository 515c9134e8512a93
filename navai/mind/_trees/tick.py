"""One pass over a tree, for a group of agents."""

import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai._arguments import Booleans
from navai._errors import BehaviourError
from navai.mind._hooks import blamed
from navai.mind._trees.layout import TreeLayout
from navai.mind._trees.node import FAILURE, SUCCESS, Function, Place, Slots, Statuses, name_of
from navai.world import Agents
from navai.world.extension import group_of, own_columns, slots_in_use, slots_of


@dataclass(frozen=True)
class Answer:
    """What a function must return, and what stands in for it when it does not."""

    wanted: str
    kinds: str  # numpy's letters.
    instead: Any
    limits: tuple[float, float] | None = None
    for_none: Any = None


FLAG = Answer("True or False", "b", np.False_)
STATUS = Answer("SUCCESS, FAILURE, RUNNING or None", "iu", FAILURE, (1, 3), SUCCESS)
SECONDS = Answer("0 or more seconds", "iuf", np.float64(0), (0, np.inf))
SCORE = Answer("a number other than NaN", "iuf", np.float64(-np.inf), (-np.inf, np.inf))


class Tick:
    """Calls a tree's functions and keeps its columns.

    A function may kill, despawn or redirect any agent, which stops that agent's tree there and then. Nodes need not
    care: from then on, this leaves the agent out of every call and every write. Nor need they care about errors. A
    function that raises counts as having failed, and the error is kept until every node is in a sound state.
    """

    def __init__(self, tree: TreeLayout, behaviour: object, agents: Agents, dt: float = 0.0) -> None:
        self.tree, self.behaviour, self.world, self.dt = tree, behaviour, agents.world, dt
        self.now = self.world.time
        self.failure: BaseException | None = None
        self.choices: list[tuple[Place, int]] = []  # The reactive nodes above this point, and the child being tried.
        self.columns = own_columns(agents)
        self._dropped: Booleans | None = None  # By slot.
        self.slots = slots_of(agents).astype(np.intp)  # numpy indexes far faster with these than with int32.
        # Every call needs its agents' ids, which in the table lie too far apart to gather quickly.
        self._ids = np.empty(slots_in_use(agents), np.int32)
        self._ids[self.slots] = agents.id

    def visit(self, place: Place, slots: Slots) -> Statuses:
        """Tick a node, and note what it answered."""
        if not len(slots):
            return np.zeros(0, np.uint8)
        statuses = place.node._tick(self, place, slots)
        self._write(self.tree.statuses, place.index, slots, statuses)
        return statuses

    def marks(self, place: Place, slots: Slots) -> Statuses:
        """0 where a node is not running. Otherwise 1, or its running child's number, counting from 1."""
        return self.columns[self.tree.marks][:, place.index][slots]

    def mark(self, place: Place, slots: Slots, values: ArrayLike) -> None:
        """Set what `marks` reads."""
        self._write(self.tree.marks, place.index, slots, values)

    def idle(self, place: Place, slots: Slots) -> Slots:
        """Those for which a node is not running."""
        return slots.compress(self.marks(place, slots) == 0)

    def counters(self, place: Place, slots: Slots) -> NDArray[np.float64]:
        """The number that a node keeps for each agent."""
        return self.columns[self.tree.counters][:, place.counter][slots]

    def count(self, place: Place, slots: Slots, values: ArrayLike) -> None:
        """Set what `counters` reads."""
        self._write(self.tree.counters, place.counter, slots, values)

    def halt(self, place: Place, slots: Slots, sparing: int = 0) -> None:
        """Exit whatever is running in a branch, other than under the child whose number is `sparing`."""
        if not len(slots):
            return
        inside, with_exits = self.tree.branch(place, sparing)
        for inner in with_exits:
            if len(running := slots.compress(self.marks(inner, slots))):
                self._write(self.tree.statuses, inner.index, running, 0)
                inner.node._exit(self, inner, running)
        if self._dropped is not None:
            slots = slots[~self._dropped[slots]]
        columns = self.columns[self.tree.marks], self.columns[self.tree.statuses]
        marks, statuses = (column.take(slots, axis=0) for column in columns)
        kept = marks * inside == 0
        for column, rows in zip(columns, (marks, statuses), strict=True):
            whole_rows(column)[slots] = whole_rows(rows * kept)

    def make_way(self, slots: Slots) -> None:
        """Exit the branches that something about to act takes over from. Their exits would otherwise undo its work."""
        for place, number in self.choices:
            marks = self.marks(place, slots)
            self.halt(place, slots.compress((marks != number) & (marks != 0)), number)

    def drop(self, slots: Slots) -> None:
        """Leave some agents out from now on."""
        if self._dropped is None:
            self._dropped = np.zeros(len(self._ids), np.bool_)
        self._dropped[slots[slots < len(self._dropped)]] = True

    def tell(self, function: Function, each: bool, slots: Slots) -> None:
        """Call a function whose answer is not needed."""
        self._call(function, each, slots, None, ())

    def ask(self, function: Function, each: bool, slots: Slots, answer: Answer, *arguments: float) -> NDArray[Any]:
        """Call a function, and return a checked value for each agent."""
        present = None if self._dropped is None else ~self._dropped[slots]
        values = self._call(function, each, slots, answer, arguments)
        if present is None and values.shape:
            return values
        whole = np.full(len(slots), answer.instead)
        whole[slice(None) if present is None else present] = values
        return whole

    def _call(
        self, function: Function, each: bool, slots: Slots, answer: Answer | None, arguments: tuple[float, ...]
    ) -> NDArray[Any]:
        instead = answer.instead if answer else None
        if self._dropped is not None:
            slots = slots[~self._dropped[slots]]
        if not len(slots):
            return np.asarray(instead)
        function = self.tree.overriding(type(self.behaviour), function)
        agents = group_of(self.world, slots, self._ids.take(slots))  # Any that have gone were dropped.
        try:
            if each:
                given = self._call_each(function, agents, slots, answer, arguments)
            else:
                given = function(self.behaviour, agents, *arguments)
            if answer:
                return self._checked(function, given, answer, len(slots))
        except Exception as error:
            self.failure = self.failure or blamed(self.behaviour, name_of(function), self.tree.state, error)
        except KeyboardInterrupt as error:  # It too would leave an action running that no node above it knew of.
            self.failure = error
        return np.asarray(instead)

    def _call_each(
        self, function: Function, agents: Agents, slots: Slots, answer: Answer | None, arguments: tuple[float, ...]
    ) -> list[Any]:
        given = dict.fromkeys(ids := agents.id.tolist(), answer.instead if answer else None)
        places = dict(zip(ids, slots.tolist(), strict=True))
        for_none = answer.for_none if answer else None
        for agent in agents:
            if self._dropped is None or not self._dropped[places[agent.id]]:
                value = function(self.behaviour, agent, *arguments)
                given[agent.id] = for_none if value is None else value
        return list(given.values())

    def _checked(self, function: Function, given: object, answer: Answer, count: int) -> NDArray[Any]:
        try:
            values = np.asarray(answer.for_none if given is None else given)
        except ValueError:
            values = np.asarray(None)
        if (
            values.dtype.kind not in answer.kinds
            or values.shape not in ((), (count,))
            or (answer.limits and not answer.limits[0] <= values.min() <= values.max() <= answer.limits[1])
        ):
            raise BehaviourError(
                f"{type(self.behaviour).__name__}.{name_of(function)}, in a tree, must return {answer.wanted}, for all "
                f"or for each of its {count:,} agents, not {reprlib.repr(given)}"
            )
        return values if values.dtype == np.bool_ else values.astype(answer.instead.dtype)

    def _write(self, column: str, index: int, slots: Slots, values: ArrayLike) -> None:
        if self._dropped is not None:
            present = ~self._dropped[slots]
            slots, values = slots[present], np.broadcast_to(values, present.shape)[present]
        target = self.columns[column]
        target[:, index][slots] = np.asarray(values, target.dtype)


def whole_rows(table: Statuses) -> NDArray[np.void]:
    """A view with each row as one item, which numpy copies many times faster."""
    return table.view(f"V{table.shape[1]}")[:, 0]
