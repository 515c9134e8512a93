from pathlib import Path

import numpy as np
import pytest

import navai
from navai.behaviours import Zombie
from navai.inspector import Inspector
from navai.inspector._selecting import mark_selection
from navai.inspector._session import Pointer
from navai.scenario import Scenario, load_scenario
from tests.inspector.driver import Hands
from tests.inspector.test_navmesh_panel import opened, settle, stroke
from tests.scenario.conftest import yard

LOOP = [(3, 0, -3), (8, 0, -3), (8, 0, 3)]


@pytest.fixture
def stage(tmp_path, monkeypatch):
    """A guard in the east half of the yard looks west, at a shut gate."""
    monkeypatch.chdir(tmp_path)
    navai.bake(yard(), cell_size=0.2).save("yard.nav")
    return Scenario(level="yard.nav", agents=[{"behaviour": "Guard", "at": (8, 0, 0), "facing": (-1, 0, 0)}]).build()


@pytest.fixture
def driver(drive, stage):
    driver = opened(drive, stage, "Scene")
    yield driver
    assert not any(message.details for message in driver.session.messages)


def test_agents_are_spawned_singly_and_in_numbers_and_removed(driver, stage):
    world = stage.world
    driver.click("Spawn")
    stroke(driver, (-5, 0, 0), (-5, 0, -3))
    guard = world.agents[1]
    assert (guard.behaviour, driver.session.selection) == (stage.behaviours["Guard"], guard)
    assert [*guard.position, *guard.facing] == pytest.approx([-5, 0, 0, 0, 0, -1], abs=0.01)
    driver.choose("spawn behaviour", 4)
    driver.type("spawn count", "12")
    driver.type("spawn team", "dead")
    stroke(driver, (-5, 0, 0))
    horde = world.agents[world.agents.has_behaviour(Zombie)]
    assert (horde.team.tolist(), horde.position[:, 0].max() < 0) == (["dead"] * 12, True)
    assert stage.capture().agents[-1].count == 12
    driver.click("Erase")
    stroke(driver, guard.position, agent=guard)
    driver.click("remove Zombie")
    assert world.agents.id.tolist() == [1]


def test_the_player_s_place_and_stance_decide_what_a_guard_sees(driver, stage):
    guard = stage.world.agents[0]
    guard.behaviour.settings.vision.crouch.range = 2
    driver.click("Player")
    stroke(driver, (-5, 0, 3), (2, 0, 0))
    driver.click("Crouch")
    driver.play(0.5)
    assert (stage.player.position[0], guard.awareness) == (pytest.approx(2, abs=0.01), 0)
    driver.click("Walk")
    driver.play(0.5)
    assert guard.awareness > 0
    assert stage.capture().player.at == (2, 0, 0)
    driver.choose("moves", 1)
    driver.play(0.5)
    assert stage.player.velocity.any()


def test_a_route_is_drawn_walked_and_reshaped(driver, stage):
    guard = driver.session.selection = stage.world.agents[0]
    driver.click("Route")
    for point in (*LOOP, (5, 0, 4)):
        stroke(driver, point, shift=point == LOOP[1])
    driver.click("Undo a point")
    stroke(driver, LOOP[0])
    assert guard.patrol_route.points == pytest.approx(np.array(LOOP))
    assert guard.patrol_route.stops.tolist() == [False, True, False]
    stroke(driver, LOOP[2], (6, 0, 4))
    driver.click("remove Route 1")
    assert (guard.has_patrol, guard.task_name, stage.routes) == (False, "", {})
    driver.click("Undo")
    scenario = stage.capture()
    assert (scenario.agents[0].patrol, scenario.routes["Route 1"].points) == ("Route 1", [*LOOP[:2], (6, 0, 4)])
    assert guard.patrol_route.points[2].tolist() == [6, 0, 4]


def test_doors_obstacles_and_links_change_where_paths_go(driver, stage):
    def reaches(*goal):
        return stage.world.mesh.find_path((5, 0, 0), goal).complete

    driver.click("Open")
    assert reaches(-5, 0, 0)
    driver.click("Obstacle")
    stroke(driver, (-3, 0, -5), (-2, 0, 5))
    assert not reaches(-5, 0, 0)
    driver.click("remove Obstacle 1")
    assert reaches(-5, 0, 0)
    driver.click("Door")
    stroke(driver, (0.1, 1, 0))
    assert not reaches(-5, 0, 0)
    driver.click("Link")
    stroke(driver, (9, 0, 0), (12, 2, 0))
    assert reaches(12, 2, 0)
    driver.click("Erase")
    stroke(driver, (12, 2, 0.2))
    assert not reaches(12, 2, 0)


def test_a_door_drawn_along_the_top_of_a_wall_stands_on_the_floor(driver, stage):
    driver.click("Open")
    driver.click("Door")
    stroke(driver, (-3, 4, -10), (-3, 4, 10))
    assert not stage.world.mesh.find_path((5, 0, 0), (-5, 0, 0)).complete
    driver.session.sketch.clear()
    driver.session.tool.hover(driver.session, Pointer(np.array((-3.0, 0, 0)), None, False))
    mark_selection(driver.session)
    assert [text for *_, text in driver.session.sketch.labels] == ["Open Door 1"]


def test_a_noise_draws_a_guard_only_if_it_carries(driver, stage):
    driver.click("Noise")
    for radius, state in (("2", "idle"), ("10", "investigating")):
        driver.type("Carries", radius)
        stroke(driver, (3, 0, 4))
        driver.play(0.3)
        assert stage.world.agents[0].state == state


def test_a_scene_is_saved_restarted_and_loaded(driver, stage):
    driver.click("Obstacle")
    stroke(driver, (4, 0, 3))
    driver.type("scenario file", "a.toml")
    driver.click("Save")
    assert load_scenario("a.toml").obstacles[0].centre == (4, 0.9, 3)
    driver.play(0.2)
    driver.click("Restart")
    assert (driver.session.world.time, len(driver.session.world.mesh.obstacles)) == (0, 1)
    Path("a.toml").write_text(Path("a.toml").read_text() + '[[agents]]\nbehaviour = "Zombie"\ncount = 3')
    driver.click("Load")
    settle(driver)
    world = driver.session.world
    assert len(world.agents) == 4
    Path("a.toml").write_text("levle = 1")
    driver.click("Load")
    assert (driver.session.world, "did you mean 'level'" in driver.panels.errors[0]) == (world, True)


def test_another_scenario_is_replaced_only_on_a_second_click(driver):
    Path("level-scene.toml").write_text('level = "other.glb"')
    driver.click("Save")
    assert load_scenario("level-scene.toml").level.name == "other.glb"
    driver.click("Replace it")
    assert load_scenario("level-scene.toml").level.name == "yard.nav"


def test_a_game_s_world_is_saved_with_its_navmesh_and_cannot_be_replaced(drive, stage):
    driver = opened(drive, stage.world, "Scene", owns_world=False)
    for label in ("Save", "Restart", "Load"):
        driver.click(label)
    settle(driver)
    assert driver.session.world is stage.world
    assert load_scenario("level-scene.toml").build().world.agents.position.tolist() == [[8, 0, 0]]


@pytest.mark.slow
def test_the_mouse_drags_the_player_about_the_real_viewport(stage):
    with Inspector(stage, size=(900, 500), headless=True, quality="low") as inspector:
        hands = Hands(inspector._frame)
        inspector.show("Scene")
        inspector.look(at=(5, 0, 0), start=(5, 16, 5))
        hands.frame(3)
        hands.click("Player")
        start, *rest = inspector._renderer.project([(3, 0, -2), (4, 0, 0), (4, 0, 2), (4.2, 0, 1.8)])[0].tolist()
        hands.move(start)
        hands.hold(True)
        for pixel in rest:
            hands.move(pixel)
        hands.hold(False)
        assert stage.player.position == pytest.approx([4.2, 0, 1.8], abs=0.1)
