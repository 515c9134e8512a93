"""An agent that is spawned off the ground is put on it or refused, and is never left frozen."""

import pytest

import navai
from tests.scenes import box, floor, level


@pytest.fixture
def world():
    return navai.World(navai.bake(level(floor(0, 0, 20, 20), box((9.75, 0, 5), (10.25, 3, 15)))))


@pytest.mark.parametrize(
    "point", [(5, 3, 10), (10, 0, 10), (10.1, 1, 10)], ids=["in the air", "in a wall", "up a wall"]
)
def test_a_spawn_near_the_ground_is_snapped_to_it_and_walks(world, point):
    agent = world.spawn(point)
    assert agent.position[1] == pytest.approx(0, abs=0.05)
    assert agent.distance_to((point[0], 0, point[2])) < 1
    agent.move_to((15, 0, 18))
    world.step(10)
    assert agent.distance_to((15, 0, 18)) < 0.5
