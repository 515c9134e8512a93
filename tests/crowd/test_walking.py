"""One agent at a time: how it moves, and each kind of order."""

import numpy as np
import pytest

import navai
from navai import EventKind, MoveStatus
from tests.crowd.running import STEP, arrived, on_mesh, open_ground, run, times_of, walked, wall_with_gaps, world_on
from tests.scenes import box, floor, ramp, stairs


def test_it_speeds_up_cruises_and_brakes_within_its_limits():
    world = open_ground()
    agent = world.spawn((-10, 0, 0))
    agent.max_speed, agent.acceleration = 4, 2
    agent.move_to((10, 0, 0))
    assert agent.move_status == MoveStatus.MOVING
    track, events = run(world, 10)
    velocity = np.diff(track[:, 0], axis=0) / STEP
    assert np.linalg.norm(velocity, axis=1).max() == pytest.approx(4, abs=0.01)
    assert np.linalg.norm(np.diff(velocity, axis=0), axis=1).max() / STEP < 2.1
    assert track[:, 0, 0].max() < 10.02
    assert agent.position == pytest.approx((10, 0, 0), abs=0.03)
    assert times_of(events, EventKind.ARRIVED) == [pytest.approx(20 / 4 + 4 / 2, abs=0.5)]


def test_it_stops_short_by_its_stopping_distance():
    world = open_ground()
    agent = world.spawn((0, 0, 0))
    agent.stopping_distance = 3
    agent.move_to((10, 0, 0))
    run(world, 6)
    assert agent.move_status == MoveStatus.ARRIVED
    assert agent.position[0] == pytest.approx(7, abs=0.05)


def test_it_rounds_corners_smoothly_and_by_nearly_the_shortest_way():
    world = world_on(floor(-12, -12, 12, 12), box((-5, 0, -12), (-4, 3, 6)), box((4, 0, -6), (5, 3, 12)))
    agent = world.spawn((-9, 0, -9))
    agent.max_speed = 3.5
    agent.move_to((9, 0, 9))
    track, _ = run(world, 30, arrived(agent))
    assert agent.move_status == MoveStatus.ARRIVED
    assert walked(track)[0] < 1.08 * world.mesh.find_path((-9, 0, -9), (9, 0, 9), exact=True).length
    assert np.linalg.norm(np.diff(track[:, 0], 2, axis=0), axis=1).max() / STEP**2 < 1.1 * agent.acceleration


def test_it_turns_at_its_turn_rate_and_can_face_away_from_its_heading():
    world = open_ground()
    agent = world.spawn((0, 0, 0), facing=(0, 0, 1))
    agent.turn_rate = 90
    agent.face((-1, 0, 0))
    agent.move_to((15, 0, 0))
    run(world, 0.5)
    assert agent.facing == pytest.approx((-(0.5**0.5), 0, 0.5**0.5), abs=0.01)
    run(world, 1)
    assert agent.facing == pytest.approx((-1, 0, 0))
    assert agent.velocity == pytest.approx((2, 0, 0), abs=0.01)
    agent.look_ahead()
    run(world, 2.1)
    assert agent.facing == pytest.approx((1, 0, 0), abs=0.01)


@pytest.mark.slow
def test_its_feet_stay_on_ramps_and_stairs():
    world = world_on(
        floor(-10, -3, 0, 3), ramp(0, -3, 6, 3, 0, 2), ramp(6, -3, 12, 3, 2, 0), floor(12, -3, 16, 3),
        stairs(16, -3, 20, 3, 0, 2, 10), floor(20, -3, 26, 3, 2),
    )  # fmt: skip
    agent = world.spawn((-8, 0, 0))
    agent.move_to((24, 2, 0))
    feet = run(world, 30, arrived(agent))[0][:, 0]
    assert feet[-1] == pytest.approx((24, 2, 0), abs=0.05)
    assert np.abs(world.mesh.level.raycasts(feet + np.array([0, 1, 0]), (0, -1, 0)).distances - 1).max() < 0.05


def test_a_goal_on_another_island_is_unreachable_and_it_goes_as_near_as_it_can():
    world = world_on(floor(-10, -5, 0, 5), floor(5, -5, 15, 5))
    agent = world.spawn((-8, 0, 2))
    agent.move_to((10, 0, 2))
    _, events = run(world, 8)
    assert (agent.move_status, agent.finished_moving) == (MoveStatus.UNREACHABLE, True)
    assert agent.position == pytest.approx((-0.5, 0, 2), abs=0.15)
    assert [event.kind for _, event in events] == [EventKind.UNREACHABLE]


def test_it_goes_round_costly_ground_and_never_onto_forbidden_ground():
    world = open_ground()
    world.mesh.add_area("mud", navai.Volume.box((0, 0, 0), (6, 1, 8)), cost=10)
    careful, careless, forbidden = agents = world.spawn_many([(-10, 0, 1), (-12, 0, 0), (-14, 0, -1)])
    careless.area_filter = navai.AreaFilter({"mud": 1})
    forbidden.area_filter = navai.AreaFilter(forbid="mud")
    agents.move_to([(14, 0, 1), (12, 0, 0), (10, 0, -1)])
    track, _ = run(world, 30, arrived(agents))
    assert arrived(agents)()
    assert ((np.abs(track[..., 0]) < 2.8) & (np.abs(track[..., 2]) < 3.8)).any(axis=0).tolist() == [False, True, False]
    assert careful.area_filter is None


def test_it_goes_out_of_its_way_for_a_cheap_road():
    world = open_ground()
    world.mesh.add_area("road", navai.Volume.box((0, 0, 5), (38, 1, 2)), cost=0.2)
    agent = world.spawn((-15, 0, 0))
    agent.move_to((15, 0, 0))
    track = run(world, 40, arrived(agent))[0][:, 0]
    assert agent.move_status == MoveStatus.ARRIVED
    assert track[np.abs(track[:, 0]) < 10, 2].min() > 3.8


def test_a_follower_keeps_up_stops_beside_its_target_and_idles_when_it_has_gone():
    world = world_on(*wall_with_gaps((6, 8)))
    leader, follower = world.spawn_many([(-8, 0, 0), (-12, 0, -5)])
    follower.max_speed = 3
    leader.move_to((10, 0, -6))
    follower.follow(leader)
    track, _ = run(world, 22)
    assert np.linalg.norm(track[400:, 0] - track[400:, 1], axis=1).max() < 2.5
    assert follower.move_status == MoveStatus.ARRIVED
    assert 0.75 < follower.distance_to(leader) < 1.4
    leader.despawn()
    run(world, 0.3)
    assert follower.move_status == MoveStatus.IDLE


def test_a_goal_set_on_every_step_needs_no_new_search_and_arrives_once():
    world = world_on(*wall_with_gaps((6, 8)))
    agent = world.spawn((-8, 0, 0))
    _, events = run(world, 15, each_step=lambda: agent.move_to((8, 0, 0)))
    assert len(times_of(events, EventKind.ARRIVED)) == 1
    assert world._simulation.table.columns["plan_count"][0] == 1


def test_a_patrol_goes_round_in_order_and_pauses_only_at_its_stops():
    world = open_ground()
    corners = np.array([(0, 0, 0), (6, 0, 0), (6, 0, 6), (0, 0, 6)])
    agent = world.spawn((5, 0, -1))
    agent.patrol(corners, stops=[2], pause=3)
    track = run(world, 24)[0][:, 0]
    near = np.linalg.norm(track[:, None] - corners, axis=2) < 0.7
    visits = near.argmax(axis=1)[near.any(axis=1)]
    assert visits[np.diff(visits, prepend=-1) != 0].tolist()[:6] == [1, 2, 3, 0, 1, 2]
    still = np.linalg.norm(np.diff(track, axis=0), axis=1) < 1e-6
    assert still[:900].sum() * STEP == pytest.approx(3, abs=0.3)
    assert near[1:][still][5:, 2].all()


def test_wanderers_roam_within_their_radius():
    world = open_ground()
    agents = world.spawn_many([(0, 0, 0), (3, 0, 0)])
    agents.wander(5, centre=(0, 0, 0), pause=0.5)
    track, _ = run(world, 40)
    assert np.linalg.norm(track, axis=2).max() < 5.5
    assert (walked(track) > 30).all()


def test_it_flees_along_a_wall_and_again_when_the_threat_comes_on():
    world = open_ground()
    threat = world.spawn((15, 0, 0), external=True)
    agent = world.spawn((19, 0, 0))
    agent.max_speed = 4
    agent.flee(threat, 10)
    run(world, 8)
    assert agent.distance_to(threat) >= 10
    assert not agent.velocity.any()
    threat.position = agent.position * 0.9
    run(world, 8)
    assert agent.distance_to(threat) >= 10


def test_stop_teleport_and_return_to_origin():
    world = open_ground()
    agent = world.spawn((1, 0, 2))
    agent.move_to((15, 0, 2))
    run(world, 2)
    agent.teleport((10, 0, -10))
    assert agent.position == pytest.approx((10, 0, -10))
    run(world, 2)
    assert agent.position[2] > -8  # Its order carried on.
    agent.stop()
    run(world, 0.3)
    assert (agent.move_status, agent.velocity.any()) == (MoveStatus.IDLE, False)
    agent.return_to_origin()
    run(world, 15, arrived(agent))
    assert agent.position == pytest.approx((1, 0, 2), abs=0.03)
    with pytest.raises(navai.ArgumentError, match="cannot teleport"):
        agent.teleport((100, 0, 0))


def test_a_steered_agent_keeps_to_its_top_speed_and_slides_along_walls():
    world = open_ground(5)
    agent = world.spawn((0, 0, -4))
    agent.steer((30, 0, 10))
    run(world, 1)
    assert np.linalg.norm(agent.velocity) == pytest.approx(2, abs=0.01)
    track, _ = run(world, 30)
    assert on_mesh(world.mesh, track)
    assert agent.position == pytest.approx((4.5, 0, 4.5), abs=0.2)


def test_a_very_fast_agent_does_not_pass_through_a_thin_wall():
    world = world_on(*wall_with_gaps(thickness=0.02))
    agent = world.spawn((-10, 0, 0))
    agent.max_speed, agent.acceleration = 300, 1e5
    agent.steer((300, 0, 0))
    world.step(1)
    assert -0.7 < agent.position[0] < 0


def test_its_path_lists_the_corners_still_to_come():
    world = world_on(*wall_with_gaps((6, 8)))
    agent = world.spawn((-8, 0, 0))
    agent.move_to((8, 0, 0))
    world.step(STEP)
    assert agent.path[1:] == pytest.approx(world.mesh.find_path((-8, 0, 0), (8, 0, 0)).points[1:], abs=1e-3)
