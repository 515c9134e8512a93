"""Breakpoints on the nodes of trees."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import navai
from navai.tree import FAILURE, RUNNING, SUCCESS

WHENS = {"starts": "started", "succeeds": "succeeded at", "fails": "failed at"}


@dataclass(frozen=True)
class NodeBreakpoint:
    """It names its node by label and by which of that label it is, and so outlasts most edits of the tree.

    It is set off by a change: a condition that fails on every turn pauses the world once.
    """

    kind: type[navai.AgentBehaviour]
    label: str
    occurrence: int
    when: str

    @classmethod
    def at(cls, kind: type[navai.AgentBehaviour], diagram: navai.Diagram, index: int, when: str) -> Self:
        """One for a node of a class's diagram."""
        label = diagram.nodes[index].label
        return cls(kind, label, sum(node.label == label for node in diagram.nodes[:index]), when)

    def index(self) -> int | None:
        """Its node's, unless the tree has lost that."""
        found = [index for index, node in enumerate(self.kind.diagram().nodes) if node.label == self.label]
        return found[self.occurrence] if self.occurrence < len(found) else None

    def __str__(self) -> str:
        return f"{self.kind.__name__}: {self.label} {self.when}"


def first_hit(
    breakpoints: Iterable[NodeBreakpoint], world: navai.World, trace: navai.TreeTrace, only: int | None
) -> tuple[navai.Agent, str] | None:
    """Who set one off in the last step, and how, in words. `only` is the id of the one agent that counts."""
    for turn in trace.turns:
        for point in sorted((each for each in breakpoints if each.kind is turn.kind), key=str):
            if (index := point.index()) is None or not 0 <= index - turn.root < turn.after.shape[1]:
                continue
            before, after = turn.before[:, index - turn.root], turn.after[:, index - turn.root]
            if point.when == "starts":
                hit = (after != 0) & (before == 0) | (after == RUNNING) & (before != RUNNING)
            else:
                hit = (after != before) & (after == (SUCCESS if point.when == "succeeds" else FAILURE))
            for number in turn.ids[hit if only is None else hit & (turn.ids == only)].tolist():
                for agent in world.agents[world.agents.id == number]:
                    why = trace.why(agent, index) if type(agent.behaviour) is turn.kind else ""
                    return agent, f"agent {number} {WHENS[point.when]} {point.label}" + (f": {why}" if why else "")
    return None
