"""A status or an order means what it says."""

import numpy as np
import pytest

from navai import EventKind, MoveStatus, Volume
from tests.crowd.running import arrived, block, open_ground, run, times_of, wall_with_gaps, world_on
from tests.scenes import box, floor, ramp


def test_one_that_waits_beneath_its_goal_goes_up_when_the_door_opens():
    world = world_on(floor(0, 0, 20, 10), floor(0, 2, 20, 10, 3), ramp(12, 0, 17, 2, 0, 3), floor(17, 0, 20, 2, 3))
    door, agent = world.mesh.add_door(Volume.box((12.5, 1.5, 1), (0.2, 3, 2.4))), world.spawn((8, 0, 5))
    agent.move_to((3, 3, 6))
    world.step(10)
    assert agent.move_status == MoveStatus.UNREACHABLE
    door.is_open = True
    world.step(40)
    assert agent.distance_to((3, 3, 6)) < 0.2


def test_a_doorway_that_a_body_blocks_is_gone_round():
    world = world_on(*wall_with_gaps((-0.6, 0.6), (3.4, 4.6)))
    world.spawn((0, 0, 0), team="player", external=True)
    agent = world.spawn((-6, 0, 0))
    agent.move_to((6, 0, 0))
    world.step(20)
    assert agent.distance_to((6, 0, 0)) < 0.2


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_whoever_gets_no_nearer_in_a_jam_says_so(seed):
    posts = [box((x - 0.15, 0, z - 0.15), (x + 0.15, 2, z + 0.15)) for x, z in ((-2, -0.7), (0, 0.8), (2, -0.5))]
    world = world_on(floor(-13, -4, -4, 4), floor(4, -4, 13, 4), floor(-4, -1.5, 4, 1.5), *posts)
    mesh = world.mesh
    agents, goals = world.spawn_many(mesh.random_points(200, seed=seed)), mesh.random_points(200, seed=seed + 10)
    agents.move_to(goals)
    said = world.step(40).of(EventKind.STUCK).agents.id.tolist()
    before, least, waiting = mesh.find_paths(agents.position, goals).lengths, np.inf, True
    for _ in range(30):
        said += world.step(1).of(EventKind.STUCK).agents.id.tolist()
        least = np.minimum(least, mesh.find_paths(agents.position, goals).lengths)
        waiting &= agents.move_status != MoveStatus.ARRIVED
    assert said
    assert np.isin(agents.id[waiting & (least >= before)], said).all()


@pytest.mark.parametrize("ordered", [True, False])
def test_one_who_makes_way_goes_back(ordered):
    world = world_on(floor(0, -1, 20, 1))
    first = world.spawn((8, 0, 0))
    if ordered:
        first.move_to((8, 0, 0))
    walker = world.spawn((1, 0, 0.01))
    walker.priority, walker.radius = 1, 0.55
    walker.move_to((19, 0, 0))
    track, _ = run(world, 20)
    assert np.linalg.norm(track[:, 0] - (8, 0, 0), axis=1).max() > 0.3
    assert first.distance_to((8, 0, 0)) < 0.15


def test_one_who_is_pushed_along_a_passage_stops_saying_arrived_and_comes_back():
    world = world_on(floor(0, -0.7, 40, 0.7), floor(40, -5, 50, 5), floor(-10, -5, 0, 5))
    first = world.spawn((1, 0, 0))
    first.move_to((3, 0, 0))
    world.step(3)
    world.spawn((-5, 0, 0)).move_to((45, 0, 0))
    for _ in range(120):
        world.step(0.5)
        assert first.move_status != MoveStatus.ARRIVED or first.distance_to((3, 0, 0)) < 1.6
    assert first.distance_to((3, 0, 0)) < 1.2


def test_one_who_dies_on_a_link_goes_no_further():
    world = open_ground()
    world.mesh.add_link((-10, 0, 5), (15, 0, 5), cost=1, duration=6)
    agent = world.spawn((-11, 0, 5))
    agent.move_to((17, 0, 5))
    world.step(2)
    assert agent.on_link
    agent.take_damage(999)
    fell = agent.position
    world.step(6)
    assert agent.distance_to(fell) < 0.01


def test_very_fast_agents_come_to_rest_round_their_goal():
    walls = [box((x, 0, 8 * (i % 2)), (x + 0.5, 3, 22 + 8 * (i % 2))) for i, x in enumerate(range(15, 70, 12))]
    world = world_on(floor(0, 0, 90, 30), *walls)
    agents = world.spawn_many([(2 + 2 * (i % 4), 0, 10 + 2 * (i // 4)) for i in range(12)])
    agents.max_speed, agents.acceleration = 50, 200
    agents.move_to((82, 0, 15))
    run(world, 30)
    assert arrived(agents)()
    assert agents.distance_to((82, 0, 15)).max() < 4
    assert not agents.velocity.any()


@pytest.mark.parametrize(("start", "goal"), [((2, 0, 2), (20, 10, 2)), ((20, 10, 2), (2, 0, 2))])
def test_its_top_speed_is_along_a_slope(start, goal):
    world = world_on(floor(0, 0, 5, 4), ramp(5, 0, 17, 4, 0, 10), floor(17, 0, 22, 4, 10))
    agent = world.spawn(start)
    agent.move_to(goal)
    run(world, 10, lambda: 7 < agent.position[0] < 15)
    before = agent.position
    run(world, 3)
    assert agent.distance_to(before) / 3 == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize("start", [(15, 0, 0), (-15, 0, 0), (0, 0, 15), (0, 0, -15)])
def test_its_stopping_distance_is_counted_from_a_goal_inside_a_tower(start):
    world = world_on(floor(-20, -20, 20, 20), box((-0.6, 0, -0.6), (0.6, 8, 0.6)))
    agent = world.spawn(start)
    agent.stopping_distance = 5
    agent.move_to((0, 0, 0))
    world.step(15)
    assert agent.distance_to((0, 0, 0)) == pytest.approx(5, abs=0.3)


def test_it_takes_the_short_way_once_a_crate_far_from_its_route_has_gone():
    world = world_on(floor(0, 0, 100, 60), box((49.8, 0, 0), (50.2, 3, 4)), box((49.8, 0, 6), (50.2, 3, 55)))
    crate, agent = world.mesh.add_box_obstacle((50, 1, 5), (1, 2, 3)), world.spawn((20, 0, 5))
    agent.move_to((80, 0, 5))
    world.step(1)
    crate.remove()
    _, events = run(world, 33)
    assert times_of(events, EventKind.ARRIVED)


def test_the_higher_priority_keeps_its_line():
    world = open_ground()
    player, companion = world.spawn((0, 0, 0)), world.spawn((2, 0, 0))
    player.max_speed, player.priority, companion.max_speed, companion.priority = 5, 100, 5, -100
    companion.follow(player)
    world.step(2)
    player.steer((5, 0, 0))
    track, _ = run(world, 2)
    assert np.abs(track[:, 0, 2]).max() < 0.2
    assert player.position[0] > 6


def test_a_world_says_nothing_new_of_a_crowd_that_has_settled():
    world = open_ground()
    agents = world.spawn_many(world.mesh.random_points(150, seed=1))
    agents.move_to(world.mesh.random_points(150, seed=2, centre=(0, 0, 0), radius=8))
    world.step(90)
    assert arrived(agents)()
    assert not len(world.step(10))


@pytest.mark.parametrize(("count", "spacing"), [(2, 0.9), (2, 1.2), (12, 0.9)])
@pytest.mark.parametrize("aside", [0, 0.3, 2])
def test_it_walks_round_a_row_of_the_hosts_agents(count, spacing, aside):
    world = open_ground()
    world.spawn_many([(0, 0, (i - (count - 1) / 2) * spacing) for i in range(count)], external=True)
    agent = world.spawn((-5, 0, aside))
    agent.move_to((5, 0, -aside))
    world.step(7 + count)
    assert agent.distance_to((5, 0, -aside)) < 0.1


@pytest.mark.slow
def test_a_group_that_is_sent_just_past_a_door_goes_in():
    world = world_on(*wall_with_gaps((-0.6, 0.6)))
    agents = world.spawn_many(block(-4, 6, 6))
    agents.move_to((2, 0, 0))
    world.step(60)
    assert arrived(agents)()
    assert (agents.position[:, 0] > 0).all()


def test_one_with_no_order_goes_back_after_a_long_push():
    world = world_on(floor(-20, -0.6, 20, 0.6))
    sentry, passers = world.spawn((0, 0, 0)), world.spawn_many([(x, 0, 0) for x in (-8, -7, -6)])
    passers.move_to((15, 0, 0))
    world.step(25)
    assert sentry.position[0] > 5
    passers.despawn()
    world.step(20)
    assert sentry.distance_to((0, 0, 0)) < 0.15


@pytest.mark.parametrize("top", [box((0, 0, 0), (1, 2.5, 1)), box((0.15, 2.3, -10), (0.85, 2.5, 10))])
def test_the_ground_beneath_a_goal_on_a_pillar_or_a_beam_is_not_the_goal(top):
    world = world_on(floor(-20, -20, 20, 20), top)
    agent = world.spawn((-5, 0, 0))
    agent.move_to((0.5, 2.5, 0.5))
    world.step(8)
    assert agent.move_status == MoveStatus.UNREACHABLE
    assert agent.distance_to((0.5, 0, 0.5)) < 1.1
    assert "2.5 m above any ground" in str(world.explain_movement(agent))


def test_one_that_stopped_beside_a_crate_on_its_goal_goes_on_when_that_has_gone():
    world = open_ground()
    crate, agent = world.mesh.add_box_obstacle((8, 0.5, 8), (1.4, 1, 1.4)), world.spawn((0, 0, 0))
    agent.move_to((8, 0, 8))
    world.step(10)
    crate.remove()
    world.step(3)
    assert agent.distance_to((8, 0, 8)) < 0.1


def test_one_that_paces_between_two_doors_that_open_in_turn_says_stuck():
    world = world_on(*wall_with_gaps((-9, -7), (7, 9)))
    doors = [world.mesh.add_door(Volume.box((0, 1.5, z), (0.3, 3, 2))) for z in (-8, 8)]
    agent, said = world.spawn((-3, 0, 0)), 0
    agent.move_to((3, 0, 0))
    for turn in range(25):
        doors[0].is_open, doors[1].is_open = turn % 2 == 0, turn % 2 == 1
        said += len(world.step(2.3).of(EventKind.STUCK))
    assert (said, agent.move_status) == (1, MoveStatus.STUCK)
