"""What a level, or a scene, says about the job."""

from dataclasses import replace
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
)
from navai.demos._stealth.visitors import BENCH, PAINTING
from navai.demos._stealth.watchers import CAMERA_SIZE
from navai.demos.kit import number_of, with_role
from navai.demos.kit.markup import facing_of
from navai.demos.kit.vectors import UP, Vector, angles_of, direction_of, flat, length, unit
from navai.scenario import Placer, Post


class Marks:
    """Each method's answer is empty if there are no such marks."""

    def __init__(self, mesh: navai.NavMesh, blueprint: navai.NavMesh, placer: Placer) -> None:
        self._mesh, self._level, self._blueprint, self._placer = mesh, mesh.level, blueprint, placer

    def ground_by(self, point: Vector) -> Vector:
        """The nearest ground that can be walked to."""
        return self._blueprint.nearest(point, reachable_from=self._placer.start).point

    def artworks(self) -> list[Artwork]:
        """If all are optional, none is."""
        artworks = [
            Artwork(
                *self._marked(i, node),
                str(node.extras.get("title", node.name)),
                int(number_of(node, "value", 1e5)),
                bool(number_of(node, "optional", 0)),
            )
            for i, node in with_role(self._level, "loot")
        ]
        return [replace(each, optional=False) for each in artworks] if all(a.optional for a in artworks) else artworks

    def mounts(self) -> list[Mount]:
        """The level's cameras."""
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

    def mount_of(self, camera: navai.Agent) -> Mount:
        """For a scene's own camera: the level's mount that it is on, or else a pole."""
        lens = camera.position + (CAMERA_SIZE if camera.external else camera.height) * UP
        pole = Mount(lens, camera.origin_facing, self.ground_by(lens - POLE_HEIGHT * UP))
        return next((mount for mount in self.mounts() if length(mount.position - lens) < 0.5), pole)

    def strongroom(self, door: navai.Door) -> Strongroom:
        """Its outer side is the one that is the shorter walk from the start."""
        volume = door.volume
        along = max(np.roll(volume.outline, 1, axis=0) - volume.outline, key=length)
        ways = np.outer((1, -1), unit(np.array([-along[1], 0, along[0]])))
        foot = flat(volume.centre) + volume.bottom * UP
        grounds = np.array([self.ground_by(foot + 1.2 * way) for way in ways])
        outer = int(np.nan_to_num(self._blueprint.distances(self._placer.start, grounds), posinf=1e9).argmin())
        face = foot + 1.2 * UP + np.ptp(volume.outline @ ways[0, ::2]) / 2 * ways[outer]
        return Strongroom(face, ways[outer], grounds[outer], None, door.name, str(door.key), door.name)

    def private_rooms(self) -> list[PrivateRoom]:
        """Boxes, each with its node in the middle of its floor."""
        rooms = []
        for _, node in with_role(self._level, "private"):
            size = [max(number_of(node, key, 4), 0.1) for key in ("width", "height", "depth")]
            volume = navai.Volume.box(node.position + size[1] / 2 * UP, size, yaw=angles_of(facing_of(node))[0])
            rooms.append(PrivateRoom(str(node.extras.get("label", node.name)), volume))
        return rooms

    def stations(self) -> list[dict[str, Any]]:
        """Those that visitors use."""
        marks = [mark for mark in self._level.stations if mark.name in (PAINTING, BENCH)]
        return [{key: value for key, value in vars(mark).items() if value is not None} for mark in marks]

    def console(self) -> Fixture | None:
        """The first."""
        return next((Fixture(*self._marked(*mark)) for mark in with_role(self._level, "console")), None)

    def posts(self) -> tuple[list[Post], Post | None]:
        """The guards', and that of the one who has the keycard."""
        routes, posts, keeper = dict(self._level.routes), [], None
        guards = [node for _, node in with_role(self._level, "guard")]
        names = {node.name: node.extras.get("route") for node in guards}
        for mark in self._placer.marked("guards"):
            route = self._level.routes.get(str(names.get(mark.name)))
            routes.pop(str(names.get(mark.name)), None)
            posts.append(Post(self._mesh.nearest(mark.position).point, mark.facing, route))
            if any(node.name == mark.name and number_of(node, "keycard", 0) for node in guards):
                keeper = posts[-1]
        return posts + [Post(route.points[0], direction_of(0), route) for route in routes.values()], keeper

    def _marked(self, index: int, node: navai.Node) -> tuple[Vector, Vector, Vector, int]:
        facing = facing_of(node)
        facing = facing if facing.any() else direction_of(180)
        return node.position, facing, self.ground_by(node.position + 1.1 * facing - UP), index
