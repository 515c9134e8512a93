"""The level that is played when none is given. Results on it are comparable only while it stays as it is."""

from typing import Any

import numpy as np

import navai
from navai.scenario import Group, Player, Scenario

START, GOAL = (-17.0, 0.0, 9.0), (17.0, 0.0, -9.0)

# The lowest x and z, the highest, and the height.
_WALLS = (
    (-20.5, -12.5, 20.5, -12, 3),
    (-20.5, 12, 20.5, 12.5, 3),
    (-20.5, -12, -20, 12, 3),
    (20, -12, 20.5, 12, 3),
    (-13, 3, -12, 12, 3),
    (12, -12, 13, -3, 3),
    (-8, -5, -5, 1, 3),
    (-1.5, 3, 1.5, 8, 3),
    (-1.5, -8, 1.5, -3, 3),
    (5, -1, 8, 5, 3),
    (-16, -7, -14, -5, 1.3),
    (14, 5, 16, 7, 1.3),
)
_ROUNDS = {
    "West": [(-10, 0, -9), (-3.5, 0, -9), (-3.5, 0, 9), (-10, 0, 9)],
    "East": [(10, 0, 9), (3.5, 0, 9), (3.5, 0, -9), (10, 0, -9)],
}
# A box's corner n is at its highest x, y and z where bits 2, 1 and 0 of n are set.
_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])


def yard() -> tuple[Scenario, navai.NavMesh]:
    """A walled yard of 40 m by 24 m, which two guards walk round."""
    boxes = [((-20.5, 20.5), (-1, 0), (-12.5, 12.5))] + [((x0, x1), (0, y), (z0, z1)) for x0, z0, x1, z1, y in _WALLS]
    corners = np.array([[(x, y, z) for x in xs for y in ys for z in zs] for xs, ys, zs in boxes])
    vertices = corners[:, _FACES[:, (0, 1, 2, 0, 2, 3)]].reshape(-1, 3)
    level = navai.Level(vertices, np.arange(len(vertices)).reshape(-1, 3), source="yard")
    routes: dict[str, Any] = {name: {"points": points, "stops": [0, 2]} for name, points in _ROUNDS.items()}
    scenario = Scenario(
        player=Player(at=START),
        routes=routes,
        agents=[Group(behaviour="Guard", patrol=name, pause=(1, 5)) for name in _ROUNDS],
    )
    return scenario, navai.bake(level, reachable_from=START, threads=1)
