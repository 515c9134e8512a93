import numpy as np
import pytest

import navai
from navai import EventKind, Stance, tactics
from navai.behaviours import Guard
from tests.scenes import box
from tests.world.stage import STEP, add_player, bake, empty_world, run, run_until, times_of


def reach(world, guard, state, limit):
    return run_until(world, lambda: guard.state == state, limit)


@pytest.mark.parametrize(
    ("noise", "nearest"), [((0, 1.7, -6), (0, 0, -6)), ((7, 3, 0), (5.6, 0, 0))], ids=["in the air", "on a ledge"]
)
def test_a_guard_goes_as_near_to_a_noise_as_it_can_and_gives_up(noise, nearest):
    world = navai.World(bake(box((6, 0, -4), (14, 3, 4))))
    guard = world.spawn((0, 0, 0), Guard())
    world.make_noise(noise)
    reach(world, guard, "investigating", 0.2)
    reach(world, guard, "returning", 8)
    assert guard.distance_to(nearest) < 0.5
    reach(world, guard, "idle", 5)


def test_a_guard_ignores_a_noise_that_is_far_by_foot():
    world = navai.World(bake(box((-15, 0, 2), (15, 3, 2.3))))
    world.spawn((0, 0, 0), Guard())
    world.make_noise((0, 0, 4))
    assert not times_of(EventKind.STATE_CHANGED, run(world, 1))


def test_the_nearest_guard_by_foot_investigates_while_the_others_watch():
    world = navai.World(bake(box((-4, 0, 2), (4, 3, 2.3))))
    walled, nearest, far = (world.spawn(at, Guard()) for at in [(0, 0, 3.5), (7, 0, 0), (-9, 0, 0)])
    assert len(world.make_noise((0, 0, 0))) == 3
    world.step(4.5)
    assert nearest.distance_to((0, 0, 0)) < 0.3
    for watcher in (walled, far):
        assert (watcher.state, watcher.distance_to(watcher.origin)) == ("investigating", pytest.approx(0, abs=0.01))
        np.testing.assert_allclose(watcher.facing, -watcher.position / watcher.distance_to((0, 0, 0)), atol=0.02)
    run_until(world, lambda: (world.agents.state == "idle").all(), 10)


def test_a_second_noise_turns_a_guard_aside():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Guard())
    world.make_noise((10, 0, 0))
    world.step(1)
    world.make_noise((0, 0, -8))
    world.step(0.2)
    np.testing.assert_allclose(guard.goal, (0, 0, -8))


@pytest.mark.parametrize(("stance", "state"), [(Stance.WALK, "idle"), (Stance.RUN, "investigating")])
def test_a_player_can_walk_behind_a_guard_but_not_run(stance, state):
    world = empty_world()
    guard, player = world.spawn((0, 0, 0), Guard()), add_player(world, (-2, 0, -3), stance)
    for step in range(30):
        player.position = (-2 + 4 * step * STEP, 0, -3)
        world.step(STEP)
    assert guard.state == state


def test_a_guard_that_detects_someone_brings_its_allies():
    world = empty_world()
    guard, ally = world.spawn((0, 0, 0), Guard()), world.spawn((0, 0, -8), Guard(), facing=(0, 0, -1))
    add_player(world, (0, 0, 3)).health = 1e6
    reach(world, guard, "in_combat", 2)
    reach(world, ally, "investigating", 0.3)
    reach(world, ally, "in_combat", 2)


def test_a_guard_that_finds_a_body_searches_and_finds_who_is_hiding_nearby():
    world = navai.World(bake(box((2, 0, 4), (2.3, 3, 11))))
    guard = world.spawn((0, 0, 0), Guard(search_time=60))
    add_player(world, (3, 0, 9), Stance.CROUCH).health = 1e6
    world.add_clue((0, 0, 8))
    run_until(world, lambda: tactics.is_searching(guard), 12)
    assert (guard.state, guard.has_target) == ("investigating", False)
    reach(world, guard, "in_combat", 60)


def test_a_fruitless_search_ends_in_its_time():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Guard(search_time=4, search_radius=18))
    world.add_clue((0, 0, 5))
    run_until(world, lambda: tactics.is_searching(guard), 12)
    assert reach(world, guard, "returning", 5) == pytest.approx(4, abs=0.15)
    reach(world, guard, "idle", 10)
    assert not times_of(EventKind.STATE_CHANGED, run(world, 3))


def test_a_guard_forced_to_investigate_looks_round_where_it_stands():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Guard())
    guard.force_state("investigating")
    assert reach(world, guard, "returning", 4) == pytest.approx(3, abs=0.3)
