"""Whatever is done to the scene outlives a rewind, a restart and a rebake."""

import numpy as np
import pytest

import navai
from navai.behaviours import Guard, Zombie
from navai.scenario import Scenario, load_scenario
from tests.inspector.test_navmesh_panel import opened, settle, stroke
from tests.scenario.conftest import yard

LOOP = [(3, 0, -3), (8, 0, -3), (8, 0, 3)]


@pytest.fixture
def stage(tmp_path, monkeypatch):
    """Two guards, a barrel and a shut gate."""
    monkeypatch.chdir(tmp_path)
    navai.bake(yard(), cell_size=0.2).save("yard.nav")
    guards = [{"behaviour": "Guard", "at": [(8, 0, 0), (5, 0, 1)]}]
    barrel = {"name": "barrel", "centre": (-8, 0.5, -4), "size": (1, 1, 1)}
    return Scenario(level="yard.nav", agents=guards, obstacles=[barrel]).build()


def edit_everything(driver):
    """One edit of each kind, with some play between them."""
    session = driver.session

    def use(tool, *strokes, **pointing):
        driver.play(0.2)
        driver.click(tool)
        for points in strokes:
            stroke(driver, *points, **pointing)

    use("Spawn", [(-5, 0, 0)], [(-5, 0, 2)], [(-3, 0, 2)])
    use("Route", *[[point] for point in (*LOOP, LOOP[0])], [LOOP[2], (6, 0, 4)])
    use("Erase", [(0, 0, 0)], agent=session.world.agents[1])
    stroke(driver, (0, 0, 0), agent=session.world.agents[1])
    stroke(driver, (-8, 0, -4))
    use("Obstacle", [(4, 0, 3)])
    use("Link", [(9, 0, 0), (12, 2, 0)])
    use("Door", [(0.1, 1, 0)])
    use("Player", [(-9, 0, 3), (-9, 0, 4)])
    driver.click("Crouch")
    driver.show("Tuning")
    driver.type("suspicion", "0.25")
    driver.play(0.2)


def assert_all_there(stage):
    mesh, guards = stage.world.mesh, stage.world.agents[stage.world.agents.has_behaviour(Guard)]
    guards = guards[np.argsort(guards.origin[:, 0])]
    assert guards.origin.round(1).tolist() == [[-5, 0, 2], [-3, 0, 2], [8, 0, 0]]
    assert guards.has_patrol.tolist() == [False, True, False]
    assert guards[1].patrol_route.points == pytest.approx(np.array([*LOOP[:2], (6, 0, 4)]))
    assert [each.name for each in (*mesh.obstacles, *mesh.links) if not each.baked] == ["Obstacle 1", "Link 1"]
    assert mesh.doors[0].is_open
    assert stage.player.home == pytest.approx([-9, 0, 4], abs=0.1)
    assert (stage.player.behaviour.settings.stance, guards[0].behaviour.settings.suspicion) == ("crouch", 0.25)


@pytest.mark.slow
def test_every_edit_outlives_rewinding_to_any_moment_and_is_saved(drive, stage):
    driver = opened(drive, stage, "Scene")
    edit_everything(driver)
    timeline = driver.session.timeline
    for moment in [*reversed(timeline.times), *timeline.times[::3], 0]:
        timeline.go_to(moment)
        assert_all_there(stage)
    driver.panels.paused = False
    driver.play(0.5)
    timeline.go_to(0.3)
    assert_all_there(stage)
    driver.show("Scene")
    driver.click("Save")
    assert (driver.panels.errors, driver.panels.unsaved) == ((), ())
    assert_all_there(load_scenario("level-scene.toml").build())


@pytest.mark.slow
@pytest.mark.parametrize(("panel", "button"), [("Scene", "Restart"), ("Navmesh", "Rebake")])
def test_every_edit_outlives_a_new_world_and_is_still_unsaved(drive, stage, panel, button):
    driver = opened(drive, stage, "Scene")
    edit_everything(driver)
    driver.session.timeline.go_to(0)
    driver.show(panel)
    driver.click(button)
    settle(driver)
    assert (driver.panels.world is stage.world, driver.panels.unsaved) == (False, ("the scene",))
    driver.panels.paused = False
    driver.play(0.3)
    driver.session.timeline.go_to(0)
    assert_all_there(driver.session.stage)


def test_an_edit_keeps_to_its_own_agent_when_a_rewind_hands_out_other_ids(drive, stage):
    world, driver = stage.world, opened(drive, stage, "Scene")
    driver.play(0.5)
    late = world.spawn((3, 0, 3), Zombie())
    driver.click("Spawn")
    stroke(driver, (-5, 0, 0))
    driver.click("Erase")
    stroke(driver, late.position, agent=late)
    driver.session.timeline.go_to(0)
    assert world.agents.origin.round(1).tolist() == [[8, 0, 0], [5, 0, 1], [-5, 0, 0]]


def test_a_game_s_own_agents_and_obstacles_cannot_be_removed(drive, stage):
    world, driver = stage.world, opened(drive, stage.world, "Scene", owns_world=False)
    driver.click("Spawn")
    stroke(driver, (-5, 0, 0))
    driver.click("Erase")
    stroke(driver, (8, 0, 0), agent=world.agents[0])
    for label in ("remove Guard", "remove Guard", "remove barrel"):
        driver.click(label)
    assert (world.agents.id.tolist(), len(world.mesh.obstacles)) == ([1, 2], 1)


def test_tuning_and_edits_pass_to_a_game_s_next_world_and_wait_for_a_late_behaviour(drive, stage):
    mesh, untouched = stage.world.mesh, navai.World(stage.world.mesh).snapshot()
    driver = opened(drive, stage.world, "Scene", owns_world=False)
    driver.click("Obstacle")
    stroke(driver, (4, 0, 3))
    driver.show("Tuning")
    driver.type("suspicion", "0.25")
    (world := navai.World(mesh)).restore(untouched)
    driver.panels.switch_to(world)
    driver.frame(2)
    assert driver.panels.unsaved == ("Guard's tuning", "the scene")
    guard = world.spawn((8, 0, 0), Guard())
    driver.frame(2)
    assert (guard.behaviour.settings.suspicion, mesh.obstacles[-1].name, len(mesh.obstacles)) == (0.25, "Obstacle 1", 2)
    driver.click("Undo")
    assert guard.behaviour.settings.suspicion == 0.5
