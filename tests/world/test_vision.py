from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import navai
from navai import EventKind, Stance
from tests.scenes import box, floor, quad
from tests.world.stage import Watcher, add_player, bake, empty_world, run, run_until, times_of

BLOCKS = [((-3, 0, 4), (2, 1.2, 4.3)), ((4, 0, -6), (5, 3, 3)), ((-7, 1, -5), (-2, 2.5, -3))]
VISION = {Stance.CROUCH: (60, 15, 0.5), Stance.WALK: (75, 20, 1), Stance.RUN: (90, 30, 2)}


@cache
def cluttered():
    return bake(*(box(low, high) for low, high in BLOCKS))


def expected_sight(feet, yaw, targets, stance, rays_needed, slack):
    """By angles and slabs. `slack` tips every near thing towards being seen, or if negative away from it."""
    angle, reach, radius = VISION[stance]
    height = 1.05 if stance == Stance.CROUCH else 1.75
    points = targets[:, None] + np.outer(np.array([1.65 / 1.75, 0.74, 0.55]) * height, (0, 1, 0))
    eye = np.add(feet, (0, 1.65, 0))
    rays = points - eye
    ahead, across = rays @ (np.sin(yaw), 0, np.cos(yaw)), rays @ (np.cos(yaw), 0, -np.sin(yaw))
    widest = np.degrees(np.maximum(np.arctan2(np.abs(across), ahead), np.arctan2(np.abs(rays[..., 1]), ahead)))
    in_range = np.linalg.norm(targets - feet, axis=1) <= reach + slack
    in_frustum = (widest <= angle / 2 + 10 * slack).any(axis=1) & in_range
    level_with = np.abs(points[..., 1] - feet[1] - 1) <= 1 + slack
    in_radius = ((np.hypot(ahead, across) <= radius + slack) & level_with).any(axis=1)
    blocked = np.zeros(points.shape[:2], bool)
    for low, high in BLOCKS:
        with np.errstate(divide="ignore", invalid="ignore"):
            first, second = (np.add(low, slack) - eye) / rays, (np.subtract(high, slack) - eye) / rays
        entry, leaving = np.minimum(first, second).max(axis=2), np.maximum(first, second).min(axis=2)
        blocked |= np.maximum(entry, 0) <= np.minimum(leaving, 1)
    return (in_frustum | in_radius) & ((~blocked).sum(axis=1) >= rays_needed)


@pytest.mark.slow
@settings(max_examples=60)
@given(
    feet=st.tuples(st.floats(-9, 3.5), st.floats(0, 4), st.floats(-2.5, 3.5)),
    yaw=st.floats(0, 2 * np.pi),
    stance=st.sampled_from(Stance),
    rays_needed=st.integers(1, 3),
)
def test_sight_matches_frustum_radius_and_rays_worked_out_by_other_means(feet, yaw, stance, rays_needed):
    random = np.random.default_rng(1)
    spots = np.concatenate([random.uniform(-32, 32, (300, 3)), random.uniform(-2.5, 2.5, (300, 3))]) + feet
    spots[:, 1] = np.abs(spots[:, 1]) % 6
    world = navai.World(cluttered())
    watcher = Watcher(vision={"rays_needed": rays_needed})
    observer = world.spawn(feet, watcher, facing=(np.sin(yaw), 0, np.cos(yaw)), external=True)
    targets = world.spawn_many(spots, team="player", external=True)
    targets.stance = stance
    surely, perhaps = (expected_sight(feet, yaw, spots, stance, rays_needed, slack) for slack in (-1e-3, 1e-3))
    seen = world.agents[[0] * len(spots)].can_see(targets)
    assert (surely <= seen).all()
    assert (seen <= perhaps).all()

    # The meters find their targets through a tree, which must leave none out.
    few = np.arange(len(spots)) % 50 == int(yaw * 7)
    targets[~few].despawn()
    world.step(0.1)
    assert observer.sees_target == seen[few].any()


def watched(mesh_or_none, at, stance=Stance.WALK, **values):
    world = navai.World(mesh_or_none) if mesh_or_none else empty_world()
    return world, world.spawn((0, 0, 0), Watcher(**values)), add_player(world, at, stance)


def test_a_low_wall_hides_a_crouching_target_but_not_a_standing_one():
    world, guard, player = watched(bake(Wall=box((-3, 0, 7), (3, 1.2, 7.3))), (0, 0, 7.8))
    assert guard.can_see(player)
    assert world.explain_sight(guard, player).hidden_by == {"head": None, "chest": None, "waist": "Wall"}
    player.stance = Stance.CROUCH
    assert not guard.can_see(player)
    assert "head, chest and waist hidden by `Wall`" in str(world.explain_sight(guard, player))


@pytest.mark.parametrize(
    ("part", "at"),
    [
        (box((-3, 0, -0.7), (3, 3, -0.65)), (0, 0, -0.9)),
        (floor(-5, -5, 5, 15, 2.4), (0, 2.4, 0.3)),
        (floor(-5, -5, 5, 15, 2.4), (0, 2.4, 9)),
        (quad((-3, 0, 3), (3, 0, 3), (3, 3, 3), (-3, 3, 3)), (0, 0, 6)),
    ],
    ids=["behind a wall in the radius", "overhead", "ahead on the floor above", "behind a one-sided wall"],
)
def test_a_covered_target_is_not_seen(part, at):
    world, guard, player = watched(bake(part), at)
    world.step(1)
    assert (guard.can_see(player), guard.awareness) == (False, 0)


def test_a_target_at_the_eye_itself_is_seen():
    world = empty_world()
    guard, player = world.spawn((0, 0, 0), Watcher(), external=True), add_player(world, (0, 0, 0))
    world.step(1)
    assert guard.awareness == 1
    assert "nan" not in str(world.explain_sight(guard, player))


def test_the_last_known_position_freezes_after_a_door_shuts():
    mesh = bake()
    door = mesh.add_door(navai.Volume.box((0, 1.5, 4), (30, 3, 0.3)), name="gate", is_open=True)
    world, guard, player = watched(mesh, (0, 0, 8))
    world.step(1)
    assert guard.target == player
    door.is_open = False
    for step in range(1, 91):
        player.position = (step / 30, 0, 8)
        world.step(1 / 30)
    assert not guard.sees_target
    assert guard.time_unseen == pytest.approx(3, abs=0.11)
    np.testing.assert_allclose(guard.last_known_position, (1, 0, 8), atol=0.11)
    assert set(world.explain_sight(guard, player).hidden_by.values()) == {"gate"}


@pytest.mark.parametrize("rate", [20, 60, 144])
@pytest.mark.parametrize(("distance", "seconds"), [(1, 0.725), (10, 2.75), (19, 4.775)])
def test_the_meter_fills_in_a_time_set_by_distance_at_any_step_rate(rate, distance, seconds):
    world, guard, player = watched(None, (0, 0, distance))
    assert world.explain_sight(guard, player).time_to_detect == pytest.approx(seconds, abs=1e-3)
    (time,) = times_of(EventKind.DETECTED, run(world, seconds + 0.5, 1 / rate))
    assert seconds <= time <= seconds + 0.11


def test_the_meter_holds_then_drains_and_the_target_is_forgotten():
    world, guard, player = watched(None, (0, 0, 2))
    world.step(2)
    player.position = (0, 0, -10)
    assert run_until(world, lambda: guard.awareness < 1, 2) == pytest.approx(0.55, abs=0.11)
    world.step(4)
    assert guard.awareness == pytest.approx(0.5, abs=0.03)
    assert run_until(world, lambda: not guard.has_target, 6) == pytest.approx(4, abs=0.2)
    assert (guard.awareness, guard.target) == (0, None)


def test_each_target_has_its_own_meter():
    world, guard, far = watched(None, (1, 0, 15))
    near = add_player(world, (-1, 0, 3))
    world.step(0.5)
    assert guard.target == near
    near.despawn()
    assert guard.target is None
    world.step(0.1)
    assert guard.target == far
    assert guard.awareness == pytest.approx(0.6 / 3.88, abs=0.01)


def test_teammates_and_the_dead_are_not_sensed():
    world, guard, player = watched(None, (0, 0, 3))
    player.team = "npc"
    world.step(1)
    assert guard.awareness == 0
    assert "both are on the team 'npc'" in str(world.explain_sight(guard, player))
    player.team, player.health = "player", 0
    world.step(1)
    assert guard.awareness == 0
    assert "the target is dead" in str(world.explain_sight(guard, player))


@pytest.mark.parametrize(
    ("at", "words"),
    [
        ((0, 0, 10), "Seen: in range and in the frustum; head, chest and waist clear; the meter fills in 2.8 s."),
        ((0, 0, -0.9), "within the 1 m radius"),
        ((0, 0, 25), "Not seen: out of range (25.0 m; the range for the stance walk is 20 m)."),
        ((5, 0, 5), "45 degrees to the side; the limit is 37.5"),
        ((0, 8, 8), "45 degrees up; the limit is 37.5"),
    ],
)
def test_a_sighting_is_explained_in_words(at, words):
    world, guard, player = watched(None, at)
    assert words in str(world.explain_sight(guard, player))


def test_the_classic_preset_sees_a_crouching_target_from_further_than_a_walking_one():
    _, guard, player = watched(None, (0, 0, 18), Stance.CROUCH, vision=navai.VisionSettings.classic())
    assert guard.can_see(player)
    player.stance = Stance.WALK
    assert not guard.can_see(player)
