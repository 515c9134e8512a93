"""Where everything in a heist is: as the level marks it, or else placed round the player's start."""

import copy
import functools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import navai
from navai.demos._stealth.visitors import BENCH, PAINTING
from navai.demos._stealth.watchers import CAMERA_SIZE, SecurityCamera
from navai.demos.kit import Scene, facing_of, number_of, with_role
from navai.demos.kit.vectors import UP, Vector, angles_of, direction_of, flat, length, unit
from navai.scenario import Post

_SITE = 42.0  # Metres of walking from the start within which things are placed.
_SAFE_START = 14.0  # No guard or camera is placed nearer to the start than this, if there is room.
_AREA_A_GUARD, _MOST_GUARDS, _BEAT = 350.0, 4, 22.0
_TITLES = ("Composition in Red", "Harbour at Noon", "Three Windows")
_EASEL_HEIGHT, _POLE_HEIGHT, _DESK_HEIGHT, _SEAT_HEIGHT = 1.4, 2.6, 1.0, 0.45
_SAFE_HEIGHT, _CORDON = 1.1, 4.0  # Of a safe's middle; and metres round it that are private.
_AREA_AN_EXHIBIT, _MOST_EXHIBITS = 120.0, 6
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


@functools.lru_cache(maxsize=1)
def blueprint_of(mesh: navai.NavMesh) -> navai.NavMesh:
    """The building as the crew's plans show it: a navmesh with every door open and no links, which never changes."""
    blueprint = copy.deepcopy(mesh) if mesh.doors or mesh.links else mesh
    for door in blueprint.doors:
        door.is_open = True
    for link in blueprint.links:
        link.enabled = False
    return blueprint


class HeistLayout:
    """The job.

    Attributes:
        van: The middle of the ground on which a bag is safe, and `van_radius` its size.
        has_van: Whether the level shows a van there.
        gates: Where the police arrive and visitors leave, shape (n, 3).
        keeper: The post of the guard who has the keycard, if the level names one.
        stations: The arguments of `add_station` for each painting and bench that visitors use.
        exhibits: Paintings on easels that have been placed only for them to look at; and `benches` likewise.
        no_drops: A filter that keeps guards out of links in the area "drop", if there are any.
        lamps: Lights for paintings that have been placed.
    """

    def __init__(self, scene: Scene) -> None:
        mesh, placer, random = scene.world.mesh, scene.placer, scene.world.random
        self.blueprint, self._level = blueprint_of(mesh), mesh.level
        self._mesh, self._placer, self._random, self._taken = mesh, placer, random, [placer.start]
        self.no_drops = navai.AreaFilter(forbid={link.area for link in mesh.links} & {"drop"})
        zones = [node for _, node in with_role(mesh.level, "drop_zone")]
        self.has_van = bool(zones)
        self.van = self._ground_by(zones[0].position) if zones else placer.start
        self.van_radius = max(number_of(zones[0], "radius", 2), 1.0) if zones else 2.0
        self.artworks = self._marked_artworks() or [self._placed_artwork(title) for title in _TITLES]
        self.strongrooms = [self._strongroom(door) for door in mesh.doors if door.key] or self._placed_safe()
        cameras, marked = scene.placed[scene.placed.has_behaviour(SecurityCamera)], self._marked_mounts()
        self.mounts = [self._mount_of(camera, marked) for camera in cameras] or marked or self._placed_mounts()
        self.console = self._console()
        self.private = self._marked_rooms() or self._cordons()
        self.exhibits: list[Fixture] = []
        self.benches: list[Fixture] = []
        self.stations = self._marked_stations() or self._placed_stations()
        self.keeper: Post | None = None
        self.posts = self._marked_posts() or self._placed_posts()
        gates = [self._ground_by(mark.position) for mark in placer.marked("reinforcements")]
        self.gates = np.array(gates) if gates else self._placed_gates()
        self.lamps = [_lamp_for(each) for each in (*self.artworks, *self.exhibits) if each.node is None]

    def in_van(self, point: Vector) -> bool:
        """Whether a point is on the ground where a bag is safe."""
        return length(flat(point - self.van)) < self.van_radius and bool(abs(point[1] - self.van[1]) < 2)

    def is_private(self, feet: Vector) -> NDArray[np.bool_]:
        """Whether each of some places, of shape (n, 3), is."""
        inside = [room.volume.contains(feet + 1.3 * UP) for room in self.private]
        return np.asarray(np.reshape(inside, (-1, len(feet))).any(axis=0), np.bool_)

    def huddle(self, place: Vector, count: int) -> Vector:
        """Where some people can stand together."""
        angles = math.tau * np.arange(count) / count
        ends = self._mesh.slide_points(place, place + np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=1))
        return np.where(np.isnan(ends), place, ends)

    def _ground_by(self, point: Vector) -> Vector:
        return self.blueprint.nearest(point, reachable_from=self._placer.start).point

    def _marked(self, index: int, node: navai.Node) -> tuple[Vector, Vector, Vector, int]:
        facing = facing_of(node)
        facing = facing if facing.any() else direction_of(180)
        return node.position, facing, self._ground_by(node.position + 1.1 * facing - UP), index

    def _marked_artworks(self) -> list[Artwork]:
        return [
            Artwork(
                *self._marked(i, node),
                str(node.extras.get("title", node.name)),
                int(number_of(node, "value", 1e5)),
                bool(number_of(node, "optional", 0)),
            )
            for i, node in with_role(self._level, "loot")
        ]

    def _marked_mounts(self) -> list[Mount]:
        limits = {"pitch": (-80, 80), "sweep": (0, 180), "period": (1, 600), "range": (1, 100)}
        return [
            Mount(
                *self._marked(index, node),
                **{
                    key: np.clip(number_of(node, key, getattr(Mount, key)), *span).item()
                    for key, span in limits.items()
                },
            )
            for index, node in with_role(self._level, "camera")
        ]

    def _mount_of(self, camera: navai.Agent, marked: list[Mount]) -> Mount:
        """For a scene's own camera: the level's mount that it is on, or else a pole."""
        lens = camera.position + CAMERA_SIZE * UP
        pole = Mount(lens, camera.origin_facing, self._ground_by(lens - _POLE_HEIGHT * UP))
        return next((mount for mount in marked if length(mount.position - lens) < 0.5), pole)

    def _strongroom(self, door: navai.Door) -> Strongroom:
        """Its outer side is the one that is the shorter walk from the start."""
        volume = door.volume
        along = max(np.roll(volume.outline, 1, axis=0) - volume.outline, key=length)
        ways = np.outer((1, -1), unit(np.array([-along[1], 0, along[0]])))
        foot = flat(volume.centre) + volume.bottom * UP
        grounds = np.array([self._ground_by(foot + 1.2 * way) for way in ways])
        outer = int(np.nan_to_num(self.blueprint.distances(self._placer.start, grounds), posinf=1e9).argmin())
        face = foot + 1.2 * UP + np.ptp(volume.outline @ ways[0, ::2]) / 2 * ways[outer]
        return Strongroom(face, ways[outer], grounds[outer], None, door.name, str(door.key), door.name)

    def _marked_rooms(self) -> list[PrivateRoom]:
        rooms = []
        for _, node in with_role(self._level, "private"):
            size = [max(number_of(node, key, 4), 0.1) for key in ("width", "height", "depth")]
            volume = navai.Volume.box(node.position + size[1] / 2 * UP, size, yaw=angles_of(facing_of(node))[0])
            rooms.append(PrivateRoom(str(node.extras.get("label", node.name)), volume))
        return rooms

    def _marked_stations(self) -> list[dict[str, Any]]:
        marks = [mark for mark in self._level.stations if mark.name in _TURNS]
        return [_station(mark.name) | {key: v for key, v in vars(mark).items() if v is not None} for mark in marks]

    def _console(self) -> Fixture:
        marks = with_role(self._level, "console")
        return Fixture(*(self._marked(*marks[0]) if marks else self._stand(_DESK_HEIGHT)))

    def _marked_posts(self) -> list[Post]:
        routes, posts = dict(self._level.routes), []
        guards = [node for _, node in with_role(self._level, "guard")]
        names = {node.name: node.extras.get("route") for node in guards}
        for mark in self._placer.marked("guards"):
            route = self._level.routes.get(str(names.get(mark.name)))
            routes.pop(str(names.get(mark.name)), None)
            posts.append(Post(self._mesh.nearest(mark.position).point, mark.facing, route))
            if any(node.name == mark.name and number_of(node, "keycard", 0) for node in guards):
                self.keeper = posts[-1]
        return posts + [Post(route.points[0], direction_of(0), route) for route in routes.values()]

    @functools.cached_property
    def _site(self) -> tuple[Vector, Vector, float]:
        """Points that can be walked to and back from, how far each is, and the area that they stand for."""
        mesh, start = self.blueprint, self._placer.start
        seed = int(self._random.integers(2**31))
        points = mesh.random_points(1200, seed=seed, reachable_from=start, centre=start, radius=_SITE)
        distances = mesh.distances(start, points, max_distance=_SITE)
        near = np.isfinite(distances) & mesh.are_reachable(points, start)
        points, distances = np.vstack([points[near], start]), np.append(distances[near], 0)
        return points, distances, 9.0 * len(np.unique(points // 3, axis=0))

    def _stand(self, height: float, least: float = 0.0) -> tuple[Vector, Vector, Vector]:
        """A place with its back to a wall, well away from whatever else has been placed."""
        points, distances, _ = self._site
        points = points[distances >= min(least, distances.max())]
        walls = self.blueprint.nearest_walls(points)
        apart = np.linalg.norm(points[:, None] - np.array(self._taken), axis=2).min(axis=1)
        best = int(np.nan_to_num(np.minimum(apart, 18) - walls.distances + self._random.random(len(points))).argmax())
        foot = walls.points[best] if walls.distances[best] < 3 else points[best]
        facing = unit(flat(points[best] - foot if length(points[best] - foot) > 0.01 else walls.normals[best]))
        self._taken.append(foot)
        return foot + height * UP, facing if length(facing) > 0.5 else direction_of(0), foot

    def _placed_artwork(self, title: str) -> Artwork:
        return Artwork(*self._stand(_EASEL_HEIGHT, _SAFE_START), title=title)

    def _placed_safe(self) -> list[Strongroom]:
        """Round the last painting, unless the level has hung that itself."""
        if (last := self.artworks[-1]).node is not None:
            return []
        self.artworks[-1] = last = replace(last, position=last.ground + _SAFE_HEIGHT * UP, in_safe=True)
        return [Strongroom(last.position + 0.3 * last.facing, last.facing, last.ground)]

    def _cordons(self) -> list[PrivateRoom]:
        """Round the console and each lock, but clear of the start."""
        places = [each.ground for each in (self.console, *self.strongrooms)]
        radii = [min(_CORDON, length(flat(place - self._placer.start)) - 1) for place in places]
        return [
            PrivateRoom("Staff only", navai.Volume.cylinder(place + 1.5 * UP, radius, 3))
            for place, radius in zip(places, radii, strict=True)
            if radius > 1
        ]

    def _placed_stations(self) -> list[dict[str, Any]]:
        """Two easels to each bench."""
        stations = []
        for number in range(min(int(self._site[2] // _AREA_AN_EXHIBIT), _MOST_EXHIBITS)):
            seat = number % 3 == 2
            stand = Fixture(*self._stand(_SEAT_HEIGHT if seat else _EASEL_HEIGHT))
            place = self.blueprint.slide_point(stand.ground, stand.ground + (0.5 if seat else 1.8) * stand.facing)
            if np.isfinite(place).all() and not self.is_private(place[None])[0]:
                (self.benches if seat else self.exhibits).append(stand)
                facing = stand.facing if seat else -stand.facing
                stations.append(_station(BENCH if seat else PAINTING) | {"places": place[None], "facing": facing})
        return stations

    def _placed_gates(self) -> Vector:
        """Three, far from the start and from each other."""
        points, distances, _ = self._site
        return _spread(points[distances >= 0.5 * distances.max()], points[distances.argmax()], 3)

    def _placed_mounts(self) -> list[Mount]:
        count = min(int(self._site[2] // _AREA_A_GUARD), 2)
        return [Mount(*self._stand(_POLE_HEIGHT, _SAFE_START)) for _ in range(count)]

    def _placed_posts(self) -> list[Post]:
        """Beats that are as far apart as may be, as the paintings are."""
        points, _, area = self._site
        away = np.linalg.norm(points - self._placer.start, axis=1)
        points = points[away >= min(_SAFE_START, 0.7 * away.max())]
        count = min(max(math.ceil(area / _AREA_A_GUARD), 1), _MOST_GUARDS)
        centres = _spread(points, self.artworks[0].ground, count)
        routes = [self._beat(centre, points) for centre in centres]
        return [Post(route.points[0], direction_of(0), route) for route in routes]

    def _beat(self, first: Vector, points: Vector) -> navai.Route:
        """A long triangle, so that nothing is watched all the time. If it can, it keeps clear of the start."""
        halfway = np.linalg.norm((points + first) / 2 - self._placer.start, axis=1)
        faults = np.abs(self._mesh.distances(first, points) - _BEAT) + 3 * np.maximum(_SAFE_START - halfway, 0)
        best = points[np.argsort(faults, kind="stable")[: max(len(points) // 12, 1)]]
        return navai.Route(
            np.vstack([_spread(best, self._random.choice(best), 2), first]), np.array([True, False, True])
        )


def _spread(points: Vector, first: Vector, count: int) -> Vector:
    """Some points, each as far as may be from those before it."""
    chosen = first[None]
    for _ in range(count - 1):
        chosen = np.vstack([chosen, points[np.linalg.norm(points[:, None] - chosen, axis=2).min(axis=1).argmax()]])
    return chosen


def _station(name: str) -> dict[str, Any]:
    return {"name": name, "duration": _TURNS[name][0], "activity": _TURNS[name][1]}


def _lamp_for(artwork: Fixture) -> navai.Light:
    position = artwork.position + 0.9 * artwork.facing + 0.7 * UP
    return navai.Light("point", position, -UP, (1.0, 0.8, 0.55), 5.0, 6.0)
