"""The stealth game's rules, played through its controls on the gallery."""

import numpy as np
import pytest

import navai
from navai.demos._stealth.demo import DEMO
from navai.demos._stealth.fallen import PAGER_SECONDS
from navai.demos._stealth.game import LEAVING_SECONDS, Heist
from navai.demos._stealth.locks import DRILL_SECONDS
from navai.demos._stealth.police import FIRST_SQUAD_SECONDS, SQUAD_SIZE
from navai.demos._stealth.security import RADIO_SECONDS
from navai.demos.kit import STEP, Bot, Match, Scene
from navai.demos.kit.player import Button, Controls
from navai.scenario import Scenario

pytestmark = pytest.mark.slow

DARK_CORNER, STREET, BEHIND_THE_WATCHMAN = (-20.8, 0, 5.2), (5, 0, 22), (-11, 0, 11)


@pytest.fixture(scope="module")
def gallery():
    return Match(DEMO)


@pytest.fixture
def begin(gallery):
    """Starts a game with only some of the guards and cameras, and so many visitors."""

    def begin(seed=0, guards=(), cameras=(), visitors=0, masked=True):
        gallery.restart(seed)
        game = gallery.game
        game.security.guards[~np.isin(range(len(game.security.guards)), guards)].despawn()
        game.crowd.visitors[visitors:].despawn()
        game.on_edit()
        for number, camera in enumerate(game.security.cameras):
            if number not in cameras:
                camera.health = 0
        if masked:
            game.mask.put_on()
        play(game, STEP)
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
    game = begin(guards=range(5))
    roles = [node.extras.get("role") for node in game.mesh.level.nodes]
    found = len(game.loot), len(game.security.guards), len(game.security.cameras)
    assert found == (roles.count("loot"), roles.count("guard"), roles.count("camera"))
    assert not game.layout.lamps


def test_seeds_vary_the_patrols(begin):
    starts = {begin(seed, range(5)).security.guards.position.round().tobytes() for seed in range(3)}
    assert len(starts) == 3


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_reckless_thief_is_investigated_fought_and_shot(begin, seed):
    class Reckless(Bot):
        def think(self):
            self.go_to(guard.position + 6 * guard.facing if guard.state == "idle" else guard.position, within=3)

    game = begin(seed, guards=[2])
    guard, bot = game.security.guards[0], Reckless(game)
    game.player.teleport(game.mesh.nearest(guard.position + 6 * guard.facing).point)
    states, note = diary(guard)
    while game.outcome == "running" and game.time < 40:
        game.step(bot.controls())
        note()
    assert states == ["idle", "investigating", "in_combat"]
    assert (game.outcome, game.agent.health) == ("lost", 0)
    assert game.ended_at - game.security.alarm_at > 2, "there is time to answer the alarm"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_glimpse_is_looked_into_and_the_patrol_resumed(begin, seed):
    game = begin(seed, guards=[3])
    guard = game.security.guards[0]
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
        guard = game.security.guards[0]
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
    guard = game.security.guards[0]
    post(guard, (-8, 0, 22), (1, 0, 0))
    game.player.teleport((-24, 0, 23), yaw=-90)
    play(game, STEP, held=Button.THROW)
    (coin,) = game.purse.thrown
    assert game.purse.coins == 4
    assert play(game, 2, until=lambda: guard.state == "investigating")
    game.player.teleport(DARK_CORNER)
    assert play(game, 6, until=lambda: guard.distance_to(coin.position) < 2)
    guard.despawn()
    game.on_edit()
    game.player.teleport(coin.position + (-1, 0, 0))  # noqa: RUF005
    play(game, 0.1, at=coin.position)
    play(game, STEP, at=coin.position, held=Button.INTERACT)
    assert (game.purse.coins, game.purse.thrown) == (5, [])


def take_down_the_watchman(game):
    game.player.teleport(BEHIND_THE_WATCHMAN)
    play(game, 0.1, at=game.security.guards[-1].eye_position, held=Button.CROUCH)
    play(game, STEP, held=Button.CROUCH | Button.MELEE)
    play(game, STEP)


def answer_the_pager(game):
    (pager,) = game.pagers.ringing
    assert play(game, 3.2, at=pager.position, held=Button.INTERACT, until=lambda: not game.pagers.ringing)
    play(game, STEP)


def test_a_takedown_is_silent_and_needs_a_guard_in_reach(begin):
    game = begin(guards=[2, 4])
    post(game.security.guards[0], (-6, 0, 6), (1, 0, 0))
    game.player.teleport((-11, 0, 9))
    play(game, 0.1, at=game.security.guards[-1].eye_position, held=Button.MELEE)
    assert game.security.guards[-1].alive
    take_down_the_watchman(game)
    play(game, 1)
    assert (game.takedowns, len(game.fallen), game.security.guards[-1].alive) == (1, 1, False)
    assert game.security.guards[0].awareness == 0


@pytest.mark.parametrize("hidden", [False, True])
def test_a_body_is_called_in_unless_it_is_dragged_out_of_sight(begin, hidden):
    game = begin(guards=[2, 4])
    finder = game.security.guards[0]
    post(finder, STREET, (1, 0, 0))
    take_down_the_watchman(game)
    answer_the_pager(game)
    (body,) = game.fallen
    if hidden:
        play(game, 0.1, at=body.position, held=Button.INTERACT)
        assert game.hands.load is body
        play(game, 2.2, at=(-11, 1.6, 0), forward=1)
        play(game, STEP, held=Button.THROW)
        assert game.hands.load is None
        assert body.agent.position[2] < 9.5
    game.player.teleport(DARK_CORNER)
    post(finder, (-11, 0, 10.5), (0, 0, 1)) if hidden else post(finder, (-11, 0, 8), (0, 0, 1))
    assert play(game, 4 + RADIO_SECONDS, until=lambda: game.security.alarm_at is not None) != hidden


def test_silencing_a_guard_on_his_radio_stops_the_alarm(begin):
    game = begin(guards=[3])
    guard = game.security.guards[0]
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


def test_the_alarm_opens_doors_but_the_vault_clears_visitors_out_and_brings_squads(begin):
    game = begin(visitors=3, masked=False)
    game.player.teleport((15, 0, 5))
    game.security.raise_alarm("Testing")
    play(game, FIRST_SQUAD_SECONDS - 0.5)
    assert (len(game.police.officers), game.mask.on) == (0, True)
    assert [door.name for door in game.mesh.doors if not door.is_open] == ["Vault door"]
    assert play(game, 16, until=lambda: game.agent.health < 100)
    assert len(game.police.officers) == SQUAD_SIZE
    assert game.crowd.visitors.distance_to(game.agent).min(initial=99) > 20


def test_police_suppress_a_hidden_thief_come_round_his_cover_and_use_their_own(begin):
    game, seen = begin(), set()
    game.security.raise_alarm("Testing")

    def note():
        game.agent.health = 100
        if game.every(6):
            for officer in game.police.officers:
                seen.update({"suppress"} if officer.suppressing else (), {"shot"} if officer.had_line else ())
                if officer.stance == navai.Stance.CROUCH and not game.agent.can_shoot(officer):
                    seen.add("cover")

    game.player.teleport((5, 0, -13.2))
    assert play(game, 50, held=Button.CROUCH, each=note, until=lambda: len(seen) == 3), seen


def test_a_guard_in_combat_ducks_into_cover(begin):
    game = begin(guards=[2])
    post(guard := game.security.guards[0], (0, 0, -10), (0, 0, 1))
    game.player.teleport((3, 0, -2))
    game.security.raise_alarm("Testing")
    assert play(game, 9, until=lambda: guard.stance == navai.Stance.CROUCH)
    assert (guard.state, game.agent.can_shoot(guard)) == ("in_combat", False)
    assert play(game, 5, until=lambda: guard.activity == "shoot")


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


@pytest.mark.parametrize(("alarm", "bonus", "rating"), [(False, False, "Ghost"), (True, True, "Bruiser")])
def test_the_thief_leaves_with_enough_or_takes_it_all(begin, alarm, bonus, rating):
    game = begin()
    for loot in (taken := game.loot if bonus else game.wanted):
        assert game.outcome == "running"
        steal(game, loot)
        if alarm and loot is taken[-1]:
            game.security.raise_alarm("Testing")
        game.player.teleport(game.layout.van)
        play(game, 2 * STEP)
    if not bonus:
        assert not play(game, LEAVING_SECONDS - 0.2, until=lambda: game.outcome != "running")
        play(game, 0.3)
    haul = 2_350_000 if bonus else 1_600_000
    assert (game.outcome, game.figures()["rating"], game.figures()["haul"]) == ("won", rating, haul)


@pytest.mark.parametrize(
    ("guard_at", "masked", "noticed"),
    [((5, 0, -1.5), False, False), ((5, 0, -1.5), True, True), ((-10, 0, -1.5), False, True)],
)
def test_a_guard_minds_only_a_mask_or_a_trespasser(begin, guard_at, masked, noticed):
    game = begin(guards=[2], masked=masked)
    post(guard := game.security.guards[0], guard_at, (-1, 0, 0))
    game.player.teleport(np.add(guard_at, (-4, 0, 0)))
    assert play(game, 2.5, until=lambda: guard.state == "in_combat") == noticed


def test_nothing_is_stolen_or_shot_until_the_mask_is_on(begin):
    game = begin(masked=False)
    loot = game.loot[0]
    game.player.teleport(loot.ground)
    play(game, 2, at=loot.position, held=Button.INTERACT)
    play(game, 0.4, held=Button.FIRE | Button.GUN_2)
    play(game, 0.1)
    assert (loot.place, game.mask.on, game.mask.trespass) == ("wall", False, "Closed wing")
    play(game, 1.5, held=Button.FIRE)
    assert (game.mask.on, game.arsenal.shots) == (True, 0)
    steal(game, loot)


def test_visitors_look_at_paintings_and_sit_and_keep_out_of_private_rooms(begin):
    game, activities = begin(visitors=8, masked=False), set()
    game.player.teleport((0, 0, 6))
    visitors, first = game.crowd.visitors, game.crowd.visitors.position
    for _ in range(25):
        play(game, 1)
        activities |= set(visitors.activity)
        assert (visitors.position[:, 0] > -8).all()
    assert activities >= {"look", "sit", "walk"}
    assert (np.linalg.norm(visitors.position - first, axis=1) > 3).sum() > len(visitors) / 2
    assert set(visitors.state) == {"calm"}


def startle(game):
    """Stand masked before the only visitor."""
    (visitor,) = game.crowd.visitors
    visitor.teleport(STREET)
    visitor.patrol([STREET], stops=[0], pause=600)
    visitor.facing = (1, 0, 0)
    game.player.teleport(np.add(STREET, (2, 0, 0)))
    assert play(game, 2.5, at=visitor.eye_position, until=lambda: visitor.state == "fleeing")
    return visitor


def test_a_visitor_who_sees_the_mask_runs_and_phones(begin):
    game = begin(visitors=1)
    visitor = startle(game)
    assert play(game, 4, until=lambda: visitor.activity == "phone")
    assert visitor.distance_to(game.agent) > 6
    assert not play(game, 5.5, until=lambda: game.security.alarm_at is not None)
    assert play(game, 1, until=lambda: game.security.cause == "A visitor phoned the police")


@pytest.mark.parametrize("tied", [False, True])
def test_a_shout_keeps_a_visitor_down_for_a_while_and_a_tie_for_good(begin, tied):
    game = begin(visitors=1)
    game.crowd.behaviour.settings.cower_time = 3
    visitor = startle(game)
    play(game, STEP, held=Button.MELEE)
    play(game, 0.5)
    assert visitor.activity == "cower"
    if tied:
        game.player.teleport(np.add(visitor.position, (1.2, 0, 0)))
        play(game, 1.5, at=game.crowd.ties[0].position, held=Button.INTERACT)
    play(game, 3)
    assert (visitor.state, game.figures()["hostages"]) == (("tied", 1) if tied else ("fleeing", 0))
    if tied:
        before = visitor.position
        play(game, 0.1, at=game.fallen[0].position, held=Button.INTERACT)
        play(game, 2, forward=-1)
        assert visitor.distance_to(before) > 2
        assert visitor.activity == "tied"


@pytest.mark.parametrize(("answered", "cause"), [(None, "unanswered"), (3, ""), (4, "did not believe")])
def test_a_pager_must_be_answered_and_only_four_can_be(begin, answered, cause):
    game = begin(guards=[4])
    take_down_the_watchman(game)
    if answered is not None:
        game.pagers.answered = answered
        play(game, PAGER_SECONDS - 1)
        answer_the_pager(game)
    assert play(game, 2 if answered else PAGER_SECONDS + 0.1, until=lambda: game.security.cause) == bool(cause)
    assert cause in game.security.cause


@pytest.mark.parametrize("how", ["from the front", "from behind", "from his body"])
def test_the_keycard_is_taken_from_its_guard_and_opens_the_vault(begin, how):
    game = begin(guards=[2], masked=how == "from his body")
    post(guard := game.security.guards[0], STREET, (1, 0, 0))
    game.player.teleport(np.add(STREET, (1.4 if how == "from the front" else -1.4, 0, 0)))
    if how == "from his body":
        play(game, 0.1, at=guard.eye_position, held=Button.MELEE)
        answer_the_pager(game)
    play(game, 1.3, at=game.keycards[0].position, held=Button.INTERACT)
    (lock,) = game.locks
    game.player.teleport(lock.ground)
    play(game, 0.1)
    play(game, 2.2, at=lock.position, held=Button.INTERACT)
    assert game.mesh.door("Vault door").is_open == (how != "from the front")


def test_the_drill_jams_is_fixed_and_opens_the_vault(begin):
    game = begin()
    (lock,), worked = game.locks, 0
    game.player.teleport(lock.ground)
    while lock.state != "open":
        assert not game.mesh.door("Vault door").is_open
        assert play(game, 2, at=lock.position, held=Button.INTERACT, until=lambda: lock.state == "drilling")
        began = game.time
        assert play(game, DRILL_SECONDS - 5, until=lambda: lock.state != "drilling"), "it jams at least once"
        worked += game.time - began
    play(game, 0.1)
    assert (worked, game.mesh.door("Vault door").is_open) == (pytest.approx(DRILL_SECONDS, abs=0.2), True)


def test_a_guard_hears_the_drill_and_calls_it_in(begin):
    game = begin(guards=[2])
    (lock,) = game.locks
    post(game.security.guards[0], (-6, 0, -10.5), (1, 0, 0))
    game.player.teleport(lock.ground)
    play(game, 1.7, at=lock.position, held=Button.INTERACT)
    game.player.teleport(STREET)
    assert play(game, 15, until=lambda: game.security.cause == "The drill was found")


def test_a_scene_s_own_guards_and_visitors_replace_the_game_s(gallery):
    gallery.restart(0)
    agents = [
        {"behaviour": "Guard", "team": "staff", "at": (5, 0, 17), "patrol": "Street round"},
        {"behaviour": "Civilian", "team": "town", "at": (9, 0, 23)},
    ]
    game = Heist(Scene(gallery.mesh, scenario=Scenario(agents=agents)))
    (guard,), civilian = game.security.guards, game.scene.placed[1]
    game.player.teleport((10, 0, 18))
    play(game, 3)
    assert (guard.state, civilian.state, guard.keys, len(game.crowd.visitors)) == ("idle", "calm", {"vault"}, 0)
    game.mask.put_on()
    assert play(game, 15, until=lambda: game.security.cause == "A guard saw you")


def test_a_mark_that_is_not_a_number_is_refused():
    floor = [(-9, 0, -9), (9, 0, -9), (9, 0, 9), (-9, 0, 9)]
    nodes = [navai.Node("Floor"), navai.Node("Vase", extras={"role": "loot", "value": "priceless"})]
    with pytest.raises(navai.LevelError, match=r"Vase.*value.*priceless"):
        Match(DEMO, navai.bake(navai.Level(floor, [(0, 2, 1), (0, 3, 2)], nodes=nodes)))
