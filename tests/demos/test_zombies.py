import dataclasses
from collections import Counter
from functools import cache

import numpy as np
import pytest

import navai
from navai.demos._zombies.demo import DEMO, horde_demo
from navai.demos._zombies.rounds import size_of
from navai.demos.kit import STEP, Match
from navai.demos.kit.player import Button, Controls
from navai.demos.kit.playing import read_level
from tests import scenes

pytestmark = pytest.mark.slow

Kind = navai.EventKind


@cache
def _manor(autoplay):
    return Match(DEMO, autoplay=autoplay)


def manor(seed=0, autoplay=False):
    match = _manor(autoplay)
    match.restart(seed)
    return match


def use(match, thing, place, seconds=0.1):
    player = match.game.player
    player.teleport(place)
    turn, tilt = player.aim(thing.position)
    match.step(Controls(turn=turn, tilt=tilt))
    for _ in range(round(seconds / STEP)):
        match.step(Controls(held=Button.INTERACT))


def toll(game, name):
    return next(each for each in game.tolls if each.door.name == name)


def test_the_bot_wins_most_games_and_in_five_rounds_no_zombie_is_stuck_or_off_the_mesh():
    """The last round is close, so any change to a route can turn one game."""
    assert sum(wins_after_five_sound_rounds(seed) for seed in range(3)) >= 2


def wins_after_five_sound_rounds(seed):
    match = manor(seed, autoplay=True)
    game, seen, last = match.game, Counter(), [match.game.player.feet]

    def watch():
        seen.update(cue.kind for cue in game.cues)
        assert not list(game.happened(Kind.STUCK, Kind.UNREACHABLE))
        if round(game.time / STEP) % 30 == 0:
            walking = game.zombies[~game.zombies.on_link]
            assert game.mesh.nearest_points(walking.position).distances.max(initial=0) < 0.05
            assert np.linalg.norm((game.player.feet - last[0])[::2]) < 0.5 * game.player.settings.sprint_speed + 0.1
            last[0] = game.player.feet

    match.run(420, watch)
    report = match.report()
    assert (report["round"], game.siege.burrowed) == (5, 0)
    if report["outcome"] != "won":
        return False
    assert report["kills"] == sum(map(size_of, range(1, 6))) == 82
    assert min(seen[kind] for kind in ("plank_break", "plank_repair", "purchase", "door_open")) > 0
    game.carry_on()
    match.run(game.time + 7.5)
    assert (game.rounds.number, game.rounds.left) == (6, 34)
    return True


@pytest.mark.parametrize(
    ("seed", "place", "doors"),
    [
        (0, (0, 0, 7), ()),
        (1, (4.2, 3.6, -7), ()),
        (2, (-4.2, 0.75, -8.1), ()),
        (3, (0, 3.6, 11), ("Front door",)),
    ],
    ids=["in the hall", "upstairs", "on a crate", "on the balcony"],
)
def test_a_player_who_stands_still_in_the_manor_is_killed(seed, place, doors):
    match = manor(seed)
    for name in doors:
        toll(match.game, name).use()
    match.game.player.teleport(place)
    assert match.run(60).outcome == "lost"
    assert match.game.siege.burrowed == 0


@pytest.mark.parametrize(
    ("seed", "half", "height"),
    [(0, 1.2, 0.9), (1, 0.3, 3.0), (2, 6, 4.0)],
    ids=["on a table", "on a post", "in the middle of a roof"],
)
def test_no_perch_is_safe(seed, half, height):
    level = scenes.level(scenes.floor(-9, -9, 9, 9), scenes.box((-half, 0, -half), (half, height, half)))
    match = Match(DEMO, navai.bake(level), seed)
    match.run(3)  # Some have risen on the ground by now.
    match.game.player.teleport((0, height, 0))
    assert match.run(60).outcome == "lost"
    assert match.game.player.feet[1] == pytest.approx(height, abs=0.1)


def test_planks_come_down_one_by_one_before_anybody_climbs_in_and_can_be_put_back():
    match = manor()
    game, counts = match.game, {}
    while not (breached := [each for each in game.crossings.barricades.values() if each.climbed]):
        match.step()
        for barricade in game.crossings.barricades.values():
            counts.setdefault(barricade, set()).add(barricade.planks)
        assert game.zombies.position[:, 2].max(initial=-99) < -9, "all are still outside"
    window = breached[0]
    assert counts[window] == {0, 1, 2, 3, 4, 5}
    game.zombies.health, game.rounds.pause = 0, 1000
    points = game.wallet.points
    use(match, window, window.foot + 1.5 * window.inwards, seconds=1.2)
    assert (window.planks, game.wallet.points) == (2, points + 20)


def test_points_buy_a_door_and_the_horde_turns_to_it_at_once():
    match = manor()
    game = match.game
    game.rounds.pause = 1000
    inside = game.world.spawn((-9, 0, 7), navai.behaviours.Zombie())
    door = toll(game, "Dining room")
    use(match, door, (-3.5, 0, 5.5), seconds=0.5)
    assert (door.door.wanted, game.wallet.points, inside.move_status) == (False, 500, navai.MoveStatus.UNREACHABLE)
    game.wallet.points = 800
    use(match, door, (-3.5, 0, 5.5), seconds=0.2)
    assert (game.wallet.points, inside.move_status) == (50, navai.MoveStatus.MOVING)
    assert game.graves.locked == {"east", "yard"}
    match.restart(0)
    assert not match.mesh.door("Dining room").is_open


def test_points_buy_a_gun_and_then_its_ammunition():
    match = manor()
    game = match.game
    rack, game.wallet.points = next(each for each in game.racks if each.kind.name == "rifle"), 2000
    place = rack.position + 1.5 * rack.facing - (0, 1.5, 0)
    use(match, rack, place)
    use(match, rack, place)
    assert (game.arsenal.gun.name, game.wallet.points) == ("rifle", 800)
    game.arsenal.gun.spare = 5
    use(match, rack, place)
    assert (game.arsenal.gun.spare, game.wallet.points) == (300, 200)


def test_a_zombie_leaps_from_the_gallery():
    match = manor()
    game = match.game
    match.run(2.1)
    game.rounds.pause, zombie, heights = 1000, game.zombies[0], []
    zombie.teleport((0, 3.6, 7.5))
    game.player.teleport((1.5, 0, 4.5))
    match.run(6, lambda: heights.append(zombie.position[1] if zombie.on_link else None))
    flight = [height for height in heights if height is not None]
    assert (max(flight) > 3.7, flight[-1] < 0.1, np.abs(np.diff(flight)).max() < 0.2) == (True, True, True)


def test_the_same_seed_gives_the_same_game():
    hashes = [manor(seed, autoplay=True).run(4).world.state_hash() for seed in (5, 5, 6)]
    assert hashes[0] == hashes[1] != hashes[2]


def test_the_horde_keeps_its_size_and_must_fit_the_level():
    mesh = navai.bake(scenes.level(scenes.floor(-20, -20, 20, 20)))
    match = Match(horde_demo(500), mesh, autoplay=True)
    assert match.run(7).kills > 30
    assert max(len(match.run(7 + frame / 60).zombies) for frame in range(35)) == 500  # It is topped up twice a second.
    with pytest.raises(navai.ArgumentError, match="room for a horde of about"):
        Match(horde_demo(5000), mesh)


def test_a_wrong_mark_is_named():
    floor = scenes.level(scenes.floor(-5, -5, 5, 5))
    mark = dataclasses.replace(floor.nodes[0], name="Rack", extras={"role": "wall_gun", "gun": "laser"})
    level = navai.Level(floor.vertices, floor.triangles, nodes=[mark], triangle_nodes=floor.triangle_nodes)
    with pytest.raises(navai.LevelError, match=r"'Rack'.*pistol, rifle, shotgun.*'laser'"):
        Match(DEMO, navai.bake(level))


@pytest.mark.parametrize("name", ["dungeon.obj", "proto_level.glb"])
def test_it_plays_on_levels_with_no_marks(corpus, name):
    match = Match(DEMO, read_level(DEMO, corpus / "levels" / name)[1], autoplay=True)
    assert match.run(20).kills >= 3
