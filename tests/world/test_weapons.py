"""Hitscan, rates of fire, team rules and blows."""

import numpy as np
import pytest

import navai
from navai import EventKind, WeaponSettings
from tests.scenes import box
from tests.world.stage import STEP, add_player, bake, empty_world, run, times_of


def test_hitscan_lands_at_once_within_its_range_and_says_where():
    world = empty_world()
    shooter, player = world.spawn((0, 0, 0)), add_player(world, (0, 0, 10))
    shooter.shoot(player.eye_position, WeaponSettings(hitscan=True, spread=0, range=9), 10)
    assert player.health == 100
    shooter.shoot(player.eye_position, WeaponSettings(hitscan=True, spread=0, range=20), 10)
    assert player.health == 90
    ends = [event.point for event in world.step(STEP).of(EventKind.FIRED)]
    assert np.array(ends) == pytest.approx(np.array([(0, 1.65, 9), (0, 1.65, 9.6)]), abs=1e-3)


def test_hitscan_fills_its_cone_and_stops_at_a_wall():
    world = navai.World(bake(box((-5, 0, 10), (5, 5, 10.05))))
    shooter, player = world.spawn((0, 0, 0)), add_player(world, (0, 0, 11))
    world.agents[[0] * 400].shoot(player.eye_position, WeaponSettings(hitscan=True, spread=6, range=30), 1)
    x, y, z = (np.array([event.point for event in world.step(STEP).of(EventKind.FIRED)]) - shooter.eye_position).T
    assert z == pytest.approx(10, abs=1e-3)
    assert 2.9 < np.degrees(np.arctan2(np.hypot(x, y), z)).max() <= 3.001
    assert player.health == 100


@pytest.mark.parametrize("hitscan", [False, True])
@pytest.mark.parametrize(("friendly_fire", "healths"), [(False, [100, 100, 90]), (True, [100, 90, 100])])
def test_a_friend_stops_a_shot_only_with_friendly_fire(hitscan, friendly_fire, healths):
    world = empty_world()
    (shooter, _), player = world.spawn_many([(0, 0, 0), (0, 0, 2)]), add_player(world, (0, 0, 5))
    shooter.shoot(player, WeaponSettings(hitscan=hitscan, friendly_fire=friendly_fire, spread=0), 10)
    run(world, 0.2)
    assert world.agents.health.tolist() == healths


@pytest.mark.parametrize("rate", [0.7, 7, 50])
def test_a_held_trigger_keeps_the_rate_and_a_rest_saves_up_no_shots(rate):
    world, gun = empty_world(), WeaponSettings(rate=rate)
    shooter, player = world.spawn((0, 0, 0)), add_player(world, (0, 0, 5))
    shots = 0
    for _ in range(121):
        shots += shooter.fire_at(player, gun, 0)
        world.step(STEP)
    assert shots == int(4 * rate) + 1
    world.step(3)
    assert [shooter.fire_at(player, gun, 0) for _ in range(2)] == [1, 0]


def test_fire_is_held_beyond_range_behind_a_wall_and_at_the_dead():
    world = navai.World(bake(box((-1, 0, 2), (1, 3, 2.2))))
    shooters, player = world.spawn_many([(0, 0, 0), (0, 0, 12), (0, 0, 8)]), add_player(world, (0, 0, 4))
    assert shooters.fire_at(player, WeaponSettings(hitscan=True), 100).tolist() == [0, 0, 1]
    assert [event.other for event in world.step(2).of(EventKind.DIED)] == [shooters[2]]
    assert not shooters.fire_at(player, WeaponSettings(), 1).any()


def test_blows_land_after_the_wind_up_and_wait_for_the_cooldown():
    world, events = empty_world(), []
    striker, player = world.spawn((0, 0, 0)), add_player(world, (0, 0, 1))
    for _ in range(90):
        striker.strike(player, 5, wind_up=0.3, cooldown=1)
        events += run(world, STEP)
    assert times_of(EventKind.DAMAGED, events) == pytest.approx([0.3, 1.6, 2.9])
    assert (len(times_of(EventKind.SWUNG, events)), player.health) == (3, 85)


@pytest.mark.parametrize("upset", ["dodged", "striker dies", "replaced"])
def test_a_blow_misses_if_things_change_during_the_wind_up(upset):
    world = empty_world()
    striker, player = world.spawn((0, 0, 0)), add_player(world, (0, 0, 1))
    assert striker.strike(player, 5, wind_up=0.3)
    if upset == "dodged":
        player.position = (0, 0, 2)
    elif upset == "striker dies":
        striker.health = 0
    else:
        player.despawn()
        player = add_player(world, (0, 0, 1))
    run(world, 0.5)
    assert (player.health, striker.winding_up) == (100, False)
