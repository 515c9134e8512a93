"""The inspector over a game: what is done in it outlives a restart, and cannot end the game with an error."""

from contextlib import contextmanager
from pathlib import Path

import pytest

import navai
import navai.demos
from navai.demos._launch import find_demo
from navai.demos.kit import Match, open_level
from navai.demos.kit.view.running import staged
from navai.inspector._edits import AddObstacle, Despawn, SetDoor
from navai.inspector._tuning import Tuning
from navai.inspector.render import Window
from navai.scenario import Group
from tests.demos.test_command import FLOOR
from tests.inspector.driver import Hands
from tests.scenario.conftest import yard

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("floor.obj").write_text(FLOOR)


@contextmanager
def inspecting(name, mesh=None):
    demo = find_demo(name)
    match = Match(demo, mesh or open_level(demo, "floor.obj", {"scale": 2}))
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
            session.edits.spawn(session.stage, Group(behaviour=behaviour, count=2, at=at))
        numbers = tuple(session.edits.applied.placed.ids)
        show.restart(1)
        placed = session.edits.applied.placed.agents(session.stage, numbers)
        assert len(placed) == len(numbers)
        play(60)
        placed[::2].take_damage(10_000)
        play(2)
        placed[1:2].take_damage(10_000)
        session.edit(Despawn(agents=numbers))
        match.game.on_edit()  # As at the end of the frame in which it was clicked.
        show._inspector.visible = False
        play(30)
        assert (placed.exists.any(), show._inspector.errors) == (False, ())


def test_a_game_s_door_follows_the_inspector():
    with inspecting("stealth", navai.bake(yard(), cell_size=0.2)) as (match, show, _):
        (door,) = match.game.doors.values()
        show._inspector._session.edit(SetDoor.toggling(door.door))
        match.run(1)
        assert (door.door.is_open, door.openness) == (True, 1)


def test_an_edit_that_the_rules_cannot_live_with_pauses_the_game():
    with inspecting("zombies") as (match, show, hands):
        match.game.rounds.pause = 0.01
        show._inspector._session.edit(AddObstacle(name="all", centre=(0, 1, 0), size=(99, 9, 99), see_through=False))
        hands.frame(10)
        assert (show._inspector.paused, len(show._inspector.errors), match.game.outcome) == (True, 1, "running")
