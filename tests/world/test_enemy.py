"""Whom an agent fights."""

import numpy as np
import pytest

import navai
from navai import EventKind, Stance
from navai.behaviours import Civilian, Guard, Shooter, Zombie
from tests.scenes import box
from tests.world.stage import add_player, bake, empty_world, run, run_until, times_of


@pytest.mark.parametrize("fenced", [1, 30])
def test_the_enemy_is_the_nearest_by_foot_and_to_ask_changes_nothing(fenced):
    world = navai.World(bake(box((-15, 0, 2), (15, 3, 2.2))))
    agent = world.spawn((0, 0, 0))
    behind = world.spawn_many([(x / 10, 0, 4) for x in range(fenced)], team="player", external=True)
    in_the_open, before = add_player(world, (0, 0, -12)), world.state_hash()
    assert (agent.enemy, agent.nearest_enemy, world.state_hash()) == (in_the_open, behind[0], before)


def test_a_link_counts_towards_the_way():
    mesh = bake()
    mesh.add_link((-17, 0, 0), (17, 0, 0), cost=1)
    world = navai.World(mesh)
    agent, _, beyond = world.spawn((-16, 0, 0)), add_player(world, (-16, 0, 12)), add_player(world, (18, 0, 0))
    assert agent.enemy == beyond


def test_one_that_cannot_be_reached_is_the_last_choice_unless_it_can_be_shot():
    world = navai.World(bake(box((-2, 0, -2), (2, 3, 2))))
    on_high = add_player(world, (1.5, 3, 0))
    zombie, shooter = world.spawn((5, 0, 0), Zombie()), world.spawn((7, 0, 0), Shooter())
    assert zombie.enemy == on_high
    in_the_open = add_player(world, (18, 0, 0))
    assert (zombie.enemy, shooter.enemy) == (in_the_open, on_high)


def test_a_zombie_between_two_fences_gets_to_one_enemy():
    world = navai.World(bake(box((-20, 0, 2), (10, 3, 2.2)), box((-10, 0, -2.2), (20, 3, -2))))
    players = world.spawn_many([(-5, 0, 4), (5, 0, -4)], team="player", external=True)
    world.spawn((-2, 0, 0), Zombie())
    run_until(world, lambda: players.health.min() < 100, 25)


@pytest.mark.parametrize("kind", [Zombie, Shooter, Guard])
def test_a_choice_is_kept_until_another_is_much_nearer(kind):
    world = empty_world()
    agent = world.spawn((0, 0, 0), kind(agent={"speed": 0, "damage": 0}))
    first, second = add_player(world, (1, 0, 10)), add_player(world, (-1, 0, 11))
    world.step(4)
    second.position = (-1, 0, 9)
    saved = world.snapshot()
    world.step(2)
    assert agent.enemy == first
    second.position = (-1, 0, 4)
    world.step(2)
    assert agent.enemy == second
    world.restore(saved)
    assert agent.enemy == first


def test_a_zombie_gives_up_an_enemy_who_shuts_a_door():
    mesh = bake(box((-20, 0, 4.9), (-1, 3, 5.1)), box((1, 0, 4.9), (20, 3, 5.1)))
    door = mesh.add_door(navai.Volume.box((0, 1.5, 5), (2, 3, 0.2)), is_open=True)
    world = navai.World(mesh)
    zombie, safe, other = world.spawn((0, 0, 0), Zombie()), add_player(world, (0, 0, 8)), add_player(world, (0, 0, -18))
    world.step(0.5)
    assert zombie.enemy == safe
    door.is_open = False
    world.step(1.5)
    assert zombie.enemy == other


def test_a_horde_chooses_alike_on_any_number_of_threads():
    mesh, hashes = bake(box((-15, 0, 2), (15, 3, 2.2))), []
    for threads in (1, 3):
        world = navai.World(mesh, threads=threads)
        zombies = world.spawn_many(np.random.default_rng(1).uniform((-6, 0, -6), (6, 0, 1), (1200, 3)), Zombie())
        zombies.max_speed = 0
        add_player(world, (0, 0, 4))
        in_the_open = add_player(world, (0, 0, -12))
        world.step(2)
        assert (zombies.enemy.id == in_the_open.id).all()
        hashes.append(world.state_hash())
    assert hashes[0] == hashes[1]


def test_a_civilian_runs_from_whoever_hurts_it_from_afar():
    world = empty_world()
    civilian, sniper = world.spawn((0, 0, 0), Civilian()), add_player(world, (-19, 0, -19))
    civilian.take_damage(1, source=sniper)
    world.step(3)
    assert civilian.distance_to(sniper) > 34


def test_a_shooter_comes_for_whoever_hurts_it_from_afar():
    world = empty_world()
    shooter, sniper = world.spawn((-18, 0, -18), Shooter()), add_player(world, (18, 0, 18))
    world.step(1)
    assert not shooter.velocity.any()
    shooter.take_damage(1, source=sniper)
    world.step(4)
    assert shooter.distance_to(sniper) < 45


@pytest.mark.parametrize("stance", [Stance.WALK, Stance.CROUCH])
def test_a_guard_keeps_up_its_fire_at_point_blank_range(stance):
    world = empty_world()
    guard, player = world.spawn((0, 0, 0), Guard()), add_player(world, (0, 0, 3), stance)
    player.health = 1e4
    world.step(3)
    player.position = guard.position + np.array([0, 0, 0.9])
    assert len(times_of(EventKind.FIRED, run(world, 5))) >= 9
