"""The stealth game's rules, played through its controls on the gallery."""

import numpy as np
import pytest

import navai
from navai.demos._stealth.demo import DEMO
from navai.demos._stealth.security import FIRST_WAVE_SECONDS, RADIO_SECONDS, WAVE_SIZE
from navai.demos.kit import STEP, Bot, Match, open_level
from navai.demos.kit.player import Button, Controls

pytestmark = pytest.mark.slow

DARK_CORNER, STREET, BEHIND_THE_WATCHMAN = (-20.8, 0, 5.2), (5, 0, 22), (-11, 0, 11)


@pytest.fixture(scope="module")
def gallery():
    return Match(DEMO, open_level(DEMO))


@pytest.fixture
def begin(gallery):
    """Starts a game in which only some of the guards and cameras are on duty."""

    def begin(seed=0, guards=(), cameras=()):
        gallery.restart(seed)
        game = gallery.game
        for number, guard in enumerate(game.security.guards):
            if number not in guards:
                guard.health = 0
        for number, camera in enumerate(game.security.cameras):
            if number not in cameras:
                camera.health = 0
        play(game, STEP)
        for fallen in game.fallen:
            fallen.evidence.remove()
            game.interaction.things.remove(fallen)
        game.fallen.clear()
        return game

    return begin


def play(game, seconds, *, at=None, until=lambda: False, each=lambda: None, **controls):
    """Hold some controls, looking at a point. Returns whether `until` came true in time."""
    for _ in range(round(seconds / STEP)):
        turn, tilt = (0, 0) if at is None else game.player.aim(at)
        game.step(Controls(turn=turn, tilt=tilt, **controls))
        each()
        if until():
            return True
    return False


def post(guard, at, facing):
    """Make a guard keep one place."""
    guard.teleport(at)
    guard.patrol([at], stops=[0], pause=600)
    guard.facing = facing


def diary(guard):
    """The states that a guard goes through, and what keeps the list."""
    states = [guard.state]
    return states, lambda: states.append(guard.state) if guard.state != states[-1] else None


def steal(game, loot):
    game.player.teleport(loot.ground)
    assert play(game, 2, at=loot.position, held=Button.INTERACT, until=lambda: game.hands.load is loot)


def test_the_gallery_is_played_as_it_is_marked(begin):
    game = begin()
    roles = [node.extras.get("role") for node in game.mesh.level.nodes]
    found = len(game.loot), len(game.security.guards), len(game.security.cameras)
    assert found == (roles.count("loot"), roles.count("guard"), roles.count("camera"))
    assert not game.layout.lamps


def test_seeds_vary_the_patrols(begin):
    starts = {begin(seed).security.guards.position.round().tobytes() for seed in range(3)}
    assert len(starts) == 3


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_reckless_thief_is_investigated_fought_and_shot(begin, seed):
    class Reckless(Bot):
        def think(self):
            self.go_to(guard.position + 6 * guard.facing if guard.state == "idle" else guard.position, within=3)

    game = begin(seed, guards=[2])
    guard, bot = game.security.guards[2], Reckless(game)
    game.player.teleport(game.mesh.nearest(guard.position + 6 * guard.facing).point)
    states, note = diary(guard)
    while game.outcome == "running" and game.time < 25:
        game.step(bot.controls())
        note()
    assert states == ["idle", "investigating", "in_combat"]
    assert (game.outcome, game.agent.health) == ("lost", 0)
    assert game.ended_at - game.security.alarm_at > 2, "there is time to answer the alarm"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_glimpse_is_looked_into_and_the_patrol_resumed(begin, seed):
    game = begin(seed, guards=[3])
    guard = game.security.guards[3]
    states, note = diary(guard)
    assert play(game, 9, until=lambda: guard.velocity @ guard.facing > 1.95)
    seen_at = guard.position + 7 * guard.facing
    game.player.teleport(seen_at)
    assert play(game, 4, each=note, until=lambda: guard.state != "idle")
    guard.behaviour.settings.agent.tracking_time = 0  # Or he would follow the teleport.
    game.player.teleport(DARK_CORNER)
    misses = []
    assert play(
        game, 20, each=lambda: (note(), misses.append(guard.distance_to(seen_at))), until=lambda: guard.state == "idle"
    )
    assert states == ["idle", "investigating", "returning", "idle"]
    assert min(misses) < 1
    assert play(game, 1, until=lambda: np.linalg.norm(guard.velocity) > 1)
    assert game.security.alarm_at is None


def test_light_and_stance_decide_how_fast_a_meter_fills(begin):
    def meter(place, guard_at, held=Button.NONE):
        game = begin(guards=[3])
        guard = game.security.guards[3]
        game.player.teleport(place)
        play(game, 0.3, held=held)
        post(guard, guard_at, np.subtract(place, guard_at))
        play(game, 0.7, held=held)
        return guard.awareness, game.light

    under_a_lamp, in_the_dark = meter((10.5, 0, 17), (24, 0, 17)), meter((21, 0, 22), (7.5, 0, 22))
    assert under_a_lamp[1] > 1.5 * in_the_dark[1]
    assert under_a_lamp[0] > 1.3 * in_the_dark[0] > 0
    assert meter((21, 0, 22), (17, 0, 22))[1] > 1.5 * in_the_dark[1], "a torch lights the thief"
    assert meter((21, 0, 22), (4, 0, 22))[0] > 0 == meter((21, 0, 22), (4, 0, 22), Button.CROUCH)[0]


def test_a_coin_draws_a_guard_away_and_can_be_picked_up(begin):
    game = begin(guards=[3])
    guard = game.security.guards[3]
    post(guard, (-8, 0, 22), (1, 0, 0))
    game.player.teleport((-24, 0, 23), yaw=-90)
    play(game, STEP, held=Button.THROW)
    (coin,) = game.purse.thrown
    assert game.purse.coins == 4
    assert play(game, 2, until=lambda: guard.state == "investigating")
    game.player.teleport(DARK_CORNER)
    assert play(game, 6, until=lambda: guard.distance_to(coin.position) < 2)
    guard.health = 0
    game.player.teleport(coin.position + (-1, 0, 0))  # noqa: RUF005
    play(game, 0.1, at=coin.position)
    play(game, STEP, at=coin.position, held=Button.INTERACT)
    assert (game.purse.coins, game.purse.thrown) == (5, [])


def take_down_the_watchman(game):
    game.player.teleport(BEHIND_THE_WATCHMAN)
    play(game, 0.1, at=game.security.guards[4].eye_position, held=Button.CROUCH)
    play(game, STEP, held=Button.CROUCH | Button.MELEE)
    play(game, STEP)


def test_a_takedown_is_silent_and_needs_a_guard_in_reach(begin):
    game = begin(guards=[2, 4])
    post(game.security.guards[2], (-6, 0, 6), (1, 0, 0))
    game.player.teleport((-11, 0, 9))
    play(game, 0.1, at=game.security.guards[4].eye_position, held=Button.MELEE)
    assert game.security.guards[4].alive
    take_down_the_watchman(game)
    play(game, 1)
    assert (game.takedowns, len(game.fallen), game.security.guards[4].alive) == (1, 1, False)
    assert game.security.guards[2].awareness == 0


@pytest.mark.parametrize("hidden", [False, True])
def test_a_body_is_called_in_unless_it_is_dragged_out_of_sight(begin, hidden):
    game = begin(guards=[2, 4])
    finder = game.security.guards[2]
    post(finder, STREET, (1, 0, 0))
    take_down_the_watchman(game)
    (body,) = game.fallen
    if hidden:
        play(game, 0.1, at=body.position, held=Button.INTERACT)
        assert game.hands.load is body
        play(game, 2.2, at=(-11, 1.6, 0), forward=1)
        play(game, STEP, held=Button.THROW)
        assert game.hands.load is None
        assert body.guard.position[2] < 9.5
    game.player.teleport(DARK_CORNER)
    post(finder, (-11, 0, 10), (0, 0, 1)) if hidden else post(finder, (-11, 0, 8), (0, 0, 1))
    assert play(game, 4 + RADIO_SECONDS, until=lambda: game.security.alarm_at is not None) != hidden


def test_silencing_a_guard_on_his_radio_stops_the_alarm(begin):
    game = begin(guards=[3])
    guard = game.security.guards[3]
    post(guard, (8, 0, 22), (-1, 0, 0))
    game.player.teleport(STREET)
    assert play(game, 3, at=guard.eye_position, until=lambda: bool(game.security.calls))
    for _ in range(6):
        play(game, 0.1, at=guard.eye_position, held=Button.FIRE)
        play(game, 0.1)
    play(game, RADIO_SECONDS)
    assert (guard.alive, game.security.alarm_at) == (False, None)


@pytest.mark.parametrize("turned_off", [False, True])
def test_a_camera_raises_the_alarm_unless_the_console_has_turned_it_off(begin, turned_off):
    game = begin(cameras=[1])
    camera, mount = game.security.cameras[1], game.layout.mounts[1]
    if turned_off:
        game.player.teleport(game.console.ground)
        assert play(game, 2.2, at=game.console.position, held=Button.INTERACT, until=lambda: not camera.alive)
    game.player.teleport(game.mesh.nearest((mount.position + 3.5 * mount.facing) * (1, 0, 1)).point)
    assert play(game, 7 if turned_off else 14, until=lambda: game.security.alarm_at is not None) != turned_off


def test_the_alarm_opens_the_doors_and_brings_reinforcements(begin):
    game = begin()
    game.player.teleport((4, 0, 8))
    game.security.raise_alarm("Testing")
    play(game, FIRST_WAVE_SECONDS - 0.5)
    assert not game.security.guards.alive.any()
    assert all(door.is_open for door in game.mesh.doors)
    assert play(game, 16, until=lambda: game.agent.health < 100)
    assert game.security.guards.alive.sum() == WAVE_SIZE


def test_a_door_opens_and_shuts(begin):
    game = begin()
    door = game.mesh.door("Service door")
    game.player.teleport((-23.5, 0, 10))
    for wanted in (True, False):
        play(game, 0.1, at=door.volume.centre, held=Button.INTERACT)
        play(game, 0.7)
        assert door.is_open == wanted


def test_a_bag_slows_the_thief_and_can_be_thrown_to_the_van(begin):
    game = begin()
    first, second = game.loot[:2]
    steal(game, first)
    game.player.teleport(second.ground)
    play(game, 2, at=second.position, held=Button.INTERACT)
    assert (game.hands.load, second.place) == (first, "wall")
    game.player.teleport(game.layout.van + np.array([6.5, 0, 0]))
    play(game, 0.5, at=game.layout.van + np.array([0, 1.8, 0]), forward=1)
    assert 1.5 < game.player.speed < 0.8 * game.player.settings.walk_speed
    play(game, STEP, held=Button.THROW)
    assert (first.place, game.player.burden) == ("ground", 1)
    assert play(game, 2, until=lambda: first.place == "van")


def test_a_bag_thrown_out_of_the_level_comes_back(begin):
    game = begin()
    steal(game, loot := game.loot[0])
    play(game, STEP, held=Button.THROW)
    loot.bag.position = (0, -4, 0)
    assert play(game, 2, until=lambda: game.mesh.nearest(loot.position).distance < 1)


@pytest.mark.parametrize(("alarm", "rating"), [(False, "Ghost"), (True, "Bruiser")])
def test_the_last_bag_wins_with_a_rating(begin, alarm, rating):
    game = begin()
    for loot in game.loot:
        assert game.outcome == "running"
        steal(game, loot)
        if alarm and loot is game.loot[-1]:
            game.security.raise_alarm("Testing")
        game.player.teleport(game.layout.van)
        play(game, 2 * STEP)
    assert (game.outcome, game.figures()["rating"], game.figures()["haul"]) == ("won", rating, 1_900_000)


def test_a_mark_that_is_not_a_number_is_refused():
    floor = [(-9, 0, -9), (9, 0, -9), (9, 0, 9), (-9, 0, 9)]
    nodes = [navai.Node("Floor"), navai.Node("Vase", extras={"role": "loot", "value": "priceless"})]
    with pytest.raises(navai.LevelError, match=r"Vase.*value.*priceless"):
        Match(DEMO, navai.bake(navai.Level(floor, [(0, 2, 1), (0, 3, 2)], nodes=nodes)))
