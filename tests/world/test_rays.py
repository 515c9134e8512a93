"""Rays against a world, checked by geometry worked out here."""

import numpy as np
import pytest

import navai
from tests.scenes import box
from tests.world.stage import add_player, bake, empty_world

EYE, AHEAD = (0, 1, 0), (0, 0, 1)


@pytest.fixture
def gallery():
    """Along +Z: the shooter, a friend, glass, an enemy, a door, a crate and a wall."""
    mesh = bake(
        **{
            "Pane [see_through]": box((-2, 0, 4), (2, 3, 4.1)),
            "Gate [door]": box((-2, 0, 8), (2, 3, 8.2)),
            "Wall": box((-1, 0, 14), (1, 2, 15)),
        }
    )
    mesh.add_box_obstacle((0, 1, 11), (2, 2, 2))
    mesh.doors[0].is_open = False
    world = navai.World(mesh)
    return world, *world.spawn_many([(0, 0, 0), (0, 0, 2)]), add_player(world, (0, 0, 6))


def test_all_hits_come_in_order_with_what_each_met(gallery):
    world, shooter, friend, enemy = gallery
    hits = world.raycasts(EYE, AHEAD, ignore=shooter, all_hits=True)
    assert [hit.agent or hit.node.split()[0] for hit in hits] == [
        friend,
        "Pane",
        "Pane",
        enemy,
        "Gate",
        "obstacle",
        "Wall",
        "Wall",
    ]
    assert hits.distances == pytest.approx([1.6, 4, 4.1, 5.6, 8, 10, 14, 15], abs=1e-3)
    assert hits.points[:, 2] == pytest.approx(hits.distances)
    assert hits.normals == pytest.approx(np.tile((0, 0, -1), (8, 1)), abs=1e-5)


def test_masks_choose_what_stops_a_ray(gallery):
    world, shooter, friend, enemy = gallery
    assert world.raycast(EYE, AHEAD).agent == shooter
    assert world.raycast(EYE, AHEAD, ignore=shooter).agent == friend
    assert world.raycast(EYE, AHEAD, ignore_team="npc").distance == pytest.approx(4)
    assert world.raycast(EYE, AHEAD, ignore_team="npc", scenery="opaque").agent == enemy
    assert world.raycast(EYE, AHEAD, agents=False, scenery="opaque").distance == pytest.approx(8)
    assert not world.raycast(EYE, AHEAD, agents=False, scenery="none")
    assert not world.raycast(EYE, AHEAD, ignore=shooter, max_distance=1.5)
    world.mesh.doors[0].is_open, enemy.health = True, 0
    assert world.raycast((0, 1, 5), AHEAD).node.startswith("obstacle")


def test_rays_meet_agents_where_marching_along_them_does():
    world, random = empty_world(), np.random.default_rng(1)
    agents = world.spawn_many(random.uniform(-4, 4, (30, 3)) * (1, 0, 1), external=True)
    agents.stance = random.integers(0, 2, 30)
    tops = np.where(agents.stance == navai.Stance.CROUCH, 1.05, 1.75)
    origins = random.uniform((-6, 1.8, -6), (6, 3, 6), (100, 3))
    directions = random.uniform((-4, 0, -4), (4, 1, 4), (100, 3)) - origins
    hits = world.raycasts(origins, directions, scenery="none")
    steps = np.arange(0, 20, 0.004)
    for origin, direction, hit in zip(origins, directions, hits, strict=True):
        x, y, z = (origin + np.outer(steps, direction / np.linalg.norm(direction))).T[..., None]
        inside = (np.hypot(x - agents.position[:, 0], z - agents.position[:, 2]) <= 0.4) & (y >= 0) & (y <= tops)
        assert hit.distance == pytest.approx(steps[inside.any(axis=1)].min(initial=np.inf), abs=0.005)
        assert not hit or hit.normal @ direction < 0
    assert 30 < hits.hit.sum() == hits.agents.exists.sum() < 100


def test_each_ray_can_ignore_its_own_agent():
    world = empty_world()
    agents = world.spawn_many([(0, 0, 0), (0, 0, 3)])
    hits = world.raycasts(agents.eye_position, [(0, 0, 1), (0, 0, -1)], ignore=agents)
    assert list(hits.agents) == list(agents[::-1])
    assert len(world.raycasts([], [], all_hits=True)) == 0


@pytest.mark.parametrize(
    "options",
    [{"direction": (0, 0, 0)}, {"max_distance": np.nan}, {"scenery": "walls"}, {"ignore": 3}, {"ignore_team": 3}],
)
def test_a_wrong_argument_is_refused_by_name(options):
    with pytest.raises(navai.ArgumentError, match=next(iter(options))):
        empty_world().raycast(**{"origin": EYE, "direction": AHEAD, **options})
