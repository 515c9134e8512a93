"""Paths that keep away from walls."""

import math

import numpy as np
import pytest

import navai
from navai.debug import main_floor
from tests.scenes import box, floor, level


def along(path, step=0.05):
    """Points all along a path."""
    metres = np.append(0, np.cumsum(np.linalg.norm(np.diff(path.points, axis=0), axis=1)))
    return np.column_stack([np.interp(np.arange(0, metres[-1], step), metres, axis) for axis in path.points.T])


def gaps(points, low, high):
    """From a rectangle, seen from above."""
    return np.linalg.norm(points[:, ::2] - np.clip(points[:, ::2], low, high), axis=1)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("clearance", [0.3, 1, 2.5])
def test_it_rounds_a_wall_at_that_distance_and_is_hardly_longer_than_it_must_be(clearance, exact):
    mesh = navai.bake(level(floor(-20, -20, 20, 20), box((-20, 0, -1), (0, 3, 1))))
    path, radius = mesh.find_path((-8, 0, -9), (-8, 0, 9), clearance=clearance, exact=exact), 0.4 + clearance
    assert gaps(along(path), (-20, -1), (0, 1)).min() == pytest.approx(radius, abs=0.15)
    tangent, turn = math.sqrt(128 - radius**2), math.pi / 4 + math.asin(radius / math.sqrt(128))
    assert path.length == pytest.approx(2 * (tangent + radius * turn) + 2, rel=0.03)
    assert len(path.points) < 24


def test_it_takes_the_middle_of_a_narrow_door():
    mesh = navai.bake(
        level(floor(-10, -10, 10, 10), box((-10, 0, -0.1), (-0.8, 3, 0.1)), box((0.8, 0, -0.1), (10, 3, 0.1)))
    )
    path = mesh.find_path((-7, 0, -4), (-7, 0, 4), clearance=1.5)
    points = along(path)
    assert path.complete
    assert points[np.abs(points[:, 2]).argmin(), 0] == pytest.approx(0, abs=0.12)


def test_it_keeps_its_ends_and_links_and_stays_out_of_dear_ground():
    mesh = navai.bake(level(floor(0, 0, 30, 8), floor(0, 12, 30, 20)))
    link = mesh.add_link((28, 0, 1), (28, 0, 13))
    mesh.add_area("mud", navai.Volume.box((14, 0, 4), (10, 2, 5)), cost=50)
    path = mesh.find_path((1, 0, 0.6), (2, 0, 12.6), clearance=2)
    assert path.points[[0, -1]] == pytest.approx(np.array([(1, 0, 0.6), (2, 0, 12.6)]), abs=0.01)
    assert list(path.links.values()) == [link]
    points = along(path)
    assert gaps(points, (9.1, 1.6), (18.9, 6.4)).min() > 0
    assert points[(points[:, 2] > 12) & (np.abs(points[:, 0] - 15) < 5), 2].min() > 14.2


@pytest.mark.parametrize("seed", range(3))
def test_among_clutter_every_leg_can_be_walked_and_has_no_less_room(seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(0, 28, (25, 3)) * (1, 0, 1)
    mesh = navai.bake(level(floor(0, 0, 30, 30), *(box(low, low + random.uniform(1, 3, 3)) for low in corners)))
    ends = np.split(mesh.random_points(60, seed=seed, reachable_from=main_floor(mesh)), 2)
    for plain, wide in zip(mesh.find_paths(*ends), mesh.find_paths(*ends, clearance=1), strict=True):
        assert wide.status == plain.status
        assert mesh.nearest_points(along(wide)).distances.max() < 0.01
        assert plain.length - 1e-3 <= wide.length < 1.35 * plain.length + 2
        rooms = [mesh.nearest_walls(along(each), max_distance=1).distances.clip(0, 1).mean() for each in (plain, wide)]
        assert rooms[1] > rooms[0] - 0.03


@pytest.mark.parametrize("clearance", [-1, 51, math.nan, "wide"])
def test_a_bad_clearance_is_refused(clearance):
    with pytest.raises(navai.ArgumentError, match="clearance"):
        navai.bake(level(floor(0, 0, 5, 5))).find_path((1, 0, 1), (4, 0, 4), clearance=clearance)
