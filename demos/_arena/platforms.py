"""Parts of the level that go to and fro, and carry the player."""

import math

import numpy as np

import navai
from navai.demos._kit import Game, number_of
from navai.demos._kit.vectors import Vector

_WAKES_WITHIN = 12.0  # Metres. Further off, nobody can ride it, and moving a solid costs far more than drawing it.


class Platform:
    """A node whose role is "platform". It goes to the node that its "target" names in "seconds", and comes back.

    Attributes:
        node: Its index in the level.
    """

    def __init__(self, game: Game, index: int, node: navai.Node) -> None:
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
        self._volume, self._travel = navai.Volume.convex(corners), end.position - node.position
        self._home = self._volume.centre
        self._solid = game.world.add_occluder(self._volume, name=node.name, solid=True)

    def offset(self, time: float) -> Vector:
        """How far it is from where it was modelled. It slows to a stop at each end."""
        return self._travel * (1 - math.cos(math.pi * time / self._seconds)) / 2

    @property
    def top(self) -> Vector:
        """The middle of its deck, now."""
        return np.array([self._home[0], self._volume.top, self._home[2]]) + self.offset(self._game.time)

    def update(self, dt: float) -> None:
        """One step."""
        if math.dist(self._game.player.feet, self._home) < _WAKES_WITHIN + math.hypot(*self._travel):
            self._solid.move_to(self._home + self.offset(self._game.time + dt))
