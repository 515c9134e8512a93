"""Parts of the level that go to and fro, and carry the player."""

import math

import numpy as np

import navai
from navai.demos.kit import Game, Part, kept, number_of
from navai.demos.kit.vectors import Vector, length

_WAKES_WITHIN = 20.0  # Metres. Further off it waits, since each move redraws the level's shadows.


class Platform(Part):
    """A node whose role is "platform". It goes to the node that its "target" names in "seconds", and comes back.

    Attributes:
        node: Its index in the level.
    """

    _clock, _moving = kept(0.0), kept(False)

    def __init__(self, game: Game, index: int, node: navai.Node) -> None:
        super().__init__(game.world, f"platform {index}")
        level, self._game, self.node = game.mesh.level, game, index
        end = next((other for other in level.nodes if other.name == node.extras.get("target")), None)
        meshes = level.appearance().primitives
        corners = np.concatenate(
            [each.vertices[each.triangles[each.triangle_nodes == index].ravel()] for each in meshes]
        )
        self._seconds = number_of(node, "seconds", 3)
        if end is None or not len(corners) or self._seconds <= 0:
            raise navai.LevelError(
                f"platform {node.name!r} needs a shape, a target that names another node, and seconds above 0"
            )
        volume, self._travel = navai.Volume.convex(corners), end.position - node.position
        self._home, self._wakes_within = volume.centre, _WAKES_WITHIN + length(self._travel)
        self._solid = game.world.add_occluder(volume, name=node.name, solid=True)

    def offset(self, ago: float = 0.0) -> Vector:
        """How far it is from where it was modelled, or was some seconds ago. It slows to a stop at each end."""
        return self._travel * (1 - math.cos(math.pi * (self._clock - ago * self._moving) / self._seconds)) / 2

    def update(self, dt: float) -> None:
        """One step."""
        self._moving = math.dist(self._game.player.feet, self._home) < self._wakes_within
        if self._moving:
            self._clock += dt
            self._solid.move_to(self._home + self.offset())
