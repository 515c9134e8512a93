"""A behaviour's states and trees as a graph, for people and for tools."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from navai._errors import ArgumentError
from navai.mind._machine import Machine
from navai.mind._trees.node import Status
from navai.mind._trees.tree import Tree
from navai.world import Agent, Agents
from navai.world.extension import in_state, of_class, own_columns, slots_of

_SHAPES = {"state": ("([", "])"), "condition": ("{{", "}}"), "action": ("(", ")"), "do": ("(", ")")}


@dataclass(frozen=True)
class DiagramNode:
    """A state, or a node of a tree.

    Attributes:
        kind: "state", or the name of the function in `navai.tree` that made it.
        label: Its name, for people.
        parent: The index of the node or the state above it. None for a state, and for the root of the behaviour's tree.
    """

    kind: str
    label: str
    parent: int | None


class Diagram:
    """What `AgentBehaviour.diagram()` gives. Print it, or lay it out from its fields.

    Attributes:
        nodes: The behaviour's own tree, and then each state followed by its tree. Trees are listed depth first.
        transitions: For each, the indices of the states that it leads from and to, and its name.
        initial: The index of the initial state, or None.
    """

    def __init__(self, owner: type, machine: Machine, tree: Tree | None) -> None:
        self._owner = owner
        self._states: dict[str, int] = {}
        self._roots: dict[Tree, int] = {}
        nodes: list[DiagramNode] = []
        if tree:
            self._add(nodes, tree, None)
        for state in machine.states:
            self._states[state] = len(nodes)
            nodes.append(DiagramNode("state", state, None))
            if state in machine.trees:
                self._add(nodes, machine.trees[state], self._states[state])
        self.nodes = tuple(nodes)
        self.initial = self._states.get(machine.initial or "")
        self.transitions = tuple(
            (index, self._states[destination], reason)
            for state, index in self._states.items()
            for reason, destination in machine.transitions.get(state, ())
        )

    def _add(self, nodes: list[DiagramNode], tree: Tree, parent: int | None) -> None:
        root = self._roots[tree] = len(nodes)
        parents = {child: root + place.index for place in tree.places for child in place.children}
        nodes += [DiagramNode(place.node._kind, place.node._label, parents.get(place, parent)) for place in tree.places]

    def statuses(self, agents: Agent | Agents) -> NDArray[np.uint8]:
        """What each node answered on an agent's last turn: a `tree.Status`, or 0 if it was not ticked or was cut short.

        An agent's state counts as running. The shape is (nodes,) for an `Agent` and (agents, nodes) for `Agents`, so
        `(statuses == navai.tree.RUNNING).sum(axis=0)` is a head count. Agents of other behaviours have rows of 0.
        """
        if not isinstance(agents, Agent | Agents):
            raise ArgumentError(f"agents must be an Agent or Agents, not {type(agents).__name__}")
        slots, columns, rows = slots_of(agents), own_columns(agents), np.flatnonzero(of_class(agents, self._owner))
        statuses = np.zeros((len(slots), len(self.nodes)), np.uint8)
        if len(rows):
            for tree, root in self._roots.items():
                statuses[rows, root : root + len(tree.places)] = columns[tree.statuses][slots[rows]]
            for state, index in self._states.items():
                statuses[rows[in_state(agents, state)[rows]], index] = Status.RUNNING
        return statuses[0] if isinstance(agents, Agent) else statuses

    def leaves(self, agents: Agent | Agents) -> NDArray[np.intp]:
        """For each agent, the index of the leaf that it is running; or else of the last node to answer; or -1."""
        statuses = np.atleast_2d(self.statuses(agents))
        found, rows = np.full(len(statuses), -1, np.intp), np.arange(len(statuses))
        for tree, root in self._roots.items():
            own = tree.leaves(statuses[:, root : root + len(tree.places)])
            busy = (found >= 0) & (statuses[rows, found] == Status.RUNNING)
            better = (own >= 0) & (~busy | (statuses[rows, root + own] == Status.RUNNING))
            found[better] = root + own[better]
        return found

    def text(self, agent: Agent | None = None) -> str:
        """An indented outline. Given an agent, it shows that agent's `statuses` too."""
        if agent is not None and not isinstance(agent, Agent):
            raise ArgumentError(f"agent must be one Agent, not {type(agent).__name__}")
        statuses = [0] * len(self.nodes) if agent is None else self.statuses(agent).tolist()
        return "\n".join(map(_visible, [self._owner.__name__, *self._outline(None, "  ", statuses)]))

    def _outline(self, parent: int | None, indent: str, statuses: list[int]) -> Iterator[str]:
        for index, node in enumerate(self.nodes):
            if node.parent == parent:
                label = f"state {node.label}" if node.kind == "state" else node.label
                status = f" [{Status(statuses[index]).name.lower()}]" if statuses[index] else ""
                yield f"{indent}{label}{' (initial)' if index == self.initial else ''}{status}"
                for source, destination, reason in self.transitions:
                    if source == index:
                        yield f"{indent}  -> {self.nodes[destination].label} when {reason}"
                yield from self._outline(index, indent + "  ", statuses)

    def mermaid(self) -> str:
        """A Mermaid flowchart."""
        lines = [] if self.initial is None else [f'start((" ")) --> n{self.initial}']
        for index, node in enumerate(self.nodes):
            opening, closing = _SHAPES.get(node.kind, ("[", "]"))
            lines.append(f'n{index}{opening}"{_escaped(node.label)}"{closing}')
            if node.parent is not None:
                lines.append(f"n{node.parent} {'-.-' if self.nodes[node.parent].kind == 'state' else '---'} n{index}")
        lines += [f'n{source} -->|"{_escaped(reason)}"| n{to}' for source, to, reason in self.transitions]
        return "\n    ".join(["flowchart TD", *lines])

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Diagram of {self._owner.__name__}: {len(self.nodes)} nodes>"


def _visible(text: str) -> str:
    """With escapes for what a terminal would act on, or would take for a new line."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _escaped(label: str) -> str:
    """Mermaid finds directives, HTML, Markdown, icons and formulas even inside quotes, but not in entity codes."""
    return "".join(
        letter if letter.isalnum() or letter in " _,.-" else f"#{ord(letter)};" for letter in _visible(label)
    )
