"""Ground that an agent can only crouch through."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import navai
from navai import AreaFilter, PathReason, PointReason
from tests.scenes import box, floor, level

START, GOAL = (4, 0, 2), (4, 0, 14)
UPRIGHT = AreaFilter(forbid=["crouch"])


def culvert(headroom=1.2, **more):
    """A block from z = 6 to 10, with a low way under it at x = 4 and an open one past x = 16."""
    walls = box((0, 0, 6), (3, 4, 10)), box((3, headroom, 6), (5, 4, 10)), box((5, 0, 6), (16, 4, 10))
    return level(floor(0, 0, 20, 16), *walls, **more)


@pytest.mark.parametrize("mode", ["solo", "tiled"])
def test_low_ground_is_an_area_that_starts_a_radius_early(mode):
    mesh = navai.bake(culvert(), crouch_height=1.1, mode=mode)
    assert mesh.area_costs["crouch"] == 2
    assert mesh.find_path(START, GOAL).length == pytest.approx(12, abs=0.01)
    assert mesh.find_path(START, GOAL, areas=UPRIGHT).length > 25
    assert mesh.find_path(START, GOAL, areas=AreaFilter(costs={"crouch": 20})).length > 25
    reasons = [mesh.explain_point((4, 0, z), areas=UPRIGHT).reason for z in (5.3, 5.7, 8, 10.3, 10.7)]
    assert reasons == [PointReason.ON_MESH, *[PointReason.FORBIDDEN_AREA] * 3, PointReason.ON_MESH]


@pytest.mark.parametrize(("headroom", "low", "upright"), [(1.0, False, False), (1.1, True, False), (1.85, True, True)])
def test_the_headroom_decides(headroom, low, upright):
    mesh = navai.bake(culvert(headroom), crouch_height=1.1)
    assert (mesh.find_path(START, GOAL).length < 13) == low
    assert (mesh.find_path(START, GOAL, areas=UPRIGHT).length < 13) == upright


def test_the_floor_under_a_table_is_told_from_its_top():
    mesh = navai.bake(level(floor(0, 0, 10, 10), box((3, 0.8, 3), (7, 0.85, 7))), crouch_height=0.75)
    assert mesh.find_path((1, 0, 5), (9, 0, 5)).points[:, 1] == pytest.approx(0, abs=1e-3)
    assert [mesh.nearest((5, y, 5)).point[1] for y in (0, 0.85)] == pytest.approx([0, 0.85], abs=1e-3)


def test_it_is_kept_beside_other_areas_in_a_file_and_on_an_executor():
    place = culvert(**{"Mud [area=mud]": floor(10, 1, 14, 4, 0.02)})
    with ThreadPoolExecutor(1) as pool:
        mesh = pickle.loads(pickle.dumps(navai.bake(place, crouch_height=1.1, max_drop=1, executor=pool)))
    assert mesh.settings.crouch_height == 1.1
    assert mesh.explain_point((4, 0, 8), areas=UPRIGHT).name == "crouch"


def test_each_size_crouches_or_not():
    sizes = {"thin": {"agent_radius": 0.3}, "tall": {"agent_height": 2.5}}
    sizes["bendy"] = {"agent_height": 2.5, "crouch_height": 1.15}
    mesh = navai.bake(culvert(), crouch_height=1.1, sizes=sizes)
    assert [mesh.find_path(START, GOAL, size=size).length < 13 for size in sizes] == [True, False, True]


def test_explanations_advise_a_lower_crouch():
    place = culvert(0.9, Plug=box((16, 0, 6), (20, 4, 10)))
    found = navai.bake(place, crouch_height=1.1).explain_path(START, GOAL)
    assert (found.reason, list(found.advice)) == (PathReason.LOW_HEADROOM, ["crouch_height"])
    assert "crouches to 1.1" in str(found)
    assert navai.bake(place, **found.advice).find_path(START, GOAL).complete


@pytest.mark.parametrize("height", [0, 0.3, 1.8, float("nan"), "low"])
def test_a_height_that_is_no_crouch_is_refused(height):
    with pytest.raises(navai.ArgumentError, match="crouch_height"):
        navai.bake(culvert(), crouch_height=height)
