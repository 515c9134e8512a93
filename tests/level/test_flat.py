"""Levels from 2D polygons and tiles."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import navai

ELL = [(0, 0), (20, 0), (20, 6), (8, 6), (8, 14), (0, 14)]


def square(x, y, side):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


def stands(mesh, *places):
    return (mesh.nearest_points([(x, 0, y) for x, y in places]).distances < 0.01).tolist()


@pytest.mark.parametrize("outline", [ELL, ELL[::-1], [*ELL, ELL[0]]])
def test_the_floor_is_the_outline_less_its_holes(outline):
    cup = [(1, 6), (7, 6), (7, 12), (5, 12), (5, 8), (3, 8), (3, 12), (1, 12)]
    mesh = navai.bake(navai.Level.from_polygons(outline, [cup, square(12, -2, 5), square(14, -1, 4)]))
    assert stands(mesh, (19, 5), (4, 10), (10, 2)) == [True] * 3
    assert stands(mesh, (14, 10), (2, 10), (13, 1), (15.5, 1), (5, -5)) == [False] * 5
    assert mesh.vertices[:, 1].max() < 0.1
    assert mesh.level.raycast((10, 1, 3), (0, 0, 1)).node == "outline"


def test_holes_take_names_and_tags_and_pixels_become_metres():
    holes = {"Glass [see_through]": square(40, 0, 20), "Gate [door]": [(100, 0), (105, 0), (105, 60), (100, 60)]}
    holes["Bog [volume area=mud cost=3]"] = square(10, 80, 40)
    world = navai.World(navai.bake(navai.Level.from_polygons(np.multiply(ELL, 10), holes, scale=0.1)))
    mesh = world.mesh
    assert world.spawn((2, 0, 1)).has_line_of_sight(world.spawn((8, 0, 1)))
    assert (stands(mesh, (5, 1), (3, 10)), mesh.area_costs["mud"]) == ([False, True], 3)
    assert not mesh.find_path((2, 0, 3), (18, 0, 3)).complete
    mesh.door("Gate").is_open = True
    assert mesh.find_path((2, 0, 3), (18, 0, 3)).complete


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.sampled_from([1.6, 2.0, 3.3]))
def test_tiles_are_joined_exactly_as_a_flood_fill_joins_them(seed, size):
    walls = np.random.default_rng(seed).random((5, 8)) < 0.35
    walls[0, :3] = False
    mesh = navai.bake(navai.Level.from_tiles(walls, tile_size=size))
    rooms = ndimage.label(~walls)[0].ravel()
    rows, columns = np.indices(walls.shape).reshape(2, -1)
    centres = np.stack([columns + 0.5, 0 * rows, rows + 0.5], axis=1) * size
    assert (mesh.nearest_points(centres[rooms == 0]).distances > size / 2).all()
    assert (mesh.nearest_points(centres[rooms == 1]).distances < 0.01).all()
    assert mesh.find_paths(centres[0], centres[rooms == 1]).complete.all()
    assert not mesh.find_paths(centres[0], centres[rooms > 1]).complete.any()


def test_text_and_numbers_give_the_same_level():
    forms = [
        ("\n#..\n#.#\n", None),
        (["X..", "X~W"], "XW"),
        ([[7, 1, 1], [7, 2, 9]], [7, 9]),
        ([[3, 0, 0], [1, 0, 2]], None),
    ]
    levels = [navai.Level.from_tiles(rows, solid=solid) for rows, solid in forms]
    assert all(np.array_equal(level.vertices, levels[0].vertices) for level in levels)
    assert levels[0].raycasts([(5, 9, 3), (5, 9, 1)], (0, -1, 0)).distances.tolist() == [6, 9]
    assert navai.bake(navai.Level.from_tiles(["...", "..."])).area > 12


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("crosses itself", lambda: navai.Level.from_polygons([(0, 0), (4, 4), (4, 0), (0, 5)])),
        ("has no area", lambda: navai.Level.from_polygons([(0, 0), (1, 1), (2, 2)])),
        ("has no area", lambda: navai.Level.from_polygons(np.zeros((0, 2)))),
        (r"'hole 0' must be corners", lambda: navai.Level.from_polygons(ELL, square(1, 1, 1))),
        ("holes must be", lambda: navai.Level.from_polygons(ELL, 3)),
        ("wall_height", lambda: navai.Level.from_polygons(ELL, wall_height=0)),
        ("equally long", lambda: navai.Level.from_tiles(["##", "#"])),
        ("equally long", lambda: navai.Level.from_tiles([])),
        ("solid must be characters", lambda: navai.Level.from_tiles(["#."], solid=1)),
    ],
)
def test_a_bad_map_is_refused(words, call):
    with pytest.raises(navai.ArgumentError, match=words):
        call()


def test_the_manuals_2d_levels_run_as_written(capsys):
    page = (Path(__file__).parents[2] / "docs/engines.md").read_text("utf-8")
    exec(page.partition("## 2D levels")[2].split("```")[1].removeprefix("python"), {})
    assert capsys.readouterr().out.count("COMPLETE") == 2
