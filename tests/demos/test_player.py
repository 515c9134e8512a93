import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import navai
from tests.scenes import box, flipped, floor, level, quad, ramp, stairs

pytest.importorskip("rapier3d")

from navai.demos.kit.player import STEALTH, Button, Controls, Player, PlayerEvent, PlayerSettings
from navai.integrations.rapier import Physics

DT = 1 / 60
EAST = -90
NONE, JUMP, CROUCH, SPRINT = Button.NONE, Button.JUMP, Button.CROUCH, Button.SPRINT


def physics_on(*parts):
    """The level is its own navmesh here, which saves a bake: the player does not use one."""
    return Physics(navai.World(navai.NavMesh.from_level(level(floor(-8, -8, 60, 8), *parts)), threads=1))


def player_on(*parts, at=(0, 0, 0), **options):
    return Player(physics_on(*parts), at, EAST, **options)


def play(player, steps, forward=0.0, held=NONE, **axes):
    """The events of some steps."""
    return [event for _ in range(steps) for event in player.step(Controls(forward, held=held, **axes), DT)]


def trace(player, steps, read, forward=0.0, held=NONE):
    """What `read` gives after each of some steps."""
    return np.array([(play(player, 1, forward, held), read(player))[1] for _ in range(steps)])


def height(player):
    return player.feet[1]


def slope(degrees, x0=1, x1=4):
    return ramp(x0, -3, x1, 3, 0, (x1 - x0) * math.tan(math.radians(degrees)))


@pytest.mark.parametrize(
    ("forward", "right", "held", "speed", "stance"),
    [
        (1, 0, NONE, 5, "WALK"),
        (1, 1, NONE, 5, "WALK"),
        (0.5, 0, NONE, 2.5, "WALK"),
        (1, 0, SPRINT, 7.5, "RUN"),
        (-1, 0, SPRINT, 5, "WALK"),
        (1, 0, CROUCH | SPRINT, 2, "CROUCH"),
    ],
)
def test_speed_and_stance_follow_the_stick_and_the_buttons(forward, right, held, speed, stance):
    physics = physics_on()
    agent = physics.world.spawn((0, 0, 0), external=True)
    player = Player(physics, (0, 0, 0), EAST, agent=agent)
    play(player, 25, forward, held, right=right)
    start = player.feet
    play(player, 6, forward, held, right=right)
    assert (player.feet - start) * 10 == pytest.approx(
        np.array([forward, 0, right]) * speed / math.hypot(forward, right), abs=0.03
    )
    assert agent.stance == navai.Stance[stance]
    assert (*agent.position, *agent.facing) == pytest.approx((*player.feet, 1, 0, 0), abs=1e-4)


def test_a_thief_is_slower_and_slower_still_with_a_bag():
    player = player_on(settings=PlayerSettings(**STEALTH))
    play(player, 15, 1)
    assert player.speed == pytest.approx(3)
    player.burden = 0.6
    play(player, 15, 1)
    assert player.speed == pytest.approx(1.8)


def test_it_stops_more_quickly_than_it_starts():
    player = player_on()
    starting = (trace(player, 15, lambda p: p.speed, 1) < 4.999).sum()
    stopping = (trace(player, 15, lambda p: p.speed) > 0).sum()
    assert 0 < stopping < starting < 15


def test_aiming_and_steering_lead_where_they_are_asked_and_pitch_stops_at_89():
    player, point = player_on(), np.array([-3, 4, 2])
    turn, tilt = player.aim(point)
    play(player, 1, turn=turn, tilt=tilt)
    assert player.eye + player.forward * np.linalg.norm(point - player.eye) == pytest.approx(point, abs=1e-3)
    forward, right = player.steer((3, 9, -4))
    play(player, 12, forward, right=right, tilt=30)
    assert player.velocity == pytest.approx((3, 0, -4))
    assert player.pitch == 89


@pytest.mark.parametrize("push", [0.2, 1])
@pytest.mark.parametrize(("rise", "climbed"), [(0.05, True), (0.2, True), (0.4, True), (0.5, False)])
def test_a_step_is_climbed_at_any_speed_unless_it_is_too_high(rise, climbed, push):
    player = player_on(box((0.5, 0, -2), (9, rise, 2)))
    play(player, 50, push)
    assert height(player) == pytest.approx(rise * climbed, abs=0.01)


@pytest.mark.parametrize(("degrees", "climbed"), [(20, True), (45, True), (50, False), (55, False), (75, False)])
def test_a_steep_slope_can_be_neither_walked_nor_hopped_up(degrees, climbed):
    player = player_on(slope(degrees, 1, 9))
    play(player, 30, 1)
    assert (height(player) > 0.3) == climbed
    heights = [trace(player, 20, height, 1, held) for held in (JUMP, NONE) * 2]
    assert (np.max(heights) > 1.2) == climbed


def test_it_does_not_creep_down_a_slope():
    player = player_on(slope(40), at=(2, math.tan(math.radians(40)), 0))
    play(player, 5)
    start = player.feet
    play(player, 30)
    assert player.grounded
    assert player.feet == pytest.approx(start, abs=1e-3)


def test_stairs_are_taken_at_full_speed_without_leaving_them_and_the_view_is_smoother_than_the_feet():
    player = player_on(stairs(1, -2, 4, 2, 0, 1.5, 5), stairs(7, -2, 4, 2, 0, 1.5, 5), settings=PlayerSettings(bob=0))
    feet, view, grounded = trace(player, 105, lambda p: (height(p), p.view().position[1], p.grounded), 1).T
    assert grounded.all()
    assert feet.max() == pytest.approx(1.5, abs=0.01)
    assert player.feet[0] > 0.95 * 5 * 105 * DT
    assert np.abs(np.diff(view)).max() < 0.5 * np.abs(np.diff(feet)).max()


def test_it_runs_along_a_wall_and_comes_to_rest_in_a_sharp_corner():
    player = player_on(box((-5, 0, 0.5), (9, 3, 1)), quad((5, 0, 0.5), (0, 0, -2), (0, 3, -2), (5, 3, 0.5)))
    play(player, 20, 1, right=1)
    assert player.velocity == pytest.approx((5 / 2**0.5, 0, 0), abs=0.3)
    play(player, 50, 1)
    assert np.ptp(trace(player, 20, lambda p: p.feet, 1), axis=0).max() < 0.005
    assert player.speed < 0.1


def test_it_crouches_smoothly_and_cannot_stand_under_a_low_ceiling():
    player = player_on(box((1, 1.2, -2), (2, 3, 2)))
    play(player, 30, 1)
    assert player.feet[0] < 0.7
    eyes = trace(player, 20, lambda p: p.eye[1], held=CROUCH)
    assert eyes[-1] == pytest.approx(0.95, abs=0.01)
    assert -0.25 < np.diff([1.65, *eyes]).min() < 0
    play(player, 28, 1, CROUCH)
    play(player, 20)
    assert player.stance == navai.Stance.CROUCH
    assert player.eye[1] < 1.11
    play(player, 45, 1)
    assert player.eye[1] == pytest.approx(1.65, abs=0.01)


def test_a_held_jump_reaches_its_height_once_a_tap_falls_short_and_a_ceiling_ends_it():
    player = player_on(box((3, 2.1, -2), (6, 3, 2)))
    heights = trace(player, 50, height, held=JUMP)
    assert heights.max() == pytest.approx(1, abs=0.01)
    assert heights[-8:] == pytest.approx(0, abs=0.01)
    play(player, 1)
    play(player, 2, held=JUMP)
    assert 0.2 < trace(player, 30, height).max() < 0.5
    player.teleport((4, 0, 0))
    heights = trace(player, 20, height, held=JUMP)
    assert heights.max() == pytest.approx(0.33, abs=0.02)
    assert player.grounded


@pytest.mark.parametrize(("late", "fires"), [(0, True), (5, True), (7, False)])
def test_a_jump_still_fires_for_100_ms_after_a_ledge(late, fires):
    player = player_on(box((-1, 0, -2), (1, 4, 2)), at=(0, 4, 0))
    while player.grounded:
        play(player, 1, 1)
    play(player, late, 1)
    assert (PlayerEvent.JUMP in play(player, 1, 1, JUMP)) == fires
    assert PlayerEvent.JUMP not in play(player, 1, 1) + play(player, 1, 1, JUMP)


@pytest.mark.parametrize(("early", "fires"), [(1, True), (4, True), (6, False)])
def test_a_jump_is_remembered_for_80_ms_before_landing(early, fires):
    player = player_on(at=(0, 1, 0))
    falling = 1 + trace(player, 25, lambda p: p.grounded).argmax()
    player.teleport((0, 1, 0))
    play(player, falling - early)
    assert (PlayerEvent.JUMP in play(player, 12, held=JUMP)) == fires


@pytest.mark.parametrize("beyond", [floor(2.5, -3, 9, 3, 0.9), ramp(2.5, -3, 3.5, 3, 0.9, 0), floor(20, 0, 21, 1, 1)])
def test_no_jump_is_lost_at_the_foot_or_the_top_of_a_ramp(beyond):
    player = player_on(ramp(1, -3, 2.5, 3, 0, 0.9), beyond)
    for wait in range(8, 31):
        player.teleport((0, 0, 0))
        play(player, wait, 1, SPRINT)
        start = height(player)
        assert PlayerEvent.JUMP in play(player, 4, 1, SPRINT | JUMP)
        assert height(player) > start + 0.35


def test_footsteps_fall_when_the_head_is_lowest_and_never_in_the_air():
    player = player_on()
    play(player, 30, 1)
    steps = np.array([(PlayerEvent.FOOTSTEP in play(player, 1, 1), player.view().position[1]) for _ in range(70)])
    assert steps[:, 0].sum() == 3
    assert steps[steps[:, 0] == 1, 1] == pytest.approx(1.65 - 0.035, abs=0.004)
    assert steps[:, 1].max() == pytest.approx(1.65, abs=0.004)
    assert play(player, 35, 1, JUMP) == [PlayerEvent.JUMP]


def test_the_view_dips_on_landing_widens_in_a_sprint_and_is_interpolated():
    player = player_on(at=(0, 2.5, 0))
    assert play(player, 31) == [PlayerEvent.LAND]
    assert player.landing_speed == pytest.approx(10, abs=0.4)
    dips = 1.65 - trace(player, 50, lambda p: p.view().position[1])
    assert (dips.max(), dips[-1]) == pytest.approx((0.2, 0), abs=0.015)
    play(player, 45, 1, SPRINT)
    assert player.view().fov == pytest.approx(player.settings.fov + 7, abs=0.1)
    assert player.view(0.75).position[0] - player.view(0.25).position[0] == pytest.approx(7.5 * DT / 2, abs=1e-3)


@pytest.fixture(scope="module")
def cell():
    """Walls of no thickness, with a ramp, a step and a low shelf inside."""
    furniture = slope(35, 0.5, 2.5), box((-2, 0, -2), (-1, 0.3, 0)), box((-2, 1.2, 1), (0, 1.3, 2))
    return physics_on(flipped(box((-2, 0, -2), (2, 2.6, 2))), *furniture)


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.sampled_from([1 / 144, DT, 0.1]))
def test_nothing_gets_it_out_of_a_cell_of_thin_walls(cell, seed, dt):
    random = np.random.default_rng(seed)
    player = Player(cell, (0, 0, 0), settings=PlayerSettings(walk_speed=20, acceleration=500, jump_height=5))
    for _ in range(20):
        controls = Controls(*random.uniform(-1, 1, 2), random.uniform(-20, 20), held=Button(int(random.integers(4))))
        for _ in range(4):
            player.step(controls, dt)
            assert np.abs(player.feet[::2]).max() < 1.71
            assert height(player) > -0.03
            assert player.eye[1] < 2.51


def test_falling_off_the_level_is_reported_and_teleporting_forgets_the_fall():
    player = player_on(at=(-20, -19, 0))
    assert not player.fell
    play(player, 30, held=JUMP)
    assert player.fell
    player.teleport((1, -0.1, 2), yaw=0)
    assert play(player, 5) == []
    assert player.view(0).position == pytest.approx((1, 1.65, 2), abs=0.01)


def test_bad_input_is_refused_and_changes_nothing():
    player = player_on()
    for controls, dt in ((Controls(turn=math.nan), DT), (Controls(1), 0), (Controls(1), 5)):
        with pytest.raises(navai.ArgumentError):
            player.step(controls, dt)
    with pytest.raises(navai.ArgumentError, match="burden"):
        player.burden = -1
    assert player.yaw == EAST


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "climb", "bottom", "top"),
    [("zdm2.glb", 0.4, (-16, -7.2, -7.2), (-9.4, -1.2, -0.2)), ("proto_level.glb", 0.6, (-22, 0, 2), (-13.4, 8, 15.2))],
)
def test_it_follows_a_path_up_the_stairs_of_a_real_level(corpus, name, climb, bottom, top):
    mesh = navai.bake(corpus / "levels" / name, max_climb=climb, threads=1)
    path = mesh.find_path(bottom, top)
    player = Player(Physics(navai.World(mesh)), path.points[0])
    for corner in path.points[1:]:
        for _ in range(int(np.linalg.norm(corner - player.feet) / 4 / DT) + 20):
            if np.linalg.norm((corner - player.feet)[::2]) < 0.1:
                break
            player.step(Controls(*player.steer(corner - player.feet)), DT)
    assert path.complete
    # The capsule may rest on the edge of the next step.
    assert player.feet == pytest.approx(path.points[-1], abs=climb)
