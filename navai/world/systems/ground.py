"""Questions about the ground, each answered for the part of it that an agent may use."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from navai import portable
from navai._arguments import Booleans, Floats, Integers
from navai._native import core
from navai.navmesh import PathStatus
from navai.world.state.columns import any_of, rows_by_number
from navai.world.state.table import Table

_ANYWHERE = 1e9  # Metres within which a point is snapped.


class Ground:
    """`graph` gives the navmesh as the filter with some number leaves it now."""

    def __init__(self, table: Table, graph: Callable[[int], core.FilteredGraph], threads: int) -> None:
        self._table, self._body, self._graph, self._threads = table, table.body, graph, threads

    def slide(self, slots: Integers, starts: Floats, offsets: Floats) -> Floats:
        """Where moves of shape (agents, tries, 3) end."""
        ends = np.empty_like(offsets)
        for graph, rows in self._graphs(slots):
            origins = starts[rows].repeat(offsets.shape[1], axis=0)
            slid = graph.slide(origins, origins + offsets[rows].reshape(-1, 3), _ANYWHERE, self._threads)
            ends[rows] = slid.reshape(-1, *offsets.shape[1:])
        return (
            np.where(lost, self._table.ground_points(slots)[:, None], ends) if any_of(lost := np.isnan(ends)) else ends
        )

    def in_line(self, slots: Integers, starts: Floats, ends: Floats) -> Booleans:
        """Whether each could walk straight from its start to its end."""
        clear = np.empty(len(slots), np.bool_)
        for graph, rows in self._graphs(slots):
            clear[rows] = graph.walk(starts[rows], ends[rows], _ANYWHERE, self._threads)[0]
        return clear

    def holds(self, slot: int, point: Floats) -> bool:
        """Whether a point is on the ground."""
        return bool(self._graph(self._body.filter.item(slot)).locate(point[None], -1, 1)[0][0] >= 0)

    def beneath(self, slots: Integers, points: Floats) -> Floats:
        """The ground under a point for each agent that hovers, or whose target does. The other points stay."""
        if (aloft := core.rows_aloft(self._table.bodies, self._table.memories, slots)) is None:
            return points
        lowered = np.array(points)
        for graph, rows in self._graphs(slots[aloft]):
            lowered[aloft[rows]] = core.points_beneath(graph, lowered[aloft[rows]])
        return lowered

    def walks(self, slots: Integers, goals: Floats, *, measured: bool) -> Floats:
        """Metres to goals of shape (agents, k, 3): by foot, or else straight. It is infinite where there is no way."""
        lengths = np.empty(goals.shape[:2])
        for graph, rows in self._graphs(slots):
            starts = np.repeat(self._table.ground_points(slots[rows]), goals.shape[1], axis=0)
            ends = goals[rows].reshape(-1, 3)
            found, reached = np.linalg.norm(ends - starts, axis=1), graph.reachable(starts, ends, -1, self._threads)
            if measured:
                found[reached] = graph.find_paths(starts[reached], ends[reached], -1, False, False, self._threads, 0)[1]
            lengths[rows] = np.where(reached, found, np.inf).reshape(-1, goals.shape[1])
        return lengths

    def bearings(self, slot: int, goal: Floats, stride: float) -> tuple[Floats, Floats]:
        """The level directions in which an agent's way to a goal begins and ends, each taken over a stride."""
        start = self._table.ground_points(slot)
        points = self._graph(self._body.filter.item(slot)).find_path(start, goal, -1, False, False, 1, 0)[2][:, ::2]
        along = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
        if along[-1] < 0.1 * stride:
            facing = self._body.facing[slot, ::2].astype(np.float64)
            return facing, facing
        wanted = np.clip([0, stride, along[-1] - stride, along[-1]], 0, along[-1])
        legs = np.searchsorted(along[1:-1], wanted)
        shares = (wanted - along[legs]) / np.maximum(along[legs + 1] - along[legs], 1e-9)
        marks = points[legs] + shares[:, None] * (points[legs + 1] - points[legs])
        first, last = (way / max(portable.length(way), 1e-9) for way in (marks[1] - marks[0], marks[3] - marks[2]))
        return first, last

    def drag(self, slots: Integers, points: Floats, towards: Floats, ropes: Floats) -> tuple[Floats, Floats]:
        """Pull points along the ground until each is a rope's length from another.

        Returns where each ends, and the level direction in which it was last moving, or zeros if it has not moved.
        """
        ends, ways = points.copy(), np.zeros((len(slots), 2))
        for graph, rows in self._graphs(slots):
            paths = graph.find_paths(points[rows], towards[rows], _ANYWHERE, False, False, self._threads, 0)
            statuses, _, offsets, corners, _ = paths
            legs = np.diff(corners, axis=0)
            along = np.append(0, np.cumsum(np.linalg.norm(legs, axis=1)))
            firsts, lasts = offsets[:-1].clip(0, len(along) - 1), (offsets[1:] - 1).clip(0)
            marks = along[lasts] - ropes[rows]
            pulled = (marks > along[firsts] + 1e-3) & (statuses == PathStatus.COMPLETE.value)
            leg = np.searchsorted(along, marks[pulled], side="right") - 1
            shares = (marks[pulled] - along[leg]) / (along[leg + 1] - along[leg])
            moved = np.arange(len(slots))[rows][pulled]
            ends[moved] = corners[leg] + legs[leg] * shares[:, None]
            ways[moved] = legs[leg, ::2] / np.linalg.norm(legs[leg, ::2], axis=1, keepdims=True).clip(1e-9)
        return ends, ways

    def refuges(self, slots: Integers, threats: Floats, sizes: Floats) -> tuple[Floats, Floats]:
        """Where agents should run to, and the edges searched for each. `sizes`: a distance that will do, and an aim."""
        body, goals, work = self._body, np.empty_like(threats), np.empty(len(slots))
        starts, facings = self._table.ground_points(slots), body.facing[slots].astype(np.float64)
        for graph, rows in self._graphs(slots):
            found = graph.refuges(starts[rows], facings[rows], threats[rows], sizes[rows], self._threads)
            goals[rows], work[rows] = found
        return np.where(np.isnan(goals), starts, goals), work

    def _graphs(self, slots: Integers) -> Iterator[tuple[core.FilteredGraph, Any]]:
        return ((self._graph(number), rows) for number, rows in rows_by_number(self._body.filter[slots]))
