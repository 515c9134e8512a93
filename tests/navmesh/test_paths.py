"""Paths: their statuses, their shape and their length."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import navai
from navai import PathStatus
from tests.navmesh.oracles import Plan, every_leg_is_walkable, flat_length
from tests.navmesh.places import obstacle_field, two_storeys
from tests.scenes import box, floor, level, ramp

both_searches = pytest.mark.parametrize("exact", [False, True])


@both_searches
def test_the_status_says_why_a_path_falls_short(exact):
    mesh = navai.bake(level(floor(0, 0, 10, 10), floor(15, 0, 25, 10)))
    starts, goals = [(2, 0, 2)] * 3 + [(12.5, 0, 5)], [(8, 0, 8), (20, 0, 5), (12.5, 0, 5), (2, 0, 2)]
    paths = mesh.find_paths(starts, goals, exact=exact)
    assert [path.status.name for path in paths] == ["COMPLETE", "UNREACHABLE", "GOAL_OFF_MESH", "START_OFF_MESH"]
    assert paths.complete.tolist() == mesh.are_reachable(starts, goals).tolist() == [True, False, False, False]
    assert paths[1].points[-1] == pytest.approx((9.5, 0, 5), abs=0.1)
    assert paths[2].points[-1] == pytest.approx((9.5, 0, 5), abs=0.1)
    assert paths[3].points.shape == (0, 3)
    assert mesh.find_path((12, 0, 5), (2, 0, 2), snap=3).complete
    assert mesh.find_path((2, 0, 2), (2, 0, 2), exact=exact).length == 0


@pytest.mark.slow
def test_a_path_round_a_long_wall_is_whole():
    mesh = navai.bake(level(floor(0, 0, 300, 300), box((149.8, 0, 0), (150.2, 3, 290))), cell_size=0.2, tile_size=6.4)
    for exact in (False, True):
        path = mesh.find_path((140, 0, 5), (160, 0, 5), exact=exact)
        assert path.complete
        assert path.points[-1] == pytest.approx((160, 0, 5), abs=1e-4)
        assert path.length == pytest.approx(2 * np.hypot(10, 285.4), abs=1.5)


def test_a_path_of_300_turns_is_whole():
    walls = [box((2 * turn + 2, 0, 2 * (turn % 2)), (2 * turn + 2.2, 3, 2 * (turn % 2) + 4)) for turn in range(300)]
    mesh = navai.bake(level(floor(0, 0, 603, 6), *walls))
    paths = [mesh.find_path((1, 0, 1), (602, 0, 5), exact=exact) for exact in (False, True)]
    assert all(path.complete and len(path.points) > 600 for path in paths)
    assert paths[0].length == pytest.approx(paths[1].length, rel=1e-4)
    assert every_leg_is_walkable(mesh, paths)


@pytest.mark.slow
def test_paths_over_an_empty_tiled_floor_are_straight():
    mesh = navai.bake(level(floor(0, 0, 100, 100)), mode="tiled")
    starts, goals = np.split(mesh.random_points(2000), 2)
    corners = mesh.vertices[np.random.default_rng(0).integers(len(mesh.vertices), size=(2, 500))]
    for exact in (False, True):
        for pairs in ((starts, goals), corners):
            assert {len(path.points) for path in mesh.find_paths(*pairs, exact=exact)} == {2}


@both_searches
def test_a_goal_overhead_is_reached_by_the_stairs(exact):
    mesh = navai.bake(two_storeys())
    path = mesh.find_path((3, 0, 5), (3, 4, 5), exact=exact)
    assert path.complete
    assert path.points[:, 0].max() > 26
    assert path.points[-1] == pytest.approx((3, 4, 5), abs=1e-3)
    assert not mesh.walk_line((3, 0, 5), (3, 4, 5))
    assert not mesh.walk_line((3, 0, 5), (9, 4, 6))


def test_a_path_can_follow_the_ground():
    place = level(floor(0, 0, 5, 4), ramp(5, 0, 10, 4, 0, 2), ramp(10, 0, 15, 4, 2, 0), floor(15, 0, 20, 4))
    mesh = navai.bake(place)
    assert len(mesh.find_path((1, 0, 2), (19, 0, 2)).points) == 2
    path = mesh.find_path((1, 0, 2), (19, 0, 2), follow_ground=True)
    x = np.linspace(1, 19, 500)
    assert np.interp(x, *path.points.T[:2]) == pytest.approx(np.interp(x, [5, 10, 15], [0, 2, 0]), abs=0.05)
    assert path.length == pytest.approx(8 + 2 * np.hypot(5, 2), abs=0.05)
    assert len(path.points) < 10


@pytest.mark.slow
@settings(max_examples=25)
@given(seed=st.integers(0, 2**32), tile_size=st.sampled_from([None, 7.0, 50.0]))
def test_exact_paths_are_as_short_as_a_visibility_graphs(seed, tile_size):
    mesh = obstacle_field(seed, size=20, count=9, tile_size=tile_size)
    # The mesh's own corners are the hard cases: lines from them run along walls and through other corners.
    points = np.vstack([mesh.random_points(14, seed=seed), mesh.vertices[seed % 7 :: len(mesh.vertices) // 6]])
    shortest = Plan(mesh).shortest(points[:, ::2]).ravel()
    paths = mesh.find_paths(np.repeat(points, len(points), axis=0), np.tile(points, (len(points), 1)), exact=True)
    assert np.array_equal(paths.complete, np.isfinite(shortest))
    assert paths.lengths[paths.complete] == pytest.approx(shortest[paths.complete], abs=2e-3)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_default_paths_are_straight_when_clear_and_always_stay_on_the_mesh(seed):
    mesh = obstacle_field(seed, size=50, count=50)
    plan = Plan(mesh)
    starts, goals = np.split(mesh.random_points(1000, seed=seed), 2)
    paths, shortest = mesh.find_paths(starts, goals), mesh.find_paths(starts, goals, exact=True)
    clear = plan.clear_shares(starts[:, ::2], goals[:, ::2]) == 1
    assert [len(path.points) == 2 and path.complete for path in paths] == clear.tolist()
    assert (paths.lengths > shortest.lengths - 1e-3).all()
    legs = np.concatenate([(path.points[:-1, ::2], path.points[1:, ::2]) for path in paths], axis=1)
    assert (plan.clear_shares(*legs, slack=1e-3) == 1).all()


@pytest.mark.slow
def test_default_paths_are_close_to_the_shortest():
    ratios = []
    for seed in range(6):
        mesh = obstacle_field(seed, size=50, count=50)
        pairs = np.split(mesh.random_points(1000, seed=seed), 2)
        ratios.append(mesh.find_paths(*pairs).lengths / mesh.find_paths(*pairs, exact=True).lengths)
    assert np.mean(ratios) < 1.003
    assert np.max(ratios) < 1.05


def test_a_batch_gives_what_single_calls_give_on_any_number_of_threads():
    mesh = obstacle_field(1)
    starts, goal = mesh.random_points(100), mesh.random_points(1, seed=5)[0]
    for threads in (1, 3):
        for start, path in zip(starts, mesh.find_paths(starts, goal, threads=threads), strict=True):
            assert np.array_equal(path.points, mesh.find_path(start, goal).points)
            assert path.length == pytest.approx(flat_length(path), abs=1e-4)
    assert len(mesh.find_paths([], [])) == 0


@pytest.mark.parametrize("seed", range(3))
def test_one_search_serves_many_goals(seed):
    mesh = obstacle_field(seed, size=30, count=20)
    goals = np.vstack([mesh.random_points(60, seed=1), (90, 0, 90)])
    ratios = []
    for start in mesh.random_points(10, seed=2):
        exact = mesh.find_paths(start, goals, exact=True)
        shortest = np.where(exact.complete, exact.lengths, np.inf)
        distances = mesh.distances(start, goals)
        assert np.array_equal(np.isfinite(distances), exact.complete)
        ratios.extend(distances[exact.complete] / shortest[exact.complete])
        assert np.array_equal(
            mesh.distances(start, goals, max_distance=12), np.where(distances <= 12, distances, np.inf)
        )
        index, path = mesh.find_path_to_nearest(start, goals)
        if exact.complete.any():
            assert path.points[-1] == pytest.approx(goals[index], abs=1e-4)
            assert path.length == pytest.approx(shortest.min(), rel=0.02)
    assert min(ratios) > 1 - 1e-5
    assert np.mean(ratios) < 1.02


def test_the_nearest_goal_is_nearest_by_foot():
    mesh = navai.bake(two_storeys())
    assert mesh.find_path_to_nearest((3, 0, 5), [(3, 4, 5), (15, 0, 5)])[0] == 1
    index, path = mesh.find_path_to_nearest((3, 0, 5), [(3, 0, 50)])
    assert (index, path.status) == (None, PathStatus.GOAL_OFF_MESH)
