"""Where zombies come from."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai.demos.kit import Game, Part, kept, with_role
from navai.demos.kit.vectors import UP, Vector

_TRIES = 32
_BEST_WALK, _SHORTEST_WALK = 22.0, 8.0  # Metres.


def living_zombies(world: navai.World) -> navai.Agents:
    """Everyone alive but the player."""
    agents = world.agents
    return agents[agents.alive & ~agents.external]


class Graves(Part):
    """Chooses places with a route to the player: the level's spawn points, or else open ground.

    Attributes:
        locked: Zones whose spawn points are not yet in use.
    """

    locked = kept(frozenset[str]())

    def __init__(self, game: Game) -> None:
        super().__init__(game.world, "graves")
        self._game = game
        zones = {node.name: node.extras.get("zone") for _, node in with_role(game.mesh.level, "spawn")}
        self._marks = [(mark.position, zones.get(mark.name)) for mark in game.placer.marked("zombies")]

    def choose(self) -> Vector:
        """A place for the next one. Those with a shorter walk are likelier."""
        game = self._game
        if marks := [position for position, zone in self._marks if zone not in self.locked]:
            paths = game.mesh.find_paths(marks, game.player.feet)
            if (weights := paths.complete / np.maximum(np.nan_to_num(paths.lengths), _BEST_WALK) ** 2).any():
                mark = marks[game.random.choice(len(marks), p=weights / weights.sum())]
                return self._points(1, mark, 2.5).reshape(3)
        points = self._points(_TRIES, game.player.feet, 1.5 * _BEST_WALK)
        walks = game.mesh.distances(self._on_mesh(game.player.feet), points)
        scores = abs(walks - _BEST_WALK) + 100 * (walks < _SHORTEST_WALK) + 10 * self._in_view(points)
        best: Vector = points[scores.argmin()]
        return best

    def overlooking(self) -> Vector:
        """A place with a clear line to the player, if one can be found, whether or not there is a route."""
        points = self._points(4 * _TRIES, self._game.player.feet, _BEST_WALK, joined=False)
        best: Vector = points[self._in_view(points).argmax()]
        return best

    def _on_mesh(self, point: Vector) -> Vector:
        return self._game.mesh.nearest(point).point

    def _points(self, count: int, near: Vector, radius: float, *, joined: bool = True) -> Vector:
        mesh, centre, seed = self._game.mesh, self._on_mesh(near), int(self._game.random.integers(2**32))
        return mesh.random_points(
            count, seed=seed, reachable_from=centre if joined else None, centre=centre, radius=radius
        )

    def _in_view(self, points: Vector) -> NDArray[np.bool_]:
        return self._game.in_the_open(points + 1.6 * UP)
