"""Agents in each other's way."""

import numpy as np
import pytest

import navai
from benchmarks import scenes
from navai import EventKind, MoveStatus
from tests.crowd.running import (
    STEP,
    arrived,
    block,
    gaps,
    narrow_corridor,
    on_mesh,
    open_ground,
    run,
    share_apart,
    times_of,
    walked,
    wall_with_gaps,
    world_on,
)  # fmt: skip
from tests.scenes import floor, level, ramp


def test_a_crowd_on_a_balcony_comes_down_the_far_stairs_to_a_target_moving_beneath_it():
    world = world_on(floor(-10, -10, 50, 10), floor(-10, -10, 30, 10, 4), ramp(30, -2, 42, 2, 4, 0))
    agents = world.spawn_many(block(-1, 8, 25, 0.75, y=4))
    agents.max_speed = 3.5
    run(
        world, 90, lambda: (agents.position[:, 1] < 0.01).all(),
        lambda: agents.move_to((5 * np.cos(world.time / 3), 0, 5 * np.sin(world.time / 3))),
    )  # fmt: skip
    assert (agents.position[:, 1] < 0.01).all()


@pytest.mark.slow
@pytest.mark.parametrize("squeezes", [True, False])
@pytest.mark.parametrize("shared_goals", [True, False])
def test_twenty_against_twenty_all_get_through_a_door(squeezes, shared_goals):
    world = world_on(*wall_with_gaps((-0.75, 0.75)))
    agents = world.spawn_many(np.concatenate([block(-4, 4, 5), block(4, 4, 5)]))
    agents.squeezes = squeezes
    own = np.concatenate([block(6, 4, 5, 1.8), block(-6, 4, 5, 1.8)])
    agents.move_to(np.repeat([(10, 0, 0), (-10, 0, 0)], 20, axis=0) if shared_goals else own)
    track, events = run(world, 90, arrived(agents))
    assert (track[0, :, 0] * track[-1, :, 0] < 0).all()
    assert arrived(agents)()
    assert share_apart(track) > 0.99
    # The sides take turns, so one may have a long wait. Only then does it say so.
    for time, event in events:
        if event.kind == EventKind.STUCK:
            to_door = np.linalg.norm(track[: round(time / STEP), event.agent.id - 1], axis=1)
            assert to_door[-1] > to_door[: -round(10 / STEP)].min() - 0.5


@pytest.mark.parametrize("favoured", [0, 1])
def test_of_two_who_meet_in_a_narrow_corridor_the_lower_priority_backs_out(favoured):
    world = world_on(*narrow_corridor())
    agents = world.spawn_many([(-7, 0, 0), (7, 0, 0)])
    agents.squeezes = False
    agents[favoured].priority = 1
    agents.move_to([(9, 0, 0), (-9, 0, 0)])
    track, _ = run(world, 40, arrived(agents))
    assert arrived(agents)()
    assert share_apart(track) == 1
    assert walked(track)[favoured] < 17 < 22 < walked(track)[1 - favoured]


def test_two_who_meet_in_the_open_step_aside_early_without_slowing():
    world = open_ground()
    agents = world.spawn_many([(-8, 0, 0), (8, 0, 0)])
    agents.radius = [0.3, 0.9]
    agents.move_to([(8, 0, 0), (-8, 0, 0)])
    track, _ = run(world, 20, arrived(agents))
    assert np.linalg.norm(track[:, 0] - track[:, 1], axis=1).min() > 1.1
    assert world.time < 9.2


@pytest.mark.parametrize(
    ("ground", "idlers"),
    [
        ([floor(-12, -2.3, 12, 2.3)], [(0, 0, z) for z in np.linspace(-1.7, 1.7, 5)]),
        (narrow_corridor(), [(x, 0, 0) for x in range(-2, 3)]),
    ],
)
def test_idle_agents_yield(ground, idlers):
    world = world_on(*ground)
    walker, idle = world.spawn((-8, 0, 0)), world.spawn_many(idlers)
    walker.squeezes = False
    walker.move_to((10, 0, 0))
    track, _ = run(world, 16, arrived(walker))
    assert walker.move_status == MoveStatus.ARRIVED
    assert share_apart(track) == 1
    assert (idle.move_status == MoveStatus.IDLE).all()


def test_it_walks_round_an_external_agent():
    world = open_ground()
    walker, player = world.spawn((-6, 0, 0)), world.spawn((0, 0, 0), external=True)
    walker.move_to((6, 0, 0))
    track, _ = run(world, 8, arrived(walker))
    assert walker.move_status == MoveStatus.ARRIVED
    assert np.linalg.norm(track[:, 0], axis=1).min() > 0.75
    assert not player.position.any()


def test_an_agent_that_makes_no_progress_replans_then_reports_stuck_and_goes_on_when_it_can():
    world = world_on(*narrow_corridor())
    walker, plug = world.spawn((-3, 0, 0)), world.spawn((0, 0, 0), external=True)
    walker.move_to((9, 0, 0))
    _, events = run(world, 12)
    assert walker.move_status == MoveStatus.STUCK
    assert len(times_of(events, EventKind.STUCK)) == 1
    assert world._simulation.table.columns["plan_count"][0] > 1
    plug.despawn()
    run(world, 8)
    assert walker.move_status == MoveStatus.ARRIVED


@pytest.mark.parametrize("squeezes", [True, False])
def test_squeezing_past_is_a_last_resort_that_can_be_switched_off(squeezes):
    world = world_on(*narrow_corridor())
    walker, statue = world.spawn_many([(-3, 0, 0), (0, 0, 0)])
    statue.max_speed, walker.squeezes = 0, squeezes
    walker.move_to((9, 0, 0))
    run(world, world.settings.squeeze_after)
    assert walker.position[0] < -0.6
    run(world, 15)
    assert walker.move_status == (MoveStatus.ARRIVED if squeezes else MoveStatus.STUCK)


def test_a_hundred_settle_round_one_goal_and_then_keep_still():
    world = open_ground(30)
    agents = world.spawn_many(block(-12, 10, 10))
    agents.move_to((5, 0, 0))
    run(world, 40, arrived(agents))
    run(world, 2)
    track, events = run(world, 2)
    assert arrived(agents)()
    assert (walked(track).max(), events) == (0, [])
    assert agents.distance_to((5, 0, 0)).max() < 7.5  # Packed tight, they would fill a circle of 4.2 m.
    assert np.linalg.norm(agents.position.mean(axis=0) - (5, 0, 0)) < 2
    assert gaps(agents.position).min() > 0.7


def test_a_horde_surrounds_its_target_and_closes_up_when_the_front_rank_falls():
    world = open_ground(30)
    player, horde = world.spawn((5, 0, 0), external=True), world.spawn_many(block(-10, 10, 8))
    horde.follow(player)
    run(world, 25)
    x, _, z = (horde.position - player.position).T
    assert np.histogram(np.arctan2(z, x), 6, (-np.pi, np.pi))[0].min() >= 4
    horde[horde.distance_to(player) < 2.5].despawn()
    run(world, 6)
    assert (horde[horde.exists].distance_to(player) < 1.4).sum() >= 3


def test_a_horde_fills_a_street_after_a_corner():
    world = world_on(floor(-60, 0, 0, 8), floor(0, -60, 8, 8))
    horde = world.spawn_many(block(-15, 40, 6) + np.array([0, 0, 4]))
    horde.move_to((4, 0, -58))
    places = run(world, 40)[0].reshape(-1, 3)
    across = places[(places[:, 2] < -5) & (places[:, 2] > -15), 0]
    assert (np.histogram(across, 4, (0.4, 7.6))[0] > 0.08 * len(across)).all()


def test_agents_spawned_on_one_point_spread_out_the_same_way_each_time():
    ends = []
    for threads in (1, 3):
        world = world_on(floor(-20, -20, 20, 20), threads=threads)
        world.spawn_many(np.zeros((50, 3)))
        ends.append(run(world, 8)[0][-1])
    assert np.array_equal(*ends)
    assert gaps(ends[0]).min() > 0.7
    assert np.abs(ends[0]).max() < 6


def test_crowds_on_stacked_floors_do_not_disturb_each_other():
    mesh = navai.bake(level(floor(-15, -10, 15, 10), floor(-15, -10, 15, 10, 2.5)))
    tracks = []
    for upstairs in (0, 30):
        world = navai.World(mesh)
        world.spawn_many(block(-4, 6, 5)).move_to((8, 0, 0))
        world.spawn_many(block(4, 6, 5, y=2.5)[:upstairs]).move_to((-8, 2.5, 0))
        tracks.append(run(world, 8)[0][:, :30])
    assert np.array_equal(*tracks)


@pytest.mark.slow
@pytest.mark.parametrize("door", [False, True])
def test_a_thousand_pressing_on_a_thin_wall_or_a_shut_door_stay_on_their_side(door):
    world = world_on(*wall_with_gaps(*[(-2, 2)] * door, half=25, thickness=0.05))
    if door:
        world.mesh.add_door(navai.Volume.box((0, 1.5, 0), (0.05, 3, 4)))
    agents = world.spawn_many(block(-1, 18, 56, 0.78))
    agents.max_speed = 6
    agents[::2].steer((6, 0, 0))
    agents[1::2].move_to((5, 0, 0))
    track, _ = run(world, 8)
    assert track[..., 0].max() < -0.3
    assert on_mesh(world.mesh, track[::30])


@pytest.mark.slow
@pytest.mark.parametrize("name", scenes.CROWD_SCENES)
def test_everyone_arrives_and_keeps_apart_in_the_standard_scenes(name):
    scene = scenes.CROWD_SCENES[name]()
    world = navai.World(navai.bake(scene.level))
    agents = world.spawn_many(scene.starts)
    agents.max_speed, agents.acceleration = 3.5, 8
    agents.move_to(scene.goals)
    track, _ = run(world, 70, arrived(agents))
    assert arrived(agents)()
    assert share_apart(track) >= 0.99
    assert on_mesh(world.mesh, track[::30])


@pytest.fixture(scope="module")
def town():
    return scenes.bake_town(scenes.town(160))


@pytest.mark.slow
def test_followers_of_one_target_all_have_a_route_within_five_steps(town):
    world = navai.World(town)
    player = world.spawn(scenes.STREET, external=True)
    horde = world.spawn_many(scenes.street_points(town, 3000, 1))
    horde.follow(player)
    run(world, 5 * STEP)
    assert horde.has_route.all()
    for agent in horde[:40]:
        length = np.linalg.norm(np.diff(agent.path, axis=0), axis=1).sum()
        assert length < 1.05 * town.find_path(agent.position, scenes.STREET, exact=True).length


def test_a_mass_order_is_planned_over_several_steps_and_soon(town):
    world = navai.World(town)
    agents = world.spawn_many(scenes.street_points(town, 3000, 1))
    agents.move_to(scenes.street_points(town, 3000, 2))
    world.step(STEP)
    assert 0 < agents.has_route.mean() < 0.1
    run(world, 1.5)
    assert agents.has_route.all()
