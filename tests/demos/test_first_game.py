"""What a newcomer to the kit does: tuning a new behaviour, running a file by its path, and the usual slips."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import navai
from navai.behaviours import Zombie
from navai.cli import main
from navai.demos.kit import Bot, Controls, Demo, Game, Match, Pistol, Prompt, Usable, kept
from navai.demos.kit.view import Screen
from navai.demos.kit.view.running import staged
from navai.inspector._saving import save_scene
from navai.inspector._tuning import Tuning
from navai.inspector.render import Window
from navai.scenario import Scenario, load_scenario
from tests.demos.test_command import FLOOR
from tests.demos.test_inspecting import inspecting
from tests.inspector.driver import Hands


class Kennel(Game):
    barks = kept(0)

    def __init__(self, scene):
        super().__init__(scene)
        self.dog = scene.cast("Big dog", Zombie())
        self.world.spawn_many(self.placer.spawns(1), self.dog)


class Bell(Usable):
    def __init__(self, game, prompt):
        self.position, self.words = tuple(game.player.eye + game.player.forward), prompt

    def prompt(self):
        return self.words


@pytest.fixture
def demo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("floor.obj").write_text(FLOOR)
    Path("tuning").mkdir()
    return Demo("Kennel", "", Path("floor.obj"), Kennel, Bot, Screen, tuning=tmp_path / "tuning")


@pytest.mark.slow
def test_the_next_run_starts_from_a_new_behaviour_s_saved_tuning(demo):
    match = Match(demo)
    with Window(size=(480, 270), headless=True) as window, staged(match, window, "low") as show:
        show._studio.renderer.resolution = 0.1
        hands = Hands(show.frame)
        hands.frame()
        show._inspector.visible = True
        show._inspector._session.state(Tuning).assign(match.game.dog.settings, {"agent": {"damage": 3}})
        hands.click("Save")
    assert Match(demo).game.dog.settings.agent.damage == 3


@pytest.mark.slow
def test_a_first_scene_is_saved_beside_the_game_s_own_level(demo, tmp_path, monkeypatch):
    match = Match(replace(demo, level=tmp_path / "floor.obj"))
    monkeypatch.chdir("tuning")
    with Window(size=(480, 270), headless=True) as window, staged(match, window, "low") as show:
        save_scene(show._inspecting()._session)
    assert load_scenario(tmp_path / "scene.toml").level == tmp_path / "floor.obj"


def test_a_suffix_in_capitals_is_tuning_too(demo):
    Path("tuning/Big-Dog.TOML").write_text("agent.damage = 3")
    assert Match(demo).game.dog.settings.agent.damage == 3


def test_a_scene_that_hides_the_game_s_own_tuning_says_so_and_saves_none_there(demo):
    Path("tuning/big-dog.toml").write_text("agent.damage = 3")

    def play(damage):
        tables = {"Big dog": {"class": "Zombie", "agent": {"damage": damage}}, "stray": {"class": "Zombie"}}
        groups = [{"behaviour": name, "count": 0} for name in tables]
        return Match(demo, scenario=Scenario(level="floor.obj", behaviours=tables, agents=groups))

    with pytest.warns(navai.NavaiWarning, match="own tuning of Big dog is not used"):
        assert play(5).game.dog.settings.agent.damage == 5
    assert list(play(3).new_tuning_files()) == [""]


def test_a_usable_thing_s_position_may_be_a_tuple(demo):
    game = Match(demo).game
    game.interaction.things.append(bell := Bell(game, Prompt("Ring")))
    game.step(Controls())
    assert game.interaction.target is bell


def test_slips_are_named(demo):
    class Early(Kennel):
        def __init__(self, scene):
            self.barks = 1

    with pytest.raises(AttributeError, match=r"Early must call super\(\).__init__"):
        Match(replace(demo, game=Early))
    with pytest.raises(navai.ArgumentError, match=r"write Pistol\(\)"):
        Match(replace(demo, game=lambda scene: Game(scene, guns=[Pistol])))
    game = Match(demo).game
    with pytest.raises(navai.ArgumentError, match=r"write Zombie\(\)"):
        game.scene.cast("Pup", Zombie)
    with pytest.raises(navai.ArgumentError, match="'won' or 'lost', not 'win'"):
        game.finish("win", "")
    game.interaction.things.append(Bell(game, "Ring"))
    with pytest.raises(navai.ArgumentError, match="must return a Prompt"):
        game.step(Controls())


@pytest.mark.slow
@pytest.mark.usefixtures("demo")
@pytest.mark.parametrize(("folder", "path"), [(".", "my games/duel"), ("my games/duel", "__main__.py")])
def test_a_new_project_runs_by_its_path(folder, path):
    assert main(["new", "my games/duel", "--from", "zombies"]) == 0
    command = [sys.executable, path, "--headless", "--seconds", "0", "--level", Path("floor.obj").absolute()]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "round 0" in done.stdout


@pytest.mark.slow
@pytest.mark.usefixtures("demo")
def test_the_arrow_to_a_pager_at_one_s_feet_points_down():
    with inspecting("stealth") as (match, show, _):
        signs, player = show.screen._signs, match.game.player
        assert abs(signs._way_to(player.feet + player.forward, 1.9)) == pytest.approx(180, abs=1)
        assert signs._way_to(player.feet + 9 * player.forward, 9) == pytest.approx(0, abs=1)


@pytest.mark.slow
def test_no_key_is_offered_for_what_would_be_refused(demo, monkeypatch):
    match, keys = Match(demo), []
    match.game.interaction.things.append(bell := Bell(match.game, None))
    with Window(size=(320, 180), headless=True) as window, staged(match, window, "low") as show:
        monkeypatch.setattr(show.screen.hud, "key", lambda at, key: keys.append((bell.words.text, key)) or 0)
        for bell.words in (Prompt("Ringing", allowed=False), Prompt("Ring")):
            match.step()
            show.still()
    assert keys == [("Ring", "E")]
