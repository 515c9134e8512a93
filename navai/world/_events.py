"""What happened during a step."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navai._arguments import Floats, Integers, as_instance, read_only
from navai.navmesh import Link
from navai.world._agents import Agent, Agents
from navai.world._lineage import Epoch

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

EVENT = np.dtype(
    [
        ("value", "f8"),
        ("kind", "i4"),
        ("slot", "i4"),
        ("id", "i4"),
        ("other", "i4"),
        ("other_id", "i4"),
        ("link", "i4"),
        ("point", "3f8"),
    ]
)
NO_EVENTS = np.zeros(0, EVENT)


class EventKind(IntEnum):
    """The kinds of event."""

    SPAWNED = 0
    DESPAWNED = 1
    ARRIVED = 2
    UNREACHABLE = 3
    STUCK = 4
    LINK_ENTERED = 5
    LINK_EXITED = 6
    DETECTED = 7
    """Its meter for `other` has filled."""
    STATE_CHANGED = 8
    FIRED = 9
    """`point` is where a hitscan shot ended, or where a projectile began."""
    DAMAGED = 10
    """It lost `value` health, to `other` if that is known."""
    DIED = 11
    """`other` did the last damage, if that is known."""
    SWUNG = 12
    """It began a blow at `other`."""
    CLUE_FOUND = 13
    """It has found the clue whose id is `value`."""


@dataclass(frozen=True)
class Event:
    """One thing that happened. Its agents may have been despawned since, which their `exists` tells.

    Attributes:
        kind: What happened.
        agent: To whom.
        other: Who was seen, or did the damage.
        value: The damage done.
        link: The link entered or left.
        point: For a shot, a point (x, y, z): see `EventKind.FIRED`.
    """

    kind: EventKind
    agent: Agent
    other: Agent | None = None
    value: float = 0.0
    link: Link | None = None
    point: tuple[float, ...] | None = None


class Events:
    """Events in the order that they happened. Iterate over them, or take them as arrays with `of`."""

    def __init__(self, simulation: "Simulation", rows: NDArray[Any], epoch: Epoch | None = None) -> None:
        self._simulation, self._rows, self._epoch = simulation, rows, epoch or simulation.table.unchecked

    def of(self, *kinds: EventKind) -> "Events":
        """Those of some kinds: `events.of(EventKind.ARRIVED).agents`."""
        wanted = [as_instance("a kind", kind, EventKind) for kind in kinds]
        return Events(self._simulation, self._rows[np.isin(self._rows["kind"], wanted)], self._epoch)

    @property
    def kinds(self) -> Integers:
        """Each one's `EventKind`."""
        return read_only(self._rows["kind"])

    @property
    def agents(self) -> Agents:
        """Each one's agent."""
        return Agents(self._simulation, self._rows["slot"].copy(), self._rows["id"], self._epoch)

    @property
    def values(self) -> Floats:
        """Each one's value."""
        return read_only(self._rows["value"])

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Event]:
        simulation = self._simulation
        for value, kind, slot, number, other, other_id, link, point in self._rows.tolist():
            yield Event(
                EventKind(kind),
                Agent(simulation, slot, number, self._epoch),
                Agent(simulation, other, other_id, self._epoch) if other_id else None,
                value,
                Link(simulation.mesh._live, link) if link else None,
                tuple(point.tolist()) if kind == EventKind.FIRED else None,
            )

    def __repr__(self) -> str:
        counts = (f"{count} {EventKind(kind).name}" for kind, count in enumerate(np.bincount(self.kinds)) if count)
        return f"<Events: {', '.join(counts) or 'none'}>"


class EventLog:
    """Events that no step has returned yet."""

    def __init__(self) -> None:
        self.batches: list[NDArray[Any]] = []

    def add(self, kinds: ArrayLike, slots: Integers, ids: Integers, **fields: ArrayLike) -> None:
        """Note an event for each slot."""
        if len(slots):
            rows = np.zeros(len(slots), EVENT)
            for name, values in {"kind": kinds, "slot": slots, "id": ids, **fields}.items():
                rows[name] = values
            self.batches.append(rows)

    def drop(self, ids: Integers) -> None:
        """Forget what has happened to some agents."""
        rows = self.rows()
        self.batches = [rows[~np.isin(rows["id"], ids)]]

    def rows(self) -> NDArray[Any]:
        """All of them."""
        if len(self.batches) < 2:
            return self.batches[0] if self.batches else NO_EVENTS
        return np.concatenate([batch.view(np.uint8) for batch in self.batches]).view(EVENT)
