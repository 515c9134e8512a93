"""Snapping, freeing an agent and finding its height pass through nothing solid."""

import numpy as np
import pytest

import navai
from navai import AreaFilter, PathStatus, Volume
from tests.scenes import box, flipped, floor, level, quad

WALL = box((0, 0, -10), (0.2, 3, 10))


def baked(*parts, **settings):
    return navai.bake(level(*parts), **settings)


def two_rooms(*parts):
    return baked(floor(-10, -10, 10, 10), WALL, *parts)


@pytest.fixture(scope="module")
def shelved():
    return two_rooms(box((0.2, 0, -2), (0.8, 0.9, 2)))


@pytest.mark.parametrize("point", [(0.4, 0.9, 0), (0.2, 1.5, 0), (0.25, 2.5, 1), (0.3, 0.5, 0)])
def test_a_point_on_over_or_in_a_shelf_belongs_to_the_shelfs_room(shelved, point):
    assert shelved.nearest(point).point[0] > 0.8
    assert shelved.find_path((6, 0, 0), point, snap=2).complete
    assert shelved.find_path(point, (6, 0, 0), snap=2).complete
    assert not shelved.is_reachable((-6, 0, 0), point)


def test_agents_and_links_are_put_in_the_shelfs_room():
    mesh, point = two_rooms(box((0.2, 0, -2), (0.8, 0.9, 2))), (0.4, 0.9, 0)
    world = navai.World(mesh)
    agent, other = world.spawn(point), world.spawn((5, 0, 5))
    other.teleport(point)
    assert min(agent.position[0], other.position[0]) > 0.8
    mesh.add_link((-5, 0, 0), point)
    assert mesh.is_reachable((-6, 0, 0), (6, 0, 0))


def test_a_goal_at_the_back_of_a_deep_shelf_is_approached_from_its_own_room():
    mesh = baked(floor(-10, -10, 10, 14), WALL, box((0.2, 0, -4), (2, 1.5, 4)), box((0.2, 2.5, -4), (2, 3, 4)))
    for goal in (0.3, 1.5, 0), (0.3, 0.5, 0):
        path = mesh.find_path((-5, 0, 0), goal)
        assert path.status == PathStatus.GOAL_OFF_MESH
        assert path.points[-1][0] > 2


@pytest.mark.parametrize("ceiling", [box((6, 2.6, 0), (12, 2.7, 12)), floor(6, 0, 12, 12, 2.7)])
def test_a_point_under_a_ceiling_belongs_to_the_floor_beneath(ceiling):
    heights = baked(floor(0, 0, 12, 12), ceiling).nearest_points([(9, y, 6) for y in (2.4, 2.6, 2.66, 2.7, 3)]).points
    assert heights[:, 1] == pytest.approx([0, 0, 2.7, 2.7, 2.7], abs=0.01)


def test_a_point_in_a_solid_or_under_the_level_or_sealed_in_has_an_answer():
    cupboard = [box((4, 0, 4), (4.7, 2, 4.7)), flipped(box((4.1, 0, 4.1), (4.6, 1.9, 4.6)))]
    mesh = baked(box((-10, -0.5, -10), (10, 0, 10)), WALL, *cupboard)
    inside, beneath, sealed = mesh.nearest_points([(0.19, 1, 0), (-5, -0.8, 0), (4.3, 0.5, 4.3)]).points
    assert 0.2 < inside[0] < 1
    assert beneath == pytest.approx((-5, 0, 0), abs=0.01)
    assert np.linalg.norm(sealed - (4.3, 0, 4.3)) < 1.2
    assert mesh.find_path((-3, 0, 0), (-5, -0.8, 0)).complete
    assert mesh.find_path((3, 0, 0), (4.3, 0.5, 4.3)).status == PathStatus.GOAL_OFF_MESH


@pytest.mark.parametrize("divider", ["wall", "sheet", "door", "obstacle"])
@pytest.mark.parametrize("cause", ["crate", "door", "filter"])
def test_an_agent_is_freed_on_its_own_side(divider, cause):
    parts = {"wall": [WALL], "sheet": [quad((0.2, 0, -10), (0.2, 3, -10), (0.2, 3, 10), (0.2, 0, 10))]}
    mesh, thin = baked(floor(-10, -10, 10, 10), *parts.get(divider, [])), Volume.box((0.1, 1.5, 0), (0.2, 3, 20))
    if divider not in parts:
        (mesh.add_door if divider == "door" else mesh.add_obstacle)(thin)
    world, over = navai.World(mesh), Volume.box((-2, 1, 0), (4, 2, 6))
    agent = world.spawn((-0.6, 0, 0))
    if cause == "filter":
        mesh.add_area("lava", over)
        agent.area_filter = AreaFilter(forbid="lava")
    else:
        (mesh.add_door if cause == "door" else mesh.add_obstacle)(over)
    world.step(1 / 60)
    assert agent.position[0] < 0
    assert 2.9 < agent.distance_to((-0.6, 0, 0)) < 3.8


def test_an_agent_leaves_a_forbidden_room_by_its_door():
    mesh = baked(floor(-10, -10, 10, 14), WALL, box((-10, 0, 9.8), (-2, 3, 10)))
    mesh.add_area("lava", Volume.box((-5, 1, 0), (10, 3, 20)))
    agent = navai.World(mesh).spawn((-8, 0, 9))
    agent.area_filter = AreaFilter(forbid="lava")
    assert -2 < agent.position[0] < 0
    assert agent.position[2] == pytest.approx(10, abs=0.1)


def test_an_agent_with_no_way_out_waits_where_it_is():
    mesh = baked(floor(-2, -2, 10, 2), WALL)
    world = navai.World(mesh)
    agent = world.spawn((-0.6, 0, 0))
    agent.move_to((-1.4, 0, 1))
    crate = mesh.add_box_obstacle((-1, 1, 0), (2, 2, 4))
    world.step(1)
    world.restore(world.snapshot())
    assert agent.position == pytest.approx((-0.6, 0, 0), abs=1e-3)
    crate.remove()
    world.step(3)
    assert agent.distance_to((-1.4, 0, 1)) < 0.3


def test_an_agent_that_its_host_pushes_into_a_wall_stays_on_its_side():
    agent = navai.World(baked(floor(-10, -10, 10, 10), box((0, 0, -10), (1, 3, 10)))).spawn((-0.6, 0, 0))
    agent.correct_position((0.9, 0, 0))
    assert agent.position[0] < 0


@pytest.mark.parametrize("seed", range(3))
def test_points_and_agents_among_random_furniture_keep_to_their_room_and_storey(seed):
    random = np.random.default_rng(seed)
    lows = np.column_stack([np.full(6, 0.2), np.zeros(6), random.uniform(-9, 7, 6)])
    mesh = two_rooms(box((-10, 3, -10), (10, 3.15, 10)), *(box(low, low + random.uniform(0.5, 1.6, 3)) for low in lows))
    found = mesh.nearest_points(random.uniform((0.201, 0, -9), (2, 2.999, 9), (500, 3))).points
    assert (found[:, 0] > 0.2).all()
    assert (found[:, 1] < 2).all()
    world = navai.World(mesh)
    agents = world.spawn_many(mesh.random_points(60, seed=seed, centre=(0, 0, 0), radius=2.9))
    before = agents.position
    for centre in random.uniform((-2, 1, -3), (2, 1, 3), (5, 3)):
        mesh.add_box_obstacle(centre, random.uniform(1, 3, 3), yaw=random.uniform(0, 90))
        world.step(1e-3)
        assert (np.sign(agents.position[:, 0]) == np.sign(before[:, 0])).all()
        assert (agents.position[:, 1] < 2).all()


def open_treads(gap):
    treads = [box((0.3 * i, 0.2 * i + 0.15, 0), (0.3 * i + 0.3 - gap, 0.2 * i + 0.2, 2)) for i in range(15)]
    return [*treads, box((4.5, 2.9, 0), (8, 3, 2))], (7, 3, 1)


def switchback(gap):
    back = [box((2.1 - 0.3 * i + gap, 0.2 * i + 1.75, 2.1), (2.4 - 0.3 * i, 0.2 * i + 1.8, 4)) for i in range(8)]
    landings = [box((2.4, 1.5, 0), (4.4, 1.6, 4)), box((-3, 3.1, 0), (0, 3.2, 4))]
    return [*open_treads(gap)[0][:8], *back, *landings], (-2, 3.2, 1)


def winding_treads(count, degrees, rise, radii, gap_angle):
    def tread(index):
        turns = np.radians(degrees) * index + np.array([0, np.radians(degrees) - gap_angle])
        (a, b), (d, c) = ([(r * np.cos(t), rise * (index + 1), r * np.sin(t)) for t in turns] for r in radii)
        return np.concatenate([quad(a, b, c, d), flipped(quad(a, b, c, d)) - (0, 0.05, 0)])

    return map(tread, range(count))


def spiral(gap):
    return [*winding_treads(36, 15, 0.18, (0.3, 2.5), gap / 1.5), box((-2.5, 6.4, -3), (-0.3, 6.48, 0))], (
        -1.5,
        6.48,
        -2,
    )


@pytest.mark.parametrize("radius", [1.6, 1.9, 2.5])
@pytest.mark.parametrize("degrees", [24, 30])
def test_no_ground_on_a_tight_spiral_hangs_between_its_turns(degrees, radius):
    treads = winding_treads(720 // degrees, degrees, 0.2, (0.15, radius), 0.08 / 1.2)
    x, y, z = baked(floor(-5, -5, 5, 5), *treads).random_points(50_000).T
    steps_out = y / 0.2 - (np.degrees(np.arctan2(z, x)) // degrees + 1)
    turn = 360 / degrees
    assert np.abs((steps_out + turn / 2) % turn - turn / 2)[y > 0.01].max() < 1.1


@pytest.mark.parametrize("gap", [0, 0.04, 0.09])
@pytest.mark.parametrize("stair", [open_treads, switchback, spiral])
def test_feet_stay_on_the_treads(stair, gap):
    parts, top = stair(gap)
    mesh = baked(floor(-6, -6, 10, 6), *parts)
    path = mesh.find_path((-5, 0, -5), top, follow_ground=True)
    assert path.complete
    world = navai.World(mesh)
    agent, heights = world.spawn((-5, 0, -5)), []
    agent.max_speed = 2
    agent.move_to(top)
    while not agent.finished_moving and world.time < 30:
        world.step(1 / 100)
        heights.append(agent.position[1])
    assert agent.distance_to(top) < 0.3
    for rises in (np.diff(heights), np.diff(path.points[:, 1])):
        assert rises.min() > -0.13
    assert np.diff(heights).max() < 0.45
    points = mesh.random_points(2000, seed=1)
    assert np.abs(mesh.nearest_points(points).points - points).max() < 0.01
