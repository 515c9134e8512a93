import numpy as np
import pytest

import navai
from navai import EventKind
from navai.behaviours import Zombie
from tests.scenes import box, floor
from tests.world.stage import add_player, bake, empty_world, run, run_until, times_of


def test_a_zombie_goes_round_a_wall_to_its_nearest_enemy_and_then_to_the_next():
    world = navai.World(bake(box((-4, 0, -3), (4, 3, -2.7))))
    zombie = world.spawn((0, 0, 0), Zombie())
    far, near = add_player(world, (0, 0, 14)), add_player(world, (0, 0, -5))
    near.health = far.health = 15
    run_until(world, lambda: not near.alive, 10)
    assert far.alive
    run_until(world, lambda: not far.alive, 16)
    world.step(1)
    assert zombie.move_status == navai.MoveStatus.IDLE


def test_blows_come_after_a_wind_up_and_a_cooldown():
    world = empty_world()
    world.spawn((0, 0, 0), Zombie())
    player = add_player(world, (0, 0, 1))
    times = times_of(EventKind.DAMAGED, run(world, 5))
    assert times[0] == pytest.approx(0.45, abs=0.06)
    np.testing.assert_allclose(np.diff(times), 1.4, atol=0.01)
    assert player.health == 100 - 4 * 15


def test_a_blow_can_be_dodged():
    world = empty_world()
    zombie, player = world.spawn((0, 0, 0), Zombie()), add_player(world, (0, 0, 1))
    run_until(world, lambda: zombie.state == "striking", 1)
    player.position = (0, 0, 5)
    run_until(world, lambda: zombie.state == "chasing", 1)
    assert player.health == 100


@pytest.mark.parametrize(
    ("part", "at"),
    [(box((-20, 0, 1), (20, 3, 1.05)), (0, 0, 1.3)), (floor(-5, -5, 5, 5, 2), (0, 2, 0))],
    ids=["wall", "floor"],
)
def test_a_zombie_never_strikes_through_something_solid(part, at):
    world = navai.World(bake(part))
    zombie, player = world.spawn((0, 0, 0), Zombie(reach=3)), add_player(world, at)
    world.step(5)
    assert zombie.distance_to(player) < 3
    assert player.health == 100


def test_a_horde_kills_once():
    world = empty_world()
    world.spawn_many(world.mesh.random_points(60, seed=3), Zombie())
    add_player(world, (0, 0, 0))
    assert len(times_of(EventKind.DIED, run(world, 10))) == 1
