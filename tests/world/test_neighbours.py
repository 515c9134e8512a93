import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import navai
from tests.world.stage import empty_world


@pytest.mark.slow
@given(st.integers(0, 1000), st.floats(0, 12), st.integers(1, 40))
def test_neighbours_are_those_that_comparing_every_pair_finds(seed, radius, most):
    world, random = empty_world(), np.random.default_rng(seed)
    everyone = world.spawn_many(random.uniform(-8, 8, (60, 3)), external=True)
    everyone[:5].health = 0
    asking, among = everyone[random.integers(0, 60, 20)], everyone[random.integers(0, 60, 50)]
    found = asking.neighbours(radius, among=among, most=most)
    centres = found.mean(found.agents.position)
    for index, agent in enumerate(asking):
        others = sorted({other for other in among if other.alive and other != agent}, key=agent.distance_to)
        wanted = [other for other in others if agent.distance_to(other) <= radius][:most]
        assert list(found.agents[found.owners == index]) == wanted
        assert found.counts[index] == len(wanted)
        assert centres[index] == pytest.approx(np.mean([each.position for each in wanted] or [np.zeros(3)], axis=0))
    assert found.offsets == pytest.approx(found.agents.position - asking[found.owners].position)


def test_one_agent_gets_plain_values_and_by_default_everyone_counts():
    world = empty_world()
    agents = world.spawn_many([(0, 0, 0), (3, 0, 0), (0, 0, 1), (0, 0, 1), (9, 0, 0)], external=True)
    agents[1].team = "other"
    agents[3].despawn()
    near = agents[0].neighbours(3)
    assert (near.counts, near.distances.tolist(), near.mean(near.agents.team == "other")) == (2, [1, 3], 0.5)
    nobody = agents[:0].neighbours(5)
    assert nobody.mean(nobody.offsets).shape == (0, 3)


def test_bad_arguments_are_named():
    agent = empty_world().spawn((0, 0, 0))
    for name, value in (("radius", -1), ("most", 257), ("among", "npc"), ("among", empty_world().agents)):
        with pytest.raises(navai.ArgumentError, match=name):
            agent.neighbours(**{"radius": 1, name: value})
    with pytest.raises(navai.ArgumentError, match="each of 0 pairs"):
        agent.neighbours(1).mean([1])
