"""Ground that must be there, and ground that must not."""

import numpy as np
import pytest

import navai
from tests.navmesh.oracles import on_mesh
from tests.navmesh.places import hills, terrain, turned, two_rooms, two_storeys, wall_with_gap
from tests.scenes import box, flipped, floor, level, ramp, stairs


@pytest.mark.parametrize("settings", [{"mode": "solo"}, {"tile_size": 15}, {"tile_size": 3}])
@pytest.mark.parametrize("bottom", [True, False])
def test_there_is_no_mesh_inside_a_solid(settings, bottom):
    mesh = navai.bake(level(floor(0, 0, 30, 30), box((10, 0, 10), (20, 4, 20), bottom=bottom)), **settings)
    assert not on_mesh(mesh, (15, 0, 15))
    assert mesh.report().island_areas == pytest.approx((29**2 - 11**2, 9**2), rel=0.03)


def test_there_is_no_mesh_inside_solids_that_overlap_or_are_sunk():
    mesh = navai.bake(level(floor(0, 0, 30, 30), box((5, -1, 5), (15, 4, 15)), box((10, 0, 10), (22, 6, 22))))
    assert not any(on_mesh(mesh, point) for point in [(7, 0, 7), (12, 0, 12), (19, 0, 19)])


def test_enclosed_ground_is_kept_on_request():
    assert on_mesh(navai.bake(level(floor(0, 0, 15, 15), box((5, 0, 5), (10, 4, 10))), keep_enclosed=True), (7, 0, 7))


@pytest.mark.parametrize("shell", [[], [box((-0.3, -0.3, -0.3), (10.3, 4.3, 10.3))]], ids=["bare", "thick walls"])
def test_a_closed_room_keeps_its_floor(shell):
    assert on_mesh(navai.bake(level(flipped(box((0, 0, 0), (10, 4, 10))), *shell)), (5, 0, 5))


def test_only_what_can_be_reached_is_kept_on_request():
    gate = {"Gate [door]": box((9.9, 0, 9), (10.1, 2.5, 11))}
    place = two_rooms(crate=box((2, 0, 2), (5, 1, 5)), near=floor(25, 0, 30, 5), far=floor(35, 0, 40, 5), **gate)
    mesh = navai.bake(place, reachable_from=[(8, 0, 8), (37, 0, 2)])
    kept = [on_mesh(mesh, point) for point in [(8, 0, 8), (15, 0, 15), (37, 0, 2), (3.5, 1, 3.5), (27, 0, 2)]]
    assert kept == [True, True, True, False, False]
    with pytest.raises(navai.BakeError, match=r"reachable_from holds \(50, 0, 50\)"):
        navai.bake(place, reachable_from=(50, 0, 50))


def test_small_islands_go_even_when_tiles_cut_large_ones_small():
    place = level(floor(0, 0, 10, 10), floor(12, 0, 14, 2))
    assert len(navai.bake(place).report().island_areas) == 2
    assert navai.bake(place, tile_size=1.6, min_island_area=20).report().island_areas == pytest.approx(
        (9.1**2,), rel=0.02
    )


@pytest.mark.parametrize("settings", [{"mode": "solo"}, {"mode": "tiled"}])
@pytest.mark.parametrize("angle", [0, 90])
def test_a_one_metre_door_is_passable_wherever_it_stands(settings, angle):
    for low in np.concatenate([2 + 0.05 * np.arange(8), 2.003 + 0.011 * np.arange(9), 12.1 + 0.05 * np.arange(4)]):
        parts = floor(0, 0, 4, 15), wall_with_gap(low, low + 1, x=2, length=15)
        mesh = navai.bake(level(*(turned(part, angle) for part in parts)), **settings)
        assert mesh.is_reachable(*turned(np.array([(1, 0, 1), (3, 0, 1)]), angle)), low


@pytest.mark.parametrize("angle", [10, 30, 45])
def test_a_door_in_a_turned_wall_needs_one_cell_more(angle):
    for low in 2 + 0.023 * np.arange(6):
        parts = floor(0, 0, 4, 5), wall_with_gap(low, low + 1.1, x=2, length=5)
        mesh = navai.bake(level(*(turned(part, angle) for part in parts)))
        assert mesh.is_reachable(*turned(np.array([(1, 0, 1), (3, 0, 1)]), angle)), low


def test_a_gap_narrower_than_the_agent_is_never_passable():
    for low in 2 + 0.023 * np.arange(6):
        mesh = navai.bake(level(floor(0, 0, 4, 5), wall_with_gap(low, low + 0.75, x=2, length=5)))
        assert not mesh.is_reachable((1, 0, 1), (3, 0, 1))


def _staircase(riser, base, angle=0):
    top = base + 6 * riser
    parts = floor(0, 0, 2, 3, base), stairs(2, 0, 3.8, 3, base, top, 6), floor(3.8, 0, 6, 3, top)
    return level(*(turned(part, angle) for part in parts)), turned(np.array([(1, base, 1.5), (5, top, 1.5)]), angle)


@pytest.mark.parametrize("climb", [0.18, 0.3, 0.4, 0.45])
def test_risers_as_high_as_the_climb_are_passable_and_higher_ones_are_not(climb):
    for index, base in enumerate([0, 0.05, 0.1, 0.137, 0.25, -3.3, 17.01]):
        for riser, passable in ((climb, True), (climb + 0.05, False)):
            place, ends = _staircase(riser, base, angle=15 * index)
            assert navai.bake(place, max_climb=climb).is_reachable(*ends, snap=0.1) == passable, (base, riser)


@pytest.mark.parametrize("height", [1.0, 1.8, 2.0])
def test_five_centimetres_of_headroom_is_enough_and_five_too_few_is_not(height):
    for base in [*(0.05 * np.arange(6)), 0.013, 0.137, -7.77]:
        for spare in (0.05, -0.05):
            place = level(floor(0, 0, 6, 3, base), box((2.5, base + height + spare, 0), (3.5, base + 4, 3)))
            mesh = navai.bake(place, agent_height=height)
            assert mesh.is_reachable((1, base, 1.5), (5, base, 1.5)) == (spare > 0), (base, spare)


@pytest.mark.parametrize("limit", [20, 45, 60])
@pytest.mark.parametrize("angle", [0, 45])
def test_slopes_are_walked_up_to_the_limit(limit, angle):
    for slope in (limit, limit + 1):
        top = 4 * np.tan(np.radians(slope))
        parts = floor(0, 0, 3, 4), ramp(3, 0, 7, 4, 0, top), floor(7, 0, 10, 4, top)
        mesh = navai.bake(level(*(turned(part, angle) for part in parts)), max_slope=limit)
        assert mesh.is_reachable(*turned(np.array([(1, 0, 2), (9, top, 2)]), angle)) == (slope == limit)


@pytest.mark.parametrize(("slope", "limit", "climb"), [(72, 80, 0.4), (85, 85, 0.4), (81, 80, 0.4), (45, 45, 0.1)])
@pytest.mark.parametrize("angle", [0, 34])
def test_default_cells_keep_slopes_that_outrun_the_climb(slope, limit, climb, angle):
    top = 2 * np.tan(np.radians(slope))
    parts = floor(0, 0, 3, 3), ramp(3, 0, 5, 3, 0, top), floor(5, 0, 8, 3, top)
    mesh = navai.bake(level(*(turned(part, angle) for part in parts)), max_slope=limit, max_climb=climb, tile_size=3)
    assert mesh.is_reachable(*turned(np.array([(1, 0, 1.5), (7, top, 1.5)]), angle)) == (slope <= limit)


@pytest.mark.parametrize("step", [0.4, 0.5, 0.7, 1.4])
@pytest.mark.parametrize("angle", [0, 34])
def test_a_steep_limit_makes_no_step_climbable(step, angle):
    parts = floor(0, 0, 6, 3), box((3, 0, 0), (6, step, 3))
    mesh = navai.bake(level(*(turned(part, angle) for part in parts)), max_slope=85, tile_size=3)
    assert mesh.is_reachable(*turned(np.array([(1, 0, 1.5), (5, step, 1.5)]), angle)) == (step <= 0.4)


def _paving(depth):
    """Slabs of 2 m, with a V-shaped joint 30 cm wide between them."""
    steps = np.sort(np.concatenate([2 * np.arange(5) + offset for offset in (-0.15, 0, 0.15)]))
    joints = np.arange(15) % 3 == 1
    ground = terrain(-depth * (joints[:, None] | joints), 1.0)
    ground[..., ::2] = steps[ground[..., ::2].astype(int)]
    return ground


@pytest.mark.parametrize("angle", [0, 30, 45])
@pytest.mark.parametrize("settings", [{"mode": "solo"}, {"tile_size": 2.1}])
def test_bevelled_joints_do_not_part_a_floor(angle, settings):
    mesh = navai.bake(level(turned(_paving(0.2), angle)), **settings)
    starts, goals = (turned(np.random.default_rng(seed).uniform(1, 7, (200, 3)) * (1, 0, 1), angle) for seed in (1, 2))
    assert mesh.walk_lines(starts, goals).clear.all()


def test_a_trench_deeper_than_the_climb_parts_a_floor():
    parts = floor(0, 0, 3, 4), ramp(3, 0, 3.2, 4, 0, -2), ramp(3.2, 0, 3.4, 4, -2, 0), floor(3.4, 0, 7, 4)
    assert not navai.bake(level(*parts)).is_reachable((1, 0, 2), (6, 0, 2))


@pytest.mark.parametrize("place", [level(hills()), two_storeys()], ids=["hills", "stairs"])
def test_points_lie_on_the_levels_own_surface(place):
    mesh = navai.bake(place)
    points = mesh.random_points(3000)
    assert place.raycasts(points + np.array([0, 0.5, 0]), (0, -1, 0)).distances == pytest.approx(0.5, abs=0.01)
