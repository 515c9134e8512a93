"""What `explain_point` and `explain_path` return. `dataclasses.asdict` makes either fit for JSON."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from navai.navmesh._contents import Point


class PointReason(StrEnum):
    """Why there is, or is not, navmesh at a point."""

    ON_MESH = auto()
    NO_GROUND = auto()
    TOO_STEEP = auto()
    LOW_HEADROOM = auto()
    NEAR_WALL = auto()
    NEAR_LEDGE = auto()
    INSIDE_SOLID = auto()
    FACES_DOWN = auto()
    SMALL_ISLAND = auto()
    UNWALKABLE = auto()
    IGNORED = auto()
    OBSTACLE = auto()
    SHUT_DOOR = auto()
    FORBIDDEN_AREA = auto()
    UNREACHABLE = auto()
    COARSE_CELLS = auto()


class PathReason(StrEnum):
    """Why a path is, or is not, complete."""

    COMPLETE = auto()
    START_OFF_MESH = auto()
    GOAL_OFF_MESH = auto()
    NARROW_GAP = auto()
    COARSE_CELLS = auto()
    HIGH_STEP = auto()
    TOO_STEEP = auto()
    LOW_HEADROOM = auto()
    CHASM = auto()
    WALL = auto()
    FACES_DOWN = auto()
    UNWALKABLE = auto()
    OBSTACLE = auto()
    SHUT_DOOR = auto()
    FORBIDDEN_AREA = auto()
    DISABLED_LINK = auto()
    ONE_WAY_LINK = auto()
    UNATTACHED_LINK = auto()


@dataclass(frozen=True)
class PointExplanation:
    """Why there is, or is not, navmesh at a point. `str(explanation)` is its `text`.

    Attributes:
        reason: The cause.
        text: The cause and the remedy, in words.
        place: The ground that was judged, or the point itself if there is none.
        measured: What was found there: metres, degrees for a slope, or square metres for an island.
        limit: What the bake allows, in the same unit.
        name: The node, obstacle, door or area to blame.
        advice: Arguments of `bake` that mended it in a trial, to lay over those used before. Empty if none did.
    """

    reason: PointReason
    text: str
    place: Point
    measured: float | None = None
    limit: float | None = None
    name: str | None = None
    advice: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class PathExplanation:
    """Why a path is, or is not, complete. `str(explanation)` is its `text`.

    Attributes:
        reason: The cause; of several barriers, the one nearest the start.
        text: The cause and the remedy, in words.
        place: Where the barrier is. None for a complete path.
        measured: What was found there, in metres, or degrees for a slope. For a complete path, its length.
        limit: What the bake allows, in the same unit.
        name: The node, obstacle, door, area or link to blame.
        advice: Arguments of `bake` that joined the sides in a trial, to lay over those used before. Empty if none did.
        sides: The navmesh just before the barrier and just after it.
        end: For a start or goal that is off the navmesh or on closed ground, why it is.
    """

    reason: PathReason
    text: str
    place: Point | None = None
    measured: float | None = None
    limit: float | None = None
    name: str | None = None
    advice: dict[str, Any] = field(default_factory=dict)
    sides: tuple[Point, Point] | None = None
    end: PointExplanation | None = None

    def __str__(self) -> str:
        return self.text
