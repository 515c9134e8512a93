"""The whole layout."""

import math

import numpy as np
from numpy.typing import NDArray

import navai
from navai.demos._stealth.layout.fixtures import Fixture
from navai.demos._stealth.layout.marks import Marks
from navai.demos._stealth.layout.site import Site
from navai.demos._stealth.visitors import BENCH, PAINTING
from navai.demos._stealth.watchers import SecurityCamera
from navai.demos.kit import Scene, number_of, with_role
from navai.demos.kit.charts import chart_of
from navai.demos.kit.vectors import UP, Vector, flat, length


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
        world, placer, mesh = scene.world, scene.placer, scene.world.mesh
        self._mesh, self.blueprint = mesh, chart_of(mesh)
        marks, site = Marks(mesh, self.blueprint, placer), Site(mesh, self.blueprint, placer, world.random)
        self.no_drops = navai.AreaFilter(forbid={link.area for link in mesh.links} & {"drop"})
        zones = [node for _, node in with_role(mesh.level, "drop_zone")]
        self.has_van = bool(zones)
        self.van = marks.ground_by(zones[0].position) if zones else placer.start
        self.van_radius = max(number_of(zones[0], "radius", 2), 1.0) if zones else 2.0
        self.strongrooms, hung = [marks.strongroom(door) for door in mesh.doors if door.key], marks.artworks()
        self.artworks = hung or site.artworks(3 if self.strongrooms else 2)
        if not self.strongrooms:
            safe, inside = site.safe(optional=bool(hung))
            self.strongrooms, self.artworks = [safe], [*self.artworks, inside]
        cameras = scene.placed[scene.placed.has_behaviour(SecurityCamera)]
        self.mounts = [marks.mount_of(camera) for camera in cameras] or marks.mounts() or site.mounts()
        self.console = marks.console() or site.console()
        self.private = marks.private_rooms() or site.cordons(
            [each.ground for each in (self.console, *self.strongrooms)]
        )
        self.stations, own = marks.stations(), any(each.name in (PAINTING, BENCH) for each in world.stations)
        placed = [] if self.stations or own else site.attractions(self.private)
        self.stations += [station for _, station in placed]
        self.exhibits = [stand for stand, station in placed if station["name"] == PAINTING]
        self.benches = [stand for stand, station in placed if station["name"] == BENCH]
        posts, self.keeper = marks.posts()
        on_site = any(self.blueprint.is_reachable(post.position, placer.start) for post in posts)
        self.posts = posts if on_site else site.posts(self.artworks[0].ground)
        gates = [marks.ground_by(mark.position) for mark in placer.marked("reinforcements")]
        self.gates = np.array(gates) if gates else site.gates()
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


def _lamp_for(artwork: Fixture) -> navai.Light:
    position = artwork.position + 0.9 * artwork.facing + 0.7 * UP
    return navai.Light("point", position, -UP, (1.0, 0.8, 0.55), 5.0, 6.0)
