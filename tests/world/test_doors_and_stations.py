"""Doors that agents open, and stations."""

from pathlib import Path

import numpy as np
import pytest

import navai
from navai import Agents, EventKind, MoveStatus, Volume
from navai.tree import Status
from tests.crowd.running import block, wall_with_gaps, world_on
from tests.scenes import box
from tests.world.stage import bake, empty_world, rewinds_and_replays, run, times_of


def with_door(*more_gaps):
    world = world_on(*wall_with_gaps((-0.8, 0.8), *more_gaps))
    return world, world.mesh.add_door(Volume.box((0, 1.5, 0), (0.3, 3, 1.6)), name="Vault")


def test_a_guard_opens_a_door_in_its_own_time_while_others_go_round():
    world, door = with_door((8, 10))
    door.opens_for, door.opening_time = {"guards"}, 0.7
    guard, thief = world.spawn((-5, 0, 0), team="guards"), world.spawn((-5, 0, 2), team="thieves")
    world.agents.move_to([(5, 0, 0), (5, 0, 2)])
    events, activities = [], set()
    for _ in range(360):
        events += run(world, 1 / 30)
        activities.add(guard.activity)
        assert door.is_open or abs(guard.position[0]) > 0.5
        if not door.is_open and guard.activity == "open":
            assert str(world.explain_movement(guard)) == "Opening the door `Vault`."
        if world.time < 2:
            assert thief.path[:, 2].max() > 8
    cue, opened, shut = (times_of(kind, events) for kind in (EventKind.CUE, EventKind.DOOR_OPENED, EventKind.DOOR_SHUT))
    assert (opened[0] - cue[0], len(shut), door.is_open) == (pytest.approx(0.7), 1, False)
    assert (world.agents.position[:, 0] > 4.9).all()
    assert times_of(EventKind.ARRIVED, events)[0] < 6.8


def test_a_key_opens_its_door_from_the_moment_that_it_is_held():
    world, door = with_door()
    door.key = "vault"
    banker = world.spawn((-5, 0, 0))
    banker.area_filter = navai.AreaFilter({"ground": 2})
    banker.move_to((5, 0, 0))
    world.step(5)
    assert (banker.move_status, banker.can_open(door)) == (MoveStatus.UNREACHABLE, False)
    assert str(world.explain_movement(banker)).endswith("`Vault`, and it lacks the key `vault`.")
    banker.keys |= {"vault"}
    world.step(8)
    assert (banker.position[0], banker.area_filter) == (pytest.approx(5, abs=0.1), navai.AreaFilter({"ground": 2}))
    door.opens_for = "staff"
    banker.move_to((-5, 0, 0))
    world.step(6)
    assert "opens only for 'staff'" in str(world.explain_movement(banker))
    banker.team = "staff"
    world.step(5)
    assert banker.position[0] < -4.9


def test_a_slow_door_is_not_worth_a_short_way_round():
    world, door = with_door((2, 3.6))
    door.opens_for, door.opening_time = "npc", 9
    agent = world.spawn((-5, 0, 0))
    agent.move_to((5, 0, 0))
    assert not len(world.step(7).of(EventKind.CUE))
    assert agent.finished_moving


def test_a_crowd_goes_through_and_the_door_shuts_on_nobody():
    world, door = with_door()
    door.opens_for = "npc"
    crowd = world.spawn_many(block(-3, 5, 5))
    crowd.move_to(block(6, 5, 5))
    events = world.step(40)
    assert (crowd.position[:, 0] > 4).all()
    assert [len(events.of(kind)) for kind in (EventKind.DOOR_OPENED, EventKind.DOOR_SHUT, EventKind.STUCK)] == [1, 1, 0]


def test_a_door_can_be_removed_whether_baked_or_added(tmp_path):
    level = navai.load_level(Path(__file__).parents[2] / "examples/levels/courtyard.glb")
    mesh = navai.bake(level)
    baked, polygons = mesh.doors[0], len(mesh.triangles)
    for _ in range(20):
        mesh.add_door(Volume.box((0, 1, 0), (1, 2, 4))).remove()
    baked.is_open = False
    middle = baked.volume.centre
    baked.remove()
    mesh.save(tmp_path / "a.nav")
    mesh.export(tmp_path / "a.glb")
    loaded = navai.NavMesh.load(tmp_path / "a.nav")
    assert (len(loaded.triangles), len(loaded.doors)) == (polygons, len(mesh.doors))
    assert loaded.nearest(middle).point[::2] == pytest.approx(middle[::2], abs=0.01)
    with pytest.raises(navai.StaleHandleError):
        baked.remove()


def test_a_doors_rules_are_kept_in_a_navmeshs_file(tmp_path):
    world, door = with_door()
    door.opens_for, door.key, door.opening_time, door.shuts_after = ["b", "a"], "k", 2, None
    with pytest.raises(navai.ArgumentError, match="opening_time"):
        door.opening_time = -1
    world.mesh.save(tmp_path / "a.nav")
    (kept,) = navai.NavMesh.load(tmp_path / "a.nav").doors
    assert (kept.opens_for, kept.key, kept.opening_time, kept.shuts_after) == ({"a", "b"}, "k", 2, None)


def test_a_station_serves_its_queue_in_order_one_to_a_place():
    world = empty_world()
    counter = world.add_station("counter", [(0, 0, 0), (2, 0, 0)], duration=3, facing=(0, 0, 1), activity="buy")
    folk = world.spawn_many([(1, 0, -3 - 1.2 * i) for i in range(7)])
    folk.use("counter")
    assert (counter.users.id.tolist(), counter.waiting.id.tolist()) == ([1, 2], [3, 4, 5, 6, 7])
    served = []
    for _ in range(300):
        folk[folk.task_name == "use"].use("counter")  # It changes nothing.
        served += world.step(0.1).of(EventKind.CUE).agents.id.tolist()
        buying = folk[folk.activity == "buy"]
        assert len(buying) <= 2
        assert all(np.linalg.norm(counter.places - each.position, axis=1).min() < 0.1 for each in buying)
        folk[folk.task_done & (folk.position[:, 2] < 5)].move_to((0, 0, 12))
        if abs(world.time - 4) < 0.01:
            assert (np.diff(counter.waiting.position[:, 2]) < -0.8).all()
            assert buying.facing[:, 2] == pytest.approx([1, 1], abs=0.01)
            assert str(world.explain_movement(folk[4])) == "Queuing for `counter`, behind 2."
    assert [sorted(served[i : i + 2]) for i in range(0, 7, 2)] == [[1, 2], [3, 4], [5, 6], [7]]


@pytest.mark.parametrize("leaving", ["die", "despawn", "order"])
def test_a_place_is_freed_however_its_user_leaves(leaving):
    world = empty_world()
    world.add_station("bench", (0, 0, 0), duration=99)
    first, second = folk = world.spawn_many([(0, 0, -2), (0, 0, -4)])
    folk.use("bench")
    world.step(3)
    {"die": lambda: first.take_damage(999), "despawn": first.despawn, "order": lambda: first.move_to((9, 0, 9))}[
        leaving
    ]()
    world.step(5)
    assert second.activity == "bench"


def test_of_stations_with_one_name_each_takes_the_one_that_it_is_soonest_served_at():
    world = navai.World(bake(box((-15, 0, 1), (20, 3, 1.2))))
    behind_wall, near, far = (world.add_station("bed", at, 60) for at in [(0, 0, 2), (3, 0, 0), (9, 0, -5)])
    folk = world.spawn_many([(0, 0, 0), (-1, 0, 0), (-2, 0, 0)])
    folk.use("bed", duration=(50, 70))
    assert folk.station.tolist() == [near, far, behind_wall]


def test_a_turn_succeeds_and_fails_if_the_station_goes_or_is_out_of_reach():
    world, _ = with_door()
    stations = [world.add_station(name, (x, 0, z), 1) for name, x, z in (("a", -5, 0), ("b", -5, 5), ("c", 5, 0))]
    folk = Agents.of(world.spawn((-8, 0, z)) for z in range(3))
    for agent, station in zip(folk, stations, strict=True):
        agent.use(station)
    stations[1].remove()
    world.step(5)
    assert folk.task_status.tolist() == [Status.SUCCESS, Status.FAILURE, Status.FAILURE]
    with pytest.raises(navai.ArgumentError, match="no station 'aa'; did you mean 'a'"):
        folk.use("aa")
    with pytest.raises(navai.ArgumentError, match="off the navmesh"):
        world.add_station("d", (99, 0, 0))


def test_it_all_rewinds_and_replays(tmp_path):
    world, door = with_door()
    door.key = "k"
    world.add_station("well", (4, 0, 0), (1, 2))
    folk = world.spawn_many(block(-2, 1, 3))
    with pytest.raises(navai.ArgumentError):
        folk.keys = np.zeros(())
    folk.keys = "k"
    folk.use("well")
    world.step(0.7)

    def play():
        world.step(4)
        world.add_station("well", (-4, 0, 3), 1)
        folk[0].keys = ()
        folk.use("well")
        world.step(6)

    rewinds_and_replays(world, play, tmp_path)


def test_a_key_counts_at_once_and_opening_a_door_leaves_a_cue_running():
    world = navai.World(navai.bake(navai.Level.from_tiles(["#######", "#..#..#", "#.....#", "#######"], tile_size=2)))
    door = world.mesh.add_door(navai.Volume.box((7, 1, 5), (0.2, 3, 3)), is_open=False)
    world.add_station("chest", (11, 0, 3), duration=0.5)
    thief = world.spawn((3, 0, 3))
    door.key, thief.keys = "store", {"store"}
    thief.emit("carry", 60)
    thief.use("chest")
    assert len(world.step(10).of(EventKind.DOOR_OPENED)) == 1
    assert (thief.task_status, thief.activity) == (navai.tree.SUCCESS, "carry")
