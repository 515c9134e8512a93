"""Fugitives find the way out, keep to it, and stop."""

import numpy as np
import pytest

import navai
from tests.crowd.running import open_ground, run, walked, world_on
from tests.scenes import box, floor, stairs


def room(*door):
    """10 m square round the origin, with a gap in its +z wall between two x."""
    sides = [box((-5.2, 0, -5), (-5, 3, 5)), box((5, 0, -5), (5.2, 3, 5)), box((-5.2, 0, -5.2), (5.2, 3, -5))]
    ends = [-5.2, *door, 5.2]
    front = [box((a, 0, 5), (b, 3, 5.2)) for a, b in zip(ends[::2], ends[1::2], strict=True)]
    return [floor(-25, -25, 25, 25), *sides, *front]


def fugitive(world, start, threat, distance):
    agent = world.spawn(start)
    agent.max_speed = 5
    agent.flee(threat, distance)
    return agent


@pytest.mark.parametrize(
    ("start", "threat"), [((3, 0, 0), (-3, 0, 0)), ((0, 0, -4), (0, 0, 1)), ((1, 0, 1), (1, 0, 1))]
)
@pytest.mark.parametrize("door", [(-1, 1), (-5, 5)])
def test_it_leaves_a_room_or_a_dead_end_even_past_the_threat(start, threat, door):
    world = world_on(*room(*door))
    agent = fugitive(world, start, threat, 15)
    track, _ = run(world, 8)
    assert 15 <= agent.distance_to(threat) < 18
    assert not agent.velocity.any()
    assert walked(track)[0] < 1.15 * world.mesh.find_path(start, agent.position).length


def test_it_prefers_the_door_that_the_threat_is_not_in():
    world = world_on(*room(-4.5, -3, 3, 4.5))
    fugitive(world, (-2, 0, -1), (-3.5, 0, 4), 15)
    track, _ = run(world, 8)
    assert np.linalg.norm(track[:, 0] - (-3.5, 0, 4), axis=1).min() > 4


def test_it_stops_soon_and_sets_off_again_when_the_threat_closes():
    world = open_ground()
    threat = world.spawn((0, 0, 0), external=True)
    agent = fugitive(world, (1, 0, 0), threat, 3)
    for _ in range(3):
        run(world, 3)
        assert 3 <= agent.distance_to(threat) < 4.5
        assert not agent.velocity.any()
        threat.position = agent.position - (2, 0, 0)


def test_cornered_it_stands_in_the_best_place_until_the_door_opens():
    world = world_on(*room(-1, 1))
    door = world.mesh.add_door(navai.Volume.box((0, 1.5, 5.1), (2, 3, 0.2)))
    threat = world.spawn((-2, 0, 0.1), external=True)
    agent = fugitive(world, (0, 0, 0), threat, 15)
    run(world, 4)
    assert agent.distance_to(threat) > 7.8

    def sway():
        threat.position = (-2, 0, 0.3 * np.sin(3 * world.time))

    assert walked(run(world, 5, each_step=sway)[0])[1] < 0.05
    door.is_open = True
    run(world, 10)
    assert agent.distance_to(threat) >= 15


def test_it_runs_upstairs():
    world = world_on(floor(-3, -1, 3, 1), stairs(3, -1, 12, 1, 0, 6, 30), floor(12, -1, 20, 1, 6))
    agent = fugitive(world, (1, 0, 0), (0, 0, 0), 10)
    run(world, 6)
    assert 10 <= agent.distance_to((0, 0, 0)) < 12.5


def test_a_crowd_in_a_corridor_all_gets_far_enough():
    world = world_on(floor(0, -1, 60, 1))
    agents = world.spawn_many([(2 + i // 2, 0, i % 2 - 0.5) for i in range(16)])
    agents.max_speed = 4
    agents.flee((0, 0, 0), 15)
    run(world, 20)
    assert agents.distance_to((0, 0, 0)).min() >= 15


@pytest.mark.parametrize("seed", range(4))
def test_among_random_walls_it_gets_away_without_dithering_however_often_it_is_told(seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(-14, 10, (24, 3)) * (1, 0, 1)
    world = world_on(
        floor(-16, -16, 16, 16), *(box(at, at + [(6, 3, 0.2), (0.2, 3, 6)][i % 2]) for i, at in enumerate(corners))
    )
    start = world.mesh.random_points(1, seed=seed, reachable_from=(15, 0, 15), centre=(0, 0, 0), radius=8)[0]
    threat = start + random.uniform(-2, 2, 3) * (1, 0, 1)
    agent = fugitive(world, start, threat, 12)
    track, _ = run(world, 12, each_step=lambda: agent.flee(threat + random.uniform(-0.05, 0.05, 3), 12))
    assert 11.9 <= agent.distance_to(threat) < 15
    assert walked(track)[0] < 1.15 * world.mesh.find_path(start, agent.position).length + 0.5
