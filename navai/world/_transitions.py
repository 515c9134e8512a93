"""A change of state, as an agent remembers it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Transition:
    """One of `agent.transitions`.

    Attributes:
        time: The world's time when it happened, in seconds.
        source, destination: The names of the states that it left and entered.
        reason: The name of the method that said to go, or "forced".
    """

    time: float
    source: str
    destination: str
    reason: str

    def __str__(self) -> str:
        return f"{self.time:.2f} s: {self.source} -> {self.destination} ({self.reason})"
