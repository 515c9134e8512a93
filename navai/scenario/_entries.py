"""The tables of a scenario. As `navai.Settings`, they check each value and answer a wrong name with the right one."""

import reprlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
import pydantic

import navai
from navai._arguments import as_choice, as_name
from navai.scenario._placing import MOST_AGENTS
from navai.scenario._stand_in import StandIn

AUTOMATIC = "auto"
NEVER = "never"
INDIVIDUAL = ("name", "apparent_team", "keys", "holds_position", "leaves_hazards", "overrides")
"""The `values` that say who an agent is."""
BAKED_SUFFIXES = (".nav", ".bin")
_FURTHEST, _LONGEST = 1e9, 1e6


def _numbers(value: Any, shapes: str, *dimensions: int) -> np.ndarray:
    try:
        array = np.asarray(value)
    except ValueError:  # Rows of unequal length.
        array = np.array(None)
    sound = array.dtype.kind in "iuf" and array.ndim in dimensions and array.shape[-1] == 3 and array.size
    if not (sound and (np.abs(array) <= _FURTHEST).all()):
        raise ValueError(f"it should be {shapes}")
    return array


def _point(value: Any) -> Any:
    return _numbers(value, "three numbers, such as [-4, 0, 2.5]", 1).tolist()


def _points(value: Any) -> Any:
    return _numbers(value, "a point, such as [-4, 0, 2.5], or a list of points", 1, 2).reshape(-1, 3).tolist()


def _pause(value: Any) -> Any:
    return (value, value) if isinstance(value, int | float) else value


def _globs(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _name(value: Any) -> str:
    return as_name("it", value)


def _shutting(value: Any) -> Any:
    if value != NEVER and (isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= _LONGEST):
        raise ValueError(f'it should be seconds, or "{NEVER}"')
    return value


def _relations(table: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    for team, row in table.items():
        for other, relation in row.items():
            as_choice(f"{team}.{other}", relation, ("hostile", "neutral", "friendly"))
            if as_name("a team", team) == as_name("a team", other):
                raise ValueError(f"a team is always friendly to itself, so leave out {team}.{other}")
    return table


def _with_values_apart(fields: Any) -> Any:
    if isinstance(fields, Mapping) and (name := next((name for name in INDIVIDUAL if name in fields), None)):
        raise ValueError(f"{name} belongs among its `values`; write values.{name}")
    return fields


Relations = Annotated[dict[str, dict[str, str]], pydantic.AfterValidator(_relations)]
_Name = Annotated[str, pydantic.AfterValidator(_name)]
Point = Annotated[tuple[float, float, float], pydantic.BeforeValidator(_point)]
Points = Annotated[
    list[tuple[float, float, float]],
    pydantic.BeforeValidator(_points),
    pydantic.PlainSerializer(lambda points: list(points[0]) if len(points) == 1 else [list(row) for row in points]),
]
_Pause = Annotated[tuple[pydantic.NonNegativeFloat, pydantic.NonNegativeFloat], pydantic.BeforeValidator(_pause)]
_Globs = Annotated[list[str], pydantic.BeforeValidator(_globs)]


class LoadOptions(navai.Settings):
    """Arguments of `navai.load_level`."""

    scale: float | None = None
    up: Literal["y", "z"] | None = None
    flip: bool = False
    include: _Globs | None = None
    exclude: _Globs | None = None
    bounds: tuple[Point, Point] | None = None
    scene: int | str | None = None
    allow_outside: bool = False
    concave_faces: bool = True


def changes_nothing(options: LoadOptions) -> bool:
    """Whether a level in metres with Y up would load just as it is."""
    plain = LoadOptions(allow_outside=options.allow_outside, concave_faces=options.concave_faces)
    return all(value == getattr(plain, name) or (name, value) in (("scale", 1), ("up", "y")) for name, value in options)


class BakeOptions(navai.Settings):
    """Arguments of `navai.bake`, which checks their ranges: `navai.bake(level, **dict(options))`."""

    model_config = pydantic.ConfigDict(allow_inf_nan=True)

    agent_radius: float = navai.setting(0.4, unit="m", doc="How far the navmesh keeps from walls and ledges.")
    agent_height: float = navai.setting(1.8, unit="m", doc="The headroom that an agent needs.")
    crouch_height: float | None = navai.setting(None, unit="m", doc="The headroom that it needs to crouch through.")
    max_climb: float | None = navai.setting(None, unit="m", doc="The highest step: 0.4, or a Quake map's own.")
    max_slope: float = navai.setting(45.0, unit="degrees", doc="The steepest ground.")
    max_drop: float = navai.setting(0.0, unit="m", doc="Find one-way links down ledges up to this high.")
    max_jump: float = navai.setting(0.0, unit="m", doc="Find links over gaps up to this wide.")
    cell_size: float | None = navai.setting(None, unit="m", doc="A voxel's width. Smaller is finer, and slower.")
    cell_height: float | None = navai.setting(None, unit="m", doc="A voxel's height.")
    tile_size: float | None = navai.setting(None, unit="m", doc="A tile's width.")
    min_island_area: float | None = navai.setting(None, unit="m2", doc="Smaller islands are dropped.")
    mode: Literal["auto", "solo", "tiled"] = navai.setting("auto", doc="One piece, or tiles that rebake quickly.")
    keep_enclosed: bool = navai.setting(False, doc="Whether to keep ground that is inside a solid.")
    reachable_from: Points | None = navai.setting(None, doc="Keep only what can be reached from these points.")
    sizes: dict[str, dict[str, float]] | None = navai.setting(None, doc="Further sizes of agent, by name.")


def chosen_in(options: BakeOptions) -> dict[str, Any]:
    """Those that were given, even as their defaults. For a baked level, the rest are the file's own."""
    usual, given = BakeOptions().model_dump(), options.model_fields_set
    return {name: value for name, value in options.model_dump().items() if name in given or value != usual[name]}


class Group(navai.Settings):
    """One agent, or many that are alike.

    Attributes:
        behaviour: A key of the scenario's `behaviours`, or a class's name. Without one, they stand still.
        count: How many. By default, one for each point of `at`; more than that gather round the points.
        at: A point, or a list of them. Without it, they start on their route, or else where `spawn` says.
        spawn: One of the level's spawn groups. If it has none of that name, they start anywhere away from the player.
        facing: A direction, or one for each.
        patrol: A route's name; or "auto", for the level's routes and posts, and then random loops.
        pause: Seconds at each stop of the patrol, or the shortest and longest.
        external: Whether the host moves them. They then stand exactly `at` their points, on the navmesh or not.
        size_name: One of the bake's `sizes`.
        values: Agents' attributes and columns, set once they have started: one value, or a table by index from 0.
        layout: Which of the seed's random draws places them. By default, the group's index.
    """

    behaviour: str | None = None
    team: str = "npc"
    count: int | None = navai.setting(None, 0, MOST_AGENTS)
    at: Points | None = None
    spawn: str | None = None
    facing: Points | None = None
    patrol: str | None = None
    pause: _Pause = (4.0, 8.0)
    external: bool = False
    size_name: str = "default"
    values: dict[str, Any] = navai.setting({})
    layout: int | None = navai.setting(None, 0, 2**31)

    _apart = pydantic.model_validator(mode="before")(_with_values_apart)

    @property
    def size(self) -> int:
        """How many agents it has."""
        return len(self.at or [None]) if self.count is None else self.count

    @property
    def is_random(self) -> bool:
        """Whether the seed has a say in where they start or walk."""
        return self.size > len(self.at or ()) or self.patrol == AUTOMATIC

    @pydantic.model_validator(mode="after")
    def _fits(self) -> Self:
        if self.external and self.patrol is not None:
            raise ValueError("the host moves an external agent, so it cannot have a `patrol`")
        if self.at and self.spawn is not None:
            raise ValueError("give `at` or `spawn`, not both")
        if self.facing and len(self.facing) not in (1, self.size):
            raise ValueError(f"facing has {len(self.facing)} directions for {self.size} agents; give one, or one each")
        return self


class Player(StandIn.Settings):
    """The stand-in player: the settings of `StandIn`, and where it starts. By default, that is as `Placer` says."""

    at: Point | None = None
    facing: Point | None = None
    team: str = "player"
    route: str | None = None
    pause: _Pause = (0.0, 0.0)
    values: dict[str, Any] = navai.setting({})

    _apart = pydantic.model_validator(mode="before")(_with_values_apart)

    @pydantic.model_validator(mode="after")
    def _fits(self) -> Self:
        if self.moves == "route" and self.route is None:
            raise ValueError('moves = "route" needs the name of a `route`')
        return self


class RouteEntry(navai.Settings):
    """A loop, and the indices of the points at which to pause."""

    points: Points
    stops: list[int] = navai.setting([])

    @pydantic.model_validator(mode="after")
    def _fits(self) -> Self:
        if any(not 0 <= stop < len(self.points) for stop in self.stops):
            raise ValueError(f"stops must be from 0 to {len(self.points) - 1}, not {reprlib.repr(self.stops)}")
        return self

    def route(self) -> navai.Route:
        """What `patrol` takes."""
        return navai.Route(np.array(self.points), np.isin(np.arange(len(self.points)), self.stops))


class Shape(navai.Settings):
    """A box, by `centre`, `size` and `yaw`; or the upright hull round `points`, which reaches `height` above them."""

    centre: Point | None = None
    size: Point | None = None
    yaw: float = 0.0
    points: Points | None = None
    height: float = 0.0

    @pydantic.model_validator(mode="after")
    def _fits(self) -> Self:
        self.volume()
        return self

    def volume(self) -> navai.Volume:
        """The space that it fills."""
        if self.centre and self.size and not (self.points or self.height):
            return navai.Volume.box(self.centre, self.size, self.yaw)
        if self.points and not (self.centre or self.size or self.yaw):
            return navai.Volume.convex(self.points, self.height)
        raise ValueError("a shape needs either `centre` and `size`, or `points` and `height`")


class ObstacleEntry(Shape):
    """Arguments of `add_obstacle`."""

    name: str = "obstacle"
    see_through: bool = False


class AreaEntry(Shape):
    """Arguments of `add_area`."""

    name: str


class DoorRules(navai.Settings):
    """Attributes of a `Door`. One that is None is left as it comes; a `key` of "" is no key."""

    opens_for: Annotated[list[_Name], pydantic.BeforeValidator(_globs)] | None = None
    key: str | None = None
    opening_time: float | None = navai.setting(None, 0, _LONGEST)
    shuts_after: Annotated[float | Literal["never"], pydantic.BeforeValidator(_shutting)] | None = None


class DoorChange(DoorRules):
    """What differs for a door that is there already."""

    is_open: bool | None = None


def _door_state(value: Any) -> Any:
    if isinstance(value, Mapping):
        return DoorChange(**value)
    if not (isinstance(value, DoorChange) or value in ("open", "shut")):
        raise ValueError("it should be 'open' or 'shut', or a table such as { key = 'vault' }")
    return value


DoorState = Annotated[Literal["open", "shut"] | DoorChange, pydantic.BeforeValidator(_door_state)]


class DoorEntry(DoorRules, Shape):
    """Arguments of `add_door`, and who opens it."""

    name: str = "door"
    is_open: bool = False
    see_through: bool = False


class OccluderEntry(Shape):
    """Arguments of `add_occluder`."""

    name: str = "occluder"
    solid: bool = False


class HazardEntry(Shape):
    """Arguments of `add_hazard`."""

    name: _Name = "hazard"
    seconds: float | None = navai.setting(None, 0, _LONGEST)
    damage: float = navai.setting(0.0, 0, 1e12)


class StationEntry(navai.Settings):
    """Arguments of `add_station`."""

    name: _Name
    places: Points
    duration: _Pause = (5.0, 5.0)
    facing: Points | None = None
    queue: Points | None = None
    activity: _Name | None = None

    @pydantic.model_validator(mode="after")
    def _fits(self) -> Self:
        if not self.duration[0] <= self.duration[1] <= _LONGEST:
            raise ValueError(f"duration must be the shortest and then the longest, up to {_LONGEST:,.0f} seconds")
        if self.facing and len(self.facing) not in (1, len(self.places)):
            raise ValueError(
                f"facing has {len(self.facing)} directions for {len(self.places)} places; give one, or one each"
            )
        return self


class LinkEntry(navai.Settings):
    """Arguments of `add_link`, and whether it is switched on."""

    name: str = "link"
    start: Point
    end: Point
    bidirectional: bool = True
    cost: float | None = None
    duration: float | None = None
    area: str = "ground"
    single_file: bool = False
    enabled: bool = True


class Removed(navai.Settings):
    """The names of things that came with the level's file, and are taken away."""

    obstacles: list[str] = navai.setting([])
    areas: list[str] = navai.setting([])
    links: list[str] = navai.setting([])
    doors: list[str] = navai.setting([])
    stations: list[str] = navai.setting([])
    hazards: list[str] = navai.setting([])


class Edits(navai.Settings):
    """The fields of a scenario that change its navmesh."""

    obstacles: list[ObstacleEntry] = navai.setting([])
    areas: list[AreaEntry] = navai.setting([])
    added_doors: list[DoorEntry] = navai.setting([])
    links: list[LinkEntry] = navai.setting([])
    doors: dict[str, DoorState] = navai.setting({})
    level_links: dict[str, Literal["on", "off"]] = navai.setting({})
    area_costs: dict[str, float] = navai.setting({})
    removed: Removed = Removed()


def rounded(values: Any) -> Any:
    """Numbers or arrays to the millimetre, as plain Python."""
    return (np.round(values, 3) + 0.0).tolist()
