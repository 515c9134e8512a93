"""Generated scenes that the benchmarks and the tests share. The same arguments always give the same scene."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import navai

Floats = NDArray[np.float64]

BLOCK = 20.0
"""Metres from one of the town's streets to the next."""
TOWN_CELL_SIZE = 0.2
STREET = (BLOCK, 0.0, BLOCK)
"""A crossing that is clear in every town, and so a point on the street-level island."""

_CRATES_PER_BLOCK = 3
_WALL_HEIGHT = 3.0
_SPACING = 1.2  # Between agents at the start: half a body's width of air at the default radius.
_CORNERS = np.array(list(itertools.product((-0.5, 0.5), (0.0, 1.0), (-0.5, 0.5))))
_SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_FACES = _SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


@dataclass(frozen=True)
class Box:
    """A solid standing on the ground, centred on (x, z). Metres; `turn` is degrees about the vertical."""

    name: str
    x: float
    z: float
    width: float
    depth: float
    height: float = _WALL_HEIGHT
    turn: float = 0.0

    def corners(self) -> Floats:
        """Shape (8, 3)."""
        cosine, sine = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        rotation = np.array([(cosine, 0, -sine), (0, 1, 0), (sine, 0, cosine)])
        placed: Floats = _CORNERS * (self.width, self.height, self.depth) @ rotation + (self.x, 0, self.z)
        return placed


def floor_with(low: tuple[float, float], high: tuple[float, float], boxes: Sequence[Box] = ()) -> navai.Level:
    """A floor at y = 0 between two (x, z) corners, and boxes on it, each a node of its own."""
    floor = np.array([(low[0], 0, low[1]), (low[0], 0, high[1]), (high[0], 0, high[1]), (high[0], 0, low[1])])
    faces = [_FACES + len(floor) + len(_CORNERS) * index for index in range(len(boxes))]
    return navai.Level(
        np.concatenate([floor, *(box.corners() for box in boxes)]),
        np.concatenate([np.array([(0, 1, 2), (0, 2, 3)]), *faces]),
        nodes=[navai.Node("ground"), *(navai.Node(box.name) for box in boxes)],
        triangle_nodes=np.repeat(np.arange(len(boxes) + 1), [2] + [len(_FACES)] * len(boxes)),
    )


def town(size: float = 300, seed: int = 1) -> navai.Level:
    """A square town from 0 to `size` metres in x and z, with a building and three crates to each 20 m block.

    That is 225 buildings and 675 crates at 300 m. Streets run along the multiples of 20 m and are 5 to 14 m wide.
    Crates lie anywhere in them but the crossings. Roofs are islands that nothing reaches.
    """
    random = np.random.default_rng(seed)
    boxes = []
    for column, row in itertools.product(range(int(size // BLOCK)), repeat=2):
        middle = (np.array([column, row]) + 0.5) * BLOCK
        plan = random.uniform(9, 15, 2)
        centre = middle + random.uniform(-0.5, 0.5, 2) * (15 - plan)
        boxes.append(Box(f"building_{column}_{row}", centre[0], centre[1], plan[0], plan[1], random.uniform(4, 12)))
        for number in range(_CRATES_PER_BLOCK):
            side = random.uniform(0.8, 1.6)
            while True:
                spot = middle + random.uniform(-0.5, 0.5, 2) * (BLOCK - 1.5 * side)
                in_building = (np.abs(spot - centre) < plan / 2 + 0.75 * side).all()
                on_crossing = (np.abs(spot - middle) > BLOCK / 2 - 3).all()
                if not in_building and not on_crossing:
                    break
            name = f"crate_{column}_{row}_{number}"
            boxes.append(Box(name, spot[0], spot[1], side, side, side, random.uniform(0, 90)))
    return floor_with((0, 0), (size, size), boxes)


def bake_town(level: navai.Level, threads: int | None = None) -> navai.NavMesh:
    """A town's navmesh, with the cells that every figure is quoted for."""
    return navai.bake(level, cell_size=TOWN_CELL_SIZE, threads=threads)


def street_points(mesh: navai.NavMesh, count: int, seed: int) -> Floats:
    """Points spread evenly over a town's street-level island, shape (count, 3)."""
    return mesh.random_points(count, seed=seed, reachable_from=STREET)


@dataclass(frozen=True, eq=False)
class CrowdScene:
    """A test of how well a crowd moves, made for the default bake settings and agents of radius 0.4 m.

    Attributes:
        starts: Where the agents begin, shape (n, 3).
        goals: A place of its own for each, shape (n, 3), so that there is room for all to arrive.
        time_limit: Simulated seconds after which those still on their way have failed.
    """

    name: str
    level: navai.Level
    starts: Floats
    goals: Floats
    time_limit: float = 120.0


def doorway() -> CrowdScene:
    """100 agents leave one room for the next through a door 2 m wide."""
    walls = [Box("north_wall", 0, -6.5, 0.4, 11), Box("south_wall", 0, 6.5, 0.4, 11)]
    starts = _ranks(-16, 10, 10)
    return _scene("doorway", floor_with((-20, -12), (28, 12), walls), starts, _spread(starts + np.array([30, 0, 0])))


def corridor() -> CrowdScene:
    """40 agents against 40 along a corridor 4 m wide and 20 m long, with a room at each end."""
    walls = [Box("north_wall", 0, -6, 20, 8), Box("south_wall", 0, 6, 20, 8)]
    starts = _ranks(-22, 8, 5)
    goals = _spread(starts + np.array([42, 0, 0]))
    return _scene("corridor", floor_with((-36, -10), (36, 10), walls), _copies(starts, 2), _copies(goals, 2))


def crossing() -> CrowdScene:
    """Four groups of 40 go straight over a crossing of streets 10 m wide."""
    blocks = [Box("block", x, z, 31, 31) for x, z in itertools.product((-20.5, 20.5), repeat=2)]
    starts = _ranks(-20, 8, 5)
    goals = _spread(starts + np.array([40, 0, 0]))
    return _scene("crossing", floor_with((-36, -36), (36, 36), blocks), _copies(starts, 4), _copies(goals, 4))


def circle() -> CrowdScene:
    """250 agents on a circle of radius 48 m each make for the opposite point."""
    starts = _copies(np.array([(48.0, 0, 0)]), 250)
    return _scene("circle", floor_with((-55, -55), (55, 55)), starts, -starts)


CROWD_SCENES: dict[str, Callable[[], CrowdScene]] = {
    "doorway": doorway,
    "corridor": corridor,
    "crossing": crossing,
    "circle": circle,
}


def _scene(name: str, level: navai.Level, starts: Floats, goals: Floats) -> CrowdScene:
    # No real crowd stands in perfect symmetry, which would test only how an algorithm breaks ties.
    nudges = np.random.default_rng(1).uniform(-0.1, 0.1, starts.shape) * (1, 0, 1)
    return CrowdScene(name, level, starts + nudges, goals)


def _ranks(first_x: float, ranks: int, files: int) -> Floats:
    """A block of agents, centred on the x axis."""
    places = itertools.product(range(ranks), range(files))
    return np.array([(first_x + rank * _SPACING, 0, (file - (files - 1) / 2) * _SPACING) for rank, file in places])


def _spread(points: Floats) -> Floats:
    """The block with 1.8 m between places, so that a latecomer fits between two who have arrived."""
    middle = points.mean(axis=0)
    spread: Floats = middle + (points - middle) * 1.5
    return spread


def _copies(points: Floats, count: int) -> Floats:
    """The points, repeated at `count` even turns about the origin."""
    turns = np.exp(2j * np.pi * np.arange(count) / count)
    flat = np.outer(turns, points[:, 0] + 1j * points[:, 2]).ravel()
    return np.column_stack([flat.real, np.zeros(len(flat)), flat.imag])
