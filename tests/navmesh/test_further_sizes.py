"""The coarse cells that further sizes get on a large level."""

import pickle

import pytest

import navai
from tests.scenes import box, floor, level, ramp

SIZES = {"ogre": {"agent_radius": 1.1, "agent_height": 3.2}, "rat": {"agent_radius": 0.15, "agent_height": 0.3}}
COARSE = {"ogre": SIZES["ogre"] | {"cell_size": 0.55}, "rat": SIZES["rat"] | {"cell_size": 0.8 / 3}}


@pytest.mark.slow
def test_cells_are_coarse_only_on_a_large_level():
    for side, cells in ((10, [0.1, 1.1 / 6, 0.0375]), (300, [0.2, 0.55, 0.8 / 3])):
        mesh = navai.bake(level(floor(0, 0, side, side)), sizes=SIZES)
        assert [each.cell_size for each in mesh.sizes.values()] == pytest.approx(cells)


@pytest.mark.parametrize(("rise", "climbed"), [(2, True), (4.8, True), (5.5, False)])
def test_coarse_cells_keep_slopes(rise, climbed):
    place = level(floor(0, 0, 6, 8), ramp(6, 0, 11, 8, 0, rise), floor(11, 0, 17, 8, rise))
    mesh = pickle.loads(pickle.dumps(navai.bake(place, sizes=COARSE)))
    assert [mesh.find_path((3, 0, 4), (14, rise, 4), size=size).complete for size in SIZES] == [climbed] * 2


@pytest.mark.parametrize(("step", "climbed"), [(0.14, [True, True]), (0.2, [True, False]), (0.5, [False, False])])
def test_coarse_cells_keep_the_climb(step, climbed):
    mesh = navai.bake(level(floor(0, 0, 16, 8), box((8, 0, 0), (16, step, 8))), sizes=COARSE)
    assert [mesh.find_path((3, 0, 4), (13, step, 4), size=size).complete for size in SIZES] == climbed
