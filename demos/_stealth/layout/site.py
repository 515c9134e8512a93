"""Placing whatever a level does not mark, on the ground round the player's start."""

import functools
import math
from typing import Any

import numpy as np

import navai
from navai.demos._stealth.layout.fixtures import (
    POLE_HEIGHT,
    Artwork,
    Fixture,
    Mount,
    PrivateRoom,
    Strongroom,
    station_of,
)
from navai.demos._stealth.visitors import BENCH, PAINTING
from navai.demos.kit.vectors import UP, Vector, direction_of, flat, length, unit
from navai.scenario import Placer, Post

_SITE = 42.0  # Metres of walking from the start within which things are placed.
_SAFE_START = 14.0  # No guard or camera is placed nearer to the start than this, if there is room.
_AREA_A_GUARD, _MOST_GUARDS, _BEAT = 350.0, 4, 22.0
_TITLES = ("Composition in Red", "Harbour at Noon", "Three Windows")
_EASEL_HEIGHT, _DESK_HEIGHT, _SEAT_HEIGHT = 1.4, 1.0, 0.45
_SAFE_HEIGHT, _CORDON = 1.1, 4.0  # Of a safe's middle; and metres round it that are private.
_AREA_AN_EXHIBIT, _MOST_EXHIBITS = 70.0, 6


class Site:
    """Each thing is placed well away from those before it."""

    def __init__(
        self, mesh: navai.NavMesh, blueprint: navai.NavMesh, placer: Placer, random: np.random.Generator
    ) -> None:
        self._mesh, self._blueprint, self._placer, self._random = mesh, blueprint, placer, random
        self._taken = [placer.start]

    def artworks(self, count: int) -> list[Artwork]:
        """On easels."""
        return [Artwork(*self._stand(_EASEL_HEIGHT, _SAFE_START), title=title) for title in _TITLES[:count]]

    def safe(self, *, optional: bool) -> tuple[Strongroom, Artwork]:
        """And the painting in it."""
        middle, facing, foot = self._stand(_SAFE_HEIGHT, _SAFE_START)
        artwork = Artwork(middle, facing, foot, title=_TITLES[-1], optional=optional, in_safe=True)
        return Strongroom(middle + 0.3 * facing, facing, foot), artwork

    def console(self) -> Fixture:
        """On a desk."""
        return Fixture(*self._stand(_DESK_HEIGHT))

    def cordons(self, places: list[Vector]) -> list[PrivateRoom]:
        """Round some places, but clear of the start."""
        radii = [min(_CORDON, length(flat(place - self._placer.start)) - 1) for place in places]
        return [
            PrivateRoom("Staff only", navai.Volume.cylinder(place + 1.5 * UP, radius, 3))
            for place, radius in zip(places, radii, strict=True)
            if radius > 1
        ]

    def attractions(self, private: list[PrivateRoom]) -> list[tuple[Fixture, dict[str, Any]]]:
        """Two easels to each bench, and the station for each."""
        found = []
        for number in range(min(int(self._site[2] // _AREA_AN_EXHIBIT), _MOST_EXHIBITS)):
            seat = number % 3 == 2
            stand = Fixture(*self._stand(_SEAT_HEIGHT if seat else _EASEL_HEIGHT))
            place = self._blueprint.slide_point(stand.ground, stand.ground + (0.5 if seat else 1.8) * stand.facing)
            if np.isfinite(place).all() and not any(room.volume.contains(place + UP) for room in private):
                name, facing = (BENCH, stand.facing) if seat else (PAINTING, -stand.facing)
                found.append((stand, station_of(name, places=place[None], facing=facing)))
        return found

    def gates(self) -> Vector:
        """Three, far from the start and from each other."""
        points, distances, _ = self._site
        return _spread(points[distances >= 0.5 * distances.max()], points[distances.argmax()], 3)

    def mounts(self) -> list[Mount]:
        """On poles."""
        count = min(int(self._site[2] // _AREA_A_GUARD), 2)
        return [Mount(*self._stand(POLE_HEIGHT, _SAFE_START)) for _ in range(count)]

    def posts(self, first: Vector) -> list[Post]:
        """Beats that are as far apart as may be, as the paintings are."""
        points, _, area = self._site
        away = np.linalg.norm(points - self._placer.start, axis=1)
        points = points[away >= min(_SAFE_START, 0.7 * away.max())]
        count = min(max(math.ceil(area / _AREA_A_GUARD), 1), _MOST_GUARDS)
        centres = _spread(points, first, count)
        routes = [self._beat(centre, points) for centre in centres]
        return [Post(route.points[0], direction_of(0), route) for route in routes]

    @functools.cached_property
    def _site(self) -> tuple[Vector, Vector, float]:
        """Points that can be walked to and back from, how far each is, and the area that they stand for."""
        mesh, start = self._blueprint, self._placer.start
        seed = int(self._random.integers(2**31))
        points = mesh.random_points(1200, seed=seed, reachable_from=start, centre=start, radius=_SITE)
        distances = mesh.distances(start, points, max_distance=_SITE)
        near = np.isfinite(distances) & mesh.are_reachable(points, start)
        points, distances = np.vstack([points[near], start]), np.append(distances[near], [0])
        return points, distances, 9.0 * len(np.unique(points // 3, axis=0))

    def _stand(self, height: float, least: float = 0.0) -> tuple[Vector, Vector, Vector]:
        """A place with its back to a wall, well away from whatever else has been placed."""
        points, distances, _ = self._site
        points = points[distances >= min(least, distances.max())]
        walls = self._blueprint.nearest_walls(points)
        apart = np.linalg.norm(points[:, None] - np.array(self._taken), axis=2).min(axis=1)
        best = int(np.nan_to_num(np.minimum(apart, 18) - walls.distances + self._random.random(len(points))).argmax())
        foot = walls.points[best] if walls.distances[best] < 3 else points[best]
        facing = unit(flat(points[best] - foot if length(points[best] - foot) > 0.01 else walls.normals[best]))
        self._taken.append(foot)
        return foot + height * UP, facing if length(facing) > 0.5 else direction_of(0), foot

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
