"""Agents on ground that comes and goes."""

import numpy as np
import pytest

import navai
from navai import EventKind
from tests.scenes import box, floor, level
from tests.world.stage import Watcher, add_player, bake, rewinds_and_replays, run, times_of

BRIDGE = level(floor(-3, -2, 3, 2))
WALL = level(Wall=box((-0.2, 0, -20), (0.2, 4, 20)))


def banks(**options):
    return navai.bake(level(floor(-15, -8, -3, 8), floor(3, -8, 15, 8)), **options)


@pytest.mark.parametrize("goal", [(10, 0, 0), (25, 0, 0)])
def test_those_who_could_not_reach_their_goal_set_off(goal):
    world = navai.World(banks(sizes={"ogre": {"agent_radius": 0.9, "agent_height": 3}}))
    agents = [world.spawn((-10, 0, -3)), world.spawn((-10, 0, 3), size="ogre")]
    for agent, side in zip(agents, (-3, 3), strict=True):
        agent.move_to(np.add(goal, (0, 0, side)))
    assert len(times_of(EventKind.UNREACHABLE, run(world, 5))) == 2
    world.mesh.prepare_geometry(add=[BRIDGE, (level(floor(0, -8, 15, 8)), (15, 0, 0))]).apply()
    assert len(times_of(EventKind.ARRIVED, run(world, 16))) == 2
    assert [agent.position[0] for agent in agents] == pytest.approx([goal[0]] * 2, abs=0.6)


def test_a_new_bridge_is_a_shortcut_for_those_who_were_going_round():
    mesh = navai.bake(level(floor(-15, -8, -3, 60), floor(3, -8, 15, 60), floor(-3, 56, 3, 60)))
    world = navai.World(mesh)
    walker = world.spawn((-6, 0, 0))
    walker.move_to((6, 0, 0))
    run(world, 1)
    mesh.add_geometry(BRIDGE, at=(0, 0, -5))
    assert times_of(EventKind.ARRIVED, run(world, 9))


def test_those_on_a_bridge_that_goes_are_put_on_the_bank():
    world = navai.World(banks())
    bridge = world.mesh.add_geometry(BRIDGE)
    on, off = world.spawn((1, 0, 0)), world.spawn((-9, 0, 0))
    world.step(0.1)
    bridge.remove()
    (event,) = world.step(0.1).of(EventKind.DISPLACED)
    assert (event.agent, event.point) == (on, (1, 0, 0))
    assert event.value == pytest.approx(2.4, abs=0.2)
    assert on.position == pytest.approx((3.4, 0, 0), abs=0.2)
    assert off.position == pytest.approx((-9, 0, 0))


@pytest.mark.parametrize("height", [0.8, 2.5])
def test_nobody_is_left_on_the_roof_of_what_is_built_over_them(height):
    world = navai.World(bake())
    agent = world.spawn((1, 0, 0))
    world.mesh.add_geometry(level(box((-6, 0, -6), (6, height, 6))))
    assert len(world.step(0.1).of(EventKind.DISPLACED)) == 1
    assert agent.position == pytest.approx((6.4, 0, 0), abs=0.2)


def test_a_low_floor_lifts_whoever_stands_there():
    world = navai.World(bake())
    agent = world.spawn((-1, 0, 0))
    agent.move_to((1, 0, 0))
    run(world, 2)
    world.mesh.add_geometry(level(box((-6, 0, -6), (6, 0.25, 6))))
    world.step(0.1)
    assert agent.position[1] == pytest.approx(0.25, abs=0.01)


def test_a_flier_keeps_its_height_when_it_is_displaced():
    world = navai.World(bake())
    drone = world.spawn((1, 0, 0))
    drone.hover_height = 2
    run(world, 3)
    world.mesh.add_geometry(level(box((-6, 0, -6), (6, 2.5, 6))))
    assert len(world.step(0.01).of(EventKind.DISPLACED)) == 1
    assert drone.position == pytest.approx((6.4, 2, 0), abs=0.2)


def test_sound_goes_round_a_new_wall():
    world = navai.World(bake())
    guard = world.spawn((-3, 0, 0), Watcher())
    wall = world.mesh.add_geometry(level(box((-0.2, 0, -15), (0.2, 9, 15))))
    assert not len(world.make_noise((3, 1, 0), radius=7))
    wall.remove()
    assert list(world.make_noise((3, 1, 0), radius=7)) == [guard]


def test_sight_and_shots_follow():
    world = navai.World(bake())
    guard, player = world.spawn((-3, 0, 0), Watcher(), facing=(1, 0, 0)), add_player(world, (3, 0, 0))
    wall = world.mesh.add_geometry(WALL)
    assert not times_of(EventKind.DETECTED, run(world, 3))
    assert "Wall" in str(world.explain_sight(guard, player))
    assert world.raycast((-2, 1, 0), (1, 0, 0)).distance == pytest.approx(1.8)
    wall.remove()
    assert world.raycast((-2, 1, 0), (1, 0, 0)).agent == player
    assert times_of(EventKind.DETECTED, run(world, 3))


@pytest.mark.slow
def test_it_is_saved_and_replayed(tmp_path):
    world = navai.World(bake(Pillar=box((4, 0, -1), (6, 3, 1))))
    old = world.mesh.add_geometry(WALL)
    world.spawn_many([(-8, 0, z) for z in range(-4, 5)]).move_to((26, 0, 0))

    def play():
        run(world, 0.3)
        world.mesh.prepare_geometry(add=[(level(floor(0, -5, 9, 5)), (20, 0, 0))], remove=[old, "Pillar"]).apply()
        run(world, 0.3)
        world.mesh.add_geometry(level(box((-8, 0, -1), (-3, 3, 1))))
        run(world, 0.3)
        world.mesh.add_geometry(BRIDGE, at=(-23, 0, 0))
        run(world, 0.1)

    replay = rewinds_and_replays(world, play, tmp_path)
    assert replay.world.mesh.area == world.mesh.area


def test_a_save_takes_its_geometry_to_another_mesh_and_another_level():
    world = navai.World(banks())
    world.mesh.add_geometry(BRIDGE)
    world.spawn((0, 0, 0))
    saved = navai.Snapshot.from_bytes(world.snapshot().to_bytes())
    for other, adapt in ((navai.World(banks()), False), (navai.World(banks(cell_size=0.2)), True)):
        other.restore(saved, adapt=adapt)
        assert other.mesh.is_reachable((-9, 0, 0), (9, 0, 0))
        assert other.agents[0].position == pytest.approx((0, 0, 0))


def test_a_save_does_not_add_again_what_has_been_baked_into_the_level():
    gated = level(floor(-3, -2, 3, 2), **{"Gate [door]": box((-0.2, 0, -2), (0.2, 3, 2))})
    world = navai.World(banks())
    for z in (-5, 0):
        world.mesh.add_geometry(gated, at=(0, 0, z), yaw=180)
    whole = navai.World(navai.bake(world.mesh.level))
    world.mesh.add_geometry(gated, at=(0, 0, 5), name="later")
    for door, key in zip(world.mesh.doors, ("red", "green", "blue"), strict=True):
        door.is_open, door.key = key == "green", key

    report = whole.restore(world.snapshot(), adapt=True)
    assert "the level now holds the geometry" in str(report).lower()
    assert len(whole.mesh.level.triangles) == len(world.mesh.level.triangles)
    doors = [(round(door.volume.centre[2]), door.key, door.is_open) for door in whole.mesh.doors]
    assert doors == [(-5, "red", False), (0, "green", True), (5, "blue", False)]
    whole.restore(navai.Snapshot.from_bytes(whole.snapshot().to_bytes()))


def test_one_who_had_arrived_has_arrived_again_when_its_floor_comes_back():
    world = navai.World(navai.bake(level(Floor=floor(0, 0, 10, 10))))
    walker = world.spawn((5, 0, 5))
    walker.move_to((1, 0, 5))
    world.step(5)
    world.mesh.remove_geometry("Floor")
    world.step(1)
    world.mesh.add_geometry(level(floor(0, 0, 10, 10)))
    world.step(1)
    assert walker.move_status == navai.MoveStatus.ARRIVED
