"""Where `navai simulate` puts its agents: where the level says, or else on its main floor."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import navai
from navai.debug import main_floor

Floats = NDArray[np.float64]

# In agents' heights.
_HEAD_START = 6
_BEAT_RADIUS = 10


@dataclass(frozen=True)
class Post:
    """Where a guard starts, and the route that it walks, if any."""

    position: Floats
    facing: Floats
    route: navai.Route | None


class Arena:
    """The ground that can be reached from where the player starts."""

    def __init__(self, world: navai.World) -> None:
        self._world, self._mesh = world, world.mesh
        starts = self._marked("player") or self._marked("")
        self.start = self._mesh.nearest(starts[0].position).point if starts else main_floor(self._mesh)

    def scatter(self, count: int, centre: Floats | None = None, radius: float | None = None) -> Floats:
        """Random points, shape (count, 3): anywhere, or within a circle."""
        seed = int(self._world.random.integers(2**63))
        return self._mesh.random_points(count, seed=seed, reachable_from=self.start, centre=centre, radius=radius)

    def capacity(self) -> int:
        """About how many agents can stand on it."""
        mesh = self._mesh
        share = float(mesh.are_reachable(self.start, mesh.random_points(1000)).mean())
        return math.ceil(share * mesh.area / (2 * mesh.settings.agent_radius) ** 2)

    def horde(self, count: int) -> Floats:
        """Where zombies start, shape (count, 3): round their spawn points, or else anywhere not close to the player."""
        sizes = self._mesh.settings
        if lairs := self._marked("zombie"):
            shares = [len(range(index, count, len(lairs))) for index in range(len(lairs))]
            radius = 3 * sizes.agent_radius * math.sqrt(shares[0] + 1)  # Room to stand, even in a corner.
            centres = [self._snapped(lair.position) for lair in lairs]
            return np.concatenate([self.scatter(n, centre, radius) for n, centre in zip(shares, centres, strict=True)])
        points = self.scatter(2 * count)
        distances = np.minimum(np.linalg.norm(points - self.start, axis=1), _HEAD_START * sizes.agent_height)
        return points[np.argsort(-distances, kind="stable")[:count]]

    def posts(self, count: int) -> list[Post]:
        """One guard for each marked route, then one for each marked post; any more get beats of their own."""
        ahead = np.array([0.0, 0.0, 1.0])
        posts = [Post(self._mesh.nearest(r.points[0]).point, ahead, r) for r in self._mesh.level.routes.values()]
        posts += [Post(self._mesh.nearest(spawn.position).point, spawn.facing, None) for spawn in self._marked("guard")]
        for centre in self.scatter(max(count - len(posts), 0)):
            beat = self.scatter(4, centre, _BEAT_RADIUS * self._mesh.settings.agent_height)
            x, _, z = (beat - beat.mean(axis=0)).T
            loop = beat[np.argsort(np.arctan2(z, x))]
            posts.append(Post(loop[0], ahead, navai.Route(loop, np.array([False, True, False, True]))))
        return posts[:count]

    def _marked(self, group: str) -> list[navai.SpawnPoint]:
        return [spawn for spawn in self._mesh.level.spawn_points if spawn.group.lower().removesuffix("s") == group]

    def _snapped(self, point: Floats) -> Floats:
        return self._mesh.nearest(point, reachable_from=self.start).point
