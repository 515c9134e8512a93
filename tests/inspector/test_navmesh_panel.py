import threading
import time
from pathlib import Path

import numpy as np
import pytest

import navai
from navai.inspector import Inspector
from navai.inspector._session import Pointer
from navai.inspector._view_settings import ViewSettings
from navai.scenario import Scenario
from tests import scenes
from tests.inspector.driver import Hands

LOW, HIGH = (-5, 0, 0), (13, 0.6, 0)


@pytest.fixture
def stage(tmp_path, monkeypatch):
    """A guard and a crate on a floor, beside one that is 0.6 m higher."""
    monkeypatch.chdir(tmp_path)
    level = scenes.level(scenes.floor(-10, -5, 10, 5), scenes.box((10, -1, -5), (16, 0.6, 5)))
    crate = {"centre": (0, 1, 3), "size": (2, 2, 2)}
    return Scenario(agents=[{"behaviour": "Guard", "at": LOW}], obstacles=[crate]).build(navai.bake(level))


def opened(drive, stage, title, owns_world=True):
    driver = drive(stage, owns_world=owns_world)
    driver.session.has_viewport = True
    driver.show(title)
    return driver


def stroke(driver, *points, **pointing):
    """What the viewport tells the tool when the button goes down at one point and comes up at the last."""
    session, pointers = driver.session, [Pointer(np.array(point, float), **pointing) for point in points]
    session.tool.hover(session, pointers[0])
    session.tool.press(session, pointers[0])
    for pointer in pointers[1:]:
        session.tool.drag(session, pointer)
        driver.frame()
    session.tool.release(session, pointers[-1])
    driver.frame()


def settle(driver):
    """Draw until the other threads have nothing left to do."""
    for _ in range(3):
        for thread in threading.enumerate():
            if thread.name == "navai inspector":
                thread.join(60)
        driver.frame()


def test_a_rebake_carries_the_scene_and_its_tuning_over(drive, stage):
    driver, guard = opened(drive, stage, "Navmesh"), stage.behaviours["Guard"]
    guard.settings.suspicion = 0.1
    driver.type("agent_radius", "1")
    driver.click("Rebake")
    settle(driver)
    world = driver.session.world
    assert world.mesh.settings.agent_radius == 1
    assert world.mesh.nearest((-10, 0, 0)).distance == pytest.approx(1, abs=0.3)
    assert (len(world.mesh.obstacles), world.agents[0].behaviour.settings.suspicion) == (1, 0.1)
    assert world.agents[0].position == pytest.approx(LOW, abs=0.01)
    assert driver.session.stage.capture().bake.agent_radius == 1
    assert f"{world.mesh.area:,.1f} m2" in driver.texts()


def test_a_failed_bake_is_a_message_and_the_world_stays(drive, stage):
    driver = opened(drive, stage, "Navmesh")
    driver.type("agent_radius", "30")
    driver.click("Rebake")
    settle(driver)
    assert driver.session.world is stage.world
    assert "agent_radius" in driver.panels.errors[0]


@pytest.mark.parametrize("how", ["Cancel", "closing"])
def test_a_bake_shows_progress_and_can_be_stopped(drive, stage, monkeypatch, how):
    stopped = threading.Event()

    def slow_bake(level, progress, **options):
        try:
            for _ in range(6000):
                progress(1, 4)
                time.sleep(0.01)
        finally:
            stopped.set()

    monkeypatch.setattr(navai, "bake", slow_bake)
    driver = opened(drive, stage, "Navmesh")
    driver.click("Rebake")
    assert "Rebake" not in driver.boxes
    driver.click("Cancel") if how == "Cancel" else driver.panels.close()
    assert stopped.wait(20)
    settle(driver)
    assert (driver.session.world, driver.panels.errors) == (stage.world, ())


def test_a_click_explains_a_point_and_the_answer_follows_the_navmesh(drive, stage):
    driver = opened(drive, stage, "Navmesh")
    driver.click("Point")
    stroke(driver, (0, 0, 3))
    settle(driver)
    assert stage.world.mesh.explain_point((0, 0, 3)).text in driver.texts()
    stage.world.mesh.obstacles[0].remove()
    settle(driver)
    assert "On mesh" in driver.texts()


def test_the_advice_for_a_broken_path_mends_it(drive, stage):
    driver = opened(drive, stage, "Navmesh")
    driver.click("Path")
    stroke(driver, LOW, (5, 0, 0))
    settle(driver)
    assert "Complete" in driver.texts()
    stroke(driver, (5.1, 0, 0), HIGH)
    settle(driver)
    assert "High step" in driver.texts()
    driver.click("Apply the advice")
    settle(driver)
    assert "Complete" in driver.texts()
    assert driver.session.sketch.lines[0][0][[0, -1]] == pytest.approx(np.array([LOW, HIGH]), abs=0.01)


def test_a_game_s_world_is_left_alone_while_a_trial_is_questioned_and_exported(drive, stage):
    driver, before = opened(drive, stage.world, "Navmesh", owns_world=False), stage.world.state_hash()
    driver.type("max_climb", "0.7")
    driver.click("Try a bake")
    settle(driver)
    driver.click("Export")
    trial = navai.NavMesh.load("level.nav")
    assert (trial.find_path(LOW, HIGH).complete, len(trial.obstacles)) == (True, 1)
    assert (driver.session.world, stage.world.state_hash()) == (stage.world, before)
    driver.click("Discard the trial")
    driver.click("Export")
    assert not navai.NavMesh.load("level.nav").find_path(LOW, HIGH).complete


def test_a_trial_is_drawn_in_place_of_the_game_s_navmesh(stage):
    with Inspector(stage.world, size=(800, 450), headless=True, quality="low") as inspector:
        hands, inspector.view.layers = Hands(inspector._frame), {"navmesh"}
        inspector.look(at=(5, 0, -3), start=(5, 12, 0))
        hands.frame(3)
        x, y = inspector._renderer.project([(5, 0, -4)])[0][0].astype(int)
        before = inspector._window.pixels()[y, x].astype(int)
        inspector._session.trial_mesh = navai.bake(stage.world.mesh.level, agent_radius=2)
        hands.frame()
        assert abs(inspector._window.pixels()[y, x] - before).max() > 15


def test_an_export_never_replaces_the_level(drive, stage):
    for name in ("town.obj", "buffer.bin"):
        Path(name).write_text("precious")
    stage.scenario.level = "town.obj"
    driver = opened(drive, stage, "Navmesh")
    for name in ("town.obj", "buffer.bin", "walk.obj"):
        driver.type("export file", name)
        driver.click("Export")
        if driver.session.dialog:
            driver.click("Cancel")
    assert Path("town.obj").read_text() == Path("buffer.bin").read_text() == "precious"
    assert len(driver.panels.errors) == 1
    exported = navai.load_level("walk.obj")
    sides = np.diff(exported.vertices[exported.triangles], axis=1)
    area = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2
    assert area == pytest.approx(stage.world.mesh.area, rel=0.001)


def test_the_ground_of_another_size_is_shown_and_questioned(drive):
    rooms = navai.Level.from_tiles(["#########", *["#...#...#"] * 2, "#.......#", "#########"], tile_size=1.6)
    world = navai.World(navai.bake(rooms, sizes={"ogre": {"agent_radius": 1.1}}))
    driver = opened(drive, world, "Navmesh", owns_world=False)
    driver.session.state(ViewSettings).navmesh_size = "ogre"
    driver.click("Path")
    stroke(driver, (4, 0, 4), (10.4, 0, 4))
    settle(driver)
    assert "For the size `ogre`" in driver.texts()
    assert f"{world.mesh.of_size('ogre').area:,.1f} m2" in driver.texts()
