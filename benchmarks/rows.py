"""What a benchmark reports."""

import operator
from dataclasses import dataclass
from typing import Literal

Unit = Literal["s", "bytes", "share", "count", "steps", "times", "m", "m/s", "number"]

_RELATIONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


@dataclass(frozen=True)
class Target:
    """A bound on a row's ratio or, if it has none, on navai's figure."""

    relation: Literal["at least", "at most", "under"]
    bound: float


@dataclass(frozen=True)
class Row:
    """One comparison. An infinite figure means that the thing never happened in the time allowed.

    Attributes:
        peer_name: What `peer` was measured on: another library, or navai on another task.
        compare: "speed" makes the ratio peer / navai, and "cost" makes it navai / peer.
    """

    label: str
    navai: float
    peer: float | None = None
    peer_name: str = ""
    compare: Literal["speed", "cost"] | None = None
    target: Target | None = None
    unit: Unit = "s"

    @property
    def ratio(self) -> float | None:
        """None for a row that only sets figures side by side."""
        if self.compare is None or self.peer is None:
            return None
        return self.peer / self.navai if self.compare == "speed" else self.navai / self.peer

    @property
    def met(self) -> bool | None:
        """None for a row with no target. A ratio of two failures is NaN, which meets nothing."""
        if self.target is None:
            return None
        return bool(
            _RELATIONS[self.target.relation](self.navai if self.ratio is None else self.ratio, self.target.bound)
        )


def speed_row(label: str, navai: float, peer: float, peer_name: str, at_least: float | None = None) -> Row:
    """Two times, and how many times faster navai is."""
    return Row(label, navai, peer, peer_name, "speed", None if at_least is None else Target("at least", at_least))


def cost_row(label: str, navai: float, peer: float, peer_name: str, target: Target | None = None) -> Row:
    """Two times, and the first as a multiple of the second."""
    return Row(label, navai, peer, peer_name, "cost", target)
