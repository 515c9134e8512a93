"""`explain_point` names the cause, measures it as the scene was built, and gives advice that a new bake bears out."""

import json
import math
from dataclasses import asdict

import numpy as np
import pytest

import navai
from navai import PointReason
from tests.scenes import box, flipped, floor, level, ramp

GROUND = floor(-10, -10, 10, 10)


def assert_mended(scene, explanation, **settings):
    assert explanation.advice, explanation
    assert navai.bake(scene, **settings | explanation.advice).nearest(explanation.place).distance < 0.01


def test_a_point_on_or_over_the_mesh_is_said_to_be():
    mesh = navai.bake(level(GROUND))
    assert str(mesh.explain_point((1, 0, 2))) == "(1, 0, 2) is on the navmesh."
    assert str(mesh.explain_point((1, 1.5, 2))) == "(1, 1.5, 2) is 1.5 m above the navmesh."
    assert mesh.explain_point((1, -0.1, 2)).reason == PointReason.ON_MESH


@pytest.mark.parametrize(("point", "words"), [((30, 0, 0), "no ground"), ((0, 20, 0), "20 m above 'Floor'")])
def test_a_point_in_the_void_has_no_ground(point, words):
    found = navai.bake(level(Floor=GROUND)).explain_point(point)
    assert (found.reason, found.advice) == (PointReason.NO_GROUND, {})
    assert words in str(found)


@pytest.mark.parametrize("degrees", [46, 52, 70])
def test_a_steep_slope_is_measured(degrees):
    rise = 4 * math.tan(math.radians(degrees))
    scene = level(GROUND, Bank=ramp(10, -4, 14, 4, 0, rise))
    found = navai.bake(scene).explain_point((12, rise / 2, 0))
    assert (found.reason, found.name, found.limit) == (PointReason.TOO_STEEP, "Bank", 45)
    assert found.measured == pytest.approx(degrees, abs=0.01)
    assert_mended(scene, found)


@pytest.mark.parametrize("offset", [0, 100_000])
def test_low_headroom_names_what_is_overhead(offset):
    shift = np.array([offset, 0, offset])
    scene = level(GROUND + shift, **{"Beam.003": box((-2, 1.6, -2), (2, 2, 2)) + shift})
    found = navai.bake(scene).explain_point(shift)
    assert (found.reason, found.measured, found.limit) == (PointReason.LOW_HEADROOM, 1.6, 1.8)
    assert "1.6 m of headroom under 'Beam.003'" in str(found)
    assert_mended(scene, found)


def test_two_faults_at_one_point_are_mended_together():
    scene = level(GROUND, Shelf=box((-2, 1.5, -2), (2, 2, 2)), Wall=box((0.3, 0, -2), (1, 3, 2)))
    found = navai.bake(scene).explain_point((0, 0, 0))
    assert found.advice.keys() == {"agent_height", "agent_radius"}
    assert_mended(scene, found)


@pytest.mark.parametrize(
    ("point", "reason", "name"), [((1.8, 0, 0), "near_wall", "Wall"), ((9.8, 0, 0), "near_ledge", "Floor")]
)
def test_the_distance_to_a_wall_or_ledge_is_measured(point, reason, name):
    scene = level(Floor=GROUND, Wall=box((2, 0, -3), (3, 3, 3)))
    found = navai.bake(scene).explain_point(point)
    assert (found.reason, found.name, found.limit) == (reason, name, 0.4)
    assert found.measured == pytest.approx(0.2, abs=0.005)
    assert_mended(scene, found)


@pytest.mark.parametrize("bottom", [True, False])
def test_ground_in_a_solid_names_the_solid(bottom):
    scene = level(GROUND, Block=box((-3, 0, -3), (3, 4, 3), bottom=bottom))
    found = navai.bake(scene).explain_point((0, 0, 0))
    assert (found.reason, found.name) == (PointReason.INSIDE_SOLID, "Block")
    assert_mended(scene, found)


def test_the_inside_of_a_low_crate_cannot_be_mended():
    found = navai.bake(level(GROUND, Crate=box((-1, 0, -1), (1, 0.7, 1)))).explain_point((0, 0.1, 0))
    assert (found.reason, found.name, found.advice) == (PointReason.INSIDE_SOLID, "Crate", {})


@pytest.mark.parametrize(
    ("name", "part", "reason"),
    [
        ("Deck", flipped(floor(12, 0, 18, 6)), PointReason.FACES_DOWN),
        ("Lava [unwalkable]", floor(12, 0, 18, 6), PointReason.UNWALKABLE),
        ("Decal [ignore]", floor(12, 0, 18, 6), PointReason.IGNORED),
    ],
)
def test_a_surface_that_no_setting_mends_is_named(name, part, reason):
    found = navai.bake(level(GROUND, **{name: part})).explain_point((15, 0, 3))
    assert (found.reason, found.name, found.advice) == (reason, name, {})


def test_an_unwalkable_volume_is_named():
    mesh = navai.bake(level(GROUND, **{"Keep out [volume unwalkable]": box((-1, 0, -1), (1, 2, 1))}))
    found = mesh.explain_point((0, 0, 0))
    assert (found.reason, found.name) == (PointReason.UNWALKABLE, "Keep out")


def test_a_small_island_is_measured():
    scene = level(GROUND, Table=box((-0.75, 0, -0.75), (0.75, 1, 0.75)))
    found = navai.bake(scene).explain_point((0, 1, 0))
    assert (found.reason, found.name) == (PointReason.SMALL_ISLAND, "Table")
    assert found.measured < 0.7**2 < found.limit
    assert_mended(scene, found)


def test_ground_cleared_as_unreachable_says_so():
    scene = level(GROUND, Roof=floor(12, 0, 18, 6, 3))
    found = navai.bake(scene, reachable_from=(0, 0, 0)).explain_point((15, 3, 3))
    assert found.reason == PointReason.UNREACHABLE
    assert_mended(scene, found, reachable_from=(0, 0, 0))


def test_ground_lost_to_the_cells_gets_a_cell_size():
    scene = level(GROUND, Plank=floor(12, 0, 22, 1.1))
    found = navai.bake(scene, cell_size=0.4).explain_point((17, 0, 0.55))
    assert (found.reason, list(found.advice)) == (PointReason.COARSE_CELLS, ["cell_size"])
    assert_mended(scene, found)


def test_placed_things_are_named_while_they_are_in_the_way():
    mesh = navai.bake(level(GROUND))
    crate = mesh.add_obstacle(navai.Volume.box((-5, 0.5, 0), (1, 1, 1)), name="crate")
    gate = mesh.add_door(navai.Volume.box((0, 1, 0), (0.2, 2, 2)), name="gate")
    mesh.add_area("water", navai.Volume.box((5, 0, 0), (2, 1, 2)))
    points, dry = [(-5, 0, 0), (-4.3, 0, 0), (0, 0, 0), (5, 0, 0)], navai.AreaFilter(forbid="water")
    found = [mesh.explain_point(point, areas=dry) for point in points]
    assert [each.reason for each in found] == ["obstacle", "obstacle", "shut_door", "forbidden_area"]
    assert [each.name for each in found] == ["crate", "crate", "gate", "water"]
    assert found[1].measured == pytest.approx(0.2)
    crate.remove()
    gate.is_open = True
    assert {mesh.explain_point(point).reason for point in points} == {PointReason.ON_MESH}


def test_an_imported_mesh_is_explained_without_advice():
    mesh = navai.NavMesh.from_level(level(floor(-2, -2, 2, 2)), level=level(GROUND))
    found = mesh.explain_point((5, 0, 5))
    assert (found.reason, found.advice) == (PointReason.NO_GROUND, {})
    assert "imported" in str(found)


def test_an_explanation_is_plain_data():
    found = navai.bake(level(GROUND)).explain_point((9.8, 0, 0))
    assert json.loads(json.dumps(asdict(found), allow_nan=False))["reason"] == "near_ledge"


def test_a_bad_point_is_refused():
    with pytest.raises(navai.ArgumentError, match="point"):
        navai.bake(level(GROUND)).explain_point((1, 2))


@pytest.mark.parametrize("far", [(1e12, 0, 1e12), (-1e12, 1e12, 0), (1e12, -1e12, -1e12)])
def test_the_furthest_point_that_can_be_given_is_explained(far):
    mesh = navai.bake(level(floor(0, 0, 9, 9)))
    assert mesh.explain_point(far).reason is PointReason.NO_GROUND
    assert "goal" in str(mesh.explain_path((4, 0, 4), far))
