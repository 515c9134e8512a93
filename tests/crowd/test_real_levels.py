"""Crowds on levels that other people made."""

import numpy as np
import pytest

import navai
from tests.crowd.running import arrived, on_mesh


@pytest.mark.slow
@pytest.mark.parametrize("one_goal", [False, True])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("nav_test.obj", {"max_drop": 3, "max_jump": 2}),
        ("dungeon.obj", {}),
        ("undulating.obj", {}),
        ("proto_level.glb", {"max_climb": 0.6}),
        ("zdm2.glb", {}),
    ],
)
def test_everyone_gets_there_on_the_mesh_and_few_stick_on_the_way(corpus, name, options, one_goal):
    mesh = navai.bake(corpus / "levels" / name, **options)
    samples = mesh.random_points(500)
    islands = mesh.islands_at(samples)
    home = samples[islands == np.bincount(islands).argmax()][0]
    starts, goals = (mesh.random_points(150, seed=seed, reachable_from=home) for seed in (1, 2))
    goals = goals[0] if one_goal else goals
    world = navai.World(mesh)
    agents = world.spawn_many(starts)
    agents.max_speed = 3.5
    agents.move_to(goals)
    deadline = mesh.find_paths(starts, goals).lengths.max() / 3.5 + 30
    stuck = 0
    while not arrived(agents)() and world.time < deadline:
        stuck += len(world.step(0.5).of(navai.EventKind.STUCK))
        assert on_mesh(mesh, agents.position[~agents.on_link])
    assert arrived(agents)()
    assert stuck <= (0 if one_goal else 3)  # Where streams meet, about one run in three holds somebody up for 7 s.
