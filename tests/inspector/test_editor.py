"""Anything that was placed can be moved, turned, duplicated and deleted, and all of that undone."""

import numpy as np
import pytest

import navai
from navai.behaviours import Guard
from navai.inspector import Inspector
from navai.inspector._commands import change, delete, duplicate, selected, undo
from navai.inspector._picking import Fixtures
from navai.inspector._things import Cast
from navai.scenario import Scenario, load_scenario
from tests import scenes
from tests.inspector.driver import Driver, Hands
from tests.inspector.test_navmesh_panel import opened, settle, stroke

KINDS = ["agent", "player", "route", "obstacle", "area", "link", "door", "occluder", "station", "hazard", "timed"]


def box(name, x, z, **more):
    return {"name": name, "centre": (x, 0.9, z), "size": (2, 2, 1), **more}


@pytest.fixture(scope="module")
def level_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("level") / "field.nav"
    sizes = {"ogre": {"agent_radius": 0.8, "agent_height": 3}}
    navai.bake(scenes.level(scenes.floor(-15, -15, 15, 15)), cell_size=0.2, sizes=sizes).save(file)
    return file


@pytest.fixture
def scenario(level_file, tmp_path, monkeypatch):
    """One of everything."""
    monkeypatch.chdir(tmp_path)
    values = {"name": "Ann", "keys": ["brass"], "overrides": {"vision.walk.range": 3}, "priority": 7}
    return Scenario(
        level=level_file,
        player={"at": (0, 0, 10), "stance": "crouch"},
        agents=[{"behaviour": "Guard", "at": (0, 0, -8), "patrol": "beat", "values": values}],
        routes={"beat": {"points": [(3, 0, -8), (8, 0, -8), (8, 0, -5)], "stops": [1]}},
        obstacles=[box("crate", -8, 0)],
        areas=[{"name": "mud", "points": [(-9, -1, 5), (-6, -1, 5), (-8, -1, 8)], "height": 2}],
        added_doors=[box("gate", -8, -8, key="brass", opens_for=["npc"], yaw=30)],
        links=[{"name": "hop", "start": (5, 0, 9), "end": (9, 0, 9), "cost": 2}],
        occluders=[box("smoke", 8, 0)],
        stations=[{"name": "bench", "places": [(0, 0, 0), (1, 0, 0)], "facing": (0, 0, 1)}],
        hazards=[box("fire", 8, 4, damage=5), box("timed", 3, 4, seconds=0.2)],
        area_costs={"mud": 3},
    )


def contents(stage):
    """What a new world would start with, read through the library's own handles."""
    saved = stage.capture()
    world = (built := saved.build(navai.NavMesh.load(saved.level))).world
    mesh = world.mesh

    def at(points):
        return (np.round(points, 2) + 0.0).tolist()

    def shape(each):
        return each.name, sorted(at(each.volume.outline)), at(each.volume.bottom)

    def agent(each):
        walks = each.has_patrol and at(each.patrol_route.points)
        own = sorted(each.keys), dict(each.overrides), each.priority, each.stance, each.size_name
        return at(each.origin), at(each.origin_facing), each.name or "", each.team, walks, own

    found = {
        "agent": [agent(each) for each in world.agents if each != built.player],
        "player": [agent(each) for each in world.agents if each == built.player],
        "route": [(name, at(each.points), each.stops.tolist()) for name, each in built.routes.items()],
        "obstacle": map(shape, mesh.obstacles),
        "area": [(shape(each), mesh.area_costs[each.name]) for each in mesh.area_volumes],
        "link": [(each.name, at(each.start), at(each.end), each.cost) for each in mesh.links],
        "door": [(shape(each), each.key, sorted(each.opens_for), each.is_open) for each in mesh.doors],
        "occluder": map(shape, world.occluders),
        "station": [(each.name, at(each.places), at(each.facing)) for each in world.stations],
        "hazard": [(shape(each), each.damage) for each in world.hazards if each.time_left > 1],
        "timed": [(shape(each), each.time_left) for each in world.hazards if each.time_left < 1],
    }
    return {kind: sorted(things, key=repr) for kind, things in found.items()} | {"values": dict(world.blackboard)}


def pick(session, kind):
    if kind in ("agent", "player"):
        session.selection = session.stage.player if kind == "player" else session.world.agent("Ann")
    else:
        session.chosen = next(each for each in Fixtures(session).things if kind in (each.kind, each.name))
    return selected(session)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_each_edit_is_saved_outlasts_a_rewind_and_a_restart_and_is_undone(drive, scenario, kind):
    driver = opened(drive, scenario.build(), "Scene")
    session, mesh = driver.session, driver.session.world.mesh
    states, thing = [contents(session.stage)], pick(session, kind)
    actions = [
        lambda it: change(session, it, it.moved(mesh, np.array([1.0, 0, 2]))),
        lambda it: change(session, it, it.turned(mesh, 60)),
        *([] if kind == "player" else [lambda it: duplicate(session, it)]),
        lambda it: delete(session, it),
    ]
    for action in actions:
        driver.play(0.15)
        action(selected(session) or thing)
        states.append(contents(session.stage))
        assert states[-1][kind] != states[-2][kind]
    assert [len(each[kind]) - len(states[0][kind]) for each in states[1:]] in ([0, 0, 1, 0], [0, 0, -1])
    session.timeline.go_to(0)
    assert contents(session.stage) == states[-1]
    driver.click("Restart")
    for state in reversed(states[:-1]):
        undo(session)
        assert contents(session.stage) == state
    assert driver.panels.unsaved == ()
    for _ in actions:
        undo(session, back=False)
    assert (contents(session.stage), driver.panels.errors, driver.panels.unsaved) == (states[-1], (), ("the scene",))


def place_the_rest(driver):
    driver.show("Scene")
    for tool, typed, points in (
        ("Door", {"new key": "iron", "new opens for": "staff, npc"}, [(-2, 0, -3), (2, 0, -3)]),
        ("Hazard", {"new damage": "4"}, [(-12, 0, -12), (-10, 0, -11)]),
        ("Station", {"new name": "till"}, [(12, 0, 12), (12, 0, 8)]),
        ("Area", {"new name": "ice", "new cost": "2"}, [(-12, 0, 12)]),
        ("Occluder", {}, [(12, 0, -12)]),
        ("Spawn", {"spawn keys": "iron, gold"}, [(-4, 0, 12)]),
    ):
        driver.click(tool)
        for label, text in typed.items():
            driver.type(label, text)
        if tool == "Spawn":
            driver.choose("spawn size", 1)
        stroke(driver, *points)
    driver.play(0.1)
    driver.show("World")
    driver.choose("npc and player", 1)
    driver.type("new value's key", "gold")
    driver.type("new value", "[1, 2]")
    driver.click("Add")


def assert_the_rest(world):
    door, ogre = world.mesh.doors[-1], world.agents[world.agents.size_name == "ogre"][0]
    assert (door.key, door.opens_for, ogre.keys) == ("iron", {"staff", "npc"}, {"iron", "gold"})
    assert door.volume.bounds[:, 0] == pytest.approx([-2, 2])
    assert ([each.damage for each in world.hazards].count(4), world.mesh.area_costs["ice"]) == (1, 2)
    assert (world.stations[-1].name, world.stations[-1].facing.tolist()) == ("till", [[0, 0, -1]])
    assert (len(world.occluders), world.relation("player", "npc"), world.blackboard["gold"]) == (2, "neutral", [1, 2])


@pytest.mark.slow
@pytest.mark.parametrize("owns_world", [True, False])
def test_the_tools_work_is_recovered_after_a_crash_and_saved(drive, scenario, owns_world):
    with Driver(scenario.build(), owns_world=owns_world) as first:
        first.session.has_viewport = True
        place_the_rest(first)
        assert_the_rest(first.session.world)
    driver = opened(drive, scenario.build(), "Scene", owns_world)
    driver.click("Restore")
    settle(driver)
    assert_the_rest(driver.session.world)
    driver.click("Save")
    assert_the_rest(load_scenario(driver.session.stage.file).build().world)


def test_tuning_and_edits_share_one_history_and_a_typed_value_is_one_step(drive, scenario):
    driver = opened(drive, stage := scenario.build(), "Properties")
    door, settings = stage.world.mesh.doors[0], stage.behaviours["Guard"].settings
    pick(driver.session, "door")
    driver.type("its key", "silver")
    driver.show("Tuning")
    driver.type("suspicion", "0.25")
    seen = []
    for label in ("Undo", "Undo", "Redo", "Redo"):
        driver.click(label)
        seen.append((door.key, settings.suspicion))
    assert seen == [("silver", 0.5), ("brass", 0.5), ("silver", 0.5), ("silver", 0.25)]


def test_a_refused_change_leaves_the_thing_and_the_history_as_they_were(drive, scenario):
    driver = opened(drive, stage := scenario.build(), "Properties")
    pick(driver.session, "obstacle")
    driver.type("its name", " ")
    assert ([each.name for each in stage.world.mesh.obstacles], driver.session.history.done) == (["crate"], [])
    assert len(driver.panels.errors) == 1


def test_over_a_game_its_own_agents_move_but_only_the_scenario_s_go(drive, scenario):
    stage = scenario.build()
    own = stage.world.spawn((5, 0, 0), Guard())
    session = opened(drive, stage, "Scene", owns_world=False).session
    change(session, old := Cast.one(stage, own), old.but(points=[(5, 0, -2)]))
    for agent in (own, stage.world.agent("Ann")):
        delete(session, Cast.one(stage, agent))
    delete(session, pick(session, "obstacle"))
    assert (own.position.round(1).tolist(), "Ann" in stage.world, stage.world.mesh.obstacles) == ([5, 0, -2], False, ())


def test_instances_of_one_kind_are_one_line_and_an_unused_one_is_none(drive, scenario):
    stage = scenario.build()
    for x in range(3):
        stage.world.spawn((x, 0, -3), Guard())
    stage.world.spawn((4, 0, -3), navai.behaviours.Zombie()).despawn()
    lines = [label for label in opened(drive, stage, "Scene").boxes if label.endswith(")##entry")]
    assert [line for line in lines if line[0].isupper()] == ["Guard (4)##entry"]


@pytest.mark.slow
def test_the_mouse_and_the_keys_in_the_real_viewport(scenario):
    stage = scenario.build()
    mesh, ann = stage.world.mesh, stage.world.agent("Ann")
    with Inspector(stage, size=(800, 450), headless=True, quality="low") as inspector:
        hands = Hands(inspector._frame)
        inspector.look(at=(-4, 0, -4), start=(-4, 16, 6))
        hands.frame(3)

        def drag(*points):
            start, *rest = inspector._renderer.project(points)[0].tolist()
            hands.move(start)
            hands.hold(True)
            for pixel in rest:
                hands.move(pixel)
            hands.hold(False)

        drag((0, 0.3, -8), (-1, 0.3, -6), (-2, 0.3, -5))
        assert (ann.origin, inspector.selection) == (pytest.approx([-2, 0, -5], abs=0.3), ann)
        drag(*np.add(ann.origin, [(0, 0, 1.4), (3, 0, 0)]))
        assert ann.facing == pytest.approx([1, 0, 0], abs=0.1)
        drag((-8, 0.1, 0.5), (-6, 0.1, -1.5))
        assert mesh.obstacles[0].volume.centre == pytest.approx([-6, 0.9, -2], abs=0.2)
        hands.press("mod_ctrl", "d")
        assert (len(mesh.obstacles), inspector._window.title) == (2, "* navai")
        hands.press("delete")
        assert [each.name for each in mesh.obstacles] == ["crate"]
        for _ in range(5):
            hands.press("mod_ctrl", "z")
        assert (ann.origin.round(2).tolist(), inspector._window.title) == ([0, 0, -8], "navai")
        hands.press("mod_ctrl", "y")
        hands.press("mod_ctrl", "s")
        assert load_scenario(stage.file).agents[0].at[0] == pytest.approx((-2, 0, -5), abs=0.3)
        assert (inspector.errors, inspector.unsaved) == ((), ())


@pytest.mark.slow
def test_properties_are_typed_and_chosen_for_each_kind(drive, scenario):
    driver = opened(drive, stage := scenario.build(), "Properties")
    world, before = stage.world, contents(stage)
    for kind, label, text in (
        ("agent", "its keys", "a, b"),
        ("agent", "its heading", "90"),
        ("player", "its team", "thief"),
        ("route", "its name", "round"),
        ("obstacle", "its size", "3"),
        ("area", "its cost", "5"),
        ("link", "its cost", "0"),
        ("occluder", "its position", "6"),
        ("station", "its count", "3"),
        ("hazard", "its damage", "9"),
        ("timed", "its seconds", "0.5"),
    ):
        pick(driver.session, kind)
        driver.type(label, text)
    pick(driver.session, "agent")
    driver.choose("its size", 1)
    driver.choose("its patrol", 0)
    after = contents(stage)
    assert after["agent"] == [
        ([0, 0, -8], [1, 0, 0], "Ann", "npc", False, (["a", "b"], *after["agent"][0][5][1:4], "ogre"))
    ]
    assert after["agent"][0][5][1:3] == ({"vision.walk.range": 3}, 7)
    assert (stage.player.team, list(stage.routes), world.mesh.area_costs["mud"]) == ("thief", ["round"], 5)
    assert (np.ptp(world.mesh.obstacles[0].volume.bounds[:, 0]), world.occluders[0].volume.centre[0]) == (3, 6)
    assert (world.mesh.links[0].cost, len(world.stations[0].places)) == (None, 3)
    assert (after["hazard"][0][1], after["timed"][0][1], len(driver.session.history.done)) == (9, 0.5, 13)
    for _ in range(13):
        undo(driver.session)
    assert (contents(stage), driver.panels.errors) == (before, ())
