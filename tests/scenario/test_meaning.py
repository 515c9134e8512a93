"""A scenario builds what it says: no more, no less, and the same each time."""

import json
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest

import navai
from navai.behaviours import Guard, Zombie
from navai.scenario import DamageTally, Scenario, load_scenario
from tests import scenes

CHECKOUT = Path(__file__).parents[2]
CRATE = {"centre": (5, 1, 0), "size": (1, 2, 1)}
FLOOR = "v 0 0 0\nv 0 0 12\nv 12 0 12\nv 12 0 0\nf 1 2 3 4\n"


class Vandal(navai.AgentBehaviour):
    def update(self, agents, dt):
        mesh = agents.world.mesh
        if not mesh.door("Gate").is_open:
            mesh.door("Gate").is_open = True
            mesh.add_box_obstacle((-5, 1, 0), (1, 2, 1))
            mesh.obstacles[0].remove()


def test_a_navmesh_does_not_keep_what_the_last_run_did_to_it(mesh):
    scenario = Scenario(obstacles=[CRATE], agents=[{"behaviour": "Vandal", "at": (3, 0, 3)}])
    for _ in range(2):
        stage = scenario.build(mesh)
        assert ([each.volume.centre[0] for each in mesh.obstacles], mesh.door("Gate").is_open) == ([5], False)
        stage.world.step(0.3)
        assert mesh.door("Gate").is_open


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_navmesh_loses_the_last_scenario_s_edits_and_keeps_the_user_s(mesh, by_hand):
    link = {"start": (9, 0, 0), "end": (12, 2, 0)}
    scenario = Scenario(obstacles=[CRATE], links=[link], doors={"Gate": "open"}, area_costs={"ground": 3})
    scenario.build(mesh)
    if by_hand:
        mesh.add_box_obstacle((-5, 1, 0), (1, 2, 1))
    scenario.changed({"obstacles.0.centre": (7, 1, 0), "links": [], "doors": {}, "area_costs": {}}).build(mesh)
    assert [each.volume.centre[0] for each in mesh.obstacles] == [-5] * by_hand + [7]
    assert (mesh.links, mesh.door("Gate").is_open, mesh.area_costs) == ((), False, {"ground": 1})


def test_the_same_instances_and_navmesh_give_the_same_run_twice(file):
    scenario, given, hashes = load_scenario(file), {"night": Guard(), "Zombie": Zombie()}, []
    mesh = scenario.open_mesh()
    for _ in range(2):
        world = scenario.build(mesh, behaviours=given).world
        world.step(1)
        hashes.append(world.state_hash())
    assert hashes[0] == hashes[1]


@pytest.mark.parametrize("change", [{"agents.0.count": 9}, {"agents.0.count": 0}, {"agents.0.patrol": "auto"}])
def test_a_change_to_one_group_moves_no_other(mesh, change):
    scenario = Scenario(agents=[{"count": 3}, {"count": 4, "team": "others"}])
    before, after = (each.build(mesh).world.agents for each in (scenario, scenario.changed(change)))
    assert np.array_equal(before.position[-4:], after.position[-4:])
    assert not np.array_equal(before.position[0], before.position[3])


def test_one_bake_option_leaves_the_rest_of_a_baked_file_alone(tmp_path):
    mesh = navai.bake(scenes.level(scenes.floor(0, 0, 12, 12)), agent_radius=0.2, cell_size=0.08, max_climb=0.3)
    mesh.add_area("mud", navai.Volume.box((3, 0, 3), (2, 2, 2)), cost=4)
    mesh.add_door(navai.Volume.box((8, 1, 8), (1, 2, 0.2)), is_open=True)
    mesh.add_link((1, 0, 1), (9, 0, 1)).enabled = False
    mesh.save(tmp_path / "a.nav")
    scenario = Scenario(level=tmp_path / "a.nav")
    again = scenario.changed({"bake.max_slope": 40}).changed({"seed": 1}).open_mesh()
    assert vars(again.settings) == vars(mesh.settings) | {"max_slope": 40}
    assert (again.area_costs["mud"], again.doors[0].is_open, again.links[0].enabled) == (4, True, False)
    scenario.changed({"bake.agent_radius": 0.4}).save(tmp_path / "a.toml")  # It is the default, but not the file's.
    settings = load_scenario(tmp_path / "a.toml").open_mesh().settings
    assert (settings.agent_radius, settings.max_climb) == (0.4, 0.3)
    scenario.bake = {}
    scenario.bake.assign({"max_slope": 30})
    assert vars(scenario.open_mesh().settings) == vars(mesh.settings) | {"max_slope": 30}


def test_a_name_is_found_however_its_accents_are_stored(mesh):
    door = mesh.add_door(navai.Volume.box((5, 1, 0), (0.2, 2, 1)), name="Caf\u00e9")
    Scenario(doors={"Cafe\u0301": "open"}).build(mesh)
    assert door.is_open


def test_a_name_may_hold_dots(mesh):
    mesh.add_door(navai.Volume.box((5, 1, 0), (0.2, 2, 1)), name="Door.001")
    scenario = Scenario(behaviours={"night.2": {"class": "Guard"}}, agents=[{"behaviour": "night.2"}])
    stage = scenario.changed({"doors.Door.001": "open", "behaviours.night.2.suspicion": 0.1}).build(mesh)
    assert (mesh.door("Door.001").is_open, stage.behaviours["night.2"].settings.suspicion) == (True, 0.1)


def test_a_setting_that_reaches_nobody_is_named(file, mesh):
    scenario = load_scenario(file)
    with pytest.raises(navai.ArgumentError, match="another `loading` or `bake`"):
        scenario.changed({"bake.agent_radius": 0.5}).build(scenario.open_mesh())
    with pytest.raises(navai.ArgumentError, match="did you mean 'night'"):
        scenario.build(mesh, behaviours={"nigth": Guard()})
    for change, words in (
        ({"behaviours.Guard.suspicion": 0.1}, "no group has the behaviour 'Guard'"),
        ({"agents.0.team": "NPC"}, "'NPC' and 'npc' are different teams"),
        ({"agents.0.pause": 1}, "agents.0 has no patrol"),
        ({"agents.2.spawn": "crypt"}, "no spawn group 'crypt'"),
    ):
        with pytest.warns(navai.NavaiWarning, match=words):
            scenario.changed(change).build(mesh)
    marked = Scenario(level=CHECKOUT / "examples/levels/courtyard.glb", bake={"cell_size": 0.4})
    with pytest.raises(navai.ArgumentError, match="did you mean 'guards'"):
        marked.changed({"agents": [{"spawn": "gaurds"}]}).build()


def test_a_scenario_that_version_1_saved_builds_without_a_word(tmp_path):
    (tmp_path / "floor.obj").write_text(FLOOR)
    file = Path(shutil.copy(CHECKOUT / "tests/data/saved-version-1.toml", tmp_path))
    before = file.read_bytes()
    with warnings.catch_warnings(action="error"):
        stage = load_scenario(file).build()
    assert [type(each.behaviour).__name__ for each in stage.world.agents[1:]] == ["Shooter", "Guard", *["Zombie"] * 3]
    assert (stage.world.mesh.settings.agent_height, stage.behaviours["Zombie"].settings.reach) == (1.2, 0.2667)
    stage.capture().save(file)
    assert file.read_bytes() == before


def test_only_the_caller_can_let_a_level_read_outside_its_folder(tmp_path):
    corners = np.array([(0, 0, 0), (0, 0, 9), (9, 0, 0)], "<f4")
    (tmp_path / "elsewhere.bin").write_bytes(corners.tobytes())
    level = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "../elsewhere.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
    }
    (tmp_path / "mod").mkdir()
    (tmp_path / "mod/a.gltf").write_text(json.dumps(level))
    (file := tmp_path / "mod/a.toml").write_text('level = "a.gltf"\nloading.allow_outside = true')
    with pytest.raises(navai.LevelError, match="allow_outside"):
        load_scenario(file).open_mesh()
    assert load_scenario(file, allow_outside=True).open_mesh().area > 20
    file.write_text('level = "//server/share/a.glb"')
    with pytest.raises(navai.FileError, match="another computer"):
        load_scenario(file)


@pytest.mark.parametrize(("respawns", "lost"), [(False, 100), (True, 130)])
def test_a_blow_counts_for_no_more_health_than_was_left(mesh, respawns, lost):
    stage = Scenario(player={"respawns": respawns}).build(mesh)
    tally = DamageTally(stage.player)
    for blows in ([10], [60, 500, 30]):
        for blow in blows:
            stage.player.take_damage(blow)
        tally.record(stage.world.step(0.02))
    assert tally.total == lost
