"""The nodes that choose among several children."""

import reprlib
from typing import Literal

import numpy as np

from navai._arguments import as_number
from navai._errors import BehaviourError
from navai.mind._trees.leaves import Deed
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
from navai.mind._trees.tick import SCORE, Tick


class _Composite(Node):
    def __init__(self, kind: str, children: tuple[Node, ...], detail: str = "") -> None:
        if not children:
            raise BehaviourError(f"{kind}() needs at least one child")
        super().__init__(kind, detail, children)


class _Chain(_Composite):
    """Goes on to the next child for as long as they answer `onward`."""

    def __init__(self, kind: str, children: tuple[Node, ...], onward: np.uint8) -> None:
        super().__init__(kind, children)
        self._onward = onward


class _Resuming(_Chain):
    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        statuses = np.full(len(slots), self._onward)
        before = tick.marks(place, slots)
        due = before + (before == 0)
        for number, child in enumerate(place.children, 1):
            if len(rows := (due == number).nonzero()[0]):
                statuses[rows] = answers = tick.visit(child, slots.take(rows))
                if number < len(place.children):
                    due[rows.compress(answers == self._onward)] = number + 1
        due *= statuses == RUNNING
        changed = (due != before).nonzero()[0]
        tick.mark(place, slots.take(changed), due.take(changed))
        return statuses


class _Reactive(_Chain):
    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        statuses, reached = np.full(len(slots), self._onward), np.ones(len(slots), np.uint8)
        rows, trying = None, slots
        for number, child in enumerate(place.children, 1):
            last = number == len(place.children)
            if isinstance(child.node, Deed) and self._onward == SUCCESS and not last:
                answers = tick.visit(child, trying)  # It always leads on, so it takes over from nothing.
            else:
                answers = _try(tick, place, number, trying)
            statuses[slice(None) if rows is None else rows] = answers
            if last or not len(going_on := (answers == self._onward).nonzero()[0]):
                break
            reached += statuses == self._onward
            rows, trying = going_on if rows is None else rows[going_on], trying[going_on]
        _settle(tick, place, slots, reached * (statuses == RUNNING))
        return statuses


class _Utility(_Composite):
    def __init__(self, options: tuple[tuple[Function, Node], ...], margin: float) -> None:
        for option in options:
            if not isinstance(option, tuple) or len(option) != 2:
                raise BehaviourError(f"utility() takes pairs of a score and a node, not {reprlib.repr(option)}")
        self._scores = [as_function("a score", score) for score, _ in options]
        self._margin = as_number("margin", margin, least=0)
        super().__init__("utility", tuple(child for _, child in options), ", ".join(map(name_of, self._scores)))

    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        scores = np.stack([tick.ask(score, False, slots, SCORE) for score in self._scores], axis=1)
        scores += self._margin * (tick.marks(place, slots)[:, None] == np.arange(1, len(self._scores) + 1))
        statuses, reached, rows = np.full(len(slots), FAILURE), np.zeros(len(slots), np.uint8), np.arange(len(slots))
        while len(rows := rows[(statuses[rows] == FAILURE) & (scores[rows] > -np.inf).any(axis=1)]):
            best = scores[rows].argmax(axis=1)
            scores[rows, best] = -np.inf
            for index in np.bincount(best).nonzero()[0].tolist():
                chosen = rows.compress(best == index)
                statuses[chosen] = _try(tick, place, index + 1, slots[chosen])
                reached[chosen] = index + 1
        _settle(tick, place, slots, reached * (statuses == RUNNING))
        return statuses


def _try(tick: Tick, place: Place, number: int, slots: Slots) -> Statuses:
    """Tick a child that may take over from the one that is running."""
    tick.choices.append((place, number))
    answers = tick.visit(place.children[number - 1], slots)
    tick.choices.pop()
    return answers


def _settle(tick: Tick, place: Place, slots: Slots, running: Statuses) -> None:
    """Note the number of each agent's running child, or 0, and exit any other that nothing has interrupted yet."""
    before = tick.marks(place, slots)
    if len(rows := (before != running).nonzero()[0]):
        slots, before, running = slots[rows], before[rows], running[rows]
        for number in np.bincount(running[before != 0]).nonzero()[0].tolist():
            tick.halt(place, slots.compress((running == number) & (before != 0)), number)
        tick.mark(place, slots, running)


class _Parallel(_Composite):
    def __init__(self, children: tuple[Node, ...], needs: str) -> None:
        if needs not in ("all", "any"):
            raise BehaviourError(f"needs must be 'all' or 'any', not {needs!r}")
        super().__init__("parallel", children, f"needs {needs}")
        self._needed = len(children) if needs == "all" else 1

    def _tick(self, tick: Tick, place: Place, slots: Slots) -> Statuses:
        starting = tick.marks(place, slots) == 0
        answers = np.full((len(place.children), len(slots)), SUCCESS)
        for answer, child in zip(answers, place.children, strict=True):
            rows = (starting | (tick.marks(child, slots) != 0)).nonzero()[0]  # The others have succeeded already.
            answer[rows] = tick.visit(child, slots[rows])
        statuses = np.where((answers == SUCCESS).sum(axis=0) >= self._needed, SUCCESS, RUNNING)
        statuses[(answers == FAILURE).any(axis=0)] = FAILURE
        tick.halt(place, slots.compress(statuses != RUNNING))
        tick.mark(place, slots, statuses == RUNNING)
        return statuses


def sequence(*children: Node) -> Node:
    """Run children in turn until one fails. The next tick resumes at the one that is running."""
    return _Resuming("sequence", children, SUCCESS)


def fallback(*children: Node) -> Node:
    """Try children in turn until one succeeds. The next tick resumes at the one that is running."""
    return _Resuming("fallback", children, FAILURE)


def reactive_sequence(*children: Node) -> Node:
    """A `sequence` that begins at its first child on every tick, so that earlier ones can interrupt later ones."""
    return _Reactive("reactive_sequence", children, SUCCESS)


def reactive_fallback(*children: Node) -> Node:
    """A `fallback` that begins at its first child on every tick, so that earlier ones can interrupt later ones."""
    return _Reactive("reactive_fallback", children, FAILURE)


def parallel(*children: Node, needs: Literal["all", "any"] = "all") -> Node:
    """Tick every unfinished child. Fail if one fails, and succeed once all, or any, have; the rest are interrupted."""
    return _Parallel(children, needs)


def utility(*options: tuple[Function, Node], margin: float = 0.0) -> Node:
    """On every tick, try children from the highest score down until one does not fail. A tie goes to the earlier.

    Args:
        options: Pairs of `score(behaviour, agents)` and a child. A score of minus infinity rules the child out.
        margin: Added to the running child's score, so that an agent does not dither between two close ones.
    """
    return _Utility(options, margin)
