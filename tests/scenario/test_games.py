"""Sides, individuals, doors that agents open, stations, hazards and the blackboard."""

import numpy as np
import pytest

import navai
from navai.behaviours import Guard
from navai.scenario import Scenario, Stage, load_scenario
from tests import scenes

BANK = """navai_scenario = 1
level = "yard.nav"

[blackboard]
gold = 3  # To start with.
quest = { done = false, giver = nan }

[relations]
staff.town = "neutral"
staff.police = "friendly"
police.staff = "neutral"

[doors]
Gate = { opens_for = "staff", key = "vault", opening_time = 0.2, shuts_after = "never" }

[[stations]]
name = "counter"
places = [[5, 0, 3], [6, 0, 3]]
duration = [1, 2]
facing = [0, 0, 2]

[[hazards]]
name = "fire"
centre = [-5, 1, -3]
size = [2, 2, 2]
seconds = 1
damage = 10

[[agents]]
behaviour = "Banker"
team = "staff"
at = [[-3, 0, 0], [-3, 0, 3]]
values.name = { 0 = "Ann", 1 = "Bob" }
values.keys = { 0 = ["vault"] }
values.apparent_team = "town"
values.holds_position = { 1 = true }
values.hover_height = { 1 = 0.2 }
values.leaves_hazards = true
values.overrides = { agent.speed = 3 }
values.bag = ["coin"]
"""


class Banker(navai.AgentBehaviour):
    bag = navai.object_column(list)
    partner = navai.agent_column()

    def start(self, agents):
        agents.world.blackboard["bankers"] = agents.world.blackboard.get("bankers", 0) + len(agents)


@pytest.fixture
def bank(file):
    file.write_text(BANK)
    return file


def facts(world):
    names = (
        "name",
        "keys",
        "apparent_team",
        "holds_position",
        "hover_height",
        "leaves_hazards",
        "overrides",
        "max_speed",
        "bag",
    )
    doors = ("name", "is_open", "opens_for", "key", "opening_time", "shuts_after")
    return (
        [[getattr(agent, name) for name in names] for agent in world.agents],
        [[getattr(door, name) for name in doors] for door in world.mesh.doors],
        [
            (each.name, each.duration, each.activity, np.round([*each.places, *each.facing, *each.queue], 2).tolist())
            for each in world.stations
        ],
        [(each.name, each.damage, each.time_left, each.volume.centre.round(2).tolist()) for each in world.hazards],
        world.relations,
        dict(world.blackboard),
    )


def reopened(stage, file):
    captured = stage.capture()
    captured.save(file)
    assert load_scenario(file).model_dump() == captured.model_dump()
    return load_scenario(file).build().world


def test_a_file_sets_up_a_game_and_playing_it_changes_no_line(bank):
    stage = load_scenario(bank).build()
    world, gate = stage.world, stage.world.mesh.door("Gate")
    ann, bob = world.agent("Ann"), world.agent("Bob")
    assert (ann.apparent_team, ann.max_speed, ann.bag, ann.leaves_hazards) == ("town", 3, ["coin"], True)
    assert (ann.can_open(gate), bob.can_open(gate), bob.holds_position, gate.shuts_after) == (True, False, True, None)
    assert [world.relation(*pair) for pair in (("town", "staff"), ("police", "staff"))] == ["neutral"] * 2
    assert world.blackboard == {"gold": 3, "quest": {"done": False, "giver": None}, "bankers": 2}
    stage.capture().save(bank)
    assert bank.read_text() == BANK

    world.step(0.1)
    ann.use("counter")
    list(stage.play(4))
    world.blackboard["gold"] = 9
    ann.bag.append("pen")
    world.add_hazard(navai.Volume.box((8, 1, -3), (1, 2, 1)), 30)
    assert (gate.is_open, ann.activity, len(world.hazards)) == (True, "counter", 1)
    stage.capture().save(bank)
    assert bank.read_text() == BANK


def test_what_is_changed_by_hand_is_saved(bank):
    stage = load_scenario(bank).build()
    world, mesh = stage.world, stage.world.mesh
    ann, bob = world.agents
    ann.name, ann.keys, ann.apparent_team, bob.bag = None, {"a", "b"}, None, {"1": None}
    ann.override(None)
    bob.override({"agent.health": 20})
    guard = world.spawn((3, 0, 0), Guard(), name='Zoë "#1"')
    guard.override({"vision.walk.range": 6, "agent.speed": 1})
    guard.leaves_hazards = False
    world.set_relation("staff", "town", "hostile", mutual=False)
    world.set_relation("npc", "a.b", "friendly", mutual=False)
    world.blackboard["list"] = [1, None, {"x": 2.0}]
    del world.blackboard["gold"]
    mesh.door("Gate").key, mesh.door("Gate").shuts_after = None, 2
    hatch = mesh.add_door(navai.Volume.box((8, 1, 0), (0.2, 2, 1)), name="Hatch")
    hatch.opens_for, hatch.shuts_after = ["npc", "staff"], None
    world.stations[0].remove()
    world.add_station("bench", (-7, 0, 3), 2, queue=[(-7, 0, 1), (-6, 0, 1)], activity="sit")
    world.add_station("bench", [(7, 0, -3), (8, 0, -3)], facing=[(1, 0, 0), (0, 0, 1)])
    world.add_hazard(navai.Volume.cylinder((4, 1, -3), 1, 2), name="gas")
    assert facts(reopened(stage, bank)) == facts(world)
    assert "max_speed" not in bank.read_text()
    assert load_scenario(bank).stations[1].queue is None


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_navmesh_is_built_on_again_with_nothing_left_over(bank, by_hand):
    scenario = load_scenario(bank).changed({"added_doors": [{"centre": (8, 1, 0), "size": (1, 2, 1), "key": "k"}]})
    mesh = scenario.open_mesh()
    first = facts(scenario.build(mesh).world)
    assert facts(scenario.build(mesh).world) == first
    assert scenario.changed({"doors.Gate.key": ""}).build(mesh).world.mesh.door("Gate").key is None
    if by_hand:
        mesh.add_box_obstacle((8, 1, 4), (1, 1, 1))
    assert facts(Scenario().build(mesh).world)[1:4] == ([["Gate", False, frozenset(), None, 0.5, 1.0]], [], [])


def test_a_levels_marks_reach_the_world_and_can_be_taken_away(tmp_path):
    parts = {
        "Gate [door key=brass]": scenes.box((-0.1, 0, -1), (0.1, 3, 1)),
        "Hatch [door]": scenes.box((2, 0, -1), (2.2, 3, 1)),
        "Fire [volume hazard damage=5]": scenes.box((4, 0, 2), (6, 2, 4)),
        "Seat [station=bench duration=2]": scenes.box((-6, 0, 0), (-5, 1, 1)),
    }
    navai.bake(scenes.level(scenes.floor(-10, -5, 10, 5), **parts), cell_size=0.2).save(tmp_path / "hall.nav")
    stage = Scenario(level=tmp_path / "hall.nav").build()
    world, file = stage.world, tmp_path / "hall.toml"
    assert [(each.name, each.damage) for each in world.hazards] == [("Fire", 5)]
    assert [(each.name, each.duration) for each in world.stations] == [("bench", (2, 2))]
    assert facts(reopened(stage, file)) == facts(world)
    assert "stations" not in file.read_text()

    world.mesh.door("Gate").key = None
    world.mesh.door("Hatch").remove()
    world.mesh.save(tmp_path / "edited.nav")
    for bake in (None, {"cell_size": 0.25}):
        assert facts(Scenario(level=tmp_path / "edited.nav", bake=bake).build().world)[1::2] == facts(world)[1::2]
    world.hazards[0].remove()
    world.stations[0].remove()
    assert facts(reopened(stage, file)) == facts(world)
    assert load_scenario(file).removed.doors == ["Hatch"]


def test_a_world_that_a_game_made_is_captured(bank, mesh):
    mesh.door("Gate").opens_for = "npc"
    world = navai.World(mesh)
    world.blackboard["gold"] = 1
    world.spawn((3, 0, 0), Guard(), name="Cy").keys = "brass"
    assert facts(reopened(Stage(world, Scenario(level=bank.with_suffix(".nav"))), bank)) == facts(world)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"friendly"', '"freindly"', "did you mean 'friendly'"),
        ("staff.town", "staff.staff", "always friendly to itself"),
        ("opens_for", "open_for", "did you mean 'opens_for'"),
        ('"never"', '"no"', 'seconds, or "never"'),
        ("Gate =", "Gait =", "did you mean 'Gate'"),
        ("[1, 2]", "[2, 1]", "shortest and then the longest"),
        ("damage = 10", "damage = -1", "damage"),
        ("gold = 3", "gold = 2020-01-01", "date in quotes"),
        ("values.name", "name", "write values.name"),
        ('"Bob"', '"Ann"', "in agents.0, .*'Ann'"),
        ('{ 0 = "Ann", 1 = "Bob" }', '["Ann", "Bob"]', "by index"),
        ("agent.speed", "agent.sped", "did you mean 'agent.speed'"),
    ],
)
def test_slips_are_explained(bank, old, new, words):
    bank.write_text(BANK.replace(old, new))
    with pytest.raises(navai.NavaiError, match=words):
        load_scenario(bank).build()


def test_a_misspelt_team_gets_a_warning(bank):
    bank.write_text(BANK.replace('opens_for = "staff"', 'opens_for = "staf"'))
    with pytest.warns(navai.NavaiWarning, match="did you mean 'staff'"):
        load_scenario(bank).build()
