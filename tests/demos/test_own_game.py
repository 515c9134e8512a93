"""From the inspector to a game: saved tuning, saved scenes, walking in, and `navai new`."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import navai
import navai.demos
from navai.behaviours import Guard
from navai.cli import main
from navai.demos._launch import find_demo
from navai.demos.kit import Match
from navai.demos.kit.playing import read_level
from navai.demos.kit.view.show import Show
from navai.inspector import Inspector, Panels
from navai.inspector._saving import save_tuning, save_work
from navai.inspector._tuning import Tuning
from navai.scenario import load_scenario
from scripts.surface import MODULES
from tests.demos.test_command import FLOOR
from tests.inspector.driver import Hands

pytestmark = pytest.mark.slow

SCENE = """
level = "floor.obj"
loading.scale = 3
player = { at = [-20, 0, 5], facing = [1, 0, 0], values = { keys = ["cellar"] } }
routes.beat.points = [[10, 0, -10], [10, 0, 10]]
behaviours.lookout = { class = "Guard", agent.health = 40 }
agents = [{ behaviour = "lookout", patrol = "beat" }]
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch, state_folder):
    monkeypatch.chdir(tmp_path)
    Path("floor.obj").write_text(FLOOR)
    Path("scene.toml").write_text(SCENE)


def playing(name, level="floor.obj", **files):
    for stem, text in files.items():
        Path(f"{stem}.toml").write_text(text)
    scenario, mesh = read_level(find_demo(name), level, {"scale": 3})
    return Match(find_demo(name), mesh, scenario=scenario, tuning=[f"{stem}.toml" for stem in files])


def guards_of(match):
    agents = match.game.world.agents
    return agents[agents.has_behaviour(Guard)]


@pytest.mark.parametrize("stem", ["watchman", "harder"])
def test_saved_tuning_is_there_from_the_start_and_after_a_restart(stem):
    settings = playing("stealth").game.scene.settings["Watchman"]
    settings.agent.health, settings.suspicion = 37, 0.25
    settings.save(f"{stem}.toml")
    match = playing("stealth", **{stem: Path(f"{stem}.toml").read_text()})
    match.restart(1)
    assert set(guards_of(match).health) == {37}
    assert guards_of(match)[0].behaviour.settings.suspicion == 0.25
    assert match.tuning_files == {"Watchman": Path(f"{stem}.toml").absolute()}


def test_what_tuning_leaves_out_stays_as_the_game_has_it_and_later_files_win():
    tables = "[behaviours.Ghoul]\nagent.damage = 3\nagent.speed = 1"
    ghoul = playing("zombies", all=tables, ghoul="agent.damage = 4").game.scene.settings["Ghoul"]
    assert (ghoul.agent.damage, ghoul.agent.speed, ghoul.agent.turn_rate) == (4, 1, 300)


@pytest.mark.parametrize(
    ("stem", "text", "words"),
    [
        ("watchman", "suspicon = 0.3", "suspicion"),
        ("mine", "suspicon = 0.3\nrunning_speed = 4", "suspicion"),
        ("mine", "[behaviours.Watchmen]\nsuspicion = 0.3", "'Watchman'"),
        ("mine", "[behaviours.Watchman]\nvision.wlak.range = 3", "walk"),
        ("mine", "[behaviors.Watchman]\nsuspicion = 0.3", "behaviours"),
        ("watchmen", "agent.speed = 3", "watchman.toml"),
        ("watchman", "suspicion = 7", "suspicion"),
    ],
)
def test_a_slip_in_tuning_is_refused_with_a_suggestion(capsys, stem, text, words):
    Path(f"{stem}.toml").write_text(text)
    assert main(f"demo stealth --headless --seconds 0 --level floor.obj --scale 3 --tuning {stem}.toml".split()) == 1
    error = capsys.readouterr().err
    assert f"{stem}.toml" in error
    assert words in error.partition(f"{stem}.toml")[2]


def test_a_scene_gives_its_guards_their_patrols_and_the_players_start():
    match = playing("stealth", "scene.toml", lookout="agent.health = 55")
    (guard,), game = guards_of(match), match.game
    assert (guard.health, game.agent.keys) == (55, {"cellar"})
    assert game.player.feet == pytest.approx((-20, 0, 5), abs=0.1)
    assert game.agent.facing == pytest.approx((1, 0, 0), abs=1e-3)
    match.run(3)
    assert guard.position[0] == pytest.approx(10, abs=1)
    assert guard.position[2] > -8


@pytest.mark.parametrize("name", navai.demos.NAMES)
def test_a_scene_saved_from_a_game_plays_with_nothing_doubled(name):
    def census(match):
        world = match.game.world
        kinds = sorted(type(agent.behaviour).__name__ for agent in world.agents)
        return kinds, len(world.occluders), len(world.stations), len(world.mesh.obstacles), len(world.mesh.doors)

    first = Match(find_demo(name))
    first.run(0.1)
    first.game.scene.stage.capture().save("saved.toml")
    second = Match(find_demo(name), scenario=load_scenario("saved.toml"))
    second.run(0.1)
    assert census(second) == census(first)


@pytest.mark.parametrize("first_by_itself", [False, True])
def test_what_is_tuned_while_a_scene_plays_is_saved_where_the_next_run_finds_it(first_by_itself):
    scene = playing("stealth", "scene.toml").game.scene
    with Panels(scene.stage) as panels:
        session, settings = panels._session, scene.settings["lookout"]
        session.state(Tuning).assign(settings, {"suspicion": 0.25})
        if first_by_itself:
            save_tuning(session, session.state(Tuning).record(settings), "lookout")
        assert panels.unsaved == ("the scene",)
        save_work(session)
        session.state(Tuning).assign(settings, {"search_time": 7})
        save_work(session)
        assert panels.unsaved == ()
    files = {"lookout": Path("lookout.toml").read_text()} if first_by_itself else {}
    for match in (playing("stealth", "scene.toml"), playing("stealth", "scene.toml", **files)):
        settings = match.game.scene.settings["lookout"]
        assert (settings.suspicion, settings.search_time) == (0.25, 7)


def test_walking_in_starts_from_the_present_and_leaves_it_untouched(monkeypatch):
    stage, seen, frame = load_scenario("scene.toml").build(), [], Show.frame
    for _ in stage.play(2):
        pass

    def guest_frame(show):
        game = show._match.game
        seen.append((game.player.feet, guards_of(show._match).position[0], len(game.world.agents)))
        show._leaving = len(seen) == 20
        return frame(show)

    monkeypatch.setattr(Show, "frame", guest_frame)
    with Inspector(stage, headless=True, size=(900, 400), quality="low", play=navai.demos.first_person) as inspector:
        inspector.paused, before = True, stage.world.state_hash()
        Hands(inspector._frame).click("Walk in")
        assert inspector.errors == ()
    assert stage.world.state_hash() == before
    (feet, guard, count), (_, later, _) = seen[0], seen[-1]
    assert feet == pytest.approx((-20, 0, 5), abs=0.1)
    assert np.array_equal(guard, stage.world.agents[1].position)
    assert (count, later[2] > guard[2]) == (2, True)


@pytest.mark.parametrize("kind", navai.demos.NAMES)
def test_a_new_project_runs_passes_its_test_and_imports_public_names_only(kind):
    assert main(["new", "my_game", "--from", kind]) == 0
    for file in Path("my_game").glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("navai"):
                assert node.module in MODULES
                assert {each.name for each in node.names} <= set(importlib.import_module(node.module).__all__)
    picture = "--headless --seconds 1 --size 320x180 --quality low --screenshot a.png"
    for command in (f"my_game {picture}", "pytest -q my_game"):
        done = subprocess.run([sys.executable, "-m", *command.split()], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    assert Path("a.png").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("taken", "exists already"),
        ("floor.obj", "exists already"),
        ("my-game", "try my_game"),
        ("random", "installed"),
        ("numpy", "installed"),
        ("class", "cannot import"),
        ("fine --from doom", "stealth"),
    ],
)
def test_a_project_that_cannot_be_made_changes_nothing(capsys, arguments, words):
    Path("taken").mkdir()
    before = sorted(Path().rglob("*"))
    assert main(["new", *arguments.split()]) != 0
    assert words in capsys.readouterr().err
    assert sorted(Path().rglob("*")) == before
