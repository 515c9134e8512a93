"""Which node belongs to which agent."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from panda3d.core import NodePath

import navai
from navai._arguments import Floats


@dataclass(eq=False)
class Binding:
    """An agent and its node.

    Attributes:
        lift: The height of the node's origin above its feet, in metres.
        order: Larger for one that was made later.
        agreed: While the host may move the node, how things stood when the two last agreed: the node's pose and the
            agent's. A pose is the feet and the facing, in navai's axes; shape (2, 3).
    """

    agent: navai.Agent
    node: NodePath
    lift: float
    order: int
    agreed: tuple[Floats, Floats] | None = None


class Bindings:
    """An agent that has gone stays bound while its node lasts, since a restore may bring it back."""

    def __init__(self, world: navai.World) -> None:
        self._world, self._orders = world, itertools.count()
        # After a restore another agent can take the same id. Only a handle tells the two apart.
        self._by_id: dict[int, list[Binding]] = {}
        self._prune_at = 0
        self._present: tuple[navai.Agents, navai.Agents, list[Binding]] | None = None
        self._met: dict[int, navai.Agent] = {}  # Those who have had a node, or been offered one.
        self._arrived: navai.Agents | None = None  # Everyone, when the last arrivals were given.
        self._departed: navai.Agents | None = None

    def add(self, agent: navai.Agent, node: NodePath, lift: float) -> Binding:
        """Bind an agent, in place of any node that it had."""
        self.remove(agent)
        binding = Binding(agent, node, lift, next(self._orders))
        self._by_id.setdefault(agent.id, []).append(binding)
        if len(self._by_id) > self._prune_at:
            lasting = {key: [each for each in some if not each.node.is_empty()] for key, some in self._by_id.items()}
            self._by_id = {key: some for key, some in lasting.items() if some}
            self._forget_the_gone()
            self._prune_at = 2 * len(self._by_id)
        return binding

    def remove(self, agent: navai.Agent) -> None:
        """Unbind an agent that exists, if it is bound."""
        self._present, self._met[agent.id] = None, agent
        if others := [each for each in self._by_id.pop(agent.id, ()) if not each.agent.exists]:
            self._by_id[agent.id] = others

    def arrivals(self) -> Iterator[navai.Agent]:
        """Each agent with no node, once for each time that it comes into the world."""
        if (everyone := self._world.agents) is self._arrived:
            return
        self._forget_the_gone()
        for agent in everyone[~np.isin(everyone.id, [*self._met, *self.present()[0].id.tolist()])]:
            self._met[agent.id] = agent
            yield agent
        self._arrived = everyone

    def departures(self) -> Iterator[Binding]:
        """End the binding of each agent that has gone, and give those whose nodes are still there."""
        if (everyone := self._world.agents) is self._departed:
            return
        for number, some in list(self._by_id.items()):
            for binding in [each for each in some if not each.agent.exists]:
                some.remove(binding)
                if not some:
                    self._by_id.pop(number, None)
                if not binding.node.is_empty():
                    yield binding
        self._departed = everyone

    def _forget_the_gone(self) -> None:
        self._met = {number: agent for number, agent in self._met.items() if agent.exists}

    def present(self) -> tuple[navai.Agents, list[Binding]]:
        """The agents that exist and have a node, with their bindings, oldest binding first."""
        everyone = self._world.agents  # The same object until somebody comes or goes.
        if not self._present or self._present[0] is not everyone or any(b.node.is_empty() for b in self._present[2]):
            found = sorted(
                (binding.order, row, binding)
                for row, number in enumerate(everyone.id.tolist())
                for binding in self._by_id.get(number, ())
                if binding.agent.exists and not binding.node.is_empty()
            )
            rows = np.array([row for _, row, _ in found], np.intp)
            self._present = everyone, everyone[rows], [binding for *_, binding in found]
        return self._present[1:]
