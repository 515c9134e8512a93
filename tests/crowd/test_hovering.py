"""Agents that keep a height over the navmesh."""

import numpy as np
import pytest

import navai
from navai import EventKind, MoveStatus
from navai.behaviours import Guard, Shooter, Zombie
from navai.debug import Overlay
from tests.scenes import box, floor, level, quad, ramp
from tests.world.stage import STEP, Watcher, add_player, bake, empty_world, rewinds_and_replays, run, run_until

TALL = 0.4


def add_drone(world, at, height=3, **options):
    """One that is already at its height."""
    drone = world.spawn(at, **options)
    drone.height, drone.hover_height = TALL, height
    drone.position = np.add(at, (0, height, 0))
    return drone


def track(world, agent, seconds):
    return np.array([(world.step(STEP), agent.position)[1] for _ in range(round(seconds / STEP))])


def doorway(thickness):
    """A wall across x = 0, with an opening that is 2 m wide and 2.1 m high."""
    half = max(thickness, 0.2) / 2
    sides = [box((-half, 0, z), (half, 8, 20 * z)) for z in (-1, 1)]
    thin = quad((0, 2.1, -1), (0, 2.1, 1), (0, 8, 1), (0, 8, -1))
    return bake(*sides, box((-half, 2.1, -1), (half, 8, 1)) if thickness else thin)


def test_a_group_rises_at_a_limited_rate_and_lands_again():
    world = empty_world()
    bats = world.spawn_many([(0, 0, 0), (3, 0, 0)])
    bats.hover_height = 3, 5
    heights = track(world, bats, 5)[..., 1]
    assert np.abs(np.diff(heights, axis=0)).max() <= 2 * STEP + 1e-5
    assert heights[-1] == pytest.approx([3, 5], abs=1e-3)
    assert bats.ground_position == pytest.approx(np.array([(0, 0, 0), (3, 0, 0)]), abs=1e-4)
    assert list(bats.activity) == ["hover"] * 2
    assert "hovers 3.0 m up" in str(world.explain_movement(bats[0]))
    bats.hover_height = 0
    run(world, 5)
    assert (list(bats.altitude), list(bats.activity)) == ([0, 0], ["idle"] * 2)
    with pytest.raises(navai.NavaiError, match="hover_height"):
        bats.hover_height = -1


@pytest.mark.parametrize(("thickness", "speed", "start"), [(0.3, 2, 0), (0, 2, 0), (4, 6, 0), (0.3, 4, 9)])
def test_it_glides_under_a_lintel(thickness, speed, start):
    world = navai.World(doorway(thickness))
    drone = add_drone(world, (-14, 0, start), 5)
    drone.max_speed = speed
    drone.move_to((14, 0, start))
    places = track(world, drone, 40 / speed + 2)
    under = np.abs(places[:, 0]) < thickness / 2 + drone.radius
    assert 1.3 < places[under, 1].min() <= places[under, 1].max() <= 2.1 - TALL
    assert np.abs(np.diff(places[:, 1], 2)).max() <= 1.01 * drone.acceleration * STEP**2
    strides = np.linalg.norm(np.diff(places[:, ::2], axis=0), axis=1)
    assert strides[np.abs(places[1:, 0]) < 8].min() > 0.4 * speed * STEP
    assert (drone.move_status, drone.altitude) == (MoveStatus.ARRIVED, pytest.approx(5, abs=0.01))


def test_a_push_does_not_take_it_through_a_lintel():
    world = navai.World(doorway(0.3))
    drone = add_drone(world, (-1.5, 0, 0), 5)
    drone.push((30, 0, 0))
    x, y, _ = track(world, drone, 2).T
    assert ((x < -0.5) | (y <= 2.1 - TALL)).all()


def test_a_wall_is_no_ceiling_and_a_roof_is():
    world = navai.World(bake(*(box((-9, y, 0), (9, y + 2, 1)) for y in (0, 2, 4)), box((12, 2.5, -9), (19, 3, 9))))
    drone = add_drone(world, (-8, 0, -1), 4)
    drone.steer((1.5, 0, 1))
    assert track(world, drone, 8)[:, 1].min() > 3.99
    drone.move_to((16, 0, -3))
    run(world, 12)
    assert drone.position == pytest.approx((16, 2, -3), abs=0.05)
    assert "under a ceiling" in str(world.explain_movement(drone))


def test_it_passes_over_walkers_but_not_through_a_giant_or_another_drone():
    for tall, hover, swerves in ((1.75, 0, False), (4, 0, True), (TALL, 3, True), (TALL, 5, False)):
        world = empty_world()
        drone, other = add_drone(world, (-6, 0, 0)), add_drone(world, (6, 0, 0), hover)
        other.height = tall
        drone.move_to((6, 0, 0))
        other.move_to((-6, 0, 0))
        places = track(world, world.agents, 9)[..., ::2]
        nearest = np.linalg.norm(places[:, 0] - places[:, 1], axis=1).min()
        assert nearest > 0.75 if swerves else nearest < 0.1
        assert (world.agents.move_status == MoveStatus.ARRIVED).all()


def test_it_does_not_land_on_anyone():
    world = empty_world()
    drone, walker = add_drone(world, (0, 0, 0)), world.spawn((0.1, 0, 0))
    drone.hover_height = 0
    for ours, theirs in track(world, world.agents, 6):
        assert ours[1] >= walker.height or np.hypot(*(ours - theirs)[::2]) > 0.6
    assert drone.altitude == 0


def test_routes_work_from_the_ground():
    mesh = navai.bake(
        level(floor(-20, -5, 0, 5), ramp(0, -5, 8, 5, 0, 3), floor(8, -5, 14, 5, 3), floor(17, -5, 25, 5))
    )
    mesh.add_link((13, 3, 0), (18, 0, 0))
    world = navai.World(mesh)
    drone, dog = add_drone(world, (-10, 0, 0), 10), world.spawn((-14, 0, 2))
    drone.move_to((22, 10, 0))
    dog.follow(drone)
    heights = track(world, drone, 25)[:, 1]
    assert np.abs(np.diff(heights)).max() <= 2 * STEP + 1e-4
    assert heights.max() > 12.9
    assert drone.position == pytest.approx((22, 10, 0), abs=0.05)
    assert drone.move_status == dog.move_status == MoveStatus.ARRIVED
    mesh.add_box_obstacle((22, 0.5, 0), (1, 1, 1))
    run(world, 1)
    assert np.hypot(*(drone.position - (22, 0, 0))[::2]) > 0.8
    assert drone.position[1] == pytest.approx(10, abs=0.01)


def test_it_takes_a_link_through_a_window():
    sides = [box((-0.1, 0, z), (0.1, 8, 20 * z)) for z in (-1, 1)]
    mesh = bake(*sides, box((-0.1, 0, -1), (0.1, 1, 1)), box((-0.1, 2, -1), (0.1, 8, 1)))
    mesh.add_link((-1, 0, 0), (1, 0, 0))
    for height in (0.3, 5):
        world = navai.World(mesh)
        drone = add_drone(world, (-4, 0, 0), height)
        drone.move_to((4, 0, 0))
        x, y, _ = track(world, drone, 9).T
        assert 1 <= y[np.abs(x) < 0.3].min() <= y[np.abs(x) < 0.3].max() <= 2 - TALL
        assert drone.position == pytest.approx((4, height, 0), abs=0.05)


def test_a_small_size_flies_through_a_small_hole():
    walls = (
        box((-0.5, 0, -20), (0.5, 6, -0.5)),
        box((-0.5, 0, 0.5), (0.5, 6, 20)),
        box((-0.5, 0.7, -0.5), (0.5, 6, 0.5)),
    )
    mesh = navai.bake(level(floor(-6, -6, 6, 6), *walls), sizes={"bat": {"agent_radius": 0.2, "agent_height": 0.5}})
    world = navai.World(mesh)
    bat = add_drone(world, (-4, 0, 2), size="bat")
    bat.move_to((4, 0, 2))
    x, y, _ = track(world, bat, 10).T
    assert y[np.abs(x) < 0.7].max() <= 0.7 - TALL
    assert bat.move_status == MoveStatus.ARRIVED


def test_tasks_and_hazards_work_from_the_ground():
    world = navai.World(bake())
    leader, *others = (add_drone(world, (x, 0, -10), 8) for x in (0, 2, 4, 6, 8, 10))
    others[0].follow(leader, distance=(1.5, 3))
    world.agents[2:4].move_in_formation((-10, 0, -10))
    others[3].flee(leader, 15)
    others[4].patrol([(10, 0, -10), (10, 0, -15)])
    leader.move_to((0, 0, 5))
    run(world, 14)
    assert others[0].distance_to(leader) <= 3
    assert (world.agents[2:4].distance_to((-10, 8, -10)) < 2).all()
    assert others[3].distance_to(leader) >= 15
    assert world.agents.altitude == pytest.approx(8, abs=0.01)
    world.add_hazard(navai.Volume.box((0, 0.5, 5), (2, 1, 2)))
    assert leader.in_hazard


def test_it_keeps_its_place_when_a_bridge_goes_and_is_put_under_a_new_roof():
    mesh = bake(Bridge=box((-3, 2, -3), (3, 2.3, 3)))
    world = navai.World(mesh)
    drone = add_drone(world, (0, 2.3, 0))
    mesh.remove_geometry("Bridge")
    assert len(world.step(STEP).of(EventKind.DISPLACED)) == 1
    heights = track(world, drone, 4)[:, 1]
    assert heights[[0, -1]] == pytest.approx([5.3, 3], abs=0.15)
    mesh.add_geometry(level(box((-3, 2.4, -3), (3, 2.6, 3))))
    assert track(world, drone, 1)[:, 1].max() <= 2.4 - TALL


def test_it_is_shot_where_it_is_and_falls():
    world = empty_world()
    drone = add_drone(world, (0, 0, 0), 4.9)
    assert list(world.raycasts([(-5, 1, 0), (-5, 5.1, 0)], (1, 0, 0), 10).hit) == [False, True]
    drone.health = 0
    assert run_until(world, lambda: drone.altitude == 0, 2) == pytest.approx(1, abs=0.05)
    assert drone.position == pytest.approx((0, 0, 0), abs=1e-4)


@pytest.mark.parametrize("height", [0, 0.5])
def test_it_has_no_footsteps(height):
    world = empty_world()
    listener = world.spawn((0, 0, 0), Watcher(), facing=(1, 0, 0))
    runner = add_drone(world, (-4, 0, -3), height, team="player")
    runner.stance = navai.Stance.RUN
    runner.move_to((-4, 0, 3))
    run(world, 2)
    assert (listener.awareness > 0) == (height == 0)


@pytest.mark.parametrize("behaviour", [Guard, Shooter, Zombie])
def test_stock_behaviours_fight_from_the_air(behaviour):
    world = empty_world()
    add_drone(world, (0, 0, 0), 5, behaviour=behaviour(), facing=(1, 0, 0))
    player = add_player(world, (6, 0, 0))
    run_until(world, lambda: player.health < 100, 15)


@pytest.mark.parametrize(
    ("behaviour", "height", "hurt"), [(Shooter, 6, True), (Guard, 3, True), (Zombie, 1.9, True), (Zombie, 5, False)]
)
def test_stock_behaviours_fight_what_hovers(behaviour, height, hurt):
    world = empty_world()
    fighter = world.spawn((0, 0, 0), behaviour(), facing=(1, 0, 0))
    drone = add_drone(world, (8, 0, 0), height, team="player")
    run(world, 10)
    assert (drone.health < 100) == hurt
    assert fighter.move_status != MoveStatus.UNREACHABLE


def test_walkers_look_for_it_on_the_ground_beneath():
    world = empty_world()
    watcher, drone = world.spawn((0, 0, 0), Watcher()), add_player(world, (-12, 9, 0))
    drone.hover_height = 1
    watcher.notice(drone, awareness=0.5)
    watcher.investigate()
    events = run(world, 8)
    assert not any(event.kind == EventKind.UNREACHABLE for _, event in events)
    assert drone.ground_position == pytest.approx((-12, 0, 0), abs=1e-4)
    assert watcher.position[0] < -9


def test_the_overlay_shows_its_ground():
    world = empty_world()
    add_drone(world, (0, 0, 0))
    overlay = Overlay(world, layers=["altitudes"])
    assert np.ptp(overlay.draw()["altitudes"].lines[..., 1]) == pytest.approx(3, abs=0.1)


def test_it_is_saved_and_replayed(tmp_path):
    world = navai.World(doorway(0.3))
    bats = world.spawn_many([(-6, 0, z) for z in range(-3, 4)])
    bats.height, bats.hover_height = TALL, 3
    run(world, 1)

    def play():
        bats.move_to((6, 0, 0))
        bats[0].hover_height, bats[1].health = 6, 0
        run(world, 4)

    rewinds_and_replays(world, play, tmp_path)


def test_a_guard_that_hovers_beyond_its_range_comes_down_to_fire():
    world = navai.World(navai.bake(level(floor(0, 0, 30, 30))))
    guard, victim = world.spawn((5, 0, 5), Guard()), world.spawn((15, 0, 5), team="other")
    guard.hover_height = 9
    world.step(6)
    guard.notice(victim, awareness=1)
    world.step(15)
    assert victim.health < 100


def test_it_can_be_teleported_into_the_air_straight_after_an_edit():
    world = navai.World(navai.bake(level(floor(0, 0, 30, 30))))
    drone = world.spawn((5, 0, 5))
    drone.hover_height = 6
    world.mesh.add_box_obstacle((20, 1, 20), (1, 2, 1))
    drone.teleport((9, 6, 5))
    assert drone.position == pytest.approx([9, 6, 5], abs=0.01)
