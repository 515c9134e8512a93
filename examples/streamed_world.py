"""A run across 10 km of generated town, which is streamed in round the player with 2,000 people on it.

    python examples/streamed_world.py [METRES]

Each chunk is baked on another thread, and applied at a fixed step, so every run is the same.
"""

import itertools
import sys
from collections.abc import Iterator

import numpy as np

import navai

CHUNK = 64.0
AROUND = range(-2, 3)  # The chunks that are kept, either side of the player's.
PEOPLE = 80  # To a chunk.
SPEED, STEP = 8.0, 1 / 30
NOTICE = 36  # Steps from preparing a change to applying it.

CORNERS = np.array(list(itertools.product((-0.5, 0.5), (0.0, 1.0), (-0.5, 0.5))))
SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
FACES = SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
PLOTS = np.array([(x, 0, z) for x in (-24, -8, 8, 24) for z in (-24, -8, 8, 24)])
PAVEMENTS = np.array([(x, 0, z) for x in np.linspace(-28, 28, PEOPLE // 4) for z in (-16, -1.5, 1.5, 16)])


def generate(column: int, row: int) -> navai.Level:
    """A slab with sixteen houses on it, round its own origin."""
    sizes = np.random.default_rng([column % 2**32, row % 2**32]).uniform((5, 3, 5), (10, 9, 10), (len(PLOTS), 1, 3))
    boxes = np.concatenate([[CORNERS * (CHUNK, 1, CHUNK) - (0, 1, 0)], CORNERS * sizes + PLOTS[:, None]])
    return navai.Level(boxes.reshape(-1, 3), (FACES + 8 * np.arange(len(boxes))[:, None, None]).reshape(-1, 3))


def middle(column: int, row: int) -> tuple[float, float, float]:
    return column * CHUNK, 0, row * CHUNK


class Walk:
    """Call `frame` once for each step."""

    def __init__(self, threads: int | None = None) -> None:
        self.mesh = navai.bake(generate(-3, 0), cell_size=0.2, mode="tiled", threads=threads)  # It stays for good.
        places = list(itertools.product(AROUND, AROUND))
        added = self.mesh.prepare_geometry(add=[(generate(x, z), middle(x + 3, z)) for x, z in places]).apply()
        self.chunks = {(x + 3, z): chunk for (x, z), chunk in zip(places, added, strict=True)}
        self.world = navai.World(self.mesh, seed=1, threads=threads)
        self.player = self.world.spawn(middle(3, 0), team="player", external=True)
        self.people = {place: self.world.spawn_many(PAVEMENTS + middle(*place)) for place in self.chunks}
        for group in self.people.values():
            group.wander()
        self.change: navai.GeometryChange | None = None
        self.due = False  # Whether the next frame applies it.
        self.metres = 0.0
        self._streaming = self._stream()

    def frame(self) -> None:
        next(self._streaming)
        self.metres += SPEED * STEP
        self.player.position = (3 * CHUNK + self.metres, 0, 0)
        self.world.step(STEP)

    def _stream(self) -> Iterator[None]:
        """Swaps the chunks behind for those ahead, one at a time. Each `yield` waits a frame."""
        for column in itertools.count(3):
            while self.player.position[0] < (column + 0.01) * CHUNK:
                yield
            for row in AROUND:
                behind, ahead = (column + AROUND[0], row), (column + AROUND[-1] + 1, row)
                level = generate(*ahead)
                yield
                leaving = self.chunks.pop(behind)
                self.change = self.mesh.prepare_geometry(add=[(level, middle(*ahead))], remove=leaving)
                for _ in range(NOTICE):
                    yield
                self.people.pop(behind).despawn()
                self.due = True
                yield
                (self.chunks[ahead],), self.due = self.change.apply(), False
                yield
                self.people[ahead] = self.world.spawn_many(PAVEMENTS + middle(*ahead))
                yield
                self.people[ahead].wander()
                yield


if __name__ == "__main__":
    walk, length = Walk(), float(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    for mark in np.linspace(0, length, 11)[1:]:
        while walk.metres < mark:
            walk.frame()
        print(f"{walk.metres:6,.0f} m: {len(walk.mesh.geometry)} chunks, {len(walk.world.agents) - 1:,} people")
