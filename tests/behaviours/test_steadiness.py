"""Small scenes in which an agent could dither or shake."""

import numpy as np
import pytest

import navai
from navai import Stance
from navai.behaviours import Guard, Shooter, Zombie
from scripts import soak
from tests.scenes import box, floor, level
from tests.world.stage import STEP, add_player, bake, empty_world, run, run_until


def film(world, seconds, each_step=lambda: None):
    agents = world.agents
    camera = soak.Camera(world.mesh, ["agent"] * len(agents))
    for _ in range(round(seconds / STEP)):
        each_step()
        camera.shoot(agents, world.step(STEP))
    return camera.film()


def flags(world, seconds, each_step=lambda: None):
    return [str(flag) for flag in soak.judge(film(world, seconds, each_step))]


def tough_player(world, at):
    player = add_player(world, at)
    player.health = 1e6
    return player


def test_a_guard_does_not_turn_back_to_an_enemy_that_flickers_into_view():
    world = empty_world()
    near, _ = tough_player(world, (0.3, 0, 2)), tough_player(world, (-0.6, 0, 4))
    world.spawn((0, 0, 0), Guard())
    run(world, 3)

    def flicker():
        near.visibility = int(world.time * 2) % 2

    assert flags(world, 8, flicker) == []


@pytest.mark.slow
def test_zombies_that_jostle_after_a_player_keep_their_heads_still():
    world = empty_world()
    player = tough_player(world, (0, 0, 0))
    world.spawn_many([(x, 0, z) for x in (-2, -3, -4) for z in (-1, 0, 1)], Zombie())

    def creep():
        player.position = (0.7 * world.time, 0, 0)

    assert [what for *_, what in soak.shaking(film(world, 15, creep)) if "head" in what] == []


def test_one_who_stands_does_not_step_aside_for_its_own_follower():
    world = empty_world()
    leader, follower = world.spawn((0, 0, 0)), world.spawn((-6, 0, 0.1))
    leader.max_speed = follower.max_speed = 4.5
    follower.follow(leader)
    assert np.abs(film(world, 4).position[:, 0, 2]).max() < 0.02


def test_a_follower_does_not_overshoot_along_a_wall_that_its_leader_is_behind():
    world = navai.World(bake(box((-21, 0, 1), (21, 3, 1.2))))
    player, follower = add_player(world, (-8, 0, 3)), world.spawn((-8, 0, 0.5))
    follower.follow(player)

    def walk():
        player.position = (world.time - 8, 0, 3)

    seen = film(world, 8, walk)
    assert np.diff(seen.position[30:, 1, 0]).min() > -0.005
    assert seen.facing[30:, 1, 2].min() > 0.8


def test_a_shooter_does_not_bob_behind_cover_from_one_that_it_cannot_walk_to():
    world = navai.World(
        navai.bake(level(floor(-10, -10, 10, 0), floor(-10, 3, 10, 12), box((-2, 0, -3), (2, 1.25, -2.5))))
    )
    tough_player(world, (0, 0, 8))
    world.spawn((0, 0, -4), Shooter()).take_damage(5)
    assert flags(world, 20) == []


def test_a_shooter_keeps_its_shot_when_the_way_to_its_enemy_leads_out_of_sight():
    fence, wall = box((-2, 0, 0), (21, 1, 0.3)), box((-15, 0, 0), (-2, 3, 0.3))
    world = navai.World(bake(fence, wall))
    tough_player(world, (0, 0, 14))
    world.spawn((0, 0, -1), Shooter(flank_chance=0))
    assert flags(world, 12) == []


def test_a_shooter_does_not_back_out_of_sight():
    world = navai.World(bake(box((-10, 0, -3), (10, 3, -2.5)), box((-8, 0, 0), (-0.5, 3, 0.3))))
    player = tough_player(world, (2, 0, 4))
    shooter = world.spawn((0, 0, -2), Shooter(flank_chance=0), facing=(0.3, 0, 1))
    for _ in range(round(6 / STEP)):
        world.step(STEP)
        assert shooter.can_shoot(player)


def test_a_shooter_that_is_flushed_out_fights_before_it_hides_again():
    world = navai.World(bake(box((-1.5, 0, -1), (1.5, 3, 1))))
    steady = Shooter(hide_time=60, flank_chance=0)  # A flank would take it out of reach of the only cover.
    player, shooter = tough_player(world, (0, 0, -9)), world.spawn((4, 0, 2), steady)
    shooter.take_damage(20)
    run_until(world, lambda: shooter.stance == Stance.CROUCH, 5)
    player.position = (0, 0, 9)
    run(world, 0.3)
    assert run_until(world, lambda: shooter.stance == Stance.CROUCH, 12) > 3.5


@pytest.mark.slow
def test_a_shooter_keeps_to_a_spot_whose_way_leads_away_from_it():
    mesh = soak.bake("courtyard.glb")
    for door in mesh.doors:
        door.is_open = True
    world = navai.World(mesh)
    tough_player(world, (-14.37, 0, 9.24))
    world.spawn((9.6, 0, 2.5), Shooter(flank_chance=0))
    assert flags(world, 12) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "place"), [("proto_level.glb", (1.4, 1, 10.4)), ("undulating.obj", (5043, -3, 5025.6))]
)
def test_feet_are_on_the_ground_where_recasts_heights_are_far_out(corpus, name, place):
    mesh = soak.bake(name)
    points = mesh.random_points(2000, centre=place, radius=3)
    reach = 2 * mesh.settings.max_climb
    assert mesh.level.raycasts(points + soak.UP * reach / 2, -soak.UP, reach).hit.mean() > 0.999


def test_a_shooter_on_a_link_can_be_too_near_to_its_enemy():
    mesh = navai.bake(level(floor(-10, -10, 10, 0), floor(-10, 10, 10, 20), box((-8, 0, 16), (8, 3, 17))))
    mesh.add_link((0, 0, -1), (0, 0, 11))
    world = navai.World(mesh)
    shooter = world.spawn((0, 0, -2), Shooter(flank_chance=0))
    player = tough_player(world, (0, 0, 19))
    run_until(world, lambda: shooter.on_link and shooter.position[2] > 4, 10)
    player.position = (0, 0, 11)
    run_until(world, lambda: not shooter.on_link, 10)


def test_a_shooter_does_not_bob_as_its_enemies_fall_and_others_come():
    world = navai.World(bake(box((-1.5, 0, -1), (1.5, 3, 1))))
    player, shooter = tough_player(world, (0, 0, -9)), world.spawn((0, 0, 2), Shooter(flank_chance=0))
    shooter.take_damage(20)

    def come_and_go():
        player.team = "player" if world.time % 1.6 < 1 else "npc"

    seen = film(world, 9, come_and_go)
    assert (seen.stance[:, 1] == Stance.CROUCH).any()
    assert [what for _, _, what in soak.dithering(seen) if "stances" in what] == []


@pytest.mark.parametrize("start", [(-2, 0, -3), (-1.5, 0, -2), (-2, 0, 2.5)])
def test_one_that_follows_somebody_out_of_reach_stands_still_in_the_nearest_corner(start):
    blunt_corner = np.array([[(0, 0, 0), (-4, 0, -10), (-4, 0, 10)]], float)
    world = navai.World(navai.bake(level(blunt_corner, floor(12, -10, 20, 10))))
    player, follower = add_player(world, (14, 0, -3)), world.spawn(start)
    follower.follow(player)
    places = []
    for _ in range(round(6 / STEP)):
        player.position = (14, 0, world.time - 3)
        world.step(STEP)
        places.append(follower.position)
    assert np.ptp(places[len(places) // 2 :], axis=0).max() < 0.01
