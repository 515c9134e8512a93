import codecs
import re
import shutil
import sys
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import navai
from navai.scenario import Group, Scenario, load_scenario


def comments(text):
    return re.findall(r"#.*", text)


def test_a_file_of_version_1_builds_what_it_says(file):
    stage = load_scenario(file).build()
    world, mesh, player = stage.world, stage.world.mesh, stage.player
    assert (mesh.settings.agent_radius, world.settings.stuck_after, mesh.door("Gate").is_open) == (0.3, 9, True)
    assert (player.team, player.health, player.stance, player.max_speed) == ("thief", 40, navai.Stance.CROUCH, 1.5)
    assert [*player.position, *player.facing] == pytest.approx([-8, 0, 0, 1, 0, 0], abs=0.01)
    sentry, first, second, *horde = world.agents[1:]
    assert sentry.behaviour is first.behaviour is stage.behaviours["night"]
    assert (sentry.behaviour.settings.vision.walk.range, sentry.behaviour.settings.vision.run.range) == (12, 30)
    assert [*sentry.position, *sentry.facing] == pytest.approx([6, 0, 3, -1, 0, 0], abs=0.01)
    assert [*first.position, *second.position] == pytest.approx([2, 0, -3, 8, 0, 3], abs=0.01)
    assert (first.patrol_route.stops.tolist(), first.patrol_pause.tolist()) == ([True, False, True, False], [1, 2])
    assert [(zombie.team, zombie.max_speed) for zombie in horde] == [("dead", 1)] * 5
    assert [mesh.explain_point(at).reason for at in ((5, 0, 0), (-4, 0, -3.3))] == ["obstacle"] * 2
    assert mesh.find_path((8, 0, 0), (12, 2, 0)).complete
    assert not mesh.find_path((12, 2, 0), (8, 0, 0)).complete


@pytest.mark.slow
@pytest.mark.parametrize("start", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_playing_capturing_and_saving_changes_no_line(file, start, ending):
    content = file.read_bytes().replace(b"\n", ending)
    file.write_bytes(start + content)
    stage = load_scenario(file).build()
    stage.world.step(0.5)
    stage.capture().save(file)
    assert file.read_bytes() == content


def test_saving_changes_only_the_lines_that_are_wrong(file):
    before = file.read_text()
    changes = {"behaviours.night.vision.walk.range": 7.5, "agents.2.count": 9, "doors.Gate": "shut"}
    load_scenario(file).changed(changes | {"bake.agent_radius": 0.4}).save(file)
    for old, new in (("= 12 ", "= 7.5 "), ("= 5  #", "= 9  #"), ('"open"', '"shut"'), ("= 0.3 ", "= 0.4 ")):
        before = before.replace(old, new)
    assert file.read_text() == before


def test_a_comment_stays_with_the_entry_below_it(file):
    scenario = load_scenario(file)
    del scenario.agents[1]
    scenario.agents.append(Group(behaviour="Civilian", at=(1, 0, 1)))
    scenario.save(file)
    text = file.read_text()
    assert "Round the yard" not in text
    assert '\n\n# The horde.\n[[agents]]\nbehaviour = "Zombie"' in text
    assert "\n\n# Routes.\n[routes.Dash]" in text
    assert text.index("Enough") < text.index("Civilian") < text.index("# Routes")


EDITS = {
    "seed": 0,
    "loading.exclude": ["Roof*"],
    "bake": None,
    "bake.reachable_from": [1, 0, 1],
    "crowd.stuck_after": 7,
    "player": None,
    "player.agent.speed": 3,
    "player.agent.health": 100,
    "player.vision.run.range": 20,
    "behaviours.night.vision.run.range": 20,
    "behaviours.night.weapon.rate": 1,
    "behaviours.night.suspicion": 0.2,
    "behaviours.Zombie": {},
    "behaviours.day": {"class": "Guard", "vision": {"walk": {"range": 40}}},
    "agents.0.at": [[x, 0, 0] for x in range(30)],
    "agents.1.pause": (4, 8),
    "routes.New one": {"points": [0, 0, 0]},
    "routes.Round.stops": [],
    "obstacles": [],
    "links": [{"start": (0, 0, 0), "end": (1, 1, 1)}] * 2,
    "doors.Back # [door]": "shut",
}


@pytest.mark.slow
@settings(max_examples=25)
@given(names=st.lists(st.sampled_from(list(EDITS)), unique=True))
def test_any_edits_are_read_back_from_the_old_file_and_from_a_new_one(file, names):
    scenario = load_scenario(file).changed({name: EDITS[name] for name in names})
    old, new = shutil.copy(file, file.with_name("old.toml")), file.with_name("new.toml")
    new.unlink(missing_ok=True)
    for path in (old, new):
        scenario.save(path)
        assert load_scenario(path) == scenario
    assert {"# The night shift.", "# It is dark.", "# Enough.", "# Doors."} <= set(comments(old.read_text()))


def test_the_level_is_found_from_the_file_wherever_both_are_moved(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game/scenes").mkdir(parents=True)
    shutil.move("yard.nav", "game")
    Scenario(level="game/yard.nav").save("game/scenes/a.toml")
    moved = shutil.move("game", "moved")
    path = tmp_path / moved / "scenes/a.toml"
    assert tomllib.loads(path.read_text()) == {"navai_scenario": 1, "level": "../yard.nav"}
    path.write_text(r"level = '..\yard.nav'")
    assert load_scenario(path).open_mesh().area > 100


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("seed = 5", "sead = 5", "did you mean 'seed'"),
        ("[[links]]", "[[link]]", "did you mean 'links'"),
        ("count = 5", "cuont = 5", "in agents.2, there is no setting 'cuont'; did you mean 'count'"),
        ("max_climb", "max_clime", "did you mean 'max_climb'"),
        ("count = 5", "count = 5_000_000", "count cannot be 5000000"),
        ("at = [6, 0, 3]", "at = [6, 3]", "a point, such as"),
        ("at = [6, 0, 3]", "at = [6, nan, 3]", "a point, such as"),
        ("at = [-8, 0, 0]", 'at = "-8,0,0"', "three numbers"),
        ("end = [12, 2, 0]", "", "end is missing"),
        ("size = [2, 1, 1]", "", "needs either"),
        ("stops = [0, 2]", "stops = [4]", "from 0 to 3"),
        ('route = "Dash"', "", "needs the name of a `route`"),
        ('"open"', '"ajar"', "'open' or 'shut'"),
        ('level = "yard.nav"', "", "names no level"),
        ('"yard.nav"', r'"maps\town.glb"', "with / between folders"),
        ("navai_scenario = 1", "navai_scenario = 2", "upgrade navai"),
        ("seed = 5", "seed 5", "line 4"),
    ],
)
def test_a_mistake_is_named_and_the_file_is_never_saved_over(file, old, new, words):
    scenario, text = load_scenario(file), file.read_text().replace(old, new)
    file.write_text(text)
    with pytest.raises(navai.FileError, match=re.escape(words)):
        load_scenario(file)
    with pytest.raises(navai.FileError, match="left as it was"):
        scenario.save(file)
    assert file.read_text() == text


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"agents.0.behaviour": "nigth"}, "did you mean 'night'"),
        ({"behaviours.night.class": "Gaurd"}, "did you mean 'Guard'"),
        ({"behaviours.night.vision.walk.rnage": 3}, "did you mean 'range'"),
        ({"agents.1.patrol": "round"}, "in agents.1, there is no route 'round'; did you mean 'Round'"),
        ({"doors.gate": "open"}, "did you mean 'Gate'"),
        ({"agents.7.count": 1}, "there are 3 entries"),
        ({"loading.scale": 2}, "baked already"),
    ],
)
def test_a_name_that_leads_nowhere_is_refused(file, changes, words):
    with pytest.raises(navai.ArgumentError, match=re.escape(words)):
        load_scenario(file).changed(changes).build()


def test_a_file_cannot_have_a_module_imported(file, monkeypatch):
    file.with_name("unwanted.py").write_text("import navai\nclass Spy(navai.AgentBehaviour): ...")
    monkeypatch.syspath_prepend(file.parent)
    with pytest.raises(navai.ArgumentError, match="must be imported first"):
        load_scenario(file).changed({"behaviours.night": {"class": "unwanted.Spy"}}).build()
    assert "unwanted" not in sys.modules
