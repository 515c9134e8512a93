"""Spots, claims and the ready-made positions, checked by plane geometry and by putting an agent there."""

from functools import cache

import numpy as np
import pytest

import navai
from navai import tactics
from tests.scenes import box, floor
from tests.world.stage import add_player, bake, empty_world

THREAT = (0, 0, -10)


@cache
def yard():
    """A 4 m wide wall across the threat's view."""
    return bake(box((-2, 0, 0), (2, 3, 0.5)))


def stage(*points):
    world = navai.World(yard())
    return world, world.spawn_many(points), add_player(world, THREAT)


def test_samples_cover_the_circle_evenly_and_change_nothing():
    world = empty_world()
    agent, before = world.spawn((1, 0, 2)), world.state_hash()
    spots = tactics.sample_points(agent, radius=8, spacing=1)
    assert len(spots) == pytest.approx(np.pi * 64, rel=0.15)
    assert spots.distance_to(agent).max() <= 8.001
    assert spots.walking_distances == pytest.approx(spots.distance_to(agent), abs=0.05)
    assert world.state_hash() == before


def test_samples_leave_out_ground_that_cannot_be_walked_to():
    world = navai.World(bake(floor(-5, -5, 5, 5, 3)))
    spots = tactics.sample_points(world.spawn_many([(0, 0, 0), (0, 3, 0)]))
    assert spots.points[:, 1] == pytest.approx(3 * spots.owners, abs=0.1)


def test_exposure_follows_the_shadow_of_a_wall():
    _, agents, player = stage((0, 0, 5))
    spots = tactics.sample_points(agents)
    x, _, z = spots.points.T
    inside = 2 * (z + 10) / 10 - np.abs(x)
    exposure = spots.exposure(player)
    assert set(exposure[(z > 0.5) & (inside > 0.45)]) == {0}
    assert set(exposure[(z < 0) | (inside < -0.45)]) == {1}
    assert np.array_equal(exposure, spots.exposure(THREAT))
    assert not spots.can_shoot(player)[exposure == 0].any()
    assert spots.can_shoot(player)[exposure == 1].all()


def test_a_low_wall_shelters_only_a_crouch_and_glass_only_from_shots():
    mesh = bake(box((-9, 0, 0), (-3, 1.3, 0.3)), **{"Pane [see_through]": box((3, 0, 0), (9, 3, 0.1))})
    agent = navai.World(mesh).spawn((0, 0, 3))
    low, glazed = (tactics.sample_points(agent, (x, 0, 1.2), radius=0.4, spacing=0.2) for x in (-6, 6))
    assert low.exposure(THREAT).max() == 0 < low.exposure(THREAT, stance=navai.Stance.WALK).min()
    assert (glazed.exposure(THREAT).max(), glazed.exposure(THREAT, scenery="opaque").min()) == (0, 1)


def test_a_group_takes_cover_in_separate_spots_that_cannot_be_shot():
    _, agents, player = stage(*[(4 + x, 0, 3) for x in range(5)])
    assert tactics.find_cover(agents, player).all()
    points = agents.claimed_point
    assert (np.linalg.norm(points[:, None] - points, axis=2) + 9 * np.eye(5)).min() >= 0.8
    assert points[0, 2] < 2
    agents.teleport(points)
    agents.stance = navai.Stance.CROUCH
    assert not any(player.can_shoot(agent) for agent in agents)


def test_there_is_no_cover_in_the_open():
    agent = empty_world().spawn((0, 0, 0))
    assert tactics.find_cover(agent, THREAT) is False
    assert np.isnan(agent.claimed_point).all()


def test_a_firing_position_has_a_clear_shot_at_the_range_asked_for():
    _, (agent,), player = stage((0, 0, 2))
    assert not agent.can_shoot(player)
    assert tactics.find_firing_position(agent, player, distance=14)
    agent.teleport(agent.claimed_point)
    assert agent.can_shoot(player)
    assert agent.distance_to(player) == pytest.approx(14, abs=1)


@pytest.mark.parametrize("facing", [(0, 0, 1), (1, 0, 1), (-1, 0, 0)])
def test_a_flank_is_out_of_the_way_that_the_target_faces(facing):
    _, (agent,), player = stage((1, 0, 3))
    player.facing = facing
    assert tactics.find_flank(agent, player, distance=6)
    offset = agent.claimed_point - THREAT
    assert offset @ player.facing <= 0.5 * np.linalg.norm(offset)
    assert np.linalg.norm(offset) == pytest.approx(6, abs=1)


@pytest.mark.parametrize(
    "end",
    [
        navai.Agent.release_claim,
        navai.Agent.despawn,
        lambda agent: agent.take_damage(100),
        lambda agent: agent.claim((9, 0, 9)),
    ],
    ids=["released", "despawned", "dead", "replaced"],
)
def test_a_spot_is_held_by_one_agent_until_its_claim_ends(end):
    agents = empty_world().spawn_many([(0, 0, 0), (2, 0, 0)])
    first, second = agents
    assert agents.claim((5, 0, 5)).tolist() == [True, False]
    assert not second.claim((5.5, 0, 5))
    assert tactics.sample_points(second).distance_to((5, 0, 5)).min() >= 0.8
    end(first)
    assert second.claim((5, 0, 5))


def test_claims_are_saved_with_the_world():
    world = empty_world()
    agent, before = world.spawn((0, 0, 0)), world.state_hash()
    agent.claim((1, 0, 2))
    saved = world.snapshot()
    assert world.state_hash() != before
    agent.release_claim()
    world.restore(saved)
    assert agent.claimed_point.tolist() == [1, 0, 2]


def test_an_empty_group_finds_nothing():
    _, agents, player = stage((0, 0, 5))
    for find in (tactics.find_cover, tactics.find_firing_position, tactics.find_flank):
        assert find(agents[:0], player).shape == (0,)


@pytest.mark.parametrize(
    ("misuse", "word"),
    [
        (lambda agent: tactics.sample_points((0, 0, 0)), "agents"),
        (lambda agent: tactics.sample_points(agent, spacing=1e-4), "spacing"),
        (lambda agent: tactics.find_cover(agent, THREAT, radius=-1), "radius"),
        (lambda agent: tactics.find_cover(agent, None), "threat"),
        (lambda agent: tactics.sample_points(agent).claim_best([1, 2]), "scores"),
        (lambda agent: tactics.sample_points(agent)[[True, False]], "mask"),
        (lambda agent: tactics.sample_points(agent).exposure(THREAT, scenery="sold"), "solid"),
    ],
)
def test_misuse_is_refused_by_name(misuse, word):
    with pytest.raises(navai.ArgumentError, match=word):
        misuse(empty_world().spawn((0, 0, 0)))
