"""The Shooter, and trees made from its leaves."""

from functools import cache

import numpy as np
import pytest

import navai
from navai import EventKind, tree
from navai.behaviours import Fighter, Shooter
from tests.scenes import box
from tests.world.stage import STEP, add_player, bake, empty_world, run, run_until, times_of


@cache
def columns():
    return bake(box((-1.5, 0, -1), (1.5, 3, 1)), box((7, 0, 3), (9, 3, 5)))


@pytest.mark.parametrize("start", [3, 11, 25])
def test_it_holds_its_range_and_fires_at_its_rate(start):
    world = empty_world()
    player, shooter = add_player(world, (0, 0, -10)), world.spawn((0, 0, start - 10), Shooter())
    events = run(world, 8)
    assert 9.4 < shooter.distance_to(player) < 12.6
    assert np.diff(times_of(EventKind.FIRED, events)) == pytest.approx([1.4] * 5, abs=0.11)
    assert {event.value for _, event in events if event.kind == EventKind.DAMAGED} == {6}


def test_it_is_idle_beyond_thirty_metres_and_once_its_enemy_is_dead():
    world = empty_world()
    player, shooter = add_player(world, (0, 0, -16)), world.spawn((0, 0, 15), Shooter(weapon={"spread": 0}))
    assert not times_of(EventKind.FIRED, run(world, 2))
    assert shooter.position == pytest.approx((0, 0, 15), abs=0.01)
    player.position, player.health = (0, 0, 0), 6
    run_until(world, lambda: not player.alive, 2)
    run(world, 0.5)
    assert shooter.move_status == navai.MoveStatus.IDLE


@pytest.mark.parametrize(("flank_chance", "least", "most"), [(0, 0, 45), (1, 58, 180)])
def test_with_no_line_it_moves_until_it_has_one_or_flanks(flank_chance, least, most):
    world = navai.World(columns())
    player, shooter = add_player(world, (0, 0, -5)), world.spawn((0, 0, 6), Shooter(flank_chance=flank_chance))
    assert times_of(EventKind.DAMAGED, run(world, 9))
    x, _, z = shooter.position - player.position
    assert least < np.degrees(np.arctan2(abs(x), z)) < most


def test_hurt_it_hides_and_peeks_by_turns():
    world = navai.World(columns())
    player, shooter = add_player(world, (0, 0, -9)), world.spawn((4, 0, 2), Shooter())
    shooter.take_damage(20)
    hidden, shots = [], 0
    for _ in range(round(14 / STEP)):
        shots += len(world.step(STEP).of(EventKind.FIRED))
        hidden.append(shooter.stance == navai.Stance.CROUCH)
        assert not (hidden[-1] and player.can_shoot(shooter))
    assert (np.diff(np.array(hidden, int)) == 1).sum() >= 3
    assert shots >= 3


def test_it_leaves_cover_that_its_enemy_has_come_round():
    world = navai.World(columns())
    player, shooter = add_player(world, (0, 0, -9)), world.spawn((4, 0, 2), Shooter(hide_time=60))
    shooter.take_damage(20)
    run_until(world, lambda: shooter.stance == navai.Stance.CROUCH, 5)
    player.position = (0, 0, 9)
    run(world, 8)  # It first stands and fights for 5 s.
    assert shooter.stance == navai.Stance.CROUCH
    assert not player.can_shoot(shooter)


def test_it_loses_an_enemy_behind_a_shut_door():
    mesh = bake(
        box((-21, 0, 0), (-1, 3, 0.3)), box((1, 0, 0), (21, 3, 0.3)), **{"Gate [door]": box((-1, 0, 0), (1, 3, 0.3))}
    )
    mesh.doors[0].is_open = False
    world = navai.World(mesh)
    player, shooter = add_player(world, (0, 0, -5)), world.spawn((6, 0, 6), Shooter())
    run(world, 2)
    assert shooter.position == pytest.approx((6, 0, 6), abs=0.01)
    mesh.doors[0].is_open = True
    run_until(world, lambda: player.health < 100, 10)


def test_a_battle_carries_on_alike_from_a_file_and_on_more_threads(tmp_path):
    world, other, shooter = (
        navai.World(columns(), threads=1),
        navai.World(columns(), threads=3),
        Shooter(agent={"damage": 20}),
    )
    for team, z in (("red", -6), ("blue", 7)):
        world.spawn_many([(x, 0, z) for x in (-4, 0, 4)], shooter, team=team)
    run(world, 2)
    world.snapshot().save(tmp_path / "battle.snapshot")
    other.restore(navai.Snapshot.load(tmp_path / "battle.snapshot"))
    for each in (world, other):
        run(each, 8)
    assert world.state_hash() == other.state_hash()
    assert not world.agents.alive.all()


def test_its_leaves_make_other_trees():
    class Turret(Fighter):
        tree = tree.sequence(tree.condition(Fighter.engaged), tree.do(Fighter.aim_and_fire))

    world = empty_world()
    player, turret = add_player(world, (0, 0, -3)), world.spawn((0, 0, 0), Turret())
    run(world, 3)
    assert (player.health, turret.move_status) == (88, navai.MoveStatus.IDLE)


def test_a_squad_takes_turns_to_plan_and_each_keeps_its_interval():
    world = navai.World(bake(box((-15, 0, 0), (15, 3, 0.5))))
    add_player(world, (0, 0, -3))
    world.spawn_many([(x, 0, 12) for x in range(-6, 6, 2)], Shooter(flank_chance=0))
    for _ in range(45):
        world.step(1 / 30)
        ages = [choice.age for choice in navai.tactics.last_choices(world)]
        assert ages.count(0) <= 2
        assert world.time < 0.5 or (len(ages), max(ages) < 0.41) == (6, True)
