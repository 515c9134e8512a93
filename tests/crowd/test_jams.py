"""Crowds where there is too little room, and people against measurements of real ones."""

import numpy as np
import pytest

import navai
from benchmarks.crowds import NavaiCrowd
from benchmarks.groups import jams, people
from navai import Volume
from navai.behaviours import Civilian, Zombie
from tests.crowd.running import STEP, open_ground, run, world_on
from tests.scenes import floor, level

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", [11, 12])
def test_random_goals_in_cluttered_streets_are_reached(seed):
    mesh = navai.bake(jams.streets(seed))
    share, silent = jams.arrivals(mesh, *jams.random_goals(mesh, seed))
    assert share >= 0.97
    assert not silent


def test_a_crowd_uses_the_further_gate_too():
    assert 0.25 < jams.further_gate(NavaiCrowd(*jams.gates(), jams.SPEED)) < 0.5


def test_two_dense_crowds_pass_in_a_corridor():
    mesh, starts, goals = jams.meeting()
    passed, driven_back = jams.driven_back(NavaiCrowd(mesh, starts, goals, jams.SPEED), goals)
    assert passed == 1
    assert driven_back < 4


def test_a_group_keeps_out_of_dear_ground_beside_its_way():
    world = open_ground()
    shapes = [((3, 0, 0), (3, 2, 14)), ((0, 0, 6), (9, 2, 2)), ((0, 0, -6), (9, 2, 2))]
    for centre, size in shapes:
        world.mesh.add_area("bog", Volume.box(centre, size), cost=50)
    agents = world.spawn_many(world.mesh.random_points(40, seed=3, centre=(-12, 0, 0), radius=4))
    agents.move_to((14, 0, 0))
    track, _ = run(world, 35)
    assert agents.position[:, 0].min() > 5
    deep = [Volume.box(centre, np.subtract(size, (0.4, 0, 0.4))) for centre, size in shapes]
    wading = np.any([each.contains(track.reshape(-1, 3)) for each in deep], axis=0).reshape(len(track), -1)
    assert wading.sum(axis=0).max() * STEP < 1


def test_a_giant_walks_through_a_crowd_and_swallows_nobody():
    world = navai.World(navai.bake(level(floor(-25, -15, 25, 15)), agent_radius=0.25))
    world.spawn_many([(x, 0, z) for x in np.arange(-7, 8.0) for z in np.arange(-4.5, 5.0)])
    giant = world.spawn((-18, 0, 0))
    giant.radius = 2.5
    giant.move_to((18, 0, 0))
    track, _ = run(world, 70, lambda: giant.finished_moving)
    assert giant.finished_moving
    assert np.linalg.norm(track[:, :-1] - track[:, -1:], axis=2).min() > 2.5


@pytest.mark.parametrize("time_gap", [0, 0.6])
def test_quick_followers_keep_a_slow_leaders_pace(time_gap):
    world = world_on(floor(0, 0, 60, 10))
    leader, pupils = world.spawn((6, 0, 5)), world.spawn_many([(3, 0, 3 + i) for i in range(5)])
    leader.max_speed, pupils.max_speed, pupils.time_gap = 0.8, 4, time_gap
    leader.move_to((58, 0, 5))
    pupils.follow(leader)
    world.step(8)
    track, _ = run(world, 20)
    speeds = np.diff(track[::15, 1:, 0], axis=0) / (15 * STEP)
    assert np.abs(speeds - 0.8).max() < 0.4


@pytest.mark.parametrize(("density", "speed"), [(0.5, 1.3), (2, 0.6), (3, 0.33)])
def test_people_slow_down_as_weidmann_measured(density, speed):
    assert people.corridor_speed(density) == pytest.approx(speed, abs=0.15)


def test_a_bottleneck_passes_as_many_as_in_experiments():
    assert 1.5 <= people.bottleneck_flow(1.2) <= 2.3


def test_civilians_keep_a_time_gap_that_can_be_tuned_and_a_horde_presses_on():
    world, civilian = open_ground(), Civilian()
    walker, zombie = world.spawn((0, 0, 0), civilian), world.spawn((5, 0, 0), Zombie())
    assert (walker.time_gap, zombie.time_gap) == (pytest.approx(0.6), 0)
    civilian.settings.agent.time_gap = 1
    world.step(0.1)
    assert walker.time_gap == 1
