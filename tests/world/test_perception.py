import numpy as np
import pytest

import navai
from navai import EventKind, Stance, Volume
from navai.behaviours import Guard
from tests.scenes import box
from tests.world.stage import STEP, Watcher, add_player, bake, empty_world, run, times_of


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
def test_a_near_fifth_target_takes_a_far_one_s_meter(wait):
    world = empty_world()
    guard = world.spawn((0, 0, 0), Watcher())
    world.spawn_many([(x, 0, 17) for x in (-2, -1, 0, 1)], team="player", external=True)
    world.step(wait)
    far, near = add_player(world, (3, 0, 17)), add_player(world, (0, 0, 2))
    assert [event.other for event in world.step(1.1).of(EventKind.DETECTED)] == [near]
    assert guard.target == near
    assert "all 4 are taken" in str(world.explain_sight(guard, far))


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
