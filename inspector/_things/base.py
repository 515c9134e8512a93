"""What every thing has in common."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pydantic
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats
from navai.debug._colours import Rgba
from navai.inspector._sketch import Sketch
from navai.scenario import Stage

Point = tuple[float, float, float]
UP = np.array([0.0, 1.0, 0.0])
TOLERANCE = 0.005  # Metres. A scenario's points are rounded.


def point_of(values: ArrayLike) -> Point:
    """To the millimetre, as a scenario keeps it."""
    x, y, z = (np.asarray(values).round(3) + 0.0).tolist()
    return x, y, z


def points_of(values: ArrayLike) -> list[Point]:
    """The same for shape (n, 3)."""
    return list(map(tuple, (np.asarray(values).round(3) + 0.0).tolist()))


def alike(some: ArrayLike, others: ArrayLike) -> bool:
    """Whether they are the same points, but for rounding."""
    return np.shape(some) == np.shape(others) and np.allclose(some, others, 0, TOLERANCE)


def spun(points: ArrayLike, degrees: float, about: ArrayLike = (0, 0, 0)) -> Floats:
    """Turned about +Y, the way that a volume's yaw goes."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turned: Floats = np.subtract(points, about) @ [(cosine, 0, -sine), (0, 1, 0), (sine, 0, cosine)] + about
    return turned


def yaw_of(direction: ArrayLike) -> float:
    """The degrees by which +Z is spun to point that way."""
    x, _, z = np.asarray(direction).tolist()
    return math.degrees(math.atan2(x, z))


def grounded(mesh: navai.NavMesh, points: ArrayLike) -> list[Point]:
    """The nearest places on a navmesh, if it has any."""
    nearest = mesh.nearest_points(points)
    return points_of(nearest.points if nearest.found.all() else points)


class Loop(pydantic.BaseModel, frozen=True):
    """A `navai.Route` as plain data."""

    points: list[Point]
    stops: list[bool]

    @classmethod
    def of(cls, route: navai.Route) -> Self:
        return cls(points=route.points.tolist(), stops=route.stops.tolist())

    def route(self) -> navai.Route:
        return navai.Route(np.array(self.points), np.array(self.stops))

    def describes(self, route: navai.Route | None) -> bool:
        return route is not None and alike(self.points, route.points) and self._stops_as(route)

    def _stops_as(self, route: navai.Route) -> bool:
        return len(self.stops) == 1 or self.stops == route.stops.tolist()  # A loop of one point always stops.


class Thing(pydantic.BaseModel, frozen=True):
    """A description, by which its subject is found again: handles outlast neither a rewind nor a restart.

    Attributes:
        IN_PLACE: The fields that `alter` can change. For any other, it is taken away and added anew.
    """

    model_config = pydantic.ConfigDict(ser_json_inf_nan="constants")
    IN_PLACE: ClassVar[frozenset[str]] = frozenset()

    @property
    def title(self) -> str:
        """What messages call it."""
        raise NotImplementedError

    def find(self, stage: Stage) -> Any:
        """The handle that `alter` and `remove` take, or None if it is not there."""
        raise NotImplementedError

    def add(self, stage: Stage) -> None:
        raise NotImplementedError

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        raise NotImplementedError

    def remove(self, stage: Stage, found: Any) -> None:
        found.remove()

    def but(self, **changes: Any) -> Self:
        """A copy with other values."""
        return self.model_copy(update=changes)

    def differences(self, other: Self) -> set[str]:
        """The names of the fields that differ."""
        return {name for name, value in self if value != getattr(other, name)}


class Placeable(Thing, frozen=True):
    """A thing with a place, which can be picked in the view.

    Attributes:
        PLACE: The fields that say where it is.
        of_level: Whether the level's file has it, and a scenario cannot do without it.
    """

    PLACE: ClassVar[frozenset[str]] = frozenset()

    kind: str
    name: str = ""
    of_level: bool = False

    @property
    def title(self) -> str:
        return self.name or self.kind

    @classmethod
    def all(cls, stage: Stage) -> Iterator[Self]:
        """Those that there are."""
        raise NotImplementedError

    def current(self, stage: Stage) -> Self | None:
        """As it is now, if it is still there."""
        raise NotImplementedError

    def in_full(self, stage: Stage) -> Self:
        """With all that `add` needs to bring it back."""
        return self

    def as_seen(self, stage: Stage) -> Self:
        """Where it has got to, if it moves by itself."""
        return self

    @property
    def foot(self) -> Floats:
        """The point that it turns about."""
        raise NotImplementedError

    @property
    def reach(self) -> float:
        """How far it spreads from its foot."""
        raise NotImplementedError

    @property
    def heading(self) -> float:
        """Its yaw, in degrees."""
        return 0.0

    def moved(self, mesh: navai.NavMesh, offset: Floats) -> Self:
        raise NotImplementedError

    def turned(self, mesh: navai.NavMesh, degrees: float) -> Self:
        raise NotImplementedError

    @property
    def handles(self) -> Sequence[Point]:
        """The points by which it is reshaped."""
        return ()

    def reshaped(self, mesh: navai.NavMesh, handle: int, to: Floats) -> Self:
        """With one of its handles elsewhere."""
        raise NotImplementedError

    def outline(self, sketch: Sketch, colour: Rgba) -> None:
        """Show it for this frame."""
        raise NotImplementedError
