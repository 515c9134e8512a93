"""Queries other than paths."""

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import navai
from tests.navmesh.oracles import Plan
from tests.navmesh.places import hills, obstacle_field, two_rooms, two_storeys
from tests.scenes import box, floor, level


@pytest.fixture(scope="module", params=[0, 1])
def field(request):
    mesh = obstacle_field(request.param, count=22, tile_size=7)
    return mesh, Plan(mesh)


def test_a_point_between_floors_belongs_to_the_one_beneath():
    mesh = navai.bake(level(floor(0, 0, 10, 10), floor(0, 0, 10, 10, 2.6)))
    found = mesh.nearest_points([(5, height, 5) for height in (-1, 2.4, 2.55, 4)]).points
    assert found[:, 1] == pytest.approx([0, 0, 2.6, 2.6], abs=1e-4)
    assert mesh.find_path((5, 1.6, 5), (2, 0, 2)).complete


@pytest.mark.slow
@pytest.mark.parametrize("place", [level(hills()), two_storeys()], ids=["hills", "stairs"])
@pytest.mark.parametrize("above", [0, 0.5, 1.0])
def test_a_point_over_uneven_ground_snaps_straight_down(place, above):
    mesh = navai.bake(place, tile_size=4)
    points = mesh.random_points(5000)
    assert mesh.nearest_points(points + np.array([0, above, 0])).points == pytest.approx(points, abs=1e-3)


def test_a_point_at_chest_height_stays_off_the_table_beside_it():
    mesh = navai.bake(level(floor(0, 0, 10, 10), box((3, 0, 3), (7, 1.2, 7))))
    assert mesh.nearest((2.4, 1.4, 5)).point == pytest.approx((2.4, 0, 5), abs=1e-4)


def test_nearest_points_match_brute_force(field):
    mesh, plan = field
    points = np.random.default_rng(0).uniform(-5, 30, (1000, 3)) * (1, 0, 1)
    expected = np.where(plan.holds(points[:, ::2]), 0, plan.distances_to_walls(points[:, ::2]))
    found = mesh.nearest_points(points).distances
    assert (found >= expected - 1e-4).all()
    assert np.isclose(found, expected, atol=1e-4).mean() > 0.9  # The rest have a solid in the way.
    assert not found[expected == 0].round(4).any()
    limited = mesh.nearest_points(points, max_distance=1)
    assert np.array_equal(limited.found, found <= 1)
    assert np.isnan(limited.points[~limited.found]).all()


def test_nearest_can_keep_to_what_is_reachable():
    mesh = navai.bake(level(floor(0, 0, 10, 10), floor(15, 0, 25, 10)))
    assert mesh.nearest((20, 0, 5), reachable_from=(2, 0, 2)).point == pytest.approx((9.5, 0, 5), abs=0.1)
    assert not mesh.nearest((20, 0, 5), reachable_from=(2, 0, 2), max_distance=3)


def test_nearest_walls_match_brute_force(field):
    mesh, plan = field
    points = mesh.random_points(1000)
    expected, walls = plan.distances_to_walls(points[:, ::2]), mesh.nearest_walls(points)
    assert walls.distances == pytest.approx(expected, abs=1e-4)
    assert walls.points + walls.normals * walls.distances[:, None] == pytest.approx(points, abs=2e-3)
    assert np.array_equal(np.isinf(mesh.nearest_walls(points, max_distance=0.5).distances), expected > 0.5)
    assert np.isnan(mesh.nearest_wall((99, 0, 99)).distance)


def test_straight_walks_stop_where_the_mesh_does(field):
    mesh, plan = field
    starts = mesh.random_points(1500)
    goals = starts + np.random.default_rng(0).normal(0, 4, starts.shape) * (1, 0, 1)
    shares, lines = plan.clear_shares(starts[:, ::2], goals[:, ::2]), mesh.walk_lines(starts, goals)
    assert np.array_equal(lines.clear, shares == 1)
    assert lines.ends == pytest.approx(starts + (goals - starts) * shares[:, None], abs=0.01)


def test_a_move_into_a_wall_slides_along_it():
    mesh = navai.bake(two_rooms())
    assert mesh.slide_point((8, 0, 2), (12, 0, 5)) == pytest.approx((9.45, 0, 5), abs=0.1)
    assert mesh.slide_point((5, 0, 5), (-20, 0, -30)) == pytest.approx((0.5, 0, 0.5), abs=0.1)
    assert mesh.slide_point((8, 0, 10), (12, 0, 10)) == pytest.approx((12, 0, 10), abs=1e-4)
    assert np.isnan(mesh.slide_point((50, 0, 50), (5, 0, 5))).all()


def test_slides_stay_on_their_island_and_never_lose_ground(field):
    mesh, plan = field
    starts = mesh.random_points(1500)
    goals = starts + np.random.default_rng(0).normal(0, 2, starts.shape) * (1, 0, 1)
    ends = mesh.slide_points(starts, goals)
    assert plan.holds(ends[:, ::2], slack=1e-4).all()
    assert np.array_equal(mesh.islands_at(ends), mesh.islands_at(starts))
    stopped = mesh.walk_lines(starts, goals).ends
    assert (np.linalg.norm(ends - goals, axis=1) <= np.linalg.norm(stopped - goals, axis=1) + 1e-3).all()


def test_islands_are_the_groups_that_a_visibility_graph_joins():
    mesh = obstacle_field(7, size=16, count=12, tile_size=5)
    points = np.vstack([mesh.random_points(30), mesh.vertices[mesh.triangles[::3]].mean(axis=1)])
    joined = np.isfinite(Plan(mesh).shortest(points[:, ::2]))
    islands = mesh.islands_at(points)
    assert connected_components(joined)[0] > 1
    assert np.array_equal(islands[:, None] == islands, joined)
    assert mesh.island_at((50, 0, 50)) == -1


def test_random_points_follow_area_not_tiles():
    mesh = navai.bake(level(floor(0, 0, 20, 20), floor(30, 0, 35.3, 5.3)), tile_size=21)
    large, small = mesh.report().island_areas
    points = mesh.random_points(40_000, seed=3)
    assert (points[:, 0] > 25).mean() == pytest.approx(small / (large + small), abs=0.004)
    counts = np.histogram2d(points[:, 0], points[:, 2], 3, [(1, 19), (1, 19)])[0]
    assert counts == pytest.approx(40_000 * 36 / (large + small), rel=0.06)
    assert mesh.random_points(500, reachable_from=(32, 0, 2))[:, 0].min() > 30


def test_random_points_fill_a_circle_and_stay_in_it():
    mesh = navai.bake(level(floor(0, 0, 15, 15), floor(0, 0, 15, 15, 4)))
    offsets = mesh.random_points(10_000, centre=(7, 0, 7), radius=2) - (7, 0, 7)
    distances = np.linalg.norm(offsets, axis=1)
    assert 1.99 < distances.max() <= 2
    assert (distances < 1).mean() == pytest.approx(0.25, abs=0.02)
    assert offsets.mean(axis=0) == pytest.approx(0, abs=0.04)


def test_random_points_depend_on_the_seed_alone():
    one, three = (obstacle_field(0, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.random_points(5000, seed=1), three.random_points(5000, seed=1))
    assert not np.array_equal(one.random_points(10, seed=1), one.random_points(10, seed=2))
