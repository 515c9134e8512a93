"""The stealth game's autoplayer, and the game on levels that mark nothing."""

import numpy as np
import pytest

import navai
from navai.demos._stealth.demo import DEMO
from navai.demos._stealth.thief import Raider
from navai.demos.kit import STEP, Match
from navai.demos.kit.player import Button, Controls
from navai.demos.kit.playing import read_level

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def gallery():
    return Match(DEMO, autoplay=True)


def for_one_painting(game):
    """One from the vault, against every guard, camera and visitor. The whole job takes over three minutes."""
    game.loot[:] = [game.loot[-1]]
    return game


@pytest.mark.parametrize("seed", [11, 12])
def test_the_careful_thief_wins_with_the_keycard_and_no_alarm(gallery, seed):
    gallery.restart(seed)
    game, trail = for_one_painting(gallery.game), []
    gallery.run(200, lambda: trail.append([*game.player.feet, game.player.crouch]))
    report = gallery.report()
    assert (report["outcome"], report["alarm"], report["health"], report["shots"]) == ("won", False, 100, 0)
    assert (game.agent.keys, game.locks[0].drilled, game.pagers.answered) == ({"vault"}, 0, report["takedowns"])
    assert not game.security.lenses.alive.any()
    strides = np.linalg.norm(np.diff(np.array(trail)[:, [0, 2]], axis=0), axis=1)
    assert strides.max() < game.player.settings.sprint_speed * STEP
    assert 0.05 < np.array(trail)[:, 3].mean() < 0.95


def test_the_raider_wins_with_the_drill_against_the_police(gallery):
    gallery.restart(11)
    game = for_one_painting(gallery.game)
    gallery.bot = Raider(game)
    gallery.run(200)
    assert (game.outcome, game.locks[0].drilled, game.agent.keys) == ("won", 1, set())
    assert game.police.downed >= 3


def test_a_heist_repeats_from_before_the_mask_and_from_mid_fight(gallery):
    gallery.restart(3)
    game, moves, marks = gallery.game, [], {}
    bot, world = Raider(game), game.world
    for step in range(3000):
        if step in (60, 2400):
            marks[step] = world.snapshot()
        moves.append(bot.controls() if step != 70 else Controls(held=Button.THROW))
        game.step(moves[-1])
        if step == 1260:
            early = world.state_hash()
    assert game.police.squads
    assert game.fallen
    late = world.state_hash()
    for first, last, expected in ((60, 1261, early), (2400, 3000, late)):
        world.restore(marks[first], behaviours=game.scene.behaviours.values())
        for move in moves[first:last]:
            game.step(move)
        assert world.state_hash() == expected


@pytest.mark.parametrize("seed", [2, 3])
def test_the_thief_backs_off_from_a_rising_meter(gallery, seed):
    """He is put in a guard's way, but not under a lamp, where the meter fills before he can get clear."""
    gallery.restart(seed)
    gallery.game.mask.put_on()
    game = gallery.run(4)
    guard = game.security.guards[3]
    while guard.velocity @ guard.facing < 1.95:
        gallery.step()
    game.player.teleport(game.mesh.nearest(guard.position + 12 * guard.facing).point)
    assert gallery.run(game.time + 0.2).light < 0.6
    meters = []
    gallery.run(game.time + 5, lambda: meters.append(guard.awareness))
    assert 0 < max(meters) < 1
    assert meters[-1] < max(meters)


def test_the_thief_ties_a_visitor_who_has_seen_him_and_plays_on_when_guards_are_removed(gallery):
    gallery.restart(0)
    game = gallery.run(0.5)
    game.security.guards.despawn()
    game.security.lenses.health = 0
    game.on_edit()
    game.mask.put_on()
    witness = game.crowd.visitors[0]
    game.player.teleport(game.mesh.nearest(witness.position + 1.2 * witness.facing).point)
    game.crowd.frighten(game.crowd.visitors[:1], game.player.feet)
    gallery.run(12)
    assert (witness.state, game.security.alarm_at) == ("tied", None)


def check_placing(mesh):
    match = Match(DEMO, mesh, seed=1, autoplay=True)
    game, layout = match.game, match.game.layout
    places = np.array([layout.console.ground, *(artwork.ground for artwork in layout.artworks)])
    assert len(layout.artworks) == 3
    assert mesh.are_reachable(layout.van, places).all()
    assert mesh.are_reachable(places, layout.van).all()
    assert game.security.guards.has_patrol.all()
    assert [(loot.locked_away, loot.artwork.optional) for loot in game.loot] == [(False, False)] * 2 + [(True, False)]
    assert [card.holder.keys for card in game.keycards] == [{game.locks[0].fixture.key}]
    assert mesh.are_reachable(layout.gates, layout.van).all()
    assert not layout.is_private(layout.van[None]).any()
    match.run(0.5)
    assert game.outcome == "running"
    return game


@pytest.mark.parametrize("side", [2.5, 60])
def test_a_bare_floor_of_any_size_is_furnished(side):
    corners = side * np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)])
    game = check_placing(navai.bake(navai.Level(corners, [(0, 2, 1), (0, 3, 2)]), cell_size=0.2))
    assert side < 10 or game.security.watchers.distance_to(game.agent).min() > 10
    assert side < 10 or (len(game.crowd.visitors) > 1 and game.layout.is_private(game.console.ground[None]).all())


@pytest.mark.parametrize("name", ["dungeon.obj", "dive_arena.glb"])
def test_other_peoples_levels_are_furnished(corpus, name):
    check_placing(read_level(DEMO, corpus / "levels" / name)[1])
