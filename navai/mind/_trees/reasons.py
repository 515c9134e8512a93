"""A pass over a tree that also notes why its leaves fail."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai.mind._trees.layout import TreeLayout
from navai.mind._trees.node import FAILURE, Function, Place, Slots, Statuses
from navai.mind._trees.reading import Reading, in_words
from navai.mind._trees.tick import FLAG, STATUS, Answer, Tick
from navai.world import Agents, MoveStatus
from navai.world.extension import group_of

_TASKS = {
    "investigate": "it could not get to the place",
    "search": "the search ran out of time",
    "use": "it could not get to the station, or lost its place there",
    "engage": "its target has gone",
    "follow": "whoever it accompanied has died or gone",
    "formation": "its leader has gone, or it could not get to its place",
}
_STOPPED = "it was stopped, or what it was making for has gone or is out of reach"


@dataclass(frozen=True)
class Failure:
    """When a node failed for some agents, and a function from an agent's id to the reason."""

    time: float
    words: Callable[[int], str]


class Reasons:
    """For one tree: by place and then by agent's id, its latest failure; and the task that each agent was last on."""

    def __init__(self) -> None:
        self.failures: dict[int, dict[int, Failure]] = {}
        self.tasks: dict[int, str] = {}


class ExplainingTick(Tick):
    """It calls each function just as a `Tick` does, so the run is the same."""

    def __init__(self, tree: TreeLayout, behaviour: Any, agents: Agents, dt: float, reasons: Reasons) -> None:
        super().__init__(tree, behaviour, agents, dt)
        self._reasons, self._place, self._settings = reasons, tree.root, behaviour.settings

    def visit(self, place: Place, slots: Slots) -> Statuses:
        self._place = place
        statuses = super().visit(place, slots)
        if place.node._kind == "cooldown" and len(cooling := slots.compress(self.counters(place, slots) > self.now)):
            left = dict(zip(self._ids[cooling].tolist(), self.counters(place, cooling) - self.now, strict=True))
            self._note(place, list(left), lambda agent: f"it is cooling down for another {left[agent]:.1f} s")
        return statuses

    def ask(self, function: Function, each: bool, slots: Slots, answer: Answer, *arguments: float) -> NDArray[Any]:
        place = self._place
        if self._dropped is not None or not (answer is STATUS or (answer is FLAG and place.node._kind == "condition")):
            return super().ask(function, each, slots, answer, *arguments)
        ids, earlier = self._ids[slots], self.failure
        readings: dict[int, Reading] = {}
        is_task = place.node._kind == "task"
        values = super().ask(function if is_task else self._noted(function, readings), each, slots, answer, *arguments)
        failed = ~values if answer is FLAG else values == FAILURE
        words: Callable[[int], str] = partial(_read, readings, ids, answer is FLAG)
        if self.failure is not earlier:
            words = partial(_constant, f"it raised an error: {self.failure}")
        elif answer is STATUS and self._dropped is None:
            agents = group_of(self.world, slots, ids)
            if failed.any():  # Now, since a task's exit stops its agents.
                troubles = {agent.id: self._trouble(agent, is_task=is_task) for agent in agents[failed]}
                words = troubles.__getitem__ if is_task else partial(_with_trouble, words, troubles)
            if is_task:
                self._reasons.tasks.update(zip(ids.tolist(), agents.task_name.tolist(), strict=True))
        self._note(place, ids[failed].tolist(), words)
        return values

    def _noted(self, function: Function, readings: dict[int, Reading]) -> Function:
        """The function, leaving a reading under 0 for a group, or under each agent's id."""
        function = self.tree.overriding(type(self.behaviour), function)

        def call(behaviour: object, agents: Any, *arguments: float) -> Any:
            count = len(agents) if isinstance(agents, Agents) else None
            reading = readings[0 if count else agents.id] = Reading(function, self._settings, count)
            with reading.noting():
                return function(behaviour, agents, *arguments)

        call.func = function  # type: ignore[attr-defined]  # For its name in errors.
        return call

    def _trouble(self, agent: Any, *, is_task: bool) -> str:
        if agent.move_status == MoveStatus.UNREACHABLE:
            return f"no route leads to {in_words(agent.goal)}"
        if agent.move_status == MoveStatus.STUCK:
            return f"it is stuck on its way to {in_words(agent.goal)}"
        return _TASKS.get(self._reasons.tasks.get(agent.id, ""), _STOPPED) if is_task else ""

    def _note(self, place: Place, ids: list[int], words: Callable[[int], str]) -> None:
        if ids:
            self._reasons.failures.setdefault(place.index, {}).update(dict.fromkeys(ids, Failure(self.now, words)))


def _constant(words: str, agent: int) -> str:
    return words


def _with_trouble(words: Callable[[int], str], troubles: dict[int, str], agent: int) -> str:
    return "; ".join(filter(None, (troubles[agent], words(agent))))


def _read(readings: dict[int, Reading], ids: NDArray[np.int32], is_test: bool, agent: int) -> str:
    if (reading := readings.get(agent) or readings.get(0)) is None:
        return ""
    returned, values = reading.returned(), reading.values(int((ids == agent).argmax()))
    if not is_test:
        answer = f"`{returned}` gave FAILURE" if returned and not returned.endswith("FAILURE") else "it gave FAILURE"
    elif not returned or returned.isidentifier():
        return values or "its test is false"
    else:
        answer = f"`{returned}` is false"
    return f"{answer}, as {values}" if values else answer
