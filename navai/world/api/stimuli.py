"""What an agent has lately seen, heard, felt or been told."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from navai.world.step import Simulation


class StimulusKind(StrEnum):
    """How an agent came to know of something."""

    SEEN = auto()
    HEARD = auto()
    HURT = auto()
    TOLD = auto()


@dataclass(frozen=True)
class Stimulus:
    """One of `agent.stimuli`.

    Attributes:
        time: The world's time when it came, in seconds.
        kind: By which sense.
        source: The `Agent` that it was of, which may have been despawned since; or None.
        reason: In words, such as "footsteps" or "a shout from agent 3".
        position: Where it was, or was said to be.
    """

    time: float
    kind: StimulusKind
    source: Any
    reason: str
    position: tuple[float, ...]

    def __str__(self) -> str:
        source = "" if self.source is None else f", of agent {self.source.id}"
        return f"{self.time:.2f} s: {self.kind} ({self.reason}){source}"


def stimuli_of(simulation: Simulation, slot: int, agent: type) -> tuple[Stimulus, ...]:
    """`agent` is the class that makes a handle."""
    kinds, texts = tuple(StimulusKind), simulation.texts.values
    return tuple(
        Stimulus(
            time,
            kinds[kind],
            agent(simulation, source, source_id) if source_id > 0 else None,
            texts[reason],
            tuple(position.tolist()),
        )
        for time, position, _, source, source_id, kind, reason in simulation.stimuli.of(slot).tolist()
    )
