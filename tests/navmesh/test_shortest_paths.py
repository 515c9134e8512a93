"""Both searches against true lengths: published ones, and a visibility graph's on maps of the same kind."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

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


def grid_map(seed, size=16):
    """Which cells are open. No two touch only at a corner, where the oracle would slip through."""
    cells = np.random.default_rng(seed).random((size, size)) > 0.2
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
@settings(max_examples=12)
@given(seed=st.integers(0, 2**32), degrees=st.sampled_from([0, 0, 30]))
def test_grid_maps_from_their_corners_and_their_cells(seed, degrees):
    cells = grid_map(seed)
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


@pytest.mark.parametrize("exact", [False, True])
def test_no_path_slips_between_two_cells_that_touch_at_a_corner(exact):
    cells = np.ones((4, 4), bool)
    cells[1, 1] = cells[2, 2] = False
    path = modelled(cells).find_path((1.5, 0, 2.5), (2.5, 0, 1.5), exact=exact)
    assert path.length == pytest.approx(2 + 2 * np.sqrt(0.5))


def test_a_models_faces_are_merged_into_few_polygons_that_cover_the_same_ground():
    cells = np.ones((12, 12), bool)
    cells[4:8, 4:8] = False
    mesh = modelled(cells)
    assert mesh.area == pytest.approx(cells.sum())
    assert mesh.report().polygons <= 24
    assert every_leg_is_walkable(mesh, mesh.find_paths(*np.split(mesh.random_points(200), 2)))
