"""The things that a job is made of."""

from dataclasses import dataclass
from typing import Any

import navai
from navai.demos._stealth.visitors import BENCH, PAINTING
from navai.demos.kit.vectors import Vector

POLE_HEIGHT = 2.6  # Of a camera that has been placed.

_TURNS = {PAINTING: ((9.0, 18.0), "look"), BENCH: ((15.0, 30.0), "sit")}  # Seconds, and the activity.


@dataclass(frozen=True, eq=False)
class Fixture:
    """Something on a wall or a stand. One with no `node` has been placed, so its stand must be drawn too."""

    position: Vector
    facing: Vector
    ground: Vector  # Where one stands to use it; or, if it has been placed, the foot of its stand.
    node: int | None = None


@dataclass(frozen=True, eq=False)
class Artwork(Fixture):
    """A painting to steal. The job can be done without one that is `optional`. One `in_safe` has no easel."""

    title: str = "Untitled"
    value: int = 250_000
    optional: bool = False
    in_safe: bool = False


@dataclass(frozen=True, eq=False)
class Strongroom(Fixture):
    """The outer face of a door that has a key. With no `door`, the front of a safe, whose middle is 0.3 m behind."""

    name: str = "Safe"
    key: str = "safe"
    door: str = ""


@dataclass(frozen=True, eq=False)
class PrivateRoom:
    """Where a visitor should not be."""

    name: str
    volume: navai.Volume


@dataclass(frozen=True, eq=False)
class Mount(Fixture):
    """A camera, which faces the middle of its sweep. Angles are in degrees, and `pitch` is downwards."""

    pitch: float = 28.0
    sweep: float = 45.0
    period: float = 12.0
    range: float = 11.0


def station_of(name: str, **given: Any) -> dict[str, Any]:
    """The arguments of `add_station` for a painting or a bench that has been placed."""
    usual = {"name": name, "duration": _TURNS[name][0], "activity": _TURNS[name][1]}
    return usual | given
