"""What has been placed on a navmesh, as plain records that can be copied, compared and stored."""

import hashlib
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import Any, Literal, Self

import numpy as np

from navai._arguments import as_choice, as_flag, as_integer, as_name, as_number, as_point
from navai._errors import ArgumentError
from navai._native import core
from navai.level import Level, Volume
from navai.level._markup import DEFAULT_AREA
from navai.level._tag_syntax import DOOR_RULES
from navai.navmesh._pieces import GeometryEdits

Point = tuple[float, float, float]
_MOST_IDS = 2**31 - 1


def as_area_cost(name: str, value: object) -> float:
    """A multiple of the distance walked."""
    return as_number(name, value, least=0.01, most=1e4)


def point_tuple(name: str, value: Any) -> Point:
    """A point that can be compared and stored."""
    x, y, z = as_point(name, value).tolist()
    return x, y, z


def as_names(name: str, value: Any) -> tuple[str, ...]:
    """A name, several or None, in order."""
    names = () if value is None else [value] if isinstance(value, str) or not np.iterable(value) else value
    return tuple(sorted({as_name(f"each of {name}", each) for each in names}))


def _as_seconds(name: str, value: object) -> float:
    return as_number(name, value, least=0, most=1e6)


def _or_none(check: Callable[[str, Any], Any]) -> Callable[[str, Any], Any]:
    return lambda name, value: None if value is None else check(name, value)


# What doors and hazards have besides a shape, and the check of each.
TRAITS: dict[str, Callable[[str, Any], Any]] = {
    "opens_for": as_names,
    "key": _or_none(as_name),
    "opening_time": _as_seconds,
    "shuts_after": _or_none(_as_seconds),
    "lasts": _or_none(_as_seconds),
    "damage": lambda name, value: as_number(name, value, least=0, most=1e12),
}


def checked_traits(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of some values that are `TRAITS`."""
    return {name: check(name, values[name]) for name, check in TRAITS.items() if name in values}


@dataclass(frozen=True, eq=False)
class Shape:
    """An obstacle, door, hazard or area's volume. It is replaced, never changed, so identity tells what has moved.

    A hazard is numbered and cut as a door is, and is always open.
    """

    kind: Literal["area", "door", "hazard", "obstacle"]
    name: str  # For an area, the area's.
    volume: Volume
    see_through: bool = True
    door: int = 0  # A door's number.
    baked: bool = False  # It came with the level, and is already in the baked tiles.
    birth: int = 0  # A hash of how it was first placed. A restore lets an id be given again; this tells the two apart.
    in_voxels: bool = False  # It is from a version 1 snapshot, whose routes name the polygons of a rebake with it.
    opens_for: tuple[str, ...] = ()  # From here on, see `TRAITS`.
    key: str | None = None
    opening_time: float = 0.5
    shuts_after: float | None = 1.0
    lasts: float | None = None
    damage: float = 0.0

    def admits(self, team: str, keys: Container[str]) -> bool:
        """Whether an agent can open it. With both teams and a key, it asks for both."""
        if self.key is None:
            return team in self.opens_for
        return self.key in keys and (team in self.opens_for or not self.opens_for)

    def record(self) -> dict[str, Any]:
        """Its stored form. That of a version 1 shape stays as it was, since recordings hold its hash."""
        fields = {**vars(self), "volume": [self.volume.outline.tolist(), self.volume.bottom, self.volume.top]}
        for name in TRAITS:
            if (value := fields.pop(name)) != getattr(Shape, name):
                fields[name] = list(value) if isinstance(value, tuple) else value
        if not fields.pop("in_voxels") and not self.baked:
            return fields
        return {name: value for name, value in fields.items() if name != "birth"}

    @classmethod
    def from_record(cls, fields: dict[str, Any]) -> Self:
        """Checks a stored form."""
        outline, bottom, top = fields["volume"]
        baked = as_flag("baked", fields["baked"])
        as_choice("a shape's kind", fields["kind"], ("area", "door", "hazard", "obstacle"))
        return cls(
            fields["kind"],
            as_name("a shape's name", fields["name"]),
            Volume(np.array(outline), bottom, top),
            as_flag("see_through", fields["see_through"]),
            as_integer("a door's number", fields["door"], 0, _MOST_IDS),
            baked,
            as_integer("birth", fields.get("birth", 0), 0, 2**48),
            in_voxels=not baked and "birth" not in fields,
            **checked_traits(fields),
        )

    def newly_placed(self) -> Self:
        """The same, with its `birth`."""
        digest = hashlib.blake2b(repr(self.record()).encode(), digest_size=6).digest()
        return replace(self, birth=int.from_bytes(digest, "little"))


@dataclass(frozen=True)
class LinkRecord:
    """A link. None for `cost` means its length, and for `duration` the time that the agent takes to walk that."""

    name: str
    start: Point
    end: Point
    bidirectional: bool = True
    cost: float | None = None
    duration: float | None = None
    area: str = DEFAULT_AREA
    single_file: bool = False

    @classmethod
    def checked(cls, **fields: Any) -> Self:
        """One made from a user's or a file's values."""
        raw = cls(**fields)
        return cls(
            as_name("name", raw.name),
            point_tuple("start", raw.start),
            point_tuple("end", raw.end),
            as_flag("bidirectional", raw.bidirectional),
            None if raw.cost is None else as_number("cost", raw.cost, least=0, most=1e9),
            None if raw.duration is None else as_number("duration", raw.duration, least=0, most=1e6),
            as_name("area", raw.area),
            as_flag("single_file", raw.single_file),
        )


def shape_row(number: int, shape: Shape) -> list[Any]:
    """How contents store a shape."""
    return [number, shape.record()]


def link_row(number: int, link: LinkRecord) -> list[Any]:
    """How contents store a link."""
    return [number, {**vars(link), "start": list(link.start), "end": list(link.end)}]


@dataclass
class Contents:
    """Areas, shapes, links and geometry. With the first tiles, they settle everything about a navmesh."""

    area_costs: dict[str, float] = field(default_factory=lambda: {DEFAULT_AREA: 1.0})
    shapes: dict[int, Shape] = field(default_factory=dict)
    links: dict[int, LinkRecord] = field(default_factory=dict)
    shut_doors: list[bool] = field(default_factory=list)  # By door number.
    disabled_links: set[int] = field(default_factory=set)
    next_id: int = 0
    spare_doors: list[int] = field(default_factory=list)  # Numbers that no polygon has any more.
    geometry: GeometryEdits = field(default_factory=GeometryEdits)

    @classmethod
    def of_level(cls, level: Level) -> Self:
        """What a level's markup places."""
        markup = level._markup
        contents = cls(dict(markup.area_costs))
        for marked in markup.volumes:
            assert marked.volume
            barred = marked.tags.get("unwalkable")
            name = marked.name if barred else marked.tags["area"]
            contents.add_shape(Shape("obstacle" if barred else "area", name, marked.volume, baked=True))
        for marked in markup.doors:
            assert marked.volume
            door = Shape("door", marked.name, marked.volume, marked.tags.get("see_through", False), baked=True)
            rules = checked_traits({name: marked.tags[name] for name in DOOR_RULES if name in marked.tags})
            contents.add_door(replace(door, **rules), marked.tags.get("open", False))
        for marked in markup.links:
            assert marked.ends
            given = {key: marked.tags[key] for key in ("cost", "duration", "area", "single_file") if key in marked.tags}
            start, end = marked.ends
            two_way = not marked.tags.get("one_way")
            contents.add_link(
                LinkRecord.checked(name=marked.name, start=start, end=end, bidirectional=two_way, **given)
            )
        return contents

    def add_area(self, name: str) -> None:
        """Make sure that an area exists."""
        if name not in self.area_costs and len(self.area_costs) == core.AREA_LIMIT:
            raise ArgumentError(f"area {name!r} cannot be added: a navmesh holds {core.AREA_LIMIT} areas")
        self.area_costs.setdefault(name, 1.0)

    def add_shape(self, shape: Shape) -> int:
        """Returns its id."""
        self._check_room()
        if shape.kind == "area":
            self.add_area(shape.name)
        self.next_id += 1
        self.shapes[self.next_id] = shape if shape.baked else shape.newly_placed()
        return self.next_id

    def add_door(self, shape: Shape, is_open: bool) -> int:
        """Returns its id."""
        door = self.spare_doors[-1] if self.spare_doors else len(self.shut_doors)
        number = self.add_shape(replace(shape, door=door))
        self.shut_doors[door : door + 1] = [not is_open]
        del self.spare_doors[-1:]
        return number

    def remove_shape(self, number: int) -> None:
        """A door that came with the level stays in the tiles, open for good."""
        shape = self.shapes.pop(number)
        if shape.kind in ("door", "hazard"):
            self.shut_doors[shape.door] = False
            self.spare_doors += [] if shape.baked else [shape.door]

    def add_link(self, link: LinkRecord) -> int:
        """Returns its id."""
        self._check_room()
        self.add_area(link.area)
        self.next_id += 1
        self.links[self.next_id] = link
        return self.next_id

    def new_id(self) -> int:
        """One for a piece of geometry."""
        self._check_room()
        self.next_id += 1
        return self.next_id

    def ids(self) -> set[int]:
        """Those of its shapes, links and pieces."""
        return {*self.shapes, *self.links, *self.geometry.pieces}

    def _check_room(self) -> None:
        if self.next_id == _MOST_IDS:
            raise ArgumentError(f"a navmesh gives out {_MOST_IDS:,} ids, and none is left; bake it again")

    def door_shape(self, door: int) -> Shape:
        """The door with this number."""
        return next(shape for shape in self.shapes.values() if shape.kind == "door" and shape.door == door)

    def copy(self) -> "Contents":
        """One that later edits leave as it is."""
        return Contents(
            dict(self.area_costs),
            dict(self.shapes),
            dict(self.links),
            list(self.shut_doors),
            set(self.disabled_links),
            self.next_id,
            list(self.spare_doors),
            self.geometry,
        )

    def may_offer_more_than(self, earlier: "Contents") -> bool:
        """Whether any route might be bettered: a door or a link has opened, an obstacle has gone, or areas differ."""

        def areas(contents: Contents) -> object:
            return contents.area_costs, [shape.record() for shape in contents.shapes.values() if shape.kind == "area"]

        def has_changed(before: Shape, now: Shape | None) -> bool:
            """By its values, since a snapshot cannot tell that a shape has been put back just where it was."""
            return now is not before and (now is None or now.record() != before.record())

        opened = any(before and not now for before, now in zip(earlier.shut_doors, self.shut_doors, strict=False))
        linked = self.links.keys() - self.disabled_links - (earlier.links.keys() - earlier.disabled_links)
        cleared = any(
            shape.kind in ("obstacle", "hazard") and has_changed(shape, self.shapes.get(number))
            for number, shape in earlier.shapes.items()
        )
        return opened or cleared or bool(linked) or areas(self) != areas(earlier)

    def record(self) -> dict[str, Any]:
        """Its stored form."""
        return self.record_with([*starmap(shape_row, self.shapes.items())], [*starmap(link_row, self.links.items())])

    def record_with(self, shapes: list[Any], links: list[Any]) -> dict[str, Any]:
        """Its stored form, given the rows of its shapes and of its links."""
        record: dict[str, Any] = {
            "area_costs": [list(each) for each in self.area_costs.items()],
            "shapes": shapes,
            "links": links,
            "shut_doors": list(self.shut_doors),
            "disabled_links": sorted(self.disabled_links),
            "next_id": self.next_id,
        }
        record |= {"spare_doors": list(self.spare_doors)} if self.spare_doors else {}
        return record | ({"geometry": self.geometry.record()} if self.geometry else {})

    @classmethod
    def from_record(cls, record: dict[str, Any], like: "Contents | None" = None) -> Self:
        """Checks a stored form. Shapes that `like` already has are reused, which spares their tiles."""
        last = as_integer("next_id", record["next_id"], 0, _MOST_IDS)
        contents = cls({}, shut_doors=[as_flag("a door's state", shut) for shut in record["shut_doors"]], next_id=last)
        for name, cost in record["area_costs"]:
            contents.add_area(as_name("an area's name", name))
            contents.area_costs[name] = as_area_cost("an area's cost", cost)
        for number, fields in record["shapes"]:
            shape = like.shapes.get(number) if like else None
            if shape is None or shape.record() != fields:
                shape = Shape.from_record(fields)
            if shape.kind == "area":
                as_choice("a volume's area", shape.name, contents.area_costs)
            contents.shapes[as_integer("an id", number, 1, last)] = shape
        for number, fields in record["links"]:
            link = contents.links[as_integer("an id", number, 1, last)] = LinkRecord.checked(**fields)
            as_choice("a link's area", link.area, contents.area_costs)
        contents.disabled_links = set(record["disabled_links"]) & contents.links.keys()
        if next(iter(contents.area_costs), None) != DEFAULT_AREA:
            raise ArgumentError(f"the first area must be {DEFAULT_AREA!r}")
        if "geometry" in record:
            known = (like or contents).geometry
            contents.geometry = GeometryEdits.from_record(record["geometry"], last, contents.area_costs, known)
        if len(contents.ids()) < len(record["shapes"]) + len(record["links"]) + len(contents.geometry.pieces):
            raise ArgumentError("an id is used twice")
        shut, placed = contents.shut_doors, contents.shapes.values()
        contents.spare_doors = [as_integer("a door", door, 0, len(shut) - 1) for door in record.get("spare_doors", [])]
        doors = [shape.door for shape in placed if shape.kind == "door"]
        numbers = [*doors, *contents.spare_doors, *(shape.door for shape in placed if shape.kind == "hazard")]
        if (
            len(set(numbers)) < len(numbers)
            or max(numbers, default=-1) >= len(shut)
            or sum(shut) != sum(shut[door] for door in doors)
        ):
            raise ArgumentError("the doors and their states do not match one to one")
        return contents
