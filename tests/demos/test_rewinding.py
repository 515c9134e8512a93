"""Games go back, in memory and through a file, and then play on exactly as they did."""

import sys
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import navai
from navai.behaviours import Guard
from navai.demos._launch import find_demo
from navai.demos._stealth.thief import Raider
from navai.demos.kit import Game, Match, Part, Rifle, Scene, kept
from navai.demos.kit.player import Button, Controls
from navai.demos.kit.playing import read_level
from navai.demos.kit.saves import quick_save_path
from navai.demos.kit.view.running import staged
from navai.inspector._commands import change
from navai.inspector._things import Obstacle
from navai.inspector._tuning import Tuning
from navai.inspector.render import Window
from tests.inspector.driver import Hands
from tests.scenes import floor, level

FLOOR = navai.bake(level(floor(-20, -20, 20, 20)), cell_size=0.3)


@cache
def own_level(name):
    return read_level(find_demo(name))[1]


def shots_fired(game):
    return game.arsenal.shots > 2


def at_a_window(game):
    return game.arsenal.shots > 0 and any(each.attacked for each in game.crossings.barricades.values())


def play(match, moves):
    for controls in moves:
        match.game.step(controls)
    return match.game.world.state_hash(), match.report() | {"step_ms": 0}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "horde", "fighting"),
    [
        ("zombies", None, at_a_window),
        ("zombies", 150, shots_fired),
        ("arena", None, shots_fired),
        ("stealth", None, shots_fired),
    ],
)
def test_a_game_that_is_rewound_in_mid_fight_reaches_the_same_hash(name, horde, fighting, tmp_path):
    demo, mesh = find_demo(name, horde), FLOOR if horde else own_level(name)
    demo = replace(demo, bot=Raider) if name == "stealth" else demo
    match = Match(demo, mesh, seed=2, autoplay=True)
    game = match.game
    try:
        while not fighting(game):
            assert game.time < 120
            match.step()
        saved, middle, moves = game.world.snapshot(), play(match, []), []
        match.save(tmp_path / "fight.save")
        for _ in range(240):
            moves.append(match.bot.controls())
            game.step(moves[-1])
        end = play(match, [])
        assert end[1]["shots"] > middle[1]["shots"]

        game.world.restore(saved)
        assert (play(match, []), play(match, moves)) == (middle, end)

        match.restart(0)
        match = Match(demo, mesh, seed=5, autoplay=True)
        assert not match.load(tmp_path / "fight.save")
        assert (play(match, []), play(match, moves)) == (middle, end)

        match.load(tmp_path / "fight.save")
        assert match.run(game.time).arsenal.shots >= middle[1]["shots"]
    finally:
        match.restart(0)


@pytest.mark.slow
def test_the_player_is_rewound_in_the_middle_of_any_move():
    match = Match(find_demo("arena"), FLOOR)
    buttons = [Button.SPRINT] * 40 + [Button.CROUCH] * 15 + [Button.CROUCH | Button.JUMP | Button.FIRE] * 30
    moves = [Controls(forward=1, turn=0.3, held=held) for held in [*buttons, Button.GUN_2, *[Button.FIRE] * 30]]
    snapshots = [(match.game.step(controls), match.game.world.snapshot())[1] for controls in moves]
    end = play(match, [])
    for index in (45, 56, 70, 86):
        match.game.world.restore(snapshots[index])
        assert play(match, moves[index + 1 :]) == end


def test_a_save_of_another_game_or_level_or_a_damaged_one_is_refused(tmp_path):
    path, match = tmp_path / "new" / "a.save", Match(find_demo("zombies"), FLOOR)
    match.save(path)
    content, before = path.read_bytes(), match.run(0.1).world.state_hash()
    with pytest.raises(navai.FileError, match="is a save of Zombies, not of Arena"):
        Match(find_demo("arena"), FLOOR).load(path)
    with pytest.raises(navai.FileError, match="another level"):
        Match(find_demo("zombies"), navai.bake(level(floor(-9, -9, 9, 9)), cell_size=0.3)).load(path)
    for damaged in (b"", content[:-1], content.replace(b'"seed": 0', b'"seed": 1'), Path(__file__).read_bytes()):
        path.write_bytes(damaged)
        with pytest.raises(navai.FileError, match="is damaged"):
            match.load(path)
    with pytest.raises(navai.FileError, match="cannot read"):
        match.load(tmp_path / "none.save")
    assert match.game.world.state_hash() == before


class Treasure(Part):
    place, keys, best = kept(np.zeros(3)), kept(frozenset[str]()), kept(float("inf"))
    owner, rivals = kept[navai.Agent | None](None), kept[navai.Agents | None](None)


def test_a_packed_game_finds_its_save_after_its_folder_is_moved(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    paths = set()
    for folder in (tmp_path / "old", tmp_path / "new"):
        folder.mkdir()
        FLOOR.save(folder / "floor.nav")
        monkeypatch.setattr(sys, "executable", str(folder / "game"))
        paths.add(
            quick_save_path("Zombies", Match(find_demo("zombies"), navai.NavMesh.load(folder / "floor.nav")).game)
        )
    assert [path.name[:14] for path in paths] == ["zombies-floor-"]


def test_kept_holds_vectors_sets_and_agents():
    world = navai.World(FLOOR)
    treasure, agents = Treasure(world, "treasure"), world.spawn_many([(0, 0, 0), (2, 0, 0), (4, 0, 0)])
    treasure.place, treasure.owner, treasure.rivals = np.array([1.0, 2, 3]), agents[0], agents[1:]
    treasure.keys |= {"red"}
    saved = world.snapshot()
    agents[:2].despawn()
    assert (treasure.owner, len(treasure.rivals)) == (None, 1)
    with pytest.raises(ValueError, match="read-only"):
        treasure.place[0] = 5

    other = Treasure(navai.World(FLOOR), "treasure")
    other.world.restore(saved)
    assert (other.place.tolist(), other.keys, other.best) == ([1, 2, 3], {"red"}, np.inf)
    assert (other.owner.position[0], other.rivals.position[:, 0].tolist()) == (0, [2, 4])


class Counting(Game):
    steps = kept(0)

    def __init__(self, scene):
        super().__init__(scene)
        self.add_rules(self.count)

    def count(self, dt):
        self.steps += 1


def test_a_new_game_needs_only_kept_and_a_rule_and_its_guns_come_back():
    game = Counting(Scene(FLOOR))
    unarmed = game.world.snapshot()
    game.arsenal.take(Rifle())
    for _ in range(30):
        game.step(Controls(held=Button.FIRE))
    other = Counting(Scene(FLOOR))
    other.world.restore(game.world.snapshot())
    assert (other.steps, type(other.arsenal.gun), other.arsenal.gun.loaded) == (30, Rifle, 28)
    game.world.restore(unarmed)
    assert (game.steps, game.arsenal.guns) == (0, [])


@contextmanager
def shown(name, seed=0):
    match = Match(find_demo(name), FLOOR, seed)
    with Window(size=(480, 270), headless=True) as window, staged(match, window, "low") as show:
        show._studio.renderer.resolution = 0.1
        hands = Hands(show.frame)
        hands.frame()
        yield match, show, hands


@pytest.mark.slow
def test_f5_and_f9_outlive_the_program_and_a_bad_save_is_a_message(state_folder):
    with shown("zombies", seed=3) as (match, show, hands):
        hands.press("f9")
        assert "has not been saved" in show._notice
        match.run(3).wallet.earn(70)
        hands.press("f5")
    with shown("zombies") as (match, show, hands):
        hands.press("f9")
        game = match.game
        assert (game.seed, game.wallet.score, game.rounds.number, round(game.time)) == (3, 70, 1, 3)
        assert show.screen.game is game
        (path,) = state_folder.glob("navai/saves/*.save")
        path.write_bytes(path.read_bytes()[:-9])
        hands.press("f9")
        assert ("is damaged" in show._notice, match.game, show._inspector.errors) == (True, game, ())


@pytest.mark.slow
def test_after_a_death_one_key_goes_back_ten_seconds_and_says_who_saw_the_player():
    with shown("zombies") as (match, show, hands):
        game = match.game
        game.rounds.pause = 100
        match.run(6)
        guard = game.world.spawn(np.add(game.player.feet, (0, 0, 6)), Guard(), facing=(0, 0, -1), name="Bert")
        game.agent.health, game.agent.visibility = 1e6, 0.5
        while guard.awareness < 1:
            distance = guard.distance_to(game.agent)
            match.step()
        seen_at = game.time
        match.run(17).agent.take_damage(1e7, source=guard)
        hands.frame(3)
        assert game.outcome == "lost"
        died_at = game.ended_at
        hands.press("backspace")
        assert (game.time, game.outcome, game.agent.alive) == (pytest.approx(died_at - 10, abs=0.3), "running", True)
        sighting = show._look_back.sighting
        assert (sighting.name, sighting.sense, sighting.stance, sighting.visibility) == ("Bert", "sight", "walk", 0.5)
        assert (sighting.time, sighting.distance) == pytest.approx((seen_at, distance), abs=0.1)
        hands.press("tab")
        assert seen_at <= game.time < seen_at + 0.6
        hands.press("enter")
        hands.frame(5)
        assert (show.menu, show._inspector.errors) == (None, ())
        assert died_at - 10.3 < game.time < died_at - 9


@pytest.mark.slow
def test_loading_keeps_what_was_placed_and_tuned_in_the_inspector(state_folder):
    with shown("zombies") as (match, show, hands):
        session, ghoul = show._inspector._session, match.run(3).scene.behaviours["Ghoul"]
        change(session, None, Obstacle(name="before", centre=(9, 1, 9), size=(1, 2, 1)))
        hands.press("f5")
        change(session, None, Obstacle(name="after", centre=(-9, 1, 9), size=(1, 2, 1)))
        session.state(Tuning).assign(ghoul.settings, {"reach": 0.9})
        hands.press("f9")
        names = sorted(each.name for each in match.mesh.obstacles)
        match.restart(0)
        assert (names, ghoul.settings.reach, show._inspector.errors) == (["after", "before"], 0.9, ())
