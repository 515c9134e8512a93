"""Running and stopping a tree."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from navai.mind._trees.layout import TreeLayout
from navai.mind._trees.leaves import Action
from navai.mind._trees.node import Function, Node, name_of
from navai.mind._trees.tick import Tick, whole_rows
from navai.world import Agents
from navai.world.extension import Exit, slots_of

TRACES: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""By the id of its world, each open `TreeTrace`."""


class Tree(TreeLayout):
    """A layout, and the passes over it that are under way."""

    def __init__(self, root: Node, state: str | None = None) -> None:
        super().__init__(root, state)
        self._under_way: list[Tick] = []

    def run(self, behaviour: object, agents: Agents, dt: float) -> None:
        """Tick it once for some living agents."""
        self._begin(behaviour, agents, dt, halting=False)

    def stop(self, behaviour: object, agents: Agents) -> None:
        """Exit whatever is running for some agents, even from inside one of its own functions."""
        for tick in tuple(self._under_way):
            if tick.world is agents.world:
                tick.drop(slots_of(agents).astype(np.intp))
        self._begin(behaviour, agents, 0.0, halting=True)

    def exits(self) -> Iterator[Exit]:
        """Its actions' `on_exit` hooks, last first, for ending what another version of the tree had begun."""
        for place in self.places[::-1]:
            if isinstance(node := place.node, Action) and node.on_exit:
                names = self.state or "", node._label, name_of(node.on_exit)
                yield Exit(self.marks, place.index, names, partial(self._call_exit, node.on_exit, node._each))

    def _call_exit(self, hook: Function, each: bool, behaviour: object, agents: Agents) -> None:
        tick = Tick(self, behaviour, agents)
        tick.tell(hook, each, tick.slots)
        if tick.failure:
            raise tick.failure

    def _begin(self, behaviour: object, agents: Agents, dt: float, *, halting: bool) -> None:
        if TRACES and (trace := TRACES.get(id(agents.world))):
            trace._run(self, behaviour, agents, dt, halting=halting)
        else:
            self.make_pass(Tick(self, behaviour, agents, dt), halting=halting)

    def make_pass(self, tick: Tick, *, halting: bool) -> None:
        """Tick it from the root, or halt it."""
        slots = tick.slots
        rows = whole_rows(tick.columns[self.statuses])
        rows[slots] = np.zeros((), rows.dtype)
        self._under_way.append(tick)
        try:
            (tick.halt if halting else tick.visit)(self.root, slots)
        finally:
            self._under_way.remove(tick)
        if tick.failure:
            raise tick.failure
