"""The stealth game's autoplayer, and the game on levels that mark nothing."""

import numpy as np
import pytest

import navai
from navai.demos._stealth.demo import DEMO
from navai.demos.kit import STEP, Match, open_level

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def gallery():
    return Match(DEMO, open_level(DEMO), autoplay=True)


@pytest.mark.parametrize(("seed", "painting"), [(11, 0), (12, 1), (13, 0)])
def test_the_careful_thief_wins_with_no_alarm(gallery, seed, painting):
    """Against every guard and camera, but for one painting: all four take five minutes."""
    gallery.restart(seed)
    game, trail = gallery.game, []
    game.loot[:] = [game.loot[painting]]
    gallery.run(150, lambda: trail.append([*game.player.feet, game.player.crouch]))
    report = gallery.report()
    assert (report["outcome"], report["alarm"], report["health"], report["takedowns"]) == ("won", False, 100, 0)
    assert not game.security.lenses.alive.any()
    strides = np.linalg.norm(np.diff(np.array(trail)[:, [0, 2]], axis=0), axis=1)
    assert strides.max() < game.player.settings.sprint_speed * STEP
    assert 0.05 < np.array(trail)[:, 3].mean() < 0.95


@pytest.mark.parametrize("seed", [2, 3])
def test_the_thief_backs_off_from_a_rising_meter(gallery, seed):
    """He is put in a guard's way, but not under a lamp, where the meter fills before he can get clear."""
    gallery.restart(seed)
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


def check_placing(mesh):
    match = Match(DEMO, mesh, seed=1, autoplay=True)
    game, layout = match.game, match.game.layout
    places = np.array([layout.console.ground, *(artwork.ground for artwork in layout.artworks)])
    assert len(layout.artworks) == 3
    assert mesh.are_reachable(layout.van, places).all()
    assert mesh.are_reachable(places, layout.van).all()
    assert game.security.guards.has_patrol.all()
    match.run(0.5)
    assert game.outcome == "running"
    return game


@pytest.mark.parametrize("side", [2.5, 60])
def test_a_bare_floor_of_any_size_is_furnished(side):
    corners = side * np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)])
    game = check_placing(navai.bake(navai.Level(corners, [(0, 2, 1), (0, 3, 2)]), cell_size=0.2))
    assert side < 10 or game.security.watchers.distance_to(game.agent).min() > 10


@pytest.mark.parametrize("name", ["dungeon.obj", "dive_arena.glb"])
def test_other_peoples_levels_are_furnished(corpus, name):
    check_placing(open_level(DEMO, corpus / "levels" / name))
