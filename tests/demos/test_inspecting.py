"""The inspector over a game: what is done in it outlives a restart, and cannot end the game with an error."""

from contextlib import contextmanager
from pathlib import Path

import pytest

import navai
import navai.demos
from navai.demos._launch import find_demo
from navai.demos.kit import Match
from navai.demos.kit.playing import read_level
from navai.demos.kit.view.running import staged
from navai.inspector._commands import change, delete, despawn, toggle_door, undo
from navai.inspector._edits import Edit
from navai.inspector._things import Cast, Door, Obstacle
from navai.inspector._tuning import Tuning
from navai.inspector.render import Window
from navai.scenario import Group, Scenario
from tests.demos.test_command import FLOOR
from tests.inspector.driver import Hands
from tests.scenario.conftest import yard

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("floor.obj").write_text(FLOOR)


@contextmanager
def inspecting(name, mesh=None, scenario=None):
    demo = find_demo(name)
    match = Match(demo, mesh or read_level(demo, "floor.obj", {"scale": 2})[1], scenario=scenario)
    with Window(size=(480, 270), headless=True) as window, staged(match, window, "low") as show:
        show._studio.renderer.resolution = 0.1
        hands = Hands(show.frame)
        hands.frame()
        show._inspector.visible = True
        yield match, show, hands


def test_tuning_outlives_a_restart_and_quitting_asks_about_it():
    with inspecting("stealth") as (match, show, hands):
        tuning = show._inspector._session.state(Tuning)
        tuning.assign(match.game.security.watchman.settings, {"suspicion": 0.25})
        hands.click("Save")
        tuning.assign(match.game.security.watchman.settings, {"running_speed": 5})
        show.restart(1)
        settings = match.game.security.watchman.settings
        assert (settings.suspicion, settings.running_speed) == (0.25, 5)
        show._inspector.visible, show.menu = False, "pause"
        hands.press("q")
        assert show.frame()
        hands.move(hands.point("Save all"))
        hands.hold(True)
        hands.hold(False)
        assert not show.frame()
    assert {"suspicion = 0.25", "running_speed = 5.0"} <= {
        line.partition("#")[0].strip() for line in Path("watchman.toml").read_text().splitlines()
    }


@pytest.mark.parametrize("name", navai.demos.NAMES)
def test_a_game_plays_on_whoever_is_placed_in_it_killed_and_removed(name):
    def play(steps):
        for _ in range(steps):
            match.step()
            show.screen.stepped()
        hands.frame()

    with inspecting(name) as (match, show, hands):
        session = show._inspector._session
        at = match.game.player.feet + 2 * match.game.player.forward
        for behaviour in (None, "Guard", "Zombie", "Shooter", "Civilian", *match.game.scene.behaviours):
            casts = Cast.many(session.stage, session.stage.add(Group(behaviour=behaviour, count=2, at=at)))
            session.edit(*(Edit.of(None, cast) for cast in casts), applied=True)
        count = len(session.stage.placed)
        show.restart(1)
        placed = session.stage.placed
        assert len(placed) == count > 10
        play(60)
        placed[::2].take_damage(10_000)
        play(2)
        placed[1:2].take_damage(10_000)
        despawn(session, session.stage.placed)
        match.game.on_edit()  # As at the end of the frame in which it was clicked.
        show._inspector.visible = False
        play(30)
        assert (placed.exists.any(), show._inspector.errors) == (False, ())


def test_a_game_s_door_follows_the_inspector():
    with inspecting("stealth", navai.bake(yard(), cell_size=0.2)) as (match, show, _):
        (door,) = match.game.doors.values()
        toggle_door(show._inspector._session, *Door.all(match.game.scene.stage))
        match.run(1)
        assert (door.door.is_open, door.openness) == (True, 1)


@pytest.mark.parametrize("name", navai.demos.NAMES)
def test_a_game_plays_and_rewinds_while_its_scene_s_things_are_moved_and_deleted(name):
    door = {"name": "gate", "centre": (4, 1, 4), "size": (2, 2, 0.2), "key": "brass"}
    scenario = Scenario(
        player={"at": (1, 0, -3), "moves": "roaming"},
        added_doors=[door],
        agents=[{"behaviour": "Guard", "at": (-6, 0, -6)}],
    )
    with inspecting(name, scenario=scenario) as (match, show, hands):
        session, mesh = show._inspector._session, match.game.mesh
        for action in (
            lambda: change(session, old := next(Door.all(session.stage)), old.but(centre=(4, 1, 6))),
            lambda: despawn(session, session.stage.placed),
            lambda: delete(session, next(Door.all(session.stage))),
            lambda: show._inspector.go_to(0),
            lambda: undo(session),
            lambda: undo(session),
        ):
            action()
            match.game.on_edit()
            hands.frame()
            match.run(0.6)
        assert (mesh.doors[0].volume.centre[2], len(session.stage.placed), show._inspector.errors) == (6, 1, ())
        assert session.stage.capture().player == scenario.player


def test_an_edit_that_the_rules_cannot_live_with_pauses_the_game():
    with inspecting("zombies") as (match, show, hands):
        match.game.rounds.pause = 0.01
        change(show._inspector._session, None, Obstacle(name="all", centre=(0, 1, 0), size=(99, 9, 99)))
        hands.frame(10)
        assert (show._inspector.paused, len(show._inspector.errors), match.game.outcome) == (True, 1, "running")
