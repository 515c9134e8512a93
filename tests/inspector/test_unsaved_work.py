"""Nothing is dropped or replaced without asking, and what a crash drops is offered again."""

import os
import stat
from pathlib import Path

import pytest
from imgui_bundle import imgui
from PIL import Image

import navai
from navai.behaviours import Guard
from navai.cli import main
from navai.inspector import Inspector
from navai.inspector._widgets import literal
from navai.scenario import Scenario, load_scenario
from tests import scenes
from tests.inspector.driver import Driver, Hands
from tests.inspector.test_edits import assert_all_there, edit_everything, stage  # noqa: F401
from tests.inspector.test_navmesh_panel import opened, settle, stroke

# ruff: noqa: F811


def place_crate(driver):
    driver.show("Scene")
    driver.click("Obstacle")
    stroke(driver, (4, 0, 3))


def tune(driver):
    driver.show("Tuning")
    driver.type("suspicion", "0.25")


def try_a_bake(driver):
    driver.show("Navmesh")
    driver.type("agent_radius", "0.7")
    driver.click("Try a bake")
    settle(driver)


def copies(state_folder):
    return list(state_folder.glob("navai/recovery/*"))


@pytest.mark.parametrize(
    ("work", "is_saved"),
    [
        (place_crate, lambda: len(load_scenario("level-scene.toml").obstacles) == 2),
        (tune, lambda: "suspicion = 0.25" in Path("guard.toml").read_text()),
        (try_a_bake, lambda: navai.NavMesh.load("level.nav").settings.agent_radius == 0.7),
    ],
)
def test_closing_asks_about_each_kind_of_work_and_saves_it(drive, stage, state_folder, work, is_saved):
    driver, closed = opened(drive, stage, "Scene", owns_world=False), []
    work(driver)
    for answer in ("Cancel", "Save all"):
        assert (closed, len(copies(state_folder))) == ([], 1)
        driver.panels.ask_to_close(lambda: closed.append(True))
        driver.click(answer)
    assert (closed, is_saved(), copies(state_folder)) == ([True], True, [])


def test_a_save_that_fails_keeps_the_window_open(drive, stage):
    driver, closed = opened(drive, stage, "Scene"), []
    place_crate(driver)
    driver.type("scenario file", "nowhere/a.toml")
    driver.panels.ask_to_close(lambda: closed.append(True))
    driver.click("Save all")
    assert (closed, driver.panels.unsaved, "does not exist" in driver.panels.errors[0]) == ([], ("the scene",), True)


@pytest.mark.slow
def test_the_window_stays_until_the_question_is_answered(stage):
    with Inspector(stage, size=(800, 450), headless=True, quality="low") as inspector:
        hands = Hands(inspector._frame)
        inspector.show("Scene")
        hands.frame(3)
        hands.click("Open")
        inspector._window.closing = True
        assert inspector.sync()
        hands.click("Discard")
        assert not inspector._frame()
    assert [file.name for file in Path().iterdir()] == ["yard.nav"]


def test_load_asks_before_it_drops_work(drive, stage):
    Scenario(level="yard.nav").save("empty.toml")
    driver = opened(drive, stage, "Scene")
    tune(driver)
    driver.show("Scene")
    driver.type("scenario file", "empty.toml")
    for answer, agents in (("Cancel", 2), ("Discard", 0)):
        driver.click("Load")
        driver.click(answer)
        settle(driver)
        assert len(driver.panels.world.agents) == agents
    assert driver.panels.unsaved == ()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("panel", "button", "name"),
    [
        ("Tuning", "Save", "guard.toml"),
        ("Navmesh", "Export", "level.nav"),
        ("Scene", "Save", "level-scene.toml"),
        ("Scene", "Save", "level-scene.scene.nav"),
    ],
)
def test_a_file_is_replaced_unasked_only_as_this_session_left_it(drive, stage, panel, button, name):
    (file := Path(name)).write_text("# Somebody's work\n")
    driver = opened(drive, stage.world, panel, owns_world=False)
    driver.click(button)
    driver.click("Cancel")
    assert file.read_text() == "# Somebody's work\n"
    driver.click(button)
    driver.click("Replace it")
    driver.click(button)
    assert (file.stat().st_size > 50, driver.session.dialog, driver.panels.errors) == (True, None, ())
    if panel != "Tuning":  # Whose file is reloaded.
        file.write_text("# Newer work\n")
        driver.click(button)
        assert "changed by another program" in driver.texts()
        assert file.read_text() == "# Newer work\n"


@pytest.mark.posix("symbolic links")
def test_an_input_is_never_replaced_under_any_name(drive, stage):
    Path("link.nav").symlink_to("yard.nav")
    before, driver = Path("yard.nav").read_bytes(), opened(drive, stage, "Navmesh")
    place_crate(driver)
    driver.show("Navmesh")
    for name in ("yard.nav", "link.nav"):
        driver.type("export file", name)
        driver.click("Export")
    assert (Path("yard.nav").read_bytes(), len(driver.panels.errors), driver.session.dialog) == (before, 2, None)


@pytest.mark.parametrize("command", ["inspect floor.obj", "demo zombies --level floor.obj"])
def test_a_screenshot_does_not_replace_a_texture(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (4, 4)).save("tiles.png")
    Path("floor.mtl").write_text("newmtl tiles\nmap_Kd tiles.png\n")
    corners = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\n"
    Path("floor.obj").write_text(f"mtllib floor.mtl\nusemtl tiles\n{corners}f 1 2 3 4\n")
    assert main(f"{command} --headless --seconds 0 --size 64x36 --screenshot tiles.png".split()) == 1
    assert Image.open("tiles.png").size == (4, 4)


@pytest.mark.slow
def test_work_that_was_left_is_private_and_is_restored(drive, stage, state_folder):
    with Driver(stage, owns_world=True) as first:
        first.session.has_viewport = True
        first.show("Scene")
        edit_everything(first)
    (folder,) = copies(state_folder)
    assert stat.S_IMODE(folder.stat().st_mode) == (0o700 if os.name == "posix" else 0o777)  # Windows has no modes.
    driver = opened(drive, Scenario(level="yard.nav").build(), "Scene")
    driver.click("Restore")
    settle(driver)
    assert_all_there(driver.session.stage)
    assert (driver.panels.unsaved, len(copies(state_folder)), folder.exists()) == (("the scene",), 1, False)
    driver.click("Save")
    assert (copies(state_folder), driver.panels.errors) == ([], ())


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["Restore", "Delete"])
def test_a_game_is_offered_its_edits_tuning_and_trial(drive, stage, state_folder, answer):
    def game():
        world = navai.World(navai.NavMesh.load("yard.nav"))
        world.spawn((8, 0, 0), Guard())
        return world

    with Driver(game()) as first:
        first.session.has_viewport = True
        for work in (place_crate, tune, try_a_bake):
            work(first)
        first.show("Scene")
        first.click("Spawn")
        first.choose("spawn behaviour", 4)
        stroke(first, (-5, 0, 0))
    driver = opened(drive, world := game(), "Scene", owns_world=False)
    driver.click(answer)
    settle(driver)
    assert not driver.panels.errors
    found = len(world.agents), len(world.mesh.obstacles), world.agents[0].behaviour.settings.suspicion
    found += bool(driver.session.trial_mesh), len(copies(state_folder))
    assert found == {"Restore": (2, 1, 0.25, True, 1), "Delete": (1, 0, 0.5, False, 0)}[answer]


def test_work_is_not_offered_while_its_session_lives_nor_on_another_level(drive, stage, state_folder):
    def offered(subject):
        with Driver(subject) as other:
            return "Unsaved work" in other.texts()

    with Driver(stage) as first:
        tune(first)
        assert not offered(stage.world)
        imgui.set_current_context(first._context)
    assert not offered(navai.World(navai.bake(scenes.level(scenes.floor(-5, -5, 5, 5)))))
    assert [offered(stage.world), offered(stage.world)] == [True, True]
    (copies(state_folder)[0] / "work.json").write_text('{"version": 2')
    assert not offered(stage.world)


def test_a_state_folder_that_cannot_be_written_is_said_and_stops_nothing(drive, stage, state_folder):
    (state_folder / "navai").write_text("")
    driver = opened(drive, stage, "Scene")
    place_crate(driver)
    assert ("No copy" in driver.texts(), driver.panels.errors, driver.panels.paused) == (True, (), False)


def test_a_name_is_shown_whole_in_a_label(stage):
    with Inspector(stage, size=(64, 36), headless=True, quality="low") as inspector:
        inspector._window.begin_frame()
        for name in ("a##b", "a###b", "100%s #"):
            shown = imgui.calc_text_size(literal(name) + "###id", hide_text_after_double_hash=True).x
            assert shown == pytest.approx(imgui.calc_text_size(name).x, abs=1)
        inspector._window.end_frame()


def test_the_climb_that_the_level_chose_is_shown_and_kept(drive, stage):
    mesh = navai.bake(stage.world.mesh.level, agent_radius=0.5)
    driver = opened(drive, Scenario(bake={"agent_radius": 0.5}).build(mesh), "Navmesh")
    driver.click("Rebake")
    settle(driver)
    assert (driver.session.stage.capture().bake.max_climb, driver.panels.errors) == (None, ())
