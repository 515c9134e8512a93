"""`explain_movement`."""

import numpy as np
import pytest

import navai
from navai import MovementReason, Volume
from tests.crowd.running import block, open_ground, wall_with_gaps, world_on
from tests.scenes import box, floor, level


def walled():
    walls = {"Wall.003": box((-0.15, 0, -10), (0.15, 3, -0.6)), "Wall.004": box((-0.15, 0, 0.6), (0.15, 3, 10))}
    return navai.World(navai.bake(level(floor(-25, -10, 25, 10), **walls)))


def test_one_in_a_queue_counts_those_ahead_and_names_the_gap():
    world = walled()
    agents = world.spawn_many(block(-2, 8, 5))
    agents.move_to(block(12, 8, 5))
    world.step(8)
    waiting = agents[agents.position[:, 0] < 0]
    ranges = waiting.distance_to((0, 0, 0))
    before = world.state_hash()
    why = world.explain_movement(waiting[np.argsort(ranges)[12]])
    assert world.state_hash() == before
    assert (why.reason, why.name[:5]) == (MovementReason.QUEUING, "Wall.")
    assert 10 <= len(why.others) <= 14
    assert str(why) == f"Waiting behind {len(why.others)} others at the gap by `{why.name}`."
    assert np.linalg.norm(why.place) < 1


def test_it_names_the_hosts_agent_that_stands_in_the_doorway():
    world = walled()
    player, agent = world.spawn((0, 0, 0), team="player", external=True), world.spawn((-6, 0, 0))
    agent.move_to((6, 0, 0))
    for _ in range(4):
        world.step(6)
        why = world.explain_movement(agent)
        assert (why.reason, list(why.others)) == (MovementReason.BLOCKED, [player])
        assert "locked by agent 1, which the host moves" in str(why)
    assert str(why).startswith("Stuck for ")


def test_it_names_the_shut_door_and_knows_when_that_has_opened():
    world = world_on(*wall_with_gaps((-1, 1)))
    door, agent = world.mesh.add_door(Volume.box((0, 1.5, 0), (0.3, 3, 2)), name="Vault"), world.spawn((-6, 0, 0))
    agent.move_to((6, 0, 0))
    world.step(5)
    why = world.explain_movement(agent)
    assert (str(why), why.name) == ("The only way is through the shut door `Vault`.", "Vault")
    door.is_open = True
    assert world.explain_movement(agent).reason == MovementReason.PLANNING


def test_a_barrier_in_the_level_is_explained_as_for_a_path():
    world = world_on(*wall_with_gaps((-0.25, 0.25)))
    agent = world.spawn((-6, 0, 0))
    agent.move_to((6, 0, 0))
    world.step(5)
    why = world.explain_movement(agent)
    assert (why.reason, why.path.reason) == (MovementReason.UNREACHABLE, navai.PathReason.NARROW_GAP)
    assert str(why) == str(why.path)


def test_it_follows_an_agent_from_its_order_to_its_death():
    world = open_ground()
    agent = world.spawn((0, 0, 0))
    told = [str(world.explain_movement(agent))]
    for act in (
        lambda: agent.move_to((10, 0, 0)),
        lambda: world.step(2.1),
        lambda: setattr(agent, "max_speed", 0),
        lambda: (setattr(agent, "max_speed", 2), world.step(9)),
        lambda: (agent.steer((0, 0, 1)), world.step(1)),
        lambda: agent.take_damage(999),
    ):
        act()
        told.append(str(world.explain_movement(agent)))
    assert told == [
        "It has no order.",
        "Waiting for its turn to plan a route.",
        "Going to (10, 0, 0) at 2.0 m/s, with 6.0 m left.",
        "Its max_speed is 0.",
        "At its goal.",
        "Steered at 1.0 m/s, and making 1.0.",
        "It is dead.",
    ]


def test_one_at_the_back_of_a_group_is_behind_those_who_are_nearer():
    world = open_ground()
    agents = world.spawn_many(block(-5, 5, 5))
    agents.move_to((5, 0, 0))
    world.step(30)
    why = world.explain_movement(agents[agents.distance_to((5, 0, 0)).argmax()])
    assert (why.reason, len(why.others)) == (MovementReason.ARRIVED, 24)


def test_one_at_a_ladder_waits_for_whoever_is_on_it():
    world = world_on(floor(-10, -5, 0, 5), floor(1, -5, 10, 5, 5))
    world.mesh.add_link((-0.6, 0, 0), (1.6, 5, 0), duration=8, single_file=True, name="Ladder")
    first, second = agents = world.spawn_many([(-2, 0, 0), (-5, 0, 0)])
    agents.move_to((8, 5, 0))
    world.step(5)
    assert str(world.explain_movement(first)) == "Crossing the link `Ladder`."
    assert str(world.explain_movement(second)) == "Waiting for agent 1 to leave the link `Ladder`."


def test_only_one_of_its_own_agents_can_be_explained():
    world = open_ground()
    with pytest.raises(navai.ArgumentError, match="another world"):
        world.explain_movement(navai.World(world.mesh).spawn((0, 0, 0)))
    with pytest.raises(navai.ArgumentError, match="agent must be"):
        world.explain_movement(world.agents)


def test_a_goal_in_the_middle_of_forbidden_ground_is_blamed_on_that():
    world = open_ground()
    world.mesh.add_area("lava", Volume.box((-10, 0, 0), (6, 1, 6)))
    agent = world.spawn((0, 0, 0))
    agent.area_filter = navai.AreaFilter(forbid="lava")
    agent.move_to((-10, 0, 0))
    world.step(1)
    why = world.explain_movement(agent)
    assert (why.name, why.path.reason) == ("lava", navai.PathReason.FORBIDDEN_AREA)
