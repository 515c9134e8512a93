"""Formations and companions."""

import numpy as np
import pytest

import navai
from navai.tree import Status
from tests.crowd.running import block, open_ground, run, wall_with_gaps, world_on
from tests.scenes import box, floor
from tests.world.stage import empty_world, rewinds_and_replays

SEATS = {
    "line": [(0, 0), (0, 1), (0, -1), (0, 2), (0, -2)],
    "column": [(-i, 0) for i in range(5)],
    "wedge": [(0, 0), (-1, 1), (-1, -1), (-2, 2), (-2, -2)],
    "block": [(-i, j) for i in range(2) for j in range(3)],
}


def misfit(points, shape, spacing=1.5):
    """How far the worst is from a seat of a formation that faces +X, wherever that stands."""
    seats = np.array(SEATS[shape]) * spacing
    gaps = np.linalg.norm(
        (points[:, ::2] - points[:, ::2].mean(axis=0))[:, None] - (seats - seats.mean(axis=0)), axis=2
    )
    return max(gaps.min(axis=0).max(), gaps.min(axis=1).max())


def crossings(starts, ends):
    def side(a, b, c):
        return np.sign((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0]))

    ways = list(zip(starts, ends, strict=True))
    pairs = [(*one, *other) for i, one in enumerate(ways) for other in ways[:i]]
    return sum(side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0 for a, b, c, d in pairs)


@pytest.mark.parametrize("shape", SEATS)
def test_a_squad_forms_up_keeps_its_shape_and_ends_centred_on_its_goal(shape):
    world = open_ground(30)
    squad = world.spawn_many(world.mesh.random_points(len(SEATS[shape]), seed=2, centre=(-25, 0, 0), radius=3))
    squad.max_speed = [2, 3, 2.5, 2, 4, 2][: len(squad)]
    goal = (20, 0, squad.position[:, 2].mean())
    track, _ = run(
        world,
        45,
        lambda: world.time > 1 and squad.task_done.all(),
        lambda: world.time < 9 and squad.move_in_formation(goal, shape),
    )
    assert (squad.task_status == Status.SUCCESS).all()
    assert squad.position.mean(axis=0) == pytest.approx(goal, abs=0.1)
    assert misfit(track[-1], shape) < 0.25
    assert max(misfit(points, shape) for points in track[720:1400]) < 0.45
    assert crossings(track[0], track[720] - track[720].mean(axis=0) + track[0].mean(axis=0)) <= 1
    speeds = np.linalg.norm(np.diff(track[720:1400:6], axis=0), axis=2) * 10
    assert (speeds.min() > 1.2, speeds.max() < 2.1) == (True, True)


@pytest.mark.parametrize("shape", ["line", "wedge"])
@pytest.mark.parametrize("thickness", [0.3, 8])
def test_it_narrows_for_a_gap_and_forms_again(shape, thickness):
    world = world_on(floor(-40, -10, 40, 10), *wall_with_gaps((-0.8, 0.8), thickness=thickness)[1:])
    squad = world.spawn_many(block(-15, 1, 5))
    squad.move_in_formation((34, 0, 0), shape)
    track, events = run(world, 60, lambda: squad.task_done.all())
    assert (squad.task_status == Status.SUCCESS).all()
    assert not [event for _, event in events if event.kind == navai.EventKind.STUCK]
    assert misfit(track[(track[:, :, 0].min(axis=1) > 22).argmax()], shape) < 0.6


def test_it_follows_the_hosts_leader_round_a_corner_and_back():
    world = world_on(floor(-20, -20, 20, 20), box((-20, 0, 3), (5, 3, 20)))
    leader, squad = (
        world.spawn((-10, 0, -2), external=True, facing=(1, 0, 0)),
        world.spawn_many(block(-14, 2, 2) - (0, 0, 2)),
    )
    squad.max_speed = 4
    squad.move_in_formation(leader, "wedge")
    for way, seconds in (((1.5, 0, 0), 14), ((0, 0, 1.5), 11), ((0, 0, -1.5), 14)):
        run(world, seconds, each_step=lambda way=way: setattr(leader, "position", leader.position + np.array(way) / 60))
        offsets = squad.position - leader.position
        assert np.sort(offsets @ way / 1.5) == pytest.approx([-3, -3, -1.5, -1.5], abs=0.6)
        assert np.sort(np.cross(offsets, way)[:, 1] / 1.5) == pytest.approx([-3, -1.5, 1.5, 3], abs=0.6)
    leader.health = 0
    world.step(0.5)
    assert (squad.task_status == Status.FAILURE).all()


def test_offsets_are_kept_as_given_and_a_dead_head_is_replaced():
    world, offsets = open_ground(), np.array([(0, 0, 2), (3, 0, 0), (-1, 0, -2)])
    squad = world.spawn_many(offsets + np.array([0, 0, -15]))
    squad.move_in_formation((0, 0, 12), offsets)
    world.step(4)
    squad[0].take_damage(999)
    world.step(25)
    assert squad[1:].position == pytest.approx(offsets[1:] + np.array([0, 0, 12]), abs=0.3)
    with pytest.raises(navai.ArgumentError, match="did you mean 'wedge'"):
        squad.move_in_formation((0, 0, 0), "wegde")
    with pytest.raises(navai.ArgumentError, match="an offset for each of 3 agents"):
        squad.move_in_formation((0, 0, 0), offsets[:2])


def test_a_formation_fails_if_its_goal_is_out_of_reach():
    world = world_on(*wall_with_gaps())
    squad = world.spawn_many(block(-9, 2, 2))
    squad.move_in_formation((9, 0, 0), "block")
    world.step(15)
    assert (squad.task_status == Status.FAILURE).all()


def escorted(at):
    world = open_ground(30)
    player, friend = world.spawn((0, 0, 0), external=True), world.spawn(at)
    friend.max_speed = 5
    friend.follow(player, distance=(2, 4))
    return world, player, friend


def test_a_companion_keeps_its_distance_and_stands_still_within_it():
    world, player, friend = escorted((0, 0, -12))
    world.step(4)
    track, _ = run(world, 4, each_step=lambda: setattr(player, "position", (0.2 * np.sin(3 * world.time), 0, 0)))
    assert np.ptp(track[:, 1], axis=0).max() < 0.01
    track, _ = run(world, 12, each_step=lambda: setattr(player, "position", player.position + np.array([0, 0, 2 / 60])))
    ranges = np.linalg.norm(track[:, 0] - track[:, 1], axis=1)
    assert (ranges.min() > 2, ranges.max() < 4.8, ranges[120:].max() < 4) == (True, True, True)
    assert (friend.task_name, friend.task_done) == ("follow", False)


@pytest.mark.parametrize("angle", range(0, 360, 60))
def test_a_companion_steps_out_of_its_leaders_aim(angle):
    aim = np.array([np.sin(np.radians(angle)), 0, np.cos(np.radians(angle))])
    world, player, friend = escorted(3 * aim)
    player.facing = aim
    world.step(1.5)
    assert world.raycast(player.eye_position - (0, 0.5, 0), aim, ignore=player).agent is None
    offset = friend.position
    assert offset @ aim < 0 or np.linalg.norm(np.cross(offset, aim)) > 1.2
    assert 2 <= np.linalg.norm(offset) <= 4


def test_a_companion_makes_way_when_its_leader_backs_towards_it():
    world, player, _ = escorted((0, 0, -3))
    track, _ = run(world, 6, each_step=lambda: setattr(player, "position", player.position - np.array([0, 0, 2 / 60])))
    assert np.linalg.norm(track[:, 0] - track[:, 1], axis=1).min() > 1.3


def test_it_all_rewinds_and_replays(tmp_path):
    world, player, friend = escorted((0, 0, 3))
    squad = world.spawn_many(block(-9, 2, 3))
    squad.move_in_formation((9, 0, 9), "block")
    world.step(1)

    def play():
        world.step(2)
        player.position = (5, 0, 0)
        squad[:3].move_in_formation(friend, "column", spacing=1)
        world.step(2)

    rewinds_and_replays(world, play, tmp_path)


def test_one_who_has_settled_beside_its_taken_goal_steps_on_to_it_once_it_is_free():
    world = empty_world()
    sitter, bystander, comer = world.spawn_many([(0, 0, 0), (-1, 0, 1.1), (-5, 0, 0)])
    sitter.holds_position = bystander.holds_position = True
    comer.move_to((0, 0, 0))
    world.step(6)
    assert comer.move_status == navai.MoveStatus.ARRIVED
    assert comer.distance_to((0, 0, 0)) > 0.6
    sitter.despawn()
    world.step(3)
    assert comer.distance_to((0, 0, 0)) < 0.2
