"""Things that fill a volume: obstacles, areas, doors, occluders and hazards."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np

import navai
from navai._arguments import Floats
from navai.debug._colours import Rgba
from navai.inspector._sketch import Sketch
from navai.inspector._things.base import TOLERANCE, UP, Placeable, Point, point_of, points_of, spun, yaw_of
from navai.scenario import Stage

THINNEST = 0.01
_SQUARE = np.array([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)]) / 2
_SHAPE = frozenset({"centre", "size", "yaw", "corners"})
_RULES = frozenset({"is_open", "opens_for", "key", "opening_time", "shuts_after"})


class Solid(Placeable, frozen=True):
    """A box; or, given `corners` within a unit box, a prism that is stretched and turned as that box is."""

    PLACE = IN_PLACE = _SHAPE
    TRAITS: ClassVar[tuple[str, ...]] = ()
    """The fields that are its handle's attributes too."""

    centre: Point = (0, 0, 0)
    size: Point = (1, 1, 1)
    yaw: float = 0.0
    corners: list[Point] | None = None

    @classmethod
    def live(cls, stage: Stage) -> Sequence[Any]:
        """The handles of those that can be edited."""
        raise NotImplementedError

    @classmethod
    def all(cls, stage: Stage) -> Iterator[Self]:
        return (cls(**cls.traits(stage, each), **_shape_of(each.volume)) for each in cls.live(stage))

    @classmethod
    def traits(cls, stage: Stage, found: Any) -> dict[str, Any]:
        """A handle's fields, bar its shape."""
        return {name: getattr(found, name) for name in ("name", *cls.TRAITS)}

    def volume(self) -> navai.Volume:
        if self.corners is None:
            return navai.Volume.box(self.centre, self.size, self.yaw)
        base = self._placed(np.array(self.corners))
        return navai.Volume(base[:, ::2], base[0, 1], base[0, 1] + self.size[1])

    def fills(self, other: navai.Volume) -> bool:
        """Whether that is its volume, but for rounding."""
        own = self.volume()
        gaps = np.linalg.norm(own.outline[:, None] - other.outline, axis=2)
        errors = (
            gaps.min(axis=0).max(),
            gaps.min(axis=1).max(),
            abs(own.bottom - other.bottom),
            abs(own.top - other.top),
        )
        return bool(max(errors) <= TOLERANCE)

    def find(self, stage: Stage) -> Any:
        named = (each for each in reversed(self.live(stage)) if each.name == self.name)
        return next((each for each in named if self.fills(each.volume)), None)

    def current(self, stage: Stage) -> Self | None:
        return None if (found := self.find(stage)) is None else self.but(**self.traits(stage, found))

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        if self.differences(new) & _SHAPE:
            found.move_to(new.volume())

    @property
    def foot(self) -> Floats:
        foot: Floats = self.centre - UP * self.size[1] / 2
        return foot

    @property
    def reach(self) -> float:
        return math.hypot(*self.size[::2]) / 2

    @property
    def heading(self) -> float:
        return self.yaw

    def moved(self, mesh: navai.NavMesh, offset: Floats) -> Self:
        return self.but(centre=point_of(offset + self.centre))

    def turned(self, mesh: navai.NavMesh, degrees: float) -> Self:
        return self.but(yaw=round((self.yaw + degrees + 180) % 360 - 180, 2))

    @property
    def handles(self) -> Sequence[Point]:
        return points_of(self._placed(_SQUARE))

    def reshaped(self, mesh: navai.NavMesh, handle: int, to: Floats) -> Self:
        fixed = self._placed(-_SQUARE[handle])
        span = spun(to - fixed, -self.yaw) * (1, 0, 1)
        centre = fixed + spun(span / 2, self.yaw) + UP * self.size[1] / 2
        return self.but(centre=point_of(centre), size=point_of(np.maximum(abs(span) + UP * self.size[1], THINNEST)))

    def outline(self, sketch: Sketch, colour: Rgba) -> None:
        sketch.prism(self.volume(), colour)

    def _placed(self, corners: Floats) -> Floats:
        return spun(corners * self.size, self.yaw) + self.foot


def _shape_of(volume: navai.Volume) -> dict[str, Any]:
    outline, height = np.insert(volume.outline, 1, 0, axis=1), max(volume.top - volume.bottom, 1e-3)
    sides = np.roll(outline, -1, axis=0) - outline
    if len(sides) == 4 and np.allclose([*(sides[0] + sides[2]), sides[0] @ sides[1]], 0, 0, 1e-6):
        yaw, centre = (yaw_of(sides[0]) + 45) % 90 - 45, tuple(volume.centre.tolist())
        width, _, depth = np.ptp(spun(outline, -yaw), axis=0).round(6).tolist()
        return {"centre": centre, "size": (width, round(height, 6), depth), "yaw": round(yaw, 6) + 0.0}
    size = np.ptp(outline, axis=0) + UP * height
    corners = (outline - volume.centre) * (1, 0, 1) / size
    return {"centre": volume.centre.tolist(), "size": size.tolist(), "corners": corners.tolist()}


class Obstacle(Solid, frozen=True):
    TRAITS = ("see_through",)

    kind: Literal["obstacle"] = "obstacle"
    see_through: bool = False

    @classmethod
    def live(cls, stage: Stage) -> Sequence[Any]:
        return [each for each in stage.world.mesh.obstacles if not each.baked]

    def add(self, stage: Stage) -> None:
        stage.world.mesh.add_obstacle(self.volume(), name=self.name, see_through=self.see_through)


class Area(Solid, frozen=True):
    """Its `cost` is that of all the ground of its name. None leaves that as it is."""

    IN_PLACE = _SHAPE | {"cost"}

    kind: Literal["area"] = "area"
    cost: float | None = None

    @classmethod
    def live(cls, stage: Stage) -> Sequence[Any]:
        return [each for each in stage.world.mesh.area_volumes if not each.baked]

    @classmethod
    def traits(cls, stage: Stage, found: Any) -> dict[str, Any]:
        return {"name": found.name, "cost": stage.world.mesh.area_costs[found.name]}

    def add(self, stage: Stage) -> None:
        stage.world.mesh.add_area(self.name, self.volume(), cost=self.cost)

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        if new.cost is not None and new.cost != self.cost:
            stage.world.mesh.set_area_cost(self.name, new.cost)
        super().alter(stage, found, new)


class Occluder(Solid, frozen=True):
    TRAITS = ("solid",)

    kind: Literal["occluder"] = "occluder"
    solid: bool = False

    @classmethod
    def live(cls, stage: Stage) -> Sequence[Any]:
        return stage.world.occluders

    def add(self, stage: Stage) -> None:
        stage.world.add_occluder(self.volume(), name=self.name, solid=self.solid)


class Door(Solid, frozen=True):
    IN_PLACE = _RULES
    TRAITS = ("see_through", *_RULES)

    kind: Literal["door"] = "door"
    see_through: bool = False
    is_open: bool = False
    opens_for: frozenset[str] = frozenset()
    key: str | None = None
    opening_time: float = 0.5
    shuts_after: float | None = 1.0

    @classmethod
    def live(cls, stage: Stage) -> Sequence[Any]:
        return stage.world.mesh.doors

    @classmethod
    def traits(cls, stage: Stage, found: Any) -> dict[str, Any]:
        return super().traits(stage, found) | {"of_level": found.baked}

    def add(self, stage: Stage) -> None:
        door = stage.world.mesh.add_door(self.volume(), name=self.name, see_through=self.see_through)
        try:
            Door().alter(stage, door, self)
        except navai.NavaiError:
            door.remove()
            raise

    def alter(self, stage: Stage, found: Any, new: Self) -> None:
        for name in sorted(self.differences(new) & _RULES):
            setattr(found, name, getattr(new, name))


class Hazard(Solid, frozen=True):
    """One that lasts for some `seconds` is kept in the stage's scenario too, since the world forgets it."""

    IN_PLACE = frozenset()

    kind: Literal["hazard"] = "hazard"
    damage: float = 0.0
    seconds: float | None = None

    @classmethod
    def live(cls, stage: Stage) -> Sequence[Any]:
        lasting = [each for each in stage.world.hazards if math.isinf(each.time_left)]
        return [*lasting, *(_Timed(entry) for entry in stage.scenario.hazards if entry.seconds is not None)]

    @classmethod
    def traits(cls, stage: Stage, found: Any) -> dict[str, Any]:
        seconds = found.entry.seconds if isinstance(found, _Timed) else None
        return {"name": found.name, "damage": found.damage, "seconds": seconds}

    def find(self, stage: Stage) -> Any:
        return super().find(stage) or self._burning(stage)

    def add(self, stage: Stage) -> None:
        stage.world.add_hazard(volume := self.volume(), self.seconds, damage=self.damage, name=self.name)
        if self.seconds is not None and super().find(stage) is None:
            base = np.insert(volume.outline, 1, volume.bottom, axis=1)
            shape = {"points": base, "height": self.size[1]} if self.corners else self.model_dump(include=set(_SHAPE))
            shape.pop("corners", None)
            entry: Any = shape | self.model_dump(include={"name", "damage", "seconds"})
            stage.scenario.hazards = [*stage.scenario.hazards, entry]

    def remove(self, stage: Stage, found: Any) -> None:
        if isinstance(found, _Timed):
            stage.scenario.hazards = [each for each in stage.scenario.hazards if each is not found.entry]
            found = self._burning(stage)
        if found is not None:
            found.remove()

    def _burning(self, stage: Stage) -> navai.Hazard | None:
        return next((each for each in stage.world.hazards if each.name == self.name and self.fills(each.volume)), None)


class _Timed:
    """A scenario's entry, in place of a hazard that may have burnt out."""

    def __init__(self, entry: Any) -> None:
        self.entry, self.name, self.damage, self.volume = entry, entry.name, entry.damage, entry.volume()
