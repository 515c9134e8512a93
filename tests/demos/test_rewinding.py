"""Games go back, in memory and through a file, and then play on exactly as they did."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import navai
from navai.demos._launch import find_demo
from navai.demos.kit import Game, Match, Part, Rifle, Scene, kept, open_level
from navai.demos.kit.player import Button, Controls
from tests.scenes import floor, level

FLOOR = navai.bake(level(floor(-20, -20, 20, 20)), cell_size=0.3)


@cache
def own_level(name):
    return open_level(find_demo(name))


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
    [("zombies", None, at_a_window), ("zombies", 150, shots_fired), ("arena", None, shots_fired)],
)
def test_a_game_that_is_rewound_in_mid_fight_reaches_the_same_hash(name, horde, fighting, tmp_path):
    demo, mesh = find_demo(name, horde), FLOOR if horde else own_level(name)
    match = Match(demo, mesh, seed=2, autoplay=True)
    game = match.game
    try:
        while not fighting(game):
            assert game.time < 60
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
