"""A doorway is as wide as it is, however it lies on the grid."""

import numpy as np
import pytest

import navai
from tests.scenes import box, floor, level

ANGLES = np.radians(np.linspace(0, 90, 15, endpoint=False))


def doorway(width, thickness, angle, shift=(0, 0), **settings):
    """The path through a turned wall, in the wall's own frame. A far scrap of floor holds the grid still."""
    cos, sin, x, z = np.cos(angle), np.sin(angle), width / 2, thickness / 2
    turn, offset = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]), (shift[0], 0, shift[1])
    wall = box((-2, 0, -z), (-x, 3, z)), box((x, 0, -z), (2, 3, z)), box((-x, 2.1, -z), (x, 3, z))
    parts = [part @ turn + offset for part in (floor(-2, -z - 2, 2, z + 2), *wall)]
    mesh = navai.bake(level(*parts, floor(-6.3, -6.3, -6.2, -6.2)), threads=1, **settings)
    path = mesh.find_path(*(np.array([(-1, 0, -z - 1.1), (1, 0, z + 1.1)]) @ turn + offset))
    return path.complete, (path.points - offset) @ turn.T


@pytest.mark.parametrize("settings", [{}, {"tile_size": 3.2}, {"tile_size": 3.2, "cell_size": 0.2}], ids=str)
@pytest.mark.parametrize("thickness", [0.002, 0.3, 3])
@pytest.mark.parametrize("width", [0.75, 1.0])
def test_the_width_decides_at_every_angle(width, thickness, settings):
    shifts = np.random.default_rng(1).uniform(-0.4, 0.4, (30, 2))  # About a corner of four tiles.
    for angle, shift in zip(np.tile(ANGLES, 2), shifts, strict=True):
        assert doorway(width, thickness, angle, shift, **settings)[0] == (width > 0.8), (angle, shift)


def test_a_path_through_keeps_from_the_jambs():
    for angle in ANGLES:
        points = doorway(1.0, 0.3, angle)[1]
        across = np.interp([-0.15, 0, 0.15], points[:, 2], points[:, 0])
        assert np.abs(across).max() < 0.5 - 0.4 + 0.2  # The edge strays by up to two cells.


def test_a_wall_does_not_make_a_narrow_ledge_walkable():
    ledge = floor(-6, 0, -2, 4), floor(2, 0, 6, 4), floor(-2, 0, 2, 0.75)
    mesh = navai.bake(level(*ledge, box((-6, 0, -1), (6, 3, 0)), box((-2, 0, 1), (2, 3, 1.2))))
    assert not mesh.find_path((-4, 0, 2), (4, 0, 2)).complete
