"""`explain_path` finds the barrier that a scene was built with, and gives advice that a new bake bears out."""

import json
import math
from dataclasses import asdict

import numpy as np
import pytest

import navai
from navai import PathReason
from tests.scenes import box, flipped, floor, level, ramp

GROUND = floor(-8, -8, 8, 8)
START, GOAL = (-5, 0, 0), (5, 0, 0)


def wall(width, at=0.0, x=0.0, thickness=0.2, length=8):
    """A wall across the ground, with a doorway."""
    near, far = x - thickness / 2, x + thickness / 2
    return np.concatenate(
        [box((near, 0, -length), (far, 3, at - width / 2)), box((near, 0, at + width / 2), (far, 3, length))]
    )


def explained(scene, start=START, goal=GOAL, **settings):
    """The explanation of a path that fails, once its advice has been seen to work."""
    found = navai.bake(scene, **settings).explain_path(start, goal)
    assert found.advice, found
    assert navai.bake(scene, **settings | found.advice).find_path(start, goal).complete, found
    return found


def test_a_complete_path_gives_its_length():
    found = navai.bake(level(GROUND)).explain_path(START, GOAL)
    assert (found.reason, found.measured, found.advice) == (PathReason.COMPLETE, 10, {})


def test_an_end_off_the_mesh_defers_to_the_point():
    scene = level(GROUND, Roof=box((2, 1.5, -4), (8, 6, 4)))
    found = explained(scene)
    assert (found.reason, found.end.reason, found.name) == ("goal_off_mesh", "low_headroom", "Roof")
    assert navai.bake(scene).explain_path((50, 0, 0), START).reason == PathReason.START_OFF_MESH


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"cell_size": 0.2}, {"mode": "tiled", "tile_size": 4}])
def test_a_narrow_door_is_found_though_the_wall_is_closer(settings):
    found = explained(level(GROUND, Wall=wall(0.7, at=5, thickness=0.05)), **settings)
    assert (found.reason, found.name, found.limit) == (PathReason.NARROW_GAP, "Wall", 0.8)
    assert found.measured == pytest.approx(0.7, abs=0.01)
    assert found.place == pytest.approx((0, 0, 5), abs=0.1)


def test_a_long_narrow_corridor_with_a_bend_is_found():
    blocks = [box((-3, 0, -8), (3, 3, -2)), box((0.7, 0, -2), (3, 3, 2)), box((-3, 0, -1.3), (0, 3, 8))]
    found = explained(level(GROUND, *blocks, box((0, 0, 2.7), (3, 3, 8))))
    assert found.reason == PathReason.NARROW_GAP
    assert found.measured == pytest.approx(0.7, abs=0.01)


def test_a_narrow_bridge_is_measured_between_its_ledges():
    found = explained(level(floor(-8, -4, -2, 4), floor(2, -4, 8, 4), Plank=floor(-2, 2, 2, 2.7)))
    assert (found.reason, found.measured) == (PathReason.NARROW_GAP, pytest.approx(0.7, abs=0.01))


@pytest.mark.parametrize("at", [0, 0.05, 0.1, 0.15])
def test_a_door_that_only_the_cells_close_gets_a_cell_size(at):
    found = explained(level(GROUND, Wall=wall(0.9, at)), cell_size=1)
    assert (found.reason, list(found.advice)) == (PathReason.COARSE_CELLS, ["cell_size"])
    assert found.measured == pytest.approx(0.9, abs=0.01)
    assert f"cell_size={found.advice['cell_size']}" in str(found)


@pytest.mark.parametrize("height", [0.45, 0.6, 1.3])
def test_a_step_is_measured(height):
    found = explained(level(GROUND, Stage=box((0, 0, -8), (8, height, 8))), goal=(5, height, 0))
    assert (found.reason, found.name, list(found.advice)) == (PathReason.HIGH_STEP, "Stage", ["max_climb"])
    assert found.measured == pytest.approx(height, abs=0.005)


def test_a_high_ledge_can_be_dropped_from_but_not_climbed():
    scene, top = level(GROUND, Roof=box((0, 0, -8), (8, 3, 8))), (5, 3, 0)
    down = explained(scene, top, START)
    assert (down.reason, down.measured, list(down.advice)) == (PathReason.HIGH_STEP, 3, ["max_drop"])
    up = navai.bake(scene, max_drop=4).explain_path(START, top)
    assert (up.reason, up.measured, up.advice) == (PathReason.HIGH_STEP, 3, {})


def test_a_long_steep_ramp_is_measured():
    rise = 4 * math.tan(math.radians(52))
    scene = level(floor(-8, -8, -2, 8), floor(2, -8, 8, 8, rise), Ramp=ramp(-2, 3, 2, 6, 0, rise))
    found = explained(scene, goal=(5, rise, 0))
    assert (found.reason, found.name, found.measured) == (PathReason.TOO_STEEP, "Ramp", 52)


def test_a_low_lintel_is_named():
    found = explained(level(GROUND, wall(2, at=4), Lintel=box((-0.1, 1.5, 3), (0.1, 3, 5))))
    assert (found.reason, found.name, found.measured) == (PathReason.LOW_HEADROOM, "Lintel", 1.5)


def test_advice_covers_every_barrier_when_an_island_lies_between():
    scene = level(GROUND, Wall=wall(0.7, at=4, x=-2), Stage=box((2, 0, -8), (8, 0.6, 8)))
    found = explained(scene, goal=(5, 0.6, 0))
    assert (found.reason, found.advice.keys()) == (PathReason.NARROW_GAP, {"agent_radius", "max_climb"})
    assert "step of 0.6 m" in str(found)


@pytest.mark.slow
def test_a_door_is_found_in_a_level_too_large_to_bake_again_whole():
    scene = level(floor(-70, -70, 70, 70), Wall=wall(0.7, at=40, length=70))
    found = navai.bake(scene).explain_path(START, GOAL)
    assert (found.reason, found.place) == (PathReason.NARROW_GAP, pytest.approx((0, 0, 40), abs=0.1))


def test_a_chasm_is_measured_and_jumped_only_if_it_is_narrow():
    found = explained(level(floor(-8, -4, -1, 4), floor(1, -4, 8, 4)))
    assert (found.reason, list(found.advice)) == (PathReason.CHASM, ["max_jump"])
    assert found.measured == pytest.approx(2, abs=0.05)
    assert found.place == pytest.approx((0, 0, 0), abs=0.3)
    wide = navai.bake(level(floor(-8, -4, -4, 4), floor(4, -4, 8, 4))).explain_path(START, GOAL)
    assert (wide.reason, wide.measured, wide.advice) == (PathReason.CHASM, pytest.approx(8, abs=0.05), {})


@pytest.mark.parametrize(
    ("name", "part", "reason"),
    [
        ("Wall", np.concatenate([floor(-1, -8, 1, 8), box((0, 0, -8), (0.2, 3, 8))]), PathReason.WALL),
        ("Lava [unwalkable]", floor(-1, -8, 1, 8), PathReason.UNWALKABLE),
        ("Deck", flipped(floor(-1, -8, 1, 8)), PathReason.FACES_DOWN),
    ],
)
def test_a_barrier_that_no_setting_mends_is_named(name, part, reason):
    found = navai.bake(level(floor(-8, -8, -1, 8), floor(1, -8, 8, 8), **{name: part})).explain_path(START, GOAL)
    assert (found.reason, found.name, found.advice) == (reason, name, {})


def test_only_the_shut_door_that_matters_is_named():
    mesh = navai.bake(level(GROUND, wall(2, at=4)))
    mesh.add_door(navai.Volume.box((-2.5, 1, 2), (0.2, 2, 2)), name="screen")
    mesh.add_door(navai.Volume.box((0, 1, 4), (0.2, 2, 2)), name="vault")
    found = mesh.explain_path(START, GOAL)
    assert (found.reason, found.name) == (PathReason.SHUT_DOOR, "vault")


def test_a_forbidden_area_and_an_obstacle_are_named():
    mesh = navai.bake(level(GROUND, wall(2, at=4)))
    mesh.add_area("water", navai.Volume.box((0, 0, 4), (2, 1, 4)))
    found = mesh.explain_path(START, GOAL, areas=navai.AreaFilter(forbid="water"))
    assert (found.reason, found.name) == (PathReason.FORBIDDEN_AREA, "water")
    mesh.add_obstacle(navai.Volume.box((-3, 0.5, 2), (1, 1, 1)), name="barrel")
    mesh.add_obstacle(navai.Volume.box((0, 0.5, 4), (1, 1, 1)), name="crate")
    found = mesh.explain_path(START, GOAL)
    assert (found.reason, found.name) == (PathReason.OBSTACLE, "crate")


def test_a_link_that_would_serve_says_why_it_does_not():
    mesh = navai.bake(level(floor(-8, -4, -3, 4), floor(3, -4, 8, 4)))

    def verdict(**options):
        found = mesh.explain_path(START, GOAL, **options)
        return found.reason, found.name

    link = mesh.add_link((-4, 0, 2), (4, 0, 2), name="rope", area="climb")
    assert verdict(areas=navai.AreaFilter(forbid="climb")) == (PathReason.FORBIDDEN_AREA, "climb")
    link.enabled = False
    assert verdict() == (PathReason.DISABLED_LINK, "rope")
    link.remove()
    link = mesh.add_link((4, 0, 2), (-4, 0, 2), bidirectional=False, name="slide")
    assert verdict() == (PathReason.ONE_WAY_LINK, "slide")
    link.remove()
    mesh.add_link((-4, 0, 2), (1.5, 0, 2), name="short")
    assert verdict() == (PathReason.UNATTACHED_LINK, "short")


def test_an_imported_mesh_is_explained_without_advice():
    found = navai.NavMesh.from_level(level(floor(-8, -4, -1, 4), floor(1, -4, 8, 4))).explain_path(START, GOAL)
    assert (found.reason, found.advice) == (PathReason.CHASM, {})


def test_an_explanation_is_plain_data():
    mesh = navai.bake(level(GROUND, wall(0.7)))
    for goal in (START, GOAL, (50, 0, 0)):
        found = mesh.explain_path(START, goal)
        assert json.loads(json.dumps(asdict(found), allow_nan=False))["text"] == str(found)


def test_leaps_that_are_far_from_where_the_sides_are_closest_are_each_named():
    deck, bank, far_bank = floor(-8, -2, -1, 2, y=3), floor(-8, 2, -1, 20), floor(0.5, -2, 8, 20)
    scene = level(deck, bank, far_bank, Wall=box((-1, 0, -2), (0.5, 8, 14)))
    found = explained(scene, start=(-5, 3, 0))
    assert (found.reason, found.measured) == (PathReason.HIGH_STEP, pytest.approx(3, abs=0.05))
    assert found.text.index("needs a drop of 3 m") < found.text.index("needs a jump")
    assert found.advice.keys() == {"max_drop", "max_jump"}
