"""Where Shooters appear."""

import numpy as np
from numpy.typing import NDArray

import navai
from navai.demos.kit import Game
from navai.demos.kit.charts import chart_of
from navai.demos.kit.vectors import UP, Vector

_SAMPLE, _KEPT = 600, 24
_NEAREST, _FURTHEST = 14.0, 70.0  # Metres of walking from the start, for posts that the level does not mark.
_ELBOW_ROOM = 9.0  # From the player.
_EYE = 1.6 * UP


class Posts:
    """The level's `spawn=shooters` or, if it has too few, places of our own as well, which the player can walk to."""

    def __init__(self, game: Game, least: int) -> None:
        self._game, self._chart = game, (chart := chart_of(game.mesh))
        marked = chart.nearest_points(np.reshape([each.position for each in game.placer.marked("shooters")], (-1, 3)))
        self._points = marked.points[self._connected(marked.points)]
        if len(self._points) < least:
            self._points = np.vstack([self._points, self._found()])

    def choose(self, count: int) -> Vector:
        """Places spread evenly through the list, shape (count, 3). It avoids those in view of the player, or near."""
        game, eye = self._game, self._game.player.eye
        offsets = self._points + _EYE - eye
        distances = np.linalg.norm(offsets, axis=1)
        hidden = game.world.raycasts(eye, offsets + 1e-6, max_distance=distances + 1e-6, agents=False).hit
        choices = (hidden & (distances > _ELBOW_ROOM), distances > _ELBOW_ROOM)
        points = next((self._points[mask] for mask in choices if mask.sum() >= count), self._points)
        return points.take(((np.arange(count) + game.random.random()) * len(points) / count).astype(np.intp), axis=0)

    def _connected(self, points: Vector) -> NDArray[np.bool_]:
        """Which the player can walk to."""
        return self._chart.are_reachable(self._game.placer.start, points)

    def _found(self) -> Vector:
        """From near to far. A small level may have none at a good distance, and then the least bad will do."""
        game, start = self._game, self._game.placer.start
        seed = int(game.random.integers(2**32))
        points = self._chart.random_points(_SAMPLE, seed=seed, reachable_from=start, centre=start, radius=_FURTHEST)
        points = points[self._connected(points)]
        if not len(points):
            raise navai.LevelError("there is no ground round the player's start for Shooters to stand on")
        walks = self._chart.distances(start, points)
        best = np.argsort(np.abs(walks - walks.clip(_NEAREST, _FURTHEST)), kind="stable")[:_KEPT]
        return points[best[np.argsort(walks[best])]]
