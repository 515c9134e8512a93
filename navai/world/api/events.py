"""What happened during a step."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navai._arguments import Booleans, Floats, Integers, as_instance, read_only
from navai.navmesh import Link
from navai.world.api.agents import Agent, Agents
from navai.world.state.behaviour import Transition
from navai.world.state.events import TRANSITION_JOINER, EventKind
from navai.world.state.lineage import Epoch
from navai.world.step import Simulation

_PLACED = np.array(
    [
        kind.name in ["FIRED", "DAMAGED", "DIED", "EXPLODED", "DOOR_OPENED", "DOOR_SHUT", "DISPLACED"]
        for kind in EventKind
    ]
)


@dataclass(frozen=True)
class Event:
    """One thing that happened. Its agents may have been despawned since, which their `exists` tells.

    Each `EventKind` says which fields it has. The rest are None, or 0.

    Attributes:
        kind: What happened.
        agent: To whom.
        other: Who was seen, did the damage or was hit.
        value: The damage done, a cue's duration or a blast's radius.
        link: The link entered or left.
        point: Where it happened, as (x, y, z).
        normal: Of the surface that a shot met.
        name: A cue's or a door's.
        projectile: The id of the shot that it concerns.
        transition: For a change of state, the two states and the reason.
    """

    kind: EventKind
    agent: Agent
    other: Agent | None = None
    value: float = 0.0
    link: Link | None = None
    point: tuple[float, ...] | None = None
    normal: tuple[float, ...] | None = None
    name: str | None = None
    projectile: int | None = None
    transition: Transition | None = None


class Events:
    """Events in the order that they happened. Iterate over them, or take them as arrays with `of`."""

    def __init__(
        self, simulation: Simulation, rows: NDArray[Any], epoch: Epoch | None = None, texts: list[str] | None = None
    ) -> None:
        self._simulation, self._rows, self._epoch = simulation, rows, epoch or simulation.table.unchecked
        self._texts = texts or simulation.texts.values

    def of(self, *kinds: EventKind) -> "Events":
        """Those of some kinds: `events.of(EventKind.ARRIVED).agents`."""
        wanted = [as_instance("a kind", kind, EventKind) for kind in kinds]
        return Events(self._simulation, self._rows[np.isin(self._rows["kind"], wanted)], self._epoch, self._texts)

    @property
    def kinds(self) -> Integers:
        """Each one's `EventKind`."""
        return read_only(self._rows["kind"])

    @property
    def agents(self) -> Agents:
        """Each one's agent."""
        return Agents(self._simulation, self._rows["slot"].copy(), self._rows["id"], self._epoch)

    @property
    def others(self) -> Agents:
        """Each one's `other`. Where it has none, `exists` is false."""
        ids = self._rows["other_id"]
        return Agents(self._simulation, self._rows["other"].copy(), np.where(ids, ids, -1), self._epoch)

    @property
    def points(self) -> Floats:
        """Each one's point, shape (n, 3); NaN where it has none."""
        return read_only(np.where(self._placed()[:, None], self._rows["point"], np.nan))

    @property
    def values(self) -> Floats:
        """Each one's value."""
        return read_only(self._rows["value"])

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Event]:
        simulation = self._simulation
        for row, placed in zip(self._rows.tolist(), self._placed().tolist(), strict=True):
            value, kind, slot, number, other, other_id, link, point, normal, name, projectile = row
            text, changed = self._texts[name], kind == EventKind.STATE_CHANGED
            parts = text.split(TRANSITION_JOINER) if changed else ()
            yield Event(
                EventKind(kind),
                Agent(simulation, slot, number, self._epoch),
                Agent(simulation, other, other_id, self._epoch) if other_id else None,
                0.0 if changed else value,
                Link(simulation.mesh._live, link) if link else None,
                tuple(point.tolist()) if placed else None,
                tuple(normal.tolist()) if kind == EventKind.IMPACT else None,
                None if changed else text or None,
                projectile or None,
                Transition(value, *parts) if len(parts) == 3 else None,
            )

    def _placed(self) -> Booleans:
        placed: Booleans = _PLACED[self._rows["kind"]] | (self._rows["projectile"] != 0)
        return placed

    def __repr__(self) -> str:
        counts = (f"{count} {EventKind(kind).name}" for kind, count in enumerate(np.bincount(self.kinds)) if count)
        return f"<Events: {', '.join(counts) or 'none'}>"
