"""The compiled core. Points are float64 in world space. A `snap` of -1 means the usual distance."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float64]
_Integers: TypeAlias = NDArray[np.int32]
_Booleans: TypeAlias = NDArray[np.bool_]
_Bytes: TypeAlias = NDArray[np.uint8]
_Point: TypeAlias = Sequence[float] | _Floats
_Path: TypeAlias = tuple[int, float, _Floats, _Integers | None]
_Shapes: TypeAlias = tuple[_Floats, _Integers]  # Corners (n, 2 or 3, 3), and the row that each shape came from.
_Tiles: TypeAlias = Sequence[tuple[int, int]]

AREA_LIMIT: int
BLOCKS_BODIES: int
BLOCKS_RAYS: int
BLOCKS_SIGHT: int
UNWALKABLE_AREA: int

class GeometryTree:
    def __init__(self, origin: _Point, vertices: _Floats, triangles: _Integers, blocks: _Bytes, /) -> None: ...
    def overlapping(self, low: _Point, high: _Point, kinds: int, /) -> _Integers: ...

class Brushes:
    def __init__(self, normals: _Floats, distances: _Floats, face_counts: _Integers, reach: float, /) -> None: ...
    def faces(self) -> tuple[_Floats, _Integers]:
        """The faces' corners end to end, and how many each has."""
    def surface(
        self, groups: _Integers, fixed: _Booleans, covers: _Booleans, starts: _Floats, markers: _Floats, budget: int, /
    ) -> tuple[_Floats, _Integers, _Integers, _Bytes]:
        """Corners and counts of what is neither buried nor outside; the face of each, and whether it is covered."""

class Prism:
    def __init__(self, origin: _Point, outline: _Floats, bottom: float, top: float, /) -> None: ...

class Scene:
    def __init__(self, level: GeometryTree, prisms: Sequence[Prism], blocks: Sequence[int], /) -> None: ...
    def cast_rays(
        self, origins: _Floats, directions: _Floats, reaches: _Floats, kinds: int, threads: int, /
    ) -> tuple[_Floats, _Floats, _Floats, _Integers, _Integers]:
        """Distances, points, normals, triangles and prisms."""
    def clear_lines(self, starts: _Floats, ends: _Floats, kinds: int, threads: int, /) -> _Booleans: ...

class TileLayout:
    def __init__(
        self, x: float, z: float, tile_size: float, radius: float, height: float, climb: float, cell: float, /
    ) -> None: ...

class Surface:
    @staticmethod
    def from_arrays(
        origin: _Point,
        layout: TileLayout,
        tiles: _Integers,
        vertices: NDArray[np.float32],
        polygons: _Integers,
        planes: NDArray[np.float32],
        corners: _Integers,
        triangles: NDArray[np.float32],
        level: GeometryTree | None,
        more_doors: Sequence[Sequence[int]] = (),
        snap: bool = True,
    ) -> Surface:
        """`more_doors` pairs a polygon with each door after its first. `snap` moves vertices onto nearby borders."""
    @property
    def polygon_count(self) -> int: ...
    def tile_coordinates(self) -> list[tuple[int, int]]: ...
    def to_arrays(self) -> dict[str, NDArray[Any]]: ...
    def triangulate(self) -> tuple[_Floats, _Integers]:
        """Corners (n, 3, 3), and each triangle's polygon."""
    def describe_polygons(self) -> dict[str, NDArray[Any]]:
        """The arrays size, area, door (the first, or -1), tile and enclosed."""
    def doors_over(self, polygon: int, /) -> list[int]: ...
    def cut(self, current: Surface, changed: _Tiles, stamps: Sequence[Stamp], threads: int, /) -> Surface:
        """`current`, with the changed tiles as they are in this surface and then cut."""
    def describe_edges(self) -> tuple[_Floats, _Integers, _Integers]:
        """Ends (n, 2, 3), each edge's polygon, and the polygon beyond or -1."""
    def with_only(self, keep: _Bytes, /) -> Surface: ...

class Network:
    def __init__(
        self,
        surface: Surface,
        starts: _Floats,
        ends: _Floats,
        measures: _Floats,
        traits: _Integers,
        unedited: Network | None,
    ) -> None: ...
    def attachment(self, link: int, /) -> tuple[bool, bool]: ...
    def prepare(self, threads: int, /) -> None: ...

def detour_tile_set(
    network: Network, polygon_flags: NDArray[np.uint16], link_flags: NDArray[np.uint16], /
) -> dict[str, Any]:
    """An MSET file's content; ground and links, as (reference, index) rows; lost_joins and lost_links."""

class StampKind(Enum):
    AREA = 0
    DOOR = 1
    OBSTACLE = 2

class Stamp:
    def __init__(self, kind: StampKind, number: int, prism: Prism, /) -> None: ...

class Baker:
    def __init__(
        self,
        level: GeometryTree,
        areas: _Bytes,
        layout: TileLayout,
        cell_height: float,
        floor: float,
        max_slope: float,
        tile_cells: int,
        radius_cells: int,
        height_cells: int,
        climb_cells: int,
        /,
    ) -> None: ...
    @property
    def tiles_done(self) -> int: ...
    def cancel(self) -> None: ...
    def bake(self, tiles: _Tiles, stamps: Sequence[Stamp], threads: int, /) -> Surface: ...
    def surroundings(self, tile: tuple[int, int], /) -> list[float]:
        """The lowest x and z, then the highest, of the space whose triangles shape a tile."""
    def join(self, parts: Sequence[Surface], threads: int, /) -> Surface: ...
    def rebake(
        self,
        unedited: Surface,
        current: Surface,
        changed: _Tiles,
        restored: _Tiles,
        stamps: Sequence[Stamp],
        threads: int,
        /,
    ) -> Surface: ...

class FilteredGraph:
    def __init__(
        self, network: Network, area_costs: Sequence[float], shut_doors: Sequence[int], disabled_links: Sequence[int], /
    ) -> None: ...
    def nearest(
        self, points: _Floats, reach: float, reachable_from: _Point | None, threads: int
    ) -> tuple[_Floats, _Integers]:
        """Points and polygons."""
    def locate(self, points: _Floats, snap: float, threads: int, /) -> tuple[_Integers, _Integers]:
        """Polygons and islands."""
    def polygon_islands(self) -> _Integers: ...
    def polygons_in_reach(self, points: _Floats, /) -> _Booleans: ...
    def reachable(self, starts: _Floats, goals: _Floats, snap: float, threads: int, /) -> _Booleans: ...
    def walk(self, starts: _Floats, goals: _Floats, snap: float, threads: int, /) -> tuple[_Booleans, _Floats]: ...
    def slide(self, starts: _Floats, goals: _Floats, snap: float, threads: int, /) -> _Floats: ...
    def drape(self, starts: _Floats, ends: _Floats, /) -> _Shapes: ...
    def nearest_walls(
        self, points: _Floats, limit: float, snap: float, threads: int, /
    ) -> tuple[_Floats, _Floats, _Floats]: ...
    def random_points(
        self, count: int, seed: int, reachable_from: _Point | None, centre: _Point, radius: float, threads: int
    ) -> _Floats: ...
    def spread(self, centre: _Point, radius: float, spacing: float, /) -> _Floats: ...
    def find_path(
        self, start: object, goal: object, snap: float, exact: bool, follow_ground: bool, threads: int, /
    ) -> _Path: ...
    def find_paths(
        self, starts: _Floats, goals: _Floats, snap: float, exact: bool, follow_ground: bool, threads: int, /
    ) -> tuple[NDArray[np.int8], _Floats, NDArray[np.int64], _Floats, _Integers]: ...
    def find_path_to_nearest(
        self, start: _Point, goals: _Floats, snap: float, follow_ground: bool, threads: int, /
    ) -> tuple[int, _Path]: ...
    def distances(self, start: _Point, goals: _Floats, limit: float, snap: float, threads: int, /) -> _Floats: ...

BODY_FIELDS: list[tuple[str, str, int]]
BODY_SIZE: int
TRACK_FIELDS: list[tuple[str, str, int]]
TRACK_SIZE: int
TRACK_LIMIT: int
NEIGHBOUR_LIMIT: int
VISION_LENGTH: int
CROWDING_SHARE: float

class Crowd:
    def __init__(self, graphs: Sequence[FilteredGraph], /) -> None: ...
    def change_mesh(self, bodies: _Bytes, graphs: Sequence[FilteredGraph], improved: bool, threads: int, /) -> None: ...
    def place(self, bodies: _Bytes, slots: _Integers, points: _Floats, anywhere: bool, threads: int, /) -> int: ...
    def correct(self, bodies: _Bytes, slots: _Integers, points: _Floats, /) -> None: ...
    def give_orders(
        self, bodies: _Bytes, slots: _Integers, kind: int, goals: _Floats, targets: _Integers, brakes: bool, /
    ) -> None: ...
    def finish_links(self, bodies: _Bytes, slots: _Integers, /) -> None: ...
    def plan(self, bodies: _Bytes, work: int, threads: int, /) -> None: ...
    def move(self, bodies: _Bytes, times: Sequence[float], dt: float, threads: int, /) -> _Integers | None: ...
    def route_segments(self, bodies: _Bytes, slots: _Integers, /) -> _Shapes: ...
    def save(self, count: int, /) -> tuple[_Integers, NDArray[np.uint32], _Bytes, int]: ...
    def restore(
        self, bodies: _Bytes, lengths: _Integers, portals: NDArray[np.uint32], searches: _Bytes, next_slot: int, /
    ) -> None: ...

_Singles: TypeAlias = NDArray[np.float32]

UNKNOWN_SOURCE: int

class Acoustics:
    def __init__(self, network: Network, shut_doors: Sequence[int], /) -> None: ...
    def earshot(
        self,
        scene: Scene,
        bodies: _Bytes,
        slots: _Integers,
        sources: _Floats,
        radii: _Floats,
        through_door: float,
        threads: int,
        /,
    ) -> tuple[_Integers, _Floats]:
        """Rows of a sound's index and a listener's slot, and their distances."""

def gather_points(column: _Floats | _Singles, slots: NDArray[np.integer[Any]], /) -> _Floats: ...
def agents_near(bodies: _Bytes, points: _Floats, radius: float, /) -> _Integers: ...
def take_reports(
    memories: _Bytes,
    slots: _Integers,
    positions: _Floats,
    targets: _Integers,
    least: _Floats,
    ally_is_nearer: NDArray[np.bool_],
    rise: float,
    most_suspicion: float,
    now: float,
    /,
) -> None: ...
def sense(
    scene: Scene,
    acoustics: Acoustics,
    bodies: _Bytes,
    memories: _Bytes,
    clues: _Bytes,
    slots: _Integers,
    anatomy: _Singles,
    vision: _Singles,
    hearing: _Singles,
    now: float,
    threads: int,
    clear: _Integers | None,
    /,
) -> _Integers: ...
def sight_lines(
    scene: Scene,
    acoustics: Acoustics,
    bodies: _Bytes,
    memories: _Bytes,
    clues: _Bytes,
    slots: _Integers,
    anatomy: _Singles,
    vision: _Singles,
    hearing: _Singles,
    now: float,
    threads: int,
    /,
) -> tuple[_Integers, _Shapes]: ...
def sightings(
    scene: Scene,
    bodies: _Bytes,
    memories: _Bytes,
    observers: _Integers,
    targets: _Integers,
    anatomy: _Singles,
    vision: _Singles,
    threads: int,
    /,
) -> _Booleans: ...
def visible_ground(
    scene: Scene,
    surface: Surface,
    bodies: _Bytes,
    memories: _Bytes,
    observers: _Integers,
    anatomy: _Singles,
    visions: _Singles,
    height: float,
    stance: int,
    threads: int,
    /,
) -> tuple[_Shapes, _Shapes]:
    """Triangles, and their outline."""

def clear_shots(
    scene: Scene, bodies: _Bytes, shooters: _Integers, targets: _Integers, anatomy: _Singles, threads: int, /
) -> _Booleans:
    """For each pair, whether the chest is open to a shot, and whether the chest or the head is."""

def nearest_enemies(scene: Scene, bodies: _Bytes, slots: _Integers, threads: int, /) -> _Integers: ...
def neighbours(
    scene: Scene, bodies: _Bytes, slots: _Integers, among: _Integers, radius: float, most: int, threads: int, /
) -> _Integers: ...
def cast_shots(
    scene: Scene,
    bodies: _Bytes,
    stance_heights: list[float],
    origins: _Floats,
    directions: _Floats,
    reaches: _Floats,
    radii: _Floats,
    spared_teams: _Integers,
    spared_ids: _Integers,
    kinds: int,
    every: bool,
    threads: int,
    /,
) -> tuple[_Integers, _Floats, _Floats, _Integers, _Integers, _Integers]: ...
