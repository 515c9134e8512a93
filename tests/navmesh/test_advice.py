"""A bake that goes wrong says why, in the level's own terms; and one that goes right says nothing."""

import re
import warnings

import numpy as np
import pytest

import navai
from tests.navmesh.places import two_storeys
from tests.scenes import box, flipped, floor, level, ramp, stairs


def said(source, **settings):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            navai.bake(source, **settings)
        except navai.BakeError as error:
            return str(error)
    assert all(each.filename == __file__ for each in caught)
    return " ".join(str(each.message) for each in caught)


def clutter(count=30, size=20):
    """Boxes of many sizes, at many heights."""
    random = np.random.default_rng(0)
    lows = random.uniform(0, (size - 2, 3, size - 2), (count, 3))
    return np.concatenate([box(low, low + (0.2 if index % 4 else 2)) for index, low in enumerate(lows)])


@pytest.mark.parametrize("far", [(0, 0, 2**31 - 1), (3e7, 0, 1), (1, 4e8, 1), (1e6, 0, -1e6)])
@pytest.mark.parametrize("upright", [False, True])
def test_a_stray_vertex_is_named_with_its_node(far, upright):
    shard = np.array([[(1, 0, 1), (1, 2, 1) if upright else (1, 0, 2), far]], float)
    source = level(floor(0, 0, 9, 9), Statue=shard)
    if words := said(source):
        assert "stray vertex of 'Statue'" in words
    else:
        assert navai.bake(source).is_reachable((5, 0, 8), (3, 0, 8))


@pytest.mark.slow
def test_a_vast_ground_plane_is_named():
    words = said(level(floor(0, 0, 20, 20), clutter(), Horizon=floor(-1500, -1500, 1500, 1500, -1)))
    assert "exclude='Horizon'" in words
    assert "only 20 x 20 m" in words


def test_a_sea_that_faces_down_is_named():
    assert "exclude='Sea'" in said(level(floor(0, 0, 9, 9), Sea=flipped(floor(-20, -20, 30, 30, -1))))


@pytest.mark.parametrize("along", [0, 1])
@pytest.mark.parametrize("wall_height", [3, 12])
def test_a_narrow_corridor_is_the_right_way_up(along, wall_height):
    outline = np.roll([(0, 0), (60, 0), (60, 0.7), (0, 0.7)], along, axis=1)
    assert not said(navai.Level.from_polygons(outline, wall_height=wall_height), agent_radius=0.2)


@pytest.mark.parametrize(("turn", "remedy"), [((1, -1, 1), 'up="z"'), ((1, 1, -1), 'up="y"')])
def test_a_level_on_its_side_is_noticed_whichever_side(turn, remedy):
    parts = np.concatenate([floor(0, 0, 20, 20), clutter()])
    assert remedy in said(level(parts[..., [0, 2, 1]] * turn))


@pytest.mark.filterwarnings("error::navai.NavaiWarning")
def test_a_small_level_in_centimetres_is_noticed_before_the_long_bake():
    with pytest.raises(navai.NavaiWarning, match=r"scale=0\.01"):
        navai.bake(level(100 * floor(0, 0, 8, 8), 100 * clutter(size=8)))


def test_a_level_that_is_a_hundred_times_too_small_is_noticed():
    assert "larger scale" in said(level(floor(0, 0, 900, 900) / 100, clutter() / 100))


def landings(width=0.7, rise=0.15):
    """Small landings, each joined to the next by a long flight of stairs."""
    parts = []
    for storey in range(6):
        x, y = 10 * storey, 10 * rise * storey
        parts += [floor(x, 0, x + 2, 2, y), stairs(x + 2, 1 - width / 2, x + 10, 1 + width / 2, y, y + 10 * rise, 10)]
    return level(*parts)


def test_scraps_are_blamed_on_narrow_stairs_with_a_radius_that_works():
    words = said(landings())
    assert "scraps" in words
    assert "stairs are too narrow" in words
    mesh = navai.bake(landings(), agent_radius=float(re.search(r"agent_radius=([\d.]+\d)", words)[1]))
    assert mesh.is_reachable((1, 0, 1), (51, 7.5, 1))


def test_narrow_stairs_are_the_explanation_of_a_path_too():
    source = level(floor(0, 0, 10, 10), box((14, 0, 0), (24, 2, 10)), stairs(10, 4.65, 14, 5.35, 0, 2, 10))
    why = navai.bake(source).explain_path((5, 0, 5), (19, 2, 5))
    assert why.reason == "narrow_gap"
    assert navai.bake(source, **why.advice).is_reachable((5, 0, 5), (19, 2, 5))


def test_sound_levels_get_no_warning():
    for source in (two_storeys(), landings(width=2), level(floor(0, 0, 2, 2)), level(floor(0, 0, 20, 20), clutter())):
        assert not said(source)


@pytest.mark.slow
def test_too_many_floors_get_a_remedy_that_works(tmp_path):
    corners = [(x, 2.5 * storey, z) for storey in range(70) for x, z in [(0, 0), (0, 5), (5, 5), (5, 0)]]
    tower = tmp_path / "tower.obj"
    tower.write_text("".join(f"v {x} {y} {z}\n" + "f -4 -3 -2 -1\n" * (x > z) for x, y, z in corners))
    assert "`bounds`" in said(tower)
    lower = navai.load_level(tower, bounds=[(-1, -1, -1), (6, 2.5 * 62 + 1, 6)])
    assert len(navai.bake(lower).report().island_areas) == 63


def test_the_usual_climb_is_checked_against_a_small_agent():
    with pytest.raises(navai.ArgumentError, match=r"max_climb=0\.4 must be less than agent_height=0\.3"):
        navai.bake(two_storeys(), agent_height=0.3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words"), [("truck_town/town_model.gltf", "exclude='OuterGround"), ("tower_meshopt.glb", "scraps")]
)
def test_other_peoples_levels_on_default_settings(corpus, name, words):
    assert words in said(corpus / "levels" / name)


def test_a_slope_that_coarse_cells_turn_into_ledges_is_named_with_a_size_that_works():
    slope = level(ramp(0, 0, 10, 10, 0, 6.5))
    words = said(slope, cell_size=0.5)
    assert "slopes by 33 degrees" in words
    advised = float(re.search(r"Lower cell_size to ([\d.]*\d)", words)[1])
    assert navai.bake(slope, cell_size=advised).is_reachable((2, 1.3, 5), (8, 5.2, 5))


@pytest.mark.parametrize(
    ("slope", "settings"),
    [(79, {"cell_size": 0.1, "max_slope": 80}), (40, {"cell_size": 0.4}), (20, {"max_climb": 0})],
)
def test_a_lost_ramp_between_sound_floors_is_named_with_a_size_that_works(slope, settings):
    top = 3 * np.tan(np.radians(slope))
    flat = floor(0, 0, 5, 5), floor(8, 0, 13, 5, top)
    place = level(*flat, ramp(5, 0, 8, 5, 0, top))
    assert not said(level(*flat), **settings)
    advised = settings | {"cell_size": float(re.search(r"Lower cell_size to ([\d.]*\d)", said(place, **settings))[1])}
    assert not said(place, **advised)
    assert navai.bake(place, **advised).is_reachable((2, 0, 2), (11, top, 2))


@pytest.mark.filterwarnings("ignore:.*baked into scraps")
@pytest.mark.parametrize(
    ("side", "settings"), [(1.2, {}), (1.5, {}), (1.7, {}), (10, {"min_island_area": 500}), (3, {"agent_radius": 1})]
)
def test_islands_that_are_all_too_small_are_named_with_an_area_that_works(side, settings):
    slab = level(box((0, -0.1, 0), (side, 0, side)))
    advised = float(re.search(r"Lower min_island_area to ([\d.]*\d)", said(slab, **settings))[1])
    assert len(navai.bake(slab, **settings | {"min_island_area": advised}).triangles)
