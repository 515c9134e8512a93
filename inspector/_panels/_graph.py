"""Laying out a behaviour's diagram as a column of boxes, with trees indented and transitions wired down one side."""

from dataclasses import dataclass
from functools import cache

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
    """Lengths are in font sizes. `tops` and `depths` have an entry for each of the diagram's nodes."""

    diagram: navai.Diagram
    tops: list[float]
    depths: list[int]
    wires: list[Wire]
    lanes: int
    height: float


@cache
def lay_out(kind: type[navai.AgentBehaviour]) -> Graph:
    """Wires to one state share a lane, and the shortest lanes are innermost, so that few cross."""
    diagram = kind.diagram()
    tops: list[float] = []
    depths: list[int] = []
    exits: list[tuple[int, int, str, float]] = []
    top = 0.0
    for index, node in enumerate(diagram.nodes):
        top += 0 if not index else _STATE_GAP if node.kind == "state" else _GAP
        tops.append(top)
        depths.append(0 if node.parent is None else depths[node.parent] + 1)
        top += NODE_HEIGHT
        for source, destination, reason in diagram.transitions:
            if source == index:
                exits.append((source, destination, reason, top))
                top += EXIT_HEIGHT
    ends: dict[int, list[float]] = {}
    for _, destination, _, row in exits:
        ends.setdefault(destination, [tops[destination]]).append(row)
    lanes = sorted(ends, key=lambda state: max(ends[state]) - min(ends[state]))
    return Graph(diagram, tops, depths, [Wire(*each, lanes.index(each[1])) for each in exits], len(lanes), top)
