"""What happened during a step."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Floats, Integers, as_instance, read_only
from navai.navmesh import Link
from navai.world.api.agents import Agent, Agents
from navai.world.state.events import EventKind
from navai.world.state.lineage import Epoch
from navai.world.step import Simulation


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

    def __init__(self, simulation: Simulation, rows: NDArray[Any], epoch: Epoch | None = None) -> None:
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
