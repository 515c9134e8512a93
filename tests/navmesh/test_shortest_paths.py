"""Both searches against true lengths: published ones, and a visibility graph's on maps of the same kind."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from scipy.sparse.csgraph import floyd_warshall

import navai
from tests.navmesh.oracles import Plan, every_leg_is_walkable
from tests.navmesh.places import obstacle_field, turned
from tests.scenes import floor, level


def assert_short(mesh, starts, goals, shortest, tolerance=2e-3):
    """Returns the default paths' mean excess."""
    exact, default = mesh.find_paths(starts, goals, exact=True), mesh.find_paths(starts, goals)
    joined = np.isfinite(shortest)
    assert np.array_equal(exact.complete, joined)
    assert np.array_equal(default.complete, joined)
    assert exact.lengths[joined] == pytest.approx(shortest[joined], abs=tolerance, rel=1e-5)
    assert (default.lengths[joined] >= shortest[joined] - tolerance).all()
    assert (default.lengths[joined] <= 1.05 * shortest[joined] + tolerance).all()
    apart = joined & (shortest > 0.1)
    return np.mean(default.lengths[apart] / shortest[apart]) - 1


def assert_short_between_all(mesh, points, shortest):
    starts, goals = np.repeat(points, len(points), axis=0), np.tile(points, (len(points), 1))
    assert_short(mesh, starts, goals, shortest.ravel())


def cost_of(path):
    legs = np.linalg.norm(np.diff(path.points, axis=0), axis=1)
    return sum(path.links[index].cost if index in path.links else leg for index, leg in enumerate(legs))


def unpinched(cells):
    """Opens cells until no two touch only at a corner, where the oracle would slip through."""
    while True:
        a, b, c, d = cells[:-1, :-1], cells[1:, 1:], cells[:-1, 1:], cells[1:, :-1]
        pinched = (a == b) & (c == d) & (a != c)
        if not pinched.any():
            return cells
        cells |= ndimage.binary_dilation(np.pad(pinched, (0, 1)), np.ones((2, 2)), origin=-1)


def modelled(cells, degrees=0):
    return navai.NavMesh.from_level(level(*(turned(floor(x, z, x + 1, z + 1), degrees) for x, z in np.argwhere(cells))))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["combat2", "arena2", "brc202d", "iron_harvest"])
def test_published_lengths(corpus, name):
    mesh = navai.NavMesh.from_level(corpus / "paths" / f"{name}.obj")
    table = np.loadtxt(corpus / "paths" / f"{name}.csv", delimiter=",", skiprows=1)
    starts, goals = np.insert(table[:, :2], 1, 0, axis=1), np.insert(table[:, 2:4], 1, 0, axis=1)
    assert assert_short(mesh, starts, goals, table[:, 4]) < 0.003


@pytest.mark.slow
@settings(max_examples=6)
@given(seed=st.integers(0, 2**32), degrees=st.sampled_from([0, 0, 30]))
def test_grid_maps_from_their_corners_and_their_cells(seed, degrees):
    cells = unpinched(np.random.default_rng(seed).random((16, 16)) > 0.2)
    square = modelled(cells)
    points = np.vstack([square.random_points(10, seed=seed), square.vertices[seed % 5 :: len(square.vertices) // 10]])
    assert_short_between_all(modelled(cells, degrees), turned(points, degrees), Plan(square).shortest(points[:, ::2]))


@pytest.mark.slow
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32))
def test_obstacles_added_after_the_first_search(seed):
    mesh, random = obstacle_field(seed, size=24, count=12), np.random.default_rng(seed)
    mesh.find_paths(*np.split(mesh.random_points(20, seed=seed), 2))
    for centre in mesh.random_points(4, seed=seed):
        mesh.add_obstacle(navai.Volume.box(centre, (random.uniform(1, 7), 3, random.uniform(0.3, 2))))
    points = mesh.random_points(20, seed=seed)
    assert_short_between_all(mesh, points, Plan(mesh).shortest(points[:, ::2]))


@pytest.mark.slow
@settings(max_examples=12)
@given(seed=st.integers(0, 2**32), area_cost=st.sampled_from([1, 4]))
def test_links_that_are_cheaper_or_dearer_than_walking(seed, area_cost):
    random, cells = np.random.default_rng(seed), np.ones((40, 40), bool)
    for x, z, width, depth in np.c_[random.integers(2, 28, (5, 2)), [(1, 9), (9, 1), (1, 1), (1, 10), (10, 1)]]:
        cells[x : x + width, z : z + depth] = False
    mesh = modelled(unpinched(cells))
    points = mesh.random_points(36, seed=seed)
    on_foot = mesh.find_paths(np.repeat(points, 36, axis=0), np.tile(points, (36, 1)), exact=True)  # Checked above.
    costs = np.where(on_foot.complete, on_foot.lengths, np.inf).reshape(36, 36)
    for start, cost in zip((30, 32, 34), random.choice([1.0, 10.0, 40.0], 3), strict=True):
        mesh.add_link(points[start], points[start + 1], cost=cost, bidirectional=False, area="ladder")
        costs[start, start + 1] = min(costs[start, start + 1], cost)
    mesh.set_area_cost("ladder", area_cost)
    shortest = floyd_warshall(costs)[:30, :30].ravel()
    starts, goals = np.repeat(points[:30], 30, axis=0), np.tile(points[:30], (30, 1))
    for exact in (True, False) if area_cost == 1 else (True,):
        found = np.array([cost_of(path) for path in mesh.find_paths(starts, goals, exact=exact)])
        joined = np.isfinite(shortest)
        assert (found[joined] >= shortest[joined] - 2e-3).all()
        assert (found[joined] <= shortest[joined] * (1 if exact else 1.05) + 2e-3).all()


@pytest.mark.parametrize("exact", [False, True])
def test_no_path_slips_between_two_cells_that_touch_at_a_corner(exact):
    cells = np.ones((4, 4), bool)
    cells[1, 1] = cells[2, 2] = False
    path = modelled(cells).find_path((1.5, 0, 2.5), (2.5, 0, 1.5), exact=exact)
    assert path.length == pytest.approx(2 + 2 * np.sqrt(0.5))


@pytest.mark.parametrize("exact", [False, True])
def test_a_short_cut_that_starts_behind_is_taken(exact):
    round_a_wall = floor(0, 0, 18, 60), floor(18, 0, 60, 17), floor(18, 18, 60, 60), floor(32, 17, 60, 18)
    mesh = navai.NavMesh.from_level(level(*round_a_wall))
    mesh.add_link((16.5, 0, 53.5), (27.5, 0, 9.5), cost=1, bidirectional=False)
    path = mesh.find_path((22.5, 0, 42.5), (13.5, 0, 7.5), exact=exact)
    assert cost_of(path) == pytest.approx(np.hypot(6, 11) + 1 + np.hypot(14, 2))


def test_a_link_in_a_cheap_area_is_taken_though_the_straight_line_is_clear():
    mesh = modelled(np.ones((30, 6), bool))
    mesh.add_link((2, 0, 4), (28, 0, 4), cost=26, area="zip line")
    mesh.set_area_cost("zip line", 0.2)
    assert mesh.find_path((1, 0, 1), (29, 0, 1)).links
    assert not mesh.find_path((1, 0, 1), (29, 0, 1), exact=True).links


def test_a_models_faces_are_merged_into_few_polygons_that_cover_the_same_ground():
    cells = np.ones((12, 12), bool)
    cells[4:8, 4:8] = False
    mesh = modelled(cells)
    assert mesh.area == pytest.approx(cells.sum())
    assert mesh.report().polygons <= 24
    assert every_leg_is_walkable(mesh, mesh.find_paths(*np.split(mesh.random_points(200), 2)))
