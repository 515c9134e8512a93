"""Levels made by other people, against totals computed by other glTF and OBJ readers."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from navai.level import Level, load_level, load_model
from tests.level.measures import area_vectors, corners, drawn_corners


def expected_levels(most_triangles=np.inf):
    if not os.environ.get("NAVAI_CORPUS"):
        return [pytest.param(None, None, id="corpus")]
    entries = json.loads(Path(os.environ["NAVAI_CORPUS"], "expected.json").read_text(encoding="utf-8"))
    return [
        pytest.param(name, entry.get("posed", entry), id=name)
        for name, entry in entries.items()
        if entry["triangles"] <= most_triangles
    ]


def load_with_fans(path):
    """The other readers make a fan of every face."""
    return load_level(path, concave_faces=False)


def totals(level):
    """Area, vector area, area-weighted centre, and the area within 45 degrees of up, summed in pieces."""
    sums = np.zeros(8)
    for start in range(0, len(level.triangles), 20_000):
        points = corners(level, slice(start, start + 20_000))
        vectors = area_vectors(points)
        areas = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        upward = areas[vectors[:, 1] > areas * np.cos(np.radians(45))].sum()
        sums += [
            areas.sum(),
            *np.einsum("ij->j", vectors),
            *(areas @ points.reshape(-1, 9)).reshape(3, 3).mean(0),
            upward,
        ]
    return sums[0], sums[1:4], sums[4:7] / sums[0], sums[7]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "expected"), expected_levels())
def test_a_level_matches_what_other_readers_find(corpus, name, expected):
    assert_matches(load_with_fans(corpus / name), expected)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "expected"), expected_levels(most_triangles=100_000))
def test_so_does_what_is_drawn_of_it_as_a_level_and_as_a_model(corpus, name, expected):
    modelled = name.endswith((".glb", ".gltf")) and expected["triangles"]
    for load in [load_level, load_model] if modelled else [load_with_fans]:
        points = drawn_corners(load(corpus / name).appearance()).reshape(-1, 3)
        assert_matches(Level(points, np.arange(len(points)).reshape(-1, 3)), expected)


def assert_matches(level, expected):
    assert len(level.triangles) == expected["triangles"]
    if not expected["triangles"]:
        return
    box = np.array([expected["bounds_min"], expected["bounds_max"]])
    length_error, area_error = 1e-6 * np.abs(box).max(), 1e-5 * expected["area"]
    area, vector_area, centroid, upward = totals(level)
    assert level.bounds == pytest.approx(box, abs=length_error)
    assert centroid == pytest.approx(expected["centroid"], abs=length_error)
    assert area == pytest.approx(expected["area"], abs=area_error)
    assert vector_area == pytest.approx(expected["vector_area"], abs=area_error)
    assert expected["up_area_range"][0] - area_error <= upward <= expected["up_area_range"][1] + area_error
