"""Places for agents: where a level marks them, or else on its main floor."""

import math
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai import portable
from navai._arguments import Floats, as_instance, as_integer, as_seed
from navai.debug import main_floor

MOST_AGENTS = 500_000
AHEAD = (0.0, 0.0, 1.0)

# In agents' heights.
_HEAD_START = 6
_BEAT_RADIUS = 10

_CHOICES = 16


@dataclass(frozen=True, eq=False)
class Post:
    """Where a guard starts, which way it faces, and the route that it walks, if any."""

    position: Floats
    facing: Floats
    route: navai.Route | None = None


class Placer:
    """Chooses places on the ground that a player can reach. The same seed and the same calls give the same places.

    A level's spawn groups are matched loosely: "guard", "guards" and "Guards" are one.

    Args:
        start: Where the player starts. By default `[spawn=player]`, or a plain `[spawn]`, or the main floor.

    Attributes:
        start: That place, on the navmesh; shape (3,).
        facing: The way that the level says the player faces, or else +Z.
    """

    def __init__(self, mesh: navai.NavMesh, *, seed: int = 0, start: ArrayLike | None = None) -> None:
        self._mesh, self._seed = as_instance("mesh", mesh, navai.NavMesh), as_seed(seed)
        self._random = np.random.default_rng(seed)
        marks = self.marked("player") or self.marked("")
        if start is None:
            start = marks[0].position if marks else main_floor(mesh)
        self.start: Floats = mesh.nearest(start).point
        self.facing: Floats = marks[0].facing if marks else np.array(AHEAD)

    def branch(self, number: int, size: str | None = None) -> "Placer":
        """One with the same start and random numbers of its own, which depend only on the seed and on `number`.

        Args:
            size: One of the navmesh's `sizes`, on whose ground it chooses.
        """
        mesh = self._mesh if size is None else self._mesh.of_size(size)
        sequence = np.random.SeedSequence(self._seed, spawn_key=[as_integer("number", number, 0, 2**31)])
        branch = Placer(mesh, seed=int(sequence.generate_state(1, np.uint64)[0]), start=self.start)
        branch.start = self.start if mesh is self._mesh else branch.start
        return branch

    def marked(self, group: str) -> list[navai.SpawnPoint]:
        """The level's spawn points of a group."""
        return [spawn for spawn in self._mesh.level.spawn_points if _stem(spawn.group) == _stem(group)]

    def capacity(self) -> int:
        """About how many agents can stand on the ground."""
        mesh = self._mesh
        share = float(mesh.are_reachable(self.start, mesh.random_points(1000)).mean())
        width = 2 * mesh.settings.agent_radius
        return math.ceil(share * mesh.area / (width * width))

    def scatter(self, count: int) -> Floats:
        """Random points, shape (count, 3)."""
        return self._random_points(count, self.start)

    def gather(self, count: int, centres: ArrayLike) -> Floats:
        """Points in huddles with room to stand, shape (count, 3), shared evenly among centres of shape (n, 3)."""
        middles = self._mesh.nearest_points(centres).points
        if not len(middles):
            raise navai.ArgumentError("centres is empty; give at least one point")
        count = as_integer("count", count, 0, MOST_AGENTS)
        shares = [len(range(index, count, len(middles))) for index in range(len(middles))]
        radius = 3 * self._mesh.settings.agent_radius * math.sqrt(shares[0] + 1)  # Enough even in a corner.
        return np.concatenate([self._random_points(n, at, at, radius) for n, at in zip(shares, middles, strict=True)])

    def spawns(self, count: int, group: str | None = None) -> Floats:
        """Where enemies start, shape (count, 3): round a group's spawn points, or else anywhere not near the start."""
        if group is not None and (marks := self.marked(group)):
            centres = self._mesh.nearest_points([mark.position for mark in marks], reachable_from=self.start)
            return self.gather(count, centres.points)
        points = self.scatter(2 * as_integer("count", count, 0, MOST_AGENTS))
        head_start = _HEAD_START * self._mesh.settings.agent_height
        distances = np.minimum(np.linalg.norm(points - self.start, axis=1), head_start)
        return points[np.argsort(-distances, kind="stable")[:count]]

    def posts(self, count: int, group: str | None = "guards") -> list[Post]:
        """One for each marked route, then one for each of a group's spawn points; any more get loops of their own."""
        mesh, ahead = self._mesh, np.array(AHEAD)
        posts = [Post(mesh.nearest(route.points[0]).point, ahead, route) for route in mesh.level.routes.values()]
        posts += [Post(mesh.nearest(mark.position).point, mark.facing) for mark in self.marked(group or "guards")]
        for centre in self.spawns(max(as_integer("count", count, 0, MOST_AGENTS) - len(posts), 0)):
            loop = self.patrol_loop(centre)
            posts.append(Post(loop.points[np.linalg.norm(loop.points - self.start, axis=1).argmax()], ahead, loop))
        return posts[:count]

    def patrol_loop(self, centre: ArrayLike) -> navai.Route:
        """A random loop of four points round a place, with a stop at every other one."""
        middle = self._mesh.nearest(centre).point
        points = self._random_points(4, middle, middle, _BEAT_RADIUS * self._mesh.settings.agent_height)
        x, _, z = (points - points.mean(axis=0)).T
        return navai.Route(
            points[np.argsort(portable.arctan2(z, x), kind="stable")], np.array([False, True, False, True])
        )

    def quiet_place(self, others: ArrayLike) -> Floats:
        """Of a few random places, the furthest from all of some points of shape (n, 3). Its shape is (3,)."""
        places, taken = self.scatter(_CHOICES), np.reshape(others, (-1, 3))
        place: Floats = max(places, key=lambda place: np.linalg.norm(taken - place, axis=1).min(initial=math.inf))
        return place

    def _random_points(self, count: int, home: Floats, centre: Floats | None = None, radius: float = 0) -> Floats:
        seed = int(self._random.integers(2**63))
        return self._mesh.random_points(count, seed=seed, reachable_from=home, centre=centre, radius=radius or None)


def _stem(group: str) -> str:
    return normalize("NFC", group).lower().removesuffix("s")
