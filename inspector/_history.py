"""What is kept of a run: snapshots to go back to, when things happened, and meters."""

from array import array
from bisect import bisect_left, bisect_right
from collections import deque

import numpy as np
from numpy.typing import NDArray

import navai
from navai import EventKind
from navai.inspector._edit_log import Applied

HORIZON = 120.0
"""Seconds that can be rewound, if memory allows."""
LANES = {
    "state": (EventKind.STATE_CHANGED,),
    "tree": (),  # Marked when an agent comes to another leaf.
    "detection": (EventKind.DETECTED, EventKind.CLUE_FOUND),
    "combat": (
        *(EventKind.FIRED, EventKind.SWUNG, EventKind.MISSED, EventKind.IMPACT, EventKind.EXPLODED),
        *(EventKind.DAMAGED, EventKind.DIED, EventKind.REVIVED),
    ),
    "action": (EventKind.CUE, EventKind.DOOR_OPENED, EventKind.DOOR_SHUT),
    "stuck": (EventKind.STUCK, EventKind.UNREACHABLE, EventKind.DISPLACED),
}
METER_INTERVAL, METER_SAMPLES = 0.1, 150

_SHORTEST_INTERVAL, _LONGEST_INTERVAL = 0.1, 2.0
_UNWATCHED_INTERVAL = 0.5  # Behind a game that is being played, whose frames have no time to spare.
_SLACK = 1e-6


class Snapshots:
    """The recent past, in at most `memory` bytes. A larger world is copied less often, and then for less long."""

    def __init__(self, memory: int) -> None:
        self.memory, self.size, self.watched = memory, 0, True
        self.times: list[float] = []
        self._snapshots: list[tuple[navai.Snapshot, Applied]] = []
        self._next = -np.inf

    def note(self, world: navai.World, applied: Applied, *, now: bool = False) -> None:
        """Take one if it is time to. `now` makes it time, unless the world is at a moment that has been passed."""
        due = (not self.times or world.time > self.times[-1]) if now else world.time >= self._next - _SLACK
        if not (due and self.memory):
            return
        snapshot = world.snapshot()
        self.times.append(world.time)
        self._snapshots.append((snapshot, applied))
        self.size += snapshot.size
        interval = max(snapshot.size * HORIZON / self.memory, 0 if self.watched else _UNWATCHED_INTERVAL)
        self._next = world.time + min(max(interval, _SHORTEST_INTERVAL), _LONGEST_INTERVAL)
        while self.times and (self.size > self.memory or self.times[0] < world.time - HORIZON):
            self._drop(0)

    def at(self, index: int) -> navai.Snapshot:
        """The one taken at `times[index]`."""
        return self._snapshots[index][0]

    def applied(self, index: int) -> Applied:
        """The edits that it holds."""
        return self._snapshots[index][1]

    def forget_after(self, time: float) -> None:
        """Drop a future that is about to be lived differently."""
        while self.times and self.times[-1] > time:
            self._drop(-1)
        self._next = min(self._next, time + _SHORTEST_INTERVAL)

    def _drop(self, index: int) -> None:
        del self.times[index]
        self.size -= self._snapshots.pop(index)[0].size


class Marks:
    """The times of the steps that had events, in order, for each of `LANES`."""

    def __init__(self) -> None:
        self._lanes = {name: array("d") for name in LANES}

    def note(self, time: float, events: navai.Events) -> None:
        """Mark a step. One that is played again is marked once."""
        kinds = set(events.kinds.tolist())
        for name in self._lanes:
            if not kinds.isdisjoint(LANES[name]):
                self.mark(name, time)

    def mark(self, lane: str, time: float) -> None:
        """Mark a step in one lane."""
        times = self._lanes[lane]
        if bisect_right(times, time) == (at := bisect_left(times, time)):
            times.insert(at, time)

    def keep(self, start: float, end: float) -> None:
        """Forget all outside a span."""
        for times in self._lanes.values():
            del times[bisect_right(times, end) :]
            del times[: bisect_left(times, start)]

    def present(self, lane: str, start: float, end: float, bins: int) -> NDArray[np.float32]:
        """1 for each equal part of a span that has a mark, and 0 for the rest."""
        edges = np.searchsorted(np.array(self._lanes[lane]), np.linspace(start - _SLACK, end + _SLACK, bins + 1))
        return (np.diff(edges) > 0).astype(np.float32)


class Meters:
    """Everybody's recent awareness, so that an agent has a past as soon as it is selected."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, NDArray[np.int32], NDArray[np.float32]]] = deque(maxlen=4 * METER_SAMPLES)
        self._agent, self._read = 0, dict[float, float]()

    def note(self, world: navai.World) -> None:
        """Take a sample, if it is time to. Empty meters are left out."""
        if not self._samples or world.time >= self._samples[-1][0] + METER_INTERVAL - _SLACK:
            agents = world.agents
            awareness = agents.awareness
            (aware,) = awareness.nonzero()
            self._samples.append((world.time, agents[aware].id, awareness[aware].astype(np.float32)))

    def forget_after(self, time: float) -> None:
        """Drop a future that is about to be lived differently."""
        while self._samples and self._samples[-1][0] > time:
            self._samples.pop()
        self._read = {}

    def of(self, agent: int, until: float) -> NDArray[np.float32]:
        """An agent's last `METER_SAMPLES` up to a time, oldest first."""
        known = self._read if agent == self._agent else {}
        samples = [sample for sample in self._samples if sample[0] <= until][-METER_SAMPLES:]
        self._agent = agent
        self._read = {
            time: known[time] if time in known else float(values[ids == agent].sum()) for time, ids, values in samples
        }
        return np.array([0.0] * (METER_SAMPLES - len(samples)) + list(self._read.values()), np.float32)
