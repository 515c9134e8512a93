import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("rapier3d")

import navai
from navai.demos.kit.player import MOVEMENT_KIT, Button, Controls, Player, PlayerEvent
from tests.demos.test_player import CROUCH, DT, EAST, JUMP, NONE, SPRINT, height, physics_on, play, player_on, trace
from tests.scenes import box, flipped, ramp, stairs

SLIDE, MANTLE = PlayerEvent.SLIDE, PlayerEvent.MANTLE


def athlete(*parts, at=(0, 0, 0)):
    return player_on(*parts, at=at, moves=MOVEMENT_KIT)


def sliding(*parts, at=(0, 0, 0)):
    player = athlete(*parts, at=at)
    play(player, 15, 1, SPRINT)
    assert SLIDE in play(player, 1, 1, SPRINT | CROUCH)
    return player


def speed(player):
    return player.speed


def test_no_move_works_unless_it_is_switched_on():
    player = player_on(box((4, 0, -2), (6, 2, 2)))
    events = play(player, 15, 1, SPRINT) + play(player, 10, 1, SPRINT | CROUCH) + play(player, 60, 1, JUMP)
    assert not {SLIDE, MANTLE} & set(events)
    assert player.feet[0] < 4


def test_a_slide_needs_a_sprint():
    player = athlete()
    assert SLIDE not in play(player, 15, 1) + play(player, 15, 1, CROUCH | SPRINT)


def test_a_slide_keeps_its_direction_slows_and_ends_on_time():
    player = sliding()
    play(player, 30, -1, CROUCH, right=1, turn=2)
    assert player.velocity == pytest.approx((10.5 - 6 * 31 * DT, 0, 0), abs=0.01)
    assert player.stance == navai.Stance.CROUCH
    speeds = trace(player, 35, speed, held=CROUCH)
    assert speeds[22] > 5
    assert speeds[-1] == 0


def test_a_slide_has_a_cooldown_and_a_press_during_it_is_forgotten():
    player = sliding()
    play(player, 20, 1, SPRINT)
    assert SLIDE not in play(player, 1, 1, SPRINT | CROUCH) + play(player, 30, 1, SPRINT)
    assert SLIDE in play(player, 1, 1, SPRINT | CROUCH)


def test_a_slide_is_faster_downhill_even_across_a_gap_in_the_ground_and_slower_uphill():
    def speed_after(*parts, at):
        return trace(sliding(*parts, at=at), 30, speed, held=CROUCH)[-1]

    hill = speed_after(ramp(-1, -3, 19, 3, 8, 0), at=(0, 7.6, 0))
    broken = speed_after(ramp(-1, -3, 3, 3, 9, 7.4), ramp(3, -3, 19, 3, 7.4 - 0.7, 0.3), at=(0, 8.6, 0))
    assert hill == pytest.approx(10.5 + (20 * np.sin(np.arctan(0.4)) - 6) * 31 * DT, abs=0.05)
    assert broken > speed_after(at=(0, 0, 0)) + 2
    assert speed_after(ramp(-1, -3, 19, 3, 0, 4), at=(0, 0.2, 0)) < 6


@pytest.mark.parametrize("turn", [-2, 2])
def test_the_view_leans_to_the_side_that_the_slide_is_on(turn):
    player = sliding()
    play(player, 30, held=CROUCH, turn=turn)
    # Looking to the left puts the motion on the right, and a camera's roll is positive to the left.
    assert player.view().roll == pytest.approx(-5 * np.sign(turn), abs=0.3)
    play(player, 45)
    assert player.roll == pytest.approx(0, abs=0.02)


def test_a_chain_has_one_boost_and_two_more_slides_each_slower():
    player, boosts, slides = sliding(), [], []
    for _ in range(3):
        before = player.speed
        assert PlayerEvent.JUMP in play(player, 1, 1, SPRINT | CROUCH | JUMP)
        boosts.append(player.speed / before)
        while not player.grounded:
            play(player, 1, 1, SPRINT)
        if SLIDE in play(player, 1, 1, SPRINT | CROUCH):
            slides.append(player.speed + 6 * DT)
    assert boosts == pytest.approx([1.3, 1, 1], abs=0.03)
    assert slides == pytest.approx([10.5 * 0.85, 10.5 * 0.85**2])


def test_speed_outlasts_a_landing_by_150_ms():
    player = sliding()
    play(player, 1, 1, CROUCH | JUMP)
    while not player.grounded:
        play(player, 1, 1)
    speeds = trace(player, 20, speed, 1)
    assert speeds[8] > 12
    assert speeds[11] < 11
    assert speeds[-1] == pytest.approx(5)
    assert SLIDE not in play(player, 5, 1, CROUCH)


@pytest.mark.parametrize(("rise", "climbs"), [(0.7, False), (0.8, True), (1.7, True), (2.6, True), (2.7, False)])
@pytest.mark.parametrize("base", [0, 3])
def test_a_ledge_is_mantled_from_08_to_26_m_above_the_feet(rise, climbs, base):
    player = athlete(box((-2, -1, -2), (5, base, 2)), box((0.6, 0, -2), (5, base + rise, 2)), at=(0, base, 0))
    assert play(player, 1, 1, JUMP) == [MANTLE if climbs else PlayerEvent.JUMP]
    if climbs:
        trail = trace(player, 45, lambda p: p.feet)
        assert player.grounded
        assert height(player) == pytest.approx(base + rise, abs=0.02)
        assert np.abs(np.diff(trail, 2, axis=0)).max() < 0.08


@pytest.mark.parametrize(
    ("parts", "stance"),
    [
        ([box((0.6, 1.9, -2), (5, 2, 2))], "WALK"),
        ([box((0.6, 0, -2), (0.7, 1.2, 2)), box((0.6, 0, -2), (5, 1.2, 2)), box((0.6, 2.4, -2), (5, 6, 2))], "CROUCH"),
        ([box((0.6, 0, -2), (5, 1.2, 2)), box((0.6, 1.9, -2), (5, 6, 2))], None),
        ([box((0.6, 0, -2), (5, 2.4, 2)), box((-2, 2, -2), (0.6, 2.1, 2))], None),
        ([box((0.6, 0, -2), (0.62, 6, 2)), box((0.62, 0, -2), (5, 1.5, 2))], None),
        ([box((1.2, 0, -2), (5, 1.5, 2))], None),
    ],
    ids=["floating slab", "vent", "slot", "under a roof", "behind a pane", "out of reach"],
)
def test_a_mantle_needs_reach_headroom_and_a_clear_way(parts, stance):
    player = athlete(*parts)
    assert (MANTLE in play(player, 1, 1, JUMP)) == bool(stance)
    if stance:
        play(player, 45)
        assert height(player) > 1.15
        assert player.stance == navai.Stance[stance]


def test_jumping_on_stairs_or_a_ramp_is_only_a_jump():
    for part in (stairs(0.5, -2, 6.5, 2, 0, 5, 20), ramp(0.5, -2, 6.5, 2, 0, 6)):
        player = athlete(part)
        for wait in (0, 7, 14, 16, 18):
            player.teleport((0, 0, 0))
            assert MANTLE not in play(player, wait, 1) + play(player, 20, 1, JUMP)


def test_a_jump_brings_a_higher_ledge_into_range_and_crouch_ends_the_climb_in_a_short_slide():
    player = athlete(box((0.6, 0, -2), (9, 3.2, 2)))
    assert play(player, 12, 1, JUMP) == [PlayerEvent.JUMP, MANTLE]
    assert play(player, 40, held=CROUCH) == [SLIDE]
    play(player, 30, held=CROUCH)
    assert player.speed == 0
    assert player.feet[1] == pytest.approx(3.2, abs=0.01)
    assert 2 < player.feet[0] < 3.5


@pytest.mark.parametrize("velocity", [(2, 0, 1), (0, 2, 0), (0, -2, 0), (-3, 1, 0)])
def test_a_platform_carries_the_player_even_through_a_jump_and_lets_go_when_it_stops(velocity):
    physics, centre = physics_on(), np.array([0, 4.9, 0])
    platform = physics.world.add_occluder(navai.Volume.box(centre, (2, 0.2, 2)), solid=True)
    physics.step(DT)
    player, grounded = Player(physics, (0, 5, 0), EAST, moves=MOVEMENT_KIT), []
    for step in range(100):
        play(player, 1, held=JUMP if 20 <= step < 40 else NONE)
        centre += np.multiply(velocity, DT) * (step < 85)
        platform.move_to(centre)
        physics.step(DT)
        grounded.append(player.grounded)
    assert all(grounded[:20] + grounded[75:])
    assert not any(grounded[20:50])
    assert player.feet - centre == pytest.approx((0, 0.1, 0), abs=0.06)


@pytest.fixture(scope="module")
def park():
    hills = ramp(-40, -40, 0, 40, 12, 0), ramp(20, -40, 30, 0, 0, 4), box((8, 0, 3), (12, 1.5, 9))
    return physics_on(flipped(box((-40, 0, -40), (40, 30, 40))), *hills)


@pytest.mark.slow
@settings(max_examples=8)
@given(st.integers(0, 2**32))
def test_no_input_gains_speed_without_bound_and_all_that_is_pending_expires(park, seed):
    random = np.random.default_rng(seed)
    player = Player(park, (-10, 3, 0), EAST, moves=MOVEMENT_KIT)
    play(player, 12, 1, SPRINT)
    for _ in range(25):
        held = Button(int(random.integers(4))) | SPRINT
        controls = Controls(random.choice([1, 1, 1, 0]), random.uniform(-1, 1), random.uniform(-2, 2), held=held)
        for _ in range(random.integers(1, 14)):
            player.step(controls, DT)
            assert player.speed <= 14 * 1.3 + 1e-6
    for _ in range(30):
        player.step(Controls(), 0.1)
    start = player.feet
    assert play(player, 5) == []
    assert player.feet == pytest.approx(start, abs=1e-3)
    assert (player.speed, player.crouch, round(player.roll, 3)) == (0, 0, 0)
    assert SLIDE in play(player, 15, 1, SPRINT) + play(player, 1, 1, SPRINT | CROUCH)
