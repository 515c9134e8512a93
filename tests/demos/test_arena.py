"""Arena's map and rules, with nothing drawn, and then one frame of each of its screens."""

from functools import cache

import numpy as np
import pytest

import navai
from navai.behaviours import Shooter
from navai.demos._arena.demo import DEMO
from navai.demos.kit import STEP, Match
from navai.demos.kit.playing import read_level
from navai.demos.kit.view.running import staged
from navai.inspector.render import Window
from scripts.levels import arena
from scripts.levels.arena.brushes import Entity, Texture, box, to_map

UP = np.array([0, 1, 0])


@cache
def _match(autoplay):
    return Match(DEMO, autoplay=autoplay)


def begin(seed=0, *, autoplay=False):
    match = _match(autoplay)
    match.restart(seed)
    match.step()
    return match


def play(match, seconds):
    for _ in range(round(seconds / STEP)):
        match.step()


def only_shooter(game, at):
    shooters = game.waves.shooters
    shooters[1:].despawn()
    shooters[0].teleport(at)
    return shooters[0]


@pytest.mark.slow
def test_the_map_is_what_its_script_writes():
    for path, content in arena.files().items():
        if path.suffix == ".map":
            assert path.read_text() == content.decode(), "run python -m scripts.levels arena"
        assert path.exists()
    assert all(primitive.material.colour_texture for primitive in begin().mesh.level.appearance().primitives)


def test_six_stock_shooters_wait_behind_six_shut_doors():
    match = begin()
    game, shooters = match.game, match.game.waves.shooters
    places = shooters.position
    assert (len(shooters), len(game.doors)) == (6, 6)
    assert {type(behaviour) for behaviour in game.world.behaviours} == {Shooter}
    assert {round(z / 30) for z in places[:, 2]} == {-1, 0, 1}, "they are in all three of the other rooms"
    assert not match.mesh.are_reachable(game.player.feet, places).any()
    play(match, 1)
    assert shooters.position == pytest.approx(places, abs=0.01)


def test_a_door_opens_within_five_metres_and_blocks_wherever_it_is():
    match = begin()
    game, door = match.game, match.game.doors["Start door"]

    def blocked(height):
        return bool(game.world.raycast((-23, height, 0), (1, 0, 0), max_distance=3, agents=False))

    def stand(distance, seconds):
        game.player.teleport((-21.5 - distance, 0, 0))
        play(match, seconds)
        return door.openness

    assert (stand(5.1, 0.1), blocked(0.5)) == (0, True)
    assert stand(4.9, 0.275) == pytest.approx(0.5, abs=0.04)
    assert (blocked(1), blocked(2)) == (False, True)
    assert (stand(4.9, 0.3), blocked(3)) == (1, False)
    assert stand(6.9, 0.1) == 1
    assert (stand(7.1, 0.6), blocked(0.5), door.door.is_open) == (0, True, False)


def test_a_shooter_cannot_open_a_door_but_is_never_shut_in_one():
    match = begin()
    game, door = match.game, match.game.doors["Start door"]
    shooter = only_shooter(game, (-20.5, 0, 0))
    play(match, 0.5)
    assert (door.openness, game.agent.health) == (0, 100)
    shooter.max_speed = 0
    game.player.teleport((-25, 0, 0))
    play(match, 0.8)
    assert game.agent.health == 94
    shooter.teleport((-21.5, 0, 0))
    game.player.teleport((-32, 0, 0))
    play(match, 0.3)
    assert door.openness == 1


@pytest.mark.slow
def test_a_wounded_shooter_hides_in_the_hub_and_comes_out_to_fire():
    match = begin()
    game = match.game
    shooter = only_shooter(game, (3, 0, -3))
    game.player.teleport((-8, 0, -2))
    shooter.take_damage(25)
    story = []
    while story[-2:] != ["hid", "fired"] and game.time < 8:
        match.step()
        if shooter.stance == navai.Stance.CROUCH and not game.agent.can_shoot(shooter):
            story.append("hid")
        story += ["fired" for _ in game.happened(navai.EventKind.FIRED)]
    assert story[-2:] == ["hid", "fired"]


def test_death_respawns_after_five_seconds_until_the_lives_run_out():
    match = begin()
    game = match.game
    game.player.teleport((-30, 0, -4))
    game.agent.take_damage(100)
    play(match, 4.9)
    assert (game.agent.alive, game.outcome, game.lives) == (False, "running", 2)
    play(match, 0.2)
    assert game.agent.health == 100
    assert game.player.feet == pytest.approx(game.placer.start, abs=0.05)
    game.lives = 1
    game.agent.take_damage(100)
    match.step()
    assert (match.report()["outcome"], match.report()["deaths"]) == ("lost", 2)


@pytest.mark.slow
def test_a_tougher_wave_follows_after_ten_seconds_and_the_third_wins():
    match = begin()
    game = match.game
    game.waves.shooters.take_damage(150)
    play(match, 9.9)
    assert (len(game.waves.shooters), game.figures()["waves_cleared"]) == (0, 1)
    play(match, 0.2)
    assert game.waves.shooters.health.tolist() == [175] * 6
    for _ in range(2):
        assert game.outcome == "running"
        game.waves.shooters.take_damage(1000)
        match.step()
        game.waves.next_at = game.time
        match.step()
    assert [match.report()[key] for key in ("outcome", "waves_cleared", "kills")] == ["won", 3, 18]
    game.carry_on()
    match.step()
    assert (game.waves.number, len(game.waves.shooters)) == (4, 6)


def test_the_orb_heals_only_from_near():
    match = begin()
    game = match.game
    only_shooter(game, (0, 0, 35))
    game.agent.health = 40
    for x, health in ((-4, 40), (-2, 50)):
        game.player.teleport((x, 0.2, 0))
        play(match, 0.5)
        assert game.agent.health == pytest.approx(health)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_bot_clears_a_wave(seed):
    match = begin(seed, autoplay=True)
    game, opened = match.game, set()
    while not game.waves.cleared and game.time < 90:
        match.step()
        opened |= {name for name, door in game.doors.items() if door.openness == 1}
    assert (game.waves.cleared, game.waves.kills, len(opened)) == (1, 6, 6)
    assert game.arsenal.shots >= 18


@pytest.mark.slow
@pytest.mark.parametrize("name", ["qodot_standard.map", "dive_arena.glb"])
def test_on_a_level_with_no_marks_the_bot_finds_the_shooters(corpus, name):
    match = Match(DEMO, read_level(DEMO, corpus / "levels" / name)[1], autoplay=True)
    while not match.game.waves.kills and match.game.time < 30:
        match.step()
    assert match.game.waves.kills


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('"role" "zone"\n"lesson" "flying"', "its lesson must be one of slide"),
        ('"role" "zone"\n"lesson" "slide"\n"length" "long"', "length must be a number"),
        ('"role" "platform"', "needs a shape, a target"),
    ],
)
def test_a_wrong_mark_is_explained(tmp_path, keys, words):
    floor = to_map([Entity({"classname": "worldspawn"}, [box((-4, -1, -4), (4, 0, 4), Texture("floor"))])])
    (tmp_path / "a.map").write_text(f'{floor.decode()}{{\n"classname" "info_null"\n{keys}\n}}\n')
    with pytest.raises(navai.LevelError, match=words):
        Match(DEMO, read_level(DEMO, tmp_path / "a.map")[1])


@pytest.mark.slow
def test_the_hub_the_course_and_each_overlay_are_drawn():
    match = begin()
    game = match.game
    with Window("Arena", (160, 90), headless=True) as window, staged(match, window, "low") as show:

        def frame(seconds=0.1):
            match.run(game.time + seconds, show.screen.stepped)
            show.still()
            return window.pixels().astype(int)

        game.player.teleport((-4, 0, 0), -90)
        assert frame()[28:38, 75:85].min(axis=2).max() > 220, "the orb's white core is straight ahead"
        game.player.teleport((-25, 0, -28.5), 0)
        red, _, blue = frame()[81:90, 50:68].mean(axis=(0, 1))
        assert red > 2 * blue, "the slag glows below the edge"
        game.waves.shooters.take_damage(150)
        assert (np.abs(frame(0.4)[15:28] - (255, 199, 71)).max(axis=2) < 60).any(), "the title is gold"
        game.agent.take_damage(100)
        red, green, _ = frame(0.6)[:8].mean(axis=(0, 1))
        assert red > 2 * green
