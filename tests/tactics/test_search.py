"""Searches, checked against the level's plan and against what a hider would give away."""

from functools import cache

import numpy as np
import pytest

import navai
from navai import tactics
from tests.scenes import box, floor
from tests.world.stage import STEP, add_player, bake, run, run_until


@cache
def rooms():
    """A long wall at x = 3 with no way round nearby, and two short ones to hide behind."""
    return bake(box((3, 0, -17), (3.3, 3, 17)), box((-4, 0, 3), (1, 3, 3.3)), box((-4, 0, -4), (-3.7, 3, 0)))


def test_a_search_spreads_at_its_speed_and_not_through_walls():
    world = navai.World(rooms())
    searcher = world.spawn((-18, 0, -18), facing=(-1, 0, 0))
    searcher.max_speed = searcher.turn_rate = 0
    tactics.search(searcher, (0, 0, 0), radius=9, speed=2)
    for reach in (3, 6, 9, 9):
        run(world, 1.5)
        points = tactics.unsearched_points(searcher)
        assert reach - 1.5 < rooms().find_paths((0, 0, 0), points, exact=True).lengths.max() <= reach + 0.05
        assert points[:, 0].max() < 3


@pytest.mark.parametrize("hideout", [(-1.5, 0, 4.2), (-4.6, 0, -2), (2, 0, -8)])
def test_a_search_finds_someone_crouching_anywhere_in_it(hideout):
    world = navai.World(rooms())
    searcher, hider = world.spawn((0, 0, -1), facing=(1, 0, 0)), add_player(world, hideout, navai.Stance.CROUCH)
    tactics.search(searcher, (0, 0, 0))
    run_until(world, lambda: searcher.can_see(hider), 40)


def test_searchers_go_to_different_places_and_finish_sooner_together():
    took = []
    for count in (1, 3):
        world = navai.World(rooms())
        searchers = world.spawn_many([(-x, 0, -1) for x in range(count)])
        while not world.time or tactics.is_searching(searchers).any():
            if not world.time:
                tactics.search(searchers, (0, 0, 0))
            world.step(STEP)
            goals = searchers.goal[~np.isnan(searchers.goal[:, 0])]
            assert len(np.unique(goals, axis=0)) == len(goals)
            assert world.time < 60
        took.append(world.time)
    assert took[1] < 0.75 * took[0]


def test_teams_search_apart_and_a_latecomer_joins_its_own():
    world = navai.World(rooms())
    first, late, rival = world.spawn((0, 0, 0)), world.spawn((-15, 0, 0)), world.spawn((-15, 0, 2), team="rival")
    tactics.search(first, (0, 0, 0))
    run(world, 3)
    tactics.search(world.agents, (0.5, 0, 0))
    assert np.array_equal(tactics.unsearched_points(late), tactics.unsearched_points(first))
    assert len(tactics.unsearched_points(rival)) == 1 < len(tactics.unsearched_points(first))


@pytest.mark.parametrize("centre", [(0, 6, 0), (500, 0, 0)], ids=["on a roof", "off the navmesh"])
def test_a_search_of_somewhere_out_of_reach_ends(centre):
    world = navai.World(bake(floor(-6, -6, 6, 6, 6)))
    searcher = world.spawn((0, 0, 0))
    tactics.search(searcher, centre)
    run_until(world, lambda: not tactics.is_searching(searcher), 20)


def test_another_order_or_death_ends_a_search():
    world = navai.World(rooms())
    searchers = world.spawn_many([(0, 0, 0), (-1, 0, 0), (-2, 0, 0)])
    tactics.search(searchers, (0, 0, 0))
    searchers[0].stop()
    searchers[1].health = 0
    assert tactics.is_searching(searchers).tolist() == [False, False, True]


def test_a_search_carries_on_alike_from_a_file_and_on_more_threads(tmp_path):
    world, other = navai.World(rooms(), threads=1), navai.World(rooms(), threads=3)
    tactics.search(world.spawn_many([(0, 0, 0), (-1, 0, 0)]), (0, 0, 0))
    run(world, 2)
    world.snapshot().save(tmp_path / "search.snapshot")
    other.restore(navai.Snapshot.load(tmp_path / "search.snapshot"))
    for each in (world, other):
        run(each, 3)
    assert world.state_hash() == other.state_hash()
    assert tactics.is_searching(other.agents).all()


def test_one_who_has_sensed_nothing_searches_round_where_it_stands():
    agent = navai.World(bake()).spawn((5, 0, 5))
    tactics.search(agent, radius=3)
    agent.world.step(0.5)
    places, _ = tactics.search_places(agent.world)
    assert 0 < np.linalg.norm(places - (5, 0, 5), axis=1).max() <= 3
