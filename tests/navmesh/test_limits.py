"""Levels that are the wrong way up, in the wrong unit, tall, huge or far away."""

import re

import numpy as np
import pytest

import navai
from tests.navmesh.oracles import on_mesh
from tests.navmesh.places import hills, two_rooms
from tests.scenes import box, flipped, floor, level

Z_UP = np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)])
ROOMS = two_rooms().vertices.reshape(-1, 3, 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "words"),
    [
        (level(flipped(floor(0, 0, 10, 10))), "face down.*flip=True"),
        (level(floor(0, 0, 10, 10) @ Z_UP), 'up="z"'),
        (level(ROOMS @ Z_UP), 'up="z"'),
        (level(floor(0, 0, 0.1, 0.1)), "0.1 x 0.1 m.*scale.*agent_radius"),
        (level(ROOMS * 100), "scale=0.01"),
        (level(floor(0, 0, 3000, 3000)), "scale=0.01"),
        (navai.Level(np.zeros((0, 3)), []), "no triangles"),
        (level(**{"Floor [ignore]": floor(0, 0, 9, 9)}), "ignored"),
        (level(**{"Floor [unwalkable]": floor(0, 0, 9, 9)}), "unwalkable"),
        (level(flipped(box((0, 0, 0), (9, 1.5, 9)))), "agent_height"),
    ],
)
@pytest.mark.filterwarnings("error::navai.NavaiWarning")
def test_a_level_that_gives_no_sensible_mesh_is_answered_with_the_likely_cause(place, words):
    with pytest.raises((navai.BakeError, navai.NavaiWarning), match=words):
        navai.bake(place)


@pytest.mark.parametrize("offset", [0, 50])
def test_floors_far_apart_in_height_are_both_right(offset):
    mesh = navai.bake(level(floor(0, 0, 10, 10), floor(offset, 0, offset + 10, 10, 1200)))
    assert mesh.report().island_areas == pytest.approx((9.1**2, 9.1**2), rel=0.02)
    found = mesh.nearest_points([(5, 0.3, 5), (offset + 5, 1200.3, 5)]).points
    assert found[:, 1] == pytest.approx([0, 1200], abs=1e-3)


def test_a_level_too_tall_for_its_cells_is_told_the_cell_height_that_works():
    place = level(floor(0, 0, 10, 10), floor(0, 0, 10, 10, 1200))
    with pytest.raises(navai.BakeError, match="cell_height of") as refusal:
        navai.bake(place, cell_height=0.05)
    advised = float(re.search(r"cell_height of ([\d.]+)", str(refusal.value))[1])
    assert on_mesh(navai.bake(place, cell_height=advised), (5, 1200, 5))


def test_a_plane_too_large_for_one_piece_is_told_to_use_tiles():
    with pytest.raises(navai.BakeError, match='mode="tiled"'):
        navai.bake(level(floor(0, 0, 1300, 1300)), mode="solo")


@pytest.mark.parametrize("side", [2e4, 1e6, 1e11])
def test_a_vast_level_is_refused_with_a_remedy(side):
    with pytest.raises(navai.BakeError, match=r"scale.*bounds"):
        navai.bake(level(floor(0, 0, side, side)), cell_size=0.2)


def _pillars(across):
    places = 2.0 * (np.indices((across, 1, across)).reshape(3, -1).T + np.array([1, 0, 1]))
    pillars = box((-0.1, 0, -0.1), (0.1, 1, 0.1)) + places[:, None, None]
    return level(floor(0, 0, 2 * across + 2, 2 * across + 2), pillars.reshape(-1, 3, 3))


@pytest.mark.slow
def test_17000_pillars_are_refused_as_one_piece_and_baked_whole_as_tiles():
    place = _pillars(131)
    with pytest.raises(navai.BakeError, match='mode="tiled"'):
        navai.bake(place, mode="solo", cell_size=0.2)
    mesh = navai.bake(place, cell_size=0.2)
    between = 2.0 * np.indices((131, 1, 131)).reshape(3, -1).T + (1, 0, 1)
    assert mesh.nearest_points(between).distances.max() < 1e-3
    assert mesh.nearest_points(between + np.array([1, 0, 1])).distances.min() > 0.3
    assert len(mesh.report().island_areas) == 1


def test_regular_pillars_bake_as_one_piece():
    place = _pillars(20)
    solo, tiled = (navai.bake(place, cell_size=0.2, mode=mode).report() for mode in ("solo", "tiled"))
    assert solo.island_areas == pytest.approx(tiled.island_areas, rel=0.02)


@pytest.mark.slow
def test_thousands_of_tiles_are_all_joined():
    mesh = navai.bake(level(floor(0, 0, 420, 420)), cell_size=0.4, max_slope=20, tile_size=6.4)
    assert mesh.report().tiles > 4096
    assert mesh.report().island_areas == pytest.approx((418.5**2,), rel=0.005)
    assert len(mesh.find_path((2, 0, 2), (418, 0, 410)).points) == 2


@pytest.mark.parametrize("away", [1e4, 1e5, 1e6])
def test_a_level_far_from_the_origin_gives_the_same_answers(away):
    parts = hills(), box((8, -1, 8), (14, 3, 12)), box((18, -1, 15), (20, 3, 26))
    shift = np.array([away, 0, -away])
    near, far = navai.bake(level(*parts)), navai.bake(level(*(part + shift for part in parts)))
    for mesh, offset in ((near, 0), (far, shift)):
        mesh.add_box_obstacle(np.add((5, 0, 20), offset), (2, 3, 2))
    assert far.area == pytest.approx(near.area, rel=1e-6)
    points = near.random_points(200)
    assert far.random_points(200) - shift == pytest.approx(points, abs=1e-4)
    starts, goals = np.split(points, 2)
    expected = near.find_paths(starts, goals).lengths
    assert far.find_paths(starts + shift, goals + shift).lengths == pytest.approx(expected, abs=1e-3)
