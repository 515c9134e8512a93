import numpy as np
import pytest

import navai
from navai import EventKind
from navai.behaviours import Guard
from tests.scenes import box
from tests.world.stage import STEP, add_player, bake, empty_world, run, run_until, times_of


def reach(world, guard, state, limit):
    return run_until(world, lambda: guard.state == state, limit)


def glimpse(world, guard, at):
    """Show a player until the guard is suspicious, and then take it away."""
    player = add_player(world, at)
    reach(world, guard, "investigating", 4)
    player.despawn()


def fight(world, at, **values):
    guard, player = world.spawn((0, 0, 0), Guard(**values)), add_player(world, at)
    player.health = 1e6
    reach(world, guard, "in_combat", 6)
    return guard, player


def test_a_guard_keeps_its_post_and_ignores_what_it_has_not_sensed():
    world = empty_world()
    guard, _ = world.spawn((2, 0, 2), Guard(), facing=(1, 0, 0)), add_player(world, (0, 0, 2))
    assert not times_of(EventKind.STATE_CHANGED, run(world, 5))
    np.testing.assert_allclose([guard.position, guard.facing], [(2, 0, 2), (1, 0, 0)], atol=1e-3)


def test_suspicion_comes_at_half_a_meter_and_combat_at_a_full_one():
    world = empty_world()
    guard, _ = world.spawn((0, 0, 0), Guard(agent={"speed": 0})), add_player(world, (0, 0, 10))
    assert times_of(EventKind.STATE_CHANGED, run(world, 4)) == pytest.approx([1.375 + 0.05, 2.75 + 0.05], abs=0.06)
    assert guard.state == "in_combat"


def test_a_guard_looks_round_where_it_saw_someone_and_goes_back_to_its_post_and_facing():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Guard(), facing=(1, 0, 2))
    glimpse(world, guard, (0, 0, 8))
    run_until(world, lambda: guard.finished_moving, 6)
    assert guard.distance_to((0, 0, 8)) < 0.3
    bearings = []
    while guard.state == "investigating" and len(bearings) < 200:
        bearings.append(np.arctan2(guard.facing[0], guard.facing[2]))
        world.step(STEP)
    assert len(bearings) * STEP == pytest.approx(3, abs=0.15)
    assert np.degrees(np.ptp(np.unwrap(bearings))) > 360 - 75, "its frustum must sweep the whole circle"
    assert guard.state == "returning"
    reach(world, guard, "idle", 6)
    world.step(1.5)
    assert guard.distance_to((0, 0, 0)) < 0.3
    np.testing.assert_allclose(guard.facing, np.array([1, 0, 2]) / 5**0.5, atol=0.01)


def test_an_investigation_follows_a_hidden_target_for_the_tracking_time_only():
    mesh = bake()
    door = mesh.add_door(navai.Volume.box((0, 1.5, 13), (12, 3, 0.3)), is_open=True)
    world = navai.World(mesh)
    guard, player = world.spawn((0, 0, 0), Guard()), add_player(world, (0, 0, 15))
    reach(world, guard, "investigating", 4)
    door.is_open = False
    for step in range(1, 61):
        player.position = (2 * step * STEP, 0, 15)
        world.step(STEP)
    np.testing.assert_allclose(guard.goal, (2, 0, 15), atol=0.21)


def test_a_guard_gives_up_on_a_place_that_it_cannot_reach():
    world = navai.World(bake(box((-2, 0, 7), (2, 1.5, 11))))
    guard = world.spawn((0, 0, 0), Guard())
    glimpse(world, guard, (0, 1.5, 8))
    reach(world, guard, "returning", 14)
    reach(world, guard, "idle", 10)


def test_fresh_suspicion_turns_a_returning_guard_back():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Guard())
    glimpse(world, guard, (0, 0, 12))
    reach(world, guard, "returning", 12)
    world.step(1)
    glimpse(world, guard, (2, 0, 3))
    np.testing.assert_allclose(guard.goal, (2, 0, 3), atol=0.01)
    reach(world, guard, "idle", 15)
    assert guard.distance_to((0, 0, 0)) < 0.3


def test_a_guard_returns_to_where_it_left_its_route_and_carries_on():
    world = empty_world()
    guard = world.spawn((-10, 0, 0), Guard(), facing=(1, 0, 0))
    guard.patrol([(-10, 0, 0), (10, 0, 0)], stops=[1])
    world.step(2)
    glimpse(world, guard, (3, 0, 4))
    left_at = guard.position
    reach(world, guard, "idle", 20)
    assert guard.distance_to(left_at) < 0.3
    world.step(2)
    assert guard.facing[0] > 0.99
    run_until(world, lambda: guard.distance_to((10, 0, 0)) < 0.3, 10)
    assert 4 <= run_until(world, lambda: guard.distance_to((10, 0, 0)) > 0.3, 10) <= 9


def test_a_guard_closes_to_its_holding_distance_and_fires_only_within_range():
    world = empty_world()
    guard, player = fight(world, (3, 0, 16))
    distances = []
    for _ in range(240):
        distances += [guard.distance_to(player)] * len(world.step(STEP).of(EventKind.FIRED))
    assert 5.7 < max(distances) <= 6
    assert 3.5 < guard.distance_to(player) <= 4
    np.testing.assert_allclose(guard.facing, (player.position - guard.position) / guard.distance_to(player), atol=0.01)


@pytest.mark.parametrize(("rate", "dt"), [(2, 1 / 30), (2, 1 / 144), (3, 1 / 30), (7, 1 / 30), (25, 1 / 30)])
def test_a_guard_keeps_its_rate_of_fire(rate, dt):
    world = empty_world()
    _, player = fight(world, (0, 0, 3), weapon={"rate": rate})
    world.step(0.25)
    before, shots = player.health, len(times_of(EventKind.FIRED, run(world, 5, dt)))
    assert shots == pytest.approx(5 * rate, abs=1)
    assert (before - player.health) / 15 == pytest.approx(shots, abs=1)


@pytest.mark.parametrize("see_through", [False, True])
def test_a_guard_holds_its_fire_until_it_has_gone_round_what_would_stop_it(see_through):
    world = navai.World(bake())
    guard, player = fight(world, (0, 0, 3.5))
    world.step(0.25)
    world.mesh.add_obstacle(navai.Volume.box((0, 1.5, 2.5), (8, 3, 0.2)), see_through=see_through)
    events = run(world, 6.2)
    fired, hits = times_of(EventKind.FIRED, events), times_of(EventKind.DAMAGED, events)
    assert fired[0] > 1.5
    assert len(hits) >= len(fired) - 1 > 0
    assert guard.distance_to(player) <= 4


def test_combat_ends_only_with_the_guard():
    world = empty_world()
    guard, player = fight(world, (0, 0, 3))
    player.health = 0
    assert not times_of(EventKind.FIRED, run(world, 10))
    other = add_player(world, (0, 0, -12))
    run_until(world, lambda: other.health < 100, 10)
    assert guard.state == "in_combat"
    guard.health = 0
    assert not times_of(EventKind.FIRED, run(world, 2))


@pytest.mark.parametrize("state", ["investigating", "returning"])
def test_a_guard_that_is_given_a_route_while_it_is_away_takes_it_up(state):
    world = empty_world()
    guard = world.spawn((0, 0, 0), Guard())
    glimpse(world, guard, (0, 0, 8))
    reach(world, guard, state, 12)
    guard.patrol([(5, 0, 0), (9, 0, 0)])
    reach(world, guard, "idle", 8)
    assert guard.task_name == "patrol"
