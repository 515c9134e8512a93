import numpy as np
import pytest

import navai
from navai import EventKind
from tests.scenes import box
from tests.world.stage import add_player, bake, empty_world, plain, run, times_of

TRUE_GUN = navai.WeaponSettings(spread=0)


def test_an_agent_dies_once_stops_and_can_be_revived():
    world = empty_world()
    agent = world.spawn((0, 0, 0))
    agent.move_to((15, 0, 0))
    world.step(1)
    world.agents[[0, 0]].take_damage(60)
    agent.take_damage(10)
    agent.move_to((15, 0, 0))
    fell_at, events = agent.position, world.step(2)
    assert events.kinds.tolist() == [EventKind.DAMAGED, EventKind.DAMAGED, EventKind.DIED]
    assert (agent.alive, agent.health, agent.exists) == (False, 0, True)
    np.testing.assert_array_equal(agent.position, fell_at)
    agent.health = 30
    agent.move_to((0, 0, 3))
    world.step(4)
    assert (agent.alive, agent.move_status) == (True, navai.MoveStatus.ARRIVED)


def test_the_nearest_enemy_is_the_nearest_living_agent_of_another_team():
    world = empty_world()
    for seed, team in enumerate(("red", "green", "blue")):
        world.spawn_many(plain().random_points(60, seed=seed), team=team)
    agents = world.agents
    agents[::4].health = 0
    distances = np.linalg.norm(agents.position[:, None] - agents.position, axis=2)
    distances[(agents.team[:, None] == agents.team) | ~agents.alive] = np.inf
    np.testing.assert_array_equal(agents.nearest_enemy.id, agents.id[distances.argmin(axis=1)])
    agents.team = "red"
    assert not agents.nearest_enemy.exists.any()
    assert agents[0].nearest_enemy is None


def test_a_projectile_takes_time_passes_teammates_and_hits_the_first_enemy():
    world = empty_world()
    shooter, friend = world.spawn_many([(0, 0, 0), (0, 0, 5)])
    far, near = add_player(world, (0, 0, 14)), add_player(world, (0, 0, 10))
    shooter.shoot(far, navai.WeaponSettings(spread=0, projectile_speed=10), 15)
    shooter.despawn()
    ((time, hit),) = [(time, event) for time, event in run(world, 2) if event.kind == EventKind.DAMAGED]
    assert time == pytest.approx(0.955, abs=0.04)
    assert (hit.agent, hit.other, hit.value) == (near, shooter, 15)
    assert (friend.health, near.health, far.health, len(world.projectiles)) == (100, 85, 100, 0)


@pytest.mark.parametrize("wall_at", [2.0, 3.3, 5.4])
def test_a_quick_projectile_hits_a_thin_wall_on_slow_steps(wall_at):
    world = navai.World(bake(box((-3, 0, wall_at), (3, 3, wall_at + 0.05))))
    shooter, player = world.spawn((0, 0, 0)), add_player(world, (0, 0, 6))
    assert not shooter.can_shoot(player)
    shooter.shoot(player, TRUE_GUN, 15)
    assert not times_of(EventKind.DAMAGED, run(world, 0.1, 1 / 20))
    assert len(world.projectiles) == 0


def test_a_shot_passes_over_a_target_that_crouches_and_expires():
    world = empty_world()
    shooter, player = world.spawn((0, 0, 0)), add_player(world, (0, 0, 6))
    shooter.shoot(player.eye_position, TRUE_GUN, 15)
    player.stance = navai.Stance.CROUCH
    world.step(1)
    assert (player.health, len(world.projectiles)) == (100, 0)


def test_shots_fill_the_cone_of_their_spread():
    world = empty_world()
    shooter = world.spawn((0, 0, 0))
    eye = shooter.eye_position
    world.agents[[0] * 500].shoot(np.add(eye, (0, 0, 5)), navai.WeaponSettings(spread=10), 1)
    world.step(0.02)
    offsets = world.projectiles - eye
    angles = np.degrees(np.arctan2(np.hypot(offsets[:, 0], offsets[:, 1]), offsets[:, 2]))
    assert 4.9 < angles.max() <= 5.001
    assert np.mean(angles < 2.5) == pytest.approx(0.25, abs=0.06)


def test_touch_reaches_from_body_to_body():
    world = empty_world()
    agent, player = world.spawn((0, 0, 0)), add_player(world, (1, 0, 0))
    assert (agent.can_touch(player, 0.19), agent.can_touch(player, 0.21)) == (False, True)
