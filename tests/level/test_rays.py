"""Ray casts against a level."""

import math

import numpy as np
import pytest

import navai
from tests.scenes import box, floor, level


def _soup(count, seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(-10, 10, (count, 1, 3)) + random.normal(0, 1, (count, 3, 3))
    return corners, random.uniform(-12, 12, (1000, 3)), random.normal(0, 3, (1000, 3))


def _brute_force(corners, origins, directions):
    """The distance along each ray to each triangle's plane, where it lands inside all three sides."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    units = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    distances = ((corners[:, 0] * normals).sum(axis=1) - origins @ normals.T) / (units @ normals.T)
    points = origins[:, None] + distances[..., None] * units[:, None]
    inside = distances >= 0
    for side in range(3):
        inward = np.cross(normals, corners[:, side - 2] - corners[:, side])
        inside &= ((points - corners[:, side]) * inward).sum(axis=2) >= 0
    return np.where(inside, distances, np.inf)


@pytest.mark.parametrize("count", [1, 5, 300])
@pytest.mark.parametrize("away", [0, 1e6])
def test_rays_match_brute_force(count, away):
    corners, origins, directions = _soup(count, seed=count)
    table, place = _brute_force(corners, origins, directions), level(corners + away)
    expected, hits = table.min(axis=1), place.raycasts(origins + away, directions)
    assert hits.distances == pytest.approx(expected, abs=1e-3)
    assert np.array_equal(hits.triangles, np.where(np.isfinite(expected), table.argmin(axis=1), -1))
    assert ((hits.normals * directions).sum(axis=1)[hits.hit] < 0).all()
    assert np.array_equal(place.raycasts(origins + away, directions, 4, threads=3).hit, expected <= 4)


def test_rays_match_embree():
    scenes, meshes = (pytest.importorskip(f"embreex.{name}") for name in ("rtcore_scene", "mesh_construction"))
    corners, origins, directions = _soup(5000, seed=0)
    scene = scenes.EmbreeScene()
    meshes.TriangleMesh(scene, corners.astype(np.float32))
    expected = scene.run(origins.astype(np.float32), directions.astype(np.float32))
    assert np.array_equal(level(corners).raycasts(origins, directions).triangles, expected)


def test_a_hit_names_its_node_and_a_miss_is_false():
    place = level(Ground=floor(0, 0, 10, 10), Crate=box((4, 0, 4), (6, 2, 6)))
    hit = place.raycast((5, 5, 5), (0, -7, 0))
    assert (hit.node, hit.distance, hit.point.tolist(), hit.normal.tolist()) == ("Crate", 3, [5, 2, 5], [0, 1, 0])
    assert place.raycast((1, -1, 2), (0, 1, 0)).normal.tolist() == [0, -1, 0]
    miss = place.raycast((5, 5, 5), (0, 1, 0))
    assert (bool(miss), miss.node, miss.triangle, miss.distance) == (False, None, -1, math.inf)
    assert not navai.Level(np.zeros((0, 3)), []).raycast((0, 0, 0), (1, 0, 0))


def test_no_ray_slips_between_triangles():
    place = level(*(floor(x, z, x + 1, z + 1) for x in range(10) for z in range(10)))
    along = np.random.default_rng(0).uniform(1, 9, 3000)
    seams = np.stack([along, 0 * along, np.where(np.arange(3000) % 2, along, along.round())], axis=1)
    eye = np.array([3.3, 7, 4.1])
    assert place.raycasts(eye, seams - eye).hit.all()
    assert place.raycasts(seams + np.array([0, 1, 0]), (0, -1, 0)).hit.all()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("origin", ((0, 0), (0, 1, 0))),
        ("direction", ((0, 0, 0), (0, 0, 0))),
        ("direction", ((0, 0, 0), (math.inf, 0, 0))),
        ("max_distance", ((0, 0, 0), (0, 1, 0), -1)),
        ("max_distance", ((0, 0, 0), (0, 1, 0), [1, 2])),
    ],
)
def test_a_bad_ray_is_named(name, arguments):
    with pytest.raises(navai.ArgumentError, match=name):
        level(floor(0, 0, 1, 1)).raycast(*arguments)


def test_a_sliver_is_never_hit_away_from_itself():
    random = np.random.default_rng(1)
    ends = random.uniform(0, 20, (300, 2, 3)) * (1, 0, 1)
    middles = ends[:, 0] + (ends[:, 1] - ends[:, 0]) * random.uniform(0.1, 0.9, (300, 1))
    corners = np.stack([ends[:, 0], middles, ends[:, 1]], axis=1)
    hits = level(corners, floor(0, 0, 20, 20)).raycasts(corners.reshape(-1, 3) + np.array([0, 1.7, 0]), (0, -1, 0))
    assert hits.distances == pytest.approx(1.7, abs=1e-3)
