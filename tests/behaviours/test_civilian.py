"""The Civilian."""

import numpy as np
import pytest

import navai
from navai.behaviours import Civilian
from tests.world.stage import add_player, empty_world, run, run_until


def test_left_alone_it_strolls_near_home():
    world = empty_world()
    crowd = world.spawn_many([(x, 0, 0) for x in (-4, 0, 4)], Civilian(stroll_radius=3))
    run(world, 8)
    assert set(crowd.state) == {"calm"}
    assert 0 < crowd.distance_to(crowd.origin).min() <= crowd.distance_to(crowd.origin).max() < 3.5


def test_it_runs_from_another_team_and_calms_down_once_that_has_gone():
    world = empty_world()
    civilian, player = world.spawn((0, 0, 10), Civilian(calming_time=6)), add_player(world, (0, 0, 10.9))
    run_until(world, lambda: civilian.state == "fleeing", 1)
    run(world, 5)
    assert civilian.distance_to(player) > 18
    player.despawn()
    run_until(world, lambda: civilian.state == "calm", 3)
    run(world, 1)
    assert np.linalg.norm(civilian.velocity) <= 1.31


def test_it_runs_from_where_something_unseen_hurt_it():
    world = empty_world()
    civilian = world.spawn((0, 0, 0), Civilian())
    civilian.take_damage(10)
    run(world, 3)
    assert civilian.state == "fleeing"
    assert civilian.distance_to((0, 0, 0)) > 9


@pytest.mark.parametrize("noise", ["a crash", "a shot"])
def test_it_runs_from_a_noise_behind_it(noise):
    world = empty_world()
    civilian = world.spawn((0, 0, 0), Civilian(vision={"walk": {"range": 0}}))
    if noise == "a crash":
        world.make_noise((0, 0, -6))
    else:
        add_player(world, (0, 0, -6)).shoot((9, 1, -6), navai.WeaponSettings(noise=10), 1)
    run(world, 3)
    assert civilian.position[2] > 8


def test_between_two_threats_it_keeps_running_one_way():
    world = empty_world()
    civilian = world.spawn((0, 0, 0), Civilian(safe_distance=30))
    threats, dangers = world.spawn_many([(-6, 0, 0.5), (6, 0, 0.5)], team="player", external=True), []
    for turn in range(15):
        world.make_noise(threats[turn % 2].position, source=threats[turn % 2])
        world.step(0.1)
        dangers.append(civilian.danger[0])
    assert civilian.state == "fleeing"
    assert (np.diff(np.sign(dangers)) != 0).sum() <= 2
