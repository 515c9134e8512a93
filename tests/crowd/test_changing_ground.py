"""Agents on links, and on a navmesh that is edited under them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navai import EventKind, MoveStatus, Volume
from tests.crowd.running import arrived, block, on_mesh, open_ground, run, times_of, wall_with_gaps, world_on
from tests.scenes import box, floor


def plans(world):
    return world._simulation.table.columns["plan_count"][: len(world.agents)].tolist()


def two_doors():
    world = world_on(*wall_with_gaps((-1, 1), (7, 9)))
    return world, [world.mesh.add_door(Volume.box((0, 1.5, z), (0.2, 3, 2)), is_open=True) for z in (0, 8)]


def test_a_ladder_takes_its_time_and_one_agent_at_a_time_from_both_ends():
    world = world_on(floor(-10, -5, 0, 5), box((0, 0, -5), (10, 5, 5)))
    ladder = world.mesh.add_link((-0.6, 0, 0), (0.7, 5, 0), duration=2.5, single_file=True)
    agents = world.spawn_many([*block(-3, 2, 3), *block(3, 1, 3, y=5)])
    agents.move_to([*block(6, 2, 3, 1.8, y=5), *block(-7, 1, 3, 1.8)])
    most = []
    _, events = run(world, 60, arrived(agents), lambda: most.append(agents.on_link.sum()))
    assert arrived(agents)()
    assert max(most) == 1
    entered, left = times_of(events, EventKind.LINK_ENTERED), times_of(events, EventKind.LINK_EXITED)
    assert np.subtract(left, entered) == pytest.approx([2.5] * 9, abs=0.04)
    assert {event.link for _, event in events if event.kind == EventKind.LINK_EXITED} == {ladder}


def test_a_jump_with_no_duration_takes_as_long_as_walking_it_and_is_one_way():
    world = world_on(floor(-10, -5, 0, 5), floor(4, -5, 14, 5))
    world.mesh.add_link((-0.6, 0, 0), (4.6, 0, 0), bidirectional=False)
    agent = world.spawn((-5, 0, 3))
    agent.move_to((10, 0, 3))
    track, events = run(world, 20, arrived(agent))
    (entered,), (left,) = times_of(events, EventKind.LINK_ENTERED), times_of(events, EventKind.LINK_EXITED)
    assert left - entered == pytest.approx(5.2 / 2, abs=0.4)
    assert np.linalg.norm(np.diff(track[:, 0], axis=0), axis=1).max() < 0.05
    agent.return_to_origin()
    run(world, 1)
    assert agent.move_status == MoveStatus.UNREACHABLE


def test_the_host_can_animate_a_link_and_say_when_it_is_done():
    world = world_on(floor(-10, -5, 0, 5), floor(4, -5, 14, 5))
    link = world.mesh.add_link((-0.6, 0, 0), (4.6, 0, 0), duration=0.5)
    agent = world.spawn((-2, 0, 0))
    agent.animates_links = True
    agent.move_to((10, 0, 0))
    run(world, 2)
    agent.position = (2, 3, 0)
    run(world, 3)
    assert (agent.link, agent.position.tolist()) == (link, [2, 3, 0])
    agent.finish_link()
    _, events = run(world, 5)
    assert [event.kind for _, event in events] == [EventKind.LINK_EXITED, EventKind.ARRIVED]


@pytest.mark.parametrize("count", [1, 30])
def test_agents_turn_back_for_a_cheap_teleporter(count):
    world = world_on(floor(-10, -10, 100, 10))
    world.mesh.add_link((-5, 0, 0), (90, 0, 0), cost=1, duration=0)
    agents = world.spawn_many(block(1, 6, 5)[:count])
    agents.move_to((95, 0, 0))
    run(world, 25, arrived(agents))
    assert (agents.position[:, 0] > 85).all()


def test_an_agent_finishes_a_link_that_is_removed_under_it():
    world = world_on(floor(-10, -5, 0, 5), floor(4, -5, 14, 5))
    link = world.mesh.add_link((-0.6, 0, 0), (4.6, 0, 0))
    first, second = world.spawn_many([(-1, 0, 0), (-9, 0, 0)])
    world.agents.move_to((10, 0, 0))
    run(world, 1)
    link.remove()
    run(world, 10)
    assert (first.move_status, second.move_status) == (MoveStatus.ARRIVED, MoveStatus.UNREACHABLE)


def test_when_a_door_shuts_only_those_who_meant_to_use_it_plan_again():
    world, (near, _) = two_doors()
    agents = world.spawn_many([(-10, 0, 0), (-10, 0, 8), (-12, 0, -8)])
    agents.move_to([(10, 0, 0), (10, 0, 8), (-2, 0, -8)])
    run(world, 1)
    near.is_open = False
    run(world, 0.5)
    assert plans(world) == [2, 1, 1]
    track, _ = run(world, 30, arrived(agents))
    assert arrived(agents)()
    assert track[np.abs(track[:, 0, 0]) < 0.2, 0, 2].min() > 7


def test_an_agent_waits_at_shut_doors_and_carries_on_when_one_opens():
    world, doors = two_doors()
    for door in doors:
        door.is_open = False
    agent = world.spawn((-5, 0, 0))
    agent.move_to((5, 0, 0))
    run(world, 5)
    assert (agent.move_status, agent.finished_moving) == (MoveStatus.UNREACHABLE, True)
    doors[1].is_open = True
    run(world, 15)
    assert agent.move_status == MoveStatus.ARRIVED


def test_an_agent_takes_a_shorter_way_that_opens():
    world, (near, _) = two_doors()
    near.is_open = False
    agent = world.spawn((-10, 0, 0))
    agent.move_to((10, 0, 0))
    run(world, 0.5)
    near.is_open = True
    assert np.abs(run(world, 12)[0][..., 2]).max() < 1.5


def test_when_an_obstacle_lands_only_those_whose_way_it_is_in_plan_again():
    world = open_ground(40)
    agents = world.spawn_many([(-30, 0, 20), (-30, 0, -30)])
    agents.move_to([(30, 0, 20), (30, 0, -30)])
    run(world, 1)
    world.mesh.add_box_obstacle((0, 1, 20), (2, 2, 6))
    track, _ = run(world, 35, arrived(agents))
    assert plans(world) == [2, 1]
    assert arrived(agents)()
    assert on_mesh(world.mesh, track)


@pytest.mark.parametrize("moving", [False, True])
def test_an_agent_steps_out_from_under_an_obstacle_or_a_shutting_door(moving):
    world, (near, _) = two_doors()
    agents = world.spawn_many([(-8, 0, 0.5), (0.1, 0, 0)])
    if moving:
        agents.move_to([(-8, 0, 8), (10, 0, 0)])
    world.mesh.add_box_obstacle((-8, 1, 0), (2, 2, 2))
    near.is_open = False
    track, _ = run(world, 10)
    assert track[1] == pytest.approx(np.array([(-8, 0, 1.45), (0.55, 0, 0)]), abs=0.15)
    assert (agents.move_status == (MoveStatus.ARRIVED if moving else MoveStatus.IDLE)).all()


def test_an_agent_left_with_no_ground_walks_again_when_there_is_some():
    world = open_ground(3)
    agent = world.spawn((0, 0, 0))
    agent.move_to((2, 0, 2))
    cover = world.mesh.add_box_obstacle((0, 1, 0), (10, 2, 10))
    run(world, 1)
    assert agent.move_status == MoveStatus.UNREACHABLE
    cover.remove()
    run(world, 4)
    assert agent.move_status == MoveStatus.ARRIVED


@pytest.mark.slow
@settings(max_examples=8)
@given(st.integers(0, 2**32))
def test_agents_stay_on_the_mesh_and_get_there_however_it_changes(seed):
    random = np.random.default_rng(seed)
    world, doors = two_doors()
    mesh = world.mesh
    crates = [mesh.add_box_obstacle(point, (1.5, 2, 1.5)) for point in mesh.random_points(4, seed=seed)]
    agents = world.spawn_many(mesh.random_points(40, seed=seed + 1))
    agents[:20].move_to(mesh.random_points(20, seed=seed + 2))
    agents[20:].follow(agents[0])
    for _ in range(15):
        crates[random.integers(4)].move_to(random.uniform(-10, 10, 3) * (1, 0, 1))
        doors[random.integers(2)].is_open = random.random() < 0.5
        assert on_mesh(mesh, run(world, 0.3)[0][1:])
    for crate in crates:
        crate.remove()
    doors[0].is_open = True
    run(world, 60, arrived(agents))
    assert arrived(agents)()


def test_looking_at_a_world_between_edits_does_not_change_its_run():
    hashes = []
    for looks in (False, True):
        world, (near, _) = two_doors()
        agent = world.spawn((-10, 0, 0))
        agent.move_to((10, 0, 0))
        run(world, 1)
        near.is_open = False
        if looks:
            assert len(agent.path) == 2
            world.restore(world.snapshot())
        near.is_open = True
        run(world, 1)
        hashes.append(world.state_hash())
    assert hashes[0] == hashes[1]
