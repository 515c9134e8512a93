"""Where everything in a heist is: as the level marks it, or else placed round the player's start."""

import copy
import functools
import math
from dataclasses import dataclass

import numpy as np

import navai
from navai.demos.kit import facing_of, number_of, with_role
from navai.demos.kit.vectors import UP, Vector, direction_of, flat, length, unit
from navai.scenario import Placer, Post

_SITE = 42.0  # Metres of walking from the start within which things are placed.
_SAFE_START = 14.0  # No guard or camera is placed nearer to the start than this, if there is room.
_AREA_A_GUARD, _MOST_GUARDS, _BEAT = 350.0, 4, 22.0
_TITLES = ("Composition in Red", "Harbour at Noon", "Three Windows")
_EASEL_HEIGHT, _POLE_HEIGHT, _DESK_HEIGHT = 1.4, 2.6, 1.0


@dataclass(frozen=True, eq=False)
class Fixture:
    """Something on a wall or a stand. One with no `node` has been placed, so its stand must be drawn too."""

    position: Vector
    facing: Vector
    ground: Vector  # Where one stands to use it; or, if it has been placed, the foot of its stand.
    node: int | None = None


@dataclass(frozen=True, eq=False)
class Artwork(Fixture):
    """A painting to steal."""

    title: str = "Untitled"
    value: int = 250_000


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
        gate: Where reinforcements arrive.
        no_drops: A filter that keeps guards out of links in the area "drop", if there are any.
        lamps: Lights for paintings that have been placed.
    """

    def __init__(self, mesh: navai.NavMesh, placer: Placer, random: np.random.Generator) -> None:
        self.blueprint, self._level = blueprint_of(mesh), mesh.level
        self._mesh, self._placer, self._random, self._taken = mesh, placer, random, [placer.start]
        self.no_drops = navai.AreaFilter(forbid={link.area for link in mesh.links} & {"drop"})
        zones = [node for _, node in with_role(mesh.level, "drop_zone")]
        self.has_van = bool(zones)
        self.van = self._ground_by(zones[0].position) if zones else placer.start
        self.van_radius = max(number_of(zones[0], "radius", 2), 1.0) if zones else 2.0
        self.artworks = self._marked_artworks() or [self._placed_artwork(title) for title in _TITLES]
        self.mounts = self._marked_mounts() or self._placed_mounts()
        self.console = self._console()
        self.posts = self._marked_posts() or self._placed_posts()
        gates = placer.marked("reinforcements")
        self.gate = self._ground_by(gates[0].position) if gates else self._site[0][self._site[1].argmax()]
        self.lamps = [_lamp_for(artwork) for artwork in self.artworks if artwork.node is None]

    def _ground_by(self, point: Vector) -> Vector:
        return self.blueprint.nearest(point, reachable_from=self._placer.start).point

    def _marked(self, index: int, node: navai.Node) -> tuple[Vector, Vector, Vector, int]:
        facing = facing_of(node)
        facing = facing if facing.any() else direction_of(180)
        return node.position, facing, self._ground_by(node.position + 1.1 * facing - UP), index

    def _marked_artworks(self) -> list[Artwork]:
        return [
            Artwork(
                *self._marked(i, node), str(node.extras.get("title", node.name)), int(number_of(node, "value", 1e5))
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

    def _console(self) -> Fixture:
        marks = with_role(self._level, "console")
        return Fixture(*(self._marked(*marks[0]) if marks else self._stand(_DESK_HEIGHT)))

    def _marked_posts(self) -> list[Post]:
        routes, posts = dict(self._level.routes), []
        names = {node.name: node.extras.get("route") for _, node in with_role(self._level, "guard")}
        for mark in self._placer.marked("guards"):
            route = self._level.routes.get(str(names.get(mark.name)))
            routes.pop(str(names.get(mark.name)), None)
            posts.append(Post(self._mesh.nearest(mark.position).point, mark.facing, route))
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


def _lamp_for(artwork: Artwork) -> navai.Light:
    position = artwork.position + 0.9 * artwork.facing + 0.7 * UP
    return navai.Light("point", position, -UP, (1.0, 0.8, 0.55), 5.0, 6.0)
