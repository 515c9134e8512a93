"""What a game tells whoever is showing it. Cues are the only way from the rules to sounds and effects."""

from dataclasses import dataclass
from typing import Protocol

from navai.demos.kit.vectors import Vector


@dataclass(frozen=True, eq=False)
class Cue:
    """Something to hear or see. A kind that names a sound plays it, from `at` if that is given.

    Attributes:
        kind: The kit's own are a gun's name, "tracer", "impact", "hit", "kill", "hurt", "banner" and "notice".
        at: Where it happens.
        towards: A second point or a direction: a tracer's end, a wall's normal, or where harm came from.
    """

    kind: str
    at: Vector | None = None
    towards: Vector | None = None
    text: str = ""
    value: float = 0.0


class GiveCue(Protocol):
    """`Game.cue`, for the parts that a game is made of."""

    def __call__(
        self, kind: str, at: Vector | None = None, towards: Vector | None = None, *, text: str = "", value: float = 0
    ) -> None: ...
