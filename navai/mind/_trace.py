"""Following agents through their trees, for tools."""

from collections import defaultdict, deque
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navai._arguments import as_instance, as_integer, as_type
from navai.mind._diagram import Diagram
from navai.mind._trees.node import FAILURE, RUNNING, SUCCESS, Place, Status, Statuses
from navai.mind._trees.reasons import ExplainingTick, Failure, Reasons
from navai.mind._trees.tick import Tick
from navai.mind._trees.tree import TRACES, Tree
from navai.world import Agent, Agents, Events, Observer, World
from navai.world.extension import slots_of

_KEPT = 64
_DOERS = ("action", "task", "timeout")
_UNTICKED = {
    "cooldown": "it is cooling down",
    "timeout": "its time ran out",
    "limit": "no token is free, or it has no target",
    "utility": "every child was ruled out",
    "condition": "its test is false",
    "task": "its task failed",
}


@dataclass(frozen=True)
class TreeStep:
    """One of `TreeTrace.history`: an agent has come to another leaf, or its leaf has ended.

    Attributes:
        time: The world's time, in seconds.
        leaf: The leaf's label; or that of a node above, such as a timeout, that ended the tree by itself.
        status: What it answered; None if the tree was stopped there, as by death or a change of state.
        reason: What led to it, in words.
        failed: Whether that was the failure of an action or a task, or a timeout.
    """

    time: float
    leaf: str
    status: Status | None
    reason: str
    failed: bool


@dataclass(frozen=True, eq=False)
class TreeTurn:
    """The agents for whom one pass over a tree went otherwise than their last.

    Attributes:
        kind: Their behaviour's class.
        root: The index of the tree's root in that class's diagram.
        ids: Theirs.
        before, after: Their statuses on the last turn and on this one, shape (agents, nodes from the root on).
        moved: Whether any came to another leaf.
    """

    kind: type
    root: int
    ids: NDArray[np.int32]
    before: NDArray[np.uint8]
    after: NDArray[np.uint8]
    moved: bool


class _Entry(NamedTuple):
    time: float
    tree: Tree
    before: Statuses
    after: Statuses
    failures: dict[int, Failure]


class TreeTrace(Observer):
    """Keeps the history of a world's trees, and why their nodes fail, until it is closed. The run stays the same.

    A world has one at a time, and pays nothing without one.

    Attributes:
        turns: What changed in the last step.
    """

    def __init__(self, world: World) -> None:
        self._world = as_instance("world", world, World)
        self._explained: bool | Agent = True
        self.turns: tuple[TreeTurn, ...] = ()
        self._turns: list[TreeTurn] = []
        self._entries: defaultdict[int, deque[_Entry]] = defaultdict(partial(deque, maxlen=_KEPT))
        self._reasons: defaultdict[Tree, Reasons] = defaultdict(Reasons)
        self._diagrams: dict[tuple[type, Tree], Diagram] = {}
        self._went_back_to: float | None = None
        self._sweep_at = 1024
        TRACES[id(world)] = self
        world.add_observer(self)

    @property
    def explained(self) -> bool | Agent:
        """Whose failures are explained with values, which slows their trees: True for all, False, or one agent."""
        return self._explained

    @explained.setter
    def explained(self, wanted: bool | Agent) -> None:
        as_type("explained", wanted, (bool, Agent), "True, False or an Agent")
        if wanted != self._explained:
            self._reasons.clear()  # They would be taken for the reasons of later failures.
        self._explained = wanted

    def history(self, agent: Agent) -> tuple[TreeStep, ...]:
        """An agent's last 64 moves from leaf to leaf, oldest first."""
        entries = self._entries.get(as_instance("agent", agent, Agent).id, ())
        return tuple(_step(each, agent.id) for each in entries if each.time <= self._world.time)

    def why(self, agent: Agent, node: int) -> str:
        """Why a node of its diagram failed on an agent's last turn; empty if it did not."""
        behaviour: Any = as_instance("agent", agent, Agent).behaviour
        if behaviour is None:
            return ""
        diagram = behaviour.diagram()
        statuses = diagram.statuses(agent)
        if statuses[as_integer("node", node, 0, len(statuses) - 1)] != FAILURE:
            return ""
        tree, root = next((tree, root) for tree, root in reversed(diagram._roots.items()) if root <= node)
        return _why(tree.places[node - root], statuses[root:], self._failures(tree, agent.id), agent.id)

    def close(self) -> None:
        """Stop following the world."""
        if TRACES.get(id(self._world)) is self:
            del TRACES[id(self._world)]
        self._world.remove_observer(self)

    def stepped(self, events: Events) -> None:
        self._forget_future()
        self.turns, self._turns = tuple(self._turns), []
        if len(self._entries) > self._sweep_at:
            for gone in self._entries.keys() - self._world.agents.id.tolist():
                del self._entries[gone]
            self._reasons.clear()
            self._sweep_at = 2 * len(self._entries) + 1024

    def restored(self) -> None:
        self._went_back_to, self._turns = self._world.time, []

    def _forget_future(self) -> None:
        if (time := self._went_back_to) is not None:
            self._went_back_to = None
            self._reasons.clear()
            for entries in self._entries.values():
                while entries and entries[-1].time > time:
                    entries.pop()

    def _failures(self, tree: Tree, agent: int) -> dict[int, Failure]:
        found = ((index, each.get(agent)) for index, each in self._reasons[tree].failures.items())
        return {index: each for index, each in found if each and each.time <= self._world.time}

    def _run(self, tree: Tree, behaviour: object, agents: Agents, dt: float, *, halting: bool) -> None:
        """Make a pass in a tree's stead."""
        self._forget_future()
        wanted, ids, slots = self.explained, agents.id, slots_of(agents)
        explaining = not halting and bool((ids == wanted.id).any() if isinstance(wanted, Agent) else wanted)
        if explaining:
            tick: Tick = ExplainingTick(tree, behaviour, agents, dt, self._reasons[tree])
        else:
            tick = Tick(tree, behaviour, agents, dt)
        before = tick.columns[tree.statuses].take(slots, axis=0)
        try:
            tree.make_pass(tick, halting=halting)
        finally:
            after = tick.columns[tree.statuses].take(slots, axis=0)
            if before.tobytes() != after.tobytes():
                rows = (before != after).any(axis=1)
                self._note(tree, type(behaviour), ids[rows], before[rows], after[rows], explaining=explaining)

    def _note(
        self, tree: Tree, kind: Any, ids: NDArray[np.int32], before: Statuses, after: Statuses, *, explaining: bool
    ) -> None:
        was, now, rows = tree.leaves(before), tree.leaves(after), np.arange(len(ids))
        moved = (was != now) | (before[rows, was] != after[rows, now])
        moved &= (now >= 0) | (before[rows, was] == RUNNING)
        for row, agent in zip(rows[moved].tolist(), ids[moved].tolist(), strict=True):
            failures = self._failures(tree, agent) if explaining else {}
            self._entries[agent].append(_Entry(self._world.time, tree, before[row], after[row], failures))
        if (kind, tree) not in self._diagrams:
            self._diagrams[kind, tree] = kind.diagram()
        if (root := self._diagrams[kind, tree]._roots.get(tree)) is not None:
            self._turns.append(TreeTurn(kind, root, ids, before, after, bool(moved.any())))


def _why(place: Place, statuses: Statuses, failures: dict[int, Failure], agent: int) -> str:
    ticked = [child for child in place.children if statuses[child.index]]
    if place.node._kind == "invert" and ticked:
        return f"{ticked[0].node._label} succeeded"
    if failed := [child for child in ticked if statuses[child.index] == FAILURE]:
        inner = _why(failed[-1], statuses, failures, agent)
        passed_on = any(statuses[child.index] for child in failed[-1].children)
        return inner if passed_on else f"{failed[-1].node._label} failed: {inner}"
    noted = failures[place.index].words(agent) if place.index in failures else ""
    return noted or _UNTICKED.get(place.node._kind, "it gave FAILURE")


def _step(entry: _Entry, agent: int) -> TreeStep:
    time, tree, before, after, failures = entry
    was, now = tree.leaves(np.stack([before, after])).tolist()
    if now < 0:
        return TreeStep(time, tree.places[was].node._label, None, "the tree was stopped", False)

    def outcome(place: Place) -> str:
        label = "it" if place.index == now else place.node._label
        if after[place.index] == FAILURE:
            return f"{label} failed: {_why(place, after, failures, agent)}"
        return f"{label} {'is true' if place.node._kind == 'condition' else 'succeeded'}"

    # The deciders are the nodes that answered for themselves, and not as they had on the turn before.
    ended = [
        place
        for place in tree.places
        if after[place.index] in (SUCCESS, FAILURE)
        and after[place.index] != before[place.index]
        and not any(after[child.index] for child in place.children)
        and place.node._kind != "do"
    ]
    broke = [place for place in ended if after[place.index] == FAILURE and place.node._kind in _DOERS]
    turned = [place for place in ended if before[place.index]]
    deciders = broke[:1] or turned[:1] or [place for place in ended if after[place.index] == FAILURE][:1] or ended[-1:]
    if deciders:
        reason = outcome(deciders[0])
    elif was >= 0 and before[was] == RUNNING:
        reason = f"it took over from {tree.places[was].node._label}"
    else:
        reason = "the tree began again" if was >= 0 else "the tree began"
    return TreeStep(time, tree.places[now].node._label, Status(after[now]), reason, bool(broke))
