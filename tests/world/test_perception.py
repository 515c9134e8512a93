import numpy as np
import pytest

import navai
from navai import EventKind, Stance, Volume
from navai.behaviours import Guard
from tests.scenes import box
from tests.world.stage import STEP, Watcher, add_player, bake, empty_world, run, run_until, times_of


def test_the_separate_checks_combine_into_seeing():
    world = navai.World(bake(box((2, 0, 5), (4, 3, 5.2))))
    places = [(0, 0, 8), (0, 0, -0.8), (4, 0, 8), (0, 0, -8)]
    targets = world.spawn_many(places, team="player", external=True)
    guards = world.spawn_many([(0, 0, 0)] * 4, Watcher(), external=True)
    assert guards.in_frustum(targets).tolist() == [True, False, True, False]
    assert guards.in_radius(targets).tolist() == [False, True, False, False]
    assert guards.has_line_of_sight(targets).tolist() == [True, True, False, True]
    assert guards.can_see(targets).tolist() == [True, True, False, False]
    assert guards[0].in_frustum(targets[0]) is True


def test_glass_stops_bodies_but_not_sight():
    world = navai.World(bake(**{"Pane [see_through]": box((-20, 0, 4), (20, 3, 4.05))}))
    guard, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, 8))
    assert (guard.can_see(player), guard.can_shoot(player)) == (True, False)
    assert not world.mesh.find_path(guard.position, player.position).complete


def test_each_target_is_recalled_apart_until_it_is_forgotten():
    world = empty_world()
    guard = world.spawn((0, 0, 0), Watcher(agent={"tracking_time": 0}))
    targets = world.spawn_many([(0, 0, 4), (0, 0, 16), (0, 0, -9)], team="player", external=True)
    world.step(1)
    targets[1].position = (0, 0, -16)
    world.step(0.3)
    memory = world.agents[[0, 0, 0]].recall(targets)
    assert (memory.known.tolist(), memory.visible.tolist()) == ([True, True, False], [True, False, False])
    np.testing.assert_allclose(memory.awareness, [1.3 / 1.4, 1 / 4.1, 0], atol=1e-3)
    np.testing.assert_allclose(memory.last_known_position, [(0, 0, 4), (0, 0, 16), [np.nan] * 3])
    np.testing.assert_allclose(memory.time_unsensed, [0, 0.3, np.inf], atol=1e-3)
    world.step(5)
    assert not guard.recall(targets[1]).known
    guard.forget()
    assert (guard.recall(targets[0]).awareness, guard.target) == (0, None)


@pytest.mark.parametrize("wait", [0.5, 6], ids=["filling", "full"])
def test_a_fifth_target_gets_a_meter_of_its_own(wait):
    world = empty_world()
    guard = world.spawn((0, 0, 0), Watcher())
    world.spawn_many([(x, 0, 17) for x in (-2, -1, 0, 1)], team="player", external=True)
    world.step(wait)
    far, near = add_player(world, (3, 0, 17)), add_player(world, (0, 0, 2))
    assert [event.other for event in world.step(1.1).of(EventKind.DETECTED)] == [near]
    assert guard.target == near
    assert "the meter fills in 3.3 s" in str(world.explain_sight(guard, far))


def crowded_view(threads=None):
    """A watcher with 300 dim figures in view, and a bright one behind them."""
    world = empty_world(threads=threads)
    guard = world.spawn((0, 0, 0), Watcher())
    places = np.random.default_rng(1).uniform((-2, 0, 4), (2, 0, 12), (300, 3))
    crowd = world.spawn_many(places, team="civil", external=True)
    crowd.visibility = 0.01
    return world, guard, crowd, add_player(world, (0, 0, 16))


def test_everything_in_view_is_metered_however_much_there_is():
    world, guard, crowd, player = crowded_view()
    promised = world.explain_sight(guard, player).time_to_detect
    assert times_of(EventKind.DETECTED, run(world, 4.5)) == pytest.approx([promised], abs=0.15)
    assert world.agents[[0] * 300].recall(crowd).visible.all()
    assert guard.target == player
    crowd[:200].despawn()
    guard.forget()
    assert not guard.recall(player).known


def test_a_noise_is_heard_with_many_things_in_sight():
    world, guard, _, _ = crowded_view()
    world.step(0.3)
    world.make_noise((0, 0, -5))
    np.testing.assert_allclose(guard.last_known_position, (0, 0, -5))


def test_a_crowd_behind_a_wall_hides_nobody_in_the_open():
    world = navai.World(bake(box((-6, 0, 2), (-0.3, 3, 2.2))))
    guard = world.spawn((0, 0, 0), Watcher())
    world.spawn_many([(-2, 0, 4 + i / 100) for i in range(100)], team="civil", external=True)
    player = add_player(world, (1, 0, 12))
    world.step(0.3)
    assert guard.target == player


def test_every_meter_is_saved(tmp_path):
    world, guard, _, player = crowded_view()
    world.step(1)
    world.snapshot().save(tmp_path / "a.snapshot")
    world.step(1)
    expected = world.state_hash(), guard.recall(player).awareness
    world.restore(navai.Snapshot.load(tmp_path / "a.snapshot"))
    world.step(1)
    assert (world.state_hash(), guard.recall(player).awareness) == expected


@pytest.mark.parametrize("external", [False, True])
@pytest.mark.parametrize("way", [1, -1], ids=["up", "down"])
def test_the_gaze_follows_stairs(way, external):
    world = navai.World(bake(*[box((i / 4, 0, -1), (15, 0.2 * (i + 1), 1)) for i in range(25)]))
    low, high = (0.625, 0.6, 0), (5.625, 4.6, 0)
    guard = world.spawn((low, high)[way < 0], Watcher(), facing=(way, 0, 0), external=external)
    player = add_player(world, (high, low)[way < 0], Stance.CROUCH)
    assert guard.can_see(player)
    world.step(0.2)
    assert guard.sees_target
    guard.forget()
    player.position = guard.position + np.array([0.6 * way, 9 * -way, 0])
    assert "with its gaze, the limit is" in str(world.explain_sight(guard, player))


def test_the_gaze_follows_a_target_that_it_has_and_no_other():
    world = empty_world()
    guard, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, 0.9), Stance.CROUCH)
    assert not guard.can_see(player)
    player.position = (0, 0, 3)
    world.step(0.3)
    player.position = (0, 0, 0.9)
    world.step(2)
    assert guard.sees_target
    assert world.explain_sight(guard, player).in_frustum


@pytest.mark.parametrize("hurt", ["shot", "blow", "damage"])
def test_pain_points_to_the_enemy_who_gave_it_even_for_the_deaf(hurt):
    world = empty_world()
    guard = world.spawn((0, 0, 0), Watcher(hearing={"sensitivity": 0}))
    player = add_player(world, (0, 0, -1.1 if hurt == "blow" else -15))
    assert guard.time_unhurt == np.inf
    if hurt == "shot":
        player.shoot(guard, navai.WeaponSettings(spread=0), 5)
    elif hurt == "blow":
        player.strike(guard, 5, reach=1)
    else:
        guard.take_damage(5, source=player)
    run_until(world, lambda: guard.health < 100, 3)
    assert (guard.target, guard.awareness, guard.time_unhurt) == (player, pytest.approx(0.9), 0)
    np.testing.assert_allclose(guard.last_known_position, player.position)


def test_pain_from_nobody_or_from_a_friend_has_no_target_and_a_scratch_of_nothing_is_not_felt():
    world = empty_world()
    guards = world.spawn_many([(0, 0, 0), (5, 0, 0), (10, 0, 0)], Guard())
    guards[0].take_damage(5)
    guards[1:].take_damage([5, 0], source=guards[0])
    world.step(0.2)
    assert guards.state.tolist() == ["investigating", "investigating", "idle"]
    assert not guards.has_target.any()


def test_every_observer_in_a_crowd_minds_the_nearest_enemy_that_it_can_see():
    mesh = bake(box((-6, 0, 2), (6, 3, 3)), box((9, 0, -9), (10, 3, 9)))
    world, random = navai.World(mesh), np.random.default_rng(1)
    watcher = Watcher(vision={"crouch": {"range": 20}, "run": {"range": 20}})
    guards = world.spawn_many(
        mesh.random_points(40, seed=1), watcher, facing=random.normal(size=(40, 3)), external=True
    )
    others = world.spawn_many(mesh.random_points(150, seed=2), team="player", external=True)
    others.stance = random.integers(3, size=150)
    world.step(0.1)
    for guard in guards:
        seen = others[guards[np.full(150, guard.id - 1)].can_see(others)]
        assert guard.target == (seen[seen.distance_to(guard).argmin()] if len(seen) else None)


@pytest.mark.parametrize("visibility", [0.5, 2])
def test_visibility_scales_how_fast_a_meter_fills(visibility):
    world = empty_world()
    guard, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, 10))
    player.visibility = visibility
    assert world.explain_sight(guard, player).time_to_detect == pytest.approx(2.75 / visibility, abs=1e-3)
    assert times_of(EventKind.DETECTED, run(world, 6)) == pytest.approx([2.75 / visibility + 0.05], abs=0.06)


def test_a_target_with_no_visibility_is_not_seen():
    world = empty_world()
    guard, player = world.spawn((0, 0, 0), Watcher()), add_player(world, (0, 0, 3))
    assert player.visibility == 1
    player.visibility = 0
    world.step(1)
    assert (guard.can_see(player), guard.awareness) == (False, 0)
    assert str(world.explain_sight(guard, player)).endswith("waist clear; its visibility is 0.")


@pytest.mark.parametrize(("pitch", "seen"), [(0, [0, 0, 1]), (-45, [0, 1, 0]), (-90, [1, 0, 0])])
def test_a_camera_on_high_sees_where_it_is_tilted(pitch, seen):
    world = empty_world()
    camera = world.spawn((0, 8, 0), Watcher(vision={"walk": {"vertical_angle": 60}}), external=True)
    camera.height, camera.pitch = 0.1, pitch
    players = [add_player(world, (0, 0, z)) for z in (-2, 7, 18)]
    players[2].position = (0, 3, 18)
    world.step(0.5)
    assert [camera.can_see(each) for each in players] == [camera.recall(each).visible for each in players]
    assert [camera.can_see(each) for each in players] == [bool(each) for each in seen]


def test_an_occluder_blocks_sight_wherever_it_is_and_leaves_the_navmesh_alone():
    mesh = bake()
    mesh.add_door(Volume.box((-3, 1.5, 6), (2, 3, 0.2)), name="gate", is_open=False)
    world, area = navai.World(mesh), mesh.area
    guard, player, other = (
        world.spawn((0, 0, 0), Watcher()),
        add_player(world, (0, 0, 9)),
        add_player(world, (-4, 0, 8)),
    )
    smoke = world.add_occluder(Volume.box((0, 1.5, 5), (2, 3, 2)), name="smoke")
    world.step(0.5)
    assert (guard.awareness, guard.can_shoot(player), mesh.area) == (0, True, area)
    assert [world.explain_sight(guard, each).hidden_by["head"] for each in (player, other)] == ["smoke", "gate"]
    smoke.move_to((1.1, 1.5, 5))
    assert guard.can_see(player)
    smoke.remove()
    with pytest.raises(navai.StaleHandleError):
        smoke.move_to((0, 0, 0))
    shutter = world.add_occluder(Volume.box((0, 1.5, 5), (2, 3, 0.1)), solid=True)
    assert (guard.can_shoot(player), world.occluders) == (False, (shutter,))


def test_a_clue_is_found_once_by_its_team_and_only_in_sight():
    world = navai.World(bake(box((2, 0, 5), (4, 3, 5.2))))
    guards = world.spawn_many([(0, 0, 0), (0.1, 0, 0)], Watcher(), external=True)
    bag, hidden = world.add_clue((0, 0, 10)), world.add_clue((4, 0, 8))
    foreign = world.add_clue((0, 0, 5), noticed_by="police")
    events = run(world, 4)
    ((time, found),) = [(time, event) for time, event in events if event.kind == EventKind.CLUE_FOUND]
    assert (time, found.value) == (pytest.approx(0.9 * 2.75, abs=0.11), bag.id)
    assert (bag.found, hidden.found, foreign.found) == (True, False, False)
    assert not times_of(EventKind.DETECTED, events)
    np.testing.assert_allclose(guards.last_known_position, [(0, 0, 10)] * 2)
    hidden.position = (0, 0, 3)
    bag.remove()
    assert [event.value for event in world.step(2).of(EventKind.CLUE_FOUND)] == [hidden.id]
    assert (bag.exists, world.clues) == (False, (hidden, foreign))


def eventful(threads):
    world = navai.World(bake(box((-6, 0, 2), (6, 3, 3))), seed=1, threads=threads)
    world.spawn_many(world.mesh.random_points(150, seed=1, reachable_from=(0, 0, 0)), Guard(search_time=2))
    runner = world.spawn((0, 0, -15), team="player")
    runner.stance, runner.visibility, runner.health = Stance.RUN, 0.3, 1e6
    runner.move_to((0, 0, 15))
    world.spawn((5, 6, 5), Watcher(), external=True).pitch = -40
    world.add_clue((12, 0, 12), visibility=0.2)
    world.add_occluder(Volume.cylinder((3, 1, -8), 2, 4))
    world.make_noise((-10, 0, 10))
    world.step(1)
    return world


def test_all_that_is_sensed_is_saved_and_is_the_same_on_any_number_of_threads(tmp_path):
    world, other = eventful(1), eventful(3)
    world.snapshot().save(tmp_path / "moment")
    loaded = navai.World(world.mesh)
    loaded.restore(navai.Snapshot.load(tmp_path / "moment"))
    for each in (world, other, loaded):
        run(each, 60 * STEP)
    assert world.state_hash() == other.state_hash() == loaded.state_hash()
    hashes = {world.state_hash()}
    for change in (world.clues[0].remove, world.occluders[0].remove, lambda: setattr(world.agents[0], "pitch", 5)):
        change()
        hashes.add(world.state_hash())
    assert len(hashes) == 4


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: world.add_clue((0, 0, 0), visibility=-1), "visibility"),
        (lambda world: world.add_clue((0, 0, 0), noticed_by=""), "noticed_by"),
        (lambda world: world.add_occluder((0, 0, 0)), "Volume"),
        (lambda world: setattr(world.spawn((0, 0, 0)), "pitch", 91), "pitch"),
        (lambda world: setattr(world.spawn((0, 0, 0)), "visibility", -1), "visibility"),
        (lambda world: world.spawn((0, 0, 0)).recall((0, 0, 0)), "target"),
    ],
)
def test_misuse_is_refused_by_name(call, words):
    with pytest.raises(navai.ArgumentError, match=words):
        call(empty_world())
