"""Levels that several test files bake."""

import numpy as np

import navai
from tests.scenes import box, floor, level, quad, stairs


def turned(part, degrees):
    """A part turned about the Y axis."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return part @ np.array([(cosine, 0, -sine), (0, 1, 0), (sine, 0, cosine)])


def wall_with_gap(low, high, x=10, length=20):
    """A wall along z, open from `low` to `high`."""
    return np.concatenate([box((x - 0.1, 0, 0), (x + 0.1, 3, low)), box((x - 0.1, 0, high), (x + 0.1, 3, length))])


def two_rooms(**more):
    """A 20 m floor, parted at x = 10 by a wall that is open from z = 9 to 11."""
    return level(floor(0, 0, 20, 20), wall_with_gap(9, 11), **more)


def two_storeys():
    """A 30 x 10 m floor, a balcony 4 m up over x < 20, and stairs that come down from its edge towards x = 27."""
    return level(floor(0, 0, 30, 10), box((0, 3.8, 0), (20, 4, 10)), stairs(27, 0, 20, 3, 0, 4, 16))


def terrain(heights, spacing):
    """Ground from a grid of heights, indexed by x and then z."""
    rows, columns = np.indices(heights.shape)
    grid = np.stack([rows * spacing, heights, columns * spacing], axis=2)
    return np.concatenate(
        [
            quad(grid[x, z], grid[x, z + 1], grid[x + 1, z + 1], grid[x + 1, z])
            for x in range(len(grid) - 1)
            for z in range(grid.shape[1] - 1)
        ]
    )


def hills(size=30):
    x, z = np.indices((size // 2 + 1,) * 2)
    return terrain(0.7 * np.sin(x * 0.9) * np.cos(z * 0.7), 2.0)


def obstacle_field(seed, size=24, count=12, **settings):
    """A navmesh of one storey among turned boxes, which may overlap and wall ground off."""
    random = np.random.default_rng(seed)
    parts = [floor(0, 0, size, size)]
    for _ in range(count):
        width, depth = random.uniform(0.1, 0.3), random.uniform(0.3, 4)
        place = random.uniform(0, size, 3) * (1, 0, 1)
        parts.append(turned(box((-width, 0, -depth), (width, 3, depth)), random.uniform(0, 180)) + place)
    return navai.bake(level(parts[0], **{"Walls [unwalkable]": np.concatenate(parts[1:])}), **settings)
