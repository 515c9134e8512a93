import numpy as np
import pytest

import navai
from navai import Stance
from tests.scenes import box, floor
from tests.world.stage import STEP, Watcher, add_player, bake, empty_world, run_until


def wall_with_door():
    """A wall right across the floor at z = 5, with a shut door at x = 0."""
    mesh = bake(box((-20, 0, 4.9), (-1, 3, 5.1)), box((1, 0, 4.9), (20, 3, 5.1)))
    return mesh, mesh.add_door(navai.Volume.box((0, 1.5, 5), (2, 3, 0.2)), is_open=False)


def pace(world, player, seconds, dt=STEP):
    """Walk to and fro along x, at 1 m/s and never further than one step."""
    for step in range(round(seconds / dt)):
        player.position = player.position + np.array([dt if step % 2 else -dt, 0, 1e-2 * dt])
        world.step(dt)


def test_a_noise_raises_suspicion_at_once_and_is_then_forgotten():
    world = empty_world()
    near, far = world.spawn_many([(0, 0, 0), (0, 0, 10)], Watcher())
    assert list(world.make_noise((0, 1.7, -8), radius=15)) == [near]
    assert (near.awareness, far.awareness) == pytest.approx((0.6, 0))
    assert (near.target, near.time_unseen, near.time_unsensed) == (None, np.inf, 0)
    assert run_until(world, lambda: near.awareness == 0, 7) == pytest.approx(0.5 + 0.6 * 8, abs=0.15)
    np.testing.assert_allclose(near.last_known_position, (0, 1.7, -8))


def test_noises_add_up_but_never_fill_a_meter():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Watcher())
    for _ in range(5):
        world.make_noise((3, 0, 0))
    assert guard.awareness == pytest.approx(0.9)
    assert not world.step(1).of(navai.EventKind.DETECTED)


def test_a_noise_is_heard_within_the_length_of_the_shortest_path():
    mesh = bake(box((-12, 0, 2), (6, 3, 2.3)), box((6, 0, -8), (6.3, 3, 2.3)), box((-3, 0, -6), (-1, 3, -4)))
    world, source = navai.World(mesh), (1, 0, 0)
    listeners = world.spawn_many(mesh.random_points(400, seed=1, reachable_from=source), Watcher())
    walks = mesh.find_paths(source, listeners.position, exact=True).lengths
    world.make_noise(source, radius=16)
    heard = listeners.awareness > 0
    assert heard[walks < 15.5].all()
    assert not heard[walks > 16.05].any()
    assert (~heard & (listeners.distance_to(source) < 5)).any(), "some must be near, but far by foot"


@pytest.mark.parametrize(("is_open", "radius", "heard"), [(True, 10.2, 1), (False, 19.5, 0), (False, 20.5, 1)])
def test_a_shut_door_halves_the_reach_of_a_noise(is_open, radius, heard):
    mesh, door = wall_with_door()
    world = navai.World(mesh)
    world.spawn((0, 0, 0), Watcher())
    world.step(0.1)
    door.is_open = is_open
    assert len(world.make_noise((0, 0, 10), radius)) == heard


def test_a_noise_goes_round_a_shut_door_if_that_is_louder():
    mesh = bake()
    mesh.add_door(navai.Volume.box((0, 1.5, 5), (2, 3, 0.2)), is_open=False)
    world = navai.World(mesh)
    world.spawn((0, 0, 0), Watcher())
    assert len(world.make_noise((0, 0, 10), 11)) == 1


def test_a_noise_carries_from_a_ledge_but_not_from_a_sealed_room_or_through_a_floor():
    room = [box((-12, 0, z), (-6, 3, z + 0.2)) for z in (-3, 3)] + [box((x, 0, -3), (x + 0.2, 3, 3)) for x in (-12, -6)]
    world = navai.World(bake(box((4, 0, -3), (10, 3, 3)), floor(-3, 4, 3, 14, 3), *room))
    world.spawn((0, 0, 0), Watcher())
    assert [len(world.make_noise(at)) for at in [(7, 3, 0), (-9, 0, 0), (0, 3, 9)]] == [1, 0, 0]


@pytest.mark.parametrize("height", [0.6, 1.3])
@pytest.mark.parametrize("pillar", [None, -3, 3])
def test_a_noise_crosses_what_is_too_high_to_step_over(height, pillar):
    pillars = [] if pillar is None else [box((-0.5, 0, pillar - 0.5), (0.5, 3, pillar + 0.5))]
    world = navai.World(bake(box((-20, 0, -0.2), (18, height, 0.2)), *pillars))
    world.spawn((0, 0, 5), Watcher())
    assert [len(world.make_noise((0, 0, -5), radius)) for radius in (9.5, 13)] == [0, 1]


@pytest.mark.parametrize("height", [0, 1.5, 2.6, 2.8])
def test_a_noise_stays_on_its_own_storey(height):
    world = navai.World(bake(box((-20, 2.8, -20), (20, 3, 20))))
    below, above = world.spawn_many([(2, 0, 0), (2, 3, 0)], Watcher())
    camera = world.spawn((3, 2.6, 0), Watcher(), external=True)
    camera.height = 0.1
    assert list(world.make_noise((0, height, 0))) == [below, camera]
    assert list(world.make_noise((0, 3, 0))) == [above]


def test_nothing_is_heard_from_a_gap_between_thin_walls():
    world = navai.World(bake(*(box((-20, 0, z), (20, 3, z + 0.05)) for z in (0, 0.7))))
    guard, player = world.spawn((0, 0, -1), Watcher()), add_player(world, (0, 0, 0.3), Stance.RUN)
    pace(world, player, 1)
    assert not world.make_noise(player.position)
    assert guard.awareness == 0


@pytest.mark.parametrize("ride", [(0, 1, 0), (1, 0.2, 0)], ids=["lift", "cable car"])
def test_an_external_agent_that_is_carried_makes_no_footsteps(ride):
    world = empty_world()
    guard = world.spawn((0, 0, 0), Watcher())
    player = add_player(world, (0, 0.4 * ride[0], -4), Stance.RUN)
    for _ in range(60):
        player.position = player.position + STEP * np.array(ride)
        world.step(STEP)
    player.teleport((3, 0, -3))
    world.step(0.3)
    assert guard.awareness == 0


def test_an_agent_on_a_link_makes_no_footsteps():
    mesh = bake(box((-20, 0, -20), (-2, 2, 20)))
    mesh.add_link((-3, 2, -3), (3, 0, -3), duration=4)
    world = navai.World(mesh)
    rider = world.spawn((-3, 2, -3), team="player")
    rider.stance = Stance.RUN
    rider.move_to((3, 0, -3))
    run_until(world, lambda: rider.on_link, 2)
    guard = world.spawn((0, 0, 0), Watcher())
    world.step(2)
    assert (rider.on_link, guard.awareness) == (True, 0)


def test_a_noise_with_a_source_is_ignored_by_its_team_and_counted_against_it_by_others():
    world = empty_world()
    guard, friend = world.spawn((0, 0, 0), Watcher()), world.spawn((0, 0, -9), Watcher(), team="player")
    player = add_player(world, (0, 0, -5))
    assert list(world.make_noise(player.position, source=player)) == [guard]
    assert (guard.target, guard.sees_target, friend.awareness) == (player, False, 0)
    assert "heard, or told of, 0.0 s ago; the meter is at 60%" in str(world.explain_sight(guard, player))
    player.position = (9, 0, -9)
    world.step(0.5)
    np.testing.assert_allclose(guard.last_known_position, (0, 0, -5))


def test_sensitivity_scales_what_is_heard_and_the_dead_hear_nothing():
    world = empty_world()
    keen, _, _ = (world.spawn((x, 0, 0), Watcher(hearing={"sensitivity": x})) for x in (2, 1, 0))
    assert list(world.make_noise((0, 0, 15), 10)) == [keen]
    keen.health = 0
    assert not world.make_noise((0, 0, 15), 10)


def test_a_new_noise_takes_the_attention_from_an_old_sighting():
    world = empty_world()
    guard, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, 10))
    run_until(world, lambda: guard.awareness > 0.8, 4)
    player.position = (0, 0, -19)
    world.step(0.3)
    world.make_noise((5, 0, 0))
    world.step(0.3)
    np.testing.assert_allclose(guard.last_known_position, (5, 0, 0))


@pytest.mark.parametrize(
    ("stance", "behind", "heard"),
    [(Stance.CROUCH, 0.9, False), (Stance.WALK, 1.3, True), (Stance.WALK, 2, False), (Stance.RUN, 7, True)],
)
def test_footsteps_carry_by_stance_and_only_while_moving(stance, behind, heard):
    world = empty_world()
    guard, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, -behind), stance)
    world.step(1)
    assert guard.awareness == 0
    pace(world, player, 3)
    assert guard.awareness == pytest.approx(0.9 * heard)


@pytest.mark.parametrize("dt", [1 / 10, 1 / 20, 1 / 144])
def test_footsteps_raise_the_meter_alike_at_any_step_rate(dt):
    world = empty_world()
    guard, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, -5), Stance.RUN)
    for _ in range(round(1 / dt)):
        player.position = player.position + np.array([2 * dt, 0, 0])
        world.step(dt)
    assert guard.awareness == pytest.approx(1 / 1.5, abs=0.08)


def test_the_footsteps_of_a_walking_agent_do_not_pass_through_a_wall():
    world = navai.World(wall_with_door()[0])
    guards = world.spawn_many([(12, 0, 3), (12, 0, 10)], Watcher(vision={"run": {"range": 0, "radius": 0}}))
    runner = world.spawn((10, 0, 7), team="player")
    runner.stance = Stance.RUN
    runner.move_to((14, 0, 7))
    world.step(1)
    assert (guards.awareness > 0).tolist() == [False, True]


def test_an_alert_passes_a_target_and_its_place_to_allies_in_earshot():
    world = navai.World(wall_with_door()[0])
    caller, ally, walled_off, far = world.spawn_many(
        [(10, 0, 0), (5, 0, 0), (10, 0, 7), (-15, 0, 0)], Watcher(), facing=(1, 0, 0)
    )
    ally.facing, far.facing = (-1, 0, 0), (-1, 0, 0)
    player = add_player(world, (13, 0, 0))
    caller.alert_allies()
    assert ally.awareness == 0, "there is nothing to tell yet"
    world.step(2)
    stranger = world.spawn((8, 0, 0), Watcher(), team="other")
    caller.alert_allies(15)
    assert (ally.target, ally.awareness) == (player, pytest.approx(0.9))
    np.testing.assert_allclose(ally.last_known_position, player.position)
    assert walled_off.awareness == far.awareness == stranger.awareness == 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: world.make_noise((0, 0)), "point"),
        (lambda world: world.make_noise((0, 0, 0), -1), "radius"),
        (lambda world: world.make_noise((0, 0, 0), source=empty_world().spawn((0, 0, 0))), "another world"),
        (lambda world: world.spawn((0, 0, 0)).alert_allies(np.nan), "radius"),
    ],
)
def test_a_wrong_noise_is_refused_by_name(call, words):
    with pytest.raises(navai.ArgumentError, match=words):
        call(empty_world())
