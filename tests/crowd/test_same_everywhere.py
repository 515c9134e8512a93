"""A crowd moves alike on any number of threads, and with vectors of any width."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.crowd.running import STEP, world_on
from tests.scenes import box, floor, ramp

_COUNT = 4203  # Enough for threads to share the sorting of neighbours, and no multiple of a vector's width.


def medley(threads):
    """Agents under every kind of order, of mixed bodies, among posts and on a slope."""
    posts = [box((x, 0, z), (x + 2, 3, z + 1)) for x in range(-30, 30, 9) for z in range(-30, 30, 11)]
    world = world_on(floor(-35, -35, 35, 35), ramp(35, -35, 50, 35, 0, 4), *posts, threads=threads)
    starts, goals = (world.mesh.random_points(_COUNT, seed=seed, reachable_from=(0, 0, 0)) for seed in (1, 2))
    starts[:40] = starts[0]
    agents, random = world.spawn_many(starts), np.random.default_rng(1)
    agents.max_speed = random.choice([0, 1, 2, 3.5], _COUNT, p=[0.02, 0.18, 0.4, 0.4])
    agents.radius = random.choice([0.25, 0.3, 0.9], _COUNT, p=[0.5, 0.49, 0.01])
    agents.priority = random.choice([0, 0, 0, 1, -1], _COUNT)
    agents.time_gap = random.choice([0, 0.6], _COUNT)
    agents.stopping_distance = random.choice([0, 0, 1], _COUNT)
    role = random.integers(9, size=_COUNT)
    leader = world.spawn((0, 0, 0), external=True)
    agents[role < 3].move_to(goals[role < 3])
    agents[role == 3].move_to((40, 1.3, 0))
    agents[role == 4].follow(leader)
    agents[role == 5].steer((1, 0, -1))
    agents[role == 6].wander(2)
    agents[role == 7].holds_position = True
    agents[::7].look_at(leader)
    agents[::50].hover_height = 1
    return world, agents, leader


def play(world, agents, leader, steps):
    for step in steps:
        leader.position = (2 * step * STEP, 0, 0)
        if step == 20:
            agents[::11].push((4, 0, 1))
        if step == 30:
            agents[5::13].despawn()
        world.step(STEP)
    return world.state_hash()


def hash_on(threads):
    return play(*medley(threads), range(150))


@pytest.mark.slow
def test_a_crowd_has_one_hash_on_any_threads_and_vectors():
    # The checkout comes last, so that its `navai` does not hide the installed one.
    program = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import hash_on; print(hash_on(2))"
    plain = subprocess.run(
        [sys.executable, "-P", "-c", program, Path(__file__).parents[2]],
        env=os.environ | {"NAVAI_PLAIN_VECTORS": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert plain.stdout.strip() == hash_on(1) == hash_on(5)


@pytest.mark.slow
def test_what_a_crowd_keeps_between_steps_does_not_outlive_a_restore():
    world, agents, leader = medley(2)
    play(world, agents, leader, range(40))
    snapshot = world.snapshot()
    expected = play(world, agents, leader, range(40, 60))
    world.spawn_many(world.mesh.random_points(300, seed=3)).move_to((40, 1.3, 0))
    world.step(STEP)
    world.restore(snapshot)
    assert play(world, agents, leader, range(40, 60)) == expected
