"""Laying out a behaviour's diagram as a column of boxes, with trees indented and transitions wired down one side."""

from dataclasses import dataclass
from functools import lru_cache

import navai

NODE_HEIGHT, EXIT_HEIGHT, INDENT = 1.45, 1.15, 1.0
_GAP, _STATE_GAP = 0.18, 0.4


@dataclass(frozen=True)
class Wire:
    """A transition: it leaves its source's row at `top`, and runs along a lane to its destination."""

    source: int
    destination: int
    reason: str
    top: float
    lane: int


@dataclass(frozen=True)
class Graph:
    """Lengths are in font sizes. `tops` and `depths` hold the nodes on show; `folded`, those with hidden children."""

    diagram: navai.Diagram
    tops: dict[int, float]
    depths: dict[int, int]
    folded: set[int]
    wires: list[Wire]
    lanes: int
    height: float


@lru_cache(256)
def lay_out(kind: type[navai.AgentBehaviour], unfolded: frozenset[int] | None = None) -> Graph:
    """Show the children of some nodes, or of all. Wires to one state share a lane, the shortest innermost."""
    diagram = kind.diagram()
    tops: dict[int, float] = {}
    depths: dict[int, int] = {}
    folded: set[int] = set()
    exits: list[tuple[int, int, str, float]] = []
    top = 0.0
    for index, node in enumerate(diagram.nodes):
        if node.parent is not None and not (node.parent in tops and (unfolded is None or node.parent in unfolded)):
            folded.add(node.parent)
            continue
        top += 0 if not index else _STATE_GAP if node.kind == "state" else _GAP
        tops[index], depths[index] = top, 0 if node.parent is None else depths[node.parent] + 1
        top += NODE_HEIGHT
        for source, destination, reason in diagram.transitions:
            if source == index:
                exits.append((source, destination, reason, top))
                top += EXIT_HEIGHT
    ends: dict[int, list[float]] = {}
    for _, destination, _, row in exits:
        ends.setdefault(destination, [tops[destination]]).append(row)
    lanes = sorted(ends, key=lambda state: max(ends[state]) - min(ends[state]))
    wires = [Wire(*each, lanes.index(each[1])) for each in exits]
    return Graph(diagram, tops, depths, folded, wires, len(lanes), top)
